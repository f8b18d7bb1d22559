package builtins

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

//py:function __build_class__(*args, **kwds)
//py:doc Run a class statement: __build_class__(func, name, /, *bases, [metaclass], **kwds).
func buildClass(t *object.Thread, args []object.Value, keywords *object.Dict) (object.Value, error) {
	if len(args) < 2 {
		return object.Null, t.TypeErrorf("__build_class__: not enough arguments")
	}
	body, isFunction := vm.AsFunction(args[0])
	name, written := args[1], t.NewTuple(args[2:]...)
	switch {
	case !isFunction:
		return object.Null, t.TypeErrorf("__build_class__: func must be a function")
	case !name.IsA(object.StrType):
		return object.Null, t.TypeErrorf("__build_class__: name is not a string")
	}
	defer t.Release(t.Hold(written.Value()))
	bases, err := resolveBases(t, written)
	if err != nil {
		return object.Null, err
	}
	t.Hold(bases.Value())
	meta, err := chooseMetaclass(t, bases, keywords)
	if err != nil {
		return object.Null, err
	}
	namespace, err := prepareNamespace(t, meta, name, bases, keywords)
	if err != nil {
		return object.Null, err
	}
	t.Hold(namespace)
	cell, err := vm.BuildClassBody(t, body, namespace)
	if err == nil && bases != written {
		err = t.SetItem(namespace, names.__orig_bases__.Value(), written.Value())
	}
	if err != nil {
		return object.Null, err
	}
	t.Hold(cell)
	class, err := t.CallDict(meta, []object.Value{name, bases.Value(), namespace}, keywords)
	if err != nil {
		return object.Null, err
	}
	return class, checkClassCell(t, cell, name, class)
}

// resolveBases replaces each base that is not a class with its __mro_entries__. It returns written if none has any.
func resolveBases(t *object.Thread, written *object.Tuple) (*object.Tuple, error) {
	resolved, changed := t.NewList(nil), false
	defer t.Release(t.Hold(resolved.Value()))
	for _, base := range written.Items {
		var entries object.Value
		var err error
		if _, isClass := object.AsType(base); !isClass {
			entries, err = t.LookupAttr(base, names.__mro_entries__)
		}
		if entries.IsNull() && err == nil {
			resolved.Append(t, base)
			continue
		}
		if err == nil {
			entries, err = t.Call(entries, written.Value())
		}
		if err != nil {
			return nil, err
		}
		tuple, ok := object.AsTuple(entries)
		if !ok {
			return nil, t.TypeErrorf("__mro_entries__ must return a tuple")
		}
		if err := resolved.AppendAll(t, tuple.Items); err != nil {
			return nil, err
		}
		changed = true
	}
	if !changed {
		return written, nil
	}
	return t.NewTuple(resolved.Items...), nil
}

// chooseMetaclass takes the metaclass out of keywords, or derives it from the bases.
func chooseMetaclass(t *object.Thread, bases *object.Tuple, keywords *object.Dict) (object.Value, error) {
	meta := object.TypeType.Value()
	if len(bases.Items) > 0 {
		meta = bases.Items[0].Type().Value()
	}
	if keywords != nil {
		meta = keywords.PopStr(names.metaclass).Or(meta)
	}
	class, ok := object.AsType(meta)
	if !ok {
		return meta, nil
	}
	winner, err := t.CalculateMetaclass(class, bases.Items)
	if err != nil {
		return object.Null, err
	}
	return winner.Value(), nil
}

func prepareNamespace(t *object.Thread, meta, name object.Value, bases *object.Tuple, keywords *object.Dict) (object.Value, error) {
	var prepare object.Value
	var err error
	if meta != object.TypeType.Value() {
		prepare, err = t.LookupAttr(meta, names.__prepare__)
	}
	if prepare.IsNull() {
		return t.NewDict().Value(), err
	}
	namespace, err := t.CallDict(prepare, []object.Value{name, bases.Value()}, keywords)
	if err != nil || namespace.Type().Slots.GetItem != nil {
		return namespace, err
	}
	owner := "<metaclass>"
	if class, ok := object.AsType(meta); ok {
		owner = class.Name
	}
	return object.Null, t.TypeErrorf("%s.__prepare__() must return a mapping, not %s", owner, namespace.TypeName())
}

// checkClassCell makes sure that super() will find the new class.
func checkClassCell(t *object.Thread, v, name, class object.Value) error {
	cell, ok := object.AsCell(v)
	switch {
	case !ok || !class.IsA(object.TypeType) || cell.Contents == class:
		return nil
	case cell.Contents.IsNull():
		return t.Errorf(object.RuntimeError, "__class__ not set defining %s as %s. Was __classcell__ propagated to type.__new__?", name, class)
	}
	return t.TypeErrorf("__class__ set to %s defining %s as %s", cell.Contents, name, class)
}
