package object

import (
	"slices"
	"testing"
)

type pair struct{ key, value Value }

func pairsOf(d *Dict) (pairs []pair) {
	for key, value := range d.All() {
		pairs = append(pairs, pair{key, value})
	}
	return pairs
}

func (r trial) checkDictTable(d *Dict) {
	linked, filled := 0, 0
	for _, place := range d.index {
		if place != indexFree {
			filled++
		}
		if place >= indexBase {
			if linked++; d.entries[place-indexBase].key.IsNull() {
				r.Fatal("the index leads to a deleted entry")
			}
		}
	}
	switch {
	case len(pairsOf(d)) != d.Len():
		r.Fatalf("%d entries, but a length of %d", len(pairsOf(d)), d.Len())
	case d.index == nil:
	case linked != d.Len() || filled != int(d.filled):
		r.Fatalf("the index has %d links in %d places, but the dict counts %d in %d", linked, filled, d.Len(), d.filled)
	case filled == len(d.index):
		r.Fatal("the index has no free place, so a search would not end")
	}
}

// changeDict makes one random change to a dict and to the list that models it.
func (r trial) changeDict(d *Dict, model []pair, key Value) (*Dict, []pair) {
	t, value := r.thread, Int(r.Int64())
	at := slices.IndexFunc(model, func(p pair) bool { return p.key == key })
	switch choice, newest := r.IntN(100), r.IntN(2) == 0; {
	case choice < 50 && at < 0:
		must(d.SetDefault(t, key, value))
		return d, append(model, pair{key, value})
	case choice < 50:
		must(0, d.Set(t, key, value))
		model[at].value = value
	case choice < 75 && at >= 0:
		must(d.Pop(t, key))
		return d, slices.Delete(model, at, at+1)
	case choice < 85 && at >= 0:
		must(d.MoveToEnd(t, key, newest))
		moved := []pair{model[at]}
		rest := slices.Delete(model, at, at+1)
		if newest {
			return d, append(rest, moved...)
		}
		return d, append(moved, rest...)
	case choice < 90 && len(model) > 0:
		if d.PopEnd(newest); newest {
			return d, model[:len(model)-1]
		}
		return d, model[1:]
	case choice == 97:
		d.Expect(t, r.IntN(50))
	case choice == 98:
		return d.Copy(t), model
	case choice == 99 && newest:
		d.Clear()
		return d, nil
	}
	return d, model
}

func TestDictActsAsAListOfPairs(t *testing.T) {
	forSeeds(t, func(r trial) {
		keys, d := r.keys(), r.thread.NewDictSized(r.IntN(12))
		var model []pair
		for range 500 {
			d, model = r.changeDict(d, model, keys[r.IntN(len(keys))])
			r.checkDictTable(d)
			if !slices.Equal(pairsOf(d), model) {
				r.Fatalf("has %v, want %v", pairsOf(d), model)
			}
			sought, want := keys[r.IntN(len(keys))], Null
			if at := slices.IndexFunc(model, func(p pair) bool { return p.key == sought }); at >= 0 {
				want = model[at].value
			}
			if got := must(d.Get(r.thread, sought)); got != want {
				r.Fatalf("found %v, want %v", got, want)
			}
		}
	})
}

// The VM reads globals through such slots.
func TestDictSlotIsRightWhileItsStampHolds(t *testing.T) {
	forSeeds(t, func(r trial) {
		keys, d := r.keys(), r.thread.NewDict()
		var model []pair
		for range 500 {
			stamp, slots := d.Stamp(r.thread), map[Value]*Value{}
			for _, p := range model {
				slots[p.key] = d.ValueSlot(must(d.Find(r.thread, p.key)))
			}
			d, model = r.changeDict(d, model, keys[r.IntN(len(keys))])
			if !d.HasStamp(stamp) {
				continue
			}
			if len(slots) != len(model) || slices.ContainsFunc(model, func(p pair) bool { return slots[p.key] == nil || *slots[p.key] != p.value }) {
				r.Fatal("the stamp outlived a change of the keys or of their places")
			}
		}
	})
}
