package core

// How a greenlet gets its goroutine, and every way in which it gives that up.

import (
	"context"
	"runtime/debug"
	"slices"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/panics"
)

// maxGoroutines bounds the greenlets of an interpreter that have started and not finished, whatever its memory limit.
const maxGoroutines = 100_000

// A goroutine is the two ends of a coroutine. Only the main greenlet calls resume.
type goroutine struct {
	resume  func() (struct{}, bool)
	suspend func(struct{}) bool
}

// start makes g active. The caller must hand over to it at once, since nothing holds run and args until then.
func (tr *tree) start(t *object.Thread, g *greenlet, run object.Value, args object.Args) error {
	s := stateKey.Get(t)
	if s.goroutines >= maxGoroutines {
		return t.Errorf(object.RuntimeError, "can't start new greenlet: %d have started and not finished", s.goroutines)
	}
	strand, err := t.NewStrand(vm.Branch(t))
	if err != nil {
		return err
	}
	s.goroutines++
	g.status, g.run, g.tree, g.strand, g.caller = active, object.Null, tr, strand, t.Sched.Caller()
	if tr.started == nil {
		tr.started, t.OnEnd = map[*greenlet]struct{}{}, endThread // a template's copy has the tree alone
	}
	if tr.started[g] = (struct{}{}); g.Value().IsFinalized() {
		tr.keep(g)
	}
	t.Track(g.Value())
	t.Watch(g.Value(), object.RunsCode)

	args.Values = slices.Clone(args.Values) // they are in the registers of a frame that may go on first
	g.goroutine = new(goroutine)
	g.goroutine.resume, _ = t.Turn.Pull(func(yield func(struct{}) bool) {
		g.goroutine.suspend = yield
		heir, m := tr.main, message{}
		tr.panicked = panics.Catch(func() error {
			heir, m = tr.live(t, run, args)
			return nil
		})
		tr.handOver(t, heir, m)
		tr.bury(t, g)
	})
	return nil
}

// live is all that the current greenlet does. It returns who goes on after it, and with what.
func (tr *tree) live(t *object.Thread, run object.Value, args object.Args) (*greenlet, message) {
	g, mark := tr.current, t.Hold(run)
	if t.Hold(args.Values...); args.Keywords != nil {
		t.Hold(args.Keywords.Value())
	}
	result, err := tr.receive(t)
	if err == nil {
		result, err = t.CallVector(run, args.Values, args.Keywords)
	}
	t.Release(mark)
	m := outcome(t, result, err)
	for ancestor := g.parent; ancestor != nil && !tr.hasEnded; {
		m.hold(t)
		heir, err := tr.recipient(t, ancestor, m)
		if err != nil {
			ancestor, m = heir.parent, message{err: err}
		} else if heir == g { // the look-up of an ancestor's run has rearranged the tree
			ancestor = g.parent
		} else {
			return heir, m
		}
		if t.Sched.Err() != nil {
			break
		}
	}
	return tr.main, m
}

// bury lets go of what a greenlet needed while it was active.
func (tr *tree) bury(t *object.Thread, g *greenlet) {
	g.status, g.strand, g.caller, g.goroutine = dead, object.Strand{}, nil, nil
	delete(tr.started, g)
	delete(tr.kept, g)
	stateKey.Get(t).goroutines--
	if g.Type().Slots.Finalize == nil {
		t.Untrack(g.Value())
	}
}

func (tr *tree) keep(g *greenlet) {
	if tr.kept == nil {
		tr.kept = map[*greenlet]struct{}{}
	}
	tr.kept[g] = struct{}{}
}

func fillSlots(s *object.Slots) {
	s.Dispose = func(t *object.Thread, self object.Value) error { return object.Unchecked[greenlet](self).dispose(t) }
}

// dispose kills a suspended greenlet that has been dropped. As on CPython, one that lasts until the interpreter ends runs no more.
func (g *greenlet) dispose(t *object.Thread) error {
	if g.goroutine == nil {
		return nil
	}
	tr := g.tree
	switch tr.keep(g); {
	case t.Interp.Finalizing || tr.hasEnded:
	case tr.belongsTo(t) && !tr.isPinned(t):
		return tr.kill(t, g)
	default:
		tr.dropped = append(tr.dropped, g)
	}
	return nil
}

func (tr *tree) killDropped(t *object.Thread) {
	for len(tr.dropped) > 0 && !tr.isPinned(t) && t.Sched.Err() == nil {
		g := tr.dropped[0]
		tr.dropped = object.DropFront(tr.dropped, 1)
		mark := t.Hold(g.Value())
		if err := tr.kill(t, g); err != nil {
			t.Unraisable(err, "", g.Value())
		}
		t.Release(mark)
	}
}

// kill raises GreenletExit in g, as a child of the current greenlet so that control comes back.
func (tr *tree) kill(t *object.Thread, g *greenlet) error {
	if g.status != active || tr.current.isWithin(g) { // a weak reference or a __del__ has brought it back into use
		return nil
	}
	parent := g.parent
	defer t.Release(t.Hold(parent.Value()))
	g.parent = tr.current
	exit := t.NewException(greenletExit, t.Text("Killing the greenlet because all references have vanished."))
	_, err := tr.switchTo(t, g, message{err: exit})
	if !parent.isWithin(g) {
		g.parent = parent
	}
	if err != nil || g.status == dead {
		return err
	}
	complaint, err := t.Sprintf("GreenletExit did not kill %s\n", g.Value())
	t.Interp.Reporter.WriteStderr(t, complaint)
	return err
}

// endThread ends the greenlets of a thread that is ending. Those that it had dropped are killed, and the others run no more.
func endThread(t *object.Thread) {
	s := threadKey.OfThread(t)
	tr := s.tree
	if tr == nil {
		return
	}
	if len(tr.started) > 0 && !t.Interp.Finalizing && t.Sched.Err() == nil {
		contain(t, func() {
			collector.BeforeObserving(t)
			tr.killDropped(t)
		})
	}
	tr.hasEnded, tr.tracer, tr.dropped = true, object.None, nil
	for g := range tr.started {
		contain(t, func() { tr.abandon(t, g) })
	}
	tr.main.status, tr.main.caller = dead, nil
	s.tree, tr.main, tr.current = nil, nil, nil
}

// abandon stops g, so that its Go calls return in the usual way and no Python code runs.
func (tr *tree) abandon(t *object.Thread, g *greenlet) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	service := t.Sched.Serve(ctx)
	defer service.End()
	vm.Abandon(g.strand.Stack())
	_, _ = tr.switchTo(t, g, message{err: t.Sched.Stop()}) // the stop comes back
}

// contain retires the interpreter if f panics.
func contain(t *object.Thread, f func()) {
	defer func() {
		if bug := recover(); bug != nil {
			_ = crossinterp.Self(t).Panicked(bug, debug.Stack()) // later requests report it
		}
	}()
	f()
}
