package cjk

import (
	"bytes"
	"strings"
)

// iso2022 switches between character sets with escape sequences. A set is named by the last byte of
// its sequence, plus wide if its characters take two bytes.
type iso2022 struct {
	korean bool // the other set goes in G1, which shiftOut selects
	hasG2  bool // ESC N takes one character from G2
}

// The bytes of the state.
const (
	g0    = 0
	g1    = 1
	g2    = 2
	flags = 4
)

const (
	shifted       = 1 // G1 is selected
	foreignEscape = 2 // within an escape sequence that is passed through

	escape   = 0x1B
	shiftOut = 0x0E
	shiftIn  = 0x0F

	wide     = 0x80
	ascii    = 'B'
	jisX0208 = 'B' | wide

	longestEscape = 16
)

func (iso2022) initial(decoding bool) State {
	if decoding {
		return State{g0: ascii, g1: ascii, g2: ascii}
	}
	return State{g0: ascii, g1: ascii}
}

func (iso2022) unshift(s *State, out []byte) []byte { return selectG0(s, out, ascii) }

func selectG0(s *State, out []byte, set byte) []byte {
	if s[flags]&shifted != 0 {
		s[flags] &^= shifted
		out = append(out, shiftIn)
	}
	switch {
	case s[g0] == set:
	case set == jisX0208:
		out = append(out, escape, '$', set&^wide)
	case set&wide != 0:
		out = append(out, escape, '$', '(', set&^wide)
	default:
		out = append(out, escape, '(', set)
	}
	s[g0] = set
	return out
}

func selectG1(s *State, out []byte, set byte) []byte {
	if s[g1] != set {
		s[g1], out = set, append(out, escape, '$', ')', set&^wide)
	}
	if s[flags]&shifted == 0 {
		s[flags] |= shifted
		out = append(out, shiftOut)
	}
	return out
}

func (iso iso2022) encode(t *table, s *State, out []byte, text []rune, final bool) ([]byte, step) {
	if text[0] < 0x80 {
		return append(selectG0(s, out, ascii), byte(text[0])), 1
	}
	found, n := t.find(text, final)
	if n <= 0 {
		return out, n
	}
	code := found.appendTo(make([]byte, 0, 3))
	if iso.korean {
		return append(selectG1(s, out, code[0]), code[1:]...), n
	}
	return append(selectG0(s, out, code[0]), code[1:]...), n
}

func endsEscape(c byte) bool { return '@' <= c && c <= 'Z' }

func (iso iso2022) decode(t *table, s *State, data []byte) (character, step) {
	c, set := data[0], s[g0]
	if s[flags]&shifted != 0 {
		set = s[g1]
	}
	switch {
	case s[flags]&foreignEscape != 0:
		if endsEscape(c) {
			s[flags] &^= foreignEscape
		}
	case c == escape:
		return iso.decodeEscape(t, s, data)
	case c == shiftOut && iso.korean:
		s[flags] |= shifted
		return nothing, 1
	case c == shiftIn && iso.korean:
		s[flags] &^= shifted
		return nothing, 1
	case c == '\n':
		s[flags] &^= shifted
	case c >= 0x80:
		return nothing, invalid(1)
	case c >= ' ' && set != ascii:
		return decodeFrom(t, sequenceOf(set), data, 0, max(1, int(t.widths[set])))
	}
	return character{rune(c)}, 1
}

// decodeFrom looks up data[start:end] in the character set that prefix names.
func decodeFrom(t *table, prefix sequence, data []byte, start, end int) (character, step) {
	if len(data) < end {
		return nothing, incomplete
	}
	if c, ok := t.characters[prefix.extend(data[start:end])]; ok {
		return c, step(end)
	}
	return nothing, invalid(end)
}

func (iso iso2022) decodeEscape(t *table, s *State, data []byte) (character, step) {
	switch {
	case len(data) < 2:
		return nothing, incomplete
	case data[1] == 'N' && iso.hasG2:
		return decodeFrom(t, sequenceOf('N', s[g2]), data, 2, 3)
	case strings.IndexByte("()$.&", data[1]) < 0:
		s[flags] |= foreignEscape
		return character{escape}, 1
	}
	for i := 1; i < longestEscape; i++ {
		switch {
		case i >= len(data):
			return nothing, incomplete
		case endsEscape(data[i]):
			return nothing, iso.designate(t, s, data[:i+1])
		case !iso.korean && bytes.HasPrefix(data[i:], []byte("&@")):
			i += 2 // announces the 1990 edition of JIS X 0208, whose own sequence follows
		}
	}
	return nothing, invalid(1)
}

// designate obeys a whole escape sequence.
func (iso iso2022) designate(t *table, s *State, data []byte) step {
	slot, set := g0, data[len(data)-1]
	switch middle := string(data[1 : len(data)-1]); {
	case middle == "(":
	case middle == ")":
		slot = g1
	case middle == "." && iso.hasG2:
		slot = g2
	case middle == "$" || middle == "$(" || len(data) == 6 && !iso.korean && string(data[3:]) == "\x1b$B":
		set |= wide
	case middle == "$)":
		slot, set = g1, set|wide
	default:
		return invalid(len(data))
	}
	if t.widths[set] == 0 {
		return invalid(len(data))
	}
	s[slot] = set
	return step(len(data))
}
