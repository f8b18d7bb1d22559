package object

import (
	"errors"

	"github.com/subpy/subpy/internal/algo/numfmt"
)

// ToComplex converts a number argument, through __complex__, __float__ or __index__.
func (t *Thread) ToComplex(v Value) (complex128, error) {
	if c, ok := AsComplex(v); ok {
		return c.value, nil
	}
	switch c, err := t.callComplexMethod(v); {
	case err != nil:
		return 0, err
	case c != nil:
		return c.value, nil
	}
	f, err := t.ToFloat(v)
	return complex(f, 0), err
}

// callComplexMethod returns nil if v has no __complex__.
func (t *Thread) callComplexMethod(v Value) (*Complex, error) {
	result, err := t.CallSpecial(v, names.__complex__)
	if err != nil || result.IsNull() {
		return nil, err
	}
	c, ok := AsComplex(result)
	switch {
	case !ok:
		err = t.TypeErrorf("__complex__ returned non-complex (type %s)", result.TypeName())
	case !result.Is(ComplexType):
		err = t.Warn(DeprecationWarning, "__complex__ returned non-complex (type %s).  The ability to return an instance of "+
			"a strict subclass of complex is deprecated, and may be removed in a future version of Python.", result.TypeName())
	}
	return c, err
}

//py:new complex(*args, **kwargs)
func complexNew(t *Thread, cls *Type, args Args) (Value, error) {
	var z complex128
	var err error
	switch {
	case len(args.Values) != 1 || len(args.Positional()) != 1:
		var plain Value
		if plain, err = complexPartsFunctions[0].Call(t, Null, args.Values, args.Keywords); err == nil {
			z = Unchecked[Complex](plain).value
		}
	case cls == ComplexType && args.Values[0].Is(ComplexType):
		return args.Values[0], nil
	default:
		z, err = t.complexOf(args.Values[0])
	}
	if err != nil {
		return Null, err
	}
	c := New[Complex](t, cls)
	c.value = z
	return c.Value(), nil
}

// complexOf is complex(v).
func (t *Thread) complexOf(v Value) (complex128, error) {
	if v.IsA(StrType) {
		return t.parseComplex(v)
	}
	switch c, err := t.callComplexMethod(v); {
	case err != nil:
		return 0, err
	case c != nil:
		return c.value, nil
	case !v.isReal():
		return 0, t.TypeErrorf("complex() argument must be a string or a number, not %s", v.TypeName())
	}
	f, err := t.ToFloat(v)
	return complex(f, 0), err
}

func (t *Thread) parseComplex(source Value) (complex128, error) {
	text, _ := t.numeralOf(source)
	z, err := numfmt.ParseComplex(text)
	switch {
	case errors.Is(err, numfmt.ErrUnderscore):
		err = t.ValueErrorf("could not convert string to complex: %s", source)
	case err != nil:
		err = t.ValueErrorf("complex() arg is a malformed string")
	}
	return z, err
}

//py:function complexParts.complex(real=0, imag=?)
func complexFromParts(t *Thread, re, im Value) (*Complex, error) {
	converted, err := t.callComplexMethod(re)
	if err != nil {
		return nil, err
	}
	x, err := t.complexPart("real", re, converted)
	if err != nil || im.IsNull() {
		return t.NewComplex(x.z), err
	}
	converted, _ = AsComplex(im)
	y, err := t.complexPart("imag", im, converted)
	if err != nil {
		return nil, err
	}
	z, err := x.plus(complexOperand{z: complex(-imag(y.z), real(y.z))})
	return t.NewComplex(z), err
}

// complexPart converts one of two arguments of complex. converted is v as a complex number, or nil.
func (t *Thread) complexPart(name string, v Value, converted *Complex) (part complexOperand, err error) {
	const complaint = "complex() argument '%s' must be a real number, not %s"
	switch {
	case converted != nil && v.isReal() && !v.IsA(ComplexType):
		return complexOperand{z: converted.value}, nil
	case converted != nil:
		return complexOperand{z: converted.value}, t.Warn(DeprecationWarning, complaint, name, v.TypeName())
	case !v.isReal():
		return part, t.TypeErrorf(complaint, name, v.TypeName())
	}
	f, err := t.floatFromSlots(v)
	return complexOperand{complex(f, 0), true}, err
}

//py:classmethod complex.from_number(number, /)
//py:doc Convert a number, but not a string.
func complexFromNumber(t *Thread, cls *Type, number Value) (Value, error) {
	z, err := t.ToComplex(number)
	if err != nil {
		return Null, err
	}
	if !number.Is(ComplexType) {
		number = t.NewComplex(z).Value()
	}
	return t.asSubclass(cls, number)
}

//py:slot Pos
//py:method __complex__()
func (c *Complex) exact(t *Thread) *Complex {
	if c.typ == ComplexType {
		return c
	}
	return t.NewComplex(c.value)
}

//py:getter real
func (c *Complex) realPart() float64 { return real(c.value) }

//py:getter imag
func (c *Complex) imagPart() float64 { return imag(c.value) }

//py:method conjugate()
//py:doc Return the number with the sign of its imaginary part reversed.
func (c *Complex) conjugate(t *Thread) *Complex {
	return t.NewComplex(complex(real(c.value), -imag(c.value)))
}

//py:method __getnewargs__()
func (c *Complex) newArgs(t *Thread) Value { return t.Pack(Float(real(c.value)), Float(imag(c.value))) }

//py:slot Repr
func (c *Complex) repr() string { return numfmt.ReprComplex(c.value) }

//py:method __format__(format_spec, /)
func (c *Complex) format(t *Thread, text string) (*Str, error) {
	return t.formatNumber(c.Value(), text, 0, 0, func(spec numfmt.Spec, b []byte) ([]byte, error) {
		return spec.AppendComplex(b, c.value)
	})
}
