package core

import "github.com/subpy/subpy/internal/engine/object"

// hashTrieSet is a trie in which every value is None.
//
//py:type rpds.HashTrieSet
//py:doc A set that never changes. Its methods return new ones.
type hashTrieSet struct{ keyed }

// An element is the argument of a parameter that is named value.
type element key

func toElement(t *object.Thread, v object.Value) (element, error) {
	k, err := hashed(t, v)
	return element(k), inParameter(t, err, "value")
}

//py:new HashTrieSet(value=None)
func newSet(t *object.Thread, _ *object.Type, value object.Value) (_ object.Value, err error) {
	d := trie{}.edit(t)
	if !value.IsNone() {
		err = inParameter(t, d.putAll(t, value, object.None), "value")
	}
	return newKeyed(t, hashTrieSetType, d.finish(t)), err
}

//py:method insert(value)
//py:doc Return a set that has a value.
func (s *hashTrieSet) insert(t *object.Thread, e element) (object.Value, error) {
	tr, err := s.trie.with(t, key(e), object.None)
	return newKeyed(t, hashTrieSetType, tr), err
}

//py:method discard(value)
//py:doc Return a set without a value.
func (s *hashTrieSet) discard(t *object.Thread, e element) (object.Value, error) {
	tr, err := s.trie.without(t, key(e), false)
	return newKeyed(t, hashTrieSetType, tr), err
}

//py:method remove(value)
//py:doc Return a set without a value, or raise KeyError if this one lacks it.
func (s *hashTrieSet) remove(t *object.Thread, e element) (object.Value, error) {
	tr, err := s.trie.without(t, key(e), true)
	return newKeyed(t, hashTrieSetType, tr), err
}

//py:method update(*iterables)
//py:doc Return a set that also has the items of some iterables.
func (s *hashTrieSet) update(t *object.Thread, iterables []object.Value) (_ object.Value, err error) {
	d := s.trie.edit(t)
	for i := 0; i < len(iterables) && err == nil; i++ {
		err = d.putAll(t, iterables[i], object.None)
	}
	return newKeyed(t, hashTrieSetType, d.finish(t)), err
}

//py:slot Hash
func (s *hashTrieSet) hash(t *object.Thread) (int64, error) {
	var sum unorderedHash
	for e := range s.trie.all {
		sum.add(uint64(e.key.hash))
	}
	return sum.of(s.trie.size), t.Poll()
}

// An operation makes a set of two others.
type operation func(t *object.Thread, a, b trie) (trie, error)

func union(t *object.Thread, a, b trie) (trie, error) {
	if a.size < b.size {
		a, b = b, a
	}
	d := a.edit(t)
	err := d.include(t, b)
	return d.finish(t), err
}

func intersection(t *object.Thread, a, b trie) (trie, error) {
	if a.size > b.size {
		a, b = b, a
	}
	return trie{}.changedBy(t, a, func(d *draft, k key) error {
		if isShared, err := b.has(t, k); !isShared {
			return err
		}
		return d.set(t, k, object.None)
	})
}

func difference(t *object.Thread, a, b trie) (trie, error) {
	return a.changedBy(t, b, func(d *draft, k key) error {
		_, err := d.discard(t, k)
		return err
	})
}

func symmetricDifference(t *object.Thread, a, b trie) (trie, error) {
	return a.changedBy(t, b, func(d *draft, k key) error {
		if wasThere, err := d.discard(t, k); wasThere || err != nil {
			return err
		}
		return d.set(t, k, object.None)
	})
}

// changedBy returns the trie after a change for each key of another.
func (tr trie) changedBy(t *object.Thread, other trie, change func(*draft, key) error) (_ trie, err error) {
	d := tr.edit(t)
	for e := range other.all {
		if err = change(&d, e.key); err != nil {
			break
		}
	}
	return d.finish(t), err
}

// asOperator applies an operation if other is a HashTrieSet.
func (s *hashTrieSet) asOperator(t *object.Thread, apply operation, other object.Value) (object.Value, error) {
	right, ok := asHashTrieSet(other)
	if !ok {
		return object.NotImplemented, nil
	}
	tr, err := apply(t, s.trie, right.trie)
	return newKeyed(t, hashTrieSetType, tr), err
}

func (s *hashTrieSet) asMethod(t *object.Thread, apply operation, other object.Value) (object.Value, error) {
	if !other.Is(hashTrieSetType) {
		return object.Null, inParameter(t, notAnInstance(t, other, hashTrieSetType), "other")
	}
	return s.asOperator(t, apply, other)
}

//py:slot Or
func (s *hashTrieSet) or(t *object.Thread, other object.Value) (object.Value, error) {
	return s.asOperator(t, union, other)
}

//py:method union(other)
//py:doc Return the set of the values that are in either.
func (s *hashTrieSet) union(t *object.Thread, other object.Value) (object.Value, error) {
	return s.asMethod(t, union, other)
}

//py:slot And
func (s *hashTrieSet) and(t *object.Thread, other object.Value) (object.Value, error) {
	return s.asOperator(t, intersection, other)
}

//py:method intersection(other)
//py:doc Return the set of the values that are in both.
func (s *hashTrieSet) intersection(t *object.Thread, other object.Value) (object.Value, error) {
	return s.asMethod(t, intersection, other)
}

//py:slot Sub
func (s *hashTrieSet) minus(t *object.Thread, other object.Value) (object.Value, error) {
	return s.asOperator(t, difference, other)
}

//py:method difference(other)
//py:doc Return the set of the values that are in this one alone.
func (s *hashTrieSet) difference(t *object.Thread, other object.Value) (object.Value, error) {
	return s.asMethod(t, difference, other)
}

//py:slot Xor
func (s *hashTrieSet) xor(t *object.Thread, other object.Value) (object.Value, error) {
	return s.asOperator(t, symmetricDifference, other)
}

//py:method symmetric_difference(other)
//py:doc Return the set of the values that are in exactly one of the two.
func (s *hashTrieSet) symmetricDifference(t *object.Thread, other object.Value) (object.Value, error) {
	return s.asMethod(t, symmetricDifference, other)
}
