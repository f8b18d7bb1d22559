package syntax

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

const (
	byteOrderMark = "\xEF\xBB\xBF"
	maxSourceSize = math.MaxInt32 // offsets must fit in a token
)

func errSourceTooLarge() error { return &Error{Kind: TooComplex, Msg: "source code is too large"} }

// checkSource rejects text that the scanner cannot represent.
func checkSource(src string) error {
	if strings.IndexByte(src, 0) >= 0 {
		return &Error{Msg: "source code string cannot contain null bytes"}
	}
	if len(src) >= maxSourceSize {
		return errSourceTooLarge()
	}
	return nil
}

func normalizeNewlines(src string) string {
	return strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
}

// Decode returns the text of a source file, with every line ending in "\n" as Parse sees it.
// Of the options, it uses Filename and Decoder.
func Decode(src []byte, opts Options) (string, error) {
	text, marked := strings.CutPrefix(string(src), byteOrderMark)
	if err := checkSource(text); err != nil {
		return "", err
	}
	text = normalizeNewlines(text)
	encoding, number, line := findCookie(text)
	switch {
	case encoding == "" || encoding == "utf-8":
		return text, checkUTF8(text)
	case marked:
		return "", &Error{
			Msg: "encoding problem: " + encoding + " with BOM", Text: string([]rune(line)), HasText: true,
			Line: number, EndLine: number, EndOffset: len(line),
		}
	case encoding == "iso-8859-1":
		return decodeLatin1(text), nil
	case opts.Decoder == nil:
		return "", &Error{Msg: "unknown encoding: " + encoding, Filename: opts.Filename, Offset: -1}
	}
	text, err := opts.Decoder.DecodeSource([]byte(text), encoding)
	if err != nil {
		return "", &Error{Msg: err.Error(), Filename: opts.Filename, Offset: -1}
	}
	return text, nil
}

// findCookie returns the encoding that a comment on one of the first two lines declares (PEP 263).
func findCookie(src string) (encoding string, number int, line string) {
	for number = 1; number <= 2; number++ {
		line, src, _ = strings.Cut(src, "\n")
		rest := strings.TrimLeft(line, " \t\f")
		if rest != "" && rest[0] != '#' {
			break
		}
		for rest != "" {
			if _, rest, _ = strings.Cut(rest, "coding"); strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "=") {
				if name := encodingName(strings.TrimLeft(rest[1:], " \t")); name != "" {
					return name, number, line
				}
			}
		}
	}
	return "", 0, ""
}

// encodingName returns the name that text starts with, giving UTF-8 and Latin-1 one spelling each.
func encodingName(text string) string {
	n := 0
	for n < len(text) && (text[n] < utf8.RuneSelf && isNameChar(text[n]) || text[n] == '-' || text[n] == '.') {
		n++
	}
	name := strings.ToLower(strings.ReplaceAll(text[:n], "_", "-")) + "-"
	switch {
	case strings.HasPrefix(name, "utf-8-"):
		return "utf-8"
	case strings.HasPrefix(name, "latin-1-"), strings.HasPrefix(name, "iso-8859-1-"), strings.HasPrefix(name, "iso-latin-1-"):
		return "iso-8859-1"
	}
	return text[:n]
}

func decodeLatin1(src string) string {
	out := make([]byte, 0, len(src))
	for i := range len(src) {
		out = utf8.AppendRune(out, rune(src[i]))
	}
	return string(out)
}

func checkUTF8(src string) error {
	if utf8.ValidString(src) {
		return nil
	}
	bad := 0
	for {
		r, size := utf8.DecodeRuneInString(src[bad:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		bad += size
	}
	lineStart := strings.LastIndexByte(src[:bad], '\n') + 1
	text, _, _ := strings.Cut(src[lineStart:], "\n")
	line, offset := strings.Count(src[:bad], "\n")+1, utf8.RuneCountInString(src[lineStart:bad])+1
	return &Error{
		Msg: fmt.Sprintf(`Non-UTF-8 code starting with '\x%02x' on line %d, but no encoding declared; `+
			"see https://peps.python.org/pep-0263/ for details", src[bad], line),
		Text: string([]rune(text)), HasText: true, Line: line, Offset: offset, EndLine: line, EndOffset: offset,
	}
}
