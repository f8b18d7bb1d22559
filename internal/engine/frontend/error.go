package frontend

import (
	"errors"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/filesys"
)

// Error raises the exception for a *syntax.Error or a *bytecode.MarshalError. It returns any other error as it is.
func Error(t *object.Thread, err error) error {
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return syntaxError(t, e)
	}
	if e, ok := errors.AsType[*bytecode.MarshalError](err); ok {
		return t.Errorf([...]*object.Type{
			bytecode.MarshalValueError: object.ValueError,
			bytecode.MarshalEOFError:   object.EOFError,
			bytecode.MarshalTypeError:  object.TypeError,
		}[e.Kind], "%s", e.Msg)
	}
	return err
}

func syntaxError(t *object.Thread, e *syntax.Error) error {
	cls := [...]*object.Type{
		syntax.SyntaxError:      object.SyntaxError,
		syntax.IndentationError: object.IndentationError,
		syntax.TabError:         object.TabError,
		syntax.IncompleteInput:  object.IncompleteInputError,
		syntax.TooComplex:       object.MemoryError,
		syntax.TooDeep:          object.RecursionError,
		syntax.BadIdentifier:    object.ValueError,
	}[e.Kind]
	if e.Line == 0 && e.Offset == 0 {
		return t.Errorf(cls, "%s", e.Msg)
	}
	text := object.None
	if e.HasText {
		text = t.Text(e.Text)
	}
	place := []object.Value{t.Text(e.Filename), object.Int(e.Line), object.Int(e.Offset), text}
	if e.EndLine != 0 {
		place = append(place, object.Int(e.EndLine), object.Int(e.EndOffset))
	}
	return t.Raise(t.NewException(cls, t.Text(e.Msg), t.Pack(place...)))
}

// sourceLine reads a line of a file, for an error that was found when only the tree was left.
func sourceLine(t *object.Thread, filename string, number int) (line string, ok bool) {
	path, ok := wtf8.ToOS(filename)
	if !ok {
		return "", false
	}
	files := &t.Interp.Host.Files
	data, _ := filesys.Await(files, t.Sched, func() ([]byte, error) { return files.FS().ReadFile(path) }) // most sources are not files
	text, _ := syntax.Decode(data, syntax.Options{Decoder: decoder{t}})
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return strings.ToValidUTF8(line, "\uFFFD"), true
		}
	}
	return "", false
}
