// Package textops holds the algorithms behind the methods of str, bytes and bytearray.
//
// All three types pass their contents as a Go string, and positions are byte offsets. Searching
// is the same for all, because one wtf8 sequence never occurs inside another. Operations that
// depend on what a character is are methods of Kind.
//
// Functions that build text append it to a buffer. Where the result can be more than a few times
// the size of the input, a companion function gives the size first.
//
// Whatever is slower than copying takes a Poller of package pace, and gives up with its error.
package textops

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// A Kind says how to read a string as characters.
type Kind uint8

const (
	// Bytes is the contents of a bytes or bytearray: only ASCII has case or any other property.
	Bytes Kind = iota
	// ASCII is a str known to be ASCII. It gives the same results as Unicode, faster.
	ASCII
	// Unicode is any str.
	Unicode
)

// Len returns the number of characters in s.
func (k Kind) Len(s string) int {
	if k == Unicode {
		return wtf8.RuneCount(s)
	}
	return len(s)
}

// Prefix returns the first n characters of s, or all of a shorter s.
func (k Kind) Prefix(s string, n int) string {
	if k == Unicode {
		n = wtf8.Offset(s, n)
	}
	return s[:min(n, len(s))]
}

// first returns the first character of the non-empty s, and its size.
func (k Kind) first(s string) (rune, int) {
	if s[0] < utf8.RuneSelf || k != Unicode {
		return rune(s[0]), 1
	}
	return wtf8.DecodeRune(s)
}

// last returns the last character of the non-empty s, and its size.
func (k Kind) last(s string) (rune, int) {
	if c := s[len(s)-1]; c < utf8.RuneSelf || k != Unicode {
		return rune(c), 1
	}
	return wtf8.DecodeLastRune(s)
}

const (
	bytesSpaces = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r'
	strSpaces   = bytesSpaces | 0xF<<0x1C // and the four information separators
)

// spaces returns the ASCII white space characters as a bit set.
func (k Kind) spaces() uint64 {
	if k == Bytes {
		return bytesSpaces
	}
	return strSpaces
}

func (k Kind) isSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return k.spaces()>>r&1 != 0
	}
	return k == Unicode && ucd.IsSpace(r)
}

// Size returns base + count*each for non-negative arguments, or math.MaxInt if that overflows.
func Size(base, count, each int) int {
	high, low := bits.Mul64(uint64(count), uint64(each))
	if high != 0 || low > uint64(math.MaxInt-base) {
		return math.MaxInt
	}
	return base + int(low)
}

// An Error is a fault in a template, worded as Python's ValueError.
type Error string

func (e Error) Error() string { return string(e) }
