package object

import (
	"encoding/binary"
	"math"
	"math/big"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/algo/numfmt"
)

// floatIn returns the number in v, which must be a float.
func floatIn(v Value) float64 {
	f, _ := AsFloat(v)
	return f
}

// isReal reports whether ToFloat accepts v.
func (v Value) isReal() bool { return v.head.typ.Slots.Float != nil || v.HasIndex() }

// FloatOf is float(v).
func (t *Thread) FloatOf(v Value) (Value, error) {
	switch {
	case v.Is(FloatType):
		return v, nil
	case v.IsSmallInt():
		return OrderedFloat(float64(v.SmallInt())), nil
	case v.isReal():
		return t.floatResult(t.floatFromSlots(v))
	}
	text, ok := t.numeralOf(v)
	if !ok {
		return Null, t.TypeErrorf("float() argument must be a string or a real number, not '%s'", v.TypeName())
	}
	f, ok := numfmt.ParseFloat(text)
	if !ok {
		return Null, t.ValueErrorf("could not convert string to float: %s", v)
	}
	return Float(f), nil
}

//py:new float(x=0, /)
func floatNew(t *Thread, cls *Type, x Value) (Value, error) {
	plain, err := t.FloatOf(x)
	if err != nil || cls == FloatType {
		return plain, err
	}
	derived := New[BoxedFloat](t, cls)
	derived.value = floatIn(plain)
	return derived.Value(), nil
}

//py:classmethod float.from_number(number, /)
//py:doc Convert a real number, but not a string.
func floatFromNumber(t *Thread, cls *Type, number Value) (Value, error) {
	f, err := t.ToFloat(number)
	if err != nil {
		return Null, err
	}
	if !number.Is(FloatType) {
		number = Float(f)
	}
	return t.asSubclass(cls, number)
}

//py:classmethod float.fromhex(string, /)
//py:doc Convert hexadecimal text.
//py:doc
//py:doc >>> float.fromhex('0x1.8p+1')
//py:doc 3.0
func floatFromHex(t *Thread, cls *Type, text string) (Value, error) {
	plain, err := t.floatResult(numfmt.ParseHexFloat(text))
	if err != nil {
		return Null, err
	}
	return t.asSubclass(cls, plain)
}

//py:method float.hex()
//py:doc Return the exact value as hexadecimal text.
//py:doc
//py:doc >>> (3.0).hex()
//py:doc '0x1.8000000000000p+1'
func floatHex(self Value) string { return numfmt.HexFloat(floatIn(self)) }

//py:slot float.Repr
func floatRepr(t *Thread, self Value) Value {
	return t.asciiStr(numfmt.AppendFloat(make([]byte, 0, 32), floatIn(self)))
}

//py:method float.__format__(format_spec, /)
func floatFormat(t *Thread, self Value, text string) (*Str, error) {
	return t.formatNumber(self, text, 0, 0, func(spec numfmt.Spec, b []byte) ([]byte, error) {
		return spec.AppendFloat(b, floatIn(self))
	})
}

//py:classmethod float.__getformat__(typestr, /)
func floatGetFormat(t *Thread, _ *Type, kind string) (string, error) {
	switch {
	case kind != "double" && kind != "float":
		return "", t.ValueErrorf("__getformat__() argument 1 must be 'double' or 'float'")
	case binary.NativeEndian.Uint16([]byte{1, 0}) == 1:
		return "IEEE, little-endian", nil
	}
	return "IEEE, big-endian", nil
}

//py:slot float.Float float.Pos
//py:getter float.real
//py:method float.conjugate()
func exactFloat(self Value) Value {
	if self.Is(FloatType) {
		return self
	}
	return Float(floatIn(self))
}

//py:getter float.imag
func floatImag(Value) float64 { return 0 }

//py:method float.__getnewargs__()
func floatNewArgs(t *Thread, self Value) Value { return t.Pack(exactFloat(self)) }

// Truncate returns the integer part of f as an int.
func (t *Thread) Truncate(f float64) (Value, error) {
	if n, ok := arith.Truncate(f); ok {
		return Int(n), nil
	}
	return t.bigResult(arith.BigFromFloat(f))
}

//py:slot float.Int
//py:method float.__trunc__()
func floatTrunc(t *Thread, self Value) (Value, error) { return t.Truncate(floatIn(self)) }

//py:method float.__floor__()
func floatFloor(t *Thread, self Value) (Value, error) { return t.Truncate(math.Floor(floatIn(self))) }

//py:method float.__ceil__()
func floatCeil(t *Thread, self Value) (Value, error) { return t.Truncate(math.Ceil(floatIn(self))) }

//py:method float.__round__(ndigits=None, /)
func floatRound(t *Thread, self, digits Value) (Value, error) {
	if digits.IsNone() {
		return t.Truncate(math.RoundToEven(floatIn(self)))
	}
	places, err := t.ToSize(digits, nil)
	if err != nil {
		return Null, err
	}
	return t.floatResult(numfmt.Round(floatIn(self), places))
}

//py:method float.is_integer()
//py:doc Return whether the value is a whole number.
func floatIsInteger(self Value) bool {
	f := floatIn(self)
	return arith.IsFinite(f) && f == math.Trunc(f)
}

//py:method float.as_integer_ratio()
//py:doc Return the numerator and the positive denominator of the exact value, in lowest terms.
//py:doc
//py:doc >>> (-0.75).as_integer_ratio()
//py:doc (-3, 4)
func floatRatio(t *Thread, self Value) (Value, error) {
	f := floatIn(self)
	switch {
	case math.IsInf(f, 0):
		return Null, t.Errorf(OverflowError, "cannot convert Infinity to integer ratio")
	case math.IsNaN(f):
		return Null, t.ValueErrorf("cannot convert NaN to integer ratio")
	}
	shifted := func(n int64, count int) Value { return t.BigInt(new(big.Int).Lsh(big.NewInt(n), uint(max(count, 0)))) }
	mantissa, exponent := arith.Decompose(f)
	return t.Pack(shifted(mantissa, exponent), shifted(1, -exponent)), nil
}
