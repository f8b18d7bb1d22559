// Package codec converts between bytes and text exactly as Python does, and keeps the tables
// behind Python's codecs module.
//
// Text is a Go string in UTF-8, extended so that each lone surrogate takes its own three bytes.
// Such surrogates are how Python carries undecodable bytes, so any valid UTF-8 is text but not
// all text is valid UTF-8.
//
// An [Encoding] does the converting, a [Handler] decides what becomes of input that cannot be
// converted, and a [Registry] holds the search functions and handlers that one interpreter has
// registered. Wherever a Handler is asked for, nil means [Strict].
package codec

import (
	"cmp"
	"fmt"

	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// An Encoding is one of the codecs that Python has built in.
type Encoding uint8

// The built-in encodings. UTF16 and UTF32 write a byte order mark and little-endian units; they
// read either order, and little-endian if there is no mark.
const (
	UTF8 Encoding = iota
	ASCII
	Latin1
	UTF16
	UTF16LE
	UTF16BE
	UTF32
	UTF32LE
	UTF32BE
	UTF7
	UnicodeEscape
	RawUnicodeEscape
)

var encodingNames = [...]string{
	UTF8: "utf-8", ASCII: "ascii", Latin1: "latin-1",
	UTF16: "utf-16", UTF16LE: "utf-16-le", UTF16BE: "utf-16-be",
	UTF32: "utf-32", UTF32LE: "utf-32-le", UTF32BE: "utf-32-be",
	UTF7: "utf-7", UnicodeEscape: "unicode-escape", RawUnicodeEscape: "raw-unicode-escape",
}

// String returns the encoding's name in Python.
func (e Encoding) String() string {
	if int(e) < len(encodingNames) {
		return encodingNames[e]
	}
	return fmt.Sprintf("Encoding(%d)", e)
}

// Builtin returns the built-in encoding with the given name, in any spelling that [Normalize]
// makes equal. Rarer aliases, such as "l1", are known only to Python's encodings package.
func Builtin(name string) (Encoding, bool) {
	var buf [32]byte
	switch string(appendNormalized(buf[:0], name)) {
	case "utf_8", "utf8":
		return UTF8, true
	case "ascii", "us_ascii":
		return ASCII, true
	case "latin_1", "latin1", "iso_8859_1", "iso8859_1":
		return Latin1, true
	case "utf_16", "utf16":
		return UTF16, true
	case "utf_16_le", "utf_16le":
		return UTF16LE, true
	case "utf_16_be", "utf_16be":
		return UTF16BE, true
	case "utf_32", "utf32":
		return UTF32, true
	case "utf_32_le", "utf_32le":
		return UTF32LE, true
	case "utf_32_be", "utf_32be":
		return UTF32BE, true
	case "utf_7", "utf7":
		return UTF7, true
	case "unicode_escape":
		return UnicodeEscape, true
	case "raw_unicode_escape":
		return RawUnicodeEscape, true
	}
	return 0, false
}

// Normalize returns the form of an encoding's name that search functions receive: ASCII letters
// in lower case, digits and dots, with one underscore for each inner run of anything else.
func Normalize(name string) string {
	var buf [32]byte
	return string(appendNormalized(buf[:0], name))
}

func appendNormalized(out []byte, name string) []byte {
	gap := false
	for _, c := range []byte(name) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '.' {
			gap = len(out) > 0
			continue
		}
		if gap {
			out, gap = append(out, '_'), false
		}
		out = append(out, c)
	}
	return out
}

// Encode converts text to bytes.
func (e Encoding) Encode(text string, h Handler) ([]byte, error) {
	switch e {
	case UTF8:
		_, poller := unwrap(h)
		if valid, err := textops.IsUTF8(text, poller); err != nil {
			return nil, err
		} else if valid {
			return []byte(text), nil
		}
		return encodeUTF8(text, h)
	case ASCII, Latin1:
		if wtf8.IsASCII(text) {
			return []byte(text), nil
		}
		return encodeSingleByte(e, text, h)
	case UTF16, UTF16LE, UTF16BE, UTF32, UTF32LE, UTF32BE:
		return encodeWide(e, text, h)
	case UTF7:
		return encodeUTF7(text, h)
	case UnicodeEscape:
		return encodeEscaped(e, text, h, appendPrintable)
	case RawUnicodeEscape:
		return encodeEscaped(e, text, h, appendRaw)
	}
	return nil, &UnknownEncodingError{Name: e.String()}
}

// Decode converts all of data to text. Use a [Decoder] for input that arrives in pieces.
func (e Encoding) Decode(data []byte, h Handler) (string, error) {
	d := Decoder{Encoding: e, Handler: h}
	text, _, err := d.Decode(data, true)
	return text, err
}

// A Decoder converts a stream of bytes to text. The zero Decoder reads strict UTF-8.
type Decoder struct {
	// Encoding changes from UTF16 or UTF32 to the variant that a byte order mark selects.
	Encoding Encoding
	Handler  Handler

	// InvalidEscape is set to the first sequence, such as `\z`, that UnicodeEscape let pass
	// although Python warns of it.
	InvalidEscape string
}

// Decode converts data and reports how many bytes it consumed. Unless final is set, it stops
// before an incomplete sequence at the end, which the caller passes again with what follows.
func (d *Decoder) Decode(data []byte, final bool) (text string, consumed int, err error) {
	switch d.Encoding {
	case UTF8:
		_, poller := unwrap(d.Handler)
		text := string(data[:completeUTF8(data, final)])
		if valid, err := textops.IsUTF8(text, poller); err != nil {
			return "", 0, err
		} else if valid {
			return text, len(text), nil
		}
	case ASCII, Latin1:
		if text := string(data); wtf8.IsASCII(text) {
			return text, len(data), nil
		}
	}
	s := newDecodeState(d.Encoding.String(), data, d.Handler)
	s.final = final
	switch d.Encoding {
	case UTF8:
		err = s.utf8()
	case ASCII:
		err = s.ascii()
	case Latin1:
		s.latin1()
	case UTF16, UTF16LE, UTF16BE, UTF32, UTF32LE, UTF32BE:
		d.Encoding, err = s.wide(d.Encoding)
	case UTF7:
		err = s.utf7()
	case UnicodeEscape:
		err = s.unicodeEscape(&d.InvalidEscape)
	case RawUnicodeEscape:
		err = s.rawUnicodeEscape()
	default:
		err = &UnknownEncodingError{Name: s.encoding}
	}
	if err = cmp.Or(s.meter.Err, err); err != nil {
		return "", 0, err
	}
	if final {
		return string(s.out), len(data), nil
	}
	return string(s.out), s.pos, nil
}
