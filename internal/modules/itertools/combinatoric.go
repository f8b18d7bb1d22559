package itertools

import (
	"math"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

const indexSize = 8 // in bytes

// odometer steps through arrangements of indices into pools of items.
type odometer struct {
	object.Header
	pools   []*object.Tuple // used in rotation, one for each place
	indices []int
	places  int // how many of indices are shown
	started bool
	stopped bool
}

func (o *odometer) allocate(t *object.Thread, places, indices int) error {
	if err := t.ReserveItems(indices, indexSize+object.ValueSize); err != nil {
		return err
	}
	o.places, o.indices = places, make([]int, indices)
	t.Charge(object.SliceSize(o.indices))
	return nil
}

func (o *odometer) addPool(t *object.Thread, iterable object.Value) error {
	defer t.Release(t.Hold(o.Value()))
	pool, err := t.TupleOf(iterable)
	o.pools = append(o.pools, pool)
	return err
}

// choose prepares to fill r places from one pool.
func (o *odometer) choose(t *object.Thread, iterable object.Value, r int) error {
	if err := o.addPool(t, iterable); err != nil {
		return err
	}
	if r < 0 {
		return t.ValueErrorf("r must be non-negative")
	}
	return o.allocate(t, r, r)
}

func (o *odometer) poolSize(place int) int {
	if place >= len(o.pools) { // dividing takes as long as the rest of a step
		place %= len(o.pools)
	}
	return len(o.pools[place].Items)
}

// turn moves to the first arrangement, and after that to the one that advance leaves, and reports whether there is one.
func (o *odometer) turn(advance func() bool) bool {
	o.stopped = o.stopped || o.started && !advance()
	o.started = true
	return !o.stopped
}

// show fills row with the present arrangement.
func (o *odometer) show(row []object.Value) {
	pool := 0
	for place, index := range o.indices[:len(row)] {
		row[place] = o.pools[pool].Items[index]
		if pool++; pool == len(o.pools) {
			pool = 0
		}
	}
}

func (o *odometer) step(t *object.Thread, advance func() bool) object.Value {
	if !o.turn(advance) {
		return object.Null
	}
	row := t.MakeTuple(o.places)
	o.show(row.Items)
	return row.Value()
}

func (o *odometer) stepInto(parts []object.Value, advance func() bool) object.Step {
	switch {
	case len(parts) != o.places:
		return object.Declined
	case !o.turn(advance):
		return object.Exhausted
	}
	o.show(parts)
	return object.Stepped
}

func fillOdometerSlots(s *object.Slots) {
	s.NextParts = func(_ *object.Thread, self object.Value, parts []object.Value) (object.Step, error) {
		var advance func() bool
		switch self.Type() {
		case productType:
			advance = object.Unchecked[product](self).advance
		case combinationsType:
			advance = object.Unchecked[combinations](self).advance
		case multisetsType:
			advance = object.Unchecked[multisets](self).advance
		default:
			advance = object.Unchecked[permutations](self).advance
		}
		return object.Unchecked[odometer](self).stepInto(parts, advance), nil
	}
}

func countFrom(indices []int, first int) {
	for i := range indices {
		indices[i] = first + i
	}
}

//py:type itertools.product subclassable iterator slots=fillOdometerSlots
//py:doc An iterator of every tuple that takes one item from each iterable, the last changing fastest.
type product struct{ odometer }

//py:new product(*iterables, repeat=1)
func newProduct(t *object.Thread, cls *object.Type, iterables []object.Value, repeats int) (*product, error) {
	switch {
	case repeats < 0:
		return nil, t.ValueErrorf("repeat argument cannot be negative")
	case repeats == 0:
		iterables = nil
	case len(iterables) > math.MaxInt/indexSize/repeats:
		return nil, t.Errorf(object.OverflowError, "repeat argument too large")
	}
	p := object.New[product](t, cls)
	for i, iterable := range iterables {
		if err := p.addPool(t, iterable); err != nil {
			return nil, err
		}
		p.stopped = p.stopped || p.poolSize(i) == 0
	}
	return p, p.allocate(t, len(iterables)*repeats, len(iterables)*repeats)
}

//py:slot Next
func (p *product) next(t *object.Thread) object.Value { return p.step(t, p.advance) }

func (p *product) advance() bool {
	for place := p.places - 1; place >= 0; place-- {
		if p.indices[place]++; p.indices[place] < p.poolSize(place) {
			return true
		}
		p.indices[place] = 0
	}
	return false
}

//py:type itertools.combinations subclassable iterator slots=fillOdometerSlots
//py:doc An iterator of every choice of r items, each in its original order.
type combinations struct{ odometer }

//py:new combinations(iterable, r)
func newCombinations(t *object.Thread, cls *object.Type, iterable object.Value, r int) (*combinations, error) {
	c := object.New[combinations](t, cls)
	if err := c.choose(t, iterable, r); err != nil {
		return nil, err
	}
	countFrom(c.indices, 0)
	c.stopped = r > c.poolSize(0)
	return c, nil
}

//py:slot Next
func (c *combinations) next(t *object.Thread) object.Value { return c.step(t, c.advance) }

func (c *combinations) advance() bool {
	unchosen := len(c.pools[0].Items) - c.places
	for place := c.places - 1; place >= 0; place-- {
		if index := c.indices[place]; index < place+unchosen {
			countFrom(c.indices[place:], index+1)
			return true
		}
	}
	return false
}

//py:type itertools.combinations_with_replacement subclassable iterator slots=fillOdometerSlots
//py:doc An iterator of every choice of r items, in which an item may be chosen more than once.
type multisets struct{ odometer }

//py:new combinations_with_replacement(iterable, r)
func newMultisets(t *object.Thread, cls *object.Type, iterable object.Value, r int) (*multisets, error) {
	m := object.New[multisets](t, cls)
	if err := m.choose(t, iterable, r); err != nil {
		return nil, err
	}
	m.stopped = r > 0 && m.poolSize(0) == 0
	return m, nil
}

//py:slot Next
func (m *multisets) next(t *object.Thread) object.Value { return m.step(t, m.advance) }

func (m *multisets) advance() bool {
	last := m.poolSize(0) - 1
	for place := m.places - 1; place >= 0; place-- {
		if index := m.indices[place]; index < last {
			for ; place < m.places; place++ {
				m.indices[place] = index + 1
			}
			return true
		}
	}
	return false
}

// permutations keeps the unused indices, in ascending order, after those that it shows.
//
//py:type itertools.permutations subclassable iterator slots=fillOdometerSlots
//py:doc An iterator of every ordering of r items, or of them all.
type permutations struct{ odometer }

//py:new permutations(iterable, r=None)
func newPermutations(t *object.Thread, cls *object.Type, iterable, length object.Value) (*permutations, error) {
	p := object.New[permutations](t, cls)
	if err := p.addPool(t, iterable); err != nil {
		return nil, err
	}
	n := p.poolSize(0)
	if length.IsNone() {
		length = object.Int(n)
	} else if !length.IsInt() {
		return nil, t.TypeErrorf("Expected int as r")
	}
	r, err := t.ToInt(length)
	switch {
	case err != nil:
		return nil, err
	case r < 0:
		return nil, t.ValueErrorf("r must be non-negative")
	}
	p.stopped = r > n
	err = p.allocate(t, r, max(n, r))
	countFrom(p.indices, 0)
	return p, err
}

//py:slot Next
func (p *permutations) next(t *object.Thread) object.Value { return p.step(t, p.advance) }

// advance finds the last place for which a greater index is free. Each place that it passes over
// holds an index above all those after it, and so joins them at their end.
func (p *permutations) advance() bool {
	for place := p.places - 1; place >= 0; place-- {
		index, free := p.indices[place], p.indices[place+1:]
		if i, _ := slices.BinarySearch(free, index); i < len(free) {
			p.indices[place], free[i] = free[i], index
			return true
		}
		copy(p.indices[place:], free)
		p.indices[len(p.indices)-1] = index
	}
	return false
}
