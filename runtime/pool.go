package runtime

import (
	"cmp"
	"container/list"
	"context"
	"errors"
	"fmt"
	"log/slog"
	goruntime "runtime"
	"slices"
	"sync"
	"time"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/interp"
)

// ErrOverloaded is the error for a job that finds no idle interpreter and no room to wait.
var ErrOverloaded = errors.New("pool is overloaded")

// ErrUnfit is for a job to return, or to wrap in its error. The pool then lends that interpreter
// to no further job, and replaces it once those that it has are over.
var ErrUnfit = errors.New("interpreter is unfit for more jobs")

// PoolConfig describes a [Pool].
type PoolConfig struct {
	// Name identifies the pool in logs and statistics.
	Name string

	// Interpreter describes each interpreter. They use its streams and mounts side by side.
	Interpreter interp.Config

	// Template, if not nil, is copied wherever the pool would start an empty interpreter. Pools may share it. It must stay
	// open as long as the pool does, and Reload does not renew the modules that it has.
	Template *Template

	// Preload, if not nil, prepares one interpreter for NewPool and for each Reload. That is frozen as a [Template] and closed,
	// and the pool's interpreters are copies of it. If it cannot be copied, the error wraps a [*CopyError].
	Preload func(context.Context, *interp.Interpreter) error

	// Setup, if not nil, prepares each interpreter before its first job. Several calls may run at once.
	Setup func(context.Context, *interp.Interpreter) error

	// SetupTimeout bounds each attempt to set up a replacement. A negative value means no limit. Zero means the time that
	// the context of NewPool or Reload gave, up to a minute, or four times what a set-up then took, if that is longer.
	SetupTimeout time.Duration

	// Teardown, if not nil, is called once for each interpreter whose Setup succeeded, just before the pool ends it.
	// That is after its last job, unless the pool is being closed: then the context is done. An error is logged.
	Teardown func(context.Context, *interp.Interpreter) error

	// TeardownTimeout bounds each Teardown, unless the context of [Pool.Shutdown] has a deadline.
	// Zero means a minute, and a negative value means no limit.
	TeardownTimeout time.Duration

	// Concurrency, if not nil, is asked after Setup how many jobs that interpreter may be lent to at once. Otherwise it is one.
	// Calls still run one at a time, so more suits jobs that pass their work to an event loop or to threads that Setup started.
	Concurrency func(*interp.Interpreter) int

	// Size is the number of interpreters. Zero means GOMAXPROCS.
	Size int

	// MaxWaiting bounds the jobs that wait for an interpreter. Zero means no bound; if it is negative, none waits.
	MaxWaiting int

	// MaxUses is the number of jobs after which an interpreter is replaced. Zero means no limit,
	// and 1 gives each job a fresh interpreter, prepared ahead of time. Preload makes that cheap.
	MaxUses int
}

// A Pool lends interpreters that are ready for work. Any goroutine may use it.
type Pool struct {
	runtime *Runtime
	config  PoolConfig
	log     *slog.Logger

	life      context.Context // ends when the pool is closed
	end       context.CancelCauseFunc
	tasks     sync.WaitGroup // reloads and replacements; added to with mu held, until life ends
	reloading chan struct{}  // holds a token during a reload
	drained   chan struct{}  // closed once the pool is draining and has no job left

	mu         sync.Mutex // guards the rest
	current    *generation
	idle       []*member // those of the current generation with room for a job; empty while one waits
	lent       map[*member]struct{}
	waiters    list.List // of chan *member, which is closed if the pool is
	retiring   int       // members that are on their way out
	unfinished error     // from closing the last interpreters
	draining   bool      // no new job is admitted
	counts     PoolStats // only its counters
}

// A member is an interpreter of a pool.
type member struct {
	*interp.Interpreter
	actor      *actor.Actor
	generation *generation
	uses       int // jobs that have ended
	jobs       int // in hand
	capacity   int // the most that it may have in hand
	teardown   sync.Once
}

// fault returns what has made the interpreter unfit for another job, or nil.
func (m *member) fault() error { return m.actor.Fault() }

// NewPool returns a pool once all its interpreters are set up, or else the first failure. The pool lasts
// until it or the runtime is closed. The context bounds only this call, but replacements see its values.
func (rt *Runtime) NewPool(ctx context.Context, c PoolConfig) (*Pool, error) {
	if c.Size < 0 || c.MaxUses < 0 {
		return nil, fmt.Errorf("a pool cannot have Size %d and MaxUses %d", c.Size, c.MaxUses)
	}
	c.Size = cmp.Or(c.Size, goruntime.GOMAXPROCS(0))
	c.TeardownTimeout = cmp.Or(c.TeardownTimeout, defaultTeardownTimeout)
	p := &Pool{
		runtime: rt, config: c, log: rt.actors.Log.With("pool", c.Name),
		reloading: make(chan struct{}, 1), drained: make(chan struct{}), lent: map[*member]struct{}{},
	}
	p.life, p.end = context.WithCancelCause(context.WithoutCancel(ctx))
	err := rt.addPool(p)
	if err == nil {
		err = p.renew(ctx)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	p.log.InfoContext(ctx, "pool started", "size", c.Size)
	return p, nil
}

var errJobPanicked = errors.New("the job panicked")

// Do lends an interpreter to job, on the caller's goroutine, and returns job's error. The job must not use
// the interpreter, or any of its objects, after it returns. Jobs that have to wait are served in order.
// Without running the job, Do may return [ErrOverloaded], [interp.ErrClosed] or the cause of ctx.
//
// The interpreter is replaced in the background if a call was stopped by its context or hit a limit,
// whatever the job returns; if it was closed; if the job panics or returns [ErrUnfit]; and after
// [PoolConfig.MaxUses] jobs. After any other exception it is lent again as it is.
func (p *Pool) Do(ctx context.Context, job func(context.Context, *interp.Interpreter) error) error {
	m, err := p.borrow(ctx)
	if err != nil {
		return err
	}
	fault := errJobPanicked
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		m.uses++
		if p.counts.Jobs++; err != nil || fault != nil {
			p.counts.Failed++
		}
		if fault != nil {
			m.actor.NoteFault(fault)
		}
		p.takeBack(m)
	}()
	if err, fault = job(ctx, m.Interpreter), nil; errors.Is(err, ErrUnfit) {
		fault = err
	}
	return err
}

// borrow returns a member that is fit for a job.
func (p *Pool) borrow(ctx context.Context) (*member, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.draining {
		return nil, interp.ErrClosed
	}
	for len(p.idle) > 0 {
		m := p.takeIdle()
		if fault := m.fault(); fault != nil {
			p.retire(m, fault)
			continue
		}
		p.lend(m)
		p.offer(m)
		return m, nil
	}
	if limit := p.config.MaxWaiting; limit != 0 && p.waiters.Len() >= limit {
		p.counts.Refused++
		return nil, ErrOverloaded
	}
	return p.wait(ctx)
}

// takeIdle removes the member with the fewest jobs and, of those, the most recently used, which is the warmest. It needs mu.
func (p *Pool) takeIdle() *member {
	best := len(p.idle) - 1
	for i := best - 1; i >= 0 && p.idle[best].jobs > 0; i-- {
		if p.idle[i].jobs < p.idle[best].jobs {
			best = i
		}
	}
	m := p.idle[best]
	p.idle = slices.Delete(p.idle, best, best+1)
	return m
}

// lend begins a loan. It needs mu.
func (p *Pool) lend(m *member) {
	m.jobs++
	p.lent[m] = struct{}{}
}

func (p *Pool) hasRoom(m *member) bool {
	return m.jobs < m.capacity && (p.config.MaxUses == 0 || m.uses+m.jobs < p.config.MaxUses)
}

// wait queues for a member. It unlocks mu meanwhile.
func (p *Pool) wait(ctx context.Context) (*member, error) {
	ready := make(chan *member, 1)
	place := p.waiters.PushBack(ready)
	p.mu.Unlock()
	var m *member
	select {
	case m = <-ready:
	case <-ctx.Done():
	}
	p.mu.Lock()
	p.waiters.Remove(place)
	if m == nil && len(ready) > 0 {
		m = <-ready
	}
	switch {
	case ctx.Err() != nil:
		if m != nil {
			p.takeBack(m)
		}
		p.noteDrained()
		return nil, context.Cause(ctx)
	case m == nil:
		return nil, interp.ErrClosed
	}
	return m, nil
}

// offer gives a member to the first waiters, and leaves it idle if it still has room. It needs mu.
func (p *Pool) offer(m *member) {
	for p.hasRoom(m) {
		first := p.waiters.Front()
		if first == nil {
			p.idle = append(p.idle, m)
			return
		}
		p.lend(m)
		p.waiters.Remove(first).(chan *member) <- m
	}
}

// takeBack ends a loan. It needs mu.
func (p *Pool) takeBack(m *member) {
	if p.life.Err() != nil {
		return // close deals with it
	}
	if m.jobs--; m.jobs == 0 {
		delete(p.lent, m)
	}
	if m.capacity > 1 {
		p.idle = slices.DeleteFunc(p.idle, func(other *member) bool { return other == m })
	}
	fault := m.fault()
	if isSpent := p.config.MaxUses > 0 && m.uses >= p.config.MaxUses; fault != nil || isSpent || m.generation != p.current {
		p.retire(m, fault)
	} else {
		p.offer(m)
	}
	p.noteDrained()
}
