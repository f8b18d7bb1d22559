package codec

import (
	"encoding/base64"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// UTF-7 (RFC 2152) writes most of ASCII as it is, and everything else in shift sequences:
// a plus sign, big-endian UTF-16 in unpadded base64, and a minus sign where the end is unclear.

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

func isBase64(c byte) bool { return strings.IndexByte(base64Digits, c) >= 0 }

// isDirect reports whether UTF-7 writes c outside shift sequences.
func isDirect(c byte) bool {
	return ' ' <= c && c < '~' && c != '+' && c != '\\' || c == '\t' || c == '\n' || c == '\r'
}

func encodeUTF7(text string, h Handler) ([]byte, error) {
	s := newEncodeState(UTF7.String(), "", text, h)
	out := s.out
	var units []byte
	for i := 0; i < len(text) && s.meter.Spend(1); {
		if c := text[i]; isDirect(c) || c == '+' {
			if out = append(out, c); c == '+' {
				out = append(out, '-')
			}
			i++
			continue
		}
		units = units[:0]
		for u := unitOf(UTF16BE); i < len(text) && !isDirect(text[i]) && s.meter.Spend(1); {
			r, size := wtf8.DecodeRune(text[i:])
			if r > 0xFFFF {
				var high rune
				high, r = utf16.EncodeRune(r)
				units = u.append(units, high)
			}
			units, i = u.append(units, r), i+size
		}
		out = append(out, '+')
		for block := range s.meter.Blocks(units, 3*pace.Stride) {
			out = base64.RawStdEncoding.AppendEncode(out, block)
		}
		if i == len(text) || text[i] == '-' || isBase64(text[i]) {
			out = append(out, '-')
		}
	}
	s.out = out
	return s.result()
}

func (s *decodeState) utf7() error {
	s.encoding = "utf7"
	for s.more() {
		var err error
		switch rest := s.in[s.pos:]; {
		case rest[0] >= utf8.RuneSelf:
			err = s.fail(s.pos+1, "unexpected special character")
		case rest[0] != '+':
			s.out, s.pos = append(s.out, rest[0]), s.pos+1
		case len(rest) > 1 && rest[1] == '-':
			s.out, s.pos = append(s.out, '+'), s.pos+2
		case len(rest) > 1 && !isBase64(rest[1]):
			err = s.fail(s.pos+2, "ill-formed sequence")
		default:
			end := s.pos + 1
			for end < len(s.in) && isBase64(s.in[end]) && s.meter.Spend(1) {
				end++
			}
			if end == len(s.in) && !s.final {
				return nil
			}
			err = s.shiftSequence(end)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// shiftSequence decodes the sequence whose plus sign is at pos and whose digits stop at end.
func (s *decodeState) shiftSequence(end int) error {
	var bits, count, high rune
	for _, c := range s.in[s.pos+1 : end] {
		if !s.meter.Spend(1) {
			return s.meter.Err
		}
		bits, count = bits<<6|rune(strings.IndexByte(base64Digits, c)), count+6
		if count >= 16 {
			count -= 16
			high = s.emitUnit(high, bits>>count)
			bits &= 1<<count - 1
		}
	}
	switch {
	case end == len(s.in):
		if high != 0 || count >= 6 || bits != 0 {
			return s.fail(end, "unterminated shift sequence")
		}
	case count >= 6:
		return s.fail(end+1, "partial character in shift sequence")
	case bits != 0:
		return s.fail(end+1, "non-zero padding bits in shift sequence")
	default:
		if high != 0 && s.in[end] < utf8.RuneSelf {
			s.emit(high)
		}
		if s.in[end] == '-' {
			end++
		}
	}
	s.pos = end
	return nil
}

// emitUnit writes a UTF-16 unit that follows the high surrogate held back, if there is one,
// and returns the next to hold back.
func (s *decodeState) emitUnit(high, r rune) rune {
	if high != 0 && isLowSurrogate(r) {
		r = utf16.DecodeRune(high, r)
	} else if high != 0 {
		s.emit(high)
	}
	if isHighSurrogate(r) {
		return r
	}
	s.emit(r)
	return 0
}
