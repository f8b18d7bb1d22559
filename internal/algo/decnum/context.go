// Package decnum implements the General Decimal Arithmetic specification.
//
// A Number is an immutable value, whose coefficient takes no allocation while it fits in 64 bits.
// Operations are methods of Calc, and must be called within Calc.Run.
package decnum

// The limits of a Context. The sum of any two exponents within them fits in an int64.
const (
	MaxPrec  = 999_999_999_999_999_999
	MaxEmax  = MaxPrec
	MinEmin  = -MaxEmax
	MinEtiny = MinEmin - (MaxPrec - 1)
)

// farExponent stands for any exponent that is beyond the reach of every Context.
const farExponent = 4 * MaxEmax

// Rounding says what becomes of digits that are discarded.
type Rounding uint8

// The rounding modes.
const (
	Up Rounding = iota
	Down
	Ceiling
	Floor
	HalfUp
	HalfDown
	HalfEven
	ZeroFiveUp
)

// Condition is a set of exceptional conditions.
type Condition uint16

// The conditions.
const (
	Clamped Condition = 1 << iota
	ConversionSyntax
	DivisionByZero
	DivisionImpossible
	DivisionUndefined
	Inexact
	InvalidContext
	InvalidOperation
	FloatOperation
	Overflow
	Rounded
	Subnormal
	Underflow

	// Invalid holds the conditions that signal an invalid operation.
	Invalid = ConversionSyntax | DivisionImpossible | DivisionUndefined | InvalidContext | InvalidOperation
)

// Context holds the parameters of arithmetic.
type Context struct {
	Prec, Emin, Emax int64
	Rounding         Rounding
	Clamp            bool
}

// Widest returns the context that rounds least.
func Widest() Context {
	return Context{Prec: MaxPrec, Emin: MinEmin, Emax: MaxEmax, Rounding: HalfEven}
}

// Etiny returns the least exponent of a result.
func (c *Context) Etiny() int64 { return c.Emin - c.Prec + 1 }

// Etop returns the greatest exponent of a result of full precision.
func (c *Context) Etop() int64 { return c.Emax - c.Prec + 1 }

// A Guard can abandon a computation by returning an error.
type Guard interface {
	// Poll is called between the steps of a long computation.
	Poll() error
	// ReserveBits is called before a long integer is made.
	ReserveBits(bits int64) error
}

// Calc performs operations under a context, and gathers the conditions that they raise.
type Calc struct {
	Context
	Status Condition
	Guard  Guard
}

// abandoned carries a Guard's error up to Run, so that formulas need no check after each step.
type abandoned struct{ err error }

// Run calls f, and returns the error with which the Guard cut it short, if it did.
func (c *Calc) Run(f func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			a, ok := r.(abandoned)
			if !ok {
				panic(r)
			}
			err = a.err
		}
	}()
	f()
	return nil
}

func check(err error) {
	if err != nil {
		panic(abandoned{err})
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// fail raises a condition whose result is a NaN.
func (c *Calc) fail(condition Condition) Number {
	c.Status |= condition
	return Number{kind: QuietNaN}
}

func (c *Calc) invalid() Number { return c.fail(InvalidOperation) }
