package arith

import (
	"math"
	"math/big"
	"math/bits"
)

// The parameters of numeric hashing, as sys.hash_info reports them.
// A rational number hashes to its value modulo the prime HashModulus, so equal numbers of any type hash alike.
const (
	HashModulus = 1<<hashBits - 1
	HashInf     = 314159
	HashImag    = 1000003

	hashBits = 61
)

// HashInt returns hash(n).
func HashInt(n int64) int64 {
	if uint64(n) < HashModulus {
		return n
	}
	return signHash(Abs(n)%HashModulus, n < 0)
}

// HashBig returns hash(x).
func HashBig(x *big.Int) int64 {
	var h uint64
	words := x.Bits()
	for i := len(words) - 1; i >= 0; i-- {
		h = (timesPowerOfTwo(h, bits.UintSize%hashBits) + uint64(words[i])%HashModulus) % HashModulus
	}
	return signHash(h, x.Sign() < 0)
}

// HashFloat returns hash(f). A NaN gives 0, though Python hashes one by its identity.
func HashFloat(f float64) int64 {
	switch {
	case math.IsNaN(f):
		return 0
	case math.IsInf(f, 0):
		return signHash(HashInf, f < 0)
	}
	if n, ok := Truncate(f); ok && float64(n) == f {
		return HashInt(n)
	}
	mant, exp := Decompose(f)
	shift, _ := Mod(int64(exp), hashBits)
	return signHash(timesPowerOfTwo(Abs(mant), uint(shift)), f < 0)
}

// HashComplex combines the hashes of a complex number's parts.
func HashComplex(realHash, imagHash int64) int64 {
	return avoidMinusOne(realHash + HashImag*imagHash)
}

// timesPowerOfTwo returns h * 2**n modulo HashModulus, which is a rotation.
func timesPowerOfTwo(h uint64, n uint) uint64 {
	return h<<n&HashModulus | h>>(hashBits-n)
}

func signHash(h uint64, negative bool) int64 {
	if negative {
		return avoidMinusOne(-int64(h))
	}
	return int64(h)
}

func avoidMinusOne(h int64) int64 {
	if h == -1 {
		return -2
	}
	return h
}
