// Package wtf8 handles the encoding of Python text inside Go strings: UTF-8, extended so that
// each surrogate code point takes its own three bytes. Adjacent surrogates are never joined,
// so concatenation is plain, and byte order is code point order.
//
// Ranging over such a string, or passing it to unicode/utf8, mangles surrogates: use this package.
package wtf8

import (
	"iter"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// IsSurrogate reports whether r lies in U+D800..U+DFFF.
func IsSurrogate(r rune) bool { return r&^0x7FF == 0xD800 }

// DecodeRune returns the first code point of s, which must not be empty, and its size in bytes.
// A malformed byte decodes as (utf8.RuneError, 1).
func DecodeRune(s string) (rune, int) {
	if s[0] < utf8.RuneSelf {
		return rune(s[0]), 1
	}
	return decodeMultibyte(s)
}

func decodeMultibyte(s string) (rune, int) {
	if len(s) >= 3 && s[0] == 0xED && s[1]&0xE0 == 0xA0 && s[2]&0xC0 == 0x80 {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s)
}

// DecodeLastRune is DecodeRune for the end of s.
func DecodeLastRune(s string) (rune, int) {
	start := len(s) - 1
	for start > 0 && len(s)-start < utf8.UTFMax && !utf8.RuneStart(s[start]) {
		start--
	}
	if r, size := DecodeRune(s[start:]); start+size == len(s) {
		return r, size
	}
	return utf8.RuneError, 1
}

// AppendRune appends the encoding of r to b.
func AppendRune(b []byte, r rune) []byte {
	if IsSurrogate(r) {
		return append(b, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(b, r)
}

// WriteRune writes the encoding of r to b.
func WriteRune(b *strings.Builder, r rune) {
	var buf [utf8.UTFMax]byte
	b.Write(AppendRune(buf[:0], r))
}

// FromRunes encodes code points.
func FromRunes(runes ...rune) string {
	var b strings.Builder
	b.Grow(len(runes))
	for _, r := range runes {
		WriteRune(&b, r)
	}
	return b.String()
}

// Runes yields each code point of s with its byte offset.
func Runes(s string) iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		for i := 0; i < len(s); {
			r, size := DecodeRune(s[i:])
			if !yield(i, r) {
				return
			}
			i += size
		}
	}
}

// RuneCount returns the number of code points in the well-formed string s.
func RuneCount(s string) int {
	i := asciiPrefix(s)
	n := len(s)
	for ; i+8 <= len(s); i += 8 {
		n -= continuations(word(s[i:]))
	}
	for ; i < len(s); i++ {
		if !utf8.RuneStart(s[i]) {
			n--
		}
	}
	return n
}

// Offset returns where code point n of the well-formed string s starts, or len(s) if there is none.
func Offset(s string, n int) int {
	i := 0
	for ; n >= 8 && i+8 <= len(s); i += 8 {
		n -= 8 - continuations(word(s[i:]))
	}
	for ; i < len(s); i++ {
		if utf8.RuneStart(s[i]) {
			if n--; n < 0 {
				break
			}
		}
	}
	return i
}

// continuations counts the bytes of a word that start no code point.
func continuations(w uint64) int { return bits.OnesCount64(w &^ (w << 1) & highBits) }

const highBits = 0x8080808080808080

// word returns the first eight bytes of s.
func word(s string) uint64 {
	w := s[:8]
	return uint64(w[0]) | uint64(w[1])<<8 | uint64(w[2])<<16 | uint64(w[3])<<24 |
		uint64(w[4])<<32 | uint64(w[5])<<40 | uint64(w[6])<<48 | uint64(w[7])<<56
}

// IsASCII reports whether every byte of s is below 0x80.
func IsASCII(s string) bool { return asciiPrefix(s) == len(s) }

func asciiPrefix(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		if word(s[i:i+8])&highBits != 0 {
			break
		}
	}
	for i < len(s) && s[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// Valid reports whether s is well formed.
func Valid(s string) bool {
	for i := asciiPrefix(s); i < len(s); {
		r, size := DecodeRune(s[i:])
		if r == utf8.RuneError && size == 1 {
			return false
		}
		i += size
	}
	return true
}

// FromOS decodes bytes from the operating system or a Go caller as UTF-8 with Python's
// surrogateescape handler: each malformed byte becomes a surrogate in U+DC80..U+DCFF.
func FromOS(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	out := make([]byte, 0, len(s)+8)
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		if r == utf8.RuneError && size == 1 {
			r = 0xDC00 | rune(s[i])
		}
		out = AppendRune(out, r)
		i += size
	}
	return string(out)
}

// ToOS is the inverse of FromOS. It reports false if s holds any other surrogate.
func ToOS(s string) (string, bool) {
	if utf8.ValidString(s) {
		return s, true
	}
	out := make([]byte, 0, len(s))
	for _, r := range Runes(s) {
		switch {
		case r >= 0xDC80 && r <= 0xDCFF:
			out = append(out, byte(r))
		case IsSurrogate(r):
			return "", false
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out), true
}
