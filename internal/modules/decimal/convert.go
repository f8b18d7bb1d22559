package decimal

import (
	"math"
	"math/big"

	"github.com/subpy/subpy/internal/algo/decnum"
	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:slot Bool
func (d *decimal) truth() bool { return !d.number.IsZero() }

// integer rounds d to an int.
func (d *decimal) integer(t *object.Thread, mode decnum.Rounding) (object.Value, error) {
	if err := d.checkFinite(t, "integer"); err != nil {
		return object.Value{}, err
	}
	n, err := evaluate(t, func(k *calc) *big.Int { return k.Integer(d.number, mode) })
	if err != nil {
		return object.Value{}, err
	}
	return t.BigInt(n), nil
}

func (d *decimal) checkFinite(t *object.Thread, target string) error {
	switch {
	case d.number.IsNaN():
		return t.ValueErrorf("cannot convert NaN to %s", target)
	case d.number.Kind() == decnum.Infinite:
		return t.Errorf(object.OverflowError, "cannot convert Infinity to %s", target)
	}
	return nil
}

//py:slot Int
//py:method __trunc__()
func (d *decimal) trunc(t *object.Thread) (object.Value, error) { return d.integer(t, decnum.Down) }

//py:method __floor__()
func (d *decimal) floor(t *object.Thread) (object.Value, error) { return d.integer(t, decnum.Floor) }

//py:method __ceil__()
func (d *decimal) ceil(t *object.Thread) (object.Value, error) { return d.integer(t, decnum.Ceiling) }

//py:method __round__(ndigits=?, /)
func (d *decimal) round(t *object.Thread, ndigits object.Value) (object.Value, error) {
	if ndigits.IsNull() {
		return d.integer(t, decnum.HalfEven)
	}
	if !ndigits.IsInt() {
		return object.Value{}, t.TypeErrorf("optional arg must be an integer")
	}
	places, err := t.ToInt64(ndigits)
	if err != nil {
		return object.Value{}, err
	}
	return d.binary(t, (*calc).Quantize, decnum.Unit(-max(places, -math.MaxInt64)), object.None)
}

//py:slot Float
func (d *decimal) float(t *object.Thread) (float64, error) {
	x := d.number
	switch {
	case x.Kind() == decnum.SignalingNaN:
		return 0, t.ValueErrorf("cannot convert signaling NaN to float")
	case x.IsNaN():
		return math.Copysign(math.NaN(), float64(1-2*bit(x.IsSigned()))), nil
	}
	text, err := render(t, x, decnum.Notation{})
	f, _ := numfmt.ParseFloat(object.ViewString(text))
	return f, err
}

//py:method __complex__()
func (d *decimal) complex(t *object.Thread) (object.Value, error) {
	f, err := d.float(t)
	return t.NewComplex(complex(f, 0)).Value(), err
}

//py:method as_integer_ratio()
//py:doc Return the numerator and the positive denominator of the number, in lowest terms.
func (d *decimal) ratio(t *object.Thread) (object.Value, error) {
	if err := d.checkFinite(t, "integer ratio"); err != nil {
		return object.Value{}, err
	}
	return evaluate(t, func(k *calc) object.Value {
		numerator, denominator := k.Ratio(d.number)
		return t.Pack(t.BigInt(numerator), t.BigInt(denominator))
	})
}

//py:method as_tuple()
//py:doc Return the sign, digits and exponent.
func (d *decimal) tuple(t *object.Thread) (object.Value, error) {
	x := d.number
	text, err := evaluate(t, func(k *calc) []byte { return k.AppendDigits(nil, x) })
	if err == nil {
		err = t.ReserveItems(len(text), object.SliceSize(make([]object.Value, 1)))
	}
	if err != nil {
		return object.Value{}, err
	}
	digits := t.MakeTuple(len(text))
	for i, digit := range text {
		digits.Items[i] = object.Int(digit - '0')
	}
	exp := object.Int(x.Exponent())
	if x.Kind() != decnum.Finite {
		exp = t.Text([...]string{decnum.Infinite: "F", decnum.QuietNaN: "n", decnum.SignalingNaN: "N"}[x.Kind()])
	}
	defer t.Release(t.Hold(digits.Value(), exp))
	s, err := stateWithClasses(t)
	if err != nil {
		return object.Null, err
	}
	return t.Call(s.tuple, object.Int(bit(x.IsSigned())), digits.Value(), exp)
}

//py:method __reduce__()
func (d *decimal) reduce(t *object.Thread) (object.Value, error) {
	text, err := render(t, d.number, decnum.Notation{Capitals: true})
	return t.Pack(d.Type().Value(), t.Pack(t.BuiltStr(text).Value())), err
}

//py:getter real
//py:method __copy__()
//py:method conjugate()
//py:method canonical()
//py:doc Return the number itself.
func (d *decimal) self() *decimal { return d }

//py:method __deepcopy__(memo, /)
func (d *decimal) deepCopy(_ object.Value) *decimal { return d }

//py:getter imag
func (*decimal) imag(t *object.Thread) object.Value { return newDecimal(t, number{}) }
