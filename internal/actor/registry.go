package actor

import (
	"errors"
	"fmt"
	"slices"
)

// The errors of look-ups by id.
var (
	ErrNotFound = errors.New("no such interpreter")
	ErrInUse    = errors.New("interpreter is in use")
)

// IDs returns those of the open actors, in order.
func (rt *Runtime) IDs() []int64 {
	var ids []int64
	rt.actors.Range(func(id int64, _ *Actor) bool {
		ids = append(ids, id)
		return true
	})
	slices.Sort(ids)
	return ids
}

// Acquire returns an actor with a counted reference, which Release gives back.
func (rt *Runtime) Acquire(id int64) (*Actor, error) {
	if a, ok := rt.actors.Load(id); ok {
		a.mu.Lock()
		defer a.mu.Unlock()
		if !a.doomed {
			a.refs++
			return a, nil
		}
	}
	return nil, fmt.Errorf("%w: %d", ErrNotFound, id)
}

// Release gives back the reference of an Acquire.
func (a *Actor) Release() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.refs--
}

// Destroy closes an actor to which there is no counted reference.
func (rt *Runtime) Destroy(id int64) error {
	a, ok := rt.actors.Load(id)
	if !ok {
		return fmt.Errorf("%w: %d", ErrNotFound, id)
	}
	if err := a.doom(); err != nil {
		return err
	}
	a.Close()
	return nil
}

// doom forbids new references, unless some are held.
func (a *Actor) doom() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.refs > 0 {
		return fmt.Errorf("%w: %d has a counted reference", ErrInUse, a.ID())
	}
	a.doomed = true
	return nil
}
