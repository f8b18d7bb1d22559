package builtins

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

//py:function len(obj, /)
//py:doc Return the number of items in obj.
func length(t *object.Thread, v object.Value) (int, error) { return t.Len(v) }

//py:function isinstance(obj, class_or_tuple, /)
//py:doc Tell whether obj is an instance of a class, or of any in a tuple or union.
func isInstance(t *object.Thread, v, class object.Value) (bool, error) { return t.IsInstance(v, class) }

//py:function issubclass(cls, class_or_tuple, /)
//py:doc Tell whether cls derives from a class, or from any in a tuple or union.
func isSubclass(t *object.Thread, derived, class object.Value) (bool, error) {
	return t.IsSubclass(derived, class)
}

//py:function callable(obj, /)
//py:doc Tell whether obj can be called.
func callable(v object.Value) bool { return v.IsCallable() }

//py:function id(obj, /)
//py:doc Return a number that no other living object of this interpreter has.
func id(t *object.Thread, v object.Value) object.Value { return t.ID(v) }

//py:function hash(obj, /)
//py:doc Return the hash of obj. Objects that are equal have the same hash.
func hash(t *object.Thread, v object.Value) (int64, error) { return t.Hash(v) }

//py:function getattr(object, name, default=?, /)
//py:doc Return the named attribute, or default, if given, when there is none.
func getAttr(t *object.Thread, v, nameValue, fallback object.Value) (object.Value, error) {
	name, err := t.AttrName(nameValue)
	switch {
	case err != nil:
		return object.Null, err
	case fallback.IsNull():
		return t.GetAttr(v, name)
	}
	attr, err := t.LookupAttr(v, name)
	return attr.Or(fallback), err
}

//py:function hasattr(obj, name, /)
//py:doc Tell whether getting the named attribute succeeds.
func hasAttr(t *object.Thread, v, nameValue object.Value) (bool, error) {
	name, err := t.AttrName(nameValue)
	if err != nil {
		return false, err
	}
	attr, err := t.LookupAttr(v, name)
	return !attr.IsNull(), err
}

//py:function setattr(obj, name, value, /)
//py:doc Set the named attribute.
func setAttr(t *object.Thread, v, nameValue, value object.Value) error {
	name, err := t.AttrName(nameValue)
	if err != nil {
		return err
	}
	return t.SetAttr(v, name, value)
}

//py:function delattr(obj, name, /)
//py:doc Delete the named attribute.
func delAttr(t *object.Thread, v, name object.Value) error { return setAttr(t, v, name, object.Null) }

//py:function globals()
//py:doc Return the dict that holds the caller's global variables.
func globals(t *object.Thread) *object.Dict { return t.Globals() }

//py:function locals()
//py:doc Return a mapping of the caller's local variables. In a function it is a snapshot.
func locals(t *object.Thread) (object.Value, error) {
	frame := vm.CurrentFrame(t, 0)
	if frame == nil {
		return object.Null, t.Errorf(object.SystemError, "frame does not exist")
	}
	return frame.Locals(t)
}

//py:function vars(object=?, /)
//py:doc Return the __dict__ of object, or without one the caller's locals.
func vars(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsNull() {
		return locals(t)
	}
	dict, err := t.LookupAttr(v, names.__dict__)
	if dict.IsNull() && err == nil {
		err = t.TypeErrorf("vars() argument must have __dict__ attribute")
	}
	return dict, err
}

//py:function dir(object=?, /)
//py:doc Return the sorted names of the attributes of object, or without one of the caller's locals.
func dir(t *object.Thread, v object.Value) (*object.List, error) {
	if !v.IsNull() {
		return t.Dir(v)
	}
	keys, err := locals(t)
	if err == nil {
		keys, err = t.CallMethod(keys, names.keys)
	}
	if err != nil {
		return nil, err
	}
	return sorted(t, keys, object.None, false)
}

//py:function __import__(name, globals=None, locals=None, fromlist=(), level=0)
//py:doc Import a module, as the import statement does. Prefer importlib.import_module.
func importModule(t *object.Thread, nameValue, globals, _, fromList object.Value, level int32) (object.Value, error) {
	name, ok := object.AsStr(nameValue)
	if !ok {
		return object.Null, t.TypeErrorf("module name must be a string")
	}
	if globals.IsNone() {
		globals = object.Null
	}
	return t.Interp.Importer.Import(t, name, globals, fromList, int(level))
}

//py:function breakpoint(*args, **kws)
//py:doc Call sys.breakpointhook, which enters the debugger.
func breakpoint(t *object.Thread, args object.Args) (object.Value, error) {
	hook, err := sysAttr(t, names.breakpointhook)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(hook))
	return t.CallVector(hook, args.Values, args.Keywords)
}
