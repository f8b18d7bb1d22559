package object

// Complex is a complex number.
//
//py:type complex subclassable
//py:doc (real=0, imag=0)
//py:doc --
//py:doc A complex number: a pair of floats.
type Complex struct {
	Header
	value complex128
}

// Number returns the number.
func (c *Complex) Number() complex128 { return c.value }

// NewComplex returns a complex number.
func (t *Thread) NewComplex(c complex128) *Complex { return &Complex{t.Header(ComplexType), c} }

// SharedComplex is NewComplex for a constant that every interpreter may see.
func SharedComplex(c complex128) *Complex { return &Complex{SharedHeader(ComplexType), c} }
