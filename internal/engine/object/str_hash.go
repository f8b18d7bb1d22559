package object

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"os"
	"strconv"
)

// hashKey is one for the process, because shared strings cache their hash. It is random unless
// PYTHONHASHSEED gives a number. Package maphash cannot be seeded, hence the function below.
var hashKey = func() [2]uint64 {
	if seed, err := strconv.ParseUint(os.Getenv("PYTHONHASHSEED"), 10, 32); err == nil {
		source := rand.NewPCG(seed, 0)
		return [2]uint64{source.Uint64(), source.Uint64()}
	}
	return [2]uint64{rand.Uint64(), rand.Uint64()}
}()

func foldedMultiply(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// hashString is the hash of a str or bytes. It is never 0.
func hashString(s string) uint32 {
	state, b := hashKey[0], ViewBytes(s)
	for ; len(b) > 16; b = b[16:] {
		state = foldedMultiply(binary.LittleEndian.Uint64(b)^hashKey[1], binary.LittleEndian.Uint64(b[8:])^state)
	}
	var first, last uint64
	switch n := len(b); {
	case n >= 8:
		first, last = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])
	case n >= 4:
		first, last = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	case n > 0:
		first = uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16
	}
	state = foldedMultiply(foldedMultiply(first^hashKey[1], last^state), 0x9E3779B97F4A7C15^uint64(len(s)))
	return max(uint32(state^state>>32), 1)
}
