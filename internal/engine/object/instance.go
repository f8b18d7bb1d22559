package object

import (
	"fmt"
	"strings"
)

// Instance is an instance of object, or of a class with no other built-in ancestor.
//
//py:type object var=ObjectType subclassable
//py:doc The base of all classes. Its own instances have no attributes.
type Instance struct{ Header }

//py:new object(*args, **kwargs)
func objectNew(t *Thread, cls *Type, args Args) (Value, error) {
	switch hasArgs := len(args.Values) > 0; {
	case hasArgs && !cls.Has(flagObjectNew):
		return Null, t.TypeErrorf("object.__new__() takes exactly one argument (the type to instantiate)")
	case hasArgs && cls.Slots.Init == nil:
		return Null, t.TypeErrorf("%s() takes no arguments", cls.Name)
	case cls.Has(FlagAbstract):
		return Null, cls.abstractError(t)
	}
	return t.NewInstance(cls), nil
}

func (typ *Type) abstractError(t *Thread) error {
	methods, err := t.sortedList(typ.dict.GetStr(names.__abstractmethods__).Or(EmptyTuple.Value()))
	if err != nil {
		return err
	}
	quoted := make([]string, len(methods.Items))
	for i, method := range methods.Items {
		name, ok := AsStr(method)
		if !ok {
			return t.TypeErrorf("sequence item %d: expected str instance, %s found", i, method.TypeName())
		}
		quoted[i] = "'" + name.text + "'"
	}
	noun := "method"
	if len(quoted) > 1 {
		noun = "methods"
	}
	return t.TypeErrorf("Can't instantiate abstract class %s without an implementation for abstract %s %s",
		typ.Name, noun, strings.Join(quoted, ", "))
}

// objectInit is object.__init__, which tolerates arguments only if they were meant for an overridden __new__.
func objectInit(t *Thread, self Value, args []Value) error {
	const complaint = "%s.__init__() takes exactly one argument (the instance to initialize)"
	switch typ := self.Type(); {
	case len(args) == 0:
	case typ.Slots.Init != nil:
		return t.TypeErrorf(complaint, "object")
	case typ.Has(flagObjectNew):
		return t.TypeErrorf(complaint, typ.Name)
	}
	return nil
}

//py:slot object.Repr
func objectRepr(t *Thread, self Value) string {
	return fmt.Sprintf("<%s object at %#x>", self.Type().reprName(), t.Address(self))
}

//py:slot object.Str
func objectStr(t *Thread, self Value) (Value, error) { return self.Type().Slots.Repr(t, self) }

//py:slot object.Hash
func objectHash(t *Thread, self Value) int64 { return t.IdentityHash(self) }

//py:slot object.Compare
func objectCompare(t *Thread, self, other Value, op CompareOp) (Value, error) {
	switch {
	case op == OpEq && self == other:
		return True, nil
	case op != OpNe:
		return NotImplemented, nil
	}
	result, err := self.Type().Slots.Compare(t, self, other, OpEq)
	if err != nil || result.IsNotImplemented() {
		return result, err
	}
	equal, err := t.Truth(result)
	return valueUnless(Bool(!equal), err)
}

//py:method object.__format__(format_spec, /)
//py:doc Return str(self). The format specification must be empty.
func objectFormat(t *Thread, self Value, spec string) (*Str, error) {
	if spec != "" {
		return nil, t.TypeErrorf("unsupported format string passed to %s.__format__", self.TypeName())
	}
	return t.Str(self)
}

//py:method object.__sizeof__()
//py:doc Return the size of the object in bytes, without what it refers to.
func objectSizeOf(self Value) int { return self.Type().basicSize() }

//py:classmethod object.__init_subclass__()
//py:doc Called when a subclass has been made. It does nothing unless overridden.
func objectInitSubclass(t *Thread, cls *Type, args Args) error {
	switch {
	case len(args.Values) > len(args.Positional()):
		return t.TypeErrorf("%s.__init_subclass__() takes no keyword arguments", cls.QualName())
	case len(args.Values) > 0:
		return t.TypeErrorf("%s.__init_subclass__() takes no arguments (%d given)", cls.QualName(), len(args.Values))
	}
	return nil
}

//py:classmethod object.__subclasshook__(object, /)
//py:doc Let an abstract class decide issubclass(); NotImplemented leaves it to the usual rules.
func objectSubclassHook(_, _ Value) Value { return NotImplemented }

//py:getter object.__class__
func objectClass(self Value) *Type { return self.Type() }

//py:setter object.__class__
func objectSetClass(t *Thread, self, value Value) error {
	if value.IsNull() {
		return t.TypeErrorf("can't delete __class__ attribute")
	}
	cls, ok := AsType(value)
	if !ok {
		return t.TypeErrorf("__class__ must be set to a class, not '%s' object", value.TypeName())
	}
	if err := t.Audit("object.__setattr__", self, names.__class__.Value(), value); err != nil {
		return err
	}
	old := self.Type()
	if (old.IsShared() || cls.IsShared()) && (old.native != ModuleType || cls.native != ModuleType) {
		return t.TypeErrorf("__class__ assignment only supported for mutable types or ModuleType subclasses")
	}
	if !old.isLaidOutLike(cls) {
		return t.TypeErrorf("__class__ assignment: '%s' object layout differs from '%s'", cls.Name, old.Name)
	}
	if old.Has(FlagDict) && self.Attrs().shape != nil {
		t.InstanceDict(self) // a shape belongs to one class
	}
	self.head.typ = cls
	if class, ok := AsType(self); ok {
		class.Modified()
	}
	if cls.Slots.Finalize != nil {
		t.trackInstance(self)
	}
	return nil
}

// instanceDict gets __dict__. A class that mixes in a plain one may inherit it from there, whatever its layout.
func instanceDict(t *Thread, self Value) (Value, error) {
	switch typ := self.Type(); {
	case typ.native == TypeType:
		return Unchecked[Type](self).dictProxy(t), nil
	case typ.native == ModuleType:
		d, err := Unchecked[Module](self).CompleteDict(t)
		if err != nil {
			return Null, err
		}
		return d.Value(), nil
	case !typ.Has(FlagDict):
		return Null, t.Errorf(AttributeError, "This object has no __dict__")
	}
	return t.InstanceDict(self).Value(), nil
}

func replaceInstanceDict(t *Thread, self, value Value) error {
	switch typ := self.Type(); {
	case typ.native == ModuleType:
		return t.Errorf(AttributeError, "readonly attribute")
	case !typ.Has(FlagDict):
		return t.Errorf(AttributeError, "attribute '__dict__' of '%s' objects is not writable", typ.native.Name)
	case value.IsNull() && typ.builtInBase().Has(FlagDict):
		return t.TypeErrorf("cannot delete __dict__")
	case value.IsNull():
		value = t.NewDict().Value()
	}
	d, ok := AsDict(value)
	if !ok {
		return t.TypeErrorf("__dict__ must be set to a dictionary, not a '%s'", value.TypeName())
	}
	t.SetInstanceDict(self, d)
	return nil
}

func instanceWeakRef(t *Thread, self Value) (Value, error) {
	if links := t.Interp.Heap.weak.links[self.head]; len(links) > 0 {
		return links[0].Value(), nil
	}
	return None, nil
}
