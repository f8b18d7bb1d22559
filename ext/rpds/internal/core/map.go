package core

import "github.com/subpy/subpy/internal/engine/object"

//py:type rpds.HashTrieMap mapping
//py:doc A mapping that never changes. Its methods return new ones.
type hashTrieMap struct{ keyed }

//py:new HashTrieMap(value=None, **kwds)
func newMap(t *object.Thread, _ *object.Type, value object.Value, keywords *object.Dict) (object.Value, error) {
	defer t.Release(holdKeywords(t, keywords))
	d := trie{}.edit(t)
	var err error
	if !value.IsNone() {
		err = inParameter(t, d.merge(t, value), "value")
	}
	if err == nil && keywords != nil {
		err = d.merge(t, keywords.Value())
	}
	return newKeyed(t, hashTrieMapType, d.finish(t)), err
}

func holdKeywords(t *object.Thread, keywords *object.Dict) object.Mark {
	if keywords == nil {
		return t.Hold()
	}
	return t.Hold(keywords.Value())
}

// merge sets the items of a mapping, or the pairs of an iterable.
func (d *draft) merge(t *object.Thread, source object.Value) error {
	if m, ok := asHashTrieMap(source); ok {
		return d.include(t, m.trie)
	}
	pairs, err := pairsOf(t, source)
	if err != nil {
		return err
	}
	for item, err := range t.Items(pairs) {
		if err != nil {
			return err
		}
		k, value, err := splitPair(t, item)
		if err == nil {
			err = d.put(t, k, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func pairsOf(t *object.Thread, source object.Value) (object.Value, error) {
	if _, isSequence := source.ExactItems(); isSequence {
		return source, nil
	}
	if !source.IsA(object.DictType) {
		if isMapping, err := isAbstractly(t, source, names.Mapping); !isMapping || err != nil {
			return source, err
		}
	}
	return t.CallMethod(source, names.items)
}

func splitPair(t *object.Thread, v object.Value) (first, second object.Value, err error) {
	switch pair, ok := object.AsTuple(v); {
	case !ok:
		return first, second, notAnInstance(t, v, object.TupleType)
	case len(pair.Items) != 2:
		return first, second, t.ValueErrorf("expected tuple of length 2, but got tuple of length %d", len(pair.Items))
	default:
		return pair.Items[0], pair.Items[1], nil
	}
}

// put is set for a key that has yet to be hashed.
func (d *draft) put(t *object.Thread, v, value object.Value) error {
	k, err := hashed(t, v)
	if err != nil {
		return err
	}
	return d.set(t, k, value)
}

// putAll gives one value to each key of an iterable.
func (d *draft) putAll(t *object.Thread, keys, value object.Value) error {
	for v, err := range t.Items(keys) {
		if err == nil {
			err = d.put(t, v, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// include sets all that another trie has.
func (d *draft) include(t *object.Thread, other trie) error {
	if d.size == 0 {
		d.trie = other
		t.Rehold(d.held, d.root.orNull())
		return nil
	}
	for e := range other.all {
		if err := d.set(t, e.key, e.value); err != nil {
			return err
		}
	}
	return nil
}

//py:classmethod HashTrieMap.convert(value)
//py:doc Return value if it is a HashTrieMap, and otherwise one with its items.
func convertToMap(t *object.Thread, _ *object.Type, value object.Value) (object.Value, error) {
	if value.Is(hashTrieMapType) {
		return value, nil
	}
	d := trie{}.edit(t)
	err := d.merge(t, value)
	return newKeyed(t, hashTrieMapType, d.finish(t)), err
}

//py:classmethod HashTrieMap.fromkeys(keys, val=None)
//py:doc Return a map in which each of the keys has one value.
func mapFromKeys(t *object.Thread, _ *object.Type, keys, value object.Value) (object.Value, error) {
	d := trie{}.edit(t)
	err := d.putAll(t, keys, value)
	return newKeyed(t, hashTrieMapType, d.finish(t)), err
}

//py:method get(key, default=None)
//py:doc Return the value of a key, or else default.
func (m *hashTrieMap) get(t *object.Thread, k key, fallback object.Value) (object.Value, error) {
	e, err := m.trie.find(t, k)
	if e == nil {
		return fallback, err
	}
	return e.value, nil
}

//py:slot GetItem
func (m *hashTrieMap) getItem(t *object.Thread, v object.Value) (object.Value, error) {
	k, err := toKey(t, v)
	if err != nil {
		return object.Null, err
	}
	value, err := m.get(t, k, object.Null)
	if err == nil && value.IsNull() {
		err = t.KeyError(v)
	}
	return value, err
}

//py:method insert(key, value)
//py:doc Return a map in which a key has a value.
func (m *hashTrieMap) insert(t *object.Thread, k key, value object.Value) (object.Value, error) {
	tr, err := m.trie.with(t, k, value)
	return newKeyed(t, hashTrieMapType, tr), err
}

//py:method discard(key)
//py:doc Return a map without a key.
func (m *hashTrieMap) discard(t *object.Thread, k key) (object.Value, error) {
	tr, err := m.trie.without(t, k, false)
	return newKeyed(t, hashTrieMapType, tr), err
}

//py:method remove(key)
//py:doc Return a map without a key, or raise KeyError if this one lacks it.
func (m *hashTrieMap) remove(t *object.Thread, k key) (object.Value, error) {
	tr, err := m.trie.without(t, k, true)
	return newKeyed(t, hashTrieMapType, tr), err
}

//py:method update(*maps, **kwds)
//py:doc Return a map that also has the items of some mappings, or iterables of pairs. The last value of a key counts.
func (m *hashTrieMap) update(t *object.Thread, sources []object.Value, keywords *object.Dict) (_ object.Value, err error) {
	defer t.Release(holdKeywords(t, keywords))
	d := m.trie.edit(t)
	for i := 0; i < len(sources) && err == nil; i++ {
		err = d.merge(t, sources[i])
	}
	if err == nil && keywords != nil {
		err = d.merge(t, keywords.Value())
	}
	return newKeyed(t, hashTrieMapType, d.finish(t)), err
}

//py:method keys()
//py:doc Return a view of the keys.
func (m *hashTrieMap) keys(t *object.Thread) object.Value { return m.view(t, keysViewType) }

//py:method values()
//py:doc Return a view of the values.
func (m *hashTrieMap) values(t *object.Thread) object.Value { return m.view(t, valuesViewType) }

//py:method items()
//py:doc Return a view of the pairs of key and value.
func (m *hashTrieMap) items(t *object.Thread) object.Value { return m.view(t, itemsViewType) }

//py:slot Repr
func (m *hashTrieMap) repr(t *object.Thread) (string, error) {
	const standIn = "<repr error>"
	var d description
	for e := range m.trie.all {
		if !d.add(t, e.key.object, standIn) || !d.addAfter(t, ": ", e.value, standIn) {
			break
		}
	}
	return d.between("HashTrieMap({", "})")
}

//py:slot Hash
func (m *hashTrieMap) hash(t *object.Thread) (int64, error) {
	var sum unorderedHash
	for e := range m.trie.all {
		if err := t.Poll(); err != nil {
			return 0, err
		}
		hash, err := t.Hash(e.value)
		if err != nil {
			return 0, unhashable(t, err, "Unhashable type in HashTrieMap of key %s: %s", e.key.object, e.value)
		}
		sum.add(mix(mix(0, e.key.hash), hash))
	}
	return sum.of(m.trie.size), nil
}

//py:slot Compare
func (m *hashTrieMap) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	right, ok := asHashTrieMap(other)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	isAlike, err := m.isAlike(t, right, op)
	return object.Bool(isAlike == (op == object.OpEq)), err
}

func (m *hashTrieMap) isAlike(t *object.Thread, other *hashTrieMap, op object.CompareOp) (bool, error) {
	if m.trie.size != other.trie.size {
		return false, nil
	}
	for e := range m.trie.all {
		twin, err := other.trie.find(t, e.key)
		if twin == nil {
			return false, err
		}
		if isAlike, err := areAlike(t, e.value, twin.value, op); !isAlike {
			return false, err
		}
	}
	return true, nil
}
