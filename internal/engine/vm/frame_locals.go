package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

// localsProxy is a live view of a function's variables.
//
//py:type FrameLocalsProxy mapping
type localsProxy struct {
	object.Header
	frame *Frame
}

// hasVariables reports whether f_locals shows registers rather than a namespace, as it does in a
// function and inside an inlined comprehension.
func (f *Frame) hasVariables() bool {
	if f.code.Flags()&bytecode.FlagOptimized != 0 || f.state&constructing != 0 {
		return true
	}
	for i, kind := range f.code.source().LocalKinds {
		if kind&bytecode.KindHidden != 0 && !f.variable(i).IsNull() {
			return true
		}
	}
	return false
}

//py:getter f_locals
func (f *Frame) liveLocals(t *object.Thread) object.Value {
	if f.hasVariables() {
		return (&localsProxy{t.Header(localsProxyType), f}).Value()
	}
	return f.namespace.Or(f.fn.Globals.Value())
}

// Locals is locals(): a namespace itself, or a snapshot of variables.
func (f *Frame) Locals(t *object.Thread) (object.Value, error) {
	if !f.hasVariables() {
		return f.liveLocals(t), nil
	}
	snapshot := t.NewDict()
	return snapshot.Value(), f.copyVariables(t, snapshot)
}

func (f *Frame) copyVariables(t *object.Thread, into *object.Dict) error {
	for i, name := range f.code.localNames() {
		if v := *f.variable(i); !v.IsNull() {
			into.SetStr(t, name, v)
		}
	}
	if f.extras == nil || f.extras.locals == nil {
		return nil
	}
	return into.Update(t, f.extras.locals.Value())
}

//py:new FrameLocalsProxy(frame, /)
func newLocalsProxy(t *object.Thread, _ *object.Type, frame *Frame) *localsProxy {
	return &localsProxy{t.Header(localsProxyType), frame}
}

// find returns the variable that key names, or nil. A hidden variable can be read but not written.
func (p *localsProxy) find(t *object.Thread, key object.Value, reading bool) (*object.Value, error) {
	hash, err := t.Hash(key)
	if err != nil {
		return nil, err
	}
	body := p.frame.code.body.parts()
	for i, name := range body.locals {
		if name.Hash() != hash || reading && p.frame.variable(i).IsNull() || !reading && body.source.LocalKinds[i]&bytecode.KindHidden != 0 {
			continue
		}
		if equal, err := t.Equal(name.Value(), key); equal || err != nil {
			return p.frame.variable(i), err
		}
	}
	return nil, nil
}

func (p *localsProxy) others(t *object.Thread) *object.Dict {
	extras := p.frame.extra()
	if extras.locals == nil {
		extras.locals = t.NewDict()
	}
	return extras.locals
}

func (p *localsProxy) lookup(t *object.Thread, key object.Value) (object.Value, error) {
	switch variable, err := p.find(t, key, true); {
	case err != nil:
		return object.Null, err
	case variable != nil:
		return *variable, nil
	}
	return p.others(t).Get(t, key)
}

//py:slot GetItem
func (p *localsProxy) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	v, err := p.lookup(t, key)
	if v.IsNull() && err == nil {
		return v, t.KeyError(key)
	}
	return v, err
}

//py:slot Contains
func (p *localsProxy) contains(t *object.Thread, key object.Value) (bool, error) {
	v, err := p.lookup(t, key)
	return !v.IsNull(), err
}

//py:method get(key, default=None, /)
func (p *localsProxy) get(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	v, err := p.lookup(t, key)
	return v.Or(fallback), err
}

//py:slot SetItem
func (p *localsProxy) setItem(t *object.Thread, key, value object.Value) error {
	switch variable, err := p.find(t, key, false); {
	case err != nil:
		return err
	case variable != nil:
		*variable = value
		return nil
	}
	return p.others(t).Set(t, key, value)
}

//py:method setdefault(key, default=None, /)
func (p *localsProxy) setDefault(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	if v, err := p.lookup(t, key); !v.IsNull() || err != nil {
		return v, err
	}
	return fallback, p.setItem(t, key, fallback)
}

//py:method pop(key, default=?, /)
func (p *localsProxy) pop(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	switch variable, err := p.find(t, key, false); {
	case err != nil:
		return object.Null, err
	case variable != nil:
		return object.Null, t.ValueErrorf("cannot remove local variables from FrameLocalsProxy")
	}
	v, err := p.others(t).Pop(t, key)
	if v = v.Or(fallback); v.IsNull() && err == nil {
		err = t.KeyError(key)
	}
	return v, err
}

//py:slot DelItem
func (p *localsProxy) delItem(t *object.Thread, key object.Value) error {
	_, err := p.pop(t, key, object.Null)
	return err
}

//py:method copy()
func (p *localsProxy) snapshot(t *object.Thread) (*object.Dict, error) {
	d := t.NewDict()
	return d, p.frame.copyVariables(t, d)
}

// list returns what pick makes of each entry.
func (p *localsProxy) list(t *object.Thread, pick func(key, value object.Value) object.Value) (*object.List, error) {
	d, err := p.snapshot(t)
	list := t.NewList(nil)
	for key, value := range d.All() {
		list.Append(t, pick(key, value))
	}
	return list, err
}

//py:method keys()
func (p *localsProxy) keys(t *object.Thread) (*object.List, error) {
	return p.list(t, func(key, _ object.Value) object.Value { return key })
}

//py:method values()
func (p *localsProxy) values(t *object.Thread) (*object.List, error) {
	return p.list(t, func(_, value object.Value) object.Value { return value })
}

//py:method items()
func (p *localsProxy) items(t *object.Thread) (*object.List, error) {
	return p.list(t, func(key, value object.Value) object.Value { return t.Pack(key, value) })
}

//py:method __reversed__()
func (p *localsProxy) reversed(t *object.Thread) (*object.List, error) {
	keys, err := p.keys(t)
	if err == nil {
		_, err = t.CallMethod(keys.Value(), names.reverse)
	}
	return keys, err
}

//py:slot Iter
func (p *localsProxy) iter(t *object.Thread) (object.Value, error) {
	keys, err := p.keys(t)
	if err != nil {
		return object.Null, err
	}
	return t.Iter(keys.Value())
}

//py:slot Len
func (p *localsProxy) length(t *object.Thread) (int, error) {
	d, err := p.snapshot(t)
	return d.Len(), err
}

//py:slot Repr
func (p *localsProxy) repr(t *object.Thread) (string, error) {
	if !t.EnterRepr(p.Value()) {
		return "{...}", nil
	}
	defer t.LeaveRepr()
	d, err := p.snapshot(t)
	if err != nil {
		return "", err
	}
	defer t.Release(t.Hold(d.Value()))
	return t.ReprText(d.Value())
}

// asPlainDict returns v if it is a dict, a snapshot if it is a proxy, and otherwise nil.
func asPlainDict(t *object.Thread, v object.Value) (*object.Dict, error) {
	if p, ok := asLocalsProxy(v); ok {
		return p.snapshot(t)
	}
	d, _ := object.AsDict(v)
	return d, nil
}

//py:slot Compare
func (p *localsProxy) compare(t *object.Thread, v object.Value, op object.CompareOp) (object.Value, error) {
	if other, ok := asLocalsProxy(v); ok && op.IsEquality() {
		return object.Bool((other.frame == p.frame) == (op == object.OpEq)), nil
	}
	if !v.IsA(object.DictType) {
		return object.NotImplemented, nil
	}
	d, err := p.snapshot(t)
	if err != nil {
		return object.Null, err
	}
	return t.RichCompare(op, d.Value(), v)
}

//py:slot FrameLocalsProxy.Or symmetric
func mergeLocals(t *object.Thread, a, b object.Value) (object.Value, error) {
	merged := t.NewDict()
	for _, v := range []object.Value{a, b} {
		d, err := asPlainDict(t, v)
		if d == nil {
			return object.NotImplemented, nil
		}
		if err == nil {
			err = merged.Update(t, d.Value())
		}
		if err != nil {
			return object.Null, err
		}
	}
	return merged.Value(), nil
}

//py:slot IOr
func (p *localsProxy) merge(t *object.Thread, v object.Value) (object.Value, error) {
	d, err := asPlainDict(t, v)
	if d == nil || err != nil {
		return object.NotImplemented, err
	}
	for key, value := range d.All() {
		if err := p.setItem(t, key, value); err != nil {
			return object.Null, err
		}
	}
	return p.Value(), nil
}

//py:method update(other, /)
func (p *localsProxy) update(t *object.Thread, other object.Value) error {
	result, err := p.merge(t, other)
	if err == nil && result.IsNotImplemented() {
		return t.TypeErrorf("update() argument must be dict or another FrameLocalsProxy")
	}
	return err
}
