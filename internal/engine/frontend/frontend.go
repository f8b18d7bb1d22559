// Package frontend runs the parser and the compiler for an interpreter: it supplies their warnings
// and source decoding, and turns their results and errors into Python objects.
package frontend

import (
	"errors"
	"math/big"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Options returns the interpreter's options for compiling, which only t may use.
func Options(t *object.Thread, filename string, mode syntax.Mode) compile.Options {
	opts := compile.Options{Optimize: t.Interp.Options.Optimize}
	opts.Filename, opts.Mode, opts.Decoder = filename, mode, decoder{t}
	opts.Warn = func(w syntax.Warning) error { return Warn(t, w) }
	opts.Poll = t.Sched.Poll
	opts.Decimal = func(digits string) (*big.Int, error) { return arith.FromDigits(digits, 10, t.Sched.Poll) }
	if opts.MaxIntDigits = t.Interp.Options.IntMaxStrDigits; opts.MaxIntDigits == 0 {
		opts.MaxIntDigits = -1
	}
	return opts
}

// BytesPerSourceByte estimates the memory that a tree and its code take while compiling.
const BytesPerSourceByte = 32

// Parse parses a str, or a bytes-like object as the contents of a file.
func Parse(t *object.Thread, source object.Value, opts compile.Options) (syntax.Mod, error) {
	opts.BarryAsFLUFL = opts.BarryAsFLUFL || opts.Future&bytecode.FlagFutureBarry != 0
	text, err := sourceText(t, source, opts.Options)
	if err == nil {
		err = t.ReserveItems(len(text), BytesPerSourceByte)
	}
	if err != nil {
		return nil, Error(t, err)
	}
	tree, err := syntax.Parse(text, opts.Options)
	return tree, Error(t, err)
}

func sourceText(t *object.Thread, source object.Value, opts syntax.Options) (string, error) {
	if s, ok := object.AsStr(source); ok {
		if utf8.ValidString(s.Text()) {
			return s.Text(), nil
		}
		_, err := t.Encode(s, "utf-8", "strict") // to word the error for a lone surrogate
		return s.Text(), err
	}
	data, err := t.ToBytes(source)
	if err != nil {
		return "", err
	}
	return syntax.Decode(data, opts)
}

// Compile compiles a str, or a bytes-like object as the contents of a file.
func Compile(t *object.Thread, source object.Value, opts compile.Options) (*vm.Code, error) {
	tree, err := Parse(t, source, opts)
	if err != nil {
		return nil, err
	}
	return CompileTree(t, tree, opts)
}

// CompileTree compiles a well-formed tree, which it may modify.
func CompileTree(t *object.Thread, tree syntax.Mod, opts compile.Options) (*vm.Code, error) {
	code, err := compile.Tree(tree, opts)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		e.Text, e.HasText = sourceLine(t, e.Filename, e.Line)
	}
	if err != nil {
		return nil, Error(t, err)
	}
	return NewCode(t, code), nil
}

// NewCode returns a code object with the file name that code holds.
func NewCode(t *object.Thread, code *bytecode.Code) *vm.Code {
	return vm.NewCode(t, vm.NewBody(code, vm.Private), t.NewStr(code.Filename))
}

// Warn issues a SyntaxWarning. It has the contract of a syntax.WarnFunc.
func Warn(t *object.Thread, w syntax.Warning) error {
	_, err := t.CallImported("_warnings", names.warn_explicit,
		t.Text(w.Msg), object.SyntaxWarning.Value(), t.Text(w.Filename), object.Int(w.Line))
	if object.Matches(err, object.SyntaxWarning) {
		return syntax.ErrWarningIsError
	}
	return err
}

// A decoder decodes source with the interpreter's codecs.
type decoder struct{ t *object.Thread }

func (d decoder) DecodeSource(src []byte, encoding string) (string, error) {
	text, err := d.t.Decode(d.t.NewBytes(string(src)).Value(), encoding, "strict")
	if err == nil {
		return object.Unchecked[object.Str](text).Text(), nil
	}
	message, err := d.t.Str(d.t.Exception(err).Value())
	if err != nil {
		return "", err
	}
	return "", errors.New(message.Text())
}
