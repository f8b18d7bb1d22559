package ctypes

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// The only foreign functions are these few, which are written in Go. Each has a small number for its address.
const (
	_ = iota
	memmoveAddress
	memsetAddress
	stringAtAddress
	memoryViewAtAddress
	castAddress
	setAsyncExcAddress
)

var functionAddresses = map[string]int{
	"_memmove_addr": memmoveAddress, "_memset_addr": memsetAddress, "_string_at_addr": stringAtAddress,
	"_memoryview_at_addr": memoryViewAtAddress, "_cast_addr": castAddress,
}

//py:init Function(target=None, flags=None, /)
func (d *data) initFunction(t *object.Thread, target, _ object.Value) error {
	if symbol, ok := target.ExactItems(); ok && len(symbol) > 0 {
		if name, ok := object.AsStr(symbol[0]); !ok || name.Text() != "PyThreadState_SetAsyncExc" {
			return t.Errorf(object.AttributeError, "undefined symbol %s: subpy has no foreign functions", symbol[0])
		}
		target = object.Int(setAsyncExcAddress)
	}
	if target.IsSmallInt() && len(d.memory) == 8 {
		binary.NativeEndian.PutUint64(d.memory, uint64(target.SmallInt()))
	}
	return nil
}

//py:slot Function.Call
func (d *data) call(t *object.Thread, call object.Args) (object.Value, error) {
	switch function, args := d.word(), call.Positional(); {
	case function == memmoveAddress && len(args) == 3:
		return move(t, args[0], args[1], args[2])
	case function == memsetAddress && len(args) == 3:
		return fill(t, args[0], args[1], args[2])
	case function == stringAtAddress && len(args) == 2:
		return stringAt(t, args[0], args[1])
	case function == memoryViewAtAddress && len(args) == 3:
		return memoryViewAt(t, args[0], args[1], args[2])
	case function == castAddress && len(args) == 3:
		return cast(t, args[0], args[2])
	case function == setAsyncExcAddress && len(args) == 2:
		return setAsyncException(t, args[0], args[1])
	case function-1 < setAsyncExcAddress:
		return object.Null, t.TypeErrorf("this function does not take %s", object.Plural(len(args), "argument"))
	}
	return object.Null, unsupported(t, "foreign calls")
}

// toAddress converts an argument for a parameter of type void*.
func toAddress(t *object.Thread, v object.Value) (uint64, error) {
	switch d, ok := asData(v); {
	case v.IsNone():
		return 0, nil
	case v.IsSmallInt():
		return uint64(v.SmallInt()), nil
	case ok && v.IsA(arrayType):
		return d.address(t)
	case ok && (v.IsA(pointerType) || d.layout.code == 'P'):
		return d.word(), nil
	}
	return 0, t.Errorf(argumentError, "'%s' object cannot be interpreted as ctypes.c_void_p", v.TypeName())
}

func toInteger(t *object.Thread, v object.Value) (n int, err error) {
	if d, ok := asData(v); ok {
		if v, err = d.get(t); err != nil {
			return 0, err
		}
	}
	return t.ToInt(v)
}

// memoryAt returns the size bytes that an argument points to. A size of -1 takes the rest of the object.
func memoryAt(t *object.Thread, pointer object.Value, size int) ([]byte, error) {
	address, err := toAddress(t, pointer)
	if err != nil || size == 0 {
		return nil, err
	}
	if size == -1 {
		root, offset, err := locate(t, address, 0)
		if err != nil {
			return nil, err
		}
		return root.memory[offset:], nil
	}
	root, offset, err := locate(t, address, size)
	if err != nil {
		return nil, err
	}
	return root.memory[offset:][:size], nil
}

// sourceAt is memoryAt for memory that is only read, which may be a bytes object.
func sourceAt(t *object.Thread, pointer object.Value, size int) ([]byte, error) {
	if !pointer.IsA(object.BytesType) {
		return memoryAt(t, pointer, size)
	}
	source, err := t.ToBytes(pointer)
	if size == -1 || err != nil {
		return source, err
	}
	if size < 0 || size > len(source)+1 {
		return nil, t.ValueErrorf("the bytes object does not have %d bytes", size)
	}
	return append(slices.Clip(source), 0)[:size], nil // as in C, it ends with a null
}

// targetAt returns the memory that memmove or memset writes, and their result.
func targetAt(t *object.Thread, pointer, count object.Value) ([]byte, object.Value, error) {
	size, err := toInteger(t, count)
	if err == nil && size < 0 {
		err = t.ValueErrorf("the size must not be negative")
	}
	if err != nil {
		return nil, object.Null, err
	}
	target, err := memoryAt(t, pointer, size)
	address, _ := toAddress(t, pointer) // memoryAt has checked it
	return target, t.Uint(address), err
}

func move(t *object.Thread, to, from, count object.Value) (object.Value, error) {
	target, result, err := targetAt(t, to, count)
	if err != nil {
		return object.Null, err
	}
	source, err := sourceAt(t, from, len(target))
	copy(target, source)
	return result, err
}

func fill(t *object.Thread, to, value, count object.Value) (object.Value, error) {
	b, err := toInteger(t, value)
	if err != nil {
		return object.Null, err
	}
	target, result, err := targetAt(t, to, count)
	for i := range target {
		target[i] = byte(b)
	}
	return result, err
}

func stringAt(t *object.Thread, pointer, count object.Value) (object.Value, error) {
	size, err := toInteger(t, count)
	if err != nil {
		return object.Null, err
	}
	text, err := sourceAt(t, pointer, size)
	if err != nil {
		return object.Null, err
	}
	if size == -1 {
		text, _, _ = bytes.Cut(text, []byte{0})
	}
	result, err := t.CopyBytes(text)
	if err != nil {
		return object.Null, err
	}
	return result.Value(), nil
}

func memoryViewAt(t *object.Thread, pointer, count, readOnly object.Value) (object.Value, error) {
	memory, _, err := targetAt(t, pointer, count)
	if err != nil {
		return object.Null, err
	}
	// The view is of the whole object, so that it keeps that alive.
	address, _ := toAddress(t, pointer) // targetAt has checked it
	root, offset, err := locate(t, address, len(memory))
	if err != nil {
		return object.Null, err
	}
	whole, err := t.NewMemoryView(root.Value())
	if err != nil {
		return object.Null, err
	}
	part, err := t.GetItem(whole.Value(), t.NewSlice(object.Int(offset), object.Int(offset+len(memory)), object.None).Value())
	if err != nil || readOnly != object.True {
		return part, err
	}
	return t.CallMethod(part, names.toreadonly)
}

func cast(t *object.Thread, source, class object.Value) (object.Value, error) {
	cls, isClass := object.AsType(class)
	if l := layoutOf(class); !isClass || l == nil || l.size != 8 || !cls.IsSubtype(pointerType) && l.code != 'P' {
		return object.Null, unsupported(t, "casting to anything but a pointer or c_void_p")
	}
	address, err := toAddress(t, source)
	if err != nil {
		return object.Null, err
	}
	result, err := view(t, cls, object.Null, nil, 0)
	if err != nil {
		return object.Null, err
	}
	binary.NativeEndian.PutUint64(result.memory, address)
	return result.Value(), result.keep(t, source)
}

// setAsyncException has a thread of this interpreter raise an exception at its next checkpoint, and returns how many it found.
func setAsyncException(t *object.Thread, ident, raised object.Value) (object.Value, error) {
	id, err := toInteger(t, ident)
	if d, ok := asData(raised); ok && err == nil {
		if raised = object.None; d.isSet() {
			raised, err = d.getObject(t)
		}
	}
	if err != nil {
		return object.Null, err
	}
	if raised.IsNone() || raised == object.Int(0) {
		raised = object.Null // which withdraws one
	}
	for _, thread := range t.Interp.Threads {
		if t.Interp.ThreadIdent(thread.Sched) == int64(id) {
			thread.AsyncError = raised
			thread.Sched.Interrupt(ceval.AsyncException)
			return object.Int(1), nil
		}
	}
	return object.Int(0), nil
}
