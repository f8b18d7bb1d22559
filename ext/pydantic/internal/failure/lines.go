package failure

import "github.com/subpy/subpy/internal/engine/object"

// A line is one complaint about an input.
type line struct {
	kind    *Kind `walk:"shared" copy:"shared"` // nil for a custom error
	input   object.Value
	context [3]object.Value // the kind's fields; for a custom error its type, template and context
	path    []object.Value  // strs and ints, from the inside out
}

// Lines is the error with which a validator rejects its input. It never reaches Python code.
//
//py:type pydantic_core._pydantic_core._Lines
type Lines struct {
	object.Header
	lines []line
}

func (*Lines) Error() string { return "validation failed" }

// New returns an error of a known kind. The context has a value for each of the kind's fields:
// a bound may be a number or a str, and goes into the message as it goes into errors().
func New(t *object.Thread, kind *Kind, input object.Value, context ...object.Value) error {
	l := line{kind: kind, input: input}
	copy(l.context[:], context)
	return &Lines{Header: t.Header(LinesType), lines: []line{l}}
}

// Is reports whether err is a rejection of the input, and not an exception.
func Is(err error) bool {
	_, ok := err.(*Lines)
	return ok
}
