package arith

import (
	"math"
	"math/big"
	"math/bits"
)

// PowBits estimates the length in bits of base**exp from above, saturating at the largest int64.
func PowBits(base *big.Int, exp uint64) int64 {
	if base.BitLen() <= 1 {
		return 1
	}
	frac, scale := BigFrexp(base)
	estimate := (math.Log2(math.Abs(frac))+float64(scale))*float64(exp) + 2
	if n, ok := Truncate(estimate); ok {
		return n
	}
	return math.MaxInt64
}

// BigPow returns base**exp.
func BigPow(base *big.Int, exp uint64, poll Poll) (*big.Int, error) {
	twos := base.TrailingZeroBits()
	odd := new(big.Int).Rsh(base, twos)
	z := big.NewInt(1)
	for i := bits.Len64(exp) - 1; i >= 0; i-- {
		var err error
		if z, err = BigMul(z, z, poll); err == nil && exp>>i&1 != 0 {
			z, err = BigMul(z, odd, poll)
		}
		if err != nil {
			return nil, err
		}
	}
	return z.Lsh(z, twos*uint(exp)), nil
}

// BigModPow returns pow(base, exp, mod), which has the sign of mod. A negative exp inverts base.
func BigModPow(base, exp, mod *big.Int, poll Poll) (*big.Int, error) {
	if mod.Sign() == 0 {
		return nil, ErrZeroModulus
	}
	m := magnitude(mod)
	_, z, err := BigDivMod(base, m, poll)
	if err == nil && exp.Sign() < 0 {
		z, err = modInverse(z, m, poll)
	}
	if err == nil {
		z, err = modPow(z, magnitude(exp), m, poll)
	}
	if err == nil && mod.Sign() < 0 && z.Sign() != 0 {
		z.Add(z, mod)
	}
	return z, err
}

// stepWordProducts bounds the word multiplications of a modular power done in one piece. It admits 4096-bit RSA.
const stepWordProducts = 1 << 25

func modPow(base, exp, m *big.Int, poll Poll) (*big.Int, error) {
	words := float64(len(m.Bits()) + 4)
	if words*words*float64(exp.BitLen()) <= stepWordProducts {
		return new(big.Int).Exp(base, exp, m), nil
	}
	z := big.NewInt(1)
	for i := exp.BitLen() - 1; i >= 0; i-- {
		var err error
		if z, err = bigMulMod(z, z, m, poll); err == nil && exp.Bit(i) != 0 {
			z, err = bigMulMod(z, base, m, poll)
		}
		if err != nil {
			return nil, err
		}
	}
	return z, nil
}

func bigMulMod(x, y, m *big.Int, poll Poll) (*big.Int, error) {
	if err := poll.check(); err != nil {
		return nil, err
	}
	z, err := BigMul(x, y, poll)
	if err == nil {
		_, z, err = quoRem(z, m, poll)
	}
	return z, err
}
