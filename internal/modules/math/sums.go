package math

import (
	"github.com/subpy/subpy/internal/algo/libm"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:function fsum(seq, /)
//py:doc Return the exact sum of some numbers, rounded once to a float.
func fsum(t *object.Thread, iterable object.Value) (float64, error) {
	var sum libm.Sum
	for item, err := range t.Items(iterable) {
		if err != nil {
			return 0, err
		}
		x, err := t.ToFloat(item)
		if err != nil {
			return 0, err
		}
		if err := sum.Add(x); err != nil {
			return 0, t.Errorf(object.OverflowError, "%v", err)
		}
	}
	total, err := sum.Total()
	if err != nil {
		return 0, t.ValueErrorf("%v", err)
	}
	return total, nil
}

//py:function prod(iterable, /, *, start=1)
//py:doc Return start times the items of iterable.
func prod(t *object.Thread, iterable, start object.Value) (object.Value, error) {
	product, mark := start, t.Hold(start)
	defer t.Release(mark)
	for item, err := range t.Items(iterable) {
		if err == nil {
			product, err = t.Binary(object.OpMul, product, item)
		}
		if err != nil {
			return object.Null, err
		}
		t.Rehold(mark, product)
	}
	return product, nil
}

//py:function sumprod(p, q, /)
//py:doc Return the sum of the products of corresponding items.
func sumProd(t *object.Thread, p, q object.Value) (object.Value, error) {
	left, err := t.Iter(p)
	if err != nil {
		return object.Null, err
	}
	sum := productSum{total: t.NewTuple(object.Int(0))}
	defer t.Release(t.Hold(left, sum.total.Value()))
	right, err := t.Iter(q)
	if err != nil {
		return object.Null, err
	}
	t.Hold(right)
	for {
		a, b, err := nextPair(t, left, right)
		switch {
		case err != nil:
		case a.IsNull() != b.IsNull():
			err = t.ValueErrorf("Inputs are not the same length")
		case a.IsNull():
			err = sum.settle(t)
			return sum.total.Items[0], err
		default:
			err = sum.addProduct(t, a, b)
		}
		if err != nil {
			return object.Null, err
		}
	}
}

func nextPair(t *object.Thread, left, right object.Value) (a, b object.Value, err error) {
	if err = t.Poll(); err != nil {
		return a, b, err
	}
	if a, err = t.Next(left); err != nil {
		return a, b, err
	}
	defer t.Release(t.Hold(a))
	b, err = t.Next(right)
	return a, b, err
}

// productSum adds its first run of products of floats in extra precision.
type productSum struct {
	total      *object.Tuple // of one item, where the heap walk sees it
	run        libm.Dot
	inRun      bool
	runIsEnded bool
}

func (s *productSum) addProduct(t *object.Thread, a, b object.Value) error {
	if !s.runIsEnded {
		if x, y, ok := floatFactors(t, a, b); ok && s.run.Add(x, y) {
			s.inRun = true
			return nil
		}
		s.runIsEnded = s.inRun || !a.Is(object.IntType) || !b.Is(object.IntType)
		if err := s.settle(t); err != nil {
			return err
		}
	}
	product, err := t.Binary(object.OpMul, a, b)
	if err != nil {
		return err
	}
	return s.add(t, product)
}

// floatFactors converts a plain float and a plain float, int or bool, in either order.
func floatFactors(t *object.Thread, a, b object.Value) (x, y float64, ok bool) {
	if !a.IsUnboxedFloat() {
		a, b = b, a
	}
	if !a.IsUnboxedFloat() || !b.IsUnboxedFloat() && !b.Is(object.IntType) && !b.IsBool() {
		return 0, 0, false
	}
	y, err := t.ToFloat(b)
	return a.UnboxedFloat(), y, err == nil
}

// settle moves the run into the total.
func (s *productSum) settle(t *object.Thread) error {
	if !s.inRun {
		return nil
	}
	s.inRun = false
	return s.add(t, object.Float(s.run.Total()))
}

func (s *productSum) add(t *object.Thread, term object.Value) error {
	total, err := t.Binary(object.OpAdd, s.total.Items[0], term)
	if err == nil {
		s.total.Items[0] = total
	}
	return err
}

// usualDimensions is how many coordinates fit on the stack.
const usualDimensions = 16

//py:function hypot(*coordinates)
//py:doc Return the Euclidean distance of a point from the origin.
func hypot(t *object.Thread, coordinates []object.Value) (float64, error) {
	vector := make([]float64, 0, usualDimensions)
	for _, coordinate := range coordinates {
		x, err := t.ToFloat(coordinate)
		if err != nil {
			return 0, err
		}
		vector = append(vector, x)
	}
	return libm.Norm(vector), nil
}

//py:function dist(p, q, /)
//py:doc Return the Euclidean distance between two points.
func dist(t *object.Thread, p, q object.Value) (float64, error) {
	from, err := t.TupleOf(p)
	if err != nil {
		return 0, err
	}
	defer t.Release(t.Hold(from.Value()))
	to, err := t.TupleOf(q)
	if err != nil {
		return 0, err
	}
	t.Hold(to.Value())
	if len(from.Items) != len(to.Items) {
		return 0, t.ValueErrorf("both points must have the same number of dimensions")
	}
	vector := make([]float64, 0, usualDimensions)
	for i := range from.Items {
		x, err := t.ToFloat(from.Items[i])
		if err != nil {
			return 0, err
		}
		y, err := t.ToFloat(to.Items[i])
		if err != nil {
			return 0, err
		}
		vector = append(vector, x-y)
	}
	return libm.Norm(vector), nil
}
