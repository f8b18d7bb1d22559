package actor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// ErrCycle is the error for a request that would wait for itself.
var ErrCycle = errors.New("request cycle")

// A caller is a Python thread that waits for a CallOut, or a task that awaits an Errand. Contexts carry the chain of them.
type caller struct {
	actor  *Actor
	thread *object.Thread
	outer  *caller // the one whose request the thread is serving, or nil
	errand *Errand // nil for a thread

	mu     sync.Mutex
	nested []*request
	ended  bool // the function has returned, or the thread has stopped waiting
}

type callerKey struct{}

// callerOf returns the innermost caller in ctx that is still waiting, or nil.
func callerOf(ctx context.Context) *caller {
	c, _ := ctx.Value(callerKey{}).(*caller)
	for c != nil && c.hasEnded() {
		c = c.outer
	}
	return c
}

// CallOut runs f while t waits without the turn and serves the requests that f makes
// with its context. That context ends when CallOut returns.
//
// f has a goroutine of its own, so that t can be stopped whatever f does. If there is an error, f may still be running.
// If f panics, the interpreter is retired.
func CallOut(t *object.Thread, f func(context.Context)) (err error) {
	if err := t.Sched.Err(); err != nil {
		return err
	}
	c := &caller{actor: Owning(t), thread: t, outer: callerOf(t.Sched.Context())}
	ctx, cancel := context.WithCancelCause(context.WithValue(t.Sched.CallerContext(), callerKey{}, c))
	c.actor.outside.enter(c)
	defer func() {
		cancel(CauseOf(err))
		c.actor.outside.leave(c)
		c.dismiss(CauseOf(err))
	}()
	go func() {
		defer c.end()
		c.actor.contain(func() { f(ctx) })
	}()
	for {
		var r *request
		err := t.Sched.Wait(ceval.Wait{What: "Go call"}, func() bool {
			hasEnded := c.hasEnded() // first, since no request comes after that
			r = c.next()
			return r != nil || hasEnded
		})
		if r == nil {
			return err
		}
		r.performInside(t)
	}
}

// CauseOf returns why the context of a Go function ends, given the error of the wait for it, if any.
func CauseOf(err error) error {
	if stop, ok := errors.AsType[*ceval.StopError](err); ok {
		return stop.Cause
	}
	return context.Canceled
}

// nest hands a request to the waiting thread. It returns nil if the wait is over.
func (c *caller) nest(ctx context.Context, run Job) *request {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return nil
	}
	r := &request{ctx: ctx, run: run, reply: make(chan error, 1)}
	c.nested = append(c.nested, r)
	if c.wake(); c.errand != nil { // its loop may not run again
		context.AfterFunc(ctx, func() { c.withdraw(r) })
	}
	return r
}

func (c *caller) wake() {
	if c.errand != nil {
		c.errand.wake()
	} else {
		c.thread.Sched.Wake()
	}
}

// withdraw fails a request whose context is done, unless it has begun.
func (c *caller) withdraw(r *request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.Index(c.nested, r); i >= 0 {
		c.nested = slices.Delete(c.nested, i, i+1)
		r.reply <- context.Cause(r.ctx)
	}
}

// dismiss ends the wait, and fails the requests that are left.
func (c *caller) dismiss(cause error) {
	c.end()
	for r := c.next(); r != nil; r = c.next() {
		r.reply <- cause
	}
}

func (c *caller) next() (r *request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.nested) > 0 {
		r, c.nested = c.nested[0], c.nested[1:]
	}
	return r
}

func (c *caller) end() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.ended {
		c.ended = true
		c.wake()
	}
}

func (c *caller) hasEnded() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.ended
}

// await records that c has a request with another actor, and fails if that actor is waiting for c's:
// in the same chain of calls, or in one that began elsewhere. Pair it with stopAwaiting either way.
func (c *caller) await(target *Actor) error {
	if c.thread == c.actor.main {
		c.actor.mu.Lock()
		c.actor.awaiting = append(c.actor.awaiting, target)
		c.actor.mu.Unlock()
		// The edge is published first, so of two requests that close a cycle together at least one sees it.
		if path := target.pathTo(c.actor, nil); path != nil {
			return cycleError(append(path, target))
		}
	}
	path := []*Actor{target}
	for link := c; link != nil; link = link.outer {
		if link.hasEnded() {
			continue
		}
		if path = slices.Insert(path, 0, link.actor); link.actor == target {
			return cycleError(path)
		}
	}
	return nil
}

func (c *caller) stopAwaiting(target *Actor) {
	if a := c.actor; c.thread == a.main {
		a.mu.Lock()
		defer a.mu.Unlock()
		i := slices.Index(a.awaiting, target)
		a.awaiting = slices.Delete(a.awaiting, i, i+1)
	}
}

// pathTo extends path with the actors from a to goal, each of which waits for the next. It returns nil if there are none.
func (a *Actor) pathTo(goal *Actor, path []*Actor) []*Actor {
	if slices.Contains(path, a) {
		return nil
	}
	if path = append(path, a); a == goal {
		return path
	}
	a.mu.Lock()
	awaiting := slices.Clone(a.awaiting)
	a.mu.Unlock()
	for _, next := range awaiting {
		if found := next.pathTo(goal, path); found != nil {
			return found
		}
	}
	return nil
}

func cycleError(path []*Actor) error {
	var steps []string
	for _, a := range slices.Compact(path) {
		steps = append(steps, fmt.Sprint("interpreter ", a.ID()))
	}
	return fmt.Errorf("%w: %s", ErrCycle, strings.Join(steps, " calls "))
}
