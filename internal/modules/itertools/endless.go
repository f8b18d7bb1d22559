package itertools

import (
	"math"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type itertools.count subclassable iterator
//py:doc An endless iterator of start, start + step, start + 2 * step and so on.
type count struct {
	object.Header
	current, step object.Value
}

//py:new count(start=0, step=1)
func newCount(t *object.Thread, cls *object.Type, start, step object.Value) (*count, error) {
	if !start.IsNumber() || !step.IsNumber() {
		return nil, t.TypeErrorf("a number is required")
	}
	c := object.New[count](t, cls)
	c.current, c.step = start, step
	if start.IsInt() && c.stepsByOne() {
		if small, large := start.IntParts(); large == nil {
			c.current, c.step = object.Int(small), object.Int(1)
		}
	}
	return c, nil
}

func (c *count) stepsByOne() bool {
	if !c.step.IsInt() {
		return false
	}
	small, large := c.step.IntParts()
	return large == nil && small == 1
}

//py:slot Next
func (c *count) next(t *object.Thread) (object.Value, error) {
	item := c.current
	if item.IsSmallInt() && c.step == object.Int(1) && item.SmallInt() < math.MaxInt64 {
		c.current = object.Int(item.SmallInt() + 1)
		return item, nil
	}
	following, err := t.Binary(object.OpAdd, item, c.step)
	if err != nil {
		return object.Null, err
	}
	c.current = following
	return item, nil
}

//py:slot Repr
func (c *count) repr(t *object.Thread) (string, error) {
	if c.stepsByOne() {
		return t.Sprintf("%s(%s)", c.Type().ShortName(), c.current)
	}
	return t.Sprintf("%s(%s, %s)", c.Type().ShortName(), c.current, c.step)
}

//py:type itertools.cycle subclassable iterator
//py:doc An iterator that gives the items of an iterable over and over.
type cycle struct {
	object.Header
	source object.Value // null once exhausted
	saved  *object.List
	index  int
}

//py:new cycle(iterable, /)
func newCycle(t *object.Thread, cls *object.Type, iterable object.Value) (*cycle, error) {
	source, err := t.Iter(iterable)
	if err != nil {
		return nil, err
	}
	c := object.New[cycle](t, cls)
	c.source, c.saved = source, t.NewList(nil)
	return c, nil
}

//py:slot Next
func (c *cycle) next(t *object.Thread) (object.Value, error) {
	if !c.source.IsNull() {
		item, err := t.Next(c.source)
		if err != nil {
			return object.Null, err
		}
		if !item.IsNull() {
			c.saved.Append(t, item)
			return item, nil
		}
		c.source = object.Null
	}
	if len(c.saved.Items) == 0 {
		return object.Null, nil
	}
	if c.index >= len(c.saved.Items) {
		c.index = 0
	}
	c.index++
	return c.saved.Items[c.index-1], nil
}

//py:type itertools.repeat subclassable iterator
//py:doc An iterator that gives one object a number of times, or without end.
type repeat struct {
	object.Header
	item      object.Value
	remaining int // or endless
}

const endless = -1

//py:new repeat(object, times=?)
func newRepeat(t *object.Thread, cls *object.Type, item, times object.Value) (*repeat, error) {
	remaining := endless
	if !times.IsNull() {
		n, err := t.ToInt(times)
		if err != nil {
			return nil, err
		}
		remaining = max(n, 0)
	}
	r := object.New[repeat](t, cls)
	r.item, r.remaining = item, remaining
	return r, nil
}

//py:slot Next
func (r *repeat) next() object.Value {
	if r.remaining == 0 {
		return object.Null
	}
	if r.remaining != endless {
		r.remaining--
	}
	return r.item
}

//py:method __length_hint__()
func (r *repeat) lengthHint(t *object.Thread) (int, error) {
	if r.remaining == endless {
		return 0, t.TypeErrorf("len() of unsized object")
	}
	return r.remaining, nil
}

//py:slot Repr
func (r *repeat) repr(t *object.Thread) (string, error) {
	if r.remaining == endless {
		return t.Sprintf("%s(%s)", r.Type().ShortName(), r.item)
	}
	return t.Sprintf("%s(%s, %d)", r.Type().ShortName(), r.item, r.remaining)
}
