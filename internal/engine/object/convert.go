package object

import "math"

// HasIndex reports whether v can stand for an integer.
func (v Value) HasIndex() bool { return v.IsInt() || v.head.typ.Slots.Index != nil }

// Index is operator.index(v): an exact int.
func (t *Thread) Index(v Value) (Value, error) {
	if !v.IsInt() {
		index := v.head.typ.Slots.Index
		if index == nil {
			return Null, t.TypeErrorf("'%s' object cannot be interpreted as an integer", v.TypeName())
		}
		var err error
		if v, err = index(t, v); err != nil {
			return Null, err
		}
		if !v.IsInt() {
			return Null, t.TypeErrorf("__index__ returned non-int (type %s)", v.TypeName())
		}
		if !v.Is(IntType) {
			err = t.Warn(DeprecationWarning, "__index__ returned non-int (type %s).  The ability to return an instance of "+
				"a strict subclass of int is deprecated, and may be removed in a future version of Python.", v.TypeName())
			if err != nil {
				return Null, err
			}
		}
	}
	if v.Is(IntType) {
		return v, nil
	}
	small, large := v.IntParts()
	if large != nil {
		return t.BigInt(large), nil
	}
	return Int(small), nil
}

// ToInt converts an integer-like argument.
func (t *Thread) ToInt(v Value) (int, error) {
	if v.IsSmallInt() {
		return int(v.bits), nil
	}
	return t.toIntSlow(v)
}

func (t *Thread) toIntSlow(v Value) (int, error) {
	v, err := t.Index(v)
	if err == nil && !v.IsSmallInt() {
		return 0, t.Errorf(OverflowError, "Python int too large to convert to C ssize_t")
	}
	return int(v.bits), err
}

// ToInt32 is ToInt for an argument that C declares as int.
func (t *Thread) ToInt32(v Value) (int32, error) {
	v, err := t.Index(v)
	if err == nil && (!v.IsSmallInt() || v.SmallInt() != int64(int32(v.bits))) {
		return 0, t.Errorf(OverflowError, "Python int too large to convert to C int")
	}
	return int32(v.bits), err
}

// ToSize converts an index or count. If it is too large, overflow is raised, or, if that is nil, it is clamped.
func (t *Thread) ToSize(v Value, overflow *Type) (int, error) {
	index, err := t.Index(v)
	switch {
	case err != nil || index.IsSmallInt():
		return int(index.bits), err
	case overflow != nil:
		return 0, t.Errorf(overflow, "cannot fit '%s' into an index-sized integer", v.TypeName())
	case Unchecked[BoxedInt](index).big.Sign() < 0:
		return math.MinInt, nil
	}
	return math.MaxInt, nil
}

// ToFloat converts a real-number argument, through __float__ or __index__.
func (t *Thread) ToFloat(v Value) (float64, error) {
	if f, ok := AsFloat(v); ok {
		return f, nil
	}
	if v.IsSmallInt() {
		return float64(v.SmallInt()), nil
	}
	return t.floatFromSlots(v)
}

func (t *Thread) floatFromSlots(v Value) (float64, error) {
	convert := v.head.typ.Slots.Float
	if convert == nil {
		if !v.HasIndex() {
			return 0, t.TypeErrorf("must be real number, not %s", v.TypeName())
		}
		index, err := t.Index(v)
		if err != nil {
			return 0, err
		}
		return t.ToFloat(index)
	}
	result, err := convert(t, v)
	if err != nil {
		return 0, err
	}
	f, ok := AsFloat(result)
	switch {
	case !ok:
		err = t.TypeErrorf("%s.__float__ returned non-float (type %s)", v.TypeName(), result.TypeName())
	case !result.Is(FloatType):
		err = t.Warn(DeprecationWarning, "%s.__float__ returned non-float (type %s).  The ability to return an instance of "+
			"a strict subclass of float is deprecated, and may be removed in a future version of Python.", v.TypeName(), result.TypeName())
	}
	return f, err
}

// ToInt64 is ToInt for an argument that is not a size or an index.
func (t *Thread) ToInt64(v Value) (int64, error) {
	n, err := t.ToInt(v)
	return int64(n), err
}
