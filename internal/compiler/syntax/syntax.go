// Package syntax turns Python source into a syntax tree. It knows nothing of run-time values.
//
// The parser is predictive and reads valid source once. If that fails, it reads the source a
// second time, looking for the common mistakes that have messages of their own (the explain
// methods). Trees, positions and errors are meant to equal CPython's.
package syntax

import (
	"math/big"
	"strings"
)

// Mode is the kind of input, as in the third argument of Python's compile.
type Mode uint8

const (
	ModeExec     Mode = iota // gives a *Module
	ModeEval                 // gives an *Expression
	ModeSingle               // gives an *Interactive
	ModeFuncType             // gives a *FunctionType
)

// Options control parsing. The zero value parses a module.
type Options struct {
	Filename string
	Mode     Mode
	Warn     WarnFunc // nil discards warnings
	Decoder  Decoder  // nil allows only UTF-8 and Latin-1 in a coding cookie

	TypeComments    bool // PyCF_TYPE_COMMENTS
	DontImplyDedent bool // PyCF_DONT_IMPLY_DEDENT
	AllowIncomplete bool // PyCF_ALLOW_INCOMPLETE_INPUT
	BarryAsFLUFL    bool // CO_FUTURE_BARRY_AS_BDFL

	// FeatureVersion is the minor version of Python 3 whose grammar is accepted; 0 means the newest.
	FeatureVersion int
	// MaxIntDigits limits decimal literals: 0 means Python's default, and a negative value no limit.
	MaxIntDigits int
	// Decimal, if set, converts the decimal literals that do not fit 64 bits. Its error ends the parse.
	Decimal func(digits string) (*big.Int, error)
	// Poll, if set, is called often while parsing and compiling. Its error ends the work.
	Poll func() error
}

// Decoder decodes source whose coding cookie names an encoding that this package does not know.
type Decoder interface {
	// DecodeSource returns src as text. The message of an error becomes that of a SyntaxError.
	DecodeSource(src []byte, encoding string) (string, error)
}

// Parse parses text, ignoring any coding cookie. A fault in the source is reported as an *Error.
// Names and strings in the tree may share memory with src.
func Parse(src string, opts Options) (Mod, error) {
	if err := checkSource(src); err != nil {
		return nil, err
	}
	src = normalizeNewlines(src)
	if opts.Mode == ModeExec && src != "" && !strings.HasSuffix(src, "\n") {
		src += "\n"
	}
	return newParser(src, opts).run()
}

// ParseBytes is Parse for the contents of a file: it honours a byte order mark and a coding cookie.
func ParseBytes(src []byte, opts Options) (Mod, error) {
	text, err := Decode(src, opts)
	if err != nil {
		return nil, err
	}
	return Parse(text, opts)
}
