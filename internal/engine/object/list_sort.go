package object

import (
	"cmp"
	"slices"
	"sort"
)

// Sort sorts the list in place, stably. key may be null or None.
//
//py:method sort(*, key=None, reverse=False)
//py:doc Sort the items in place. Equal items keep their order.
func (l *List) Sort(t *Thread, key Value, reverse bool) error {
	// Python code that runs meanwhile sees an empty list, and so cannot disturb the sort.
	detached := &List{Header: Header{typ: ListType}, Items: l.Items, skipped: l.skipped}
	defer t.Release(t.Hold(l.Value(), key, detached.Value()))
	l.Items, l.skipped = []Value{}, 0
	err := t.sortItems(detached.Items, key, reverse)
	if err == nil && (l.Items == nil || cap(l.Items) != 0) {
		err = t.ValueErrorf("list modified during sort")
	}
	l.Items, l.skipped = detached.Items, detached.skipped
	return err
}

func (t *Thread) sortItems(items []Value, key Value, reverse bool) error {
	keys := items
	if !key.IsAbsent() {
		held := t.NewList(make([]Value, len(items)))
		t.Hold(held.Value())
		keys = held.Items
		for i, item := range items {
			err := t.Poll()
			if err == nil {
				keys[i], err = t.Call(key, item)
			}
			if err != nil {
				return err
			}
		}
	}
	switch {
	case len(items) < 2:
		return nil
	case key.IsAbsent() && len(items) <= maxSortedAtOnce && allValues(items, Value.IsSmallInt):
		sortInts(items, reverse)
		return nil
	case allValues(keys, Value.IsSmallInt):
		return sortByKey(t, items, keys, reverse, Value.SmallInt, sortOrdered)
	case allValues(keys, Value.IsUnboxedFloat):
		return sortByKey(t, items, keys, reverse, Value.UnboxedFloat, sortOrdered)
	case allValues(keys, func(v Value) bool { return v.Is(StrType) }):
		return sortByKey(t, items, keys, reverse, func(v Value) string { return Unchecked[Str](v).text }, sortOrdered)
	}
	return sortByKey(t, items, keys, reverse, func(v Value) Value { return v }, sortObjects)
}

// maxSortedAtOnce ints take a few milliseconds, which need no poll.
const maxSortedAtOnce = 1 << 15

// sortInts need not be stable, since equal ints cannot be told apart.
func sortInts(items []Value, reverse bool) {
	numbers := make([]int64, 0, 128)
	for _, v := range items {
		numbers = append(numbers, v.SmallInt())
	}
	if slices.Sort(numbers); reverse {
		slices.Reverse(numbers)
	}
	for i, n := range numbers {
		items[i].bits = uint64(n)
	}
}

func allValues(values []Value, test func(Value) bool) bool {
	for _, v := range values {
		if !test(v) {
			return false
		}
	}
	return true
}

// sortEntry is a key, and the original position of its item.
type sortEntry[K any] struct {
	key  K
	from int
}

// sortByKey sorts entries instead of the items, which therefore stay as they were if it fails.
func sortByKey[K any](t *Thread, items, keys []Value, reverse bool, extract func(Value) K,
	algorithm func(t *Thread, entries, scratch []sortEntry[K]) error) error {
	n := len(items)
	room := make([]sortEntry[K], n+n/2)
	entries, scratch := room[:n], room[n:]
	for i, key := range keys {
		entries[i] = sortEntry[K]{extract(key), i}
	}
	if reverse { // reversing before and after keeps equal items in order
		slices.Reverse(entries)
	}
	if err := algorithm(t, entries, scratch); err != nil {
		return err
	}
	if reverse {
		slices.Reverse(entries)
	}
	original := append(make([]Value, 0, 16), items...)
	for i := range entries {
		items[i] = original[entries[i].from]
	}
	return nil
}

// sortOrdered is a merge sort for keys that Go can compare. Comparisons are cheap, so it spends
// none on looking for runs, and only skips the merges that have nothing to do.
func sortOrdered[K cmp.Ordered](t *Thread, entries, scratch []sortEntry[K]) error {
	if len(entries) <= 12 {
		for i := 1; i < len(entries); i++ {
			e, j := entries[i], i
			for ; j > 0 && e.key < entries[j-1].key; j-- {
				entries[j] = entries[j-1]
			}
			entries[j] = e
		}
		return nil
	}
	middle := len(entries) / 2
	if err := sortOrdered(t, entries[:middle], scratch); err != nil {
		return err
	}
	if err := sortOrdered(t, entries[middle:], scratch); err != nil || entries[middle-1].key <= entries[middle].key {
		return err
	}
	left := scratch[:copy(scratch, entries[:middle])]
	i, j := 0, middle
	for out := 0; i < len(left) && j < len(entries); out++ {
		if entries[j].key < left[i].key {
			entries[out] = entries[j]
			j++
		} else {
			entries[out] = left[i]
			i++
		}
	}
	copy(entries[i+j-middle:], left[i:])
	return t.Poll()
}

// objectSorter is a natural merge sort that makes few comparisons, since each may call Python
// code. It stays in bounds whatever they answer. After an error it makes no more.
type objectSorter struct {
	t       *Thread
	scratch []sortEntry[Value]
	err     error
}

func sortObjects(t *Thread, entries, scratch []sortEntry[Value]) error {
	s := objectSorter{t: t, scratch: scratch}
	minRun := len(entries)
	for minRun >= 64 {
		minRun = (minRun + 1) / 2
	}
	starts := make([]int, 0, 40) // of the runs that await merging, which shrink towards the top
	for end := 0; end < len(entries) && s.err == nil; {
		starts = append(starts, end)
		end += s.nextRun(entries[end:], minRun)
		for top := len(starts) - 1; top > 0; top-- {
			below, above := starts[top]-starts[top-1], end-starts[top]
			if end < len(entries) && 2*below > 3*above {
				break
			}
			s.merge(entries[starts[top-1]:end], below)
			starts = starts[:top]
		}
	}
	return s.err
}

func (s *objectSorter) less(a, b Value) (less bool) {
	if s.err == nil {
		s.err = s.t.Poll()
	}
	if s.err == nil {
		less, s.err = s.t.Less(a, b)
	}
	return less
}

// Less is bool(a < b). It is quicker than Compare for tuples, the usual keys of sorts and heaps.
func (t *Thread) Less(a, b Value) (bool, error) {
	if a.Is(TupleType) && b.Is(TupleType) {
		left, right := Unchecked[Tuple](a).Items, Unchecked[Tuple](b).Items
		for i := 0; i < len(left) && i < len(right) && i < 4; i++ {
			x, y := left[i], right[i]
			if x == y {
				continue
			}
			if x.IsSmallInt() && y.IsSmallInt() {
				return x.SmallInt() < y.SmallInt(), nil
			}
			if x.IsUnboxedFloat() && y.IsUnboxedFloat() && x.UnboxedFloat() != y.UnboxedFloat() {
				return x.UnboxedFloat() < y.UnboxedFloat(), nil
			}
			if x.Is(TupleType) && y.Is(TupleType) && differAsInts(Unchecked[Tuple](x).Items, Unchecked[Tuple](y).Items) {
				return t.Less(x, y)
			}
			if !x.Is(StrType) || !y.Is(StrType) {
				break
			}
			if order := cmp.Compare(Unchecked[Str](x).text, Unchecked[Str](y).text); order != 0 {
				return order < 0, nil
			}
		}
	}
	return t.Compare(OpLt, a, b)
}

// differAsInts reports whether two tuples, such as coordinates, soon differ in a small int.
func differAsInts(a, b []Value) bool {
	for i := range min(len(a), len(b), 4) {
		if a[i] != b[i] {
			return a[i].IsSmallInt() && b[i].IsSmallInt()
		}
	}
	return false
}

// nextRun sorts a prefix of entries, and returns its length: at least minRun, if there are that many.
func (s *objectSorter) nextRun(entries []sortEntry[Value], minRun int) int {
	if len(entries) == 1 {
		return 1
	}
	n, descending := 2, s.less(entries[1].key, entries[0].key)
	for n < len(entries) && s.less(entries[n].key, entries[n-1].key) == descending {
		n++
	}
	if descending {
		slices.Reverse(entries[:n])
	}
	for ; n < min(minRun, len(entries)); n++ {
		e := entries[n]
		at := s.after(entries[:n], e.key)
		copy(entries[at+1:n+1], entries[at:n])
		entries[at] = e
	}
	return n
}

// after returns the place for key in a run, after any equal keys.
func (s *objectSorter) after(run []sortEntry[Value], key Value) int {
	return sort.Search(len(run), func(i int) bool { return s.less(key, run[i].key) })
}

// merge joins the runs that meet at middle, copying the shorter aside.
func (s *objectSorter) merge(entries []sortEntry[Value], middle int) {
	placed := s.after(entries[:middle], entries[middle].key)
	if entries, middle = entries[placed:], middle-placed; middle == 0 {
		return
	}
	if middle > len(entries)-middle {
		s.mergeBackward(entries, middle)
		return
	}
	left := s.scratch[:copy(s.scratch, entries[:middle])]
	i, j := 0, middle
	for out := 0; i < len(left) && j < len(entries); out++ {
		if s.less(entries[j].key, left[i].key) {
			entries[out] = entries[j]
			j++
		} else {
			entries[out] = left[i]
			i++
		}
	}
	copy(entries[i+j-middle:], left[i:])
}

func (s *objectSorter) mergeBackward(entries []sortEntry[Value], middle int) {
	right := s.scratch[:copy(s.scratch, entries[middle:])]
	i, j := middle, len(right)
	for i > 0 && j > 0 {
		// A few items added to a long sorted list cost a binary search each, not a pass.
		if i > 16*j {
			at := s.after(entries[:i], right[j-1].key)
			copy(entries[at+j:], entries[at:i])
			i = at
		} else if s.less(right[j-1].key, entries[i-1].key) {
			i--
			entries[i+j] = entries[i]
			continue
		}
		j--
		entries[i+j] = right[j]
	}
	copy(entries, right[:j])
}
