package object

import "slices"

// A lazyDict is the copy of an image's dict that takes over entries as they are looked for. Its table simply lacks the
// others, so only a miss need know of them. Whatever depends on all the entries, or on their order, completes it first.
// This is where copying stops: at namespaces, and at any other large dict.
type lazyDict struct {
	Dict
	origin  *origin
	frozen  *Dict
	pending int              // the entries of frozen that have not been taken over
	removed map[int]struct{} // the positions in frozen of the keys that have been deleted since
}

// isLazy is the capacity of a Dict that is part of a lazyDict.
const isLazy = 255

func (h *Header) isLazyDict() bool { return h.capacity == isLazy && h.typ == DictType }

// suitsLaziness reports whether d is worth it, and can be searched without copying its keys.
func (d *Dict) suitsLaziness() bool {
	const fewest = 4
	for _, e := range d.entries {
		if !e.key.IsNull() && !e.key.head.IsShared() {
			return false
		}
	}
	return d.live >= fewest
}

func (o *origin) newLazyDict(frozen *Dict) *Header {
	d := &lazyDict{Dict: Dict{Header: Header{typ: DictType, capacity: isLazy}}, origin: o, frozen: frozen, pending: frozen.Len()}
	o.t.Charge(SizeOf(d))
	return &d.Header
}

func (d *Dict) lazy() *lazyDict { return Unchecked[lazyDict](d.Value()) }

const maxPlainDepth = 4

// isPlainKey reports whether comparing a key with others of its kind, or with constants, runs no Python code.
func isPlainKey(key Value, depth int) bool {
	switch key.head.typ {
	case StrType, IntType, BoolType, FloatType, BytesType, NoneType, TypeType:
		return true
	case TupleType:
		items := Unchecked[Tuple](key).Items
		return depth > 0 && len(items) <= maxUnindexed && !slices.ContainsFunc(items, func(item Value) bool { return !isPlainKey(item, depth-1) })
	}
	return false
}

// positionIn is find in the very table of d, for a key that is plain or a constant. It runs no Python code.
func (d *lazyDict) positionIn(table *Dict, key hashedKey) int {
	if s, ok := AsStr(key.Value()); ok {
		return table.findOwnStr(s)
	}
	position, _ := table.findOwn(d.origin.t, key.Value(), key.hash()) // only a stop fails it
	return position
}

func (d *lazyDict) isRemoved(position int) bool {
	_, isRemoved := d.removed[position]
	return isRemoved
}

func (d *lazyDict) isPending(position int) bool {
	return !d.isRemoved(position) && d.positionIn(&d.Dict, d.frozen.entries[position].key) < 0
}

// fetch takes over the entry for a key that the table lacks, and returns its position, or -1.
func (d *lazyDict) fetch(key hashedKey) int {
	position := d.positionIn(d.frozen, key)
	if position < 0 || d.isRemoved(position) {
		return -1
	}
	e, stamp := d.frozen.entries[position], d.stamp
	if d.isFull() {
		stamp = 0 // otherwise no slot moves, and the key was always there
	}
	d.insert(d.origin.t, e.key.hash(), e.key.Value(), d.origin.copy(e.value))
	d.stamp = stamp
	d.pending--
	return len(d.entries) - 1
}

func (d *lazyDict) noteRemoval(key hashedKey) {
	if position := d.positionIn(d.frozen, key); position >= 0 {
		if d.removed == nil {
			d.removed = map[int]struct{}{}
		}
		d.removed[position] = struct{}{}
	}
}

// complete makes d an ordinary dict, with all its entries in order.
func (d *Dict) complete() {
	if d.isLazyDict() {
		d.lazy().takeOverAll()
	}
}

func (d *lazyDict) takeOverAll() {
	o := d.origin
	whole := Dict{entries: make([]dictEntry, 0, d.Len())}
	for position, e := range d.frozen.entries {
		if e.key.IsNull() || d.isRemoved(position) {
			continue
		}
		if own := d.positionIn(&d.Dict, e.key); own >= 0 {
			e.value = d.entries[own].value
		} else {
			e.value = o.Value(e.value)
		}
		whole.entries = append(whole.entries, e)
	}
	o.drain()
	for _, e := range d.entries {
		if e.key.IsNull() {
			continue
		}
		if position := d.positionIn(d.frozen, e.key); position < 0 || d.isRemoved(position) {
			whole.entries = append(whole.entries, e)
		}
	}
	whole.live = int32(len(whole.entries))
	d.capacity, d.origin, d.frozen, d.removed = 0, nil, nil, nil
	d.rebuild(o.t, &whole, len(whole.entries))
}
