package object

// The operations that OrderedDict and lru_cache need, each in amortised constant time.
//
// If a dict's first entry is deleted, the word of its key holds a position before which no entry is
// live. That keeps finding the oldest key cheap when keys are removed from the front.

// FirstPosition returns the position of the oldest entry, or 0 if there is none.
func (d *Dict) FirstPosition() int {
	if d.complete(); d.live == 0 || !d.entries[0].key.IsNull() {
		return 0
	}
	first := &d.entries[0].key.word
	for d.entries[*first].key.IsNull() {
		*first++
	}
	return int(*first)
}

// PreviousEntry is NextEntry going backwards. A position past the end stands for the last.
func (d *Dict) PreviousEntry(position int) (key, value Value, next int) {
	if d.complete(); position >= len(d.entries) {
		position = d.lastPosition()
	}
	for ; position >= 0; position-- {
		if e := &d.entries[position]; !e.key.IsNull() {
			return e.key.Value(), e.value, position - 1
		}
	}
	return Null, Null, -1
}

// PopEnd removes the newest entry, or the oldest, from a dict that is not empty.
func (d *Dict) PopEnd(newest bool) (key, value Value) {
	position := d.endPosition(newest)
	key = d.entries[position].key.Value()
	return key, d.remove(position)
}

func (d *Dict) endPosition(newest bool) int {
	if newest {
		return d.lastPosition()
	}
	return d.FirstPosition()
}

// lastPosition returns that of the newest entry, or -1. It drops the deleted entries after it, so that they are passed over only once.
func (d *Dict) lastPosition() int {
	if d.complete(); d.live == 0 {
		return -1
	}
	for d.entries[len(d.entries)-1].key.IsNull() {
		d.entries = d.entries[:len(d.entries)-1]
	}
	return len(d.entries) - 1
}

// MoveToEnd makes key the newest entry, or the oldest. It reports whether the key is there.
func (d *Dict) MoveToEnd(t *Thread, key Value, newest bool) (bool, error) {
	d.complete()
	position, _, err := d.locate(t, key)
	if position < 0 || err != nil {
		return false, err
	}
	d.moveToEnd(t, position, newest)
	return true, nil
}

func (d *Dict) moveToEnd(t *Thread, position int, newest bool) {
	if position == d.endPosition(newest) {
		return
	}
	e := d.entries[position]
	d.remove(position)
	if newest {
		d.insert(t, e.key.hash(), e.key.Value(), e.value)
	} else {
		d.prepend(t, e)
	}
}

// prepend adds an entry before the others, of which there is at least one.
func (d *Dict) prepend(t *Thread, e dictEntry) {
	first := d.FirstPosition()
	if first == 0 || int(d.filled) == cap(d.entries) {
		first = int(d.live)/2 + 1
		d.resize(t, int(d.live)+2*first)
		d.entries = d.entries[:first+int(d.live)]
		copy(d.entries[first:], d.entries)
		clear(d.entries[:first])
		for i, place := range d.index {
			if place >= indexBase {
				d.index[i] += uint32(first)
			}
		}
	}
	d.entries[0].key.word = int64(first - 1)
	d.entries[first-1] = e
	d.live++
	if d.index != nil {
		d.link(first - 1)
	}
}
