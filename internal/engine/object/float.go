package object

// BoxedFloat is a NaN, or an instance of a subclass of float.
//
//py:type float var=FloatType subclassable matchself unboxed
//py:doc A double-precision floating-point number.
type BoxedFloat struct {
	Header
	value float64
}

//go:noinline
func boxNaN(f float64) Value { return (&BoxedFloat{Header{typ: FloatType}, f}).Value() }

// SharedFloat is Float for a constant that every interpreter may see.
func SharedFloat(f float64) Value {
	if f != f {
		return (&BoxedFloat{SharedHeader(FloatType), f}).Value()
	}
	return OrderedFloat(f)
}

// AsFloat returns the number in v if it is a float or an instance of a subclass.
func AsFloat(v Value) (float64, bool) {
	switch {
	case v.head == &tags.float:
		return v.UnboxedFloat(), true
	case v.head.typ.native == FloatType:
		return Unchecked[BoxedFloat](v).value, true
	}
	return 0, false
}
