package object

import "slices"

// List is a list. Any call into Python code may change Items.
//
//py:type list subclassable sequence matchself generic
//py:doc A mutable sequence.
type List struct {
	Header
	Items   []Value `copy:"more"`
	skipped int     // places before Items in its array
}

func (l *List) walkMore(w *Walker) {
	w.Charge(l.skipped * ValueSize)
	l.chargeOutgrown(w, cap(l.Items), ValueSize)
}

// use makes items, which start their array, the list's.
func (l *List) use(items []Value) {
	abandon(&l.Header, l.Items)
	l.Items, l.skipped = items, 0
}

// NewList returns a list that takes over items.
func (t *Thread) NewList(items []Value) *List {
	t.Charge(48 + cap(items)*ValueSize)
	return &List{Header: Header{typ: ListType, idHigh: t.Interp.Heap.epoch}, Items: items}
}

// NewListCopy returns a list with a copy of items.
func (t *Thread) NewListCopy(items []Value) *List {
	l := t.MakeList(len(items))
	copy(l.Items, items)
	return l
}

const maxInlineItems = 10

// MakeList returns a list of n null items, for the caller to fill. A short one takes one allocation.
func (t *Thread) MakeList(n int) *List {
	var l *List
	switch {
	case n == 0:
		return t.NewList(nil)
	case n <= 2:
		all := new(inlineList[[2]Value])
		l, all.Items = &all.List, all.array[:n]
	case n <= 4:
		all := new(inlineList[[4]Value])
		l, all.Items = &all.List, all.array[:n]
	case n <= 7:
		all := new(inlineList[[7]Value])
		l, all.Items = &all.List, all.array[:n]
	case n <= maxInlineItems:
		all := new(inlineList[[maxInlineItems]Value])
		l, all.Items = &all.List, all.array[:n]
	default:
		return t.NewList(make([]Value, n))
	}
	l.typ, l.capacity = ListType, uint8(cap(l.Items))
	t.Charge(48 + cap(l.Items)*ValueSize)
	return l
}

type inlineList[Array any] struct {
	List
	array Array
}

// Append adds an item, even past the memory limit. A list that a script can keep adding to needs Push.
func (l *List) Append(t *Thread, item Value) {
	if len(l.Items) == cap(l.Items) {
		l.resize(t, l.capacityFor(t, 1))
	}
	l.Items = append(l.Items, item)
}

// Push adds an item, if there is memory for it.
//
//py:method append(object, /)
//py:doc Add an item at the end.
func (l *List) Push(t *Thread, item Value) error {
	if len(l.Items) == cap(l.Items) {
		if err := l.grow(t, 1); err != nil {
			return err
		}
	}
	l.Items = append(l.Items, item)
	return nil
}

// TryAppend is Append if the list has room, and reports whether it had.
func (l *List) TryAppend(item Value) bool {
	n := len(l.Items)
	if n >= cap(l.Items) {
		return false
	}
	l.Items = l.Items[:n+1]
	l.Items[n] = item
	return true
}

// AppendAll adds items, which may be the list's own.
func (l *List) AppendAll(t *Thread, items []Value) error {
	if len(l.Items)+len(items) > cap(l.Items) {
		if cap(l.Items) == int(l.capacity) && len(l.Items) > 0 && &items[0] == &l.Items[0] {
			items = slices.Clone(items) // growing empties them
		}
		if err := l.grow(t, len(items)); err != nil {
			return err
		}
	}
	l.Items = append(l.Items, items...)
	return nil
}

// grow makes room for extra items more, if there is memory for them.
func (l *List) grow(t *Thread, extra int) error {
	capacity := l.capacityFor(t, extra)
	err := t.ReserveGrowth(cap(l.Items), capacity, ValueSize)
	if err == nil {
		l.resize(t, capacity)
	}
	return err
}

func (l *List) capacityFor(t *Thread, extra int) int {
	n := len(l.Items)
	switch {
	case n > 1024:
		return t.affordable(n, n+extra, n+max(n/2, extra), ValueSize)
	case n == 4:
		return n + max(8, extra) // an allocation costs more than these few bytes
	}
	return max(n+max(n, extra), 4)
}

func (l *List) resize(t *Thread, capacity int) {
	items := make([]Value, len(l.Items), capacity)
	copy(items, l.Items)
	t.ChargeGrowth(SliceSize(l.Items), SliceSize(items))
	l.use(items)
}

// A listBuilder makes a list of unknown length. It gathers the first items among the thread's held
// values, so that a short list is allocated once, at its final size.
type listBuilder struct {
	t     *Thread
	mark  Mark
	count Mark  // of the items that are held
	list  *List // nil until there are too many
}

const maxGathered = 64

func (t *Thread) newListBuilder() listBuilder { return listBuilder{t: t, mark: t.Hold()} }

// add releases whatever has been held since the last add.
func (b *listBuilder) add(item Value) {
	t := b.t
	if t.Release(b.mark + b.count); b.list == nil && b.count < maxGathered {
		t.held = append(t.held, item)
		b.count++
		return
	}
	if b.list == nil {
		b.list = t.NewList(append(make([]Value, 0, 2*maxGathered), t.heldSince(b.mark)...))
		t.Rehold(b.mark, b.list.Value())
	}
	b.list.Append(t, item)
}

// items ends the building. The result is valid until the thread next holds a value.
func (b *listBuilder) items() []Value {
	gathered := b.t.held[b.mark : b.mark+b.count]
	if b.t.Release(b.mark); b.list != nil {
		return b.list.Items
	}
	return gathered
}

// finish ends the building.
func (b *listBuilder) finish() *List {
	if items := b.items(); b.list == nil {
		return b.t.NewListCopy(items)
	}
	return b.list
}
