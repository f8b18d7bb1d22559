package core

import "github.com/subpy/subpy/internal/engine/object"

//py:type rpds.KeysView
type keysView struct{ keyed }

//py:type rpds.ValuesView
type valuesView struct{ keyed }

//py:type rpds.ItemsView
type itemsView struct{ keyed }

//py:slot Contains
func (v *itemsView) contains(t *object.Thread, item object.Value) (bool, error) {
	first, value, err := splitPair(t, item)
	if err != nil {
		return false, inParameter(t, err, "item")
	}
	k, err := hashed(t, first)
	if err != nil {
		return false, inParameter(t, err, "item")
	}
	e, err := v.trie.find(t, k)
	if e == nil {
		return false, err
	}
	return t.Compare(object.OpEq, value, e.value)
}

// member returns an item of another collection as a set or a view has it, or null if that lacks it.
func (c *keyed) member(t *object.Thread, item object.Value) (_ object.Value, err error) {
	first := item
	if c.Type() == itemsViewType {
		if first, err = t.GetItem(item, object.Int(0)); err != nil {
			return object.Null, err
		}
	}
	defer t.Release(t.Hold(first))
	k, err := hashed(t, first)
	if err != nil {
		return object.Null, err
	}
	switch e, err := c.trie.find(t, k); {
	case e == nil:
		return object.Null, err
	case c.Type() == itemsViewType:
		pair := t.Pack(first, e.value)
		t.Hold(pair)
		if isEqual, err := t.Compare(object.OpEq, item, pair); !isEqual || err != nil {
			return object.Null, err
		}
		return pair, nil
	}
	return item, nil
}

//py:slot KeysView.And
//py:slot ItemsView.And
//py:method KeysView.intersection(other)
//py:method ItemsView.intersection(other)
//py:doc Return the set of the items of an iterable that the view has.
func (c *keyed) intersectView(t *object.Thread, other object.Value) (object.Value, error) {
	d := trie{}.edit(t)
	_, err := every(t, other, func(item object.Value) (bool, error) {
		own, err := c.member(t, item)
		if own.IsNull() {
			return true, err
		}
		defer t.Release(t.Hold(own))
		return true, d.put(t, own, object.None)
	})
	return newKeyed(t, hashTrieSetType, d.finish(t)), err
}

//py:slot KeysView.Or
//py:slot ItemsView.Or
//py:method KeysView.union(other)
//py:method ItemsView.union(other)
//py:doc Return the set of the items of the view and of an iterable.
func (c *keyed) uniteView(t *object.Thread, other object.Value) (_ object.Value, err error) {
	d, class := trie{}.edit(t), keysViewType
	if c.Type() == itemsViewType {
		class, err = hashTrieSetType, d.putAll(t, c.Value(), object.None)
	} else {
		err = d.include(t, c.trie)
	}
	if err == nil {
		err = d.putAll(t, other, object.None)
	}
	return newKeyed(t, class, d.finish(t)), err
}

// compareAsSet finds whatever is not a collections.abc.Set unequal, and neither less nor greater.
//
//py:slot HashTrieSet.Compare
//py:slot KeysView.Compare
//py:slot ItemsView.Compare
func (c *keyed) compareAsSet(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if op == object.OpNe {
		isEqual, err := c.relates(t, other, object.OpEq)
		return object.Bool(!isEqual), err
	}
	holds, err := c.relates(t, other, op)
	return object.Bool(holds), err
}

func (c *keyed) relates(t *object.Thread, other object.Value, op object.CompareOp) (bool, error) {
	if _, isBuiltIn := object.AsAnySet(other); !isBuiltIn && other.Type() != c.Type() {
		if isSet, err := isAbstractly(t, other, names.Set); !isSet || err != nil {
			return false, err
		}
	}
	size, err := t.Len(other)
	if err != nil || !op.Holds(c.trie.size-size) {
		return false, err
	}
	if op == object.OpGt || op == object.OpGe {
		return every(t, other, func(item object.Value) (bool, error) {
			own, err := c.member(t, item)
			return !own.IsNull(), err
		})
	}
	return every(t, c.Value(), func(item object.Value) (bool, error) { return t.Contains(other, item) })
}

func every(t *object.Thread, iterable object.Value, test func(object.Value) (bool, error)) (bool, error) {
	for item, err := range t.Items(iterable) {
		if err != nil {
			return false, err
		}
		if passes, err := test(item); !passes || err != nil {
			return false, err
		}
	}
	return true, nil
}
