package failure

import (
	"cmp"

	"github.com/subpy/subpy/ext/pydantic/internal/outline"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// Types and Functions are this package's part of the module.
var (
	Types     = []*object.Type{validationErrorType, customErrorType, knownErrorType, OmitType, UseDefaultType}
	Functions = functions
)

// A complaint is an exception that stands for one line, but for its input and place.
type complaint struct {
	object.Exception
	line line
}

//py:type pydantic_core._pydantic_core.PydanticCustomError base=object.ValueError subclassable
type customError struct{ complaint }

//py:type pydantic_core._pydantic_core.PydanticKnownError base=object.ValueError
type knownError struct{ complaint }

func asComplaint(v object.Value) (*complaint, bool) {
	if e, ok := asCustomError(v); ok {
		return &e.complaint, true
	}
	if e, ok := asKnownError(v); ok {
		return &e.complaint, true
	}
	return nil, false
}

func complaintOf(self object.Value) *line { return &object.Unchecked[complaint](self).line }

func (c *complaint) about(t *object.Thread, input object.Value) error {
	l := c.line
	l.input = input
	return single(t, l)
}

// Replacement reads the error that a schema wants in place of its own. It returns null if there is none, and otherwise what [Replace] takes.
func Replacement(d schema.Dict) object.Value {
	name, t := d.Str(names.custom_error_type), d.T
	if name == nil {
		return object.Null
	}
	context := d.Instance(names.custom_error_context, object.DictType).Or(object.None)
	var v object.Value
	var err error
	if kindNamed(name.Text()) == nil {
		if message := d.Need(names.custom_error_message).Str(names.custom_error_message); message != nil {
			v, err = newCustomError(t, customErrorType, name.Value(), message.Value(), context)
		}
	} else if d.Has(names.custom_error_message) {
		d.Failf("custom_error_message should not be provided if 'custom_error_type' matches a known error")
	} else {
		v, err = newKnownError(t, knownErrorType, name.Value(), context)
	}
	d.Fail(err)
	return v
}

// Replace returns the error that a result of [Replacement] stands for.
func Replace(t *object.Thread, replacement, input object.Value) error {
	return object.Unchecked[complaint](replacement).about(t, input)
}

// Outline describes a result of [Replacement] for a repr.
func Outline(replacement object.Value) outline.Outline {
	l := complaintOf(replacement)
	context := outline.Some(l.given != nil, schema.Ref(0))
	if l.kind != nil {
		return outline.Of("KnownError(PydanticKnownError { error_type: "+l.kind.title()+" { context: % } })", context)
	}
	return outline.Of("Custom(PydanticCustomError { error_type: %, message_template: %, context: % })",
		l.typeName(), object.Unchecked[object.Str](l.context[1]).Text(), context)
}

func contextArgument(t *object.Thread, context object.Value) (*object.Dict, error) {
	if d, ok := object.AsDict(context); ok {
		return d, nil
	} else if context.IsNone() {
		return nil, nil
	}
	return nil, schema.WrongArgument(t, "context", context, "dict")
}

//py:new PydanticCustomError(error_type, message_template, context=None, /)
func newCustomError(t *object.Thread, cls *object.Type, errorType, message, context object.Value) (object.Value, error) {
	name, nameErr := schema.StrArgument(t, "error_type", errorType)
	template, templateErr := schema.StrArgument(t, "message_template", message)
	given, err := contextArgument(t, context)
	if err = cmp.Or(nameErr, templateErr, err); err != nil {
		return object.Null, err
	}
	e := object.New[customError](t, cls)
	e.line = line{context: [3]object.Value{name.Exact(t).Value(), template.Exact(t).Value()}, given: given}
	return e.Value(), nil
}

//py:new PydanticKnownError(error_type, context=None, /)
func newKnownError(t *object.Thread, cls *object.Type, errorType, context object.Value) (object.Value, error) {
	name, nameErr := schema.StrArgument(t, "error_type", errorType)
	given, err := contextArgument(t, context)
	if err = cmp.Or(nameErr, err); err != nil {
		return object.Null, err
	}
	l, err := knownLine(t, name.Text(), given)
	if err != nil {
		return object.Null, err
	}
	e := object.New[knownError](t, cls)
	e.line = l
	return e.Value(), nil
}

//py:getter PydanticCustomError.type
//py:getter PydanticKnownError.type
func complaintType(self object.Value) string { return complaintOf(self).typeName() }

//py:getter PydanticCustomError.context
//py:getter PydanticKnownError.context
func complaintContext(self object.Value) object.Value { return dictOrNone(complaintOf(self).given) }

//py:getter PydanticCustomError.message_template
//py:getter PydanticKnownError.message_template
func complaintTemplate(t *object.Thread, self object.Value) object.Value {
	l := complaintOf(self)
	if l.kind == nil {
		return l.context[1]
	}
	return t.Text(l.kind.template)
}

//py:method PydanticCustomError.message()
//py:method PydanticKnownError.message()
//py:slot PydanticCustomError.Str
//py:slot PydanticKnownError.Str
func complaintMessage(t *object.Thread, self object.Value) (string, error) {
	return complaintOf(self).message(t, false)
}

//py:slot PydanticCustomError.Repr
//py:slot PydanticKnownError.Repr
func complaintRepr(t *object.Thread, self object.Value) (string, error) {
	message, err := complaintMessage(t, self)
	if err != nil {
		return "", err
	}
	return t.Sprintf("%s [type=%s, context=%s]", message, complaintType(self), complaintContext(self))
}

//py:type pydantic_core._pydantic_core.PydanticOmit var=OmitType base=object.ExceptionType

//py:type pydantic_core._pydantic_core.PydanticUseDefault var=UseDefaultType base=object.ExceptionType

//py:new PydanticOmit()
//py:new PydanticUseDefault()
func newSignal(t *object.Thread, cls *object.Type) object.Value { return t.NewInstance(cls) }

//py:slot PydanticOmit.Repr
//py:slot PydanticOmit.Str
//py:slot PydanticUseDefault.Repr
//py:slot PydanticUseDefault.Str
func signalRepr(self object.Value) string { return self.Type().ShortName() + "()" }
