// Package interp calls into one Python interpreter. Package runtime makes them.
//
// An interpreter is an actor: one goroutine owns it and serves calls, one at a time, from any
// number of other goroutines. Values are copied in and out, so no Python object is ever shared.
// A call stops, however busy the script, when its context is done, and the interpreter stays usable.
//
// # Values
//
//	Go                            Python
//	nil, a nil pointer            None
//	bool                          bool
//	integers, *big.Int            int
//	float32, float64              float (from an int too)
//	complex64, complex128         complex
//	string                        str
//	[]byte                        bytes (from any bytes-like object)
//	slices, arrays                list (from a tuple or set too)
//	maps                          dict
//	structs                       dict (from any object with those attributes, such as a dataclass)
//	time.Time, time.Duration      datetime.datetime, datetime.timedelta
//	*Queue                        concurrent.interpreters.Queue
//	functions                     a function, as in [NewModule] (into Python only)
//	*Object                       any object, which is not copied
//
// A pointer stands for what it points to. An exported field is named by its "py" tag, or else its
// "json" tag, or else its own name in snake case; the name "-" leaves it out. A field that Python's
// value lacks keeps its zero value.
//
// A result of type any is nil, bool, int (*big.Int if need be), float64, complex128, string, []byte,
// []any, map[string]any (map[any]any if some key is not a str), time.Time or time.Duration.
// A dataclass becomes a map[string]any.
package interp

import (
	"context"

	"github.com/subpy/subpy/internal/actor"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// An Interpreter has its own modules, globals and threads. Any goroutine may use it.
type Interpreter struct {
	actor *actor.Actor
}

// ID returns the interpreter's number, which no other of its runtime ever has.
func (in *Interpreter) ID() int64 { return in.actor.ID() }

// Close stops whatever the interpreter is running, flushes its files, runs its finalizers and releases all that it
// holds. Calls in progress, and later ones, fail with [ErrClosed]. It runs no atexit handler.
//
// Each finalizer gets 250 ms, and all together about a second. If one is cut short or left out, or a file cannot be
// completed, the error wraps [ErrUnfinished] and says which. Calling Close again returns the same.
func (in *Interpreter) Close() error { return in.actor.Close() }

// Shutdown lets the interpreter end as Python does, after the call in hand: it waits for its threads
// and runs its atexit handlers and finalizers. If ctx ends first, it returns the cause. Either way it then closes it.
func (in *Interpreter) Shutdown(ctx context.Context) error { return in.actor.Shutdown(ctx) }

// Interrupt raises KeyboardInterrupt in the call in hand, as Ctrl-C would. Unlike the end of a
// context, a script can catch that and go on. It does nothing to an idle interpreter.
func (in *Interpreter) Interrupt() { in.actor.Interrupt() }
