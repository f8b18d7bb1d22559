package actor

import (
	"context"
	"errors"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
)

// Profile implements crossinterp.Member.
func (a *Actor) Profile() *crossinterp.Profile { return a.profile }

// Family implements crossinterp.Member.
func (a *Actor) Family() crossinterp.Family {
	if a.family == nil {
		a.family = newFamily(a, false)
	}
	return a.family
}

// Run implements crossinterp.Member.
func (a *Actor) Run(from *object.Thread, job func(*object.Thread)) error {
	done := make(chan error, 1)
	err := CallOut(from, func(ctx context.Context) {
		defer close(done)
		done <- a.TryDo(ctx, func(t *object.Thread) error {
			job(t)
			if stop, ok := t.Sched.Err().(*ceval.StopError); ok {
				return stop.Cause
			}
			return nil
		})
	})
	if err != nil {
		// The job is stopping too. Wait for that, so that the caller finds the interpreter idle.
		from.Sched.Blocking(func() { <-done })
		return err
	}
	return refusal(from, <-done)
}

// refusal returns the error for a request of t's that ended with err, which may be nil.
func refusal(t *object.Thread, err error) error {
	if err == nil {
		return nil
	}
	if stop := t.Sched.Err(); stop != nil {
		return stop
	}
	return &crossinterp.Refusal{Reason: err}
}

// Destroy implements crossinterp.Member.
func (a *Actor) Destroy(from *object.Thread) error {
	done := make(chan error, 1)
	if err := CallOut(from, func(ctx context.Context) {
		defer close(done)
		done <- a.endIfIdle(ctx)
	}); err != nil {
		return err
	}
	return refusal(from, <-done)
}

// endIfIdle ends the interpreter as Python ends, unless it is running or Go holds a reference to it.
func (a *Actor) endIfIdle(ctx context.Context) error {
	err := a.TryDo(ctx, func(t *object.Thread) error {
		if err := a.doom(); err != nil {
			return err
		}
		Drain(t)
		a.abort(ErrClosed) // before any other request can start
		return nil
	})
	if err == nil {
		a.Close()
	}
	return err
}

// searchPath returns the strings in sys.path.
func searchPath(t *object.Thread) (path []string) {
	entries, _ := t.Interp.Sys.Get(names.path).Or(object.None).ExactItems()
	for _, entry := range entries {
		if s, ok := object.AsStr(entry); ok {
			path = append(path, s.Text())
		}
	}
	return path
}

// importSite has a new child import site, and then take its creator's path, which site would make absolute.
func (a *Actor) importSite(from *object.Thread, path []string) error {
	var failure error
	err := a.Run(from, func(t *object.Thread) {
		if _, err := t.Import("site"); err != nil {
			failure = errors.New("failed to import the site module: " + err.Error())
		}
		list := t.NewList(nil)
		for _, entry := range path {
			list.Append(t, t.Text(entry))
		}
		t.Interp.Sys.Set(t, names.path, list.Value())
	})
	if err != nil {
		return err
	}
	return refusal(from, failure)
}

// drainChildren ends the children that a root's scripts have left. One that is busy, and so belongs
// to a daemon thread, is left for the root's Close, as is any that the others start meanwhile.
func drainChildren(t *object.Thread) {
	a := Owning(t)
	if a.family == nil || a.family.root != a || len(a.family.listChildren()) == 0 {
		return
	}
	collector.Collect(t) // a child that nothing refers to was not left
	children := a.family.listChildren()
	if len(children) == 0 {
		return
	}
	if err := t.Warn(object.RuntimeWarning, "remaining subinterpreters; close them with Interpreter.close()"); err != nil {
		t.Unraisable(err, "Exception ignored while finalizing subinterpreters", object.Null)
	}
	for _, child := range children {
		if err := child.Destroy(t); err != nil && !errors.As(err, new(*crossinterp.Refusal)) {
			return // t was stopped
		}
	}
}
