package core

import (
	"context"
	"errors"
	"runtime/debug"
	"strings"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/ext/wasm/internal/wasi"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/panics"
)

//py:exception wasm.Trap var=trapType base=object.RuntimeError

const (
	// fullFuel lasts for well under a millisecond. Until it runs out nothing can interrupt a guest, not even Go's collector.
	fullFuel = 1 << 20
	// A stack starts with little headroom, so that a call which goes deep is noticed and its memory is counted.
	firstHeadroom = 16 << 10
	maxHeadroom   = 8 << 20 // as a thread has in C
)

// A visit is a call into a guest, as the functions that it imports see it.
type visit struct {
	context.Context
	t  *object.Thread
	in *instance

	failure    error         // why an import unwound the guest
	bug        *panics.Error // or what it panicked with
	wasRefused bool          // memory could not grow
}

var errUnwinding = errors.New("unwinding the guest")

// enter takes the instance for t. Pair it with leave, unless it fails.
func (in *instance) enter(t *object.Thread) error {
	if in.lock.Owner() != t.Sched {
		if err := in.lock.Lock(t.Sched); err != nil {
			return err
		}
	}
	if in.isInSystem {
		return t.Errorf(object.RuntimeError, "cannot enter WebAssembly while it is making a system call")
	}
	err := t.Enter()
	if in.calls++; err == nil {
		if err = in.attach(t); err != nil {
			t.Leave()
		}
	}
	if err != nil {
		in.unlock()
	}
	return err
}

func (in *instance) leave(t *object.Thread) {
	t.Leave()
	in.unlock()
}

func (in *instance) unlock() {
	if in.calls--; in.calls == 0 {
		in.lock.Unlock()
	}
}

// call runs a function, whose results replace its arguments in values.
func (in *instance) call(t *object.Thread, function int, values []uint64) error {
	if err := in.enter(t); err != nil {
		return err
	}
	defer in.leave(t)
	m, v := in.live, &visit{Context: context.Background(), t: t, in: in}
	var stackPointer uint64
	if m.stackPointer != nil {
		stackPointer = m.stackPointer.Get()
	}
	outer, depth, headroom, e := m.allocator.visit, m.depth.Get(), m.headroom.Get(), m.takeEngine(function)
	m.allocator.visit = v
	err := e.CallWithStack(v, values)
	m.allocator.visit = outer
	wentDeep := m.headroom.Get() != headroom
	m.depth.Set(depth)
	m.headroom.Set(headroom)
	if err == nil {
		if !wentDeep && headroom == firstHeadroom {
			m.keepEngine(e)
		}
		return nil
	}
	if m.stackPointer != nil { // the frames that were unwound had no chance to
		m.stackPointer.Set(stackPointer)
	}
	return v.explain(err)
}

// explain returns the exception for a call that did not return.
func (v *visit) explain(err error) error {
	t := v.t
	if v.bug != nil {
		panic(v.bug)
	}
	if status, ok := v.failure.(wasi.Exit); ok {
		return v.exited(status)
	} else if v.failure != nil {
		return v.failure
	}
	reason, frames, _ := strings.Cut(strings.TrimPrefix(err.Error(), "wasm error: "), "\nwasm stack trace:\n")
	var raised error
	switch {
	case reason == "stack overflow":
		raised = t.Errorf(object.RecursionError, "the WebAssembly stack is exhausted")
	case v.wasRefused:
		raised = t.Exceeded(limits.Memory, object.MemoryError, "WebAssembly could not grow its memory, and trapped: "+reason)
	default:
		raised = t.Errorf(trapType, "%s", reason)
	}
	if frames != "" {
		defer t.Release(t.HoldError(raised))
		t.AddNote(raised, "In WebAssembly, innermost first:\n"+strings.ReplaceAll(frames, "\t.", "  "))
	}
	return raised
}

func (v *visit) exited(status wasi.Exit) error {
	t := v.t
	if v.wasRefused && status != 0 {
		return t.Exceeded(limits.Memory, object.MemoryError, "WebAssembly could not grow its memory, and exited")
	}
	raised := t.Exception(t.Errorf(trapType, "%s", status.Error())).Wrapping(status)
	defer t.Release(t.Hold(raised.Value()))
	if err := t.SetAttr(raised.Value(), names.status, object.Int(uint32(status))); err != nil {
		return err
	}
	return raised
}

// A hostFunction is an import, by its index.
type hostFunction int

// Call implements api.GoFunction.
func (index hostFunction) Call(ctx context.Context, values []uint64) {
	v := ctx.(*visit)
	if v.failure = v.serve(int(index), values); v.failure != nil || v.bug != nil {
		panic(errUnwinding) // wazero recovers
	}
}

func (v *visit) serve(index int, values []uint64) error {
	defer func() {
		if value := recover(); value != nil { // wazero would take it for the guest's fault
			v.bug = &panics.Error{Value: value, Stack: debug.Stack()}
		}
	}()
	t, in := v.t, v.in
	if index == len(in.program.Imports) {
		return v.tick()
	}
	var err error
	if system := in.program.system[index]; system == nil {
		err = v.callPython(index, values)
	} else {
		err = v.callSystem(system, values)
	}
	if err == nil && t.Turn.Tripped() { // an import may take far longer than the fuel that it costs
		err = v.yield()
	}
	return err
}

func (v *visit) callSystem(system *wasi.Function, values []uint64) error {
	in := v.in
	in.isInSystem = true
	defer func() { in.isInSystem = false }()
	errno, err := system.Call(&wasi.Guest{Thread: v.t, State: &in.system, Memory: in.memory}, values)
	if err == nil && system.Results != "" {
		values[0] = uint64(errno)
	}
	return err
}

// tick is called when the guest has used its fuel, or its headroom.
func (v *visit) tick() error {
	t, m := v.t, v.in.live
	if int32(m.fuel.Get()) < 0 {
		m.fuel.Set(fullFuel)
		if !t.Turn.Tripped() {
			return nil
		}
		return v.yield()
	}
	headroom := 2 * m.headroom.Get()
	if headroom > maxHeadroom {
		return t.Errorf(object.RecursionError, "the WebAssembly stack is exhausted")
	}
	m.headroom.Set(headroom)
	return t.Reserve(grownPerDepth * int(headroom))
}

// yield is a checkpoint without finalizers or pending calls, which might enter the guest in the middle of its work.
func (v *visit) yield() error {
	t := v.t
	if t.Sched.TakeEvent(ceval.Signal) {
		if err := t.HandleEvent(ceval.Signal); err != nil {
			return err
		}
	}
	return t.Sched.Yield()
}

func (v *visit) callPython(index int, values []uint64) error {
	t, needed := v.t, &v.in.program.Imports[index]
	defer t.Release(t.Hold())
	function, err := t.ImportAttr(needed.Module, t.InternText(needed.Name))
	if err != nil {
		return err
	}
	t.Hold(function)
	args := make([]object.Value, len(needed.Params))
	for i, typ := range needed.Params {
		args[i] = toPython(typ, values[i])
	}
	result, err := t.Call(function, args...)
	if err != nil || len(needed.Results) == 0 {
		return err
	}
	t.Hold(result)
	results := []object.Value{result}
	if len(needed.Results) > 1 {
		tuple, ok := object.AsTuple(result)
		if !ok || len(tuple.Items) != len(needed.Results) {
			return t.TypeErrorf("%s.%s() must return a tuple of %d numbers", needed.Module, needed.Name, len(needed.Results))
		}
		results = tuple.Items
	}
	for i, typ := range needed.Results {
		if values[i], err = fromPython(t, typ, results[i]); err != nil {
			t.HoldError(err)
			t.AddNote(err, "in the result of "+needed.Module+"."+needed.Name+"(), for WebAssembly")
			return err
		}
	}
	return nil
}
