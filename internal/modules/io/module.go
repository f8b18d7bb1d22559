// Package io is the module _io: Python's streams, in their three layers of raw, buffered and text.
//
// The layers call each other through Python methods, since any of them can be replaced or
// subclassed. They go straight to Go only for what is done once for each write or line.
package io

import (
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _io.
var Module = &object.ModuleDef{
	Name:      "_io",
	Doc:       "The native classes and functions of module io.",
	Functions: functions,
	Types: []*object.Type{
		object.BlockingIOError, unsupportedOperation, ioBaseType, rawIOBaseType, bufferedIOBaseType, textIOBaseType,
		fileIOType, bytesIOType, stringIOType, bufferedReaderType, bufferedWriterType, bufferedRandomType,
		bufferedPairType, textWrapperType, newlineDecoderType,
	},
	Constants: func(add func(string, object.Value)) { add("DEFAULT_BUFFER_SIZE", object.Int(defaultBufferSize)) },
}

const defaultBufferSize = 128 << 10

//py:exception io.UnsupportedOperation var=unsupportedOperation base=object.OSError,object.ValueError

func unsupported(t *object.Thread, message string) error {
	return t.Errorf(unsupportedOperation, "%s", message)
}

// A limit is the most that a read may return. If it is negative, or given as None, there is none.
type limit int

func toLimit(t *object.Thread, v object.Value) (limit, error) {
	if v.IsNone() {
		return -1, nil
	}
	if !v.HasIndex() {
		return 0, t.TypeErrorf("argument should be integer or None, not '%s'", v.TypeName())
	}
	n, err := t.ToSize(v, object.OverflowError)
	return limit(n), err
}

// of returns how much may be taken of what is available.
func (l limit) of(available int) int {
	if l < 0 {
		return available
	}
	return min(int(l), available)
}

// The values of whence.
const (
	seekStart = iota
	seekCurrent
	seekEnd
)

// callRetrying calls a method until no signal interrupts it.
func callRetrying(t *object.Thread, self object.Value, name *object.Str, args ...object.Value) (object.Value, error) {
	for {
		result, err := t.CallMethod(self, name, args...)
		if !object.Matches(err, object.InterruptedError) {
			return result, err
		}
		if err := t.Poll(); err != nil {
			return object.Null, err
		}
	}
}

// do calls a method for its effect.
func do(t *object.Thread, self object.Value, name *object.Str, args ...object.Value) error {
	_, err := t.CallMethod(self, name, args...)
	return err
}

// ask calls a method that answers yes or no.
func ask(t *object.Thread, self object.Value, name *object.Str) (bool, error) {
	answer, err := t.CallMethod(self, name)
	if err != nil {
		return false, err
	}
	return t.Truth(answer)
}

// finally runs cleanup after an operation that ended with err, as a finally clause does.
func finally(t *object.Thread, err error, cleanup func() error) error {
	if err == nil {
		return cleanup()
	}
	first := t.Exception(err)
	defer t.Release(t.Hold(first.Value()))
	if err := cleanup(); err != nil {
		if second := t.Exception(err); second != first {
			second.Context = first
			return second
		}
	}
	return first
}

// describe returns the repr of a stream: its class, those of some attributes that it has, and a tail.
func describe(t *object.Thread, self object.Value, tail string, attributes ...*object.Str) (string, error) {
	if !t.EnterRepr(self) {
		return "", t.Errorf(object.RuntimeError, "reentrant call inside %s.__repr__", self.TypeName())
	}
	defer t.LeaveRepr()
	text := "<" + self.TypeName()
	for _, name := range attributes {
		v, err := t.LookupAttr(self, name)
		if object.Matches(err, object.ValueError) || v.IsNull() && err == nil { // a detached stream has no name
			continue
		}
		if err == nil {
			text, err = t.Sprintf("%s %s=%s", text, name, v)
		}
		if err != nil {
			return "", err
		}
	}
	return text + tail + ">", nil
}

//py:method FileIO.__getstate__()
//py:method TextIOWrapper.__getstate__()
//py:method BufferedReader.__getstate__()
//py:method BufferedWriter.__getstate__()
//py:method BufferedRandom.__getstate__()
//py:method BufferedRWPair.__getstate__()
func refusePickling(t *object.Thread, self object.Value) error {
	return t.TypeErrorf("cannot pickle '%s' instances", self.Type().ShortName())
}

// attributeState returns a copy of the __dict__ of self for a pickle, or None if it is empty.
func attributeState(t *object.Thread, self object.Value) object.Value {
	if dict := t.InstanceDict(self); dict.Len() > 0 {
		return dict.Copy(t).Value()
	}
	return object.None
}

// stateItems returns the items of the argument of __setstate__, of which the n-th is an attributeState.
func stateItems(t *object.Thread, self, state object.Value, n int) ([]object.Value, error) {
	tuple, ok := object.AsTuple(state)
	if !ok || len(tuple.Items) < n {
		return nil, t.TypeErrorf("%s.__setstate__ argument should be %d-tuple, got %s", self.TypeName(), n, state.TypeName())
	}
	position, attributes := tuple.Items[n-2], tuple.Items[n-1]
	ordinals := [...]string{"first", "second", "third", "fourth"}
	if !position.IsInt() {
		return nil, t.TypeErrorf("%s item of state must be an integer, not %s", ordinals[n-2], position.TypeName())
	}
	if i, err := t.ToInt(position); err != nil {
		return nil, err
	} else if i < 0 {
		return nil, t.ValueErrorf("position value cannot be negative")
	}
	if attributes.IsNone() {
		return tuple.Items, nil
	}
	if !attributes.IsA(object.DictType) {
		return nil, t.TypeErrorf("%s item of state should be a dict, got a %s", ordinals[n-1], attributes.TypeName())
	}
	return tuple.Items, t.InstanceDict(self).Update(t, attributes)
}
