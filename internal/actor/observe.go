package actor

import (
	"context"
	"log/slog"
	"runtime/debug"
	"runtime/pprof"
	"strconv"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/loader"
)

// Stats is interp.Stats.
type Stats struct {
	Calls   int64
	Busy    bool
	Waiting int
	Threads int
	Memory  int64
	CPU     time.Duration
}

// Stats needs no turn.
func (a *Actor) Stats() Stats {
	return Stats{
		Calls: a.calls.Load(), Busy: a.IsRunning(), Waiting: int(a.waiting.Load()),
		Threads: int(a.main.Interp.Heap.Quota().Threads.Used()), Memory: a.meter.read(), CPU: a.cpu(),
	}
}

// Totals are the statistics of a runtime.
type Totals struct {
	Open, Busy, Waiting, Threads     int
	Started, Calls, Panics, Memory   int64
	Templates, TemplateBytes, Copies int64
	CodeCache                        loader.CacheStats
}

// Totals needs no turn.
func (rt *Runtime) Totals() Totals {
	t := Totals{Started: rt.started.Load(), Calls: rt.calls.Value(), Panics: rt.panics.Load(), CodeCache: rt.imports.Code.Stats()}
	t.Templates, t.TemplateBytes, t.Copies = rt.templates.open.Load(), rt.templates.bytes.Load(), rt.templates.copies.Load()
	rt.actors.Range(func(_ int64, a *Actor) bool {
		s := a.Stats()
		t.Open++
		t.Waiting += s.Waiting
		t.Memory += s.Memory
		if s.Busy {
			t.Busy++
		}
		if a.profile == nil { // a root counts its children's
			t.Threads += s.Threads
		}
		return true
	})
	return t
}

// Fault returns the first thing that cut the interpreter's work short, and so may have left its state
// half changed: the end of a request's context, a limit, or Close. It returns nil if there was none.
func (a *Actor) Fault() error {
	if fault := a.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// NoteFault records an error for Fault. It must refer to no Python object.
func (a *Actor) NoteFault(err error) { a.fault.CompareAndSwap(nil, &err) }

// noteStop is called as a request on t ends.
func (a *Actor) noteStop(t *object.Thread) {
	if stop, ok := t.Sched.Err().(*ceval.StopError); ok {
		a.NoteFault(stop.Cause)
	}
}

// Panicked implements crossinterp.Member.
func (a *Actor) Panicked(bug any, stack []byte) error {
	a.runtime.panics.Add(1)
	a.runtime.Log.Error("internal panic", "interpreter", a.ID(), "panic", bug, "stack", string(stack))
	err := &PanicError{bug, stack}
	a.abort(err)
	return err
}

// contain runs f, which is no request. A panic retires the interpreter.
func (a *Actor) contain(f func()) {
	defer func() {
		if bug := recover(); bug != nil {
			_ = a.Panicked(bug, debug.Stack()) // later requests report it
		}
	}()
	f()
}

func (a *Actor) logEvent(event string) {
	a.runtime.Log.LogAttrs(context.Background(), slog.LevelDebug, event, slog.Int64("interpreter", a.ID()))
}

// A labeller sets the profiler's labels on an actor's goroutine. Goroutines that it starts inherit them.
type labeller struct {
	own  pprof.LabelSet
	idle context.Context // has only those
}

// label gives the calling goroutine the actor's label, in place of those of the actor's creator.
func (a *Actor) label() labeller {
	own := pprof.Labels("interpreter", strconv.FormatInt(a.ID(), 10))
	l := labeller{own, pprof.WithLabels(context.Background(), own)}
	l.reset()
	return l
}

// add sets the labels of ctx too, and reports whether it has any. If it has none, nothing is allocated.
func (l labeller) add(ctx context.Context) (added bool) {
	pprof.ForLabels(ctx, func(_, _ string) bool {
		added = true
		return false
	})
	if added {
		pprof.SetGoroutineLabels(pprof.WithLabels(ctx, l.own))
	}
	return added
}

func (l labeller) reset() { pprof.SetGoroutineLabels(l.idle) }
