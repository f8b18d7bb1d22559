package itertools

import "github.com/subpy/subpy/internal/engine/object"

//py:type itertools.batched subclassable iterator relay
//py:doc An iterator of tuples of n items. The last may be shorter, unless strict is true.
type batched struct {
	object.Header
	source object.Value // null once exhausted
	size   int
	strict bool
}

//py:new batched(iterable, n, *, strict=False)
func newBatched(t *object.Thread, cls *object.Type, iterable object.Value, size int, strict bool) (*batched, error) {
	if size < 1 {
		return nil, t.ValueErrorf("n must be at least one")
	}
	source, err := t.Iter(iterable)
	if err != nil {
		return nil, err
	}
	b := object.New[batched](t, cls)
	b.source, b.size, b.strict = source, size, strict
	return b, nil
}

//py:slot Next
func (b *batched) next(t *object.Thread) (object.Value, error) {
	source := b.source
	if source.IsNull() {
		return object.Null, nil
	}
	var room [16]object.Value
	batch, err := take(t, room[:0], source, b.size)
	if err == nil && b.strict && 0 < len(batch) && len(batch) < b.size {
		err = t.ValueErrorf("batched(): incomplete batch")
	}
	if len(batch) == 0 || err != nil {
		b.source = object.Null
		return object.Null, err
	}
	return t.Pack(batch...), nil
}

// take appends at most n items of an iterator to room.
func take(t *object.Thread, room []object.Value, source object.Value, n int) ([]object.Value, error) {
	defer t.Release(t.Hold(source))
	if n > cap(room) {
		return takeMany(t, source, n)
	}
	for range n {
		item, err := t.Next(source)
		if item.IsNull() || err != nil {
			return room, err
		}
		room = append(room, item)
		t.Hold(item)
	}
	return room, nil
}

// takeMany gathers the items in a list, which answers to the memory limit. It leaves that held.
func takeMany(t *object.Thread, source object.Value, n int) ([]object.Value, error) {
	const presized = 1024 // n may be far more than there are
	items := t.NewList(make([]object.Value, 0, min(n, presized)))
	t.Hold(items.Value())
	for range n {
		item, err := t.Next(source)
		if item.IsNull() || err != nil {
			return items.Items, err
		}
		items.Append(t, item)
	}
	return items.Items, nil
}

//py:type itertools.pairwise subclassable iterator relay slots=fillPairwiseSlots
//py:doc An iterator of each item paired with the one after it.
type pairwise struct {
	object.Header
	source   object.Value // null once exhausted
	previous object.Value
}

//py:new pairwise(iterable, /)
func newPairwise(t *object.Thread, cls *object.Type, iterable object.Value) (*pairwise, error) {
	source, err := t.Iter(iterable)
	if err != nil {
		return nil, err
	}
	p := object.New[pairwise](t, cls)
	p.source = source
	return p, nil
}

//py:slot Next
func (p *pairwise) next(t *object.Thread) (object.Value, error) {
	var pair [2]object.Value
	if step, err := p.stepInto(t, pair[:]); step != object.Stepped {
		return object.Null, err
	}
	return t.Pack(pair[:]...), nil
}

func fillPairwiseSlots(s *object.Slots) {
	s.NextParts = func(t *object.Thread, self object.Value, parts []object.Value) (object.Step, error) {
		return object.Unchecked[pairwise](self).stepInto(t, parts)
	}
}

func (p *pairwise) stepInto(t *object.Thread, pair []object.Value) (object.Step, error) {
	if len(pair) != 2 {
		return object.Declined, nil
	}
	if p.previous.IsNull() {
		if err := p.advance(t); p.previous.IsNull() {
			return object.Exhausted, err
		}
	}
	first := p.previous
	mark := t.Hold(first)
	err := p.advance(t)
	if t.Release(mark); p.previous.IsNull() {
		return object.Exhausted, err
	}
	pair[0], pair[1] = first, p.previous
	return object.Stepped, nil
}

// advance reads an item into previous, which is left null if there is none.
func (p *pairwise) advance(t *object.Thread) (err error) {
	item := object.Null
	if !p.source.IsNull() {
		item, err = t.RawNext(p.source)
	}
	if item.IsNull() || err != nil {
		p.source, item = object.Null, object.Null
	}
	p.previous = item
	return err
}

//py:type itertools.groupby subclassable iterator
//py:doc An iterator of (key, group) for each run of items that have equal keys.
type groupBy struct {
	applier
	item, key object.Value // read ahead; null once a group has taken them
	groupKey  object.Value
	group     *grouper // the only one that may still read
}

//py:type itertools._grouper iterator
type grouper struct {
	object.Header
	parent *groupBy
	key    object.Value
}

//py:new groupby(iterable, key=None)
func newGroupBy(t *object.Thread, cls *object.Type, iterable, key object.Value) (*groupBy, error) {
	g := object.New[groupBy](t, cls)
	return g, g.start(t, key, iterable)
}

// advance reads ahead, and reports whether there was an item.
func (g *groupBy) advance(t *object.Thread) (bool, error) {
	item, err := t.RawNext(g.source)
	key := item
	if !item.IsNull() && err == nil && !g.function.IsNone() {
		key, err = t.Call(g.function, item)
	}
	if item.IsNull() || err != nil {
		return false, err
	}
	g.item, g.key = item, key
	return true, nil
}

//py:slot Next
func (g *groupBy) next(t *object.Thread) (object.Value, error) {
	g.group = nil
	for {
		if !g.key.IsNull() {
			same, err := g.continuesGroup(t)
			if err != nil {
				return object.Null, err
			}
			if !same && !g.key.IsNull() { // __eq__ may have taken the item
				break
			}
		}
		if ok, err := g.advance(t); !ok {
			return object.Null, err
		}
	}
	g.groupKey = g.key
	return t.Pack(g.key, newGrouper(t, grouperType, g, g.key).Value()), nil
}

func (g *groupBy) continuesGroup(t *object.Thread) (bool, error) {
	if g.groupKey.IsNull() {
		return false, nil
	}
	return t.Equal(g.groupKey, g.key)
}

//py:new _grouper(parent, tgtkey, /)
func newGrouper(t *object.Thread, cls *object.Type, parent *groupBy, key object.Value) *grouper {
	parent.group = &grouper{t.Header(cls), parent, key}
	return parent.group
}

//py:slot Next
func (g *grouper) next(t *object.Thread) (object.Value, error) {
	parent := g.parent
	if parent.group != g {
		return object.Null, nil
	}
	if parent.item.IsNull() {
		if ok, err := parent.advance(t); !ok {
			return object.Null, err
		}
	}
	if same, err := t.Equal(g.key, parent.key); !same || err != nil {
		return object.Null, err
	}
	item := parent.item
	parent.item, parent.key = object.Null, object.Null
	return item, nil
}
