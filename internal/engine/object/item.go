package object

// Len is len(v).
func (t *Thread) Len(v Value) (int, error) {
	if length := v.head.typ.Slots.Len; length != nil {
		return length(t, v)
	}
	return 0, t.TypeErrorf("object of type '%s' has no len()", v.TypeName())
}

// LengthHint is operator.length_hint(v, fallback). The hint is not to be trusted with an allocation.
func (t *Thread) LengthHint(v Value, fallback int) (int, error) {
	if length := v.head.typ.Slots.Len; length != nil {
		if n, err := length(t, v); !Matches(err, TypeError) {
			return n, err
		}
	}
	hint, err := t.CallSpecial(v, names.__length_hint__)
	switch {
	case err != nil && !Matches(err, TypeError):
		return 0, err
	case err != nil || hint.IsNull() || hint.IsNotImplemented():
		return fallback, nil
	case !hint.IsInt():
		return 0, t.TypeErrorf("__length_hint__ must be an integer, not %s", hint.TypeName())
	}
	n, err := t.ToInt(hint)
	if err == nil && n < 0 {
		return 0, t.ValueErrorf("__length_hint__() should return >= 0")
	}
	return n, err
}

// GetItem is v[key].
func (t *Thread) GetItem(v, key Value) (Value, error) {
	if get := v.head.typ.Slots.GetItem; get != nil {
		return get(t, v, key)
	}
	cls, ok := AsType(v)
	if !ok {
		return Null, t.TypeErrorf("'%s' object is not subscriptable", v.TypeName())
	}
	if cls == TypeType {
		return t.NewGenericAlias(v, key), nil
	}
	subscript, err := t.LookupAttr(v, names.__class_getitem__)
	if err != nil {
		return Null, err
	}
	if subscript.IsAbsent() {
		return Null, t.TypeErrorf("type '%s' is not subscriptable", cls.Name)
	}
	return t.Call(subscript, key)
}

// LookupItem is GetItem, but returns null instead of KeyError.
func (t *Thread) LookupItem(v, key Value) (Value, error) {
	if v.Is(DictType) {
		return Unchecked[Dict](v).Get(t, key)
	}
	item, err := t.GetItem(v, key)
	if Matches(err, KeyError) {
		return Null, nil
	}
	return item, err
}

// SetItem is v[key] = value.
func (t *Thread) SetItem(v, key, value Value) error {
	if set := v.head.typ.Slots.SetItem; set != nil {
		return set(t, v, key, value)
	}
	return t.TypeErrorf("'%s' object does not support item assignment", v.TypeName())
}

// DelItem is del v[key].
func (t *Thread) DelItem(v, key Value) error {
	slots := &v.head.typ.Slots
	switch {
	case slots.DelItem != nil:
		return slots.DelItem(t, v, key)
	case slots.Len != nil && key.HasIndex():
		return t.TypeErrorf("'%s' object doesn't support item deletion", v.TypeName())
	}
	return t.TypeErrorf("'%s' object does not support item deletion", v.TypeName())
}

// Contains is item in container.
func (t *Thread) Contains(container, item Value) (bool, error) {
	if contains := container.head.typ.Slots.Contains; contains != nil {
		return contains(t, container, item)
	}
	if !container.IsIterable() {
		return false, t.TypeErrorf("argument of type '%s' is not a container or iterable", container.TypeName())
	}
	for candidate, err := range t.Items(container) {
		if err != nil {
			return false, err
		}
		if equal, err := t.Equal(candidate, item); equal || err != nil {
			return equal, err
		}
	}
	return false, nil
}

// IsSequence reports whether v can be indexed and is not a dict. A built-in type must also have a length,
// which those that only look up keys, such as re.Match, lack.
func (v Value) IsSequence() bool {
	typ := v.head.typ
	return typ.Slots.GetItem != nil && !typ.HasLayout(DictType) && (!typ.IsShared() || typ.Slots.Len != nil && !typ.Has(FlagMapping))
}
