package runtime

import (
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/interp"
)

// NewQueue returns an empty queue, which lasts until it or the runtime is closed.
// It holds at most capacity items, or any number if that is not positive.
func (rt *Runtime) NewQueue(capacity int) *interp.Queue {
	return actor.Faces.Queue(rt.actors.NewQueue(capacity)).(*interp.Queue)
}
