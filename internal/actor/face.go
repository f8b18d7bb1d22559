package actor

import (
	"sync"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/memfs"
)

// Faces is how package runtime makes the public types of package interp, whose fields it cannot name. An exported
// constructor would show the engine in the API. Package interp sets it once, as the program starts.
var Faces struct {
	Interpreter func(*Actor) any                   // an *interp.Interpreter
	Queue       func(*Queue) any                   // an *interp.Queue
	Actor       func(in any) *Actor                // of an *interp.Interpreter
	Definition  func(module any) *object.ModuleDef // of an *interp.Module
	Tree        func(scratch any) *memfs.Tree      // of an *interp.Scratch
	// ParkLoop closes the descriptors of the idle event loop that calls from Go use, until resume.
	ParkLoop func(*object.Thread) (resume func())
}

// A Face keeps the one public value that stands for an actor or a queue, so that callers can compare pointers.
type Face struct {
	once  sync.Once
	value any
}

// Get returns the value, which the first call makes.
func (f *Face) Get(build func() any) any {
	f.once.Do(func() { f.value = build() })
	return f.value
}
