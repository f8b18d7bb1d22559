package textops

import (
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// MaxQuoteGrowth bounds how many bytes quoting or escaping makes of each byte.
const MaxQuoteGrowth = 4

// QuoteStr returns the repr of a str.
func QuoteStr(s string) string { return Unicode.quote(s, new(pace.Meter)) }

// QuoteBytes returns the repr of a bytes object, with its prefix b.
func QuoteBytes(s string) string { return Bytes.quote(s, new(pace.Meter)) }

// Quote is QuoteStr or QuoteBytes for text of any size.
func (k Kind) Quote(s string, p pace.Poller) (string, error) {
	m := pace.Meter{Poller: p}
	quoted := k.quote(s, &m)
	return quoted, m.Err
}

func (k Kind) quote(s string, m *pace.Meter) string {
	quote := byte('\'')
	if strings.IndexByte(s, '\'') >= 0 && strings.IndexByte(s, '"') < 0 {
		quote = '"'
	}
	var b strings.Builder
	b.Grow(len(s) + len("b''"))
	if k == Bytes {
		b.WriteByte('b')
	}
	b.WriteByte(quote)
	for piece := range m.Pieces(s) {
		k.writeEscaped(&b, piece, quote)
	}
	b.WriteByte(quote)
	return b.String()
}

func (k Kind) writeEscaped(b *strings.Builder, s string, quote byte) {
	written := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c <= '~' && c != quote && c != '\\' {
			i++
			continue
		}
		r, size := k.first(s[i:])
		if size == 1 || !ucd.IsPrintable(r) {
			var buf [10]byte
			b.WriteString(s[written:i])
			b.Write(appendEscape(buf[:0], r))
			written = i + size
		}
		i += size
	}
	b.WriteString(s[written:])
}

func appendEscape(b []byte, r rune) []byte {
	switch r {
	case '\\', '\'', '"':
		return append(b, '\\', byte(r))
	case '\t':
		return append(b, `\t`...)
	case '\n':
		return append(b, `\n`...)
	case '\r':
		return append(b, `\r`...)
	}
	return AppendHexEscape(b, r)
}

// AppendHexEscape appends the shortest of \xNN, \uNNNN and \UNNNNNNNN that holds r.
func AppendHexEscape(b []byte, r rune) []byte {
	letter, digits := byte('U'), 8
	switch {
	case r <= 0xFF:
		letter, digits = 'x', 2
	case r <= 0xFFFF:
		letter, digits = 'u', 4
	}
	b = append(b, '\\', letter)
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		b = append(b, "0123456789abcdef"[r>>shift&0xF])
	}
	return b
}

// EscapeNonASCII turns the result of repr into that of ascii.
func EscapeNonASCII(s string, p pace.Poller) (string, error) {
	m := pace.Meter{Poller: p}
	var b strings.Builder
	b.Grow(2 * len(s))
	for _, r := range wtf8.Runes(s) {
		var buf [10]byte
		switch {
		case !m.Spend(1):
			return "", m.Err
		case r < utf8.RuneSelf:
			b.WriteByte(byte(r))
		default:
			b.Write(AppendHexEscape(buf[:0], r))
		}
	}
	return b.String(), nil
}
