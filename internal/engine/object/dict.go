package object

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/subpy/subpy/internal/algo/arith"
)

// Dict is a dict: entries in insertion order, and a hash index once there are more than a few.
// The zero table is empty and ready to use.
//
//py:type dict subclassable mapping matchself generic
//py:doc A mutable mapping from hashable keys to values, in order of insertion.
type Dict struct {
	Header
	entries []dictEntry
	index   []uint32 // indexFree, indexDeleted, or an entry's position plus indexBase
	stamp   uint64   `copy:"reset"` // see Stamp
	live    int32    // entries that are not deleted
	filled  int32    // places in index that are not free
}

type dictEntry struct {
	key   hashedKey // null once deleted
	value Value
}

const (
	dictEntrySize    = 2 * ValueSize
	indexedEntrySize = dictEntrySize + 8 // on average
)

func (d *Dict) walkMore(w *Walker) {
	if !d.isLazyDict() {
		d.chargeOutgrown(w, cap(d.entries), dictEntrySize)
	} else if w.Charge(SizeOf(d.lazy()) - SizeOf(d) + MapSize(d.lazy().removed)); w.beyond != nil {
		w.beyond.dicts = append(w.beyond.dicts, d.lazy())
	}
}

const (
	indexFree = iota
	indexDeleted
	indexBase

	// maxUnindexed entries are searched faster by comparing hashes in turn.
	maxUnindexed = 8
)

// NewDict returns an empty dict.
func (t *Thread) NewDict() *Dict { return &Dict{Header: t.Header(DictType)} }

// NewDictSized returns an empty dict with room for n entries. A small one takes one allocation.
func (t *Thread) NewDictSized(n int) *Dict {
	var d *Dict
	switch {
	case n == 0:
		return t.NewDict()
	case n <= 2:
		all := new(inlineDict[[2]dictEntry])
		d, all.entries = &all.Dict, all.array[:0]
	case n <= 3:
		all := new(inlineDict[[3]dictEntry])
		d, all.entries = &all.Dict, all.array[:0]
	case n <= 4:
		all := new(inlineDict[[4]dictEntry])
		d, all.entries = &all.Dict, all.array[:0]
	case n <= 6:
		all := new(inlineDict[[6]dictEntry])
		d, all.entries = &all.Dict, all.array[:0]
	case n <= maxUnindexed:
		all := new(inlineDict[[maxUnindexed]dictEntry])
		d, all.entries = &all.Dict, all.array[:0]
	default:
		d = t.NewDict()
		d.resize(t, n)
		return d
	}
	d.Header = t.Header(DictType)
	d.capacity = uint8(cap(d.entries))
	t.Charge(SliceSize(d.entries))
	return d
}

type inlineDict[Array any] struct {
	Dict
	array Array
}

// newSharedDict returns a dict to be filled by SetStr with a nil Thread, and then only read.
func newSharedDict() *Dict { return &Dict{Header: SharedHeader(DictType)} }

// Len returns the number of entries.
func (d *Dict) Len() int {
	if d.isLazyDict() {
		return int(d.live) + d.lazy().pending
	}
	return int(d.live)
}

// probe steps through the places of an index where a hash may be.
type probe struct{ place, perturb, mask uint64 }

func newProbe(hash int64, places int) probe {
	mask := uint64(places - 1)
	return probe{uint64(hash) & mask, uint64(hash), mask}
}

func (p *probe) next() {
	p.perturb >>= 5
	p.place = (p.place*5 + p.perturb + 1) & p.mask
}

// FindStr returns the position of the entry whose key is a str with the text of key, or -1.
func (d *Dict) FindStr(key *Str) int {
	position := d.findOwnStr(key)
	if position < 0 && d.isLazyDict() {
		return d.lazy().fetch(hashedKey{&key.Header, key.Hash()})
	}
	return position
}

func (d *Dict) findOwnStr(key *Str) int {
	hash, entries := key.Hash(), d.entries
	if d.index == nil {
		for i := range entries {
			if e := &entries[i]; e.key.word == hash && e.hasText(key) {
				return i
			}
		}
		return -1
	}
	for p := newProbe(hash, len(d.index)); ; p.next() {
		place := d.index[p.place]
		if place == indexFree {
			return -1
		}
		if place != indexDeleted {
			if e := &entries[place-indexBase]; e.key.word == hash && e.hasText(key) {
				return int(place - indexBase)
			}
		}
	}
}

func (e *dictEntry) hasText(key *Str) bool {
	if e.key.head == &key.Header {
		return true
	}
	if e.key.IsNull() {
		return false
	}
	s, ok := AsStr(Value{head: e.key.head})
	return ok && s.text == key.text
}

// find returns the position of the entry for key, or -1.
func (d *Dict) find(t *Thread, key Value, hash int64) (int, error) {
	if !d.isLazyDict() {
		return d.findOwn(t, key, hash)
	}
	if !isPlainKey(key, maxPlainDepth) {
		d.complete()
	}
	position, err := d.findOwn(t, key, hash)
	if position < 0 && d.isLazyDict() {
		position = d.lazy().fetch(keyWithHash(key, hash))
	}
	return position, err
}

func (d *Dict) findOwn(t *Thread, key Value, hash int64) (int, error) {
	sought := keyWithHash(key, hash)
restart:
	if d.index == nil {
		for i := 0; i < len(d.entries); i++ {
			if k := d.entries[i].key; k.mayHash(hash) {
				if k == sought {
					return i, nil
				}
				switch outcome, err := d.compareKey(t, i, key, hash); outcome {
				case keyEqual:
					return i, err
				case keyMoved:
					goto restart
				}
			}
		}
		return -1, nil
	}
	for p := newProbe(hash, len(d.index)); ; p.next() {
		place := d.index[p.place]
		if place == indexFree {
			return -1, nil
		}
		if i := int(place) - indexBase; i >= 0 && d.entries[i].key.mayHash(hash) {
			if d.entries[i].key == sought {
				return i, nil
			}
			switch outcome, err := d.compareKey(t, i, key, hash); outcome {
			case keyEqual:
				return i, err
			case keyMoved:
				goto restart
			}
		}
	}
}

type keyOutcome uint8

const (
	keyDifferent keyOutcome = iota
	keyEqual                // or the comparison failed
	keyMoved                // __eq__ changed the table, so the search must start again
)

func (d *Dict) compareKey(t *Thread, i int, key Value, hash int64) (keyOutcome, error) {
	entry := &d.entries[i]
	candidate, places := entry.key, len(d.index)
	if key.Is(StrType) && !candidate.IsNull() && candidate.head.typ == StrType && entry.hasText(Unchecked[Str](key)) {
		return keyEqual, nil
	}
	equal, err := t.equalsKey(candidate, key, hash)
	switch {
	case err != nil:
		return keyEqual, err
	case i >= len(d.entries) || entry != &d.entries[i] || entry.key != candidate || places != len(d.index):
		return keyMoved, nil
	case equal:
		return keyEqual, nil
	}
	return keyDifferent, nil
}

func (d *Dict) locate(t *Thread, key Value) (position int, hash int64, err error) {
	if key.Is(StrType) {
		hash = Unchecked[Str](key).Hash()
	} else if key.IsSmallInt() {
		hash = arith.HashInt(key.SmallInt())
	} else if hash, err = t.HashKey(key, "a dict key"); err != nil {
		return -1, 0, err
	}
	position, err = d.find(t, key, hash)
	return position, hash, err
}

// Get returns the value under key, or null.
func (d *Dict) Get(t *Thread, key Value) (Value, error) {
	i, _, err := d.locate(t, key)
	if i < 0 || err != nil {
		return Null, err
	}
	return d.entries[i].value, nil
}

// Find returns the position of the entry for key, or -1.
func (d *Dict) Find(t *Thread, key Value) (int, error) {
	i, _, err := d.locate(t, key)
	return i, err
}

// Set stores value under key.
func (d *Dict) Set(t *Thread, key, value Value) error {
	i, hash, err := d.locate(t, key)
	if err != nil {
		return err
	}
	return d.store(t, i, hash, key, value)
}

// SetDefault returns the value under key, first storing fallback if there is none.
func (d *Dict) SetDefault(t *Thread, key, fallback Value) (Value, error) {
	i, hash, err := d.locate(t, key)
	switch {
	case err != nil:
		return Null, err
	case i >= 0:
		return d.entries[i].value, nil
	}
	return valueUnless(fallback, d.add(t, hash, key, fallback))
}

// Pop removes key and returns its value, or null.
func (d *Dict) Pop(t *Thread, key Value) (Value, error) {
	i, _, err := d.locate(t, key)
	if i < 0 || err != nil {
		return Null, err
	}
	return d.remove(i), nil
}

// GetStr is Get for a namespace: it compares text, and so runs no Python code.
func (d *Dict) GetStr(key *Str) Value {
	if i := d.FindStr(key); i >= 0 {
		return d.entries[i].value
	}
	return Null
}

// SetStr is Set for a namespace. It does not fail at the memory limit, which the next checkpoint reports.
func (d *Dict) SetStr(t *Thread, key *Str, value Value) {
	if i := d.FindStr(key); i >= 0 {
		d.entries[i].value = value
	} else {
		d.insert(t, key.Hash(), key.Value(), value)
	}
}

// PopStr is Pop for a namespace.
func (d *Dict) PopStr(key *Str) Value {
	if i := d.FindStr(key); i >= 0 {
		return d.remove(i)
	}
	return Null
}

func (d *Dict) store(t *Thread, position int, hash int64, key, value Value) error {
	if position < 0 {
		return d.add(t, hash, key, value)
	}
	d.entries[position].value = value
	return nil
}

func (d *Dict) isFull() bool {
	return len(d.entries) == cap(d.entries) || int(d.filled) == cap(d.entries)
}

// add is insert, if there is memory for it.
func (d *Dict) add(t *Thread, hash int64, key, value Value) error {
	if d.isFull() && d.live > maxUnindexed {
		capacity := d.nextCapacity(t)
		if err := t.ReserveGrowth(cap(d.entries), capacity, indexedEntrySize); err != nil {
			return err
		}
		d.resize(t, capacity)
	}
	d.insert(t, hash, key, value)
	return nil
}

// insert appends an entry for a key that is known to be absent.
func (d *Dict) insert(t *Thread, hash int64, key, value Value) {
	if d.isFull() {
		d.makeRoom(t)
	}
	d.entries = append(d.entries, dictEntry{keyWithHash(key, hash), value})
	d.live++
	d.stamp = 0
	if d.index != nil {
		d.link(len(d.entries) - 1)
	}
}

// Expect makes room for more entries at once, if they would outnumber the present ones.
func (d *Dict) Expect(t *Thread, more int) {
	if more > int(d.live) && len(d.entries)+more > cap(d.entries) {
		d.resize(t, int(d.live)+more)
	}
}

// makeRoom grows a full table. A small one that is mostly deleted entries is compacted in place.
func (d *Dict) makeRoom(t *Thread) {
	if d.index == nil && 2*int(d.live) < cap(d.entries) {
		d.entries = slices.DeleteFunc(d.entries, func(e dictEntry) bool { return e.key.IsNull() })
		return
	}
	d.resize(t, d.nextCapacity(t))
}

func (d *Dict) nextCapacity(t *Thread) int {
	switch n := int(d.live); {
	case n == maxUnindexed:
		return 21 // as many as 32 places index
	case n < maxUnindexed || t == nil:
		return max(2*n, 4)
	default:
		return t.affordable(n, n+1, 2*n, indexedEntrySize)
	}
}

func (d *Dict) link(position int) {
	p := newProbe(d.entries[position].key.hash(), len(d.index))
	for d.index[p.place] >= indexBase {
		p.next()
	}
	if d.index[p.place] == indexFree {
		d.filled++
	}
	d.index[p.place] = uint32(position + indexBase)
}

// resize drops deleted entries and makes room for capacity in all. t is nil for a shared dict.
func (d *Dict) resize(t *Thread, capacity int) { d.rebuild(t, d, capacity) }

// rebuild gives d a new table with the entries of from.
func (d *Dict) rebuild(t *Thread, from *Dict, capacity int) {
	entries := make([]dictEntry, 0, capacity)
	if len(from.entries) == int(from.live) {
		entries = append(entries, from.entries...)
	} else {
		for _, e := range from.entries {
			if !e.key.IsNull() {
				entries = append(entries, e)
			}
		}
	}
	before := d.tableSize()
	d.dropTable()
	if d.entries, d.live = entries, int32(len(entries)); capacity > maxUnindexed {
		d.index = make([]uint32, 1<<bits.Len(uint(capacity+capacity/2)))
		for i := range entries {
			d.link(i)
		}
	}
	if t != nil {
		t.ChargeGrowth(before, d.tableSize())
	}
}

func (d *Dict) tableSize() int { return SliceSize(d.entries) + SliceSize(d.index) }

// remove deletes the entry at a position and returns its value. The position is not used again,
// so that an iterator notices a key that takes the place of another.
func (d *Dict) remove(position int) Value {
	entry := &d.entries[position]
	if d.isLazyDict() {
		d.lazy().noteRemoval(entry.key)
	}
	if d.index != nil {
		p := newProbe(entry.key.hash(), len(d.index))
		for d.index[p.place] != uint32(position+indexBase) {
			p.next()
		}
		d.index[p.place] = indexDeleted
	}
	value := entry.value
	*entry = dictEntry{}
	d.live--
	d.stamp = 0
	return value
}

// Clear removes every entry.
func (d *Dict) Clear() {
	d.complete() // so that a sweep sees what has ended
	d.dropTable()
}

func (d *Dict) dropTable() {
	abandon(&d.Header, d.entries)
	d.entries, d.index, d.live, d.filled, d.stamp = nil, nil, 0, 0, 0
}

// Copy returns a plain dict with the same entries.
func (d *Dict) Copy(t *Thread) *Dict {
	if d.complete(); d.index == nil && len(d.entries) == d.Len() {
		c := t.NewDictSized(min(cap(d.entries), 2*d.Len()))
		c.entries, c.live = append(c.entries, d.entries...), d.live
		return c
	}
	c := t.NewDict()
	c.copyTable(t, d)
	return c
}

// copyWithRoom returns a plain dict with the same entries, and room for a few more.
func (d *Dict) copyWithRoom(t *Thread, more int) *Dict {
	d.complete()
	c := t.NewDict()
	c.rebuild(t, d, d.Len()+more)
	return c
}

// copyTable fills an empty dict.
func (d *Dict) copyTable(t *Thread, from *Dict) {
	if len(from.entries) != from.Len() || cap(from.entries) > 2*from.Len() {
		d.rebuild(t, from, from.Len())
		return
	}
	// A copy is often made to be added to, so it gets two more places if its index allows.
	capacity := max(cap(from.entries), min(from.Len()+2, len(from.index)*3/4))
	d.entries = append(make([]dictEntry, 0, capacity), from.entries...)
	d.index, d.live, d.filled, d.stamp = slices.Clone(from.index), from.live, from.filled, 0
	t.Charge(d.tableSize())
}

// NextEntry returns the first entry at or after a position, and the position after it.
// The key is null if there is none. It is safe whatever has happened to the dict meanwhile.
func (d *Dict) NextEntry(position int) (key, value Value, next int) {
	for d.complete(); position < len(d.entries); position++ {
		if e := &d.entries[position]; !e.key.IsNull() {
			return e.key.Value(), e.value, position + 1
		}
	}
	return Null, Null, position
}

// All yields the entries in order. If the loop changes the dict, entries may be missed or repeated.
func (d *Dict) All() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		d.complete()
		for i := 0; i < len(d.entries); i++ {
			if e := d.entries[i]; !e.key.IsNull() && !yield(e.key.Value(), e.value) {
				return
			}
		}
	}
}

// Stamp returns a number, unique in the interpreter, that HasStamp accepts until a key is added or removed.
func (d *Dict) Stamp(t *Thread) uint64 {
	if d.stamp == 0 {
		d.stamp = t.Interp.nextVersion()
	}
	return d.stamp
}

// HasStamp reports whether the dict's keys are as they were when Stamp returned stamp.
func (d *Dict) HasStamp(stamp uint64) bool { return d.stamp == stamp }

// ValueSlot returns where the value at a position from FindStr is kept, for as long as a stamp holds.
func (d *Dict) ValueSlot(position int) *Value { return &d.entries[position].value }

// KeyAt returns the key at a position from FindStr.
func (d *Dict) KeyAt(position int) Value { return d.entries[position].key.Value() }

// SlotIfKey returns ValueSlot(position) if the entry there has the very key given, and otherwise nil.
func (d *Dict) SlotIfKey(position int, key Value) *Value {
	if position < len(d.entries) && d.entries[position].key.head == key.head {
		return &d.entries[position].value
	}
	return nil
}
