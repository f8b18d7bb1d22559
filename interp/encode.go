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
	scope *scope // may be nil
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
	mark, err := e.enter()
	v := object.Null
	if err == nil {
		v, err = e.convert(from)
	}
	return e.leave(mark, v, err)
}

// enter begins a value. Pair it with leave, even if it fails.
func (e *encoder) enter() (object.Mark, error) {
	if e.depth++; e.depth > maxNesting {
		return e.t.Hold(), tooDeep()
	}
	return e.t.Hold(), nil
}

// leave holds a finished value in place of its parts.
func (e *encoder) leave(mark object.Mark, v object.Value, err error) (object.Value, error) {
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
	case from.Kind() == reflect.Int && from.Type() == intType: // the commonest come first
		return object.Int(from.Int()), nil
	case from.Kind() == reflect.Float64 && from.Type() == floatType:
		return object.Float(from.Float()), nil
	case from.Kind() == reflect.String && from.Type() == stringType:
		return e.text(from.String())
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
	case from.Type() == jsonNumberType:
		return e.number(from.String())
	case from.Type() == errorType && !holdsNil(from):
		return e.message(from.Elem())
	case from.Type() == exposedType && from.CanInterface():
		return (&grant{Exposed: from.Interface().(Exposed), home: e.home()}).newObject(t)
	case from.Type() == funcType && from.CanInterface():
		return e.function(from.Interface().(Func))
	case from.Kind() == reflect.Pointer, from.Kind() == reflect.Interface:
		return e.reference(from)
	}
	f := formOf(from.Type())
	if f.isFile && from.CanInterface() {
		return e.file(from)
	}
	if v, err := e.marshal(from, f); !v.IsNull() || err != nil {
		return v, err
	}
	return e.byKind(from, f)
}

// reference converts a pointer or an interface.
func (e *encoder) reference(from reflect.Value) (object.Value, error) {
	if holdsNil(from) || !from.CanInterface() {
		return e.encode(from.Elem())
	}
	concrete := from
	if from.Kind() == reflect.Interface {
		concrete = from.Elem()
	}
	if concrete.Kind() == reflect.Pointer {
		if g := e.scope.grantFor(concrete); g != nil {
			return g.newObject(e.t)
		}
	}
	if isFile(from.Type()) {
		return e.file(from)
	}
	return e.encode(from.Elem())
}

func (e *encoder) home() *Module {
	if e.scope == nil {
		return nil
	}
	return e.scope.home
}

// holdsNil reports whether an interface is nil, or has a nil pointer.
func holdsNil(v reflect.Value) bool {
	return v.IsNil() || v.Elem().Kind() == reflect.Pointer && v.Elem().IsNil()
}

func (e *encoder) byKind(from reflect.Value, f form) (object.Value, error) {
	t := e.t
	switch {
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
		return e.text(from.String())
	case reflect.Slice, reflect.Array:
		return e.sequence(from)
	case reflect.Map:
		return e.mapping(from)
	case reflect.Struct:
		return e.record(from, f)
	case reflect.Func, reflect.Chan:
		switch {
		case from.IsNil() && !isSequence(from.Type()):
			return object.None, nil
		case isSequence(from.Type()):
			return e.iterator(from)
		case from.Kind() == reflect.Func:
			return e.function(Func{Go: from.Interface()})
		}
	}
	return object.Null, noCounterpart(from.Type())
}

func noCounterpart(typ reflect.Type) *ValueError {
	return &ValueError{Reason: fmt.Sprintf("Python has no counterpart of %v", typ)}
}

func (e *encoder) text(s string) (object.Value, error) {
	if err := e.t.ReserveItems(len(s), 1); err != nil {
		return object.Null, err
	}
	return e.t.FSDecode(s), nil
}

func (e *encoder) function(spec Func) (object.Value, error) {
	f, err := newFunction("function", spec, false)
	if err != nil {
		return object.Null, err
	}
	return f.newBuiltin(e.t, new(f.definition("$module", f.callIn(e.home()))), object.Null), nil
}

func (e *encoder) sequence(from reflect.Value) (object.Value, error) {
	if from.Kind() == reflect.Slice && from.Type().Elem().Kind() == reflect.Uint8 && !formOf(from.Type().Elem()).marshals() {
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
	type entry struct{ key, value reflect.Value }
	entries := make([]entry, 0, from.Len())
	for key, value := range from.Seq2() {
		entries = append(entries, entry{key, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return compareKeys(a.key, b.key) }) // a dict keeps its order, so Go's random one would show
	dict := e.t.NewDict()
	e.t.Hold(dict.Value())
	for i, entry := range entries {
		key, err := e.key(entry.key)
		var value object.Value
		if err == nil {
			value, err = e.encode(entry.value)
		}
		if err == nil {
			err = dict.Set(e.t, key, value)
		}
		if err == nil && dict.Len() <= i {
			err = &ValueError{Reason: "Python takes the key to be the same as another"}
		}
		if err != nil {
			return object.Null, within(keyStep(entry.key), err)
		}
	}
	return dict.Value(), nil
}

// key converts the key of a map. As in encoding/json, MarshalText comes first there.
func (e *encoder) key(from reflect.Value) (key object.Value, err error) {
	if from.Kind() == reflect.Interface && !from.IsNil() {
		from = from.Elem()
	}
	switch f := formOf(from.Type()); {
	case f.marshalsText && from.Type() != timeType:
		key, err = e.marshalText(from)
	case f.marshalsJSON && from.Kind() != reflect.Struct:
		key, err = e.byKind(from, f)
	default:
		key, err = e.encode(from)
	}
	if err != nil {
		return object.Null, err
	}
	if list, ok := object.AsList(key); ok { // from an array
		key = e.t.Pack(list.Items...)
	}
	if e.t.Hold(key); key.Is(object.DictType) {
		return object.Null, &ValueError{Reason: fmt.Sprintf("a %v cannot be the key of a dict", from.Type())}
	}
	return key, nil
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
