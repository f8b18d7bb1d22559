// Package arith is Python's arithmetic on Go's numbers: int64, *big.Int, float64 and complex128.
//
// Functions never modify a *big.Int that they are given, and may return one of their arguments.
// They do not limit the size of a result: callers do, with the operands' BitLen or with PowBits.
package arith

// Kind says which Python exception an Error stands for.
type Kind uint8

// The kinds of Error.
const (
	ValueError Kind = iota
	OverflowError
	ZeroDivisionError
)

// Error is a failure with the message that Python gives for it.
type Error struct {
	Kind Kind
	Msg  string
}

func (e *Error) Error() string { return e.Msg }

// The failures of arithmetic.
var (
	ErrZeroDivision     = &Error{ZeroDivisionError, "division by zero"}
	ErrZeroPower        = &Error{ZeroDivisionError, "zero to a negative power"}
	ErrZeroComplexPower = &Error{ZeroDivisionError, "zero to a negative or complex power"}
	ErrZeroModulus      = &Error{ValueError, "pow() 3rd argument cannot be 0"}
	ErrNotInvertible    = &Error{ValueError, "base is not invertible for the given modulus"}
	ErrNegativeShift    = &Error{ValueError, "negative shift count"}
	ErrNaNToInt         = &Error{ValueError, "cannot convert float NaN to integer"}
	ErrInfToInt         = &Error{OverflowError, "cannot convert float infinity to integer"}
	ErrIntToFloat       = &Error{OverflowError, "int too large to convert to float"}
	ErrQuotientRange    = &Error{OverflowError, "integer division result too large for a float"}
	ErrComplexPower     = &Error{OverflowError, "complex exponentiation"}
	ErrComplexAbs       = &Error{OverflowError, "absolute value too large"}
	ErrBytesRange       = &Error{OverflowError, "int too big to convert"}
	ErrBytesNegative    = &Error{OverflowError, "can't convert negative int to unsigned"}

	// ErrRange is C's ERANGE. Python raises it with the error number as a first argument.
	ErrRange = &Error{OverflowError, "Numerical result out of range"}
)

// Poll is called between the steps of a long computation, which its error abandons. It may be nil.
type Poll func() error

func (p Poll) check() error {
	if p == nil {
		return nil
	}
	return p()
}
