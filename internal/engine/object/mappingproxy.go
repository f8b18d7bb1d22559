package object

// mappingProxy is a read-only view of a mapping.
//
//py:type mappingproxy var=MappingProxyType mapping generic
//py:doc A read-only view of a mapping.
type mappingProxy struct {
	Header
	mapping Value
}

// NewMappingProxy returns a read-only view of mapping, which may be a shared dict.
func (t *Thread) NewMappingProxy(mapping Value) Value {
	return (&mappingProxy{t.Header(MappingProxyType), mapping}).Value()
}

//py:new mappingproxy(mapping)
func mappingProxyNew(t *Thread, _ *Type, mapping Value) (Value, error) {
	if typ := mapping.Type(); typ.Slots.GetItem == nil || typ.HasLayout(ListType) || typ.HasLayout(TupleType) {
		return Null, t.TypeErrorf("mappingproxy() argument must be a mapping, not %s", typ.Name)
	}
	return t.NewMappingProxy(mapping), nil
}

// exposed returns the mapping for an operation that can hand it to Python code. The namespace of a
// built-in type is shared by all interpreters, so that gets a copy.
func (p *mappingProxy) exposed(t *Thread) Value {
	if p.mapping.IsShared() && p.mapping.Is(DictType) {
		p.mapping = Unchecked[Dict](p.mapping).Copy(t).Value()
	}
	return p.mapping
}

// throughProxy counts a level of recursion, since proxies can be nested without limit.
func throughProxy[T any](t *Thread, operation func() (T, error)) (result T, err error) {
	if err = t.Enter(); err != nil {
		return result, err
	}
	defer t.Leave()
	return operation()
}

//py:slot Len
func (p *mappingProxy) length(t *Thread) (int, error) {
	return throughProxy(t, func() (int, error) { return t.Len(p.mapping) })
}

//py:slot GetItem
func (p *mappingProxy) getItem(t *Thread, key Value) (Value, error) {
	return throughProxy(t, func() (Value, error) { return t.GetItem(p.mapping, key) })
}

//py:slot Contains
func (p *mappingProxy) contains(t *Thread, key Value) (bool, error) {
	return throughProxy(t, func() (bool, error) { return t.Contains(p.mapping, key) })
}

//py:slot Iter
func (p *mappingProxy) iter(t *Thread) (Value, error) {
	return throughProxy(t, func() (Value, error) { return t.Iter(p.exposed(t)) })
}

//py:slot Hash
func (p *mappingProxy) hash(t *Thread) (int64, error) { return t.Hash(p.mapping) }

//py:slot Compare
func (p *mappingProxy) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	return t.RichCompare(op, p.exposed(t), other)
}

//py:slot mappingproxy.Or symmetric
func mappingProxyOr(t *Thread, a, b Value) (Value, error) {
	if p, ok := asMappingProxy(a); ok {
		a = p.exposed(t)
	}
	if p, ok := asMappingProxy(b); ok {
		b = p.exposed(t)
	}
	return throughProxy(t, func() (Value, error) { return t.Binary(OpOr, a, b) })
}

//py:slot IOr
func (p *mappingProxy) inPlaceOr(t *Thread, _ Value) (Value, error) {
	return Null, t.TypeErrorf("'|=' is not supported by %s; use '|' instead", p.typ.Name)
}

//py:slot Repr
func (p *mappingProxy) repr(t *Thread) (string, error) {
	return t.Sprintf("mappingproxy(%s)", p.mapping)
}

//py:slot Str
func (p *mappingProxy) str(t *Thread) (*Str, error) { return t.Str(p.mapping) }

//py:method get(key, default=None, /)
//py:doc Return the value for a key, or the default if there is none.
func (p *mappingProxy) get(t *Thread, key, fallback Value) (Value, error) {
	return t.CallMethod(p.mapping, names.get, key, fallback)
}

//py:method keys()
//py:doc Return a view of the keys.
func (p *mappingProxy) keys(t *Thread) (Value, error) { return t.CallMethod(p.exposed(t), names.keys) }

//py:method values()
//py:doc Return a view of the values.
func (p *mappingProxy) values(t *Thread) (Value, error) {
	return t.CallMethod(p.exposed(t), names.values)
}

//py:method items()
//py:doc Return a view of the pairs of key and value.
func (p *mappingProxy) items(t *Thread) (Value, error) {
	return t.CallMethod(p.exposed(t), names.items)
}

//py:method copy()
//py:doc Return a shallow copy of the mapping.
func (p *mappingProxy) copy(t *Thread) (Value, error) { return t.CallMethod(p.mapping, names.copy) }

//py:method __reversed__()
func (p *mappingProxy) reversed(t *Thread) (Value, error) {
	return t.CallMethod(p.exposed(t), names.__reversed__)
}
