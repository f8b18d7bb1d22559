package syntax

import (
	"errors"
	"fmt"
)

// ErrorKind selects the Python exception that an Error becomes.
type ErrorKind uint8

const (
	SyntaxError ErrorKind = iota
	IndentationError
	TabError
	IncompleteInput // _IncompleteInputError; only with Options.AllowIncomplete
	TooComplex      // MemoryError; only Msg is set
	TooDeep         // RecursionError; only Msg is set
)

// String returns the name of the exception class.
func (k ErrorKind) String() string {
	return [...]string{"SyntaxError", "IndentationError", "TabError", "_IncompleteInputError", "MemoryError", "RecursionError"}[k]
}

// Error is a fault in source code. Its fields are the attributes of Python's SyntaxError, so
// unlike the columns of a Pos, its offsets count from 1.
type Error struct {
	Kind               ErrorKind
	Msg                string
	Filename           string
	Line, Offset       int
	EndLine, EndOffset int
	Text               string // the offending line, if HasText
	HasText            bool
}

func (e *Error) Error() string {
	if e.Kind == TooComplex || e.Kind == TooDeep {
		return fmt.Sprintf("%s: %s: %s", e.Filename, e.Kind, e.Msg)
	}
	return fmt.Sprintf("%s:%d:%d: %s: %s", e.Filename, e.Line, e.Offset, e.Kind, e.Msg)
}

// Warning is a SyntaxWarning.
type Warning struct {
	Msg      string
	Filename string
	Line     int
}

// WarnFunc issues a warning. If it returns ErrWarningIsError, compilation stops with a
// SyntaxError at the place of the warning. Any other error stops compilation and is passed on.
type WarnFunc func(Warning) error

// ErrWarningIsError is how a WarnFunc says that the warning filters chose the action "error".
var ErrWarningIsError = errors.New("warning treated as an error")
