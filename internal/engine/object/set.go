package object

import (
	"iter"
	"math/bits"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/engine/limits"
)

// Set is a set: an open-addressed hash table. Programs come to rely on the order in which a set
// of numbers iterates, so the table probes and grows exactly as CPython's does.
//
//py:type set subclassable weakref matchself generic
//py:doc A mutable, unordered collection of distinct hashable items.
type Set struct {
	Header
	table  []setEntry // nil, or a power of two long with at least one free place
	used   int32      // places with a key
	filled int32      // places that are not free
	finger int32      // where Pop starts to look

	isBorrowed bool // the table is a frozenset's, and must be copied before it is written
}

// FrozenSet is a frozenset. Its Set may be changed only until Python code can see it.
//
//py:type frozenset subclassable weakref matchself generic
//py:doc An immutable, unordered collection of distinct hashable items.
type FrozenSet struct {
	Set
	cachedHash int64 // 0 until first asked for; always set if the object is shared
}

// A setEntry with no key is free, unless its word is setDeleted.
type setEntry = hashedKey

const (
	setDeleted      = -1 // no object has this hash
	setMinPlaces    = 8
	setLinearProbes = 9
	setEntrySize    = ValueSize
)

func (s *Set) walkMore(w *Walker) { s.chargeOutgrown(w, len(s.table), setEntrySize) }

// NewSet returns an empty set.
func (t *Thread) NewSet() *Set { return &Set{Header: t.Header(SetType)} }

// NewSmallSet is NewSet for a set that will get a few items. It takes one allocation.
func (t *Thread) NewSmallSet() *Set {
	all := new(struct {
		Set
		array [setMinPlaces]setEntry
	})
	all.Header, all.table = t.Header(SetType), all.array[:]
	all.capacity = setMinPlaces
	t.Charge(SliceSize(all.table))
	return &all.Set
}

// NewSetOf returns a set with the items of a frozenset, whose table it uses until it is changed.
func (t *Thread) NewSetOf(items *FrozenSet) *Set {
	if items.used == 0 {
		return t.NewSet()
	}
	t.Charge(SliceSize(items.table)) // as a walk will
	return &Set{Header: t.Header(SetType), table: items.table, used: items.used, filled: items.filled, isBorrowed: true}
}

func (s *Set) ownTable() {
	if s.isBorrowed {
		s.table, s.isBorrowed = append(make([]setEntry, 0, len(s.table)), s.table...), false
	}
}

// NewFrozenSet returns an empty frozenset, for the caller to fill.
func (t *Thread) NewFrozenSet() *FrozenSet { return New[FrozenSet](t, FrozenSetType) }

// SharedFrozenSet returns a frozenset that every interpreter may see. The items must be shared
// constants, which are hashed and compared without running Python code.
func SharedFrozenSet(items ...Value) Value {
	t := NewInterp(new(ceval.Turn), nil, limits.NewQuota(0)).NewThread()
	s := t.NewFrozenSet()
	for _, item := range items {
		if err := s.Add(t, item); err != nil {
			panic("object: a constant cannot be hashed: " + err.Error())
		}
	}
	s.hash()
	s.Header = SharedHeader(FrozenSetType)
	return s.Value()
}

// AsAnySet returns the table of v, if it is a set or a frozenset.
func AsAnySet(v Value) (*Set, bool) {
	native := v.head.typ.native
	if native == SetType || native == FrozenSetType {
		return Unchecked[Set](v), true
	}
	return nil, false
}

// Len returns the number of items.
func (s *Set) Len() int { return int(s.used) }

// setProbe steps through the stretches of a table where a hash may be.
type setProbe struct{ place, perturb, mask uint64 }

func newSetProbe(hash int64, table []setEntry) setProbe {
	mask := uint64(len(table) - 1)
	return setProbe{uint64(hash) & mask, uint64(hash), mask}
}

func (p *setProbe) next(table []setEntry) []setEntry {
	start, end := p.place, p.place+1
	if start+setLinearProbes <= p.mask {
		end += setLinearProbes
	}
	p.perturb >>= 5
	p.place = (start*5 + 1 + p.perturb) & p.mask
	return table[start:end]
}

// find returns the entry that holds key, or else the place for it, whose key is null.
// It returns nil if there is no table.
func (s *Set) find(t *Thread, key Value, hash int64) (*setEntry, error) {
restart:
	table := s.table
	if table == nil {
		return nil, nil
	}
	var vacancy *setEntry
	for p, sought := newSetProbe(hash, table), keyWithHash(key, hash); ; {
		stretch := p.next(table)
		for i := range stretch {
			switch e := &stretch[i]; {
			case *e == sought:
				return e, nil
			case e.IsNull() && e.word == setDeleted:
				vacancy = e
			case e.IsNull() && vacancy != nil && vacancy.IsNull():
				return vacancy, nil
			case e.IsNull():
				return e, nil
			case e.mayHash(hash):
				switch outcome, err := s.compareKey(t, e, key, hash); outcome {
				case keyEqual:
					return e, err
				case keyMoved:
					goto restart
				}
			}
		}
	}
}

func (s *Set) compareKey(t *Thread, e *setEntry, key Value, hash int64) (keyOutcome, error) {
	candidate, first := *e, &s.table[0]
	equal, err := t.equalsKey(candidate, key, hash)
	switch {
	case err != nil:
		return keyEqual, err
	case s.table == nil || first != &s.table[0] || *e != candidate:
		return keyMoved, nil
	case equal:
		return keyEqual, nil
	}
	return keyDifferent, nil
}

func (t *Thread) hashElement(key Value) (int64, error) {
	switch {
	case key.IsSmallInt():
		return arith.HashInt(key.SmallInt()), nil
	case key.Is(StrType):
		return Unchecked[Str](key).Hash(), nil
	}
	return t.HashKey(key, "a set element")
}

// Add adds key, unless an equal item is there.
//
//py:method add(object, /)
//py:doc Add an item, unless an equal one is there.
func (s *Set) Add(t *Thread, key Value) error {
	hash, err := t.hashElement(key)
	if err != nil {
		return err
	}
	return s.addHashed(t, key, hash)
}

func (s *Set) addHashed(t *Thread, key Value, hash int64) error {
	if t.Interp.Options.SetSeed != 0 {
		t.rank(key, 0) // gives out identities now, since the table's order must not decide them
	}
	s.ownTable()
	e, err := s.find(t, key, hash)
	switch {
	case err != nil:
		return err
	case e == nil:
		s.resize(t, 0)
		s.place(keyWithHash(key, hash))
		return nil
	case !e.IsNull():
		return nil
	case e.word != setDeleted:
		if s.isCrowded(1) {
			if err := t.ReserveGrowth(len(s.table), placesFor(roomToGrow(s.Len()+1)), setEntrySize); err != nil {
				return err
			}
		}
		s.filled++
	}
	*e = keyWithHash(key, hash)
	s.used++
	if s.isCrowded(0) {
		s.regrow(t)
	}
	return nil
}

// regrow drops the deleted entries and leaves plenty of room.
func (s *Set) regrow(t *Thread) { s.resize(t, roomToGrow(s.Len())) }

func roomToGrow(items int) int {
	if items > 50000 {
		return 2 * items
	}
	return 4 * items
}

// placesFor returns the length of a table with more than atLeast places.
func placesFor(atLeast int) int { return max(1<<bits.Len(uint(atLeast)), setMinPlaces) }

// isCrowded reports whether extra more items would fill three fifths of the table.
func (s *Set) isCrowded(extra int) bool {
	return (int(s.filled)+extra)*5 >= (max(len(s.table), setMinPlaces)-1)*3
}

// place adds a key that is known to be absent to a table that has room and no deleted entries.
func (s *Set) place(key hashedKey) {
	s.used++
	s.filled++
	for p := newSetProbe(key.hash(), s.table); ; {
		stretch := p.next(s.table)
		for i := range stretch {
			if stretch[i].IsNull() {
				stretch[i] = key
				return
			}
		}
	}
}

// resize rebuilds the table with more than atLeast places.
func (s *Set) resize(t *Thread, atLeast int) {
	old := s.table
	s.table, s.used, s.filled, s.isBorrowed = make([]setEntry, placesFor(atLeast)), 0, 0, false
	t.ChargeGrowth(SliceSize(old), SliceSize(s.table))
	s.placeAll(old)
	abandon(&s.Header, old)
}

func (s *Set) placeAll(table []setEntry) {
	for i := range table {
		if e := &table[i]; !e.IsNull() {
			s.place(*e)
		}
	}
}

// Contains is key in s. A set stands for the equal frozenset.
//
//py:slot set.Contains
//py:slot frozenset.Contains
func (s *Set) Contains(t *Thread, key Value) (bool, error) {
	hash, err := t.hashSought(key)
	if err != nil {
		return false, err
	}
	return s.containsHashed(t, key, hash)
}

// hashSought hashes a key that is looked for but not stored, which may therefore be a set.
func (t *Thread) hashSought(key Value) (int64, error) {
	hash, err := t.hashElement(key)
	if err != nil && key.head.typ.native == SetType && Matches(err, TypeError) {
		return Unchecked[Set](key).contentHash(), nil
	}
	return hash, err
}

func (s *Set) containsHashed(t *Thread, key Value, hash int64) (bool, error) {
	e, err := s.find(t, key, hash)
	return e != nil && !e.IsNull(), err
}

// Discard removes key, and reports whether it was there.
func (s *Set) Discard(t *Thread, key Value) (bool, error) {
	hash, err := t.hashSought(key)
	if err != nil {
		return false, err
	}
	return s.discardHashed(t, key, hash)
}

func (s *Set) discardHashed(t *Thread, key Value, hash int64) (bool, error) {
	s.ownTable()
	e, err := s.find(t, key, hash)
	if err != nil || e == nil || e.IsNull() {
		return false, err
	}
	*e = setEntry{word: setDeleted}
	s.used--
	return true, nil
}

// Clear removes every item.
//
//py:method clear()
//py:doc Remove every item.
func (s *Set) Clear() {
	abandon(&s.Header, s.table)
	s.table, s.used, s.filled, s.isBorrowed = nil, 0, 0, false
}

// All yields each item with its hash. If the loop changes the set, items may be missed or repeated.
func (s *Set) All() iter.Seq2[Value, int64] {
	return func(yield func(Value, int64) bool) {
		for i := 0; i < len(s.table); i++ {
			if e := s.table[i]; !e.IsNull() && !yield(e.Value(), e.hash()) {
				return
			}
		}
	}
}

// Update adds the items of an iterable.
func (s *Set) Update(t *Thread, iterable Value) error {
	if keys, ok := asHashedKeys(iterable); ok {
		if iterable == s.Value() || keys.Len() == 0 {
			return nil
		}
		if s.isCrowded(keys.Len()) {
			room := 2 * (s.Len() + keys.Len())
			if err := t.ReserveGrowth(len(s.table), placesFor(room), setEntrySize); err != nil {
				return err
			}
			s.resize(t, room)
		}
		if keys.set != nil && s.filled == 0 {
			s.fillFrom(t, keys.set)
			return nil
		}
	}
	defer t.Release(t.Hold(s.Value()))
	return t.eachHashed(iterable, func(key Value, hash int64) (bool, error) { return true, s.addHashed(t, key, hash) })
}

// fillFrom copies the items of other to an empty table that has room for them.
func (s *Set) fillFrom(t *Thread, other *Set) {
	if s.table == nil {
		s.resize(t, 0)
	}
	if len(s.table) == len(other.table) && other.used == other.filled {
		copy(s.table, other.table)
		s.used, s.filled = other.used, other.filled
	} else {
		s.placeAll(other.table)
	}
}

// contentHash is the hash of a frozenset with the same items. It must not depend on their order,
// so it is a XOR, of hashes that are first spread so that nearby ones do not cancel.
func (s *Set) contentHash() int64 {
	var sum uint64
	for _, hash := range s.All() {
		h := uint64(hash)
		sum ^= (h ^ 89869747 ^ h<<16) * 3644798167
	}
	sum ^= (uint64(s.used) + 1) * 1927868237
	sum ^= sum>>11 ^ sum>>25
	if hash := int64(sum*69069 + 907133923); hash != -1 {
		return hash
	}
	return 590923713
}

//py:slot Hash
func (s *FrozenSet) hash() int64 {
	if s.cachedHash != 0 || s.IsShared() {
		return s.cachedHash
	}
	s.cachedHash = s.contentHash()
	return s.cachedHash
}
