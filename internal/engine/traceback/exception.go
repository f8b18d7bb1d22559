// Package traceback describes an exception as Python prints it, with no help from the standard library.
//
// [Capture] copies an exception out of its interpreter, and is cheap. [Exception.Format] does the rest, such as
// reading source files. Any goroutine may call that, even after the interpreter has closed.
package traceback

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

import "github.com/subpy/subpy/internal/compiler/bytecode"

// An Exception is a copy that refers to no Python object.
type Exception struct {
	Class     string
	Ancestors []Ancestor // the class and its bases, in the order of resolution
	Message   string
	Err       error // the Go error that it stands for, or nil
	Stack     Stack

	Earlier *Exception // its cause or its context, or nil
	IsCause bool       // Earlier was named with "raise from"

	Members []*Exception // the first few of a group

	// Size estimates the bytes of the whole copy, in the exception that Capture returns.
	Size int

	groupSize  int
	isChainCut bool   // there is an earlier exception, which was not copied
	suggestion string // goes on from the message
	notes      []string
	syntax     *syntaxError
}

// An Ancestor is one of the classes of an exception.
type Ancestor struct {
	Name     string
	IsNative bool // no script chose its name
}

// A Stack leads from the outermost call to where an exception was raised.
type Stack struct {
	Frames []Frame

	omitted int // the number of calls before Frames
	hidden  int // how many of the first calls in Frames sys.tracebacklimit hides
}

// A Frame is a call, or a run of calls from the same instruction.
type Frame struct {
	File, Function string
	bytecode.Position
	Repeats int // after the first

	source *source // nil if there is none
}

// NewFrame returns a frame with no source.
func NewFrame(file string, line int, function string) Frame {
	return Frame{File: file, Function: function, Position: onLine(line)}
}

func onLine(line int) bytecode.Position {
	return bytecode.Position{Line: int32(line), EndLine: int32(line), Col: -1, EndCol: -1}
}
