package runtime

import (
	"sync"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/interp"
)

var (
	// ErrNotFound is the error for an id that no open interpreter has.
	ErrNotFound = errNotFound()
	// ErrInUse is the error for destroying an interpreter to which there is a counted reference.
	ErrInUse = errInUse()
)

// These keep the engine's names out of the documentation.
func errNotFound() error { return actor.ErrNotFound }
func errInUse() error    { return actor.ErrInUse }

// Main returns the main interpreter, whose id is 0. The first call starts it, as [Config.Main] says.
func (rt *Runtime) Main() (*interp.Interpreter, error) { return rt.main() }

// IDs lists the open interpreters in the order they were made, including those that Python code made.
func (rt *Runtime) IDs() []int64 { return rt.actors.IDs() }

// Lookup returns the interpreter with an id, and holds a counted reference to it until release is first called.
func (rt *Runtime) Lookup(id int64) (in *interp.Interpreter, release func(), err error) {
	a, err := rt.actors.Acquire(id)
	if err != nil {
		return nil, nil, err
	}
	return face(a), sync.OnceFunc(a.Release), nil
}

// Destroy closes the interpreter with an id, unless a [Runtime.Lookup] holds a reference to it.
// References do not hinder the interpreter's own Close, or the runtime's.
func (rt *Runtime) Destroy(id int64) error { return rt.actors.Destroy(id) }
