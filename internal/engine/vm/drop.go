package vm

import (
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// An object that only one statement has seen is private, and ends when that statement lets go of it. Lowered code is shared
// and any name can be rebound, so what makes an object private is tested when it is made.

// mayEnd reports whether letting go of v, which may be null, needs a call of drop.
func (f *Frame) mayEnd(v object.Value) bool {
	return !v.IsNull() && (v.EndsVisibly() || v.IsPrivate() || f.state&relays != 0)
}

// drop ends v, which f no longer refers to, if nothing else does.
func (f *Frame) drop(t *object.Thread, v object.Value) {
	switch {
	case v.IsPrivate():
		endPrivate(t, v)
	case v.EndsVisibly():
		collector.Dropped(t, v)
	case v.Type().Has(object.FlagRelay):
		endRelayed(t, v, maxRelays)
	}
}

func endPrivate(t *object.Thread, v object.Value) {
	if t.Sched.Err() != nil {
		t.Sched.CleanUp(func() { closePrivate(t, v) })
	} else {
		closePrivate(t, v)
	}
}

func closePrivate(t *object.Thread, v object.Value) {
	defer t.Release(t.Hold(v))
	if t.Sched.Err() != nil || t.Enter() != nil {
		return // a sweep will end it
	}
	defer t.Leave()
	v.SetPrivate(false) // its finalizer may show it to others
	if g := asResumable(v); g != nil && g.status == suspended && !v.EndsVisibly() {
		regs, fn, isQuiet := g.frame.regs, g.frame.fn, g.frame.pc().X&lower.YieldProtected == 0
		_, _ = g.close(t) // it has no handler, so that only lets go of its values
		if s := stackOf(t); isQuiet && g.frame.state&escaped == 0 {
			s.recycleFrame(regs, fn)
		}
	}
	t.End(v)
}

// maxRelays bounds how many iterators such as enumerate may stand between a private generator and its loop.
const maxRelays = 4

// EndSource is for a relay that lets go of an iterator, which may be null, before that is exhausted.
func EndSource(t *object.Thread, source object.Value) { endRelayed(t, source, maxRelays) }

// endRelayed ends v if it is private, or else the private objects that it relays.
func endRelayed(t *object.Thread, v object.Value, room int) {
	switch {
	case v.IsNull():
	case v.IsPrivate():
		endPrivate(t, v)
	case v.Type().Has(object.FlagRelay) && room > 0:
		sources := object.PrivateReferents(v)
		defer t.Release(t.Hold(sources...))
		for _, source := range sources {
			endRelayed(t, source, room-1)
		}
	}
}

// leaveLoops ends the iterators of the loops that f has open, from a register up, as an exception or close leaves them.
func (f *Frame) leaveLoops(t *object.Thread, lowest int, cause error) {
	origin := f.origin()
	for i := min(int(origin.Depth), lower.StaleSlots) - 1; i >= max(lowest-f.code.locals, 0); i-- {
		slot := &f.regs[f.code.locals+i]
		if v := *slot; origin.Stale&(1<<uint(i)) == 0 && f.mayEnd(v) && (v.IsPrivate() || v.IsIterator()) {
			mark := t.HoldError(cause)
			*slot = object.None
			f.drop(t, v)
			t.Release(mark)
		}
	}
}

// isDrained reports whether the result of the call in hand goes nowhere but into a loop, an await or a yield from.
func (f *Frame) isDrained(mayBeRelayed bool) bool {
	pc := f.pc()
	if drainsResult(pc) {
		return true
	}
	for room := maxRelays; mayBeRelayed && room > 0; room-- {
		if pc = f.relayOf(pc); pc == nil {
			break
		}
		if loopsOverResult(pc) {
			f.state |= relays
			return true
		}
	}
	return false
}

// relayOf returns the call of a relay that takes the result of the call pc as an argument, if that is all that will see it.
func (f *Frame) relayOf(pc *lower.Instr) *lower.Instr {
	const lookahead = 8
	if pc.Op < lower.Call || pc.Op > lower.CallUnpacked || pc.A < int32(f.code.locals*lower.RegisterSize) {
		return nil
	}
	for in, n := next(pc), 0; n < lookahead; in, n = next(in), n+1 {
		switch {
		case in.Op >= lower.Call && in.Op <= lower.CallKeywords && in.C <= pc.A && pc.A < in.C+int32(in.N)*lower.RegisterSize && in.B == in.A:
			if callee := *f.base().at(in.B); !callee.IsNull() && callee.Is(object.TypeType) && object.Unchecked[object.Type](callee).Has(object.FlagRelay) {
				return in
			}
			return nil
		case in.Op == lower.Move || in.Op == lower.MovePair:
			if in.B == pc.A || in.Op == lower.MovePair && in.C == pc.A {
				return nil
			}
		case in.Op == lower.LoadNull || in.Op == lower.LoadConst || in.Op == lower.LoadInt:
		case in.A <= pc.A || !isPlainStep(in.Op):
			return nil
		}
	}
	return nil
}

// isPlainStep reports whether op only makes a value, and goes on to the next instruction.
func isPlainStep(op lower.Op) bool {
	return op < lower.ForIter || op >= lower.Call && op <= lower.GetSlice || op == lower.LoadMethod
}

// IsFileTemporary reports whether the built-in open is being called for a loop, or for one read or write.
func IsFileTemporary(t *object.Thread) bool {
	f := PeekFrame(t, 0)
	if f == nil || f.pc().Op < lower.Call || f.pc().Op > lower.CallKeywords {
		return false
	}
	pc := f.pc()
	if callee, ok := object.AsBuiltin(*f.base().at(pc.B)); !ok || callee.Def.Name != "open" {
		return false
	}
	use := next(pc)
	return use.Op == lower.LoadMethod && use.X != 0 && use.B == pc.A || f.isDrained(true)
}

// discardsResult reports whether the caller of the innermost frame is in an expression statement.
func (s *stack) discardsResult() bool {
	pc := s.frames[s.depth-2].pc()
	return pc.Op >= lower.Call && pc.Op <= lower.CallUnpacked && pc.X != 0
}

// storeOver assigns a variable that has a value, which may then end.
func storeOver(t *object.Thread, slot *object.Value, v object.Value) {
	old := *slot
	if *slot = v; old != v && old.EndsVisibly() {
		collector.Dropped(t, old)
	}
}
