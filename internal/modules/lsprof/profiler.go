package lsprof

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/host/clocks"
)

// toolID is sys.monitoring.PROFILER_ID.
const toolID = 2

// callbacks names the method that serves each event.
var callbacks = map[vm.Event]*object.Str{
	vm.EventStart: names._pystart_callback, vm.EventResume: names._pystart_callback, vm.EventThrow: names._pythrow_callback,
	vm.EventReturn: names._pyreturn_callback, vm.EventYield: names._pyreturn_callback, vm.EventUnwind: names._pyreturn_callback,
	vm.EventCall: names._ccall_callback, vm.EventNativeReturn: names._creturn_callback, vm.EventNativeRaise: names._creturn_callback,
}

//py:type _lsprof.Profiler subclassable
//py:doc Counts calls and times them, by the monotonic clock or by a timer function.
type profiler struct {
	object.Header
	timer              object.Value
	unit               float64 // the seconds in a tick of a timer that returns integers, or 0
	subcalls, builtins bool
	enabled, inTimer   bool
	calls              callGraph `walk:"more" copy:"more"`
}

func (p *profiler) walkMore(w *object.Walker) { p.calls.walk(w) }

//py:new Profiler(*args, **kwargs)
func newProfiler(t *object.Thread, class *object.Type, _ object.Args) *profiler {
	return object.New[profiler](t, class)
}

//py:init (timer=None, timeunit=0.0, subcalls=True, builtins=True)
func (p *profiler) init(timer object.Value, unit float64, subcalls, builtins bool) {
	p.timer, p.unit, p.subcalls, p.builtins = timer, unit, subcalls, builtins
}

//py:method enable(subcalls=True, builtins=True)
//py:doc Start collecting.
func (p *profiler) enable(t *object.Thread, subcalls, builtins bool) error {
	m := vm.MonitorOf(t)
	if !m.Tools[toolID].Name.IsNull() {
		return t.ValueErrorf("Another profiling tool is already active")
	}
	var events vm.EventSet
	for event, name := range callbacks {
		method, err := t.GetAttr(p.Value(), name)
		if err != nil {
			return err
		}
		m.Register(toolID, event, method)
		events |= 1 << event
	}
	m.Tools[toolID].Name = t.Text("cProfile")
	p.enabled, p.subcalls, p.builtins = true, subcalls, builtins
	return m.SetEvents(t, toolID, events)
}

//py:method disable()
//py:doc Stop collecting.
func (p *profiler) disable(t *object.Thread) error {
	if p.inTimer {
		return t.Errorf(object.RuntimeError, "cannot disable profiler in external timer")
	}
	if m := vm.MonitorOf(t); p.enabled {
		m.Clear(t, toolID)
		m.Tools[toolID].Name, p.enabled = object.Null, false
	}
	for range len(p.calls.open) {
		p.calls.leave(p.now(t))
	}
	return nil
}

//py:method clear()
//py:doc Forget what has been collected.
func (p *profiler) clear(t *object.Thread) error {
	if p.inTimer {
		return t.Errorf(object.RuntimeError, "cannot clear profiler in external timer")
	}
	p.calls = callGraph{}
	return nil
}

//py:method getstats()
//py:doc Return a list with a profiler_entry for each function that was called.
func (p *profiler) stats(t *object.Thread) *object.List {
	if p.countsTicks() {
		return p.calls.stats(t, p.unit)
	}
	return p.calls.stats(t, 1e-9)
}

func (p *profiler) countsTicks() bool { return !p.timer.IsAbsent() && p.unit > 0 }

// now reads the clock, in nanoseconds or in the timer's ticks.
func (p *profiler) now(t *object.Thread) int64 {
	if p.timer.IsAbsent() {
		return int64(clocks.Monotonic(t.Sched))
	}
	p.inTimer = true
	now, err := p.readTimer(t)
	p.inTimer = false
	if err != nil {
		t.Unraisable(err, "Exception ignored while calling _lsprof timer", p.timer)
		return 0
	}
	return now
}

func (p *profiler) readTimer(t *object.Thread) (int64, error) {
	v, err := t.Call(p.timer)
	if err != nil {
		return 0, err
	}
	if p.countsTicks() {
		return t.ToInt64(v)
	}
	seconds, err := t.ToFloat(v)
	return int64(seconds * 1e9), err
}

//py:method _pystart_callback(code, instruction_offset, /)
func (p *profiler) started(t *object.Thread, code, _ object.Value) {
	now := p.now(t)
	p.calls.enter(t, p.calls.function(t, functionKey{code: code}, code), now, p.subcalls)
}

//py:method _pythrow_callback(code, instruction_offset, exception, /)
func (p *profiler) thrown(t *object.Thread, code, offset, _ object.Value) { p.started(t, code, offset) }

//py:method _pyreturn_callback(code, instruction_offset, retval, /)
func (p *profiler) returned(t *object.Thread, _, _, _ object.Value) {
	if len(p.calls.open) > 0 {
		p.calls.leave(p.now(t))
	}
}

//py:method _ccall_callback(code, instruction_offset, callable, self_arg, /)
func (p *profiler) builtinStarted(t *object.Thread, _, _, callable, first object.Value) error {
	builtin := p.builtinCalled(t, callable, first)
	if builtin == nil {
		return nil
	}
	key, label := functionKey{builtin: builtin.Def}, object.Null
	if p.calls.byKey[key] == nil {
		text, err := describe(t, builtin)
		if err != nil {
			return err
		}
		label = t.Text(text)
	}
	function := p.calls.function(t, key, label)
	p.calls.enter(t, function, p.now(t), p.subcalls)
	return nil
}

//py:method _creturn_callback(code, instruction_offset, callable, self_arg, /)
func (p *profiler) builtinReturned(t *object.Thread, code, offset, callable, first object.Value) {
	if p.builtinCalled(t, callable, first) != nil {
		p.returned(t, code, offset, object.None)
	}
}

// builtinCalled returns the built-in function of a call that is to be counted, or nil.
func (p *profiler) builtinCalled(t *object.Thread, callable, first object.Value) *object.Builtin {
	if !p.builtins {
		return nil
	}
	if v := vm.MonitorOf(t).BuiltinCalled(t, callable, first); !v.IsNull() {
		return object.Unchecked[object.Builtin](v)
	}
	return nil
}

// describe returns the label of a built-in function in the statistics.
func describe(t *object.Thread, builtin *object.Builtin) (string, error) {
	name := builtin.Def.Name
	if !builtin.Self.IsNull() {
		if method := builtin.Self.Type().Lookup(t.InternText(name)); !method.IsNull() {
			return t.Sprintf("%s", method)
		}
	}
	module, err := t.LookupAttr(builtin.Value(), names.__module__)
	if text, ok := object.AsStr(module.Or(object.None)); ok {
		name = text.Text() + "." + name
	}
	return "<built-in method " + name + ">", err
}

func (p *profiler) relinkMore(c *object.Copier) {
	if p.enabled {
		c.Refuse("a running profiler")
	}
	p.calls = p.calls.copied(c)
}
