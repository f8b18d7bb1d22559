package failure

import (
	"errors"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// A line is one complaint about an input.
type line struct {
	kind    *Kind `walk:"shared" copy:"shared"` // nil for a custom error
	input   object.Value
	context [3]object.Value // the kind's fields; for a custom error its type and template
	given   *object.Dict    // the context, if Python code supplied it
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

// ErrOmit and ErrUseDefault are PydanticOmit and PydanticUseDefault on their way to the validator that heeds them.
var (
	ErrOmit       = errors.New("the item is to be left out")
	ErrUseDefault = errors.New("the default is to be used")
)

// New returns an error of a known kind. The context has a value for each of the kind's fields:
// a bound may be a number or a str, and goes into the message as it goes into errors().
func New(t *object.Thread, kind *Kind, input object.Value, context ...object.Value) error {
	l := line{kind: kind, input: input}
	copy(l.context[:], context)
	return single(t, l)
}

func single(t *object.Thread, l line) *Lines {
	all := new(struct {
		Lines
		array [1]line
		path  [2]object.Value
	})
	all.array[0] = l
	all.array[0].path = all.path[:0]
	all.Header, all.lines = t.Header(LinesType), all.array[:]
	t.Charge(object.SizeOf(all))
	return &all.Lines
}

// Is reports whether err is a rejection of the input, and not an exception.
func Is(err error) bool {
	_, ok := err.(*Lines)
	return ok
}

// At puts the lines of err, if it has any, inside a path, which is given from the outside in.
func At(t *object.Thread, err error, path ...object.Value) error {
	e, ok := err.(*Lines)
	if !ok {
		return err
	}
	defer t.Release(t.Hold(e.Value()))
	t.Hold(path...)
	for _, step := range slices.Backward(path) {
		if step, err = place(t, step); err != nil {
			return err
		}
		for i := range e.lines {
			e.lines[i].path = append(e.lines[i].path, step)
		}
		t.Charge(len(e.lines) * object.ValueSize)
	}
	return e
}

// place turns a key into a step of a path.
func place(t *object.Thread, key object.Value) (object.Value, error) {
	if s, ok := object.AsStr(key); ok {
		return s.Exact(t).Value(), nil
	}
	if key.IsInt() {
		if small, large := key.IntParts(); large == nil {
			return object.Int(small), nil
		}
	}
	text, err := SafeRepr(t, key)
	return t.Text(text), err
}

// A Collector gathers the errors of a container's parts.
type Collector struct {
	t     *object.Thread
	mark  object.Mark
	found *Lines
}

// Collect returns an empty collector. Close releases what has been held since.
func Collect(t *object.Thread) Collector { return Collector{t: t, mark: t.Hold(object.Null)} }

// Close ends the collector.
func (c *Collector) Close() { c.t.Release(c.mark) }

// Add takes over the lines of err, inside a path. It returns any other error.
func (c *Collector) Add(err error, path ...object.Value) error {
	err = At(c.t, err, path...)
	e, ok := err.(*Lines)
	switch {
	case !ok:
		return err
	case c.found == nil:
		c.found = e
		c.t.Rehold(c.mark, e.Value())
		return nil
	}
	c.found.lines, err = object.Grow(c.t, c.found.lines, len(e.lines))
	if err == nil {
		c.found.lines = append(c.found.lines, e.lines...)
	}
	return err
}

// Reject adds an error of a kind that has no context.
func (c *Collector) Reject(kind *Kind, input object.Value, path ...object.Value) error {
	return c.Add(New(c.t, kind, input), path...)
}

// Failed reports whether an error was added.
func (c *Collector) Failed() bool { return c.found != nil }

// Err returns all that was added, or nil.
func (c *Collector) Err() error {
	if c.found == nil {
		return nil
	}
	return c.found
}

// FromException turns what a user's function raised for an input into lines, if it is a ValueError or an AssertionError.
func FromException(t *object.Thread, err error, input object.Value) error {
	e, ok := err.(*object.Exception)
	if !ok {
		return err
	}
	v := e.Value()
	if complaint, ok := asComplaint(v); ok {
		return complaint.about(t, input)
	}
	if whole, ok := asValidationError(v); ok {
		lines := slices.Clone(whole.lines)
		for i := range lines {
			lines[i].path = slices.Clip(lines[i].path)
		}
		t.Charge(object.SliceSize(lines))
		return &Lines{Header: t.Header(LinesType), lines: lines}
	}
	switch {
	case v.IsA(object.ValueError):
		e.Unseen = false
		return New(t, ValueError, input, v)
	case v.IsA(object.AssertionError):
		e.Unseen = false
		return New(t, AssertionError, input, v)
	case v.IsA(OmitType):
		return ErrOmit
	case v.IsA(UseDefaultType):
		return ErrUseDefault
	}
	return err
}

// Describe gives the class and the text of an exception. It returns an error that must not be swallowed, such as a stop.
func Describe(t *object.Thread, err error) (object.Value, error) {
	if !IsOrdinary(err) {
		return object.Null, err
	}
	e := t.Exception(err).Value()
	defer t.Release(t.Hold(e))
	text, err := t.StrText(e)
	switch {
	case IsOrdinary(err):
		text = "<exception str() failed>"
	case err != nil:
		return object.Null, err
	case text == "":
		return t.Text(e.Type().QualName()), nil
	}
	return t.Text(e.Type().QualName() + ": " + text), nil
}

// Caused returns an error of a kind whose context is the description of an exception.
func Caused(t *object.Thread, kind *Kind, input object.Value, cause error) error {
	text, err := Describe(t, cause)
	if err != nil {
		return err
	}
	return New(t, kind, input, text)
}

// IsOrdinary reports whether err is an exception that says something about the input, and nothing about the interpreter's limits.
func IsOrdinary(err error) bool {
	return object.Matches(err, object.ExceptionType) && !object.Matches(err, object.MemoryError)
}

// SafeRepr is repr for an object whose __repr__ may fail.
func SafeRepr(t *object.Thread, v object.Value) (string, error) {
	text, err := t.ReprText(v)
	if IsOrdinary(err) {
		return "<unprintable " + v.Type().QualName() + " object>", nil
	}
	return text, err
}
