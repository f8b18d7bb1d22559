// Package wasi is WASI preview 1, over an interpreter's own files, streams, clocks and environment.
package wasi

import (
	"fmt"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// ModuleName is what a guest imports the functions from.
const ModuleName = "wasi_snapshot_preview1"

// A Guest is what a function works on, for one call. The thread has the turn.
type Guest struct {
	Thread *object.Thread
	State  *State
	Memory []byte // nil if the guest has none
}

// A Function is one of WASI's.
type Function struct {
	// Params and Results have a letter for each value: i for i32, and I for i64.
	Params, Results string
	// Call returns WASI's errno. An error is a Python exception, a stop or an [Exit], and unwinds the guest.
	Call func(g *Guest, args []uint64) (errno uint32, err error)
}

// Lookup returns the function with a name, or nil.
func Lookup(name string) *Function { return functions[name] }

// Exit is the status that a guest gave to proc_exit.
type Exit uint32

func (e Exit) Error() string { return fmt.Sprint("the guest exited with status ", uint32(e)) }

// State is what one instance has open. The zero value is ready to use.
//
//py:state
type State struct {
	files     []*file // by the guest's numbers; nil where one is free
	isStarted bool    // the first four have been added
}

// Close closes what the guest has left open.
func (s *State) Close(t *object.Thread) {
	for _, f := range s.files {
		if f != nil {
			_ = f.close(t.Interp.Host) // nobody is left to tell
		}
	}
	s.files, s.isStarted = nil, true
}
