package collections

import (
	"math"

	"github.com/subpy/subpy/internal/engine/object"
)

// orderedDict needs no list of its own, since a Dict keeps order and can move its entries.
// What it adds is that its methods honour a subclass's __getitem__, __setitem__ and __contains__.
//
//py:type collections.OrderedDict base=object.DictType subclassable dict weakref
//py:doc A dict whose order can be changed, and matters to equality.
type orderedDict struct{ object.Dict }

//py:init OrderedDict(other=?, /, **kwargs)
//py:method update(other=?, /, **kwargs)
//py:doc Add the entries of a mapping or an iterable of pairs, and then the keyword arguments.
func (d *orderedDict) update(t *object.Thread, other object.Value, kwargs *object.Dict) error {
	if kwargs != nil {
		defer t.Release(t.Hold(kwargs.Value()))
	}
	if !other.IsNull() {
		if err := updateMapping(t, d.Value(), other); err != nil {
			return err
		}
	}
	if kwargs != nil {
		return updateMapping(t, d.Value(), kwargs.Value())
	}
	return nil
}

func updateMapping(t *object.Thread, mapping, other object.Value) error {
	defer t.Release(t.Hold(mapping))
	if mapping.Is(orderedDictType) && other.Is(object.DictType) {
		return object.Unchecked[object.Dict](mapping).Merge(t, other)
	}
	keys, err := callIfPresent(t, other, names.keys)
	if err != nil {
		return err
	}
	if !keys.IsNull() {
		return copyEntries(t, mapping, other, keys)
	}
	pairs, err := callIfPresent(t, other, names.items)
	if err != nil {
		return err
	}
	for pair, err := range t.Items(pairs.Or(other)) {
		if err == nil {
			err = setPair(t, mapping, pair)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func callIfPresent(t *object.Thread, v object.Value, name *object.Str) (object.Value, error) {
	method, err := t.LookupAttr(v, name)
	if method.IsNull() || err != nil {
		return object.Null, err
	}
	return t.Call(method)
}

func copyEntries(t *object.Thread, to, from, keys object.Value) error {
	for key, err := range t.Items(keys) {
		if err != nil {
			return err
		}
		value, err := t.GetItem(from, key)
		if err == nil {
			err = t.SetItem(to, key, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func setPair(t *object.Thread, mapping, pair object.Value) error {
	parts := t.NewList(nil)
	t.Hold(parts.Value()) // until the caller's loop moves on
	for part, err := range t.Items(pair) {
		if err != nil {
			return err
		}
		if len(parts.Items) == 2 {
			return t.ValueErrorf("too many values to unpack (expected 2)")
		}
		parts.Append(t, part)
	}
	if n := len(parts.Items); n < 2 {
		return t.ValueErrorf("need more than %s to unpack", object.Plural(n, "value"))
	}
	return t.SetItem(mapping, parts.Items[0], parts.Items[1])
}

//py:classmethod OrderedDict.fromkeys(iterable, value=None)
//py:doc Return a new ordered dictionary that maps each item of an iterable to one value.
func orderedFromKeys(t *object.Thread, cls *object.Type, iterable, value object.Value) (object.Value, error) {
	return t.DictFromKeys(cls, iterable, value)
}

//py:method copy()
//py:doc Return a new ordered dictionary with the same entries.
func (d *orderedDict) copy(t *object.Thread) (object.Value, error) {
	result, err := t.Call(d.Type().Value())
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(result))
	return result, copyEntries(t, result, d.Value(), d.iter(t))
}

//py:method setdefault(key, default=None)
//py:doc Return the value under key, first storing default if there is none.
func (d *orderedDict) setDefault(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	if d.Type() == orderedDictType {
		return d.SetDefault(t, key, fallback)
	}
	switch found, err := t.Contains(d.Value(), key); {
	case err != nil:
		return object.Null, err
	case found:
		return t.GetItem(d.Value(), key)
	}
	return fallback, t.SetItem(d.Value(), key, fallback)
}

//py:method pop(key, default=?)
//py:doc Remove key and return its value. If it is missing, return default or raise KeyError.
func (d *orderedDict) pop(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	value, err := d.Pop(t, key)
	if value = value.Or(fallback); value.IsNull() && err == nil {
		return object.Null, t.KeyError(key)
	}
	return value, err
}

//py:method popitem(last=True)
//py:doc Remove and return the last (key, value) pair, or the first.
func (d *orderedDict) popItem(t *object.Thread, last bool) (object.Value, error) {
	if d.Len() == 0 {
		return object.Null, t.Errorf(object.KeyError, "dictionary is empty")
	}
	return t.Pack(d.PopEnd(last)), nil
}

//py:method move_to_end(key, last=True)
//py:doc Move an existing key to the end, or to the beginning.
func (d *orderedDict) moveToEnd(t *object.Thread, key object.Value, last bool) error {
	found, err := d.MoveToEnd(t, key, last)
	if !found && err == nil {
		return t.KeyError(key)
	}
	return err
}

//py:slot Compare
func (d *orderedDict) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	entries, ok := object.AsDict(other)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	equal, err := d.Equal(t, entries)
	if ordered, ok := asOrderedDict(other); ok && equal {
		equal, err = equalItems(t, d.iter(t), ordered.iter(t))
	}
	return object.Bool(equal == (op == object.OpEq)), err
}

func equalItems(t *object.Thread, a, b object.Value) (bool, error) {
	defer t.Release(t.Hold(a, b))
	x, y, err := firstDifference(t, a, b)
	return x.IsNull() && y.IsNull(), err
}

// firstDifference advances two iterators until they give unequal items, or either gives null.
func firstDifference(t *object.Thread, a, b object.Value) (x, y object.Value, err error) {
	for equal := true; equal && err == nil; {
		if x, err = t.Next(a); err == nil {
			y, err = t.Next(b)
		}
		if err != nil || x.IsNull() || y.IsNull() {
			break
		}
		equal, err = t.Equal(x, y)
	}
	return x, y, err
}

//py:slot OrderedDict.Or symmetric
func orderedUnion(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !a.IsA(object.DictType) || !b.IsA(object.DictType) {
		return object.NotImplemented, nil
	}
	cls := a.Type()
	if !a.IsA(orderedDictType) {
		cls = b.Type()
	}
	result, err := t.Call(cls.Value(), a)
	if err != nil {
		return object.Null, err
	}
	return result, updateMapping(t, result, b)
}

//py:slot IOr
func (d *orderedDict) unionInPlace(t *object.Thread, other object.Value) (object.Value, error) {
	return d.Value(), updateMapping(t, d.Value(), other)
}

//py:slot Repr
func (d *orderedDict) repr(t *object.Thread) (string, error) {
	name := d.Type().ShortName()
	if n, err := t.Len(d.Value()); n == 0 || err != nil {
		return name + "()", err
	}
	if !t.EnterRepr(d.Value()) {
		return "...", nil
	}
	defer t.LeaveRepr()
	plain := t.NewDict()
	defer t.Release(t.Hold(plain.Value()))
	if err := plain.Merge(t, d.Value()); err != nil {
		return "", err
	}
	return t.Sprintf("%s(%s)", name, plain.Value())
}

//py:method __reduce__()
func (d *orderedDict) reduce(t *object.Thread) (object.Value, error) {
	state, err := t.CallMethod(d.Value(), names.__getstate__)
	if err != nil {
		return object.Null, err
	}
	return reduceMapping(t, d.Value(), object.EmptyTuple.Value(), state)
}

//py:type odict_keys var=orderedKeysType base=object.DictViewType
//py:type odict_values var=orderedValuesType base=object.DictValuesViewType
//py:type odict_items var=orderedItemsType base=object.DictItemsViewType

func (d *orderedDict) view(t *object.Thread, typ *object.Type, part object.DictPart) object.Value {
	return (&object.DictView{Header: t.Header(typ), Dict: &d.Dict, Part: part}).Value()
}

//py:method keys()
func (d *orderedDict) keys(t *object.Thread) object.Value {
	return d.view(t, orderedKeysType, object.DictKeys)
}

//py:method values()
func (d *orderedDict) values(t *object.Thread) object.Value {
	return d.view(t, orderedValuesType, object.DictValues)
}

//py:method items()
func (d *orderedDict) items(t *object.Thread) object.Value {
	return d.view(t, orderedItemsType, object.DictItems)
}

// orderedIterator differs from a dict's in that it notices a change of order too.
//
//py:type odict_iterator iterator
type orderedIterator struct {
	object.Header
	dict      *object.Dict // nil once exhausted
	stamp     uint64
	position  int
	remaining int
	part      object.DictPart
	backward  bool
}

func iterateOrdered(t *object.Thread, d *object.Dict, part object.DictPart, backward bool) object.Value {
	it := &orderedIterator{t.Header(orderedIteratorType), d, d.Stamp(t), d.FirstPosition(), d.Len(), part, backward}
	if backward {
		it.position = object.MaxSize
	}
	return it.Value()
}

//py:slot Iter
func (d *orderedDict) iter(t *object.Thread) object.Value {
	return iterateOrdered(t, &d.Dict, object.DictKeys, false)
}

//py:method __reversed__()
func (d *orderedDict) reversed(t *object.Thread) object.Value {
	return iterateOrdered(t, &d.Dict, object.DictKeys, true)
}

//py:slot odict_keys.Iter
//py:slot odict_values.Iter
//py:slot odict_items.Iter
func iterateView(t *object.Thread, self object.Value) object.Value {
	view := object.Unchecked[object.DictView](self)
	return iterateOrdered(t, view.Dict, view.Part, false)
}

//py:method odict_keys.__reversed__()
//py:method odict_values.__reversed__()
//py:method odict_items.__reversed__()
func reverseView(t *object.Thread, self object.Value) object.Value {
	view := object.Unchecked[object.DictView](self)
	return iterateOrdered(t, view.Dict, view.Part, true)
}

//py:slot Next
func (it *orderedIterator) next(t *object.Thread) (object.Value, error) {
	if it.remaining == 0 {
		it.dict = nil
		return object.Null, nil
	}
	if !it.dict.HasStamp(it.stamp) {
		it.remaining = 0
		return object.Null, t.Errorf(object.RuntimeError, "OrderedDict mutated during iteration")
	}
	var key, value object.Value
	if it.remaining--; it.backward {
		key, value, it.position = it.dict.PreviousEntry(it.position)
	} else {
		key, value, it.position = it.dict.NextEntry(it.position)
	}
	return it.part.Of(t, key, value), nil
}

//py:method __reduce__()
func (it *orderedIterator) reduce(t *object.Thread) (object.Value, error) {
	clone := *it
	clone.Header = t.Header(orderedIteratorType)
	return t.ReduceToRemainingItems(clone.Value())
}

// A copied dict has no stamp, so the iterator takes a new one unless the keys have changed, before the copy or since.
func (it *orderedIterator) relinkMore(c *object.Copier) {
	original := object.Unchecked[orderedIterator](c.Original())
	if it.stamp = math.MaxUint64; it.dict == nil || !original.dict.HasStamp(original.stamp) {
		return
	}
	c.Afterwards(func() {
		if c.IsFreezing() || hasSameKeys(c, original.dict, it.dict) {
			it.stamp = it.dict.Stamp(c.Thread())
		}
	})
}

// hasSameKeys reports whether a dict's copy has the keys that it began with, in the same positions.
func hasSameKeys(c *object.Copier, original, twin *object.Dict) bool {
	if original.Len() != twin.Len() {
		return false
	}
	position := 0
	for range original.Len() {
		want, _, next := original.NextEntry(position)
		key, _, twinNext := twin.NextEntry(position)
		if position = next; key != c.Value(want) || twinNext != next {
			return false
		}
	}
	return true
}
