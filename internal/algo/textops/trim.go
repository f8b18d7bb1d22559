package textops

import (
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// A Side is a set of the two ends of a string.
type Side uint8

// The ends of a string.
const (
	Left Side = 1 << iota
	Right
	Both = Left | Right
)

// TrimSpace removes white space from the given ends of s.
func (k Kind) TrimSpace(s string, side Side, p pace.Poller) (string, error) {
	m := pace.Meter{Poller: p}
	s = k.trimSpace(s, side, &m)
	return s, m.Err
}

func (k Kind) trimSpace(s string, side Side, m *pace.Meter) string {
	spaces, short := k.spaces(), len(s) <= pace.Stride
	for side&Left != 0 && s != "" && spaces>>s[0]&1 != 0 && (short || m.Spend(1)) {
		s = s[1:]
	}
	for side&Right != 0 && s != "" && spaces>>s[len(s)-1]&1 != 0 && (short || m.Spend(1)) {
		s = s[:len(s)-1]
	}
	if k == Unicode && s != "" && s[0]|s[len(s)-1] >= utf8.RuneSelf {
		return k.trimFunc(s, side, k.isSpace, m)
	}
	return s
}

// Trim removes the characters in chars from the given ends of s.
func (k Kind) Trim(s, chars string, side Side, p pace.Poller) (string, error) {
	m, short := pace.Meter{Poller: p}, len(s)+len(chars) <= pace.Stride
	var small [256 / 64]uint64
	for i := 0; i < len(chars) && (short || m.Spend(1)); i++ {
		small[chars[i]/64] |= 1 << (chars[i] % 64)
	}
	if k == Unicode && small[2]|small[3] != 0 {
		s = trimUnicode(s, chars, side, &m)
		return s, m.Err
	}
	// Otherwise a byte of s is in the set only if it is a whole character.
	in := func(c byte) bool { return small[c/64]>>(c%64)&1 != 0 && (short || m.Spend(1)) }
	for side&Left != 0 && s != "" && in(s[0]) {
		s = s[1:]
	}
	for side&Right != 0 && s != "" && in(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s, m.Err
}

func trimUnicode(s, chars string, side Side, m *pace.Meter) string {
	const scanLimit = 1 << 16 // beyond this much work, the set is worth indexing
	if len(s) <= scanLimit/len(chars) {
		return Unicode.trimFunc(s, side, func(r rune) bool {
			var buf [utf8.UTFMax]byte
			return strings.Contains(chars, string(wtf8.AppendRune(buf[:0], r)))
		}, m)
	}
	var set []uint64
	for _, r := range wtf8.Runes(chars) {
		if !m.Spend(1) {
			return s
		}
		if missing := int(r/64) + 1 - len(set); missing > 0 {
			set = append(set, make([]uint64, missing)...)
		}
		set[r/64] |= 1 << (r % 64)
	}
	return Unicode.trimFunc(s, side, func(r rune) bool { return int(r/64) < len(set) && set[r/64]>>(r%64)&1 != 0 }, m)
}

func (k Kind) trimFunc(s string, side Side, drop func(rune) bool, m *pace.Meter) string {
	for side&Left != 0 && s != "" {
		r, size := k.first(s)
		if !drop(r) || !m.Spend(size) {
			break
		}
		s = s[size:]
	}
	for side&Right != 0 && s != "" {
		r, size := k.last(s)
		if !drop(r) || !m.Spend(size) {
			break
		}
		s = s[:len(s)-size]
	}
	return s
}
