package textops

import (
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// A Conversion is a change of case, named after its method.
type Conversion uint8

// The conversions.
const (
	Lower Conversion = iota
	Upper
	CaseFold
	SwapCase
	Capitalize
	Title
)

// AppendConverted appends s with its case changed. Unicode text grows at most threefold,
// and the other kinds keep their size.
func (k Kind) AppendConverted(b []byte, s string, conv Conversion, p pace.Poller) ([]byte, error) {
	if k != Unicode && len(s) <= pace.Stride {
		b = append(b, s...)
		convertASCII(b[len(b)-len(s):], conv, false)
		return b, nil
	}
	m := pace.Meter{Poller: p}
	if k == Unicode {
		b = appendConvertedUnicode(b, s, conv, &m)
		return b, m.Err
	}
	for inWord := false; len(s) > 0; {
		n := min(len(s), pace.Stride)
		b = append(b, s[:n]...)
		convertASCII(b[len(b)-n:], conv, inWord)
		if inWord, s = isLetterASCII(s[n-1]), s[n:]; s == "" || !m.Spend(n) {
			break
		}
		if conv == Capitalize {
			conv = Lower
		}
	}
	return b, m.Err
}

const caseBit = 'a' - 'A'

func isLowerASCII(c byte) bool  { return c-'a' < 26 }
func isUpperASCII(c byte) bool  { return c-'A' < 26 }
func isLetterASCII(c byte) bool { return isLowerASCII(c | caseBit) }

// flipCase changes the case of the 26 letters that start at first.
func flipCase(b []byte, first byte) {
	for i, c := range b {
		if c-first < 26 {
			c ^= caseBit
		}
		b[i] = c
	}
}

func convertASCII(b []byte, conv Conversion, inWord bool) {
	switch conv {
	case Lower, CaseFold:
		flipCase(b, 'A')
	case Upper:
		flipCase(b, 'a')
	case Capitalize:
		flipCase(b, 'A')
		flipCase(b[:min(1, len(b))], 'a')
	case SwapCase:
		for i, c := range b {
			if isLetterASCII(c) {
				b[i] ^= caseBit
			}
		}
	case Title:
		for i, c := range b {
			if inWord && isUpperASCII(c) || !inWord && isLowerASCII(c) {
				b[i] ^= caseBit
			}
			inWord = isLetterASCII(c)
		}
	}
}

const (
	capitalSigma = "Σ"
	finalSigma   = "ς"
)

func appendConvertedUnicode(b []byte, s string, conv Conversion, m *pace.Meter) []byte {
	inWord, due := false, pace.Stride
	for i, r := range wtf8.Runes(s) {
		if i >= due {
			if due += pace.Stride; !m.Spend(pace.Stride) {
				break
			}
		}
		to := ucd.Lower
		switch {
		case conv == Upper, conv == SwapCase && ucd.IsLower(r):
			to = ucd.Upper
		case conv == CaseFold:
			to = ucd.Fold
		case conv == Capitalize && i == 0, conv == Title && !inWord:
			to = ucd.Title
		case conv == SwapCase && !ucd.IsUpper(r):
			b = wtf8.AppendRune(b, r)
			continue
		}
		if r < utf8.RuneSelf {
			isLetter := r|0x20 >= 'a' && r|0x20 <= 'z'
			if inWord = conv == Title && isLetter; isLetter && (to == ucd.Upper || to == ucd.Title) {
				r &^= 0x20
			} else if isLetter {
				r |= 0x20
			}
			b = append(b, byte(r))
			continue
		}
		inWord = conv == Title && ucd.IsCased(r)
		if r == 'Σ' && to == ucd.Lower && endsWord(s[:i], s[i+len(capitalSigma):], m) {
			b = append(b, finalSigma...)
		} else {
			b = ucd.AppendCase(b, r, to)
		}
	}
	return b
}

// endsWord reports whether the letter between before and after is the last of several.
func endsWord(before, after string, m *pace.Meter) bool {
	before = Unicode.trimFunc(before, Right, ucd.IsCaseIgnorable, m)
	after = Unicode.trimFunc(after, Left, ucd.IsCaseIgnorable, m)
	// An empty string decodes as U+FFFD, which is uncased, as are the surrogates that do too.
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return ucd.IsCased(previous) && !ucd.IsCased(next)
}
