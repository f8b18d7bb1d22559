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
	BadIdentifier   // ValueError; only Msg is set
)

// String returns the name of the exception class.
func (k ErrorKind) String() string {
	return [...]string{"SyntaxError", "IndentationError", "TabError", "_IncompleteInputError", "MemoryError", "RecursionError", "ValueError"}[k]
}

// Error is a fault in source code. Its fields are the attributes of Python's SyntaxError, so
// unlike the columns of a Pos, its offsets count characters, from 1. An empty Filename, and a
// zero EndLine with its EndOffset, stand for None; so do Line and Offset if both are zero.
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
	if e.Line == 0 {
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

// aborted is the panic that unwinds the scanner and the parser. It never leaves the package.
type aborted struct{ err error }

// foreignError marks an error from a callback, which is passed on untouched.
type foreignError struct{ error }

func abort(err error) { panic(aborted{err}) }

// catch runs f and returns the error that it aborted with, if any.
func catch(f func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case aborted:
			err = r.err
		default:
			panic(r)
		}
	}()
	f()
	return nil
}
