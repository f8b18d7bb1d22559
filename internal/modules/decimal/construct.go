package decimal

import (
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/decnum"
	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type decimal.Decimal subclassable
//py:doc An immutable decimal floating-point number, made from an int, a str, a tuple, a float or a Decimal.
type decimal struct {
	object.Header
	number number `walk:"more" copy:"shared"`
}

func (d *decimal) walkMore(w *object.Walker) { w.Charge(d.number.Size()) }

func newDecimal(t *object.Thread, x number) object.Value {
	t.Charge(x.Size())
	return (&decimal{Header: t.Header(decimalType), number: x}).Value()
}

//py:new Decimal(value="0", context=None)
func construct(t *object.Thread, cls *object.Type, v, ctx object.Value) (object.Value, error) {
	c, err := contextOr(t, ctx)
	if err != nil || cls == decimalType && v.Is(decimalType) {
		return v, err
	}
	x, err := c.convert(t, v, true, (*calc).Exact)
	if err != nil {
		return object.Value{}, err
	}
	d := object.New[decimal](t, cls)
	d.number = x
	t.Charge(x.Size())
	return d.Value(), nil
}

//py:method create_decimal(num="0", /)
//py:doc Convert num to a Decimal that fits the context.
func (c *context) createDecimal(t *object.Thread, v object.Value) (object.Value, error) {
	x, err := c.convert(t, v, false, (*calc).Convert)
	return newDecimal(t, x), err
}

// convert takes whatever a Decimal can be made from. If lenient, text may have spaces around it and underscores.
func (c *context) convert(t *object.Thread, v object.Value, lenient bool, finish unaryOp) (x number, err error) {
	var text string
	if s, ok := object.AsStr(v); ok {
		text = asciiNumber(s, lenient)
	} else if v.IsA(object.TupleType) || v.IsA(object.ListType) {
		text, err = tupleText(t, v)
	} else {
		if v.IsA(object.FloatType) {
			err = c.signal(t, decnum.FloatOperation)
		}
		if err == nil {
			x, err = exactValue(t, v)
		}
		if err == nil {
			err = c.run(t, func(k *calc) { x = finish(k, x) })
		}
		return x, err
	}
	if err == nil {
		err = c.run(t, func(k *calc) { x = finish(k, k.Parse(text)) })
	}
	return x, err
}

// exactValue converts a float, an int or a Decimal.
func exactValue(t *object.Thread, v object.Value) (number, error) {
	if f, ok := object.AsFloat(v); ok {
		return evaluate(t, func(k *calc) number { return k.FromFloat(f) })
	}
	return toNumber(t, v)
}

func asciiNumber(s *object.Str, lenient bool) string {
	text := s.Text()
	if lenient {
		text = strings.ReplaceAll(strings.TrimFunc(text, ucd.IsSpace), "_", "")
	}
	if s.IsASCII() {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case ucd.IsDecimal(r):
			return '0' + rune(ucd.Decimal(r))
		case r > '~':
			return '?'
		}
		return r
	}, text)
}

// tupleText spells out a sequence of a sign, digits and an exponent.
func tupleText(t *object.Thread, v object.Value) (string, error) {
	parts, err := t.TupleOf(v)
	if err != nil {
		return "", err
	}
	if len(parts.Items) != 3 {
		return "", t.ValueErrorf("argument must be a sequence of length 3")
	}
	sign, ok := digitOf(parts.Items[0])
	if !ok || sign > 1 {
		return "", t.ValueErrorf("sign must be an integer with the value 0 or 1")
	}
	prefix, suffix, err := exponentText(t, parts.Items[2])
	if err != nil {
		return "", err
	}
	const complaint = "coefficient must be a tuple of digits"
	if !parts.Items[1].IsA(object.TupleType) && !parts.Items[1].IsA(object.ListType) {
		return "", t.ValueErrorf(complaint)
	}
	digits, err := t.TupleOf(parts.Items[1])
	if err != nil {
		return "", err
	}
	text := append([]byte{"+-"[sign]}, prefix...)
	for _, item := range digits.Items {
		digit, ok := digitOf(item)
		if !ok {
			return "", t.ValueErrorf(complaint)
		}
		if prefix != "Inf" {
			text = append(text, '0'+digit)
		}
	}
	return string(text) + suffix, nil
}

func digitOf(v object.Value) (byte, bool) {
	if !v.IsInt() {
		return 0, false
	}
	n, large := v.IntParts()
	return byte(n), large == nil && 0 <= n && n <= 9
}

// exponentText returns what goes before and after the digits of a number with some exponent.
func exponentText(t *object.Thread, exp object.Value) (prefix, suffix string, err error) {
	if s, ok := object.AsStr(exp); ok {
		switch s.Text() {
		case "F":
			return "Inf", "", nil
		case "n":
			return "NaN", "", nil
		case "N":
			return "sNaN", "", nil
		}
		return "", "", t.ValueErrorf("string argument in the third position must be 'F', 'n' or 'N'")
	}
	if !exp.IsInt() {
		return "", "", t.ValueErrorf("exponent must be an integer")
	}
	n, err := t.ToInt64(exp)
	return "0", "E" + strconv.FormatInt(n, 10), err
}

func checkReal(t *object.Thread, v object.Value) error {
	if !v.IsInt() && !v.IsA(object.FloatType) {
		return t.TypeErrorf("argument must be int or float")
	}
	return nil
}

//py:classmethod Decimal.from_float(f, /)
//py:doc Convert a float or an int exactly.
func fromFloat(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	if err := checkReal(t, v); err != nil {
		return object.Value{}, err
	}
	return fromNumber(t, cls, v)
}

//py:classmethod Decimal.from_number(number, /)
//py:doc Convert a float, an int or a Decimal exactly.
func fromNumber(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	x, err := exactValue(t, v)
	if err != nil {
		return object.Value{}, err
	}
	if !v.Is(decimalType) {
		v = newDecimal(t, x)
	}
	if cls == decimalType {
		return v, nil
	}
	return t.Call(cls.Value(), v)
}

//py:method create_decimal_from_float(f, /)
//py:doc Convert a float or an int to a Decimal that fits the context.
func (c *context) createFromFloat(t *object.Thread, v object.Value) (object.Value, error) {
	if err := checkReal(t, v); err != nil {
		return object.Value{}, err
	}
	x, err := exactValue(t, v)
	if err != nil {
		return object.Value{}, err
	}
	return c.unary(t, (*calc).Round, x)
}
