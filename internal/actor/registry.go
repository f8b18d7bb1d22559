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
	if a, ok := rt.actors.Load(id); ok && a.pin() {
		return a, nil
	}
	return nil, fmt.Errorf("%w: %d", ErrNotFound, id)
}

// Destroy closes an actor unless Go holds a reference to it.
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
