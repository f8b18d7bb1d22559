package vm

// The parts of copying code and frames for templates that pygen cannot work out.

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

func (c *Code) relinkMore(copier *object.Copier) {
	if c.isInherited, c.caches = true, nil; !copier.IsFreezing() {
		c.makeCaches(copier.Thread(), c.sites())
	}
	consts := c.madeConstants()
	if !slices.ContainsFunc(consts, func(v object.Value) bool { return !v.IsShared() }) {
		return
	}
	consts = object.CloneSlice(copier, consts)
	for i, v := range consts {
		consts[i] = copier.Value(v)
	}
	c.setConstants(consts)
}

// A generator's frame is part of it until it finishes. After that nothing leads from one to the other.
func fillFrameSlots(s *object.Slots) {
	s.Container = func(self object.Value) object.Value {
		if g := object.Unchecked[Frame](self).generator; g != nil {
			return g.Value()
		}
		return object.Null
	}
}

func (g *resumable) relinkMore(c *object.Copier) {
	if g.status == finished {
		g.frame = Frame{code: object.Counterpart(c, g.frame.code)}
		return
	}
	c.Value(g.frame.generator.frame.Value())
	g.frame.Relink(c)
}

func (f *Frame) relinkMore(c *object.Copier) {
	if f.stack != nil {
		c.Refuse("running")
		return
	}
	if f.regs = object.CloneSlice(c, f.regs); f.fn == nil {
		return
	}
	locals := f.code.locals
	for i, v := range f.regs[:locals] {
		f.regs[i] = c.Value(v)
	}
	live, stale := f.liveSlots()
	for i, v := range f.regs[locals:] {
		if i < live && stale&(1<<uint(i)) == 0 {
			f.regs[locals+i] = c.Value(v)
		} else if !v.IsNull() {
			f.regs[locals+i] = object.None
		}
	}
}

// Bequeath implements object.CallStack.
func (s *stack) Bequeath(c *object.Copier) {
	if s.hooks != [len(s.hooks)]object.Value{} {
		heir := stackOf(c.Thread())
		heir.hooks = [...]object.Value{c.Value(s.hooks[TraceHook]), c.Value(s.hooks[ProfileHook])}
		heir.chooseCallPath(c.Thread())
	}
}
