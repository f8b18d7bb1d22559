package pickle

import (
	"hash/maphash"

	"github.com/subpy/subpy/internal/object"
)

// An indexTable is a pickler's memo: the index of each object, by identity. Nearly every object is
// added once and never found, so growth is the main cost, and it grows in larger steps than a Go map.
type indexTable struct {
	slots []indexEntry `walk:"-"` // a power of two of them, probed linearly
	count int
	seed  maphash.Seed `walk:"-"`
}

type indexEntry struct {
	key   *object.Header // nil in a free slot
	index int
}

func (m *indexTable) walkMore(w *object.Walker) {
	w.Charge(object.SliceSize(m.slots))
	for _, e := range m.slots {
		if e.key != nil {
			w.Value(e.key.Value())
		}
	}
}

// identity returns the address of v, which is not an unboxed number.
func identity(v object.Value) *object.Header { return object.Unchecked[object.Header](v) }

// find returns the slot where key is or belongs.
func (m *indexTable) find(key *object.Header) *indexEntry {
	mask := uint64(len(m.slots) - 1)
	for i := maphash.Comparable(m.seed, key); ; i++ {
		if e := &m.slots[i&mask]; e.key == key || e.key == nil {
			return e
		}
	}
}

func (m *indexTable) get(v object.Value) (index int, ok bool) {
	if m.count == 0 {
		return 0, false
	}
	e := m.find(identity(v))
	return e.index, e.key != nil
}

func (m *indexTable) put(v object.Value, index int) {
	if 3*m.count >= 2*len(m.slots) {
		m.grow()
	}
	e := m.find(identity(v))
	if e.key == nil {
		m.count++
	}
	*e = indexEntry{identity(v), index}
}

func (m *indexTable) grow() {
	const smallest, large = 16, 1 << 16
	old, factor := m.slots, 4
	if len(old) >= large {
		factor = 2
	}
	m.slots, m.seed = make([]indexEntry, max(smallest, factor*len(old))), maphash.MakeSeed()
	for _, e := range old {
		if e.key != nil {
			*m.find(e.key) = e
		}
	}
}
