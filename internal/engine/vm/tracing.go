package vm

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// Hook is one of a thread's two functions that watch it run.
type Hook int

// The functions of sys.settrace and sys.setprofile.
const (
	TraceHook Hook = iota
	ProfileHook
)

// watchers is a thread's part in tracing, profiling and monitoring.
type watchers struct {
	hooks   [2]object.Value // null if not set
	monitor *Monitor        `walk:"shared"`
	// traced says that events are to be reported now. It is false during a callback.
	traced bool
	// muted keeps events off outside a callback too.
	muted bool
	// reporting is the frame whose event is being reported, or nil.
	reporting *Frame
	event     Event
}

// Get returns a thread's function, or None.
func (h Hook) Get(t *object.Thread) object.Value { return stackOf(t).hooks[h].Or(object.None) }

// Set gives a thread of t's interpreter a function, or removes it if that is None.
func (h Hook) Set(t, thread *object.Thread, function object.Value) {
	if function.IsNone() {
		function = object.Null
	}
	s := stackOf(thread)
	s.hooks[h] = function
	s.watchersChanged(t)
}

// CallTracing calls a function with events on, even from a callback.
func CallTracing(t *object.Thread, function object.Value, args []object.Value) (object.Value, error) {
	s := stackOf(t)
	defer s.setReporting(t, s.reporting, s.event)
	defer s.setMuted(t, s.muted)
	s.muted = false
	s.setReporting(t, nil, 0)
	return t.Call(function, args...)
}

// MuteEvents turns the thread's events off until restore is called.
func MuteEvents(t *object.Thread) (restore func()) {
	s := stackOf(t)
	was := s.muted
	s.setMuted(t, true)
	return func() { s.setMuted(t, was) }
}

func (s *stack) setMuted(t *object.Thread, muted bool) {
	s.muted = muted
	s.chooseCallPath(t)
}

// SetRecursionLimit sets the limit for every thread of the interpreter, as far as its quota allows.
func SetRecursionLimit(t *object.Thread, limit int) {
	t.Interp.RecursionLimit = min(limit, t.Interp.Heap.Quota().Recursion)
	for _, thread := range t.Interp.Threads {
		stackOf(thread).chooseCallPath(t)
	}
}

func (s *stack) isWatched() bool { return s.hasListeners() || s.monitor.spy != nil }

// hasListeners reports whether Python code is to be told of events.
func (s *stack) hasListeners() bool {
	return s.monitor.active || !s.hooks[TraceHook].IsNull() || !s.hooks[ProfileHook].IsNull()
}

// chooseCallPath sends all calls through enter while events are on.
func (s *stack) chooseCallPath(t *object.Thread) {
	s.traced, s.quickDepth = s.reporting == nil && !s.muted && s.isWatched(), t.Interp.RecursionLimit-s.base
	if s.traced {
		s.quickDepth = 0
	}
}

func (s *stack) setReporting(t *object.Thread, f *Frame, e Event) {
	s.reporting, s.event = f, e
	s.chooseCallPath(t)
}

// watchersChanged moves the live frames to traced code if need be. Since t has the turn, each of
// them is in the middle of an instruction that calls or waits, whichever thread it belongs to.
func (s *stack) watchersChanged(t *object.Thread) {
	s.chooseCallPath(t)
	if s.hasListeners() {
		for _, f := range s.frames[:s.depth] {
			f.crossOver(t)
		}
	}
}

// crossOver makes a frame that is in the middle of an instruction go on in traced code.
func (f *Frame) crossOver(t *object.Thread) {
	if f.isTraced() || !f.code.prepareTraced(t) {
		return
	}
	if bridge := f.code.traced().Bridges[f.index()]; bridge != 0 {
		f.previous = f.origin().Offset
		f.setPC(&f.code.traced().Instrs[bridge])
	}
}

// startTraced makes a new frame start in traced code.
func (f *Frame) startTraced(t *object.Thread) {
	if f.code.prepareTraced(t) {
		f.previous = 0
		f.setPC(&f.code.traced().Instrs[0])
	}
}

// prepareTraced makes the traced code ready, and reports whether there is any. Forged bytecode may have none.
func (c *Code) prepareTraced(t *object.Thread) bool {
	if c.traced() == nil {
		if traced := c.body.lowerTraced(); traced != nil {
			c.watched().traced = traced
			c.makeCaches(t, traced.Sites)
		}
	}
	return c.traced() != nil
}

// report tells the hooks and the tools of an event at an offset in f, which is the innermost frame.
func (s *stack) report(t *object.Thread, f *Frame, e Event, offset int, details ...object.Value) error {
	if !s.traced {
		return nil
	}
	defer t.Release(t.Hold(details...))
	s.setReporting(t, f, e)
	defer s.setReporting(t, nil, 0)
	if err := s.callTracer(t, f, e, offset, details); err != nil {
		return err
	}
	if err := s.callProfiler(t, f, e, details); err != nil || !s.monitor.active {
		return err
	}
	where := offset
	if e == EventLine {
		where = f.code.traced().LineAt(offset)
	}
	return s.monitor.notify(t, f.code, e, offset, where, details)
}

// callTracer passes an event on to the function of sys.settrace, or to the frame's own.
func (s *stack) callTracer(t *object.Thread, f *Frame, e Event, offset int, details []object.Value) error {
	tracer, arg := s.hooks[TraceHook], object.None
	if tracer.IsNull() {
		return nil
	}
	name := names.call
	if e != EventStart && e != EventResume && e != EventThrow {
		if f.extras == nil || f.extras.trace.IsAbsent() {
			return nil
		}
		tracer = f.extras.trace
		if name, arg = f.localTraceEvent(t, e, offset, details); name == nil {
			return nil
		}
	}
	result, err := t.Call(tracer, f.escape().Value(), name.Value(), arg)
	if err != nil {
		s.hooks[TraceHook], f.extra().trace = object.Null, object.Null
	} else if !result.IsNone() {
		f.extra().trace = result
	}
	return err
}

// localTraceEvent returns the name and argument under which f_trace is told of an event, or nil.
func (f *Frame) localTraceEvent(t *object.Thread, e Event, offset int, details []object.Value) (*object.Str, object.Value) {
	switch e {
	case EventReturn, EventYield:
		return t.InternText("return"), details[0]
	case EventUnwind:
		return t.InternText("return"), object.None
	case EventRaise, EventStopIteration:
		exc, _ := object.AsException(details[0])
		return names.exception, t.Pack(exc.Type().Value(), exc.Value(), exc.Traceback.Or(object.None))
	case EventInstruction:
		if f.extras.traceOpcode {
			return names.opcode, object.None
		}
	case EventLine:
		if !f.extras.noLineEvents {
			return names.line, object.None
		}
	case EventJump: // each round of a loop on one line counts as a line
		to, code := int(details[0].SmallInt()), f.code.traced()
		if !f.extras.noLineEvents && to <= offset && code.LineAt(to) == code.LineAt(offset) && code.LineAt(to) >= 0 {
			return names.line, object.None
		}
	}
	return nil, object.Null
}

// callProfiler passes an event on to the function of sys.setprofile.
func (s *stack) callProfiler(t *object.Thread, f *Frame, e Event, details []object.Value) error {
	profiler, arg := s.hooks[ProfileHook], object.None
	if profiler.IsNull() {
		return nil
	}
	var name *object.Str
	switch e {
	case EventStart, EventResume, EventThrow:
		name = names.call
	case EventReturn, EventYield:
		name, arg = t.InternText("return"), details[0]
	case EventUnwind:
		name = t.InternText("return")
	case EventCall:
		name, arg = names.c_call, s.monitor.BuiltinCalled(t, details[0], details[1])
	case EventNativeReturn:
		name, arg = names.c_return, s.monitor.BuiltinCalled(t, details[0], details[1])
	case EventNativeRaise:
		name, arg = names.c_exception, s.monitor.BuiltinCalled(t, details[0], details[1])
	}
	if name == nil || arg.IsNull() {
		return nil
	}
	_, err := t.Call(profiler, f.escape().Value(), name.Value(), arg)
	if err != nil {
		s.hooks[ProfileHook] = object.Null
	}
	return err
}

// BuiltinCalled returns the built-in function that a call with a first argument amounts to, or null.
func (m *Monitor) BuiltinCalled(t *object.Thread, callee, first object.Value) object.Value {
	if callee.Is(object.MethodType) {
		method := object.Unchecked[object.Method](callee)
		callee, first = method.Func, method.Self
	}
	if callee.IsA(object.BuiltinType) {
		return callee
	}
	if callee.Is(object.MethodDescriptorType) && first != m.missing {
		if bound, err := t.BindDescriptor(callee, first, first.Type()); err == nil { // if not, the call fails too
			return bound
		}
	}
	return object.Null
}

// reportException reports an event about exc, and returns the exception to go on with: a callback's own replaces it.
func (s *stack) reportException(t *object.Thread, f *Frame, e Event, offset int, exc *object.Exception) *object.Exception {
	if err := s.report(t, f, e, offset, exc.Value()); err != nil {
		return t.Exception(err)
	}
	return exc
}

// jumpToLine is the assignment to f_lineno.
func (f *Frame) jumpToLine(t *object.Thread, line int) error {
	s := stackOf(t)
	switch e := s.event; {
	case s.reporting == nil:
		return t.ValueErrorf("f_lineno can only be set in a trace function")
	case e == EventStart:
		return t.ValueErrorf("can't jump from the 'call' trace event of a new frame")
	case e == EventCall || e == EventNativeReturn:
		return t.ValueErrorf("can't jump during a call")
	case s.reporting != f, f.pc().Op != lower.Probe, e == EventReturn, e == EventInstruction, e >= EventStopIteration:
		return t.ValueErrorf("can only jump from a 'line' trace event")
	case line < f.code.FirstLine():
		return t.ValueErrorf("line %d comes before the current code block", line)
	}
	from, locals, slots := f.pc(), f.regs[:f.code.locals], f.regs[f.code.locals:]
	landing, err := f.code.traced().PlanJump(int(from.B), line, func(slot int) bool { return slots[slot].IsNull() })
	if err != nil {
		return t.ValueErrorf("%s", err.Error())
	}
	if err := bindToNone(t, locals); err != nil {
		return err
	}
	if f.pc() != from {
		return t.ValueErrorf("the frame has jumped meanwhile")
	}
	for _, slot := range landing.Exceptions {
		f.handling(t).Exception, _ = object.AsException(slots[slot].Or(object.None))
	}
	f.previous = int32(landing.Step.Offset)
	f.setPC(&f.code.traced().Instrs[landing.Step.Probe])
	return nil
}

// handling returns the record of the exception that a running frame is handling.
func (f *Frame) handling(t *object.Thread) *object.Handling {
	h := t.Handling
	for _, inner := range f.stack.frames[f.depth+1 : f.stack.depth] {
		if inner.generator != nil && h == &inner.generator.handling {
			h = h.Outer
		}
	}
	return h
}

// bindToNone sets the unbound variables of a frame that jumps, with a warning.
func bindToNone(t *object.Thread, locals []object.Value) error {
	var unbound []int
	for i, v := range locals {
		if v.IsNull() {
			unbound = append(unbound, i)
		}
	}
	if len(unbound) == 0 {
		return nil
	}
	plural := "s"
	if len(unbound) == 1 {
		plural = ""
	}
	if err := t.Warn(object.RuntimeWarning, "assigning None to %d unbound local%s", len(unbound), plural); err != nil {
		return err
	}
	for _, i := range unbound {
		locals[i] = object.None
	}
	return nil
}
