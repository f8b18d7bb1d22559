package codec

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// appendPrintable appends r in printable ASCII, as it would be written in a literal.
func appendPrintable(out []byte, r rune) []byte {
	switch {
	case r == '\\':
		return append(out, `\\`...)
	case ' ' <= r && r <= '~':
		return append(out, byte(r))
	case r == '\t':
		return append(out, `\t`...)
	case r == '\n':
		return append(out, `\n`...)
	case r == '\r':
		return append(out, `\r`...)
	}
	return textops.AppendHexEscape(out, r)
}

// encodeEscaped encodes with a function that can write every code point.
func encodeEscaped(e Encoding, text string, h Handler, appendRune func([]byte, rune) []byte) ([]byte, error) {
	s := newEncodeState(e.String(), "", text, h)
	for s.more() {
		r, size := wtf8.DecodeRune(text[s.pos:])
		s.out, s.pos = appendRune(s.out, r), s.pos+size
	}
	return s.result()
}

// appendRaw appends r in Latin-1, or else as an escape.
func appendRaw(out []byte, r rune) []byte {
	if r > 0xFF {
		return textops.AppendHexEscape(out, r)
	}
	return append(out, byte(r))
}

// An escape is what a backslash and the bytes after it stand for.
type escape struct {
	value      rune // noValue for a line continuation
	size       int
	reason     string // why it is an error, if it is one
	incomplete bool   // more input might mend it
	deprecated bool
}

const noValue = -1

// commonEscape reads those escapes that text and bytes share, apart from \x. An unknown one
// stands for its backslash alone. data holds at least two bytes.
func commonEscape(data []byte) escape {
	c := data[1]
	if i := strings.IndexByte(`\'"abfnrtv`, c); i >= 0 {
		return escape{value: rune("\\'\"\a\b\f\n\r\t\v"[i]), size: 2}
	}
	if c == '\n' {
		return escape{value: noValue, size: 2}
	}
	e := escape{size: 1}
	for ; e.size < min(4, len(data)) && '0' <= data[e.size] && data[e.size] <= '7'; e.size++ {
		e.value = e.value<<3 | rune(data[e.size]-'0')
	}
	if e.size == 1 {
		return escape{value: '\\', size: 1, deprecated: true}
	}
	e.deprecated = e.value > 0xFF
	return e
}

// noteIfFirst records the spelling of a deprecated escape at the start of data.
func (e escape) noteIfFirst(first *string, data []byte) {
	if e.deprecated && *first == "" {
		for _, c := range data[:max(e.size, 2)] {
			*first += string(rune(c))
		}
	}
}

// hexEscape reads \x, \u or \U and its digits.
func hexEscape(data []byte, outOfRange string) escape {
	size, truncated := 4, `truncated \xXX escape`
	switch data[1] {
	case 'u':
		size, truncated = 6, `truncated \uXXXX escape`
	case 'U':
		size, truncated = 10, `truncated \UXXXXXXXX escape`
	}
	var value uint32
	for i := 2; i < size; i++ {
		if i == len(data) {
			return escape{size: i, reason: truncated, incomplete: true}
		}
		digit := strings.IndexRune("0123456789abcdef", unicode.ToLower(rune(data[i])))
		if digit < 0 {
			return escape{size: i, reason: truncated}
		}
		value = value<<4 | uint32(digit)
	}
	if value > unicode.MaxRune {
		return escape{size: size, reason: outOfRange}
	}
	return escape{value: rune(value), size: size}
}

// namedEscape reads \N{NAME}.
func namedEscape(data []byte) escape {
	const malformed, nameStart = `malformed \N character escape`, len(`\N{`)
	if len(data) > 2 && data[2] != '{' {
		return escape{size: 2, reason: malformed}
	}
	end := bytes.IndexByte(data, '}')
	if end < 0 {
		return escape{size: len(data), reason: malformed, incomplete: true}
	}
	if end == nameStart {
		return escape{size: end, reason: malformed}
	}
	if r, ok := ucd.Lookup(string(data[nameStart:end])); ok {
		return escape{value: r, size: end + 1}
	}
	return escape{size: end + 1, reason: "unknown Unicode character name"}
}

func (s *decodeState) unicodeEscape(firstInvalid *string) error {
	s.encoding = "unicodeescape"
	return s.escapes(func(data []byte) escape {
		if len(data) == 1 {
			return escape{size: 1, reason: `\ at end of string`, incomplete: true}
		}
		switch data[1] {
		case 'x', 'u', 'U':
			return hexEscape(data, "illegal Unicode character")
		case 'N':
			return namedEscape(data)
		}
		e := commonEscape(data)
		e.noteIfFirst(firstInvalid, data)
		return e
	})
}

func (s *decodeState) rawUnicodeEscape() error {
	s.encoding = "rawunicodeescape"
	return s.escapes(func(data []byte) escape {
		switch {
		case len(data) == 1:
			return escape{value: '\\', size: 1, incomplete: true}
		case data[1] == 'u' || data[1] == 'U':
			return hexEscape(data, `\Uxxxxxxxx out of range`)
		case data[1] == '\\': // both stay, and the second starts no escape
			s.emit('\\')
			return escape{value: '\\', size: 2}
		}
		return escape{value: '\\', size: 1}
	})
}

// escapes decodes Latin-1, calling read at each backslash.
func (s *decodeState) escapes(read func(data []byte) escape) error {
	for s.more() {
		e := escape{value: rune(s.in[s.pos]), size: 1}
		if e.value == '\\' {
			e = read(s.in[s.pos:])
		}
		if e.incomplete && !s.final {
			break
		}
		if e.reason != "" {
			if err := s.fail(s.pos+e.size, e.reason); err != nil {
				return err
			}
			continue
		}
		if e.value != noValue {
			s.emit(e.value)
		}
		s.pos += e.size
	}
	return nil
}

// EscapeBytes returns data as it would be written between the single quotes of a bytes literal.
func EscapeBytes(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for _, c := range data {
		if c == '\'' {
			out = append(out, '\\')
		}
		out = appendPrintable(out, rune(c))
	}
	return out
}

// UnescapeBytes is the inverse of [EscapeBytes]. The handler's name must be "strict", "ignore"
// or "replace". Like [Decoder], it also returns the first escape that Python warns of.
func UnescapeBytes(data []byte, handler string) (out []byte, invalidEscape string, err error) {
	out = make([]byte, 0, len(data))
	for pos := 0; pos < len(data); {
		rest := data[pos:]
		e := escape{value: rune(rest[0]), size: 1}
		switch {
		case rest[0] != '\\':
		case len(rest) == 1:
			return nil, "", errors.New(`Trailing \ in string`)
		case rest[1] == 'x':
			e = hexEscape(rest, "")
		default:
			e = commonEscape(rest)
			e.noteIfFirst(&invalidEscape, rest)
		}
		switch {
		case e.reason == "":
			if e.value != noValue {
				out = append(out, byte(e.value))
			}
		case handler == "strict":
			return nil, "", fmt.Errorf(`invalid \x escape at position %d`, pos)
		case handler == "replace":
			out = append(out, '?')
		case handler != "ignore":
			return nil, "", errors.New("decoding error; unknown error handling code: " + handler)
		}
		pos += e.size
	}
	return out, invalidEscape, nil
}
