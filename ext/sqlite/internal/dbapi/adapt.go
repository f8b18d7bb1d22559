package dbapi

import (
	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type sqlite3.PrepareProtocol
//py:doc The protocol, in the sense of PEP 246, to which parameters are adapted.
type prepareProtocol struct{ object.Header }

//py:init PrepareProtocol(*args, **kwargs)
func (*prepareProtocol) init(object.Args) {}

func isBasic(typ *object.Type) bool {
	return typ == object.IntType || typ == object.StrType || typ == object.FloatType || typ == object.None.Type() ||
		typ == object.BytesType || typ == object.BoolType || typ == object.ByteArrayType
}

//py:function register_adapter(type, adapter, /)
//py:doc Register a function that turns objects of a type into values that SQLite has.
func registerAdapter(t *object.Thread, class, adapter object.Value) error {
	s := stateKey.Get(t)
	if typ, ok := object.AsType(class); ok && isBasic(typ) {
		s.adaptsBasicTypes = true
	}
	key := t.Pack(class, prepareProtocolType.Value())
	defer t.Release(t.Hold(key))
	return s.adapters.Set(t, key, adapter)
}

//py:function register_converter(typename, converter, /)
//py:doc Register a function that turns the bytes of a column of some type into an object.
func registerConverter(t *object.Thread, name *object.Str, converter object.Value) error {
	key, err := t.CallMethod(name.Value(), names.upper)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(key))
	return stateKey.Get(t).converters.Set(t, key, converter)
}

//py:function adapt(obj, proto=?, alt=?, /)
//py:doc Adapt an object to a protocol, or else return alt.
func adapt(t *object.Thread, v, protocol, fallback object.Value) (object.Value, error) {
	protocol = protocol.Or(prepareProtocolType.Value())
	key := t.Pack(v.Type().Value(), protocol)
	defer t.Release(t.Hold(v, key))
	switch adapter, err := stateKey.Get(t).adapters.Get(t, key); {
	case err != nil:
		return object.Null, err
	case !adapter.IsNull():
		return t.Call(adapter, v)
	}
	adapted, err := askToAdapt(t, protocol, names.__adapt__, v)
	if err == nil && adapted.IsNull() {
		adapted, err = askToAdapt(t, v, names.__conform__, protocol)
	}
	if adapted = adapted.Or(fallback); err == nil && adapted.IsNull() {
		err = t.Errorf(programmingError, "can't adapt")
	}
	return adapted, err
}

// askToAdapt returns null if v has no such method, or the method declines.
func askToAdapt(t *object.Thread, v object.Value, name *object.Str, argument object.Value) (object.Value, error) {
	method, err := t.LookupAttr(v, name)
	if err != nil || method.IsNull() {
		return object.Null, err
	}
	adapted, err := t.Call(method, argument)
	if object.Matches(err, object.TypeError) || err == nil && adapted.IsNone() {
		return object.Null, nil
	}
	return adapted, err
}

// appendParameters appends the values of a statement's parameters, from a sequence or a dict. It holds what they are views of.
func appendParameters(t *object.Thread, values []core.Value, s *statement, given object.Value) ([]core.Value, error) {
	wanted := s.compiled.Parameters
	isMapping := given.IsA(object.DictType)
	if !isMapping {
		if err := checkSequence(t, given, len(wanted)); err != nil {
			return nil, err
		}
	}
	adaptsBasicTypes := stateKey.Get(t).adaptsBasicTypes
	for i, name := range wanted {
		var v object.Value
		var err error
		if isMapping {
			v, err = namedParameter(t, given, i, name)
		} else {
			v, err = numberedParameter(t, given, i, name)
		}
		if err == nil && (adaptsBasicTypes || !isBasic(v.Type())) {
			v, err = adapt(t, v, object.Null, v)
		}
		if err != nil {
			return nil, err
		}
		t.Hold(v)
		value, err := toSQL(t, v)
		if err == nil && value.Type == 0 {
			err = t.Errorf(programmingError, "Error binding parameter %d: type '%s' is not supported", i+1, v.TypeName())
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func checkSequence(t *object.Thread, given object.Value, wanted int) (err error) {
	items, isPlain := given.ExactItems()
	count := len(items)
	if !isPlain {
		if !given.IsSequence() {
			return t.Errorf(programmingError, "parameters are of unsupported type")
		}
		count, err = t.Len(given)
	}
	if err == nil && count != wanted {
		return t.Errorf(programmingError, "Incorrect number of bindings supplied. The current statement uses %d, and there are %d supplied.", wanted, count)
	}
	return err
}

func numberedParameter(t *object.Thread, given object.Value, i int, name string) (object.Value, error) {
	if name != "" && name[0] != '?' {
		return object.Null, t.Errorf(programmingError,
			"Binding %d ('%s') is a named parameter, but you supplied a sequence which requires nameless (qmark) placeholders.", i+1, name)
	}
	if items, _ := given.ExactItems(); i < len(items) {
		return items[i], nil
	}
	return t.GetItem(given, object.Int(i))
}

func namedParameter(t *object.Thread, given object.Value, i int, name string) (object.Value, error) {
	if name == "" {
		return object.Null, t.Errorf(programmingError, "Binding %d has no name, but you supplied a dictionary (which has only names).", i+1)
	}
	key := t.Text(name[1:])
	defer t.Release(t.Hold(key))
	v, err := t.LookupItem(given, key)
	if object.Matches(err, object.LookupError) || err == nil && v.IsNull() {
		err = t.Errorf(programmingError, "You did not supply a value for binding parameter :%s.", name[1:])
	}
	return v, err
}
