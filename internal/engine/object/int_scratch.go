package object

import (
	"math/big"

	"github.com/subpy/subpy/internal/algo/arith"
)

// Most ints beyond 64 bits are only a few words long, as in hash functions. Arithmetic on those works in
// a thread's scratch space, so that it allocates once for a result that is still big, and otherwise not at all.

// shortWords is the length of the longest operand that is worked on in scratch space.
const shortWords = 4

type intScratch struct {
	x, y, z, rest big.Int
	words         [2][1]big.Word // of x and y
}

// shortOperands returns the ints a and b, and scratch space, or a nil s if they are not both short.
// No Python code may run while it is in use.
func (t *Thread) shortOperands(a, b Value) (s *intScratch, x, y *big.Int) {
	smallX, x := a.IntParts()
	smallY, y := b.IntParts()
	if x != nil && len(x.Bits()) > shortWords || y != nil && len(y.Bits()) > shortWords {
		return nil, nil, nil
	}
	if t.ints == nil {
		t.ints = new(intScratch)
	}
	if s = t.ints; x == nil {
		x = setWord(&s.x, &s.words[0], smallX)
	}
	if y == nil {
		y = setWord(&s.y, &s.words[1], smallY)
	}
	return s, x, y
}

func setWord(z *big.Int, room *[1]big.Word, n int64) *big.Int {
	room[0] = big.Word(arith.Abs(n))
	if z.SetBits(room[:]); n < 0 {
		z.Neg(z)
	}
	return z
}

// divMod sets z and rest to the floored quotient and remainder. y is not zero.
func (s *intScratch) divMod(x, y *big.Int) {
	s.z.QuoRem(x, y, &s.rest)
	if s.rest.Sign() != 0 && s.rest.Sign() != y.Sign() {
		s.z.Sub(&s.z, bigOne)
		s.rest.Add(&s.rest, y)
	}
}

var bigOne = big.NewInt(1)

type inlineInt[Words any] struct {
	BoxedInt
	number big.Int
	words  Words
}

// copyInt is BigInt for a number in scratch space.
func (t *Thread) copyInt(n *big.Int) Value {
	var boxed *BoxedInt
	var room []big.Word
	switch size := len(n.Bits()); {
	case n.IsInt64():
		return Int(n.Int64())
	case size <= 2:
		all := new(inlineInt[[2]big.Word])
		boxed, all.big, room = &all.BoxedInt, &all.number, all.words[:size]
	case size <= 2*shortWords:
		all := new(inlineInt[[2 * shortWords]big.Word])
		boxed, all.big, room = &all.BoxedInt, &all.number, all.words[:size]
	default:
		return t.BigInt(new(big.Int).Set(n))
	}
	copy(room, n.Bits())
	if boxed.big.SetBits(room); n.Sign() < 0 {
		boxed.big.Neg(boxed.big)
	}
	boxed.Header = t.Header(IntType)
	t.Charge(SliceSize(room))
	return boxed.Value()
}
