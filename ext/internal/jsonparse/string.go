package jsonparse

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// Each of escapeLetters, after a backslash, stands for the byte at its index in escapedBytes.
const (
	escapeLetters = `"\bfnrt/`
	escapedBytes  = "\"\\\b\f\n\r\t/"
)

// A word with 1 in each byte, and one with the top bit of each byte.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func wordAt(text string, at int) uint64 {
	return binary.LittleEndian.Uint64(object.ViewBytes(text)[at:])
}

// plainRun finds the next quote, backslash or control character, eight bytes at a time.
func plainRun(text string, at int) (end int, isASCII bool) {
	var all uint64
	for ; at+8 <= len(text); at += 8 {
		w := wordAt(text, at)
		// A subtraction borrows in the first byte that is below what it takes away.
		if found := ((w - lowBits*' ') | ((w ^ lowBits*'"') - lowBits) | ((w ^ lowBits*'\\') - lowBits)) &^ w & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)/8, (all|w&(found-1))&highBits == 0
		}
		all |= w
	}
	for ; at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\'; at++ {
		all |= uint64(text[at])
	}
	return at, all&highBits == 0
}

// str reads a string from its opening quote.
func (p *parser) str(isCached, mayBeCut bool) (_ object.Value, err error) {
	start := p.at + 1
	end, isASCII := plainRun(p.text, start)
	text := p.text[start:end]
	if p.byteAt(end) == '"' {
		p.at = end + 1
	} else {
		err := p.unescape(start, end)
		fault, ok := err.(*SyntaxError)
		if ok && mayBeCut && fault.reason == endInString {
			p.at = len(p.text)
		} else if err != nil {
			return object.Null, err
		}
		text, isASCII = object.ViewString(p.scratch), false
	}
	length := len(text)
	if !isASCII {
		if !utf8.ValidString(text) {
			valid := validPrefix(text)
			if !mayBeCut || utf8.FullRuneInString(text[valid:]) {
				return object.Null, p.fail(invalidUTF8, start+valid+1)
			}
			text = text[:valid]
		}
		length = wtf8.RuneCount(text)
	}
	if len(text) > maxCachedLength {
		err = p.t.Reserve(len(text))
	} else if isCached && len(text) > 1 {
		return p.space.cached(p.t, text, length).Value(), nil
	}
	if err != nil {
		return object.Null, err
	}
	return p.t.CopyStr(text, length).Value(), nil
}

func validPrefix(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return len(text)
}

// unescape decodes into scratch a string whose first plain run is from start to end.
func (p *parser) unescape(start, end int) (err error) {
	for p.scratch = p.scratch[:0]; ; end, _ = plainRun(p.text, start) {
		if room := end - start + utf8.UTFMax; cap(p.scratch)-len(p.scratch) < room {
			if p.scratch, err = p.t.GrowBuffer(p.scratch, max(len(p.scratch), 64)+room); err != nil {
				return err
			}
		}
		p.scratch = append(p.scratch, p.text[start:end]...)
		switch c := p.byteAt(end); {
		case c == '"':
			p.at = end + 1
			return nil
		case c != '\\':
			return p.failOrEnd(controlCharacter, endInString, end)
		}
		var r rune
		if r, start, err = p.escape(end + 1); err != nil {
			return err
		}
		p.scratch = utf8.AppendRune(p.scratch, r)
		if err := p.t.Poll(); err != nil {
			return err
		}
	}
}

// escape reads from after a backslash.
func (p *parser) escape(at int) (r rune, end int, err error) {
	if c := p.byteAt(at); c != 'u' {
		if i := strings.IndexByte(escapeLetters, c); i >= 0 {
			return rune(escapedBytes[i]), at + 1, nil
		}
		return 0, 0, p.failOrEnd(invalidEscape, endInString, at)
	}
	end = at + len("uXXXX")
	if r, err = p.codeUnit(at + 1); err != nil || !utf16.IsSurrogate(r) {
		return r, end, err
	}
	switch {
	case r >= 0xDC00:
		return 0, 0, p.fail(loneSurrogate, end-1)
	case p.byteAt(end) != '\\':
		return 0, 0, p.failOrEnd(unpairedEscape, endInString, end)
	case p.byteAt(end+1) != 'u':
		return 0, 0, p.failOrEnd(unpairedEscape, endInString, end+1)
	}
	low, err := p.codeUnit(end + 2)
	end += len(`\uXXXX`)
	if r = utf16.DecodeRune(r, low); err == nil && r == utf8.RuneError {
		err = p.fail(loneSurrogate, end-1)
	}
	return r, end, err
}

// codeUnit reads four hexadecimal digits.
func (p *parser) codeUnit(at int) (r rune, _ error) {
	if at+4 > len(p.text) {
		return 0, p.fail(endInString, len(p.text))
	}
	for i := at; i < at+4; i++ {
		switch c := p.text[i]; {
		case isDigit(c):
			r = r<<4 | rune(c-'0')
		case c|0x20-'a' < 6:
			r = r<<4 | rune(c|0x20-'a'+10)
		default:
			return 0, p.fail(invalidEscape, i)
		}
	}
	return r, nil
}
