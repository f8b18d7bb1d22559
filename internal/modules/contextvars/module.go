// Package contextvars is the module _contextvars.
package contextvars

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines _contextvars.
var Module = &object.ModuleDef{
	Name:      "_contextvars",
	Doc:       "Variables whose values belong to a context.",
	Functions: functions,
	Types:     []*object.Type{contextType, VariableType, tokenType},
}

//py:state
type state struct {
	variables uint64 // how many have been made
}

var stateKey = object.NewStateKey[state]()

//py:state
type threadState struct{ current *context }

var threadKey = object.NewStateKey[threadState]()

func currentContext(t *object.Thread) *context {
	state := threadKey.OfThread(t)
	if state.current == nil {
		state.current = emptyContext(t)
	}
	return state.current
}

// IsContext reports whether v is a Context.
func IsContext(v object.Value) bool { return v.Is(contextType) }

// Current returns the thread's context, or null if it has not needed one.
func Current(t *object.Thread) object.Value {
	if c := threadKey.OfThread(t).current; c != nil {
		return c.Value()
	}
	return object.Null
}

// SetCurrent replaces what Current returns, without entering it. v is a Context or null.
func SetCurrent(t *object.Thread, v object.Value) {
	threadKey.OfThread(t).current, _ = asContext(v.Or(object.None))
}

// CopyContext is copy_context.
func CopyContext(t *object.Thread) object.Value { return copyContext(t).Value() }

//py:function copy_context()
//py:doc Return a copy of the current context.
func copyContext(t *object.Thread) *context { return currentContext(t).copy(t) }
