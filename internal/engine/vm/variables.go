package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

// cellIn returns v as a cell, or nil. v may be null.
func cellIn(v object.Value) *object.Cell {
	if v.IsNull() || !v.Is(object.CellType) {
		return nil
	}
	return object.Unchecked[object.Cell](v)
}

func nameError(t *object.Thread, class *object.Type, name *object.Str, format string) error {
	err := t.Errorf(class, format, name)
	if e, ok := object.AsNameErrorObject(t.Exception(err).Value()); ok && class == object.NameError {
		e.Name = name.Value()
	}
	return err
}

func undefined(t *object.Thread, name *object.Str) error {
	return nameError(t, object.NameError, name, "name '%s' is not defined")
}

// unbound reports that a local has no value.
func (f *Frame) unbound(t *object.Thread, local int) error {
	name := f.code.localNames()[local]
	if f.code.source().LocalKinds[local]&bytecode.KindFree != 0 {
		return nameError(t, object.NameError, name,
			"cannot access free variable '%s' where it is not associated with a value in enclosing scope")
	}
	return nameError(t, object.UnboundLocalError, name, "cannot access local variable '%s' where it is not associated with a value")
}

// loadGlobal finds a global or built-in name, and fills the cache if both namespaces are plain dicts.
func (f *Frame) loadGlobal(t *object.Thread, at site) (object.Value, error) {
	globals, builtins, c, name := f.fn.Globals, f.fn.builtinDict, at.cache(), at.name()
	if globals.Type() == object.DictType {
		if position := globals.FindStr(name); position >= 0 {
			*c = cache{^globals.Stamp(t), refTo(globals.ValueSlot(position)), object.Null}
			return *c.ref.slot(), nil
		}
		if position := builtins.FindStr(name); position >= 0 {
			*c = cache{^globals.Stamp(t), refTo(builtins.ValueSlot(position)), object.Int(int64(builtins.Stamp(t)))}
			return *c.ref.slot(), nil
		}
	}
	return findName(t, name, globals.Value(), f.fn.builtins())
}

// findName returns what the first of some mappings has under name.
func findName(t *object.Thread, name *object.Str, namespaces ...object.Value) (object.Value, error) {
	for _, namespace := range namespaces {
		if v, err := t.LookupItem(namespace, name.Value()); !v.IsNull() || err != nil {
			return v, err
		}
	}
	return object.Null, undefined(t, name)
}

// storeGlobal stores a global, and fills the cache. Only a store by name heeds the __setitem__ of a subclass of dict.
func (f *Frame) storeGlobal(t *object.Thread, at site, v object.Value, byName bool) error {
	globals, name := f.fn.Globals, at.name()
	plain := globals.Type() == object.DictType
	switch position := globals.FindStr(name); {
	case plain && position >= 0:
		*at.cache() = cache{^globals.Stamp(t), refTo(globals.ValueSlot(position)), object.Null}
		storeOver(t, globals.ValueSlot(position), v)
	case plain || !byName:
		globals.SetStr(t, t.InternName(name), v)
	default:
		return t.SetItem(globals.Value(), t.InternName(name).Value(), v)
	}
	return nil
}

func (f *Frame) loadName(t *object.Thread, name *object.Str) (object.Value, error) {
	namespace, err := f.localNamespace(t)
	if err != nil {
		return object.Null, err
	}
	if v, err := t.LookupItem(namespace, name.Value()); !v.IsNull() || err != nil {
		return v, err
	}
	if v := f.fn.Globals.GetStr(name); !v.IsNull() {
		return v, nil
	}
	return findName(t, name, f.fn.builtins())
}

func (f *Frame) storeName(t *object.Thread, at site, v object.Value) error {
	namespace, err := f.localNamespace(t)
	if err != nil {
		return err
	}
	name := at.name()
	if namespace.Is(object.DictType) {
		if d := object.Unchecked[object.Dict](namespace); d.FindStr(name) >= 0 { // only a new key need be interned
			return d.Set(t, name.Value(), v)
		}
	}
	return setItem(t, namespace, t.InternName(name).Value(), v)
}

// runVariableOp runs the Stack instructions on variables and attributes.
func (f *Frame) runVariableOp(t *object.Thread, op bytecode.Op, arg int, slots []object.Value) error {
	body := f.code.body.parts()
	switch op {
	case bytecode.DeleteAttr:
		return t.SetAttr(slots[0], body.names[arg], object.Null)
	case bytecode.DeleteGlobal:
		return f.deleteGlobal(t, body.names[arg])
	case bytecode.DeleteName:
		namespace, err := f.localNamespace(t)
		if err == nil && namespace == f.fn.Globals.Value() && namespace.Is(object.DictType) {
			return f.deleteGlobal(t, body.names[arg])
		}
		if err == nil && t.DelItem(namespace, body.names[arg].Value()) != nil {
			return undefined(t, body.names[arg])
		}
		return err
	case bytecode.DeleteDeref:
		cell := cellIn(f.regs[arg])
		if cell == nil || cell.Contents.IsNull() {
			return f.unbound(t, arg)
		}
		storeOver(t, &cell.Contents, object.Null)
	case bytecode.LoadLocals:
		return store(&slots[0])(f.localNamespace(t))
	case bytecode.LoadFromDictOrGlobals:
		return store(&slots[0])(findName(t, body.names[arg], slots[0], f.fn.Globals.Value(), f.fn.builtins()))
	case bytecode.LoadFromDictOrDeref:
		v, err := t.LookupItem(slots[0], body.locals[arg].Value())
		if cell := cellIn(f.regs[arg]); cell != nil {
			v = v.Or(cell.Contents)
		}
		if v.IsNull() && err == nil {
			err = f.unbound(t, arg)
		}
		return store(&slots[0])(v, err)
	case bytecode.LoadBuildClass:
		v, err := t.LookupItem(f.fn.builtins(), names.__build_class__.Value())
		if v.IsNull() && err == nil {
			err = t.Errorf(object.NameError, "__build_class__ not found")
		}
		return store(&slots[0])(v, err)
	case bytecode.SetupAnnotations:
		return f.setUpAnnotations(t)
	}
	return nil
}

func (f *Frame) deleteGlobal(t *object.Thread, name *object.Str) error {
	old := f.fn.Globals.PopStr(name)
	if old.IsNull() {
		return undefined(t, name)
	}
	storeOver(t, &old, object.Null)
	return nil
}

func (f *Frame) setUpAnnotations(t *object.Thread) error {
	namespace, err := f.localNamespace(t)
	if err != nil {
		return err
	}
	if v, err := t.LookupItem(namespace, names.__annotations__.Value()); !v.IsNull() || err != nil {
		return err
	}
	return t.SetItem(namespace, names.__annotations__.Value(), t.NewDict().Value())
}

// loadSuperAttr replaces super, the class and self with an attribute, and for a method call self or null.
func (f *Frame) loadSuperAttr(t *object.Thread, arg int, slots []object.Value) error {
	name, forCall, explicit := f.code.name(arg>>2), arg&1 != 0, arg&2 != 0
	class, isClass := object.AsType(slots[1])
	var attr, self object.Value
	var unbound bool
	var err error
	switch {
	case slots[0] == object.SuperType.Value() && isClass && forCall:
		if attr, unbound, err = t.SuperMethod(class, slots[2], name); unbound {
			self = slots[2]
		}
	case slots[0] == object.SuperType.Value() && isClass:
		attr, err = t.SuperAttr(class, slots[2], name)
	default:
		args := slots[1:3]
		if !explicit {
			args = nil
		}
		if attr, err = t.Call(slots[0], args...); err == nil {
			slots[0] = attr // keeps it reachable
			attr, err = t.GetAttr(attr, name)
		}
	}
	if err == nil {
		slots[0], slots[1] = attr, self
	}
	return err
}
