package actor

import (
	"context"
	"errors"
	"fmt"

	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
)

// references is the reference count of an interpreter, which Go and scripts share. Actor.mu guards it.
//
// Go's references are pins. A script can neither give one back nor destroy the interpreter while one is held.
// A script's references hinder nobody who asks to destroy it, as in CPython.
type references struct {
	count int
	pins  int // how many of them are Go's

	isRequired  bool // the interpreter ends with its last reference
	wasReferred bool // a script has taken one, so a count of zero is not that of a new interpreter
	isDoomed    bool // it is being destroyed, and no more pins may be taken
}

// drop gives back one reference, and reports whether the interpreter is now to end.
func (r *references) drop() (isLast bool) {
	r.count--
	return r.count == 0 && r.isRequired && r.wasReferred
}

func (a *Actor) pin() (ok bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.refs.isDoomed {
		a.refs.count++
		a.refs.pins++
	}
	return !a.refs.isDoomed
}

// Release gives back the reference of an Acquire. It does not wait for the interpreter to end.
func (a *Actor) Release() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.refs.pins--; a.refs.drop() {
		go a.contain(func() { _ = a.endIfIdle(context.Background()) }) // one that is in use ends with its root
	}
}

// IncRef implements crossinterp.Member.
func (a *Actor) IncRef(require bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.refs.count++
	a.refs.isRequired, a.refs.wasReferred = a.refs.isRequired || require, true
}

// DecRef implements crossinterp.Member.
func (a *Actor) DecRef(from *object.Thread) error {
	a.mu.Lock()
	isLast := a.refs.count > a.refs.pins && a.refs.drop()
	a.mu.Unlock()
	if !isLast || a == Owning(from) {
		return nil
	}
	if err := a.Destroy(from); !errors.As(err, new(*crossinterp.Refusal)) {
		return err
	}
	return nil // one that is in use ends with its root
}

// doom forbids new pins, unless some are held.
func (a *Actor) doom() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.refs.pins > 0 {
		return fmt.Errorf("%w: %d has a counted reference", ErrInUse, a.ID())
	}
	a.refs.isDoomed = true
	return nil
}
