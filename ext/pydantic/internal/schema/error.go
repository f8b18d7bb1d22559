package schema

import (
	"strconv"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type pydantic_core._pydantic_core.SchemaError var=ErrorType base=object.ExceptionType
type schemaError struct {
	object.Exception
	message *object.Str
}

// Errorf returns a SchemaError. An argument of type Value stands for its repr.
func Errorf(t *object.Thread, format string, args ...any) error {
	text, err := t.Sprintf(format, args...)
	if err != nil {
		return err
	}
	return t.Raise(&newSchemaError(t, ErrorType, t.NewStr(text)).Exception)
}

//py:new SchemaError(message)
func construct(t *object.Thread, cls *object.Type, message object.Value) (*schemaError, error) {
	text, err := StrArgument(t, "message", message)
	if err != nil {
		return nil, err
	}
	return newSchemaError(t, cls, text), nil
}

func newSchemaError(t *object.Thread, cls *object.Type, message *object.Str) *schemaError {
	e := object.New[schemaError](t, cls)
	e.Args, e.message = t.NewTuple(message.Value()), message
	return e
}

//py:slot Str
func (e *schemaError) str() *object.Str { return e.message }

//py:slot Repr
func (e *schemaError) repr() string { return "SchemaError(" + strconv.Quote(e.message.Text()) + ")" }

//py:method error_count()
func (*schemaError) errorCount() int { return 0 }

//py:method errors()
func (*schemaError) errors(t *object.Thread) *object.List { return t.NewList(nil) }
