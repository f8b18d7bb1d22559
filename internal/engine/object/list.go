package object

// List is a list. Any call into Python code may change Items.
//
//py:type list subclassable sequence matchself generic
//py:doc A mutable sequence.
type List struct {
	Header
	Items []Value
}

// NewList returns a list that takes over items.
func (t *Thread) NewList(items []Value) *List {
	t.Charge(40 + cap(items)*ValueSize)
	return &List{Header: Header{typ: ListType, idHigh: t.Interp.Heap.epoch}, Items: items}
}

// NewListCopy returns a list with a copy of items.
func (t *Thread) NewListCopy(items []Value) *List {
	l := t.MakeList(len(items))
	copy(l.Items, items)
	return l
}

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
	case n <= 10:
		all := new(inlineList[[10]Value])
		l, all.Items = &all.List, all.array[:n]
	default:
		return t.NewList(make([]Value, n))
	}
	l.typ = ListType
	t.Charge(40 + cap(l.Items)*ValueSize)
	return l
}

type inlineList[Array any] struct {
	List
	array Array
}

// Append adds an item.
func (l *List) Append(t *Thread, item Value) {
	if len(l.Items) == cap(l.Items) {
		l.grow(t, 1)
	}
	l.Items = append(l.Items, item)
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
		if err := t.ReserveItems(len(l.Items)+len(items), ValueSize); err != nil {
			return err
		}
		l.grow(t, len(items))
	}
	l.Items = append(l.Items, items...)
	return nil
}

func (l *List) grow(t *Thread, extra int) {
	n := len(l.Items)
	spare := n
	if n > 1024 {
		spare = n / 2
	} else if n == 4 {
		spare = 8 // an allocation costs more than these few bytes
	}
	items := make([]Value, n, max(n+max(spare, extra), 4))
	copy(items, l.Items)
	l.Items = items
	t.Charge(SliceSize(l.Items))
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
		b.list = t.NewList(append(make([]Value, 0, 4*maxGathered), t.heldSince(b.mark)...))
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
