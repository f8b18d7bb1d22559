package operator

import "github.com/subpy/subpy/internal/engine/object"

//py:function getitem(a, b, /)
//py:doc a[b]
func getItem(t *object.Thread, a, b object.Value) (object.Value, error) { return t.GetItem(a, b) }

//py:function setitem(a, b, c, /)
//py:doc a[b] = c
func setItem(t *object.Thread, a, b, c object.Value) error { return t.SetItem(a, b, c) }

//py:function delitem(a, b, /)
//py:doc del a[b]
func delItem(t *object.Thread, a, b object.Value) error { return t.DelItem(a, b) }

//py:function contains(a, b, /)
//py:doc b in a
func contains(t *object.Thread, a, b object.Value) (bool, error) { return t.Contains(a, b) }

//py:function concat(a, b, /)
//py:doc a + b, for sequences
func concat(t *object.Thread, a, b object.Value) (object.Value, error) {
	if err := checkConcatenable(t, a, b); err != nil {
		return object.Null, err
	}
	return t.Binary(object.OpAdd, a, b)
}

//py:function iconcat(a, b, /)
//py:doc a += b, for sequences
func inPlaceConcat(t *object.Thread, a, b object.Value) (object.Value, error) {
	if err := checkConcatenable(t, a, b); err != nil {
		return object.Null, err
	}
	return t.InPlace(object.OpAdd, a, b)
}

func checkConcatenable(t *object.Thread, a, b object.Value) error {
	slots := &a.Type().Slots
	adds := slots.Binary[object.OpAdd] != nil || slots.InPlace[object.OpAdd] != nil
	if slots.Concat != nil || adds && a.IsSequence() && b.IsSequence() {
		return nil
	}
	return t.TypeErrorf("'%s' object can't be concatenated", a.TypeName())
}

// search calls found with the index of each item that equals wanted, until it returns false.
func search(t *object.Thread, iterable, wanted object.Value, found func(index int) bool) error {
	if !iterable.IsIterable() {
		return t.TypeErrorf("argument of type '%s' is not iterable", iterable.TypeName())
	}
	i := 0
	for item, err := range t.Items(iterable) {
		if err != nil {
			return err
		}
		if equal, err := t.Equal(item, wanted); err != nil || equal && !found(i) {
			return err
		}
		i++
	}
	return nil
}

//py:function countOf(a, b, /)
//py:doc Return how many items of a equal b.
func countOf(t *object.Thread, a, b object.Value) (count int, err error) {
	err = search(t, a, b, func(int) bool { count++; return true })
	return count, err
}

//py:function indexOf(a, b, /)
//py:doc Return the index of the first item of a that equals b.
func indexOf(t *object.Thread, a, b object.Value) (int, error) {
	first := -1
	err := search(t, a, b, func(i int) bool { first = i; return false })
	if err == nil && first < 0 {
		err = t.ValueErrorf("sequence.index(x): x not in sequence")
	}
	return first, err
}

//py:function length_hint(obj, default=0, /)
//py:doc Return the length of obj, or else its own estimate, or else default.
func lengthHint(t *object.Thread, v object.Value, fallback int) (int, error) {
	return t.LengthHint(v, fallback)
}
