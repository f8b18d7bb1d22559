package serialize

import (
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// info tells a serializer function about the call that it is part of.
//
//py:type pydantic_core._pydantic_core.SerializationInfo
type info struct {
	object.Header
	options options
	filter  filter
	field   *object.Str // nil unless the function serializes a field
}

//py:getter include
func (i *info) include() object.Value { return i.filter.include.Or(object.None) }

//py:getter exclude
func (i *info) exclude() object.Value { return i.filter.exclude.Or(object.None) }

//py:getter context
func (i *info) context() object.Value { return i.options.context.Or(object.None) }

//py:getter mode
func (i *info) mode() *object.Str { return i.options.mode }

//py:method mode_is_json()
func (i *info) modeIsJSON() bool { return i.options.objects == asJSONable }

//py:getter by_alias
func (i *info) byAlias() object.Value { return flagValue(i.options.byAlias) }

//py:getter polymorphic_serialization
func (i *info) polymorphic() object.Value { return flagValue(i.options.polymorphic) }

//py:getter exclude_unset
func (i *info) excludeUnset() bool { return i.options.excludeUnset }

//py:getter exclude_defaults
func (i *info) excludeDefaults() bool { return i.options.excludeDefaults }

//py:getter exclude_none
func (i *info) excludeNone() bool { return i.options.excludeNone }

//py:getter exclude_computed_fields
func (i *info) excludeComputed() bool { return i.options.excludeComputed }

//py:getter round_trip
func (i *info) roundTrip() bool { return i.options.roundTrip }

//py:getter serialize_as_any
func (i *info) asAny() bool { return i.options.asAny }

//py:getter field_name
func (i *info) fieldName(t *object.Thread) (*object.Str, error) {
	if i.field == nil {
		return nil, t.Errorf(object.AttributeError, "No attribute named 'field_name'")
	}
	return i.field, nil
}

func flagValue(f schema.Flag) object.Value {
	if f == schema.Unset {
		return object.None
	}
	return object.Bool(f == schema.On)
}

type attribute struct {
	name  *object.Str
	value object.Value
}

// attributes lists what __dict__ and repr show. A value is null if the argument was not given.
func (i *info) attributes(byAlias object.Value) []attribute {
	o := &i.options
	return []attribute{
		{names.include, i.filter.include},
		{names.exclude, i.filter.exclude},
		{names.context, o.context},
		{names.mode, o.mode.Value()},
		{names.by_alias, byAlias},
		{names.exclude_unset, object.Bool(o.excludeUnset)},
		{names.exclude_defaults, object.Bool(o.excludeDefaults)},
		{names.exclude_none, object.Bool(o.excludeNone)},
		{names.exclude_computed_fields, object.Bool(o.excludeComputed)},
		{names.round_trip, object.Bool(o.roundTrip)},
		{names.serialize_as_any, object.Bool(o.asAny)},
	}
}

//py:getter __dict__
func (i *info) dict(t *object.Thread) *object.Dict {
	d := t.NewDict()
	for _, a := range i.attributes(i.byAlias()) {
		if !a.value.IsNull() {
			d.SetStr(t, a.name, a.value)
		}
	}
	return d
}

//py:slot Repr
func (i *info) repr(t *object.Thread) (object.Value, error) {
	w, separator := t.NewReprWriter("SerializationInfo("), ""
	for _, a := range i.attributes(object.Bool(i.options.byAlias == schema.On)) {
		w.Write(separator+a.name.Text()+"=", a.value.Or(object.None))
		separator = ", "
	}
	return w.Finish(")")
}
