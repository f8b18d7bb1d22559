package core

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/modules/contextvars"
	"github.com/subpy/subpy/internal/panics"
)

// A tree is the greenlets of one thread. It is an object because they may outlive that.
//
//py:type greenlet._greenlet.tree
type tree struct {
	object.Header
	main, current *greenlet    // nil once the thread has ended
	tracer        object.Value // or None
	hasEnded      bool

	// started has those that hold a goroutine.
	started map[*greenlet]struct{} `walk:"weak" copy:"reset"`
	// kept has those of them that will not be finalized again. A walk must go on counting their stacks.
	kept map[*greenlet]struct{}
	// dropped has those that wait for the thread to be able to kill them.
	dropped []*greenlet

	// No walk comes between the setting of these and their use.
	inTransit message   `walk:"shared" copy:"reset"`
	origin    *greenlet `walk:"shared" copy:"reset"`
	panicked  error     `walk:"shared" copy:"reset"`
}

//py:state
type threadState struct {
	tree   *tree
	locals *object.Dict // see setThreadLocal
}

var threadKey = object.NewStateKey[threadState]()

func treeOf(t *object.Thread) *tree {
	s := threadKey.OfThread(t)
	if s.tree == nil {
		s.tree = &tree{Header: t.Header(treeType), tracer: object.None}
		main := object.New[greenlet](t, greenletType)
		main.status, main.tree = active, s.tree
		s.tree.main, s.tree.current, t.OnEnd = main, main, endThread
	}
	return s.tree
}

func (tr *tree) belongsTo(t *object.Thread) bool { return threadKey.OfThread(t).tree == tr }

// isPinned reports whether the current greenlet is serving a call from Go. That has to end before the call that
// the main greenlet is serving, or each would be left with the other's deadline.
func (tr *tree) isPinned(t *object.Thread) bool { return t.NestedCalls > 0 && tr.current != tr.main }

// switchTo delivers a message to an active greenlet, and returns what is next delivered to the one that was current.
func (tr *tree) switchTo(t *object.Thread, target *greenlet, m message) (object.Value, error) {
	origin := tr.current
	tr.handOver(t, target, m)
	if origin == tr.main {
		for tr.current != origin {
			tr.current.goroutine.resume()
		}
		if caught := tr.panicked; caught != nil {
			tr.panicked = nil
			return object.Null, panics.Resume(caught)
		}
	} else if origin != target {
		origin.goroutine.suspend(struct{}{})
	}
	return tr.receive(t)
}

// handOver makes target current. It runs once the goroutine that calls this has made way.
func (tr *tree) handOver(t *object.Thread, target *greenlet, m message) {
	origin := tr.current
	if tr.current, tr.origin, tr.inTransit = target, origin, m; origin == target {
		return
	}
	t.SwitchStrand(&origin.strand, &target.strand)
	origin.context = contextvars.Current(t)
	contextvars.SetCurrent(t, target.context)
	origin.caller, target.context = t.Sched.Caller(), object.Null
	// A greenlet that an earlier call from Go left behind works for whoever resumes it, as a copy of a context does.
	if target == tr.main || target.caller == nil || !target.caller.HasEnded() || !t.Sched.IsServing() {
		t.Sched.SetCaller(target.caller)
	}
}

// receive takes the message for a greenlet that has just become current, and tells the tracer.
func (tr *tree) receive(t *object.Thread) (object.Value, error) {
	m, origin := tr.inTransit, tr.origin
	if tr.inTransit, tr.origin = (message{}), nil; tr.tracer.IsNone() {
		return m.value, m.err
	}
	event := names.switch_
	if m.err != nil {
		event = names.throw
	}
	defer t.Release(m.hold(t))
	defer vm.MuteEvents(t)()
	if _, err := t.Call(tr.tracer, event.Value(), t.Pack(origin.Value(), tr.current.Value())); err != nil {
		tr.tracer = object.None
		return object.Null, err
	}
	return m.value, m.err
}
