package serialize

import (
	"cmp"
	"errors"
	"unicode/utf8"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type pydantic_core._pydantic_core.PydanticSerializationError var=ErrorType base=object.ValueError
type serializationError struct {
	object.Exception
	message *object.Str
}

//py:new PydanticSerializationError(message, /)
func newSerializationError(t *object.Thread, cls *object.Type, message object.Value) (*serializationError, error) {
	text, ok := object.AsStr(message)
	if !ok {
		return nil, schema.WrongArgument(t, "message", message, "str")
	}
	e := object.New[serializationError](t, cls)
	e.Args, e.message = t.NewTuple(message), text
	return e, nil
}

//py:slot Str
func (e *serializationError) str() *object.Str { return e.message }

//py:slot Repr
func (e *serializationError) repr() string {
	return "PydanticSerializationError(" + e.message.Text() + ")"
}

// failure returns a PydanticSerializationError.
func failure(t *object.Thread, message string) error {
	e, _ := newSerializationError(t, ErrorType, t.Text(message))
	return t.Raise(&e.Exception)
}

// An unexpectedValue is put into words only when it is shown, since a union makes one for each choice that does not fit.
//
//py:type pydantic_core._pydantic_core.PydanticSerializationUnexpectedValue var=UnexpectedValueType base=object.ValueError
type unexpectedValue struct {
	object.Exception
	message  string
	field    *object.Str
	expected string
	input    object.Value
}

//py:new PydanticSerializationUnexpectedValue(message=None, field_name=None, field_type=None, input_value=None, /)
func newUnexpectedValue(t *object.Thread, cls *object.Type, message string, field *object.Str, expected string, input object.Value) *unexpectedValue {
	e := object.New[unexpectedValue](t, cls)
	e.message, e.field, e.expected, e.input = message, field, expected, noneAsNull(input)
	return e
}

func (r *run) unexpected(message string) *unexpectedValue {
	return newUnexpectedValue(r.t, UnexpectedValueType, message, nil, "", object.Null)
}

// unexpectedIn returns the PydanticSerializationUnexpectedValue that err is, or nil.
func unexpectedIn(err error) *unexpectedValue {
	if !object.Matches(err, UnexpectedValueType) {
		return nil
	}
	e, _ := errors.AsType[*object.Exception](err)
	return object.Unchecked[unexpectedValue](e.Value())
}

//py:slot Str
func (e *unexpectedValue) str(t *object.Thread) (string, error) {
	text := e.message
	if e.expected != "" {
		if text != "" {
			text += ": "
		}
		text += "Expected `" + e.expected + "`"
		if !e.input.IsNull() {
			text += " - serialized value may not be as expected"
		}
	}
	if e.input.IsNull() {
		return cmp.Or(text, "Unexpected Value"), nil
	}
	text += " ["
	if e.field != nil {
		text += "field_name='" + e.field.Text() + "', "
	}
	input, err := safeRepr(t, e.input)
	return text + "input_value=" + shorten(input) + ", input_type=" + e.input.Type().ShortName() + "]", err
}

//py:slot Repr
func (e *unexpectedValue) repr(t *object.Thread) (string, error) {
	text, err := e.str(t)
	return "PydanticSerializationUnexpectedValue(" + text + ")", err
}

// safeRepr is repr(v), or a stand-in if that raises an exception.
func safeRepr(t *object.Thread, v object.Value) (string, error) {
	text, err := t.ReprText(v)
	if err != nil && !isFatal(err) {
		return "<unprintable " + v.Type().QualName() + " object>", nil
	}
	return text, err
}

// shorten cuts the middle out of a long text.
func shorten(text string) string {
	const longest = 50
	if len(text) <= longest {
		return text
	}
	head, tail := longest/2, len(text)-(longest/2-1)
	for !utf8.RuneStart(text[head]) {
		head--
	}
	for !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + "..." + text[tail:]
}

// A textError is a failure to write JSON. It is the whole message of the PydanticSerializationError that the caller gets.
type textError string

func (e textError) Error() string { return string(e) }

const textErrorPrefix = "Error serializing to JSON: "

// isFatal reports whether err stops the thread or is a want of memory, and so must be neither wrapped nor ignored.
func isFatal(err error) bool {
	if _, ok := errors.AsType[textError](err); ok {
		return false
	}
	_, isException := errors.AsType[*object.Exception](err)
	return !isException || object.Matches(err, object.Cancelled) || object.Matches(err, object.MemoryError)
}

// describe returns the class and the message of an exception.
func describe(t *object.Thread, err error) (string, error) {
	e := t.Exception(err).Value()
	defer t.Release(t.Hold(e))
	message, err := t.StrText(e)
	if err != nil && !isFatal(err) {
		message, err = "<exception str() failed>", nil
	}
	return e.Type().QualName() + ": " + message, err
}

// reword returns what build makes of the description of err, unless that is fatal.
func reword(t *object.Thread, err error, build func(description string) error) error {
	if isFatal(err) {
		return err
	}
	description, err := describe(t, err)
	if err != nil {
		return err
	}
	return build(description)
}

// textFailure returns the exception for any error that arose while JSON was written.
func textFailure(t *object.Thread, err error) error {
	if message, ok := errors.AsType[textError](err); ok {
		return failure(t, string(message))
	}
	return reword(t, err, func(description string) error { return failure(t, textErrorPrefix+description) })
}
