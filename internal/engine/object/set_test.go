package object

import (
	"maps"
	"testing"
)

func (r trial) checkSetTable(s *Set, model map[Value]bool) {
	items, filled := map[Value]bool{}, 0
	for _, e := range s.table {
		if !e.IsNull() {
			items[e.Value()] = true
		}
		if !e.IsNull() || e.word == setDeleted {
			filled++
		}
	}
	switch {
	case !maps.Equal(items, model) || s.Len() != len(model):
		r.Fatalf("has %d items and counts %d, want %d", len(items), s.Len(), len(model))
	case filled != int(s.filled):
		r.Fatalf("%d places are filled, but the set counts %d", filled, s.filled)
	case s.table != nil && filled == len(s.table):
		r.Fatal("the table has no free place, so a search would not end")
	}
}

func TestSetActsAsAGoMap(t *testing.T) {
	forSeeds(t, func(r trial) {
		thread, keys := r.thread, r.keys()
		s, model := thread.NewSmallSet(), map[Value]bool{}
		lender, lent := thread.NewFrozenSet(), map[Value]bool{}
		for range 500 {
			key := keys[r.IntN(len(keys))]
			if got := must(s.Contains(thread, key)); got != model[key] {
				r.Fatalf("contains: got %v", got)
			}
			switch choice := r.IntN(100); {
			case choice < 50:
				must(0, s.Add(thread, key))
				model[key] = true
			case choice < 85:
				must(s.Discard(thread, key))
				delete(model, key)
			case choice < 93 && len(model) > 0:
				delete(model, must(thread.CallMethod(s.Value(), SharedStr("pop"))))
			case choice < 97:
				other := thread.NewSet()
				for range r.IntN(20) {
					key := keys[r.IntN(len(keys))]
					must(0, other.Add(thread, key))
					model[key] = true
				}
				must(0, other.Update(thread, s.Value()))
				s = other
			case choice < 99:
				lender, lent = thread.NewFrozenSet(), maps.Clone(model)
				must(0, lender.Update(thread, s.Value()))
				s = thread.NewSetOf(lender)
			default:
				s.Clear()
				clear(model)
			}
			r.checkSetTable(&lender.Set, lent)
			r.checkSetTable(s, model)
		}
	})
}

func TestFrozenSetsHashAlikeInAnyOrder(t *testing.T) {
	forSeeds(t, func(r trial) {
		keys := r.keys()
		hash := func() int64 {
			r.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
			s := r.thread.NewFrozenSet()
			must(0, s.Update(r.thread, r.thread.Pack(keys...)))
			return s.hash()
		}
		if first, second := hash(), hash(); first != second {
			r.Errorf("%d differs from %d", first, second)
		}
	})
}
