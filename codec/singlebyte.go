package codec

import (
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

const (
	reasonNotASCII  = "ordinal not in range(128)"
	reasonNotLatin1 = "ordinal not in range(256)"
	reasonUnmapped  = "character maps to <undefined>"
)

func (s *decodeState) ascii() error {
	for s.copyASCII() {
		if err := s.fail(s.pos+1, reasonNotASCII); err != nil {
			return err
		}
	}
	return nil
}

func (s *decodeState) latin1() {
	for s.copyASCII() {
		s.out = utf8.AppendRune(s.out, rune(s.in[s.pos]))
		s.pos++
	}
}

func encodeSingleByte(e Encoding, text string, h Handler) ([]byte, error) {
	limit, reason := rune(0x80), reasonNotASCII
	if e == Latin1 {
		limit, reason = 0x100, reasonNotLatin1
	}
	s := newEncodeState(e.String(), reason, text, h)
	for s.more() {
		if r, size := wtf8.DecodeRune(text[s.pos:]); r < limit {
			s.out, s.pos = append(s.out, byte(r)), s.pos+size
		} else if err := s.failRun(limit, func(r rune) bool { return r >= limit }); err != nil {
			return nil, err
		}
	}
	return s.result()
}

// A Charmap is one direction of a table-driven codec. It appends to dst what from maps to: the
// text for a byte, or the bytes for a code point. It reports false if from has no mapping.
type Charmap[From byte | rune] func(dst []byte, from From) (out []byte, ok bool, err error)

// DecodeCharmap converts data to text, one byte at a time.
func DecodeCharmap(data []byte, m Charmap[byte], h Handler) (string, error) {
	s := newDecodeState("charmap", data, h)
	for s.more() {
		out, ok, err := m(s.out, s.in[s.pos])
		if err != nil {
			return "", err
		}
		if ok {
			s.out, s.pos = out, s.pos+1
		} else if err := s.fail(s.pos+1, reasonUnmapped); err != nil {
			return "", err
		}
	}
	if s.meter.Err != nil {
		return "", s.meter.Err
	}
	return string(s.out), nil
}

// EncodeCharmap converts text to bytes, one code point at a time.
func EncodeCharmap(text string, m Charmap[rune], h Handler) ([]byte, error) {
	s := newEncodeState("charmap", reasonUnmapped, text, h)
	for s.more() {
		r, size := wtf8.DecodeRune(text[s.pos:])
		out, ok, err := m(s.out, r)
		if err != nil {
			return nil, err
		}
		if ok {
			s.out, s.pos = out, s.pos+size
		} else if err := s.failUnmapped(s.pos+size, m); err != nil {
			return nil, err
		}
	}
	return s.result()
}

// failUnmapped deals with the run of unmapped code points that reaches from pos at least to end.
func (s *encodeState) failUnmapped(end int, m Charmap[rune]) error {
	for end < len(s.in) && s.meter.Spend(1) {
		r, size := wtf8.DecodeRune(s.in[end:])
		_, ok, err := m(s.out, r)
		if err != nil {
			return err
		}
		if ok {
			break
		}
		end += size
	}
	rep, err := s.fail(end)
	if err != nil {
		return err
	}
	if rep.Encoded {
		s.out = append(s.out, rep.Data...)
		return nil
	}
	for _, r := range wtf8.Runes(rep.Data) {
		out, ok, err := m(s.out, r)
		if err != nil {
			return err
		}
		if !ok {
			return s.fault
		}
		if s.out = out; !s.meter.Spend(1) {
			break
		}
	}
	return nil
}
