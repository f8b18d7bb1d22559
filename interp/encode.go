package interp

import (
	"cmp"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
)

// An encoder copies Go values into an interpreter. It leaves all that it makes held.
type encoder struct {
	t     *object.Thread
	depth int
}

// A nativeArgument makes its own Python object, in place of being copied. It is for subpy's own packages, as no other
// can name the engine's types: package pyhttp passes each request this way, in half the time that copying takes.
type nativeArgument interface {
	NativeObject(*object.Thread) (object.Value, error)
}

func encodeArguments(t *object.Thread, args []any) ([]object.Value, error) {
	values, e := make([]object.Value, len(args)), encoder{t: t}
	for i, arg := range args {
		var err error
		if native, ok := arg.(nativeArgument); ok {
			values[i], err = native.NativeObject(t)
			t.Hold(values[i].Or(object.None))
		} else {
			values[i], err = e.encode(reflect.ValueOf(arg))
		}
		if err != nil {
			return nil, within(fmt.Sprintf("args[%d]", i), err)
		}
	}
	return values, nil
}

func (e *encoder) encode(from reflect.Value) (object.Value, error) {
	if e.depth++; e.depth > maxNesting {
		return object.Null, tooDeep()
	}
	mark := e.t.Hold()
	v, err := e.convert(from)
	e.depth--
	e.t.Release(mark)
	e.t.Hold(v)
	return v, cmp.Or(err, e.t.Poll())
}

func (e *encoder) convert(from reflect.Value) (object.Value, error) {
	t := e.t
	switch {
	case !from.IsValid():
		return object.None, nil
	case from.Type() == objectType && !from.IsNil():
		return from.Interface().(*Object).valueIn(t)
	case from.Type() == durationType:
		return encodeDuration(t, time.Duration(from.Int()))
	case from.Type() == timeType:
		return encodeTime(t, from.Interface().(time.Time))
	case from.Type() == queueType && !from.IsNil():
		return encodeQueue(t, from.Interface().(*Queue))
	case from.Type() == bigIntType:
		n := from.Interface().(big.Int)
		return t.BigInt(new(big.Int).Set(&n)), nil
	case from.CanInt():
		return object.Int(from.Int()), nil
	case from.CanUint():
		return t.Uint(from.Uint()), nil
	case from.CanFloat():
		return object.Float(from.Float()), nil
	case from.CanComplex():
		return t.NewComplex(from.Complex()).Value(), nil
	}
	switch from.Kind() {
	case reflect.Bool:
		return object.Bool(from.Bool()), nil
	case reflect.String:
		return t.FSDecode(from.String()), t.ReserveItems(from.Len(), 1)
	case reflect.Pointer, reflect.Interface:
		return e.encode(from.Elem())
	case reflect.Slice, reflect.Array:
		return e.sequence(from)
	case reflect.Map:
		return e.mapping(from)
	case reflect.Struct:
		return e.record(from)
	case reflect.Func:
		return e.function(from)
	}
	return object.Null, &ValueError{Reason: fmt.Sprintf("Python has no counterpart of %v", from.Type())}
}

func (e *encoder) function(from reflect.Value) (object.Value, error) {
	if from.IsNil() {
		return object.None, nil
	}
	def, err := newFunction("function", from)
	return e.t.NewBuiltin(&def, object.Null).Value(), err
}

func (e *encoder) sequence(from reflect.Value) (object.Value, error) {
	if from.Kind() == reflect.Slice && from.Type().Elem().Kind() == reflect.Uint8 {
		data, err := e.t.CopyBytes(from.Bytes())
		if err != nil {
			return object.Null, err
		}
		return data.Value(), nil
	}
	if err := e.t.ReserveItems(from.Len(), object.ValueSize); err != nil {
		return object.Null, err
	}
	items := make([]object.Value, from.Len())
	for i := range items {
		var err error
		if items[i], err = e.encode(from.Index(i)); err != nil {
			return object.Null, within(fmt.Sprintf("[%d]", i), err)
		}
	}
	return e.t.NewList(items).Value(), nil
}

func (e *encoder) mapping(from reflect.Value) (object.Value, error) {
	dict, keys := e.t.NewDict(), from.MapKeys()
	e.t.Hold(dict.Value())
	slices.SortFunc(keys, compareKeys) // a dict keeps its order, so Go's random one would show
	for _, k := range keys {
		key, err := e.encode(k)
		if list, ok := object.AsList(key.Or(object.None)); ok { // from an array
			key = e.t.Pack(list.Items...)
		}
		var value object.Value
		if err == nil {
			value, err = e.encode(from.MapIndex(k))
		}
		if err == nil {
			err = dict.Set(e.t, key, value)
		}
		if err != nil {
			return object.Null, within(fmt.Sprintf("[%#v]", k), err)
		}
	}
	return dict.Value(), nil
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

func (e *encoder) record(from reflect.Value) (object.Value, error) {
	fields := fieldsOf(from.Type())
	dict := e.t.NewDictSized(len(fields))
	for _, f := range fields {
		member, _ := from.FieldByIndexErr(f.index) // behind a nil pointer, it is None
		value, err := e.encode(member)
		if err != nil {
			return object.Null, within(f.name.Text(), err)
		}
		dict.SetStr(e.t, f.name, value)
	}
	return dict.Value(), nil
}
