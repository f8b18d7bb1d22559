package hashlib

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"hash"
	"math"
	"slices"

	"golang.org/x/crypto/salsa20/salsa" //nolint:staticcheck // nothing else exports the Salsa20/8 core of scrypt

	"github.com/subpy/subpy/internal/engine/object"
)

// Go has both functions, but they cannot be interrupted, and a script chooses how long they run.

const (
	salsaSize           = 64
	defaultScryptMemory = 32 << 20
)

func pbkdf2(t *object.Thread, newHash func() hash.Hash, password, salt []byte, iterations, size int) ([]byte, error) {
	if err := t.Reserve(size + len(salt)); err != nil {
		return nil, err
	}
	mac := hmac.New(newHash, password)
	key := make([]byte, size)
	var link []byte
	var number uint32
	for block := range slices.Chunk(key, mac.Size()) {
		number++
		link = binary.BigEndian.AppendUint32(append(link[:0], salt...), number)
		for range iterations {
			if err := t.Poll(); err != nil {
				return nil, err
			}
			mac.Reset()
			mac.Write(link)
			link = mac.Sum(link[:0])
			subtle.XORBytes(block, block, link)
		}
	}
	return key, nil
}

//py:function pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None)
//py:doc Derive a key from a password with PBKDF2.
func derivePBKDF2(t *object.Thread, name *object.Str, password, salt []byte, iterations int32, length object.Value) ([]byte, error) {
	a, err := findKeyable(t, name.Value())
	if err != nil {
		return nil, err
	}
	size := int32(a.New().Size())
	if !length.IsNone() {
		size, err = t.ToInt32(length)
	}
	switch {
	case err != nil:
		return nil, err
	case iterations < 1:
		return nil, t.ValueErrorf("iteration value must be greater than 0.")
	case size < 1:
		return nil, t.ValueErrorf("key length must be greater than 0.")
	}
	return pbkdf2(t, a.New, password, salt, int(iterations), int(size))
}

//py:function scrypt(password, *, salt, n, r, p, maxmem=0, dklen=64)
//py:doc Derive a key from a password with scrypt.
func deriveScrypt(t *object.Thread, password, salt []byte, n, r, p, memory, size int) ([]byte, error) {
	switch {
	case n < 0 || r < 0 || p < 0:
		return nil, t.TypeErrorf("n, r and p must be unsigned ints")
	case n < 2 || n&(n-1) != 0:
		return nil, t.ValueErrorf("n must be a power of 2.")
	case memory < 0 || memory > math.MaxInt32:
		return nil, t.ValueErrorf("maxmem must be positive and smaller than %d", math.MaxInt32)
	case size < 1 || size > math.MaxInt32:
		return nil, t.ValueErrorf("dklen must be greater than 0 and smaller than %d", math.MaxInt32)
	case r == 0 || p == 0 || r < 4 && n>>(16*r) > 0 ||
		2*salsaSize*float64(r)*(float64(n)+float64(p)+2) > float64(cmp.Or(memory, defaultScryptMemory)):
		return nil, t.ValueErrorf("Invalid parameter combination for n, r, p, maxmem.")
	}
	blockSize := 2 * salsaSize * r
	if err := t.ReserveItems(n+p+1, blockSize); err != nil {
		return nil, err
	}
	blocks, err := pbkdf2(t, sha256.New, password, salt, 1, p*blockSize)
	if err != nil {
		return nil, err
	}
	table, scratch := make([]byte, n*blockSize), make([]byte, blockSize)
	for block := range slices.Chunk(blocks, blockSize) {
		for i := range 2 * n {
			if err := t.Poll(); err != nil {
				return nil, err
			}
			if i < n {
				mixBlock(block, append(table[i*blockSize:][:0], block...))
				continue
			}
			j := int(binary.LittleEndian.Uint32(block[blockSize-salsaSize:])) & (n - 1)
			subtle.XORBytes(scratch, block, table[j*blockSize:])
			mixBlock(block, scratch)
		}
	}
	return pbkdf2(t, sha256.New, password, blocks, 1, size)
}

// mixBlock is scryptBlockMix of RFC 7914.
func mixBlock(out, in []byte) {
	x := [salsaSize]byte(in[len(in)-salsaSize:])
	for i := range len(in) / salsaSize {
		subtle.XORBytes(x[:], x[:], in[i*salsaSize:])
		salsa.Core208(&x, &x)
		copy(out[i/2*salsaSize+i%2*len(in)/2:], x[:])
	}
}
