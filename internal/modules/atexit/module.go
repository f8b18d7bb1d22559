// Package atexit is the module atexit.
package atexit

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "atexit",
	Doc:       "Functions to call when the interpreter ends normally.",
	Functions: functions,
}

//py:state
type state struct{ callbacks []*callback } // oldest first

var stateKey = object.NewStateKey[state]()

//py:type atexit._callback
type callback struct {
	object.Header
	function object.Value
	args     *object.Tuple
	kwargs   *object.Dict
}

//py:function register(*args, **kwargs)
//py:doc (func, /, *args, **kwargs)
//py:doc --
//py:doc Call func at exit with the other arguments, and return func.
func register(t *object.Thread, args []object.Value, kwargs *object.Dict) (object.Value, error) {
	if len(args) == 0 {
		return object.Null, t.TypeErrorf("register() takes at least 1 argument (0 given)")
	}
	if !args[0].IsCallable() {
		return object.Null, t.TypeErrorf("the first argument must be callable")
	}
	s := stateKey.Get(t)
	s.callbacks = append(s.callbacks, &callback{t.Header(callbackType), args[0], t.NewTuple(args[1:]...), kwargs})
	return args[0], nil
}

// snapshot returns the callbacks, newest first, and holds them, since calls into Python may change the list.
func (s *state) snapshot(t *object.Thread) ([]*callback, object.Mark) {
	callbacks, mark := slices.Clone(s.callbacks), t.Hold()
	slices.Reverse(callbacks)
	for _, c := range callbacks {
		t.Hold(c.Value())
	}
	return callbacks, mark
}

//py:function unregister(func, /)
//py:doc Forget every registration of func.
func unregister(t *object.Thread, function object.Value) error {
	s := stateKey.Get(t)
	callbacks, mark := s.snapshot(t)
	defer t.Release(mark)
	matches := map[*callback]bool{}
	for _, c := range callbacks {
		same, err := t.Equal(function, c.function)
		if err != nil {
			return err
		}
		matches[c] = same
	}
	s.callbacks = slices.DeleteFunc(s.callbacks, func(c *callback) bool { return matches[c] })
	return nil
}

// Run calls the registered functions, newest first, and forgets them. Their errors are only reported.
//
//py:function _run_exitfuncs()
func Run(t *object.Thread) {
	s := stateKey.Get(t)
	callbacks, mark := s.snapshot(t)
	defer t.Release(mark)
	for _, c := range callbacks {
		_, err := t.CallDict(c.function, c.args.Items, c.kwargs)
		if t.Sched.Err() != nil {
			break
		}
		if err != nil {
			exc := t.Exception(err)
			t.Hold(exc.Value())
			name, _ := t.ReprText(c.function) // the report can do without it
			t.Unraisable(exc, "Exception ignored in atexit callback "+name, object.Null)
		}
	}
	s.callbacks = nil
}

//py:function _clear()
func clearAll(t *object.Thread) { stateKey.Get(t).callbacks = nil }

//py:function _ncallbacks()
func count(t *object.Thread) int { return len(stateKey.Get(t).callbacks) }
