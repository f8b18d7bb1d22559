package actor

import (
	"errors"
	"slices"
	"sync"

	"github.com/subpy/subpy/internal/object"
)

// The errors of starting a child.
var (
	errTooManyChildren = errors.New("too many interpreters")
	errNoRoomForChild  = errors.New("no memory for another interpreter")
)

// childCost is the memory of a new interpreter that its heap does not account for.
const childCost = 32 << 10

// A Family is an interpreter that Go started, its root, and those that Python code started from it. They
// have the root's rights and share its limits, and see no other interpreters. Any goroutine may use it.
type Family struct {
	root *Actor

	mu       sync.Mutex
	children []*Actor // in order of id
	closed   bool
}

// familyOf returns the family of t's interpreter.
func familyOf(t *object.Thread) *Family {
	a := Owning(t)
	if a.family == nil {
		a.family = &Family{root: a}
	}
	return a.family
}

// startChild returns a new member of t's family, with the options of t's interpreter as adjust leaves them.
func startChild(t *object.Thread, adjust func(*object.Options)) (*Actor, error) {
	parent, f := Owning(t), familyOf(t)
	c := Config{Options: t.Interp.Options, Imports: parent.imports, Quota: t.Interp.Quota(), family: f}
	c.Options.IsChild = true
	adjust(&c.Options)
	if err := admitChild(c.Quota); err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	child, err := (*Actor)(nil), ErrClosed
	if !f.closed {
		child, err = parent.runtime.start(t.Interp.Host.Child(), c)
	}
	if err != nil {
		dismissChild(c.Quota)
		return nil, err
	}
	f.children = append(f.children, child)
	return child, nil
}

func admitChild(q *object.Quota) error {
	if !q.Children.Take() {
		return errTooManyChildren
	}
	if !q.Charge(childCost) {
		q.Children.Return()
		return errNoRoomForChild
	}
	return nil
}

func dismissChild(q *object.Quota) {
	q.Children.Return()
	q.Refund(childCost)
}

// leave takes an actor that has finished out of the family. The root takes the others with it.
func (f *Family) leave(a *Actor) {
	f.mu.Lock()
	if a != f.root {
		defer f.mu.Unlock()
		i := slices.Index(f.children, a)
		f.children = slices.Delete(f.children, i, i+1)
		dismissChild(a.main.Interp.Quota())
		return
	}
	f.closed = true
	children := slices.Clone(f.children)
	f.mu.Unlock()
	closeAll(children)
}
