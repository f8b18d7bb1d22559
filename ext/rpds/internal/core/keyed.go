package core

// What maps, sets and views have in common.

import "github.com/subpy/subpy/internal/engine/object"

// keyed is the layout of every collection that is a trie.
type keyed struct {
	object.Header
	trie trie
}

// toKey converts the argument of a parameter that is named key.
func toKey(t *object.Thread, v object.Value) (key, error) {
	k, err := hashed(t, v)
	return k, inParameter(t, err, "key")
}

//py:slot HashTrieMap.Len
//py:slot HashTrieSet.Len
//py:slot KeysView.Len
//py:slot ValuesView.Len
//py:slot ItemsView.Len
func (c *keyed) length() int { return c.trie.size }

//py:slot HashTrieMap.Contains
//py:slot HashTrieSet.Contains
//py:slot KeysView.Contains
func (c *keyed) hasKey(t *object.Thread, v object.Value) (bool, error) {
	k, err := toKey(t, v)
	if err != nil {
		return false, err
	}
	return c.trie.has(t, k)
}

// part returns what iteration gives of each entry, and the class of the iterator.
func (c *keyed) part() (object.DictPart, *object.Type) {
	switch c.Type() {
	case hashTrieSetType:
		return object.DictKeys, setIteratorType
	case valuesViewType:
		return object.DictValues, valuesIteratorType
	case itemsViewType:
		return object.DictItems, itemsIteratorType
	}
	return object.DictKeys, keysIteratorType
}

//py:slot HashTrieSet.Repr
//py:slot KeysView.Repr
//py:slot ValuesView.Repr
//py:slot ItemsView.Repr
func (c *keyed) reprOfItems(t *object.Thread) (string, error) {
	var d description
	part, _ := c.part()
	for e := range c.trie.all {
		if !d.add(t, part.Of(t, e.key.object, e.value), reprFailed) {
			break
		}
	}
	switch c.Type() {
	case keysViewType:
		return d.between("keys_view({", "})")
	case valuesViewType:
		return d.between("values_view([", "])")
	case itemsViewType:
		return d.between("items_view([", "])")
	}
	return d.between("HashTrieSet({", "})")
}

//py:method HashTrieMap.__reduce__()
func (c *keyed) reduceMap(t *object.Thread) (object.Value, error) {
	return reduceTo(t, c.Type(), c.view(t, itemsViewType))
}

//py:method HashTrieSet.__reduce__()
func (c *keyed) reduceSet(t *object.Thread) (object.Value, error) {
	return reduceTo(t, c.Type(), c.Value())
}

// reduceTo returns a result of __reduce__ that calls a class with a list.
func reduceTo(t *object.Thread, class *object.Type, iterable object.Value) (object.Value, error) {
	defer t.Release(t.Hold(iterable))
	items, err := t.ListOf(iterable)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(class.Value(), t.Pack(items.Value())), nil
}

func newKeyed(t *object.Thread, class *object.Type, tr trie) object.Value {
	return (&keyed{t.Header(class), tr}).Value()
}

func (c *keyed) view(t *object.Thread, class *object.Type) object.Value {
	return newKeyed(t, class, c.trie)
}

// unorderedHash combines hashes as collections.abc.Set._hash does, so that a set has the hash of the frozenset that it equals.
type unorderedHash uint64

func (h *unorderedHash) add(hash uint64) {
	*h ^= unorderedHash((hash ^ hash<<16 ^ 89869747) * 3644798167)
}

func (h unorderedHash) of(size int) int64 {
	bits := uint64(h) ^ uint64(size+1)*1927868237
	return asHash((bits^bits>>11^bits>>25)*69069 + 907133923)
}

// A trieIterator is the layout of the iterators of tries.
type trieIterator struct {
	object.Header
	part    object.DictPart
	current *node
	index   int
	later   []*node
}

//py:type rpds.KeysIterator iterator
type keysIterator struct{ trieIterator }

//py:type rpds.ValuesIterator iterator
type valuesIterator struct{ trieIterator }

//py:type rpds.ItemsIterator iterator
type itemsIterator struct{ trieIterator }

//py:type rpds.SetIterator iterator
type setIterator struct{ trieIterator }

//py:slot HashTrieMap.Iter
//py:slot HashTrieSet.Iter
//py:slot KeysView.Iter
//py:slot ValuesView.Iter
//py:slot ItemsView.Iter
func (c *keyed) iterate(t *object.Thread) object.Value {
	part, class := c.part()
	return (&trieIterator{Header: t.Header(class), part: part, current: c.trie.root}).Value()
}

//py:slot KeysIterator.Next
//py:slot ValuesIterator.Next
//py:slot ItemsIterator.Next
//py:slot SetIterator.Next
func (it *trieIterator) next(t *object.Thread) object.Value {
	for {
		switch last := len(it.later) - 1; {
		case it.current != nil && it.index < len(it.current.entries):
			e := &it.current.entries[it.index]
			if it.index++; e.below() == nil {
				return it.part.Of(t, e.key.object, e.value)
			}
			it.later = append(it.later, e.below())
		case last < 0:
			it.current, it.later = nil, nil
			return object.Null
		default:
			it.current, it.index, it.later = it.later[last], 0, it.later[:last]
		}
	}
}
