// Package compile turns Python source or a syntax tree into the code object that CPython 3.14 makes.
//
// A tree is first simplified (Preprocess), then its names are resolved (package symtable). This
// package generates instructions for each scope, and package flow optimises and assembles them.
package compile

import (
	"errors"
	"fmt"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/compile/fold"
	"github.com/subpy/subpy/internal/compiler/compile/symtable"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// Options control compilation. The zero value compiles a module.
type Options struct {
	syntax.Options
	// Optimize is Python's -O: 1 drops assertions, and 2 drops docstrings too.
	Optimize int
	// Future holds the flags of future statements inherited from the caller.
	Future bc.Flags
	// TopLevelAwait allows await outside a function, which makes the code a coroutine.
	TopLevelAwait bool
	// ReturnsLast makes a module that ends with an expression return its value.
	ReturnsLast bool
}

func (o Options) forParser() syntax.Options {
	o.BarryAsFLUFL = o.BarryAsFLUFL || o.Future&bc.FlagFutureBarry != 0
	return o.Options
}

// Source compiles text, ignoring any coding cookie. A fault in it is reported as a *syntax.Error.
// One found after parsing has no Text: CPython reads that from the file, if there is one.
func Source(src string, opts Options) (*bc.Code, error) {
	tree, err := syntax.Parse(src, opts.forParser())
	if err != nil {
		return nil, err
	}
	return Tree(tree, opts)
}

// Bytes is Source for the contents of a file: it honours a byte order mark and a coding cookie.
func Bytes(src []byte, opts Options) (*bc.Code, error) {
	tree, err := syntax.ParseBytes(src, opts.forParser())
	if err != nil {
		return nil, err
	}
	return Tree(tree, opts)
}

// Tree compiles a well-formed tree, which it may modify. The type of the root decides the mode.
func Tree(tree syntax.Mod, opts Options) (code *bc.Code, err error) {
	defer catch(&err)
	c := compiler{Options: opts}
	c.readFutures(tree)
	nodes := c.preprocess(tree, true)
	c.budget = baseBudget + budgetPerNode*nodes
	c.resolveNames(tree)
	code = c.module(tree)
	new(detacher).code(code)
	return code, nil
}

// Preprocess does to a tree what compile does before it returns one: it reads future statements,
// drops docstrings if asked and, if simplify is set, applies the rewrites of PyCF_OPTIMIZED_AST.
func Preprocess(tree syntax.Mod, opts Options, simplify bool) (err error) {
	defer catch(&err)
	opts.Warn = nil
	c := compiler{Options: opts}
	c.readFutures(tree)
	c.preprocess(tree, simplify)
	return nil
}

// Symbols returns the scopes of a tree that came from the parser.
func Symbols(tree syntax.Mod, opts Options) (table *symtable.Table, err error) {
	defer catch(&err)
	c := compiler{Options: opts}
	c.readFutures(tree)
	c.resolveNames(tree)
	return c.table, nil
}

// A finally clause is compiled once for each way of reaching it, so nested ones multiply.
// The instructions of a compilation are therefore bounded by the size of its tree.
const (
	baseBudget    = 1 << 21
	budgetPerNode = 64
)

// A compiler holds the state of one compilation.
type compiler struct {
	Options
	*unit // the scope being compiled

	table       *symtable.Table
	lastFuture  syntax.Pos // of the last future statement
	interactive bool
	folder      fold.Folder
	spare       []*flow.Builder
	budget      int // instructions left
	steps       int
}

// stepsPerPoll is the number of nodes or instructions between two calls of Options.Poll.
const stepsPerPoll = 1024

// step counts a small piece of work.
func (c *compiler) step() {
	if c.steps++; c.steps%stepsPerPoll == 0 {
		c.poll()
	}
}

// poll ends the compilation if Options.Poll says so.
func (c *compiler) poll() {
	if c.Poll == nil {
		return
	}
	if err := c.Poll(); err != nil {
		panic(failure{err})
	}
}

func (c *compiler) resolveNames(tree syntax.Mod) {
	table, err := symtable.Build(tree, symtable.Options{
		Filename:          c.Filename,
		FutureAnnotations: c.futureAnnotations(),
		TopLevelAwait:     c.TopLevelAwait,
		Step:              c.step,
	})
	if err != nil {
		panic(failure{err})
	}
	c.table = table
}

// failure carries an error up through the recursion of the compiler.
type failure struct{ err error }

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.err
	default:
		panic(r)
	}
}

// fail ends the compilation with a SyntaxError.
func (c *compiler) fail(pos syntax.Pos, format string, args ...any) {
	err := symtable.ErrorAt(pos, format, args...)
	err.Filename = c.Filename
	panic(failure{err})
}

// giveUp ends the compilation because it has reached a limit.
func (c *compiler) giveUp(kind syntax.ErrorKind, msg string) {
	panic(failure{&syntax.Error{Kind: kind, Msg: msg, Filename: c.Filename}})
}

func (c *compiler) warn(pos syntax.Pos, format string, args ...any) {
	if c.Warn == nil || c.repeating() {
		return
	}
	msg := fmt.Sprintf(format, args...)
	err := c.Warn(syntax.Warning{Msg: msg, Filename: c.Filename, Line: int(pos.Line)})
	if errors.Is(err, syntax.ErrWarningIsError) {
		c.fail(pos, "%s", msg)
	} else if err != nil {
		panic(failure{err})
	}
}
