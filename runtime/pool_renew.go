package runtime

import (
	"context"
	"fmt"
	"math/rand/v2"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/importlib/snapshot"
	"github.com/subpy/subpy/interp"
)

// The pause after a failed replacement doubles from the first of these to the second.
const (
	minBackoff = 10 * time.Millisecond
	maxBackoff = 5 * time.Second
)

// Reload sets up new interpreters, which read their code afresh, and then has them take over all at once.
// Jobs go on meanwhile, and those in progress finish on the old ones. If any set-up fails, or ctx ends
// first, the old ones stay, and they and their replacements go on importing the old code. Reloads run one at a time.
func (p *Pool) Reload(ctx context.Context) error {
	start := time.Now()
	err := p.renew(ctx)
	if err != nil {
		p.log.ErrorContext(ctx, "reload failed", "error", err)
		return err
	}
	p.mu.Lock()
	p.counts.Reloads++
	p.mu.Unlock()
	p.log.InfoContext(ctx, "pool reloaded", "duration", time.Since(start))
	return nil
}

// renew makes a new generation the current one.
func (p *Pool) renew(ctx context.Context) error {
	if !p.beginTask() {
		return interp.ErrClosed
	}
	defer p.tasks.Done()
	ctx, cancel := p.whileOpen(ctx)
	defer cancel()
	select {
	case p.reloading <- struct{}{}:
		defer func() { <-p.reloading }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if p.current != nil { // only the holder of the token changes it
		p.current.code.Enforce()
	}
	g := newGeneration(ctx, &p.config.Interpreter)
	fresh, err := p.prepareAll(ctx, g)
	if err != nil {
		return err
	}
	unwanted, err := p.install(g, fresh)
	p.closeMembers(unwanted)
	return err
}

func (p *Pool) beginTask() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.draining {
		p.tasks.Add(1)
	}
	return !p.draining
}

// install puts fresh members to work, and returns those that are left to close.
func (p *Pool) install(g *generation, fresh []*member) (unwanted []*member, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.draining {
		return fresh, interp.ErrClosed
	}
	if p.current != nil {
		p.current.end()
	}
	unwanted = slices.DeleteFunc(p.idle, func(m *member) bool { return m.jobs > 0 })
	p.idle, p.current = nil, g
	g.life, g.end = context.WithCancel(p.life)
	for _, m := range fresh {
		m.generation = g
		p.offer(m)
	}
	return unwanted, nil
}

// prepareAll returns enough members to fill the pool, or none.
func (p *Pool) prepareAll(ctx context.Context, g *generation) ([]*member, error) {
	members := make([]*member, p.config.Size)
	group, untilFailure := errgroup.WithContext(ctx)
	group.SetLimit(goruntime.GOMAXPROCS(0)) // so that a deadline in Setup means the same at any Size
	for i := range members {
		group.Go(func() (err error) {
			start := time.Now()
			members[i], err = p.prepare(untilFailure, g.code)
			g.noteSetup(time.Since(start))
			return err
		})
	}
	err := group.Wait()
	if err == nil {
		err = guard(func() error { return p.keepCode(ctx, members[0]) })
	}
	if err != nil {
		p.closeMembers(slices.DeleteFunc(members, func(m *member) bool { return m == nil }))
		return nil, err
	}
	return members, nil
}

// keepCode completes the snapshot that m shares with its generation.
func (p *Pool) keepCode(ctx context.Context, m *member) error {
	if !m.actor.CompleteSnapshot(ctx) {
		p.log.WarnContext(ctx, "some code is not kept", "limit", snapshot.MaxSize)
	}
	return context.Cause(ctx)
}

// prepare returns a member that is ready for its first job.
func (p *Pool) prepare(ctx context.Context, code *snapshot.Snapshot) (*member, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	c, err := actorConfig(p.config.Interpreter)
	if err != nil {
		return nil, err
	}
	c.Imports.PreferSource, c.Imports.Snapshot = true, code
	var a *actor.Actor
	if err := guard(func() (err error) { // starting calls the file systems of the configuration
		a, err = p.runtime.start(ctx, c)
		return err
	}); err != nil {
		return nil, err
	}
	m := &member{Interpreter: face(a), actor: a, capacity: 1}
	if err := p.setUp(ctx, m); err != nil {
		a.Close()
		return nil, fmt.Errorf("setting up an interpreter: %w", err)
	}
	return m, nil
}

// setUp calls Setup and Concurrency. If it fails after Setup has succeeded, it calls Teardown.
func (p *Pool) setUp(ctx context.Context, m *member) error {
	c := &p.config
	if c.Setup != nil {
		if err := guard(func() error { return c.Setup(ctx, m.Interpreter) }); err != nil {
			return err
		}
	}
	err := guard(func() error {
		if c.Concurrency != nil {
			m.capacity = c.Concurrency(m.Interpreter)
		}
		if m.capacity < 1 {
			return fmt.Errorf("its concurrency is %d, and must be at least 1", m.capacity)
		}
		return m.fault()
	})
	if err != nil {
		p.tearDown(p.life, m)
	}
	return err
}

// guard calls a function of the configuration on a goroutine of the pool's, where no caller could recover from a panic.
func guard(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &interp.PanicError{Value: value, Stack: debug.Stack()}
		}
	}()
	return f()
}

// retire closes a member in the background, and replaces it unless a reload has. It needs mu.
func (p *Pool) retire(m *member, fault error) {
	if m.jobs > 0 {
		return // the last of them brings it here again
	}
	p.retiring++
	p.tasks.Go(func() {
		p.closeMember(m) // first, so that replacing does not raise the pool's use of memory
		p.mu.Lock()
		p.retiring--
		p.noteDrained()
		p.mu.Unlock()
		ctx := m.generation.life
		switch {
		case ctx.Err() != nil:
			return
		case fault != nil:
			p.log.WarnContext(ctx, "replacing an interpreter", "interpreter", m.ID(), "uses", m.uses, "cause", fault)
		default:
			p.log.DebugContext(ctx, "replacing an interpreter", "interpreter", m.ID(), "uses", m.uses)
		}
		p.replace(m.generation)
	})
}

// replace adds a member to g, trying until that works or g is over.
func (p *Pool) replace(g *generation) {
	limit, maxLimit := g.setupTimeouts()
	if fixed := p.config.SetupTimeout; fixed != 0 {
		limit, maxLimit = fixed, fixed
	}
	// A failure may come from an edit to writable files, or from an outage. So every other attempt does without the edits.
	code, otherCode := g.code, g.code.Enforced()
	for backoff := minBackoff; g.life.Err() == nil; backoff = min(2*backoff, maxBackoff) {
		ctx, cancel := withTimeout(g.life, limit)
		m, err := p.prepare(ctx, code)
		if ctx.Err() != nil {
			limit += min(limit, maxLimit-limit)
		}
		cancel()
		code, otherCode = otherCode, code
		if err == nil {
			if m.generation = g; !p.admit(m) {
				p.closeMember(m)
			}
			return
		}
		if g.life.Err() != nil {
			return
		}
		p.mu.Lock()
		p.counts.FailedReplacements++
		p.mu.Unlock()
		pause := backoff/2 + rand.N(backoff/2) // so that replacements do not retry in step
		p.log.ErrorContext(g.life, "replacement failed", "error", err, "retry_in", pause)
		select {
		case <-time.After(pause):
		case <-g.life.Done():
		}
	}
}

// admit puts a replacement to work, unless its generation is over.
func (p *Pool) admit(m *member) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if m.generation.life.Err() != nil {
		return false
	}
	p.counts.Replacements++
	p.offer(m)
	return true
}
