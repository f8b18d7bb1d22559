package resumable

import (
	"github.com/subpy/subpy/internal/engine/object"
)

// A Coroutine is a function that can suspend itself. From its first Resume it holds a goroutine,
// until the function returns. The object that owns it should close it in a finalizer.
type Coroutine struct {
	resume func() (struct{}, bool)
	stop   func()
}

// NewCoroutine prepares to run body, which must return promptly once suspend reports false.
func NewCoroutine(t *object.Thread, body func(suspend func() bool)) *Coroutine {
	c, live := &Coroutine{}, coroutinesKey.Get(t)
	if live.set == nil {
		live.set = map[*Coroutine]struct{}{}
	}
	live.set[c] = struct{}{}
	var stop func()
	c.resume, stop = t.Turn.Pull(func(yield func(struct{}) bool) {
		defer delete(live.set, c)
		body(func() bool { return yield(struct{}{}) })
	})
	c.stop = func() {
		stop()
		delete(live.set, c)
	}
	return c
}

// Resume runs the function until it suspends itself or returns, and reports whether it is suspended.
func (c *Coroutine) Resume() bool {
	_, suspended := c.resume()
	return suspended
}

// Close ends the coroutine.
func (c *Coroutine) Close() { c.stop() }

// coroutines lists those of an interpreter that have not ended.
//
//py:state
type coroutines struct {
	set map[*Coroutine]struct{} `walk:"shared" copy:"reset"` // their owners account for their memory
}

var coroutinesKey = object.NewStateKey[coroutines]()
