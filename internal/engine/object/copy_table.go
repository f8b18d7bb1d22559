package object

import "iter"

// A copyTable maps originals to their copies. A Go map took a third of the time of copying.
type copyTable struct {
	places []copyPlace // a power of two of them, at most three quarters in use
	count  int
}

type copyPlace struct{ original, copy *Header }

func (table *copyTable) placeOf(original *Header) *copyPlace {
	for i, mask := original.addressHash(), uint64(len(table.places)-1); ; i++ {
		if place := &table.places[i&mask]; place.original == original || place.original == nil {
			return place
		}
	}
}

// get returns nil if there is no copy.
func (table *copyTable) get(original *Header) *Header {
	if table.count == 0 {
		return nil
	}
	return table.placeOf(original).copy
}

// add takes an original that has no copy yet.
func (table *copyTable) add(original, twin *Header) {
	if size := len(table.places); 4*table.count >= 3*size {
		table.rebuild(max(2*size, min(4*size, 1024), 64), func(copyPlace) bool { return true })
	}
	*table.placeOf(original) = copyPlace{original, twin}
	table.count++
}

func (table *copyTable) rebuild(size int, keeps func(copyPlace) bool) {
	old := table.places
	table.places, table.count = make([]copyPlace, size), 0
	for _, place := range old {
		if place.original != nil && keeps(place) {
			*table.placeOf(place.original) = place
			table.count++
		}
	}
}

// all yields the originals and their copies. The loop must add none.
func (table *copyTable) all() iter.Seq2[*Header, *Header] {
	return func(yield func(original, twin *Header) bool) {
		for _, place := range table.places {
			if place.original != nil && !yield(place.original, place.copy) {
				return
			}
		}
	}
}
