package sre

// endOfText stands for the next byte when there is none.
const endOfText = 256

// A byteSet is a set of bytes that may also hold endOfText.
type byteSet [5]uint64

func anyByte() byteSet { return byteSet{1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1} }

func setOf(members ...uint) (s byteSet) {
	for _, c := range members {
		s.add(c)
	}
	return s
}

func (s *byteSet) add(c uint)      { s[c/64] |= 1 << (c % 64) }
func (s *byteSet) has(c uint) bool { return s[c/64]>>(c%64)&1 != 0 }

// admits reports whether what is at pos in text belongs to the set.
func (s *byteSet) admits(text string, pos int) bool {
	if uint(pos) < uint(len(text)) {
		return s.has(uint(text[pos]))
	}
	return s.has(endOfText)
}

func (s byteSet) isEmpty() bool { return s == byteSet{} }

func (s byteSet) union(t byteSet) byteSet {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

func (s byteSet) intersect(t byteSet) byteSet {
	for i := range s {
		s[i] &= t[i]
	}
	return s
}

// withoutContinuations removes 0x80 to 0xBF, at which no character of a text starts.
func (s byteSet) withoutContinuations() byteSet {
	s[0x80/64] = 0
	return s
}
