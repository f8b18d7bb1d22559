// Package compile turns Python source or a syntax tree into the code object that CPython 3.14 makes.
//
// A tree is first simplified (Preprocess), then its names are resolved (package symtable). This
// package generates instructions for each scope, and package flow optimises and assembles them.
package compile

import (
	"errors"

	"github.com/subpy/subpy/internal/bytecode"
	"github.com/subpy/subpy/internal/syntax"
)

// Options control compilation. The zero value compiles a module.
type Options struct {
	syntax.Options
	// Optimize is Python's -O: 1 drops assertions, and 2 drops docstrings too.
	Optimize int
	// Future holds the flags of future statements inherited from the caller.
	Future bytecode.Flags
	// TopLevelAwait allows await outside a function, which makes the code a coroutine.
	TopLevelAwait bool
}

// Source compiles text, ignoring any coding cookie. A fault in it is reported as a *syntax.Error.
func Source(src string, opts Options) (*bytecode.Code, error) {
	return nil, errors.ErrUnsupported
}

// Bytes is Source for the contents of a file: it honours a byte order mark and a coding cookie.
func Bytes(src []byte, opts Options) (*bytecode.Code, error) {
	return nil, errors.ErrUnsupported
}

// Tree compiles a well-formed tree, which it may modify. The type of the root decides the mode.
func Tree(tree syntax.Mod, opts Options) (*bytecode.Code, error) {
	return nil, errors.ErrUnsupported
}
