package random

// The parameters of MT19937, the Mersenne Twister of Matsumoto and Nishimura.
const (
	stateWords  = 624
	middleWord  = 397
	twistMatrix = 0x9908b0df
	upperBit    = 1 << 31
)

// twister is MT19937. Python programs rely on the sequence that a seed gives.
type twister struct {
	state [stateWords]uint32
	index int // of the next word to hand out
}

// seed starts the sequence for a key of at least one word.
func (m *twister) seed(key []uint32) {
	s := &m.state
	previous := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	s[0] = 19650218
	for i := 1; i < stateWords; i++ {
		s[i] = 1812433253*previous(i) + uint32(i)
	}
	i := 1
	store := func(word uint32) {
		s[i] = word
		if i++; i == stateWords {
			s[0], i = word, 1
		}
	}
	for round := range max(stateWords, len(key)) {
		j := round % len(key)
		store((s[i] ^ previous(i)*1664525) + key[j] + uint32(j))
	}
	for range stateWords - 1 {
		store((s[i] ^ previous(i)*1566083941) - uint32(i))
	}
	s[0], m.index = upperBit, stateWords
}

func (m *twister) twist() {
	s := &m.state
	for i := range s {
		joined := s[i]&upperBit | s[(i+1)%stateWords]&^upperBit
		s[i] = s[(i+middleWord)%stateWords] ^ joined>>1 ^ (joined&1)*twistMatrix
	}
	m.index = 0
}

// bits returns from 1 to 32 random bits, and uses up one word.
func (m *twister) bits(count int) uint32 {
	if m.index >= stateWords {
		m.twist()
	}
	y := m.state[m.index]
	m.index++
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return (y ^ y>>18) >> (32 - count)
}

// wideBits returns from 1 to 64 random bits. The lower word is drawn first.
func (m *twister) wideBits(count int) uint64 {
	if count <= 32 {
		return uint64(m.bits(count))
	}
	low := m.bits(32)
	return uint64(m.bits(count-32))<<32 | uint64(low)
}
