package runtime

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/subpy/subpy/interp"
)

// Shutdown refuses new jobs, lets those in progress or waiting finish, and then shuts down each interpreter
// as [interp.Interpreter.Shutdown] does. If ctx ends first, it returns the cause. Either way it then closes the pool.
func (p *Pool) Shutdown(ctx context.Context) error {
	defer p.close()
	p.mu.Lock()
	p.draining = true
	p.noteDrained()
	p.mu.Unlock()
	select {
	case <-p.drained:
	case <-p.life.Done():
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	var group errgroup.Group
	p.mu.Lock()
	for _, m := range p.idle {
		group.Go(func() error {
			p.tearDown(ctx, m)
			return m.Shutdown(ctx)
		})
	}
	p.mu.Unlock()
	return group.Wait()
}

// noteDrained tells Shutdown if the last job has gone. It needs mu.
func (p *Pool) noteDrained() {
	if !p.draining || len(p.lent) > 0 || p.waiters.Len() > 0 || p.retiring > 0 {
		return
	}
	select {
	case <-p.drained:
	default:
		close(p.drained)
	}
}

// Close closes every interpreter, even those that are lent, and waits for any Setup or Teardown to return.
// Jobs that are waiting, and later ones, fail with [interp.ErrClosed]. Its error joins those of
// [interp.Interpreter.Close]. It may be called again.
func (p *Pool) Close() error {
	p.close()
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unfinished
}

func (p *Pool) close() {
	p.stop()
	p.tasks.Wait()
	p.runtime.removePool(p)
}

// stop begins to close the pool, and does not wait.
func (p *Pool) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return
	}
	members, hasStarted := slices.AppendSeq(p.idle, maps.Keys(p.lent)), p.current != nil
	p.draining, p.idle, p.lent = true, nil, nil
	p.end(interp.ErrClosed)
	if hasStarted {
		p.current.closeTemplate()
	}
	for p.waiters.Len() > 0 {
		close(p.waiters.Remove(p.waiters.Front()).(chan *member))
	}
	p.tasks.Go(func() {
		p.closeMembers(members)
		if hasStarted {
			p.log.Info("pool closed")
		}
	})
}

// tearDown calls Teardown, if it has not been called for m. Closing the pool ends its context.
func (p *Pool) tearDown(ctx context.Context, m *member) {
	if p.config.Teardown == nil {
		return
	}
	m.teardown.Do(func() {
		ctx, cancel := p.whileOpen(ctx)
		defer cancel()
		if _, hasDeadline := ctx.Deadline(); !hasDeadline {
			ctx, cancel = withTimeout(ctx, p.config.TeardownTimeout)
			defer cancel()
		}
		if err := guard(func() error { return p.config.Teardown(ctx, m.Interpreter) }); err != nil {
			p.log.ErrorContext(ctx, "teardown failed", "interpreter", m.ID(), "error", err)
		}
	})
}

// whileOpen returns a context that also ends when the pool is closed.
func (p *Pool) whileOpen(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	unlink := context.AfterFunc(p.life, func() { cancel(interp.ErrClosed) })
	return ctx, func() {
		unlink()
		cancel(nil)
	}
}

// closeMember ends an interpreter. One that is fit gets to run its atexit handlers, unless the pool is being closed.
func (p *Pool) closeMember(m *member) {
	p.tearDown(p.life, m)
	var err error
	if m.fault() == nil && p.life.Err() == nil {
		err = m.actor.Retire(p.life)
	} else {
		err = m.actor.Close()
	}
	if err == nil {
		return
	}
	p.log.Error("closing lost work", "interpreter", m.ID(), "error", err)
	if p.life.Err() != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.unfinished = errors.Join(p.unfinished, err)
	}
}

// closeMembers closes members side by side.
func (p *Pool) closeMembers(members []*member) {
	var group sync.WaitGroup
	for _, m := range members {
		group.Go(func() { p.closeMember(m) })
	}
	group.Wait()
}
