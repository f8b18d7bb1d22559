package object

// The parts of copying the built-in types that pygen cannot work out.

import (
	"math/big"
	"slices"
)

func (k *hashedKey) relinkMore(c *Copier) {
	if k.head != nil && !isTag(k.head) {
		k.head = c.Value(Value{head: k.head}).head
	}
}

func (l *List) relinkMore(c *Copier) {
	l.Items, l.skipped = CloneSlice(c, slices.Clip(l.Items)), 0
	for i, item := range l.Items {
		l.Items[i] = c.Value(item)
	}
}

func (it *DictIterator) relinkMore(c *Copier) {
	if c.freezer != nil && it.dict != nil && !it.dict.IsShared() {
		c.freezer.objects[it.dict.id].isIterated = true
	}
}

// The number may lie in the allocation of its original.
func (n *BoxedInt) relinkMore(c *Copier) {
	if n.big != nil && c.IsFreezing() {
		n.big = new(big.Int).Set(n.big)
		c.t.Charge(SliceSize(n.big.Bits()))
	}
}

func (l *weakLink) relinkMore(c *Copier) { l.target = c.Weak(l.target) }

func (m *MemoryView) relinkMore(c *Copier) {
	if owner := Unchecked[MemoryView](c.Original()).owner; owner.IsNull() || !owner.Type().HasLayout(BytesType) {
		m.memory = c.Bytes(m.memory)
	}
}

func (p *bufferPin) relinkMore(c *Copier) {
	if p.passedOn != nil || p.claims != nil && p.claims.Load() > 0 {
		c.Refuse("memory that another interpreter shares")
	}
	p.claims, p.mayBeHeld = nil, false
}

func (s *codecState) relinkMore(c *Copier) { s.registry = s.registry.Map(c.Value) }

func (typ *Type) relinkMore(c *Copier) {
	original, in := Unchecked[Type](c.Original()), c.t.Interp
	typ.version, typ.unsettled = in.nextVersion(), nil
	typ.Flags &^= flagOwnOperators // so it copies them before it changes them
	if c.IsFreezing() {
		if typ.subclasses = c.weakClasses(original.subclasses); typ.Slots.Operators != original.builtInBase().Slots.Operators {
			typ.Slots.ownOperators()
		}
		return
	}
	if len(original.subclasses) > 0 {
		typ.unsettled = original
	}
	in.classes = append(in.classes, typ)
	if typ.joinBases(); typ.Has(flagCustomMRO) {
		typ.joinAncestors()
	}
}

// A function that the embedding program supplied is a right, which no copy may inherit.
func (b *Builtin) relinkMore(c *Copier) {
	if !b.Def.IsHosted {
		return
	}
	module := ""
	if m, ok := Unchecked[Builtin](c.Original()).module(); ok && m.def != nil {
		module = m.def.Name
	}
	b.Def = standIn(module, b.Def.Name, b.Def.Signature, b.Def.Doc)
}

// standIn returns a function that calls the one with its name in the caller's own module.
func standIn(module, name, signature, doc string) *FuncDef {
	call := func(t *Thread, self Value, args []Value, keywords *Tuple) (Value, error) {
		if def := t.Interp.Importer.Native(module); def != nil {
			if i := slices.IndexFunc(def.Functions, func(fn FuncDef) bool { return fn.Name == name }); i >= 0 {
				return def.Functions[i].Call(t, self, args, keywords)
			}
		}
		if module == "" {
			return Null, t.Errorf(RuntimeError, "this Go function was given to a template's interpreter, and its copies cannot call it")
		}
		return Null, t.Errorf(RuntimeError, "%s.%s() was imported in a template, and this interpreter has no such Go function", module, name)
	}
	return &FuncDef{Name: name, Signature: signature, Doc: doc, Kind: KindFunction, Call: call}
}

func (m *Module) relinkMore(*Copier) {
	if m.def != nil && m.def.IsHosted() && !m.executed {
		m.def = nil
	}
}

// Rebind makes a hosted module that came from an image the module def, which is nil if the interpreter has none by that name.
// Its functions need no change, since they are looked up when they are called.
func (m *Module) Rebind(t *Thread, def *ModuleDef) error {
	if m.def == def {
		return nil
	}
	dict := m.Dict(t)
	for _, name := range m.def.Values {
		dict.PopStr(name)
	}
	if def == nil {
		return nil
	}
	m.def, m.executed, m.isBlank = def, false, true
	return m.Exec(t)
}

// Definition returns that of a native module, or nil.
func (m *Module) Definition() *ModuleDef { return m.def }
