package cjk

import (
	"strings"
	"unicode"
)

// plain is an encoding that its table describes in full.
type plain struct{}

func (plain) initial(bool) State                  { return State{} }
func (plain) unshift(_ *State, out []byte) []byte { return out }

func (plain) encode(t *table, _ *State, out []byte, text []rune, final bool) ([]byte, step) {
	s, n := t.find(text, final)
	return s.appendTo(out), n
}

func (plain) decode(t *table, _ *State, data []byte) (character, step) {
	width := int(t.widths[data[0]])
	if len(data) < width {
		return nothing, incomplete
	}
	switch c, ok := t.characters[sequenceOf(data[:width]...)]; {
	case !ok:
		return nothing, invalid(1)
	case c[0] == illegal:
		return nothing, invalid(width)
	default:
		return c, step(width)
	}
}

// gb18030 adds sequences of four bytes, which count through the supplementary planes in order.
type gb18030 struct{ plain }

const (
	firstSupplementary = 0x10000
	supplementaryLead  = 0x90
)

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isGBLead(c byte) bool { return 0x81 <= c && c <= 0xFE }

func (g gb18030) encode(t *table, s *State, out []byte, text []rune, final bool) ([]byte, step) {
	n := text[0] - firstSupplementary
	if n < 0 {
		return g.plain.encode(t, s, out, text, final)
	}
	return append(out, byte(supplementaryLead+n/12600), byte('0'+n/1260%10), byte(0x81+n/10%126), byte('0'+n%10)), 1
}

func (g gb18030) decode(t *table, s *State, data []byte) (character, step) {
	switch {
	case data[0] < 0x80 || len(data) < 2 || !isDigit(data[1]):
		return g.plain.decode(t, s, data)
	case len(data) < 4:
		return nothing, incomplete
	case !isGBLead(data[0]) || !isGBLead(data[2]) || !isDigit(data[3]):
		return nothing, invalid(1)
	}
	if c, ok := t.characters[sequenceOf(data[:4]...)]; ok {
		return c, 4
	}
	r := firstSupplementary + (rune(data[0])-supplementaryLead)*12600 + rune(data[1]-'0')*1260 + rune(data[2]-0x81)*10 + rune(data[3]-'0')
	if r < firstSupplementary || r > unicode.MaxRune {
		return nothing, invalid(1)
	}
	return character{r}, 4
}

// eucKR spells a syllable that KS X 1001 lacks as a filler and three letters, all from one row.
type eucKR struct{ plain }

const (
	letterRow = 0xA4
	filler    = 0xD4

	initials      = "\xa1\xa2\xa4\xa7\xa8\xa9\xb1\xb2\xb3\xb5\xb6\xb7\xb8\xb9\xba\xbb\xbc\xbd\xbe"
	firstVowel    = 0xBF
	vowelCount    = 21
	finals        = "\xd4\xa1\xa2\xa3\xa4\xa5\xa6\xa7\xa9\xaa\xab\xac\xad\xae\xaf\xb0\xb1\xb2\xb4\xb5\xb6\xb7\xb8\xba\xbb\xbc\xbd\xbe"
	firstSyllable = 0xAC00
)

func (e eucKR) encode(t *table, s *State, out []byte, text []rune, final bool) ([]byte, step) {
	out, n := e.plain.encode(t, s, out, text, final)
	i := int(text[0] - firstSyllable)
	if n > 0 || i < 0 || i >= len(initials)*vowelCount*len(finals) {
		return out, n
	}
	open := i / len(finals)
	return append(out, letterRow, filler, letterRow, initials[open/vowelCount], letterRow, byte(firstVowel+open%vowelCount), letterRow, finals[i%len(finals)]), 1
}

func (e eucKR) decode(t *table, s *State, data []byte) (character, step) {
	if len(data) < 2 || data[0] != letterRow || data[1] != filler {
		return e.plain.decode(t, s, data)
	} else if len(data) < 8 {
		return nothing, incomplete
	}
	initial, vowel, final := strings.IndexByte(initials, data[3]), int(data[5]-firstVowel), strings.IndexByte(finals, data[7])
	if data[2] != letterRow || data[4] != letterRow || data[6] != letterRow || initial < 0 || vowel >= vowelCount || final < 0 {
		return nothing, invalid(1)
	}
	return character{rune(firstSyllable + (initial*vowelCount+vowel)*len(finals) + final)}, 8
}
