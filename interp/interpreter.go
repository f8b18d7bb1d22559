// Package interp calls into one Python interpreter. Package runtime makes them.
//
// An interpreter is an actor: one goroutine owns it and serves calls, one at a time, from any
// number of other goroutines. Values are copied in and out, so no Python object is ever shared.
// A call stops, however busy the script, when its context is done, and the interpreter stays usable.
//
// [Interpreter.Exec], [Eval] and [Run] run source. [Call] and [Stream] call a Python function, and [NewModule] gives
// Python functions of Go's. A [Config] says what an interpreter may reach, and its [Limits] how much it may use.
//
// # Values
//
//	Go                            Python
//	nil, a nil pointer            None
//	bool                          bool
//	integers, *big.Int            int (from a whole Decimal too)
//	float32, float64              float (from an int or a Decimal too)
//	complex64, complex128         complex
//	string                        str (from a textual value too)
//	[]byte                        bytes (from any bytes-like object or a UUID, as is an array of bytes)
//	slices, arrays                list (from a tuple, a set or a view of a dict too)
//	maps                          dict
//	structs                       dict (from any object with those attributes, such as a dataclass)
//	time.Time, time.Duration      datetime.datetime (from a date too), datetime.timedelta
//	json.Marshaler, Unmarshaler   what the JSON stands for, as with json.RawMessage and json.Number
//	encoding.TextMarshaler        str (TextUnmarshaler takes a textual value too)
//	error                         str, its message (from an exception too, as an *Error)
//	*Queue                        concurrent.interpreters.Queue
//	functions, Func               a function, as in [NewModule] (from any callable, for a function that returns an error last)
//	Exposed                       an object with methods, which comes back as the original; see [Expose]
//	iter.Seq, iter.Seq2, <-chan   an iterator, for "for" and "async for" (into Python only)
//	io.Reader, io.Writer          a binary file (into Python only)
//	*Object                       any object, which is not copied
//
// A pointer stands for what it points to, and a member of an enum for its value. The textual values are Decimal,
// Fraction, UUID, paths, IP addresses and networks, and dates and times, whose text is that of isoformat.
// What cannot be converted gives a [*ValueError]. That includes a struct whose fields are all unexported, and a
// map in which two keys would become one.
//
// A result of type any is nil, bool, int (*big.Int if need be), float64, complex128, string, []byte,
// []any, map[string]any (map[any]any if some key is not a str), time.Time or time.Duration.
// A dataclass becomes a map[string]any, a date its midnight in UTC, and any other textual value a string.
//
// # Structs
//
// An exported field is named by its "py" tag, or else its "json" tag, or else its own name in snake case; the tag
// "-" leaves it out. The fields of an embedded struct are promoted as in encoding/json, except that a tie between
// two of them is an error. Options follow the name, as in `py:"sku,required"`.
//
//	required              Python's value must have the field. Otherwise a missing one keeps its zero value.
//	string                A number or a bool may also come from a str that spells it.
//	omitempty, omitzero   The dict lacks the field, by the rules of encoding/json. Only a "py" tag can ask for this.
//
// A value that has none of a struct's fields is an error, unless it is empty. Other keys are ignored in a result,
// and are an error in the argument of a Go function.
//
// # Marshalers
//
// A method counts whether its receiver is a value or a pointer. JSON comes before text, except for the key of a map
// and for a textual value. A type with only UnmarshalText is filled by its kind from a value that is not text.
// In JSON a Decimal is a number, and bytes are in base64, but a json.RawMessage takes bytes to be JSON already.
//
// A struct that has other fields does not inherit the marshaler of an embedded type, which would lose them. That
// type becomes a field instead. An error that has exported fields is a struct, unless its declared type is error.
//
// Marshalers run while the interpreter waits, so they must not call it. An error or a panic gives a [*ValueError].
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
