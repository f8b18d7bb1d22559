package arith

import "math/big"

// gcdStepBits is the longest operand given to math/big's GCD, which is quadratic.
const gcdStepBits = 1 << 16

// BigGCD returns the greatest common divisor of x and y.
func BigGCD(x, y *big.Int, poll Poll) (*big.Int, error) {
	if x.CmpAbs(y) < 0 {
		x, y = y, x
	}
	e := euclid{a: magnitude(x), b: magnitude(y)}
	for e.a.BitLen() > gcdStepBits && e.b.Sign() != 0 {
		if err := e.step(poll); err != nil {
			return nil, err
		}
	}
	return new(big.Int).GCD(nil, nil, e.a, e.b), nil
}

// modInverse inverts x, which lies in [0, m), modulo m.
func modInverse(x, m *big.Int, poll Poll) (*big.Int, error) {
	e := euclid{a: m, b: x, u: new(big.Int), v: big.NewInt(1)}
	if m.BitLen() <= gcdStepBits {
		e.a, e.b = new(big.Int).GCD(e.u, nil, x, m), new(big.Int)
	}
	for e.b.Sign() != 0 {
		if err := e.step(poll); err != nil {
			return nil, err
		}
	}
	if e.a.BitLen() != 1 {
		return nil, ErrNotInvertible
	}
	return e.u.Mod(e.u, m), nil
}

// euclid is the state of Euclid's algorithm, with a >= b.
// If u and v are set, they undergo the same linear steps as a and b.
type euclid struct{ a, b, u, v *big.Int }

// step advances by as many divisions as the leading bits of a and b settle (Lehmer's method), or else by one.
func (e *euclid) step(poll Poll) error {
	if err := poll.check(); err != nil {
		return err
	}
	shift := uint(max(e.a.BitLen()-62, 0))
	x, y := new(big.Int).Rsh(e.a, shift).Int64(), new(big.Int).Rsh(e.b, shift).Int64()
	var p, q, r, s int64 = 1, 0, 0, 1
	for y+r != 0 && y+s != 0 {
		k := (x + p) / (y + r)
		if k != (x+q)/(y+s) {
			break
		}
		p, q, r, s = r, s, p-k*r, q-k*s
		x, y = y, x-k*y
	}
	if q == 0 {
		return e.divide(poll)
	}
	e.a, e.b = combine(p, e.a, q, e.b), combine(r, e.a, s, e.b)
	if e.u != nil {
		e.u, e.v = combine(p, e.u, q, e.v), combine(r, e.u, s, e.v)
	}
	return nil
}

func (e *euclid) divide(poll Poll) error {
	q, r, err := quoRem(e.a, e.b, poll)
	if err != nil {
		return err
	}
	e.a, e.b = e.b, r
	if e.u != nil {
		if q, err = BigMul(q, e.v, poll); err != nil {
			return err
		}
		e.u, e.v = e.v, q.Sub(e.u, q)
	}
	return nil
}

// combine returns p*x + q*y.
func combine(p int64, x *big.Int, q int64, y *big.Int) *big.Int {
	z := new(big.Int).Mul(x, big.NewInt(p))
	return z.Add(z, new(big.Int).Mul(y, big.NewInt(q)))
}
