package pickle

import (
	"math/bits"
	"unsafe"

	"github.com/subpy/subpy/internal/engine/object"
)

// An indexTable is a pickler's memo: the index of each object, by identity. Nearly every object is
// added once and never found, so growth is the main cost, and it grows in larger steps than a Go map.
type indexTable struct {
	slots      []indexEntry // a power of two of them, probed linearly
	count      int
	likelySize int // how many slots the table will need if it is not small
}

type indexEntry struct {
	key   *object.Header // nil in a free slot
	index int
}

// identity returns the address of v, which is not an unboxed number.
func identity(v object.Value) *object.Header { return object.Unchecked[object.Header](v) }

// find returns the slot where key is or belongs.
func (m *indexTable) find(key *object.Header) *indexEntry {
	const golden = 0x9E3779B97F4A7C15 // scatters addresses, which Go's collector never changes
	mask := uint64(len(m.slots) - 1)
	for i := uint64(uintptr(unsafe.Pointer(key))) * golden >> 32; ; i++ {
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

// neededSize returns the fewest slots that would have held the entries.
func (m *indexTable) neededSize() int { return 1 << bits.Len(uint(m.count*3/2)) }

// surrender empties the table, and returns its slots if they were well enough used to be worth clearing.
func (m *indexTable) surrender() []indexEntry {
	var slots []indexEntry
	if len(m.slots) <= 8*m.neededSize() {
		slots = emptied(m.slots)
	}
	*m = indexTable{}
	return slots[:cap(slots)]
}

func (m *indexTable) grow() {
	const smallest, small, large = 16, 256, 1 << 16
	old, factor := m.slots, 4
	if len(old) >= large {
		factor = 2
	}
	size := max(smallest, factor*len(old))
	if len(old) >= small {
		size = max(size, min(m.likelySize, large))
	}
	m.rehash(size)
}

func (m *indexTable) rehash(size int) {
	old := m.slots
	m.slots = make([]indexEntry, size)
	for _, e := range old {
		if e.key != nil {
			*m.find(e.key) = e
		}
	}
}

// The copied keys have other addresses, and so belong in other slots.
func (m *indexTable) relinkMore(*object.Copier) { m.rehash(len(m.slots)) }
