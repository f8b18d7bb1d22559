package collections

import (
	"math/bits"
	"reflect"

	"github.com/subpy/subpy/internal/engine/object"
)

// deque is a ring buffer.
//
//py:type collections.deque subclassable weakref sequence generic
//py:doc A sequence that grows and shrinks quickly at both ends.
type deque struct {
	object.Header
	ring    []object.Value // empty, or a power of two long
	head    int
	size    int
	limit   int
	limited bool
	changes uint64 // counts whatever moves items, so that iterators and searches can notice
}

const minRing = 8

func (d *deque) at(i int) *object.Value { return &d.ring[(d.head+i)&(len(d.ring)-1)] }

func (d *deque) copyTo(items []object.Value) {
	n := copy(items[:d.size], d.ring[d.head:])
	copy(items[n:d.size], d.ring)
}

func (d *deque) snapshot(t *object.Thread) *object.List {
	items := make([]object.Value, d.size)
	d.copyTo(items)
	return t.NewList(items)
}

// resize makes the ring the smallest that has room for more than the items.
func (d *deque) resize(t *object.Thread) {
	ring := make([]object.Value, max(1<<bits.Len(uint(d.size)), minRing))
	t.ChargeGrowth(object.SliceSize(d.ring), object.SliceSize(ring))
	d.copyTo(ring)
	d.ring, d.head = ring, 0
}

// makeRoom prepares for one more item, which in a full deque displaces one. It reports false if
// the deque can hold none.
func (d *deque) makeRoom(t *object.Thread, displace func(*deque, *object.Thread) object.Value) (bool, error) {
	d.changes++
	if d.limited && d.size == d.limit {
		if d.limit == 0 {
			return false, nil
		}
		displace(d, t)
	}
	if d.size == len(d.ring) {
		if err := t.ReserveGrowth(d.size, 2*d.size, object.ValueSize); err != nil {
			return false, err
		}
		d.resize(t)
	}
	d.size++
	return true, nil
}

//py:method append(item, /)
//py:doc Add an item at the right end.
func (d *deque) pushRight(t *object.Thread, item object.Value) error {
	hasRoom, err := d.makeRoom(t, (*deque).takeLeft)
	if hasRoom {
		*d.at(d.size - 1) = item
	}
	return err
}

//py:method appendleft(item, /)
//py:doc Add an item at the left end.
func (d *deque) pushLeft(t *object.Thread, item object.Value) error {
	hasRoom, err := d.makeRoom(t, (*deque).takeRight)
	if hasRoom {
		d.head = (d.head - 1) & (len(d.ring) - 1)
		d.ring[d.head] = item
	}
	return err
}

func (d *deque) takeRight(t *object.Thread) object.Value { return d.take(t, d.at(d.size-1)) }

func (d *deque) takeLeft(t *object.Thread) object.Value {
	place := d.at(0)
	d.head = (d.head + 1) & (len(d.ring) - 1)
	return d.take(t, place)
}

func (d *deque) take(t *object.Thread, place *object.Value) object.Value {
	item := *place
	*place = object.Null
	d.size--
	d.changes++
	if len(d.ring) > 256 && d.size < len(d.ring)/8 {
		d.resize(t)
	}
	return item
}

//py:method pop()
//py:doc Remove and return the rightmost item.
func (d *deque) pop(t *object.Thread) (object.Value, error) {
	if d.size == 0 {
		return object.Null, t.Errorf(object.IndexError, "pop from an empty deque")
	}
	return d.takeRight(t), nil
}

//py:method popleft()
//py:doc Remove and return the leftmost item.
func (d *deque) popLeft(t *object.Thread) (object.Value, error) {
	if d.size == 0 {
		return object.Null, t.Errorf(object.IndexError, "pop from an empty deque")
	}
	return d.takeLeft(t), nil
}

//py:new deque(*args, **kwargs)
func newDeque(t *object.Thread, cls *object.Type, _ object.Args) *deque {
	return object.New[deque](t, cls)
}

//py:init deque(iterable=?, maxlen=None)
func (d *deque) init(t *object.Thread, iterable, maxlen object.Value) (err error) {
	limit := 0
	if !maxlen.IsNone() {
		if !maxlen.IsInt() {
			return t.TypeErrorf("an integer is required")
		}
		if limit, err = t.ToInt(maxlen); err != nil {
			return err
		}
		if limit < 0 {
			return t.ValueErrorf("maxlen must be non-negative")
		}
	}
	d.limit, d.limited = limit, !maxlen.IsNone()
	if d.clear(); iterable.IsNull() {
		return nil
	}
	return d.extend(t, iterable)
}

//py:getter maxlen
func (d *deque) maxLen() object.Value {
	if !d.limited {
		return object.None
	}
	return object.Int(d.limit)
}

//py:method clear()
//py:doc Remove every item.
func (d *deque) clear() {
	if d.size > 0 {
		d.ring, d.head, d.size = nil, 0, 0
		d.changes++
	}
}

func (d *deque) pushAll(t *object.Thread, iterable object.Value, push func(*deque, *object.Thread, object.Value) error) error {
	if iterable == d.Value() {
		iterable = d.snapshot(t).Value()
	}
	for item, err := range t.Items(iterable) {
		if err == nil {
			err = push(d, t, item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

//py:method extend(iterable, /)
//py:doc Add the items of an iterable at the right end.
func (d *deque) extend(t *object.Thread, iterable object.Value) error {
	return d.pushAll(t, iterable, (*deque).pushRight)
}

//py:method extendleft(iterable, /)
//py:doc Add the items of an iterable at the left end, which reverses them.
func (d *deque) extendLeft(t *object.Thread, iterable object.Value) error {
	return d.pushAll(t, iterable, (*deque).pushLeft)
}

//py:method rotate(n=1, /)
//py:doc Move n items from the right end to the left, or the other way if n is negative.
func (d *deque) rotate(n int) {
	if d.size <= 1 {
		return
	}
	d.changes++
	if n %= d.size; n > d.size/2 {
		n -= d.size
	} else if n < -d.size/2 {
		n += d.size
	}
	for ; n > 0; n-- {
		d.swap(-1, d.size-1)
		d.head = (d.head - 1) & (len(d.ring) - 1)
	}
	for ; n < 0; n++ {
		d.swap(0, d.size)
		d.head = (d.head + 1) & (len(d.ring) - 1)
	}
}

func (d *deque) swap(i, j int) { *d.at(i), *d.at(j) = *d.at(j), *d.at(i) }

//py:method reverse()
//py:doc Reverse the order of the items in place.
func (d *deque) reverse() {
	d.changes++
	for i := range d.size / 2 {
		d.swap(i, d.size-1-i)
	}
}

//py:method insert(index, value, /)
//py:doc Add an item before the given index.
func (d *deque) insert(t *object.Thread, index int, value object.Value) error {
	if d.limited && d.size == d.limit {
		return t.Errorf(object.IndexError, "deque already at its maximum size")
	}
	index = object.ClampIndex(index, d.size)
	d.rotate(-index)
	if err := d.pushLeft(t, value); err != nil {
		return err
	}
	d.rotate(index)
	return nil
}

func (d *deque) delete(t *object.Thread, index int) {
	d.rotate(-index)
	d.takeLeft(t)
	d.rotate(index)
}

//py:slot Len
func (d *deque) length() int { return d.size }

func (d *deque) position(t *object.Thread, key object.Value) (int, error) {
	if !key.HasIndex() {
		return 0, t.TypeErrorf("sequence index must be integer, not '%s'", key.TypeName())
	}
	i, err := t.ToSize(key, object.IndexError)
	i, ok := object.WrapIndex(i, d.size)
	if err == nil && !ok {
		err = t.Errorf(object.IndexError, "deque index out of range")
	}
	return i, err
}

//py:slot GetItem
func (d *deque) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	i, err := d.position(t, key)
	if err != nil {
		return object.Null, err
	}
	return *d.at(i), nil
}

//py:slot SetItem
func (d *deque) setItem(t *object.Thread, key, value object.Value) error {
	i, err := d.position(t, key)
	if err == nil {
		*d.at(i) = value
	}
	return err
}

//py:slot DelItem
func (d *deque) delItem(t *object.Thread, key object.Value) error {
	i, err := d.position(t, key)
	if err == nil {
		d.delete(t, i)
	}
	return err
}

// find returns the position of the first item from start to stop that equals want, or -1.
// If a comparison changes the deque, it raises mutated.
func (d *deque) find(t *object.Thread, want object.Value, start, stop int, mutated *object.Type) (int, error) {
	for i, changes := start, d.changes; i < stop; i++ {
		equal, err := t.Equal(*d.at(i), want)
		if err == nil {
			err = t.Poll()
		}
		if err == nil && d.changes != changes {
			err = t.Errorf(mutated, "deque mutated during iteration")
		}
		if equal || err != nil {
			return i, err
		}
	}
	return -1, nil
}

//py:slot Contains
func (d *deque) contains(t *object.Thread, item object.Value) (bool, error) {
	i, err := d.find(t, item, 0, d.size, object.RuntimeError)
	return i >= 0, err
}

//py:method count(value, /)
//py:doc Return the number of items that equal value.
func (d *deque) count(t *object.Thread, value object.Value) (count int, err error) {
	for i := 0; ; i++ {
		if i, err = d.find(t, value, i, d.size, object.RuntimeError); i < 0 || err != nil {
			return count, err
		}
		count++
	}
}

//py:method index(value, start=0, stop=sys.maxsize, /)
//py:doc Return the position of the first item that equals value.
func (d *deque) index(t *object.Thread, value object.Value, start, stop object.SearchBound) (int, error) {
	i, err := d.find(t, value, object.ClampIndex(int(start), d.size), object.ClampIndex(int(stop), d.size), object.RuntimeError)
	if i < 0 && err == nil {
		return 0, t.ValueErrorf("deque.index(x): x not in deque")
	}
	return i, err
}

//py:method remove(value, /)
//py:doc Remove the first item that equals value.
func (d *deque) remove(t *object.Thread, value object.Value) error {
	i, err := d.find(t, value, 0, d.size, object.IndexError)
	switch {
	case err != nil:
		return err
	case i < 0:
		return t.ValueErrorf("deque.remove(x): x not in deque")
	}
	d.delete(t, i)
	return nil
}

//py:method copy()
//py:method __copy__()
//py:doc Return a new deque of the same items.
func (d *deque) copy(t *object.Thread) (*deque, error) {
	args := []object.Value{d.Value(), d.maxLen()}
	if !d.limited {
		args = args[:1]
	}
	v, err := t.Call(d.Type().Value(), args...)
	if err != nil {
		return nil, err
	}
	result, ok := asDeque(v)
	if !ok {
		return nil, t.TypeErrorf("%s() must return a deque, not %s", d.Type().Name, v.TypeName())
	}
	return result, nil
}

//py:slot Concat
func (d *deque) concat(t *object.Thread, other object.Value) (object.Value, error) {
	if !other.IsA(dequeType) {
		return object.Null, t.TypeErrorf(`can only concatenate deque (not "%s") to deque`, other.TypeName())
	}
	result, err := d.copy(t)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(result.Value()))
	return result.concatInPlace(t, other)
}

//py:slot InPlaceConcat
func (d *deque) concatInPlace(t *object.Thread, other object.Value) (object.Value, error) {
	return d.Value(), d.extend(t, other)
}

//py:slot Repeat
func (d *deque) repeat(t *object.Thread, count int) (object.Value, error) {
	result, err := d.copy(t)
	if err != nil {
		return object.Null, err
	}
	return result.repeatInPlace(t, count)
}

//py:slot InPlaceRepeat
func (d *deque) repeatInPlace(t *object.Thread, count int) (object.Value, error) {
	if count == 0 || d.size == 0 {
		d.clear()
		return d.Value(), nil
	}
	if d.limited { // any further copies would only be pushed out
		count = min(count-1, d.limit/d.size) + 1
	}
	if err := t.ReserveItems(count, d.size*object.ValueSize); err != nil {
		return object.Null, err
	}
	items := d.snapshot(t).Value()
	for range count - 1 {
		if err := d.extend(t, items); err != nil {
			return object.Null, err
		}
	}
	return d.Value(), nil
}

//py:slot Compare
func (d *deque) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	right, ok := asDeque(other)
	switch {
	case !ok:
		return object.NotImplemented, nil
	case op.IsEquality() && (d == right || d.size != right.size):
		return object.Bool((d == right) == (op == object.OpEq)), nil
	}
	switch x, y, err := firstDifference(t, d.iter(t), right.iter(t)); {
	case err != nil:
		return object.Null, err
	case x.IsNull() || y.IsNull():
		return object.Bool(op.Holds(d.size - right.size)), nil
	default:
		holds, err := t.Compare(op, x, y)
		return object.Bool(holds), err
	}
}

//py:slot Repr
func (d *deque) repr(t *object.Thread) (string, error) {
	if !t.EnterRepr(d.Value()) {
		return "[...]", nil
	}
	defer t.LeaveRepr()
	items, err := t.ListOf(d.Value())
	if err != nil {
		return "", err
	}
	defer t.Release(t.Hold(items.Value()))
	if d.limited {
		return t.Sprintf("%s(%s, maxlen=%d)", d.Type().ShortName(), items.Value(), d.limit)
	}
	return t.Sprintf("%s(%s)", d.Type().ShortName(), items.Value())
}

//py:method __reduce__()
func (d *deque) reduce(t *object.Thread) (object.Value, error) {
	state, err := t.CallMethod(d.Value(), names.__getstate__)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(state))
	items, err := t.Iter(d.Value())
	if err != nil {
		return object.Null, err
	}
	args := object.EmptyTuple.Value()
	if d.limited {
		args = t.Pack(args, d.maxLen())
	}
	return t.Pack(d.Type().Value(), args, state, items), nil
}

//py:method __sizeof__()
func (d *deque) sizeof() int { return int(reflect.TypeFor[deque]().Size()) + object.SliceSize(d.ring) }
