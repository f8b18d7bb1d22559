package object

import "fmt"

//py:new dict(*args, **kwargs)
func dictNew(t *Thread, cls *Type, _ Args) *Dict { return New[Dict](t, cls) }

//py:init dict(other=?, /, **kwargs)
//py:method update(other=?, /, **kwargs)
//py:doc Add the entries of a mapping or an iterable of pairs, and then the keyword arguments.
func (d *Dict) update(t *Thread, other Value, kwargs *Dict) error {
	if !other.IsNull() {
		if err := d.Update(t, other); err != nil {
			return err
		}
	}
	if kwargs != nil {
		return d.mergeDict(t, kwargs)
	}
	return nil
}

// Update is d.update(other), for a mapping or an iterable of pairs.
func (d *Dict) Update(t *Thread, other Value) error {
	if !other.Is(DictType) {
		keys, err := t.LookupAttr(other, names.keys)
		if err != nil {
			return err
		}
		if keys.IsNull() {
			return d.mergePairs(t, other)
		}
	}
	return d.Merge(t, other)
}

// AsPlainDict returns v if it is a dict whose entries may be read directly: one that inherits __iter__.
func AsPlainDict(v Value) (*Dict, bool) {
	d, ok := AsDict(v)
	return d, ok && (d.typ == DictType || d.typ.Lookup(names.__iter__) == DictType.Lookup(names.__iter__))
}

// Merge adds the entries of a mapping. It fails with AttributeError if that has no keys method.
func (d *Dict) Merge(t *Thread, mapping Value) error {
	defer t.Release(t.Hold(d.Value(), mapping))
	if other, ok := AsPlainDict(mapping); ok {
		return d.mergeDict(t, other)
	}
	view, err := t.CallMethod(mapping, names.keys)
	if err != nil {
		return err
	}
	if !view.IsIterable() {
		return t.TypeErrorf("%s.keys() returned a non-iterable (type %s)", mapping.TypeName(), view.TypeName())
	}
	keys, err := t.ListOf(view)
	if err != nil {
		return err
	}
	for key, err := range t.Items(keys.Value()) {
		if err != nil {
			return err
		}
		value, err := t.GetItem(mapping, key)
		if err != nil {
			return err
		}
		t.Hold(value)
		if err := d.Set(t, key, value); err != nil {
			return err
		}
	}
	return nil
}

func (d *Dict) mergeDict(t *Thread, other *Dict) error {
	switch other.complete(); {
	case other == d || other.live == 0:
		return nil
	case d.live == 0 && !d.isLazyDict():
		err := t.ReserveGrowth(0, min(cap(other.entries), 2*other.Len()), indexedEntrySize)
		if err == nil {
			d.copyTable(t, other)
		}
		return err
	}
	n := len(other.entries)
	for i := range n {
		e := other.entries[i]
		if e.key.IsNull() {
			continue
		}
		if err := d.setHashed(t, e.key.hash(), e.key.Value(), e.value); err != nil {
			return err
		}
		if len(other.entries) != n {
			return t.Errorf(RuntimeError, "dict mutated during update")
		}
	}
	return nil
}

// setHashed is Set for a key whose hash is known, as one step of a loop: it polls.
func (d *Dict) setHashed(t *Thread, hash int64, key, value Value) error {
	i, err := d.find(t, key, hash)
	if err == nil {
		err = d.store(t, i, hash, key, value)
	}
	if err != nil {
		return err
	}
	return t.Poll()
}

func (d *Dict) mergePairs(t *Thread, pairs Value) error {
	defer t.Release(t.Hold(d.Value()))
	i := 0
	for pair, err := range t.Items(pairs) {
		if err != nil {
			return err
		}
		items, ok := pair.ExactItems()
		if !ok {
			if items, err = t.unpackDictPair(pair, i); err != nil {
				return err
			}
		}
		if len(items) != 2 {
			return t.ValueErrorf("dictionary update sequence element #%d has length %d; 2 is required", i, len(items))
		}
		t.Hold(items...)
		if err := d.Set(t, items[0], items[1]); err != nil {
			return err
		}
		i++
	}
	return nil
}

func (t *Thread) unpackDictPair(pair Value, position int) (items []Value, err error) {
	if pair.IsIterable() {
		var l *List
		l, err = t.ListOf(pair)
		items = l.Items
	} else {
		err = t.TypeErrorf("object is not iterable")
	}
	if Matches(err, TypeError) {
		t.AddNote(err, fmt.Sprintf("Cannot convert dictionary update sequence element #%d to a sequence", position))
	}
	return items, err
}

//py:classmethod dict.fromkeys(iterable, value=None, /)
//py:doc Return a new dictionary that maps each item of an iterable to one value.
func dictFromKeys(t *Thread, cls *Type, iterable, value Value) (Value, error) {
	return t.DictFromKeys(cls, iterable, value)
}

// DictFromKeys is dict.fromkeys, called on cls.
func (t *Thread) DictFromKeys(cls *Type, iterable, value Value) (Value, error) {
	result, err := t.Call(cls.Value())
	if err != nil {
		return Null, err
	}
	defer t.Release(t.Hold(result))
	if keys, ok := asHashedKeys(iterable); ok && result.Is(DictType) && t.Interp.Options.SetSeed == 0 {
		for key, hash, i := keys.next(0); !key.IsNull(); key, hash, i = keys.next(i) {
			if err := Unchecked[Dict](result).setHashed(t, hash, key, value); err != nil {
				return Null, err
			}
		}
		return result, nil
	}
	for key, err := range t.Items(iterable) {
		if err == nil {
			err = t.SetItem(result, key, value)
		}
		if err != nil {
			return Null, err
		}
	}
	return result, nil
}

//py:slot Repr
func (d *Dict) repr(t *Thread) (Value, error) {
	if !t.EnterRepr(d.Value()) {
		return t.Text("{...}"), nil
	}
	defer t.LeaveRepr()
	w, comma := t.NewReprWriter("{"), ""
	for key, value := range d.All() {
		mark := t.Hold(value)
		ok := w.Write(comma, key) && w.Write(": ", value)
		if t.Release(mark); !ok {
			break
		}
		comma = ", "
	}
	return w.Finish("}")
}

//py:slot Compare
func (d *Dict) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	right, ok := AsDict(other)
	if !ok || !op.IsEquality() {
		return NotImplemented, nil
	}
	equal, err := d.Equal(t, right)
	return Bool(equal == (op == OpEq)), err
}

// Equal reports whether two dicts have equal entries, in any order.
func (d *Dict) Equal(t *Thread, other *Dict) (bool, error) {
	if d.Len() != other.Len() {
		return false, nil
	}
	d.complete()
	for i := 0; i < len(d.entries); i++ {
		e := d.entries[i]
		if e.key.IsNull() {
			continue
		}
		at, err := other.find(t, e.key.Value(), e.key.hash())
		if at < 0 || err != nil {
			return false, err
		}
		if equal, err := t.Equal(e.value, other.entries[at].value); !equal || err != nil {
			return false, err
		}
		if err := t.Poll(); err != nil {
			return false, err
		}
	}
	return true, nil
}

//py:slot Len
func (d *Dict) length() int { return d.Len() }

// Contains is key in d.
//
//py:slot Contains
func (d *Dict) Contains(t *Thread, key Value) (bool, error) {
	i, _, err := d.locate(t, key)
	return i >= 0, err
}

//py:slot GetItem
func (d *Dict) getItem(t *Thread, key Value) (Value, error) {
	value, err := d.Get(t, key)
	if value.IsNull() && err == nil && d.typ != DictType {
		value, err = t.CallSpecial(d.Value(), names.__missing__, key)
	}
	if value.IsNull() && err == nil {
		return Null, t.KeyError(key)
	}
	return value, err
}

//py:slot SetItem
func (d *Dict) setItem(t *Thread, key, value Value) error { return d.Set(t, key, value) }

//py:slot DelItem
func (d *Dict) delItem(t *Thread, key Value) error {
	value, err := d.Pop(t, key)
	if value.IsNull() && err == nil {
		return t.KeyError(key)
	}
	return err
}

//py:slot dict.Or symmetric
func dictUnion(t *Thread, a, b Value) (Value, error) {
	left, leftOK := AsDict(a)
	if _, ok := AsDict(b); !ok || !leftOK {
		return NotImplemented, nil
	}
	result, err := left.copy(t)
	if err != nil {
		return Null, err
	}
	return result.Value(), result.Update(t, b)
}

//py:slot IOr
func (d *Dict) unionInPlace(t *Thread, other Value) (Value, error) {
	return d.Value(), d.Update(t, other)
}

//py:method get(key, default=None, /)
//py:doc Return the value under key, or default if there is none.
func (d *Dict) get(t *Thread, key, fallback Value) (Value, error) {
	value, err := d.Get(t, key)
	return value.Or(fallback), err
}

//py:method setdefault(key, default=None, /)
//py:doc Return the value under key, first storing default if there is none.
func (d *Dict) setDefault(t *Thread, key, fallback Value) (Value, error) {
	return d.SetDefault(t, key, fallback)
}

//py:method pop(key, default=?, /)
//py:doc Remove key and return its value. If it is missing, return default or raise KeyError.
func (d *Dict) pop(t *Thread, key, fallback Value) (value Value, err error) {
	if d.Len() > 0 {
		value, err = d.Pop(t, key)
	}
	if value = value.Or(fallback); value.IsNull() && err == nil {
		return Null, t.KeyError(key)
	}
	return value, err
}

//py:method popitem()
//py:doc Remove and return the (key, value) pair that was added last.
func (d *Dict) popItem(t *Thread) (Value, error) {
	if d.Len() == 0 {
		return Null, t.Errorf(KeyError, "popitem(): dictionary is empty")
	}
	return t.Pack(d.PopEnd(true)), nil
}

//py:method clear()
//py:doc Remove every entry.
func (d *Dict) clear() { d.Clear() }

//py:method copy()
//py:doc Return a new dict with the same entries.
func (d *Dict) copy(t *Thread) (*Dict, error) {
	result := t.NewDict()
	if d.Len() == 0 {
		return result, nil
	}
	return result, result.Merge(t, d.Value())
}

//py:method __sizeof__()
func (d *Dict) sizeof() int {
	d.complete()
	return d.typ.layout.size + d.tableSize()
}

// Increment is d[key] = d.get(key, 0) + 1, hashing the key once.
func (d *Dict) Increment(t *Thread, key Value) error {
	i, hash, err := d.locate(t, key)
	if err != nil {
		return err
	}
	if i < 0 {
		return d.add(t, hash, key, Int(1))
	}
	count := d.entries[i].value
	if count.IsSmallInt() && count.SmallInt() < unbounded {
		d.entries[i].value = Int(count.SmallInt() + 1)
		return nil
	}
	if count, err = t.Binary(OpAdd, count, Int(1)); err != nil {
		return err
	}
	return d.setHashed(t, hash, key, count)
}
