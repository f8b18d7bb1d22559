package runtime

import (
	"context"

	"github.com/subpy/subpy/internal/engine/object"
)

// WithThread runs f on the main thread of an interpreter.
func (rt *Runtime) WithThread(ctx context.Context, id int64, f func(*object.Thread)) error {
	a, err := rt.actors.Acquire(id)
	if err != nil {
		return err
	}
	defer a.Release()
	return a.Do(ctx, func(t *object.Thread) error {
		f(t)
		return nil
	})
}
