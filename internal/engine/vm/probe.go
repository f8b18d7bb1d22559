package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// A probe reports the events of one bytecode instruction. Where they depend on its outcome, the probe runs it too.
type probe struct {
	*lower.Step
	t        *object.Thread
	s        *stack
	f        *Frame
	pc       *lower.Instr
	previous int            // the offset of the instruction that ran before
	slots    []object.Value // the stack
}

// runProbe runs a Probe instruction. Unless it fails, it leaves f at the instruction to run next.
func (s *stack) runProbe(t *object.Thread, f *Frame, pc *lower.Instr) error {
	code := f.code.traced()
	step, previous := &code.Steps[pc.B], int(f.previous)
	f.previous = int32(step.Offset)
	if s.monitor.spy != nil && s.traced && int(pc.B) >= code.First {
		if err := s.inform(t, f, step, previous&afterNativeCall != 0); err != nil {
			return err
		}
	}
	if s.traced && int(pc.B) >= code.First && s.hasListeners() {
		p := probe{step, t, s, f, pc, previous &^ afterNativeCall, f.regs[f.code.locals:][:step.Depth]}
		if err := p.run(); err != nil || p.hasMoved() {
			return err
		}
	}
	f.setPC(next(pc))
	return nil
}

func (p *probe) hasMoved() bool { return p.f.pc() != p.pc }

func (p *probe) top(n int) object.Value { return p.slots[len(p.slots)-n] }

func (p *probe) report(e Event, details ...object.Value) error {
	return p.s.report(p.t, p.f, e, p.Offset, details...)
}

// hasJustResumed reports whether this is the first instruction since the frame was started, resumed or thrown into.
func (p *probe) hasJustResumed() bool {
	op := bytecode.Op(p.f.code.source().Instructions[p.previous])
	return op == bytecode.Resume || op == bytecode.YieldValue
}

// goTo makes the frame go on at a step.
func (p *probe) goTo(step int) {
	code := p.f.code.traced()
	p.f.setPC(&code.Instrs[code.Steps[step].Probe])
}

// finish makes the frame go on after an instruction that the probe has run, with its result in a slot.
func (p *probe) finish(slot int, result object.Value) {
	p.f.regs[p.f.code.locals+slot] = result
	p.goTo(int(p.pc.B) + 1)
}

func (p *probe) run() error {
	code := p.f.code.traced()
	if p.StartsLine && (code.LineAt(p.previous) != code.LineAt(p.Offset) || p.hasJustResumed()) {
		if err := p.report(EventLine); err != nil || p.hasMoved() {
			return err
		}
	}
	if p.Op != bytecode.Resume && p.Op != bytecode.EndFor && (p.s.monitor.active || p.f.extras != nil && p.f.extras.traceOpcode) {
		for offset := p.Start; offset <= p.Offset; offset += 2 { // each EXTENDED_ARG counts
			if err := p.s.report(p.t, p.f, EventInstruction, offset); err != nil {
				return err
			}
		}
	}
	switch p.Op {
	case bytecode.Resume:
		if p.Arg&bytecode.ResumeWhereMask == bytecode.ResumeAtStart {
			return p.report(EventStart)
		}
		return p.report(EventResume)
	case bytecode.ReturnValue:
		return p.report(EventReturn, p.top(1))
	case bytecode.YieldValue:
		return p.report(EventYield, p.top(1))
	case bytecode.JumpForward, bytecode.JumpBackward:
		return p.report(EventJump, object.Int(p.Target))
	case bytecode.ForIter:
		return p.iterate()
	case bytecode.Send:
		return p.send()
	case bytecode.EndSend:
		if asResumable(p.top(2)) != nil {
			return p.report(EventStopIteration, p.t.Exception(stopIteration(p.t, p.top(1))).Value())
		}
	case bytecode.Call, bytecode.CallKw, bytecode.CallFunctionEx, bytecode.LoadSuperAttr:
		if p.s.monitor.active || !p.s.hooks[ProfileHook].IsNull() {
			return p.call()
		}
	default:
		if p.s.monitor.active {
			return p.branch()
		}
	}
	return nil
}

// branch reports the way that a conditional jump goes, or has gone.
func (p *probe) branch() error {
	var taken bool
	switch p.Op {
	case bytecode.PopJumpIfTrue, bytecode.PopJumpIfFalse:
		taken = p.top(1) == object.Bool(p.Op == bytecode.PopJumpIfTrue)
	case bytecode.PopJumpIfNone, bytecode.PopJumpIfNotNone:
		taken = p.top(1).IsNone() == (p.Op == bytecode.PopJumpIfNone)
	case bytecode.NotTaken:
		return p.s.report(p.t, p.f, EventBranchLeft, p.previous, object.Int(p.End()))
	case bytecode.PopIter:
		return p.s.report(p.t, p.f, EventBranchRight, p.previous, object.Int(p.End()))
	case bytecode.EndAsyncFor:
		return p.s.report(p.t, p.f, EventBranchRight, p.Target, object.Int(p.End()))
	}
	if taken {
		return p.report(EventBranchRight, object.Int(p.Target))
	}
	return nil
}

// iterate runs FOR_ITER, which shows the StopIteration that it swallows.
func (p *probe) iterate() error {
	if step := next(p.pc); step.Op == lower.ForIter && step.X != 0 {
		slot := p.f.base().at(step.B)
		*slot = cursorToIterator(p.t, *slot)
	}
	if !p.top(1).IsIterator() {
		return nil
	}
	item, err := p.t.RawNext(p.top(1))
	if err == nil && !item.IsNull() {
		if err := p.reportHolding(item, EventBranchLeft, object.Int(p.End())); err != nil || p.hasMoved() {
			return err
		}
		p.finish(p.Depth, item)
		return nil
	}
	if err = p.swallowStop(err); err != nil {
		return err
	}
	end := p.JumpsTo
	if p.f.code.traced().Steps[end].Op == bytecode.EndFor {
		end++
	}
	p.goTo(end)
	return nil
}

func (p *probe) reportHolding(held object.Value, e Event, details ...object.Value) error {
	defer p.t.Release(p.t.Hold(held))
	return p.report(e, details...)
}

// swallowStop reports err if it is a StopIteration, and otherwise returns it.
func (p *probe) swallowStop(err error) error {
	if err == nil || !object.Matches(err, object.StopIteration) {
		return err
	}
	return p.report(EventRaise, p.t.Exception(err).Value())
}

// send runs SEND for a receiver that may end with a StopIteration.
func (p *probe) send() error {
	if asResumable(p.top(2)) != nil {
		return nil
	}
	result, err := sendToIterator(p.t, p.top(2), p.top(1))
	if err == nil && !result.IsNull() {
		p.finish(p.Depth-1, result)
		return nil
	}
	if err := p.swallowStop(err); err != nil {
		return err
	}
	p.slots[p.Depth-1] = stopValue(err).Or(object.None)
	p.goTo(p.JumpsTo)
	return nil
}

// call reports a call. Unless that is of a Python function, it also makes it and reports the outcome.
func (p *probe) call() error {
	base := p.Depth - p.Op.Pops(p.Arg)
	operands := p.slots[base:]
	callee, first, err := p.describeCall(operands)
	if err != nil {
		return err
	}
	if err := p.report(EventCall, callee, first); err != nil {
		return err
	}
	var result object.Value
	switch {
	case p.Op == bytecode.LoadSuperAttr && p.Arg&2 == 0:
		result, err = p.t.Call(callee)
	case p.Op == bytecode.LoadSuperAttr:
		result, err = p.t.Call(callee, operands[1:]...)
	case callee.Is(FunctionType), callee.Is(object.MethodType) && object.Unchecked[object.Method](callee).Func.Is(FunctionType):
		return nil
	case p.Op == bytecode.CallFunctionEx:
		var f *Frame
		if result, f, err = p.s.callUnpacked(p.t, operands[0], operands[2], operands[3]); f != nil {
			result, err = p.s.executeInit(p.t, f)
		}
	default:
		result, err = p.callNow(operands)
	}
	if err != nil {
		exc := p.t.Exception(err)
		if err := p.reportHolding(exc.Value(), EventNativeRaise, callee, first); err != nil {
			return err
		}
		return exc
	}
	if err := p.reportHolding(result, EventNativeReturn, callee, first); err != nil {
		return err
	}
	if p.Op == bytecode.LoadSuperAttr {
		operands[0] = result // keeps it reachable
		if result, err = p.t.GetAttr(result, p.f.code.name(p.Arg>>2)); err != nil {
			return err
		}
		operands[1] = object.Null // a method comes bound
	}
	p.finish(base, result)
	return nil
}

// describeCall returns what is called, and its first argument or MISSING.
func (p *probe) describeCall(operands []object.Value) (callee, first object.Value, err error) {
	callee = operands[0]
	_, first = p.s.monitor.Sentinels(p.t)
	switch {
	case p.Op == bytecode.LoadSuperAttr:
		if p.Arg&2 != 0 {
			first = operands[1]
		}
	case p.Op == bytecode.CallFunctionEx:
		if !operands[2].IsIterable() {
			break // the call reports it
		}
		args, err := p.t.TupleOf(operands[2])
		if err != nil {
			return callee, first, err
		}
		if operands[2] = args.Value(); len(args.Items) > 0 {
			first = args.Items[0]
		}
	case !operands[1].IsNull():
		first = operands[1]
	case callee.Is(object.MethodType):
		method := object.Unchecked[object.Method](callee)
		callee, first = method.Func, method.Self
	case p.Arg > 0:
		first = operands[2]
	}
	return callee, first, nil
}

// callNow runs CALL or CALL_KW to its end.
func (p *probe) callNow(operands []object.Value) (object.Value, error) {
	args := operands[1:]
	var keywords *object.Tuple
	if p.Op == bytecode.CallKw {
		var err error
		if keywords, err = keywordNames(p.t, args); err != nil {
			return object.Null, err
		}
		args = args[:len(args)-1]
	}
	if args[0].IsNull() {
		args = args[1:]
	}
	return p.t.CallVector(operands[0], args, keywords)
}
