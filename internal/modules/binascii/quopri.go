package binascii

import (
	"bytes"

	"github.com/subpy/subpy/internal/algo/binfmt"
	"github.com/subpy/subpy/internal/algo/pace"
)

const qpLineLimit = 76

// decodeQP never fails: an equals sign that starts no escape stands for itself.
func decodeQP(data []byte, header bool, m *pace.Meter) []byte {
	out := make([]byte, 0, len(data))
	for len(data) > 0 && m.Spend(1) {
		c := data[0]
		data = data[1:]
		switch {
		case c == '_' && header:
			out = append(out, ' ')
		case c != '=':
			out = append(out, c)
		case len(data) == 0:
		case data[0] == '\n' || data[0] == '\r':
			_, data, _ = bytes.Cut(data, []byte{'\n'})
		case data[0] == '=':
			out, data = append(out, '='), data[1:]
		case len(data) > 1 && binfmt.HexDigit(data[0]) >= 0 && binfmt.HexDigit(data[1]) >= 0:
			out, data = append(out, byte(binfmt.HexDigit(data[0])<<4|binfmt.HexDigit(data[1]))), data[2:]
		default:
			out = append(out, '=')
		}
	}
	return out
}

// qpEncoder writes quoted-printable (RFC 1521), or with header its variant for mail headers (RFC 1522).
type qpEncoder struct {
	quoteTabs, isText, header bool

	lineEnd string
	out     []byte
	column  int
}

func (e qpEncoder) encode(data []byte, m *pace.Meter) []byte {
	e.lineEnd = "\n"
	if i := bytes.IndexByte(data, '\n'); i > 0 && data[i-1] == '\r' {
		e.lineEnd = "\r\n"
	}
	for i := 0; i < len(data) && m.Spend(1); i++ {
		c, rest := data[i], data[i+1:]
		switch {
		case e.mustQuote(c, rest):
			e.makeRoom(3)
			e.out, e.column = appendQuoted(e.out, c), e.column+3
		case c == '\n':
			e.endLine()
		case c == '\r' && len(rest) > 0 && rest[0] == '\n':
			e.endLine()
			i++
		default:
			if len(rest) > 0 && rest[0] != '\n' {
				e.makeRoom(1)
			}
			if c == ' ' && e.header {
				c = '_'
			}
			e.out, e.column = append(e.out, c), e.column+1
		}
	}
	return e.out
}

func (e *qpEncoder) mustQuote(c byte, rest []byte) bool {
	switch c {
	case '=':
		return true
	case '_':
		return e.header
	case '.': // alone on a line, it would end an SMTP message
		return e.column == 0 && (len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r' || rest[0] == 0)
	case '\r', '\n':
		return !e.isText
	case ' ', '\t':
		return e.quoteTabs || len(rest) == 0
	}
	return c < ' ' || c > '~'
}

// makeRoom breaks the line softly if n more bytes would leave no room for doing so later.
func (e *qpEncoder) makeRoom(n int) {
	if e.column+n >= qpLineLimit {
		e.out, e.column = append(append(e.out, '='), e.lineEnd...), 0
	}
}

func (e *qpEncoder) endLine() {
	if last := len(e.out) - 1; last >= 0 && (e.out[last] == ' ' || e.out[last] == '\t') {
		e.out = appendQuoted(e.out[:last], e.out[last])
	}
	e.out, e.column = append(e.out, e.lineEnd...), 0
}

func appendQuoted(out []byte, c byte) []byte {
	const digits = "0123456789ABCDEF"
	return append(out, '=', digits[c>>4], digits[c&0xF])
}
