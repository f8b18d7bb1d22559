package object

// Dir is dir(v).
func (t *Thread) Dir(v Value) (*List, error) {
	entries, err := t.CallSpecial(v, names.__dir__)
	switch {
	case err != nil:
		return nil, err
	case entries.IsNull():
		return nil, t.TypeErrorf("object does not provide __dir__")
	}
	return t.sortedList(entries)
}

func (t *Thread) sortedList(iterable Value) (*List, error) {
	list, err := t.ListOf(iterable)
	if err == nil {
		defer t.Release(t.Hold(list.Value()))
		err = list.Sort(t, None, false)
	}
	return list, err
}

//py:method object.__dir__()
//py:doc List the names of the attributes of the object and of its class.
func objectDir(t *Thread, self Value) (*List, error) {
	own, err := t.LookupAttr(self, names.__dict__)
	if err != nil {
		return nil, err
	}
	found := t.NewDict()
	if d, ok := AsDict(own.Or(None)); ok {
		found = d.Copy(t)
	}
	defer t.Release(t.Hold(found.Value()))
	class, err := t.LookupAttr(self, names.__class__)
	if !class.IsNull() {
		err = t.addClassNames(found, class)
	}
	if err != nil {
		return nil, err
	}
	return t.ListOf(found.Value())
}

//py:method __dir__()
//py:doc List the names of the attributes of the class and of its bases.
func (typ *Type) dir(t *Thread) (*List, error) {
	found := t.NewDict()
	defer t.Release(t.Hold(found.Value()))
	if err := t.addClassNames(found, typ.Value()); err != nil {
		return nil, err
	}
	return t.ListOf(found.Value())
}

// addClassNames goes through __dict__ and __bases__, since class may only be posing as one.
func (t *Thread) addClassNames(found *Dict, class Value) error {
	defer t.Release(t.Hold(class))
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	if err := t.forEachIn(class, names.__dict__, func(name Value) error { return found.Set(t, name, None) }); err != nil {
		return err
	}
	return t.forEachIn(class, names.__bases__, func(base Value) error { return t.addClassNames(found, base) })
}

// forEachIn visits the items of an attribute of v, if v has it.
func (t *Thread) forEachIn(v Value, attribute *Str, visit func(Value) error) error {
	iterable, err := t.LookupAttr(v, attribute)
	if iterable.IsNull() {
		return err
	}
	for item, err := range t.Items(iterable) {
		if err == nil {
			err = visit(item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

//py:method __dir__()
//py:doc List the module's names, or return what its own __dir__ function does.
func (m *Module) dir(t *Thread) (Value, error) {
	namespace, err := m.visibleDict(t)
	if err != nil {
		return Null, err
	}
	if custom := namespace.GetStr(names.__dir__); !custom.IsNull() {
		return t.Call(custom)
	}
	list, err := t.ListOf(namespace.Value())
	return valueUnless(list.Value(), err)
}
