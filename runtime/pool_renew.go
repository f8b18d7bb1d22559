package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"sync"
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
	defer func() {
		if p.current != g {
			g.closeTemplate()
		}
	}()
	if err := p.preload(ctx, g); err != nil {
		return err
	}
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
		p.current.closeTemplate()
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

// preload gives g its template, if the pool is to have one.
func (p *Pool) preload(ctx context.Context, g *generation) error {
	if p.config.Preload == nil {
		return nil
	}
	a, err := p.start(ctx, nil, g.code)
	if err != nil {
		return err
	}
	err = guard(func() (err error) {
		in := face(a)
		if err := p.config.Preload(ctx, in); err != nil {
			return err
		}
		if err := a.Fault(); err != nil {
			return err
		}
		g.template, err = p.runtime.NewTemplate(ctx, in)
		return err
	})
	// Close runs no atexit handler, which might remove what the copies need.
	if err := errors.Join(err, a.Close()); err != nil {
		return fmt.Errorf("preloading an interpreter: %w", err)
	}
	return nil
}

// prepareAll returns enough members to fill the pool, or none.
func (p *Pool) prepareAll(ctx context.Context, g *generation) ([]*member, error) {
	members := make([]*member, p.config.Size)
	group, untilFailure := errgroup.WithContext(ctx)
	group.SetLimit(goruntime.GOMAXPROCS(0)) // so that a deadline in Setup means the same at any Size
	for i := range members {
		group.Go(func() (err error) {
			start := time.Now()
			members[i], err = p.prepare(untilFailure, g.template, g.code)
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

// start returns a new interpreter, which is a copy of tpl or else of the configuration's template, if there is either.
func (p *Pool) start(ctx context.Context, tpl *Template, code *snapshot.Snapshot) (*actor.Actor, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	c, err := actorConfig(p.config.Interpreter)
	if err != nil {
		return nil, err
	}
	c.Imports.PreferSource, c.Imports.Snapshot = true, code
	start := p.runtime.start
	if tpl = cmp.Or(tpl, p.config.Template); tpl != nil {
		start = tpl.template.Start
	}
	var a *actor.Actor
	err = guard(func() (err error) { // starting calls the file systems of the configuration
		a, err = start(ctx, c)
		return err
	})
	return a, err
}

// prepare returns a member that is ready for its first job.
func (p *Pool) prepare(ctx context.Context, tpl *Template, code *snapshot.Snapshot) (*member, error) {
	a, err := p.start(ctx, tpl, code)
	if err != nil {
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
		settle := sync.OnceFunc(func() { // Shutdown waits for this
			p.mu.Lock()
			defer p.mu.Unlock()
			p.retiring--
			p.noteDrained()
		})
		defer settle()
		p.closeMember(m) // first, so that replacing does not raise the pool's use of memory
		// A pool of copies is always replacing some. One attempt is worth waiting for, so that their Setup is not cut short.
		if m.generation.template == nil {
			settle()
		}
		ctx := m.generation.life
		switch {
		case ctx.Err() != nil:
			return
		case fault != nil:
			p.log.WarnContext(ctx, "replacing an interpreter", "interpreter", m.ID(), "uses", m.uses, "cause", fault)
		default:
			p.log.DebugContext(ctx, "replacing an interpreter", "interpreter", m.ID(), "uses", m.uses)
		}
		p.replace(m.generation, settle)
	})
}

// replace adds a member to g, trying until that works or g is over. It calls failed after each attempt that fails.
func (p *Pool) replace(g *generation, failed func()) {
	limit, maxLimit := g.setupTimeouts()
	if fixed := p.config.SetupTimeout; fixed != 0 {
		limit, maxLimit = fixed, fixed
	}
	// A failure may come from an edit to writable files, or from an outage. So every other attempt does without the edits.
	code, otherCode := g.code, g.code.Enforced()
	for backoff := minBackoff; g.life.Err() == nil; backoff = min(2*backoff, maxBackoff) {
		ctx, cancel := withTimeout(g.life, limit)
		m, err := p.prepare(ctx, g.template, code)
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
		if failed(); g.life.Err() != nil {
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
