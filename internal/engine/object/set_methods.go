package object

import (
	"cmp"
	"slices"
)

//py:new set(*args, **kwargs)
func setNew(t *Thread, cls *Type, _ Args) *Set { return New[Set](t, cls) }

//py:init set(iterable=(), /)
func (s *Set) init(t *Thread, iterable Value) error {
	s.Clear()
	return s.Update(t, iterable)
}

//py:new frozenset(iterable=(), /)
func frozenSetNew(t *Thread, cls *Type, iterable Value) (Value, error) {
	if cls == FrozenSetType && iterable.Is(FrozenSetType) {
		return iterable, nil
	}
	s := New[FrozenSet](t, cls)
	err := s.Update(t, iterable)
	s.cachedHash = 0 // in case gc let Python code hash it half built
	return s.Value(), err
}

// emptyLike returns an exact set or frozenset, whichever s derives from, which the thread holds.
func (s *Set) emptyLike(t *Thread) (*Set, Mark) {
	var result *Set
	if s.typ.native == SetType && len(s.table) == setMinPlaces {
		result = t.NewSmallSet()
	} else {
		result = New[Set](t, s.typ.native)
	}
	return result, t.Hold(result.Value())
}

// derive returns a copy of s after applying an in-place operation with each of others.
func (s *Set) derive(t *Thread, operation func(*Set, *Thread, Value) error, others ...Value) (Value, error) {
	result, mark := s.emptyLike(t)
	defer t.Release(mark)
	if err := result.Update(t, s.Value()); err != nil {
		return Null, err
	}
	return result.Value(), result.apply(t, operation, others)
}

func (s *Set) apply(t *Thread, operation func(*Set, *Thread, Value) error, others []Value) error {
	for _, other := range others {
		if err := operation(s, t, other); err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) itemList(t *Thread) *List {
	if order := s.seededOrder(t); order != nil {
		slices.Reverse(order.Items)
		return t.NewListCopy(order.Items)
	}
	l := t.MakeList(s.Len())
	l.Items = l.Items[:0]
	for key := range s.All() {
		l.Items = append(l.Items, key)
	}
	return l
}

//py:slot set.Repr
//py:slot frozenset.Repr
func (s *Set) repr(t *Thread) (Value, error) {
	name := s.typ.Name
	if s.used == 0 {
		return t.Text(name + "()"), nil
	}
	if !t.EnterRepr(s.Value()) {
		return t.Text(name + "(...)"), nil
	}
	defer t.LeaveRepr()
	opening, closing := "{", "}"
	if s.typ != SetType {
		opening, closing = name+"({", "})"
	}
	items := s.itemList(t)
	defer t.Release(t.Hold(items.Value()))
	w := t.NewReprWriter(opening)
	w.WriteAll(&items.Items)
	return w.Finish(closing)
}

//py:slot set.Len
//py:slot frozenset.Len
func (s *Set) length() int { return s.Len() }

// compareAsSets compares two collections of the given sizes. isSubset says whether the second has
// every item of the first or, if swapped, the other way round.
func compareAsSets(op CompareOp, left, right int, isSubset func(swapped bool) (bool, error)) (Value, error) {
	negate := op == OpNe
	if negate {
		op = OpEq
	}
	if !op.Holds(cmp.Compare(left, right)) {
		return Bool(negate), nil
	}
	holds, err := isSubset(op == OpGt || op == OpGe)
	return Bool(holds != negate), err
}

//py:slot set.Compare
//py:slot frozenset.Compare
func (s *Set) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	right, ok := AsAnySet(other)
	if !ok {
		return NotImplemented, nil
	}
	return compareAsSets(op, s.Len(), right.Len(), func(swapped bool) (bool, error) {
		if swapped {
			return s.holdsEach(t, other, true)
		}
		return right.holdsEach(t, s.Value(), true)
	})
}

// holdsEach reports whether "item in s" is want for every item of iterable.
func (s *Set) holdsEach(t *Thread, iterable Value, want bool) (bool, error) {
	found := want
	err := t.eachHashed(iterable, func(key Value, hash int64) (more bool, err error) {
		found, err = s.containsHashed(t, key, hash)
		return found == want, err
	})
	return found == want, err
}

//py:method set.issuperset(other, /)
//py:method frozenset.issuperset(other, /)
//py:doc Return whether the set has every item of an iterable.
func (s *Set) isSuperset(t *Thread, other Value) (bool, error) { return s.holdsEach(t, other, true) }

//py:method set.issubset(other, /)
//py:method frozenset.issubset(other, /)
//py:doc Return whether an iterable has every item of the set.
func (s *Set) isSubset(t *Thread, other Value) (bool, error) {
	if larger, ok := AsAnySet(other); ok {
		return larger.holdsEach(t, s.Value(), true)
	}
	common, err := s.intersect(t, other)
	return err == nil && common.used == s.used, err
}

//py:method set.isdisjoint(other, /)
//py:method frozenset.isdisjoint(other, /)
//py:doc Return whether the set and an iterable have nothing in common.
func (s *Set) isDisjoint(t *Thread, other Value) (bool, error) {
	if larger, ok := AsAnySet(other); ok && larger.used > s.used {
		return larger.holdsEach(t, s.Value(), false)
	}
	return s.holdsEach(t, other, false)
}

//py:method set.copy()
//py:method frozenset.copy()
//py:doc Return a set of the same items.
func (s *Set) copy(t *Thread) (Value, error) {
	if s.typ == FrozenSetType {
		return s.Value(), nil
	}
	return s.derive(t, nil)
}

//py:method set.union(*others)
//py:method frozenset.union(*others)
//py:doc Return a new set of the items that are in the set or in any of the others.
func (s *Set) union(t *Thread, others []Value) (Value, error) {
	return s.derive(t, (*Set).Update, others...)
}

//py:method update(*others)
//py:doc Add the items of all the others.
func (s *Set) update(t *Thread, others []Value) error { return s.apply(t, (*Set).Update, others) }

func (s *Set) intersect(t *Thread, other Value) (*Set, error) {
	result, mark := s.emptyLike(t)
	defer t.Release(mark)
	if other == s.Value() {
		return result, result.Update(t, other)
	}
	if larger, ok := AsAnySet(other); ok && larger.used > s.used {
		s, other = larger, s.Value()
	}
	return result, t.eachHashed(other, func(key Value, hash int64) (bool, error) {
		found, err := s.containsHashed(t, key, hash)
		if !found || err != nil {
			return true, err
		}
		err = result.addHashed(t, key, hash)
		return result.used < s.used, err
	})
}

//py:method set.intersection(*others)
//py:method frozenset.intersection(*others)
//py:doc Return a new set of the items that are in the set and in all of the others.
func (s *Set) intersection(t *Thread, others []Value) (Value, error) {
	if len(others) == 0 {
		return s.derive(t, nil)
	}
	result, err := s.intersect(t, others[0])
	if err != nil {
		return Null, err
	}
	defer t.Release(t.Hold(result.Value()))
	return result.Value(), result.apply(t, (*Set).retain, others[1:])
}

// retain removes the items that other lacks.
func (s *Set) retain(t *Thread, other Value) error {
	common, err := s.intersect(t, other)
	if err == nil {
		s.Clear()
		s.table, s.used, s.filled = common.table, common.used, common.filled
		common.table, common.used, common.filled = nil, 0, 0
	}
	return err
}

//py:method intersection_update(*others)
//py:doc Keep only the items that are in all of the others.
func (s *Set) intersectionUpdate(t *Thread, others []Value) error {
	return s.apply(t, (*Set).retain, others)
}

// subtract removes the items of other.
func (s *Set) subtract(t *Thread, other Value) error {
	if other == s.Value() {
		s.Clear()
		return nil
	}
	if larger, ok := AsAnySet(other); ok && larger.used/8 > s.used {
		common, err := s.intersect(t, other)
		if err != nil {
			return err
		}
		other = common.Value()
	}
	err := t.eachHashed(other, func(key Value, hash int64) (bool, error) {
		_, err := s.discardHashed(t, key, hash)
		return true, err
	})
	if deleted := int(s.filled - s.used); deleted > (len(s.table)-1)/4 {
		s.regrow(t)
	}
	return err
}

//py:method set.difference(*others)
//py:method frozenset.difference(*others)
//py:doc Return a new set of the items that are in the set and in none of the others.
func (s *Set) difference(t *Thread, others []Value) (Value, error) {
	if len(others) == 0 {
		return s.derive(t, nil)
	}
	unwanted, ok := asHashedKeys(others[0])
	if !ok || s.Len()/4 > unwanted.Len() {
		return s.derive(t, (*Set).subtract, others...)
	}
	result, mark := s.emptyLike(t)
	defer t.Release(mark)
	err := t.eachHashed(s.Value(), func(key Value, hash int64) (bool, error) {
		if found, err := unwanted.containsHashed(t, key, hash); found || err != nil {
			return true, err
		}
		return true, result.addHashed(t, key, hash)
	})
	if err != nil {
		return Null, err
	}
	return result.Value(), result.apply(t, (*Set).subtract, others[1:])
}

//py:method difference_update(*others)
//py:doc Remove the items of all the others.
func (s *Set) differenceUpdate(t *Thread, others []Value) error {
	return s.apply(t, (*Set).subtract, others)
}

//py:method symmetric_difference_update(other, /)
//py:doc Remove the items that are also in other, and add the rest of other's.
func (s *Set) toggle(t *Thread, other Value) error {
	if other == s.Value() {
		s.Clear()
		return nil
	}
	if _, ok := asHashedKeys(other); !ok {
		distinct := t.NewSet()
		if err := distinct.Update(t, other); err != nil {
			return err
		}
		other = distinct.Value()
	}
	return t.eachHashed(other, func(key Value, hash int64) (bool, error) {
		if found, err := s.discardHashed(t, key, hash); found || err != nil {
			return true, err
		}
		return true, s.addHashed(t, key, hash)
	})
}

//py:method set.symmetric_difference(other, /)
//py:method frozenset.symmetric_difference(other, /)
//py:doc Return a new set of the items that are in either the set or other, but not both.
func (s *Set) symmetricDifference(t *Thread, other Value) (Value, error) {
	result, mark := s.emptyLike(t)
	defer t.Release(mark)
	if err := result.Update(t, other); err != nil {
		return Null, err
	}
	return result.Value(), result.toggle(t, s.Value())
}

// setOperator applies a method, if both operands are sets.
func (t *Thread) setOperator(a, b Value, method func(*Set, *Thread, []Value) (Value, error)) (Value, error) {
	left, leftOK := AsAnySet(a)
	if _, ok := AsAnySet(b); !ok || !leftOK {
		return NotImplemented, nil
	}
	return method(left, t, []Value{b})
}

//py:slot set.Or symmetric
//py:slot frozenset.Or symmetric
func setOr(t *Thread, a, b Value) (Value, error) { return t.setOperator(a, b, (*Set).union) }

//py:slot set.And symmetric
//py:slot frozenset.And symmetric
func setAnd(t *Thread, a, b Value) (Value, error) { return t.setOperator(a, b, (*Set).intersection) }

//py:slot set.Sub symmetric
//py:slot frozenset.Sub symmetric
func setSub(t *Thread, a, b Value) (Value, error) { return t.setOperator(a, b, (*Set).difference) }

//py:slot set.Xor symmetric
//py:slot frozenset.Xor symmetric
func setXor(t *Thread, a, b Value) (Value, error) {
	return t.setOperator(a, b, func(s *Set, t *Thread, _ []Value) (Value, error) { return s.symmetricDifference(t, b) })
}

func (s *Set) inPlace(t *Thread, other Value, operation func(*Set, *Thread, Value) error) (Value, error) {
	if _, ok := AsAnySet(other); !ok {
		return NotImplemented, nil
	}
	return s.Value(), operation(s, t, other)
}

//py:slot IOr
func (s *Set) orInPlace(t *Thread, other Value) (Value, error) {
	return s.inPlace(t, other, (*Set).Update)
}

//py:slot IAnd
func (s *Set) andInPlace(t *Thread, other Value) (Value, error) {
	return s.inPlace(t, other, (*Set).retain)
}

//py:slot ISub
func (s *Set) subInPlace(t *Thread, other Value) (Value, error) {
	return s.inPlace(t, other, (*Set).subtract)
}

//py:slot IXor
func (s *Set) xorInPlace(t *Thread, other Value) (Value, error) {
	return s.inPlace(t, other, (*Set).toggle)
}

//py:method discard(object, /)
//py:doc Remove an item if it is there.
func (s *Set) discard(t *Thread, key Value) error {
	_, err := s.Discard(t, key)
	return err
}

//py:method remove(object, /)
//py:doc Remove an item, or raise KeyError if it is not there.
func (s *Set) remove(t *Thread, key Value) error {
	found, err := s.Discard(t, key)
	if !found && err == nil {
		return t.KeyError(key)
	}
	return err
}

//py:method pop()
//py:doc Remove and return some item.
func (s *Set) pop(t *Thread) (Value, error) {
	if s.used == 0 {
		return Null, t.Errorf(KeyError, "pop from an empty set")
	}
	s.ownTable()
	if order := s.seededOrder(t); order != nil {
		first := order.Items[s.used-1]
		s.finger = int32(slices.IndexFunc(s.table, func(e setEntry) bool { return e.Value() == first }))
	}
	for i := int(s.finger); ; i++ {
		i &= len(s.table) - 1
		if key := s.table[i].Value(); !key.IsNull() {
			s.table[i], s.finger = setEntry{word: setDeleted}, int32(i+1)
			s.used--
			return key, nil
		}
	}
}

//py:method set.__reduce__()
//py:method frozenset.__reduce__()
func (s *Set) reduce(t *Thread) (Value, error) {
	state, err := t.CallMethod(s.Value(), names.__getstate__)
	if err != nil {
		return Null, err
	}
	return t.Pack(s.typ.Value(), t.Pack(s.itemList(t).Value()), state), nil
}

//py:method set.__sizeof__()
//py:method frozenset.__sizeof__()
func (s *Set) sizeof() int { return s.typ.layout.size + SliceSize(s.table) }
