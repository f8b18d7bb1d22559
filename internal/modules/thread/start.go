package thread

import (
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/signal"
)

// handle is how a thread is joined.
//
//py:type _thread._ThreadHandle
type handle struct {
	object.Header
	ident         int64 `py:"ident"`
	started, done bool
	joiners       ceval.WaitList `walk:"opaque" copy:"reset"`
}

// start is the call that a new thread makes.
type start struct {
	handle   *handle
	function object.Value
	args     *object.Tuple
	kwargs   *object.Dict
}

//py:new _ThreadHandle()
func newHandle(t *object.Thread, _ *object.Type) *handle {
	return &handle{Header: t.Header(handleType)}
}

//py:function _make_thread_handle(ident, /)
func handleOfIdent(t *object.Thread, ident object.Value) (*handle, error) {
	if !ident.IsInt() {
		return nil, t.TypeErrorf("ident must be an integer")
	}
	h := newHandle(t, nil)
	h.ident, _ = ident.IntParts()
	h.started = true
	return h, nil
}

//py:slot Repr
func (h *handle) repr() string {
	return fmt.Sprintf("<_thread._ThreadHandle object: ident=%d>", h.ident)
}

// Ident returns the identifier of the thread, which tells a scheduler whom a join waits for.
func (h *handle) Ident() int64 { return h.ident }

//py:method is_done()
func (h *handle) isDone() bool { return h.done }

//py:method _set_done()
func (h *handle) setDone(t *object.Thread) error {
	if !h.started {
		return t.Errorf(object.RuntimeError, "thread not started")
	}
	s := stateKey.Get(t)
	s.joinable = slices.DeleteFunc(s.joinable, func(other *handle) bool { return other == h })
	h.done = true
	h.joiners.WakeAll()
	return nil
}

//py:method join(timeout=None, /)
func (h *handle) join(t *object.Thread, timeout object.Value) error {
	wait := ceval.Wait{What: "join", On: h}
	if !timeout.IsNone() {
		length, err := object.ToSeconds(t, timeout)
		if err != nil {
			return err
		}
		wait.Deadline = t.Sched.Deadline(time.Duration(length))
	}
	switch {
	case !h.started:
		return t.Errorf(object.RuntimeError, "thread not started")
	case !h.done && h.ident == identOf(t):
		return t.Errorf(object.RuntimeError, "Cannot join current thread")
	case !h.done && t.Interp.Finalizing:
		return t.Errorf(object.PythonFinalizationError, "cannot join thread at interpreter shutdown")
	}
	if err := h.joiners.Wait(t.Sched, wait, h.isDone); err != ceval.ErrTimeout {
		return err
	}
	return nil
}

//py:function _shutdown()
func joinAll(t *object.Thread) error {
	s := stateKey.Get(t)
	for {
		i := slices.IndexFunc(s.joinable, func(h *handle) bool { return h.ident != identOf(t) })
		if i < 0 {
			return nil
		}
		if err := s.joinable[i].join(t, object.None); err != nil {
			return err
		}
	}
}

//py:function start_new_thread(function, args, kwargs=?, /)
//py:function start_new(function, args, kwargs=?, /)
//py:doc (function, args, kwargs={}, /)
//py:doc --
func startNew(t *object.Thread, function, args, kwargs object.Value) (int64, error) {
	call := &start{handle: newHandle(t, nil), function: function}
	var ok bool
	if !function.IsCallable() {
		return 0, t.TypeErrorf("first arg must be callable")
	}
	if call.args, ok = object.AsTuple(args); !ok {
		return 0, t.TypeErrorf("2nd arg must be a tuple")
	}
	if !kwargs.IsNull() {
		if call.kwargs, ok = object.AsDict(kwargs); !ok {
			return 0, t.TypeErrorf("optional 3rd arg must be a dictionary")
		}
	}
	if err := t.Audit("_thread.start_new_thread", function, args, kwargs.Or(object.None)); err != nil {
		return 0, err
	}
	err := call.launch(t)
	t.Sched.Step("after start", nil)
	return call.handle.ident, err
}

//py:function start_joinable_thread(function, handle=None, daemon=True)
func startJoinable(t *object.Thread, function, given object.Value, daemon bool) (*handle, error) {
	h, ok := asHandle(given)
	switch {
	case !function.IsCallable():
		return nil, t.TypeErrorf("thread function must be callable")
	case given.IsNone():
		h = newHandle(t, nil)
	case !ok:
		return nil, t.TypeErrorf("'handle' must be a _ThreadHandle")
	}
	defer t.Release(t.Hold(h.Value()))
	if err := t.Audit("_thread.start_joinable_thread", function, object.Int(object.Bool(daemon).SmallInt()), given); err != nil {
		return nil, err
	}
	if err := (&start{handle: h, function: function, args: object.EmptyTuple}).launch(t); err != nil {
		return nil, err
	}
	if s := stateKey.Get(t); !daemon {
		s.joinable = append(s.joinable, h)
	}
	t.Sched.Step("after start", nil)
	return h, nil
}

func (call *start) launch(parent *object.Thread) error {
	in, s := parent.Interp, stateKey.Get(parent)
	if err := parent.Reserve(object.ThreadSize); err != nil {
		return err
	}
	switch err := parent.Sched.Err(); {
	case err != nil:
		return err
	case !crossinterp.AllowsThreads(parent):
		return parent.Errorf(object.RuntimeError, "thread is not supported for isolated subinterpreters")
	case call.handle.started:
		return parent.Errorf(object.RuntimeError, "thread already started")
	case s.closing || in.Finalizing:
		return parent.Errorf(object.PythonFinalizationError, "can't create new thread at interpreter shutdown")
	case !in.Heap.Quota().Threads.Take():
		return parent.Exceeded(limits.Threads, object.RuntimeError, "can't start new thread")
	}
	parent.Charge(object.ThreadSize)
	t := in.NewThread()
	t.Sched.SetCaller(parent.Sched.Caller())
	signal.InheritMask(t, parent)
	call.handle.ident, call.handle.started = identOf(t), true
	s.starting = append(s.starting, call)
	in.Goroutines.Go(func() { call.run(t) })
	return nil
}

func (call *start) run(t *object.Thread) {
	debug.SetPanicOnFault(true) // a view of a mapped file can lose its pages
	t.Attach()
	defer t.Detach()
	defer t.Interp.Heap.Quota().Threads.Return()
	defer func() {
		if bug := recover(); bug != nil {
			_ = crossinterp.Self(t).Panicked(bug, debug.Stack()) // later requests report it
		}
	}()
	s := stateKey.Get(t)
	t.Hold(call.handle.Value())
	work := t.Hold(call.function, call.args.Value())
	s.starting = slices.DeleteFunc(s.starting, func(other *start) bool { return other == call })
	s.count++
	_, err := t.CallDict(call.function, call.args.Items, call.kwargs)
	if err != nil && !object.Matches(err, object.SystemExit) && t.Sched.Err() == nil {
		exc := t.Exception(err)
		t.Hold(exc.Value())
		t.Sched.Note("uncaught", exc)
		name, _ := t.ReprText(call.function) // the report can do without it
		t.Unraisable(exc, "Exception ignored in thread started by "+name, object.Null)
	}
	t.EndStrands()
	threadStateKey.OfThread(t).ended = true
	t.Release(work)
	collector.ThreadEnding(t)
	s.count--
	_ = call.handle.setDone(t) // it has started
}

func (h *handle) relinkMore(c *object.Copier) {
	in := c.Source().Interp
	isIts := func(t *object.Thread) bool { return t != c.Source() && in.ThreadIdent(t.Sched) == h.ident }
	if c.IsFreezing() && h.started && !h.done && slices.ContainsFunc(in.Threads, isIts) {
		c.Refuse("a running thread")
	}
}
