package object

// union is a choice of types, such as int | str.
//
//py:type typing.Union var=UnionType weakref
//py:doc A choice of types: Union[X, Y], or X | Y, stands for either X or Y.
type union struct {
	Header
	args       *Tuple `py:"__args__"`
	hashable   *Set   // those of args that could be hashed when the union was made
	unhashable *List  // the others
	parameters *Tuple // nil until asked for
}

// IsUnionable reports whether v can be an operand of | without the typing module's having a say.
func (v Value) IsUnionable() bool {
	typ := v.Type()
	return v.IsNone() || typ == UnionType || typ.native == TypeType || typ.native == GenericAliasType
}

// CheckTypeArgument returns v as the argument of a generic type: None becomes its class, and a str a
// forward reference. complaint starts the message of the TypeError for what cannot be one.
func (t *Thread) CheckTypeArgument(v Value, complaint string) (Value, error) {
	switch {
	case v.IsNone():
		return NoneType.Value(), nil
	case v.IsShared() && v.IsUnionable():
		return v, nil
	}
	return t.CallImported("typing", names._type_check, v, t.Text(complaint))
}

// NewUnion returns the union of members, which is the member itself if only one is distinct.
func (t *Thread) NewUnion(members ...Value) (Value, error) { return t.unite(members, false) }

func (t *Thread) unite(members []Value, isChecked bool) (Value, error) {
	u := &union{Header: t.Header(UnionType), hashable: t.NewSet(), unhashable: t.NewList(nil)}
	distinct := t.NewList(nil)
	defer t.Release(t.Hold(u.Value(), distinct.Value()))
	t.Hold(members...)
	for _, member := range members {
		var err error
		switch {
		case member.IsNone():
			member = NoneType.Value()
		case isChecked && !member.IsUnionable():
			if member, err = t.CheckTypeArgument(member, "Union[arg, ...]: each arg must be a type."); err != nil {
				return Null, err
			}
			t.Hold(member)
		}
		if nested, ok := asUnion(member); ok {
			err = u.admit(t, distinct, nested.args.Items...)
		} else {
			err = u.admit(t, distinct, member)
		}
		if err != nil {
			return Null, err
		}
	}
	switch len(distinct.Items) {
	case 0:
		return Null, t.TypeErrorf("Cannot take a Union of no types.")
	case 1:
		return distinct.Items[0], nil
	}
	u.args = t.NewTuple(distinct.Items...)
	return u.Value(), nil
}

// admit appends to distinct those of members that the union being made does not have yet.
func (u *union) admit(t *Thread, distinct *List, members ...Value) error {
	for _, member := range members {
		_, err := t.Hash(member)
		if Matches(err, ExceptionType) {
			var isKnown bool
			if isKnown, err = t.Contains(u.unhashable.Value(), member); !isKnown {
				u.unhashable.Append(t, member)
			}
		} else if err == nil {
			err = u.hashable.Add(t, member)
		}
		if err != nil {
			return err
		}
		if u.hashable.Len()+len(u.unhashable.Items) > len(distinct.Items) {
			distinct.Append(t, member)
		}
	}
	return nil
}

//py:slot type.Or GenericAlias.Or symmetric
func unionOfTypes(t *Thread, a, b Value) (Value, error) {
	if !a.IsUnionable() || !b.IsUnionable() {
		return NotImplemented, nil
	}
	return t.NewUnion(a, b)
}

//py:slot Union.Or symmetric
func unionOr(t *Thread, a, b Value) (Value, error) { return t.unite([]Value{a, b}, true) }

//py:classmethod Union.__class_getitem__(args, /)
func unionSubscript(t *Thread, _, key Value) (Value, error) {
	return t.unite(t.subscriptTuple(key).Items, true)
}

//py:slot GetItem
func (u *union) getItem(t *Thread, key Value) (Value, error) {
	args, err := t.substitute(u.Value(), u.args, &u.parameters, key)
	if err != nil {
		return Null, err
	}
	return t.unite(args.Items, true)
}

//py:getter __parameters__
func (u *union) getParameters(t *Thread) (*Tuple, error) {
	return t.typeParameters(u.args, &u.parameters)
}

//py:getter __name__
//py:getter __qualname__
func (*union) name() *Str { return names.Union }

//py:getter __origin__
func (*union) origin() *Type { return UnionType }

//py:slot Repr
func (u *union) repr(t *Thread) (string, error) { return t.JoinTypeReprs(u.args.Items, " | ") }

//py:slot Hash
func (u *union) hash(t *Thread) (int64, error) {
	if n := len(u.unhashable.Items); n > 0 {
		if _, err := t.Hash(t.Pack(u.unhashable.Items...)); err != nil {
			return 0, err
		}
		return 0, t.TypeErrorf("union contains %s", Plural(n, "unhashable element"))
	}
	members, err := t.Call(FrozenSetType.Value(), u.hashable.Value())
	if err != nil {
		return 0, err
	}
	return t.Hash(members)
}

//py:slot Compare
func (u *union) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	v, ok := asUnion(other)
	if !ok || !op.IsEquality() {
		return NotImplemented, nil
	}
	equal, err := u.equals(t, v)
	return valueUnless(Bool(equal == (op == OpEq)), err)
}

func (u *union) equals(t *Thread, other *union) (bool, error) {
	if len(u.unhashable.Items) != len(other.unhashable.Items) {
		return false, nil
	}
	for _, member := range u.unhashable.Items {
		if found, err := t.Contains(other.unhashable.Value(), member); !found {
			return false, err
		}
	}
	return t.Equal(u.hashable.Value(), other.hashable.Value())
}

//py:method __mro_entries__(bases, /)
func (u *union) mroEntries(t *Thread, _ Value) error {
	return t.TypeErrorf("Cannot subclass %s", u.Value())
}
