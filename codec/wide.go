package codec

import (
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

const byteOrderMark = 0xFEFF

// unit is the code unit of UTF-16 or UTF-32 in one byte order.
type unit struct {
	size      int
	bigEndian bool
}

func unitOf(e Encoding) unit {
	if e == UTF16 || e == UTF16LE || e == UTF16BE {
		return unit{2, e == UTF16BE}
	}
	return unit{4, e == UTF32BE}
}

func (u unit) read(b []byte) rune {
	switch {
	case u.size == 2 && u.bigEndian:
		return rune(binary.BigEndian.Uint16(b))
	case u.size == 2:
		return rune(binary.LittleEndian.Uint16(b))
	case u.bigEndian:
		return rune(binary.BigEndian.Uint32(b))
	}
	return rune(binary.LittleEndian.Uint32(b))
}

func (u unit) append(out []byte, r rune) []byte {
	switch {
	case u.size == 2 && u.bigEndian:
		return binary.BigEndian.AppendUint16(out, uint16(r))
	case u.size == 2:
		return binary.LittleEndian.AppendUint16(out, uint16(r))
	case u.bigEndian:
		return binary.BigEndian.AppendUint32(out, uint32(r))
	}
	return binary.LittleEndian.AppendUint32(out, uint32(r))
}

func isHighSurrogate(r rune) bool { return r&^0x3FF == 0xD800 }
func isLowSurrogate(r rune) bool  { return r&^0x3FF == 0xDC00 }

// wide decodes UTF-16 or UTF-32, and returns e narrowed by the byte order mark if there was one.
func (s *decodeState) wide(e Encoding) (Encoding, error) {
	order := e
	switch e {
	case UTF16:
		e, order = s.readByteOrderMark(e, UTF16LE, UTF16BE)
	case UTF32:
		e, order = s.readByteOrderMark(e, UTF32LE, UTF32BE)
	}
	s.encoding = order.String()
	u := unitOf(order)
	for s.more() {
		r, size, reason := u.next(s.in[s.pos:])
		switch {
		case reason == "":
			s.emit(r)
			s.pos += size
			continue
		case size == 0 && !s.final:
			return e, nil
		case size == 0:
			size = len(s.in) - s.pos
		}
		if err := s.fail(s.pos+size, reason); err != nil {
			return e, err
		}
	}
	return e, nil
}

func (s *decodeState) readByteOrderMark(unmarked, little, big Encoding) (found, order Encoding) {
	for _, e := range [...]Encoding{little, big} {
		if u := unitOf(e); len(s.in) >= u.size && u.read(s.in) == byteOrderMark {
			s.pos = u.size
			return e, e
		}
	}
	return unmarked, little
}

// next decodes the first code point of data, or says why it cannot. A size of 0 means that
// data ends too soon.
func (u unit) next(data []byte) (r rune, size int, reason string) {
	if len(data) < u.size {
		return 0, 0, "truncated data"
	}
	r = u.read(data)
	switch {
	case r < 0 || r > unicode.MaxRune:
		return 0, u.size, "code point not in range(0x110000)"
	case !wtf8.IsSurrogate(r):
		return r, u.size, ""
	case u.size == 4:
		return 0, 4, "code point in surrogate code point range(0xd800, 0xe000)"
	case isLowSurrogate(r):
		return 0, 2, "illegal encoding"
	case len(data) < 4:
		return 0, 0, "unexpected end of data"
	}
	if low := u.read(data[2:]); isLowSurrogate(low) {
		return utf16.DecodeRune(r, low), 4, ""
	}
	return 0, 2, "illegal UTF-16 surrogate"
}

func encodeWide(e Encoding, text string, h Handler) ([]byte, error) {
	u := unitOf(e)
	s := newEncodeState(e.String(), reasonSurrogate, text, h)
	s.out = slices.Grow(s.out, (wtf8.RuneCount(text)+1)*u.size)
	if e == UTF16 || e == UTF32 {
		s.out = u.append(s.out, byteOrderMark)
	}
	for s.more() {
		r, size := wtf8.DecodeRune(text[s.pos:])
		if wtf8.IsSurrogate(r) {
			if err := s.failWide(s.pos+size, u); err != nil {
				return nil, err
			}
			continue
		}
		if u.size == 2 && r > 0xFFFF {
			var high rune
			high, r = utf16.EncodeRune(r)
			s.out = u.append(s.out, high)
		}
		s.out, s.pos = u.append(s.out, r), s.pos+size
	}
	return s.result()
}

func (s *encodeState) failWide(end int, u unit) error {
	rep, err := s.fail(end)
	switch {
	case err != nil:
		return err
	case rep.Encoded && len(rep.Data)%u.size == 0:
		s.out = append(s.out, rep.Data...)
	case !rep.Encoded && wtf8.IsASCII(rep.Data):
		for _, r := range rep.Data {
			s.out = u.append(s.out, r)
		}
	default:
		return s.fault
	}
	return nil
}
