package blake2

import (
	"encoding/binary"
	"hash"
	"slices"
)

type word interface{ uint32 | uint64 }

// A variant holds the constants of RFC 7693 for one size of word.
type variant[W word] struct {
	wordSize  int
	rounds    int
	rotations [4]uint
	iv        [8]W
}

var variantB = variant[uint64]{8, 12, [4]uint{32, 24, 16, 63}, [8]uint64{
	0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
	0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
}}

var variantS = variant[uint32]{4, 10, [4]uint{16, 12, 8, 7}, [8]uint32{
	0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
}}

// schedule is the order in which each round reads the words of a block.
var schedule = [10][16]uint8{
	{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
	{14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
	{11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
	{7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
	{9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
	{2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
	{12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
	{13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
	{6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
	{10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
}

// lanes are the columns and then the diagonals of the 4 by 4 working matrix.
var lanes = [8][4]uint8{
	{0, 4, 8, 12}, {1, 5, 9, 13}, {2, 6, 10, 14}, {3, 7, 11, 15},
	{0, 5, 10, 15}, {1, 6, 11, 12}, {2, 7, 8, 13}, {3, 4, 9, 14},
}

func (v *variant[W]) load(words []W, data []byte) {
	for i := range words {
		if v.wordSize == 8 {
			words[i] = W(binary.LittleEndian.Uint64(data[8*i:]))
		} else {
			words[i] = W(binary.LittleEndian.Uint32(data[4*i:]))
		}
	}
}

type state[W word] struct {
	*variant[W]
	params   Params
	chain    [8]W
	count    uint64 // bytes compressed
	block    [128]byte
	buffered int // a full block waits for more input, since the last is compressed differently
}

func newState[W word](v *variant[W], p Params) *state[W] {
	p.Key, p.Salt, p.Person = slices.Clone(p.Key), slices.Clone(p.Salt), slices.Clone(p.Person)
	s := &state[W]{variant: v, params: p}
	s.Reset()
	return s
}

func (s *state[W]) Size() int      { return int(s.params.Size) }
func (s *state[W]) BlockSize() int { return 16 * s.wordSize }

func (s *state[W]) Reset() {
	*s = state[W]{variant: s.variant, params: s.params}
	s.load(s.chain[:], s.params.block(s.wordSize))
	for i := range s.chain {
		s.chain[i] ^= s.iv[i]
	}
	if copy(s.block[:], s.params.Key) > 0 {
		s.buffered = s.BlockSize()
	}
}

func (s *state[W]) Clone() (hash.Cloner, error) { return new(*s), nil }

func (s *state[W]) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if s.buffered == s.BlockSize() {
			s.compress(false)
		}
		n := copy(s.block[s.buffered:s.BlockSize()], rest)
		s.buffered, rest = s.buffered+n, rest[n:]
	}
	return len(data), nil
}

func (s *state[W]) Sum(out []byte) []byte {
	final := *s
	clear(final.block[final.buffered:])
	final.compress(true)
	for i := range s.Size() {
		out = append(out, byte(final.chain[i/s.wordSize]>>(i%s.wordSize*8)))
	}
	return out
}

func (s *state[W]) compress(last bool) {
	s.count, s.buffered = s.count+uint64(s.buffered), 0
	var message, work [16]W
	s.load(message[:], s.block[:])
	copy(work[:], s.chain[:])
	copy(work[8:], s.iv[:])
	work[12] ^= W(s.count)
	work[13] ^= W(s.count >> (8 * s.wordSize))
	if last {
		work[14] = ^work[14]
	}
	if last && s.params.LastNode {
		work[15] = ^work[15]
	}
	for round := range s.rounds {
		s.mix(&work, &message, &schedule[round%len(schedule)])
	}
	for i := range s.chain {
		s.chain[i] ^= work[i] ^ work[i+8]
	}
}

// mix runs one round.
func (v *variant[W]) mix(work, message *[16]W, order *[16]uint8) {
	width := uint(8 * v.wordSize)
	rotate := func(x W, by uint) W { return x>>(by&63) | x<<((width-by)&63) }
	for i, lane := range &lanes {
		a, b, c, d := work[lane[0]], work[lane[1]], work[lane[2]], work[lane[3]]
		for half := range 2 {
			a += b + message[order[2*i+half]]
			d = rotate(d^a, v.rotations[2*half])
			c += d
			b = rotate(b^c, v.rotations[2*half+1])
		}
		work[lane[0]], work[lane[1]], work[lane[2]], work[lane[3]] = a, b, c, d
	}
}
