package json

import (
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// Each of escapeLetters, after a backslash, stands for the byte at its index in escapedBytes.
const (
	escapeLetters = `"\bfnrt/`
	escapedBytes  = "\"\\\b\f\n\r\t/"
)

// maxEscapeLength is the length of an escaped surrogate pair.
const maxEscapeLength = 12

func isSpecial(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

func appendQuoted(t *object.Thread, b []byte, text string, asciiOnly bool) (_ []byte, err error) {
	highest := byte(0xFF)
	if asciiOnly {
		highest = '~'
	}
	b = append(b, '"')
	for {
		if room := len(text) + maxEscapeLength; cap(b)-len(b) < room {
			if b, err = t.GrowBuffer(b, len(b)+room); err != nil {
				return nil, err
			}
		}
		plain, stop := 0, min(len(text), pace.Stride)
		for plain < stop && text[plain] <= highest && !isSpecial(text[plain]) {
			plain++
		}
		b = append(b, text[:plain]...)
		if plain == len(text) {
			return append(b, '"'), nil
		}
		if text = text[plain:]; plain < stop {
			r, size := wtf8.DecodeRune(text)
			b, text = appendEscape(b, r), text[size:]
		}
		if err := t.Poll(); err != nil {
			return nil, err
		}
	}
}

func appendEscape(b []byte, r rune) []byte {
	const digits = "0123456789abcdef"
	if r > 0xFFFF {
		high, low := utf16.EncodeRune(r)
		return appendEscape(appendEscape(b, high), low)
	}
	if r <= '\\' {
		if i := strings.IndexByte(escapedBytes, byte(r)); i >= 0 {
			return append(b, '\\', escapeLetters[i])
		}
	}
	return append(b, '\\', 'u', digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15])
}

// A cursor is a position in a document.
type cursor struct {
	t        *object.Thread
	document *object.Str
	text     string
	at       int // in bytes
	strict   bool
	scratch  []byte
}

func newCursor(t *object.Thread, document *object.Str, index int, strict bool) cursor {
	text := document.Text()
	at := len(text)
	if index < document.Len() {
		at = document.ByteOffset(index)
	}
	return cursor{t: t, document: document, text: text, at: at, strict: strict}
}

// index converts a byte offset to an index of the document.
func (c *cursor) index(offset int) object.Value {
	switch {
	case offset < 0: // the opening quote that scanstring assumes before the text
		return object.Int(offset)
	case offset == len(c.text):
		return object.Int(c.document.Len())
	}
	return object.Int(c.document.RuneIndex(offset))
}

// fail raises JSONDecodeError.
func (c *cursor) fail(message string, offset int) error {
	e, err := c.t.CallImported("json.decoder", names.JSONDecodeError, c.t.Text(message), c.document.Value(), c.index(offset))
	if err != nil {
		return err
	}
	return c.t.RaiseValue(e)
}

func (c *cursor) stringValue() (object.Value, error) {
	text, err := c.stringText()
	if err != nil {
		return object.Null, err
	}
	return c.copyOf(text), nil
}

// copyOf returns a str that does not keep the document alive.
func (c *cursor) copyOf(text string) object.Value {
	return c.t.CopyStr(text, wtf8.RuneCount(text)).Value()
}

// stringText reads from after an opening quote. The result is valid until the next call.
func (c *cursor) stringText() (string, error) {
	text, opening := c.text, c.at-1
	c.scratch = c.scratch[:0]
	for {
		end := c.at
		for {
			stop := min(end+pace.Stride, len(text))
			for end < stop && (!isSpecial(text[end]) || text[end] < ' ' && !c.strict) {
				end++
			}
			if end < stop || end == len(text) {
				break
			}
			if err := c.t.Poll(); err != nil {
				return "", err
			}
		}
		plain := text[c.at:end]
		c.at = end + 1
		switch {
		case end == len(text), text[end] == '\\' && c.at == len(text):
			return "", c.fail("Unterminated string starting at", opening)
		case text[end] < ' ':
			return "", c.fail("Invalid control character at", end)
		case text[end] == '"' && len(c.scratch) == 0:
			return plain, nil
		}
		var err error
		if room := len(plain) + utf8.UTFMax; cap(c.scratch)-len(c.scratch) < room {
			if c.scratch, err = c.t.GrowBuffer(c.scratch, max(len(c.scratch), 64)+room); err != nil {
				return "", err
			}
		}
		if c.scratch = append(c.scratch, plain...); text[end] == '"' {
			return object.ViewString(c.scratch), nil
		}
		r, err := c.escape()
		if err != nil {
			return "", err
		}
		c.scratch = wtf8.AppendRune(c.scratch, r)
	}
}

// escape reads from after a backslash.
func (c *cursor) escape() (rune, error) {
	if c.text[c.at] != 'u' {
		i := strings.IndexByte(escapeLetters, c.text[c.at])
		if i < 0 {
			return 0, c.fail(`Invalid \escape`, c.at-1)
		}
		c.at++
		return rune(escapedBytes[i]), c.t.Poll()
	}
	r, ok := c.codeUnit(c.at + 1)
	if !ok {
		return 0, c.fail(`Invalid \uXXXX escape`, c.at)
	}
	c.at += len("uXXXX")
	if r>>10 == 0xD800>>10 && strings.HasPrefix(c.text[c.at:], `\u`) {
		if low, ok := c.codeUnit(c.at + 2); ok && low>>10 == 0xDC00>>10 {
			c.at += len(`\uXXXX`)
			r = utf16.DecodeRune(r, low)
		}
	}
	return r, c.t.Poll()
}

// codeUnit reads four hexadecimal digits, which cannot end the document.
func (c *cursor) codeUnit(at int) (rune, bool) {
	if at+4 >= len(c.text) {
		return 0, false
	}
	var unit [2]byte
	_, err := hex.Decode(unit[:], object.ViewBytes(c.text[at:at+4]))
	return rune(unit[0])<<8 | rune(unit[1]), err == nil
}
