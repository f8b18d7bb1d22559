package numfmt

import (
	"math/big"
	"strconv"

	"github.com/subpy/subpy/internal/algo/arith"
)

// Percent is one numeric conversion of the % operator.
// Its methods allocate whatever the width and precision ask for: check their sum first.
type Percent struct {
	Verb      byte // one of diuoxX for integers, or of eEfFgG for floats
	Left      bool // the flag '-'
	Plus      bool // the flag '+'
	Space     bool // the flag ' '
	Alternate bool // the flag '#'
	Zero      bool // the flag '0'
	Width     int
	Precision int // -1 if there is none
}

func (p *Percent) spec() Spec {
	s := Spec{Fill: ' ', Align: '>', Type: rune(p.Verb), Alternate: p.Alternate, Width: p.Width, Precision: p.Precision}
	if p.Left {
		s.Align = '<'
	} else if p.Zero {
		s.Fill, s.Align = '0', '='
	}
	if p.Plus {
		s.Sign = '+'
	} else if p.Space {
		s.Sign = ' '
	}
	return s
}

// AppendInt appends n under an integer verb.
func (p *Percent) AppendInt(b []byte, n int64) []byte {
	var buf [24]byte
	return p.appendInteger(b, n < 0, strconv.AppendUint(buf[:0], arith.Abs(n), verbBase(p.Verb)))
}

// AppendBig is AppendInt for an integer of any size.
func (p *Percent) AppendBig(b []byte, x *big.Int, opts IntOptions) ([]byte, error) {
	digits, err := opts.appendDigits(nil, x, verbBase(p.Verb))
	if err != nil {
		return nil, err
	}
	return p.appendInteger(b, x.Sign() < 0, digits), nil
}

func (p *Percent) appendInteger(b []byte, negative bool, digits []byte) []byte {
	if p.Precision > len(digits) {
		digits = append(appendRepeated(nil, '0', p.Precision-len(digits)), digits...)
	}
	s := p.spec()
	return s.appendInteger(b, negative, digits)
}

// AppendFloat appends f under a float verb.
func (p *Percent) AppendFloat(b []byte, f float64) []byte {
	s := p.spec()
	return s.appendFloat(b, f, s.floatStyle())
}
