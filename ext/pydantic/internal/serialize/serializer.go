package serialize

import (
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// Types are the classes that this package adds to the module.
var Types = []*object.Type{SerializerType, ErrorType, UnexpectedValueType}

// Functions returns the functions that this package adds to the module.
func Functions() []object.FuncDef { return functions }

// A Serializer is a compiled schema.
//
//py:type pydantic_core._pydantic_core.SchemaSerializer
type Serializer struct {
	object.Header
	plan           *plan `walk:"shared" copy:"shared"`
	table          *schema.Table
	schema, config object.Value // for pickling
}

//py:new SchemaSerializer(schema, config=None, _use_prebuilt=True)
func newSerializer(t *object.Thread, cls *object.Type, root, config, usePrebuilt object.Value) (*Serializer, error) {
	a := arguments{t: t}
	a.instance("schema", root, object.DictType)
	config = a.optional("config", config, object.DictType)
	usesPrebuilt := a.bool("_use_prebuilt", usePrebuilt)
	if a.err != nil {
		return nil, a.err
	}
	table := schema.NewTable(t)
	compiled, err := compile(t, table, root, config, usesPrebuilt)
	if err != nil {
		return nil, err
	}
	if d, ok := object.AsDict(config.Or(object.None)); !ok || d.Len() == 0 {
		config = object.None
	}
	return &Serializer{t.Header(cls), compiled, table, root, config}, nil
}

//py:method __reduce__()
func (s *Serializer) reduce(t *object.Thread) object.Value {
	if release.Is212(t) {
		return t.Pack(SerializerType.Value(), t.Pack(s.schema, s.config))
	}
	return t.Pack(SerializerType.Value(), t.Pack(s.schema, s.config, object.False))
}

//py:method to_python(value, *, mode=None, include=None, exclude=None, by_alias=None, exclude_unset=False, exclude_defaults=False, exclude_none=False, exclude_computed_fields=False, round_trip=False, warnings=True, fallback=None, serialize_as_any=False, polymorphic_serialization=None, context=None)
func (s *Serializer) toPython(t *object.Thread, v, mode, include, exclude, byAlias, unset, defaults, none, computed, roundTrip, warnings, fallback, asAny, polymorphic, context object.Value) (object.Value, error) {
	a := arguments{t: t}
	a.setMode(mode)
	a.setCommon(include, exclude, byAlias, none, roundTrip, fallback, asAny, polymorphic, context)
	a.setSchema(s, unset, defaults, computed, warnings)
	return a.toObjects(s.plan.root, v)
}

//py:method to_json(value, *, indent=None, ensure_ascii=False, include=None, exclude=None, by_alias=None, exclude_unset=False, exclude_defaults=False, exclude_none=False, exclude_computed_fields=False, round_trip=False, warnings=True, fallback=None, serialize_as_any=False, polymorphic_serialization=None, context=None)
func (s *Serializer) toJSON(t *object.Thread, v, indent, ascii, include, exclude, byAlias, unset, defaults, none, computed, roundTrip, warnings, fallback, asAny, polymorphic, context object.Value) (object.Value, error) {
	a := arguments{t: t}
	a.setLayout(indent, ascii)
	a.setCommon(include, exclude, byAlias, none, roundTrip, fallback, asAny, polymorphic, context)
	a.setSchema(s, unset, defaults, computed, warnings)
	return a.toText(s.plan.root, v)
}

//py:function to_json(value, *, indent=None, ensure_ascii=False, include=None, exclude=None, by_alias=True, exclude_none=False, round_trip=False, timedelta_mode="iso8601", temporal_mode="iso8601", bytes_mode="utf8", inf_nan_mode="constants", serialize_unknown=False, fallback=None, serialize_as_any=False, polymorphic_serialization=None, context=None)
func toJSON(t *object.Thread, v, indent, ascii, include, exclude, byAlias, none, roundTrip, timedeltas, temporals, bytes, infNaN, unknown, fallback, asAny, polymorphic, context object.Value) (object.Value, error) {
	a := arguments{t: t}
	a.setLayout(indent, ascii)
	a.bool("by_alias", byAlias)
	a.setCommon(include, exclude, byAlias, none, roundTrip, fallback, asAny, polymorphic, context)
	a.setInference(timedeltas, temporals, bytes, infNaN, unknown)
	return a.toText(anything, v)
}

//py:function to_jsonable_python(value, *, include=None, exclude=None, by_alias=True, exclude_none=False, round_trip=False, timedelta_mode="iso8601", temporal_mode="iso8601", bytes_mode="utf8", inf_nan_mode="constants", serialize_unknown=False, fallback=None, serialize_as_any=False, polymorphic_serialization=None, context=None)
func toJSONable(t *object.Thread, v, include, exclude, byAlias, none, roundTrip, timedeltas, temporals, bytes, infNaN, unknown, fallback, asAny, polymorphic, context object.Value) (object.Value, error) {
	a := arguments{t: t}
	a.setMode(names.json.Value())
	a.bool("by_alias", byAlias)
	a.setCommon(include, exclude, byAlias, none, roundTrip, fallback, asAny, polymorphic, context)
	a.setInference(timedeltas, temporals, bytes, infNaN, unknown)
	return a.toObjects(anything, v)
}
