package object

import "math/big"

//py:new slice(*args)
func sliceNew(t *Thread, _ *Type, args []Value) (*Slice, error) {
	switch len(args) {
	case 0:
		return nil, t.TypeErrorf("slice expected at least 1 argument, got 0")
	case 1:
		return t.NewSlice(None, args[0], None), nil
	case 2:
		return t.NewSlice(args[0], args[1], None), nil
	case 3:
		return t.NewSlice(args[0], args[1], args[2]), nil
	}
	return nil, t.TypeErrorf("slice expected at most 3 arguments, got %d", len(args))
}

func (s *Slice) members() []Value { return []Value{s.Start, s.Stop, s.Step} }

//py:slot Repr
func (s *Slice) repr(t *Thread) (Value, error) {
	w := t.NewReprWriter("slice(")
	w.WriteAll(new(s.members()))
	return w.Finish(")")
}

//py:slot Hash
func (s *Slice) hash(t *Thread) (int64, error) { return t.combineHashes(s.members(), 0) }

//py:slot Compare
func (s *Slice) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	right, ok := AsSlice(other)
	if !ok {
		return NotImplemented, nil
	}
	return t.compareItems(new(s.members()), new(right.members()), op)
}

//py:method __reduce__()
func (s *Slice) reduce(t *Thread) Value { return t.Pack(SliceType.Value(), t.Pack(s.members()...)) }

//py:method indices(length, /)
//py:doc Return the start, stop and step that the slice gives a sequence of some length.
func (s *Slice) indices(t *Thread, length Value) (Value, error) {
	n, err := t.ToBig(length)
	if err != nil {
		return Null, err
	}
	if n.Sign() < 0 {
		return Null, t.ValueErrorf("length should not be negative")
	}
	start, stop, step, err := s.BigIndices(t, n)
	if err != nil {
		return Null, err
	}
	return t.Pack(t.BigInt(start), t.BigInt(stop), t.BigInt(step)), nil
}

// BigIndices applies the slice to a length of any size. The results must not be changed.
func (s *Slice) BigIndices(t *Thread, length *big.Int) (start, stop, step *big.Int, err error) {
	if step, err = t.bigSliceIndex(s.Step, big.NewInt(1)); err != nil {
		return nil, nil, nil, err
	}
	if step.Sign() == 0 {
		return nil, nil, nil, t.ValueErrorf("slice step cannot be zero")
	}
	lowest, highest := new(big.Int), length
	if step.Sign() < 0 {
		highest = new(big.Int).Add(length, lowest.SetInt64(-1))
	}
	bound := func(v Value, fallback *big.Int) (*big.Int, error) {
		i, err := t.bigSliceIndex(v, nil)
		if i == nil {
			return fallback, err
		}
		if i.Sign() < 0 {
			i = new(big.Int).Add(i, length)
		}
		switch {
		case i.Cmp(lowest) < 0:
			return lowest, nil
		case i.Cmp(highest) > 0:
			return highest, nil
		}
		return i, nil
	}
	if start, stop = lowest, highest; step.Sign() < 0 {
		start, stop = highest, lowest
	}
	if start, err = bound(s.Start, start); err == nil {
		stop, err = bound(s.Stop, stop)
	}
	return start, stop, step, err
}

func (t *Thread) bigSliceIndex(v Value, fallback *big.Int) (*big.Int, error) {
	switch {
	case v.IsNone():
		return fallback, nil
	case !v.HasIndex():
		return nil, t.TypeErrorf("slice indices must be integers or None or have an __index__ method")
	}
	return t.ToBig(v)
}
