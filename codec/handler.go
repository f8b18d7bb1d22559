package codec

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// A Handler decides what becomes of input that a codec cannot convert. Each method returns a
// replacement and the position, from 0 to the length of the input, at which to resume; or an
// error, which ends the conversion and is returned unchanged.
//
// One conversion reuses one error value for all its calls.
type Handler interface {
	// HandleDecode may set e.Input, and decoding then resumes in the new input.
	HandleDecode(e *DecodeError) (text string, resume int, err error)
	// HandleEncode counts resume in code points.
	HandleEncode(e *EncodeError) (r Replacement, resume int, err error)
}

// A Replacement stands in for text that could not be encoded.
type Replacement struct {
	Data    string
	Encoded bool // Data is bytes to be written as they are, not text to be encoded
}

// A Standard is one of Python's own error handlers.
type Standard uint8

// The standard handlers. XMLCharRefReplace and NameReplace only encode.
const (
	Strict            Standard = iota // fail
	Ignore                            // leave it out
	Replace                           // write ? or U+FFFD
	XMLCharRefReplace                 // write &#233;
	BackslashReplace                  // write \xe9
	NameReplace                       // write \N{LATIN SMALL LETTER E WITH ACUTE}
	SurrogateEscape                   // carry bytes from 0x80 up as U+DC80..U+DCFF
	SurrogatePass                     // let UTF-8, UTF-16 and UTF-32 hold surrogates
)

var standardNames = [...]string{
	"strict", "ignore", "replace", "xmlcharrefreplace",
	"backslashreplace", "namereplace", "surrogateescape", "surrogatepass",
}

// StandardHandler returns the standard handler with exactly the given name.
func StandardHandler(name string) (Standard, bool) {
	for h, known := range &standardNames {
		if name == known {
			return Standard(h), true
		}
	}
	return 0, false
}

// String returns the handler's name in Python.
func (h Standard) String() string {
	if int(h) < len(standardNames) {
		return standardNames[h]
	}
	return fmt.Sprintf("Standard(%d)", h)
}

// HandleDecode implements [Handler]. It returns e itself for what it cannot handle.
func (h Standard) HandleDecode(e *DecodeError) (text string, resume int, err error) {
	var out []byte
	switch h {
	case Ignore:
		return "", e.End, nil
	case Replace:
		return "\uFFFD", e.End, nil
	case BackslashReplace:
		for _, b := range e.bad() {
			out = textops.AppendHexEscape(out, rune(b))
		}
		return string(out), e.End, nil
	case SurrogateEscape:
		const longestSequence = 4
		n := 0
		for bad := e.bad(); n < min(len(bad), longestSequence) && bad[n] >= 0x80; n++ {
			out = wtf8.AppendRune(out, 0xDC00|rune(bad[n]))
		}
		if n > 0 {
			return string(out), e.Start + n, nil
		}
	case SurrogatePass:
		if enc, ok := surrogateCarrier(e.Encoding); ok && e.Start >= 0 && e.Start < len(e.Input) {
			if r, size := readSurrogate(enc, e.Input[e.Start:]); wtf8.IsSurrogate(r) {
				return wtf8.FromRunes(r), e.Start + size, nil
			}
		}
	}
	return "", 0, e
}

// HandleEncode implements [Handler]. It returns e itself for what it cannot handle.
func (h Standard) HandleEncode(e *EncodeError) (r Replacement, resume int, err error) {
	return h.handleEncode(e, new(pace.Meter))
}

func (h Standard) handleEncode(e *EncodeError, m *pace.Meter) (r Replacement, resume int, err error) {
	var out []byte
	switch h {
	case Ignore:
	case Replace:
		return Replacement{Data: strings.Repeat("?", wtf8.RuneCount(e.Text))}, e.End, nil
	case XMLCharRefReplace, BackslashReplace, NameReplace:
		for _, c := range wtf8.Runes(e.Text) {
			if !m.Spend(utf8.UTFMax) {
				return r, 0, m.Err
			}
			out = h.appendReference(out, c)
		}
	case SurrogateEscape:
		for _, c := range wtf8.Runes(e.Text) {
			if !m.Spend(utf8.UTFMax) {
				return r, 0, m.Err
			}
			if !isEscapedByte(c) {
				return r, 0, e
			}
			out = append(out, byte(c))
		}
		r.Encoded = true
	case SurrogatePass:
		enc, ok := surrogateCarrier(e.Encoding)
		if !ok {
			return r, 0, e
		}
		for _, c := range wtf8.Runes(e.Text) {
			if !m.Spend(utf8.UTFMax) {
				return r, 0, m.Err
			}
			if !wtf8.IsSurrogate(c) {
				return r, 0, e
			}
			out = appendSurrogate(out, enc, c)
		}
		r.Encoded = true
	default:
		return r, 0, e
	}
	r.Data = string(out)
	return r, e.End, nil
}

// appendReference spells r in ASCII.
func (h Standard) appendReference(out []byte, r rune) []byte {
	switch h {
	case XMLCharRefReplace:
		return append(strconv.AppendInt(append(out, "&#"...), int64(r), 10), ';')
	case NameReplace:
		if name := ucd.Name(r); name != "" {
			return append(append(append(out, `\N{`...), name...), '}')
		}
	}
	return textops.AppendHexEscape(out, r)
}

func isEscapedByte(r rune) bool { return 0xDC80 <= r && r <= 0xDCFF }

// surrogateCarrier returns the named encoding if SurrogatePass works with it.
func surrogateCarrier(name string) (Encoding, bool) {
	switch strings.ReplaceAll(Normalize(name), "_", "") {
	case "utf8", "cp65001":
		return UTF8, true
	case "utf16", "utf16le":
		return UTF16LE, true
	case "utf16be":
		return UTF16BE, true
	case "utf32", "utf32le":
		return UTF32LE, true
	case "utf32be":
		return UTF32BE, true
	}
	return 0, false
}

// readSurrogate returns what data starts with, taken as the encoding of one surrogate.
func readSurrogate(enc Encoding, data []byte) (r rune, size int) {
	if enc == UTF8 {
		return wtf8.DecodeRune(string(data[:min(len(data), 3)]))
	}
	if u := unitOf(enc); len(data) >= u.size {
		return u.read(data), u.size
	}
	return 0, 0
}

func appendSurrogate(out []byte, enc Encoding, r rune) []byte {
	if enc == UTF8 {
		return wtf8.AppendRune(out, r)
	}
	return unitOf(enc).append(out, r)
}
