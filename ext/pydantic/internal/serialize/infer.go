package serialize

import (
	"cmp"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// inferred is the node of a schema that allows any value.
type inferred struct{}

var anything node = inferred{}

func (inferred) label() string { return "any" }

func (r *run) infer(v object.Value, f filter) (object.Value, error) {
	return r.exactly(anything, v, f)
}

func (inferred) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	k, err := r.kindOf(v)
	if err != nil {
		return object.Null, err
	}
	if err := r.visit(v, nil); err != nil {
		if r.output == asPython {
			return v, nil // Python can represent a cycle
		}
		return object.Null, err
	}
	result, err := r.inferKind(k, v, f)
	r.leave()
	return result, err
}

// The nodes of containers whose contents are inferred.
var (
	anyList      = &list{named: "list[any]", item: anything}
	anyTuple     = &tuple{named: "tuple[any, ...]", items: []node{anything}, variadic: 0}
	anySet       = &set{named: "set[any]", class: object.SetType, item: anything}
	anyFrozenSet = &set{named: "frozenset[any]", class: object.FrozenSetType, item: anything}
	anyDict      = &dict{named: "dict[any, any]", key: anything, value: anything}
	anyGenerator = &generator{named: "generator", item: anything}
)

var invalidKeys = [...]string{listKind: "list", setKind: "set", frozensetKind: "frozenset", dictKind: "dict", iteratorKind: "generator", modelKind: ""}

func (r *run) inferKind(k kind, v object.Value, f filter) (object.Value, error) {
	if r.output == asKey {
		if name := invalidKeys[k]; name != "" {
			return object.Null, r.t.TypeErrorf("`%s` not valid as object key", name)
		} else if k == modelKind || k == dataclassKind {
			return r.str(r.t.Str(v))
		}
	}
	switch k {
	case unknownKind:
		return r.inferUnknown(v, f)
	case listKind:
		return anyList.serialize(r, v, f)
	case tupleKind:
		return anyTuple.serialize(r, v, f)
	case setKind:
		return anySet.serialize(r, v, f)
	case frozensetKind:
		return anyFrozenSet.serialize(r, v, f)
	case dictKind:
		return anyDict.serialize(r, v, f)
	case iteratorKind:
		return anyGenerator.serialize(r, v, f)
	case enumKind:
		return r.enumMember(anything, v, f)
	case dataclassKind:
		return r.inferDataclass(v, f)
	case modelKind:
		own, err := r.t.GetAttr(v, names.__pydantic_serializer__)
		if err != nil {
			return object.Null, err
		}
		return r.delegate(own, v, f)
	}
	return r.inferScalar(k, v)
}

func (r *run) inferScalar(k kind, v object.Value) (object.Value, error) {
	switch {
	case k == floatKind && r.isJSON() && r.formats.infNaN == asNull:
		if x, _ := object.AsFloat(v); !isFinite(x) {
			k, v = noneKind, object.None
		}
	case k == strKind && r.output == asKey:
		if err := checkEncodable(r.t, object.Unchecked[object.Str](v)); err != nil {
			return object.Null, err
		}
	}
	return r.scalar(k, v, r.formats)
}

func (r *run) inferUnknown(v object.Value, f filter) (object.Value, error) {
	switch {
	case !r.fallback.IsNull():
		substitute, err := r.t.Call(r.fallback, v)
		if err != nil {
			return object.Null, err
		}
		return r.infer(substitute, f)
	case r.output == asPython:
		return v, nil
	case r.unknownAsStr:
		s, err := r.t.Str(v)
		if err != nil && !isFatal(err) {
			return r.string("<Unserializable " + v.Type().QualName() + " object>")
		}
		return r.str(s, err)
	}
	class, err := safeRepr(r.t, v.Type().Value())
	if err != nil {
		return object.Null, err
	}
	message := "Unable to serialize unknown type: " + class
	if r.output == asText {
		return object.Null, textError(message)
	}
	return object.Null, failure(r.t, message)
}

// delegate serializes v by the SchemaSerializer own, under the config of that.
func (r *run) delegate(own, v object.Value, f filter) (object.Value, error) {
	s, ok := AsSerializer(own)
	if !ok {
		return object.Null, schema.WrongType(r.t, own, "SchemaSerializer")
	}
	r.t.Hold(own)
	table, formats, warned := r.table, r.formats, r.warned
	r.table, r.formats = s.table, s.plan.formats
	result, err := r.exactly(s.plan.root, v, f)
	r.table, r.formats = table, formats
	if r.is212 { // which drops the warnings of that serializer
		r.warned = warned
	}
	return result, err
}

func (r *run) inferDataclass(v object.Value, f filter) (object.Value, error) {
	t := r.t
	marker, err := t.ImportAttr("dataclasses", names._FIELD)
	if err != nil {
		return object.Null, err
	}
	t.Hold(marker)
	fields, err := r.dictAttr(v, names.__dataclass_fields__)
	if err != nil {
		return object.Null, err
	}
	values := t.NewDictSized(fields.Len())
	t.Hold(values.Value())
	for key, field := range fields.All() {
		t.Hold(key, field)
		role, err := t.GetAttr(field, names._field_type)
		if err == nil && role == marker {
			err = r.copyAttr(values, v, key)
		}
		if err != nil {
			return object.Null, err
		}
	}
	return anyDict.serialize(r, values.Value(), f)
}

// typedAttr returns and holds an attribute of v that must be an instance of cls.
func (r *run) typedAttr(v object.Value, name *object.Str, cls *object.Type) (object.Value, error) {
	attr, err := r.t.GetAttr(v, name)
	if err != nil {
		return object.Null, err
	}
	if !attr.IsA(cls) {
		return object.Null, schema.WrongType(r.t, attr, cls.Name)
	}
	r.t.Hold(attr)
	return attr, nil
}

func (r *run) dictAttr(v object.Value, name *object.Str) (*object.Dict, error) {
	attr, err := r.typedAttr(v, name, object.DictType)
	if err != nil {
		return nil, err
	}
	return object.Unchecked[object.Dict](attr), nil
}

// copyAttr puts an attribute of v in a dict.
func (r *run) copyAttr(to *object.Dict, v, key object.Value) error {
	name, err := r.t.AttrName(key)
	if err != nil {
		return err
	}
	attr, err := r.t.GetAttr(v, name)
	if err == nil {
		to.SetStr(r.t, name, attr)
	}
	return cmp.Or(err, r.t.Poll())
}

// kindOf classifies a value.
func (r *run) kindOf(v object.Value) (kind, error) {
	cls := v.Type()
	if k := r.exactKind(cls); k != unknownKind {
		return k, nil
	}
	if !v.IsA(object.TypeType) {
		if own, err := r.t.LookupAttr(v, names.__pydantic_serializer__); err != nil && isFatal(err) || !own.IsNull() {
			return modelKind, err
		}
		if fields, err := r.t.LookupAttr(v, names.__dataclass_fields__); err != nil && isFatal(err) || !fields.IsNull() {
			return dataclassKind, err
		}
	}
	switch k := r.baseKind(cls); {
	case cls.IsSubtype(r.library.enum):
		return enumKind, nil
	case v.IsIterator():
		return iteratorKind, nil
	case k != unknownKind:
		return k, nil
	}
	if ok, err := r.library.isPrintable(r.t, cls); !ok {
		return unknownKind, err
	}
	return printableKind, nil
}

// baseKind returns the kind of the nearest base of cls that has one.
func (r *run) baseKind(cls *object.Type) kind {
	for _, base := range cls.MRO() {
		if k := r.exactKind(base); k != unknownKind {
			return k
		}
	}
	return unknownKind
}

func (r *run) exactKind(cls *object.Type) kind {
	switch cls {
	case r.library.decimal:
		return decimalKind
	case r.library.uuid:
		return uuidKind
	case r.library.pattern:
		return patternKind
	case r.library.url:
		return urlKind
	case r.library.multiHostURL:
		return multiHostURLKind
	}
	return builtinKind(cls)
}

func builtinKind(cls *object.Type) kind {
	switch cls {
	case object.StrType:
		return strKind
	case object.IntType:
		return intKind
	case object.FloatType:
		return floatKind
	case object.NoneType:
		return noneKind
	case object.BoolType:
		return boolKind
	case object.ListType:
		return listKind
	case object.DictType:
		return dictKind
	case object.TupleType:
		return tupleKind
	case object.SetType:
		return setKind
	case object.FrozenSetType:
		return frozensetKind
	case object.BytesType:
		return bytesKind
	case object.ByteArrayType:
		return bytearrayKind
	case object.ComplexType:
		return complexKind
	case datetimeType:
		return datetimeKind
	case dateType:
		return dateKind
	case timeType:
		return timeKind
	case timedeltaType:
		return timedeltaKind
	}
	return unknownKind
}
