package object

// Namespace is a types.SimpleNamespace.
//
//py:type types.SimpleNamespace subclassable dict
//py:doc (mapping_or_iterable=(), /, **kwargs)
//py:doc --
//py:doc An object that has nothing but the attributes it is given.
type Namespace struct{ Header }

// NewNamespace returns an empty SimpleNamespace.
func (t *Thread) NewNamespace() *Namespace { return New[Namespace](t, NamespaceType) }

// Dict returns the attributes.
func (ns *Namespace) Dict(t *Thread) *Dict { return t.InstanceDict(ns.Value()) }

//py:init (mapping_or_iterable=?, /, **kwargs)
func (ns *Namespace) init(t *Thread, initial Value, keywords *Dict) error {
	if !initial.IsNull() {
		if keywords != nil {
			defer t.Release(t.Hold(keywords.Value()))
		}
		given, err := t.Call(DictType.Value(), initial)
		if err != nil {
			return err
		}
		if err := ns.update(t, Unchecked[Dict](given)); err != nil {
			return err
		}
	}
	return ns.update(t, keywords)
}

// update takes entries that may be nil.
func (ns *Namespace) update(t *Thread, entries *Dict) error {
	if entries == nil {
		return nil
	}
	for key, value := range entries.All() {
		name, ok := AsStr(key)
		if !ok {
			return t.TypeErrorf("keywords must be strings")
		}
		ns.Dict(t).SetStr(t, name, value)
	}
	return nil
}

//py:slot Repr
func (ns *Namespace) repr(t *Thread) (Value, error) {
	class := ns.typ.Name
	if ns.typ == NamespaceType {
		class = "namespace"
	}
	if !t.EnterRepr(ns.Value()) {
		return t.Text(class + "(...)"), nil
	}
	defer t.LeaveRepr()
	entries := ns.Dict(t).Copy(t)
	defer t.Release(t.Hold(entries.Value()))
	w, comma := t.NewReprWriter(class+"("), ""
	for key, value := range entries.All() {
		if name, ok := AsStr(key); ok && name.text != "" {
			w.Write(comma+name.text+"=", value)
			comma = ", "
		}
	}
	return w.Finish(")")
}

//py:slot Compare
func (ns *Namespace) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	if peer, ok := AsNamespace(other); ok && op.IsEquality() {
		return t.RichCompare(op, ns.Dict(t).Value(), peer.Dict(t).Value())
	}
	return NotImplemented, nil
}

//py:method __reduce__()
func (ns *Namespace) reduce(t *Thread) Value {
	return t.Pack(ns.typ.Value(), EmptyTuple.Value(), ns.Dict(t).Value())
}

//py:method __replace__(**changes)
//py:doc Return a copy in which some attributes have other values.
func (ns *Namespace) replace(t *Thread, changes *Dict) (Value, error) {
	v, err := t.Call(ns.typ.Value())
	if err != nil {
		return Null, err
	}
	copied, ok := AsNamespace(v)
	if !ok {
		return Null, t.TypeErrorf("expect types.SimpleNamespace type, but %s() returned '%s' object", ns.typ.FullName(), v.Type().FullName())
	}
	if err := copied.update(t, ns.Dict(t)); err != nil {
		return Null, err
	}
	return valueUnless(v, copied.update(t, changes))
}
