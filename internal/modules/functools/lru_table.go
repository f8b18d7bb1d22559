package functools

import (
	"math/bits"

	"github.com/subpy/subpy/internal/engine/object"
)

// A key is what tells one call from another. It borrows its parts, so that a hit allocates nothing.
type key struct {
	parts  []object.Value
	isBare bool // its one part is an int or a str, which is kept without a tuple
	hash   uint32
}

func (k *key) computeHash(t *object.Thread) error {
	const golden = 0x9E3779B97F4A7C15
	var state uint64
	for _, part := range k.parts {
		hash, err := t.Hash(part)
		if err != nil {
			return err
		}
		state = (bits.RotateLeft64(state, 23) + uint64(hash)) * golden
	}
	k.hash = uint32(state >> 32)
	return nil
}

// value returns the key in the form that an entry keeps.
func (k *key) value(t *object.Thread) object.Value {
	if k.isBare {
		return k.parts[0]
	}
	return t.Pack(k.parts...)
}

// matches compares the key with the value of another.
func (k *key) matches(t *object.Thread, kept object.Value) (bool, error) {
	if isBare := !kept.Is(object.TupleType); isBare || k.isBare {
		if isBare != k.isBare {
			return false, nil
		}
		return t.Equal(kept, k.parts[0])
	}
	parts := object.Unchecked[object.Tuple](kept).Items
	if len(parts) != len(k.parts) {
		return false, nil
	}
	for i, part := range k.parts {
		if part == parts[i] {
			continue
		}
		mark := t.Hold(kept)
		equal, err := t.Equal(parts[i], part)
		if t.Release(mark); !equal || err != nil {
			return false, err
		}
	}
	return true, nil
}

// An lruTable is a chained hash table whose entries also form a ring, in order of use. Entry 0 holds
// nothing: it ends each chain, and stands between the newest entry and the oldest.
type lruTable struct {
	entries []lruEntry
	chains  []int32 // a power of two of them, or none
	changes uint64  // counts additions and clearings, which a comparison of keys may cause
}

type lruEntry struct {
	key, result        object.Lazy
	hash               uint32
	next, older, newer int32
}

func (m *lruTable) size() int { return max(len(m.entries)-1, 0) }

func (m *lruTable) clear() { *m = lruTable{changes: m.changes + 1} }

func (m *lruTable) chain(hash uint32) *int32 { return &m.chains[int(hash)&(len(m.chains)-1)] }

// find returns the entry for a key, or 0.
func (m *lruTable) find(t *object.Thread, k *key) (int32, error) {
restart:
	if m.chains == nil {
		return 0, nil
	}
	for i, changes := *m.chain(k.hash), m.changes; i != 0; i = m.entries[i].next {
		if m.entries[i].hash != k.hash {
			continue
		}
		found, err := k.matches(t, m.entries[i].key.Get(t))
		if !found && err == nil {
			err = t.Sched.Err() // a flood of equal hashes must not outlast a deadline
		}
		switch {
		case err != nil:
			return 0, err
		case m.changes != changes:
			goto restart
		case found:
			return i, nil
		}
	}
	return 0, nil
}

// renew makes an entry the newest. One that is not yet in the ring must be its own neighbour.
func (m *lruTable) renew(i int32) {
	all := m.entries
	e, end := &all[i], &all[0]
	all[e.older].newer, all[e.newer].older = e.newer, e.older
	e.older, e.newer = end.older, 0
	all[end.older].newer, end.older = i, i
}

// add makes an entry for a key that has none. In a table that is at its capacity, it replaces the oldest.
func (m *lruTable) add(t *object.Thread, key object.Value, hash uint32, result object.Value, capacity int) error {
	var i int32
	if m.size() == capacity {
		i = m.entries[0].newer
		m.unlink(i)
	} else {
		if err := m.makeRoom(t); err != nil {
			return err
		}
		i = int32(len(m.entries))
		m.entries = append(m.entries, lruEntry{older: i, newer: i})
	}
	e := &m.entries[i]
	e.key, e.hash, e.result = object.NewLazy(key), hash, object.NewLazy(result)
	m.link(i)
	m.renew(i)
	m.changes++
	return nil
}

func (m *lruTable) link(i int32) {
	first := m.chain(m.entries[i].hash)
	m.entries[i].next, *first = *first, i
}

func (m *lruTable) unlink(i int32) {
	link := m.chain(m.entries[i].hash)
	for *link != i {
		link = &m.entries[*link].next
	}
	*link = m.entries[i].next
}

func (m *lruTable) makeRoom(t *object.Thread) error {
	if len(m.entries) < cap(m.entries) {
		return nil
	}
	entries, err := object.Grow(t, m.entries, max(len(m.entries)/2, 4))
	if err != nil {
		return err
	}
	m.entries = entries[:max(len(entries), 1)]
	if count := 1 << bits.Len(uint(cap(entries))); count > len(m.chains) {
		m.chains = make([]int32, count)
		t.Charge(object.SliceSize(m.chains))
		for i := range int32(m.size()) {
			m.link(i + 1)
		}
	}
	return nil
}
