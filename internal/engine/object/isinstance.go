package object

// IsInstance is isinstance(v, cls).
func (t *Thread) IsInstance(v, cls Value) (bool, error) {
	switch {
	case v.head.typ.Value() == cls:
		return true, nil
	case cls.Is(TypeType):
		return Unchecked[Type](cls).hasInstance(t, v)
	}
	if choices, ok := classChoices(cls); ok {
		return t.anyClass(choices, v, (*Thread).IsInstance)
	}
	if verdict, err := t.CallSpecial(cls, names.__instancecheck__, v); !verdict.IsNull() || err != nil {
		return t.truthOf(verdict, err)
	}
	if err := t.checkClassLike(cls, "isinstance() arg 2 must be a type, a tuple of types, or a union"); err != nil {
		return false, err
	}
	claimed, err := t.LookupAttr(v, names.__class__)
	if claimed.IsNull() {
		return false, err
	}
	return t.reachesByBases(claimed, cls)
}

// IsInstanceOfHeld is isinstance with a tuple of the values that have been held since mark.
func (t *Thread) IsInstanceOfHeld(v Value, mark Mark) (bool, error) {
	return t.anyClass(t.heldSince(mark), v, (*Thread).IsInstance)
}

// IsSubclass is issubclass(derived, cls).
func (t *Thread) IsSubclass(derived, cls Value) (bool, error) {
	if cls.Is(TypeType) {
		return t.derivesFrom(derived, cls)
	}
	if choices, ok := classChoices(cls); ok {
		return t.anyClass(choices, derived, (*Thread).IsSubclass)
	}
	if verdict, err := t.CallSpecial(cls, names.__subclasscheck__, derived); !verdict.IsNull() || err != nil {
		return t.truthOf(verdict, err)
	}
	return t.derivesFrom(derived, cls)
}

func (t *Thread) truthOf(v Value, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	return t.Truth(v)
}

// classChoices returns the members of a tuple or a union.
func classChoices(cls Value) ([]Value, bool) {
	if tuple, ok := AsTuple(cls); ok {
		return tuple.Items, true
	}
	if cls.Is(UnionType) {
		return Unchecked[union](cls).args.Items, true
	}
	return nil, false
}

func (t *Thread) anyClass(classes []Value, v Value, test func(t *Thread, v, cls Value) (bool, error)) (bool, error) {
	if err := t.Poll(); err != nil {
		return false, err
	}
	if err := t.Enter(); err != nil {
		return false, err
	}
	defer t.Leave()
	for _, cls := range classes {
		if found, err := test(t, v, cls); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

//py:method __instancecheck__(instance, /)
//py:doc Say whether an object is an instance of the class.
func (typ *Type) hasInstance(t *Thread, v Value) (bool, error) {
	actual := v.head.typ
	if actual.IsSubtype(typ) {
		return true, nil
	}
	if !actual.mayDisguiseInstances() {
		return false, nil
	}
	claimed, err := t.LookupAttr(v, names.__class__)
	class, ok := AsType(claimed.Or(None))
	return ok && class.IsSubtype(typ), err
}

// mayDisguiseInstances reports whether the __class__ of an instance can be anything but typ.
func (typ *Type) mayDisguiseInstances() bool {
	switch {
	case typ.Slots.GetAttr != nil:
		return typ != TypeType
	case typ.static != nil:
		return false
	}
	getter, ok := AsGetterDescriptor(typ.Lookup(names.__class__).Or(None))
	return !ok || getter.Owner != ObjectType
}

//py:method __subclasscheck__(subclass, /)
//py:doc Say whether a class derives from this one.
func (typ *Type) hasSubclass(t *Thread, derived Value) (bool, error) {
	return t.derivesFrom(derived, typ.Value())
}

// derivesFrom is issubclass without __subclasscheck__. Anything with a tuple for __bases__ counts as a class.
func (t *Thread) derivesFrom(derived, cls Value) (bool, error) {
	if sub, ok := AsType(derived); ok {
		if base, ok := AsType(cls); ok {
			return sub == base || sub.IsSubtype(base), nil
		}
	}
	if err := t.checkClassLike(derived, "issubclass() arg 1 must be a class"); err != nil {
		return false, err
	}
	if err := t.checkClassLike(cls, "issubclass() arg 2 must be a class, a tuple of classes, or a union"); err != nil {
		return false, err
	}
	return t.reachesByBases(derived, cls)
}

// claimedBases returns v.__bases__ if that is a tuple, and otherwise nil.
func (t *Thread) claimedBases(v Value) (*Tuple, error) {
	bases, err := t.LookupAttr(v, names.__bases__)
	tuple, _ := AsTuple(bases.Or(None))
	return tuple, err
}

func (t *Thread) checkClassLike(v Value, complaint string) error {
	bases, err := t.claimedBases(v)
	if bases == nil && err == nil {
		return t.TypeErrorf("%s", complaint)
	}
	return err
}

func (t *Thread) reachesByBases(derived, cls Value) (bool, error) {
	if derived == cls {
		return true, nil
	}
	bases, err := t.claimedBases(derived)
	if bases == nil {
		return false, err
	}
	defer t.Release(t.Hold(bases.Value()))
	return t.anyClass(bases.Items, cls, func(t *Thread, cls, base Value) (bool, error) { return t.reachesByBases(base, cls) })
}
