package jsonparse

import (
	"fmt"
	"strings"
	"unicode"
)

type reason string

const (
	endInArray          reason = "EOF while parsing a list"
	endInObject         reason = "EOF while parsing an object"
	endInString         reason = "EOF while parsing a string"
	endInValue          reason = "EOF while parsing a value"
	expectedArrayComma  reason = "expected `,` or `]`"
	expectedObjectComma reason = "expected `,` or `}`"
	expectedColon       reason = "expected `:`"
	expectedKey         reason = "key must be a string"
	expectedValue       reason = "expected value"
	expectedWord        reason = "expected ident"
	trailingComma       reason = "trailing comma"
	trailingCharacters  reason = "trailing characters"
	invalidNumber       reason = "invalid number"
	numberTooLong       reason = "number out of range"
	invalidEscape       reason = "invalid escape"
	invalidUTF8         reason = "invalid unicode code point"
	controlCharacter    reason = `control character (\u0000-\u001F) found while parsing a string`
	loneSurrogate       reason = "lone leading surrogate in hex escape"
	unpairedEscape      reason = "unexpected end of hex escape"
	tooDeep             reason = "recursion limit exceeded"
	duplicateKey        reason = "Detected duplicate key"
)

// meansCutShort reports whether a partial array or object just ends at such a fault.
func (r reason) meansCutShort() bool {
	switch r {
	case endInArray, endInObject, endInString, endInValue, expectedArrayComma, expectedObjectComma:
		return true
	}
	return false
}

// A SyntaxError is a fault in a document.
type SyntaxError struct {
	reason reason
	key    string // that was repeated
	text   string
	at     int
}

// Error gives the reason, and the line and column of the byte at fault. A newline is column 0 of the next line.
func (e *SyntaxError) Error() string {
	read, message := e.text[:min(e.at+1, len(e.text))], string(e.reason)
	if e.reason == duplicateKey {
		message += " " + Quote(e.key)
	}
	return fmt.Sprintf("%s at line %d column %d", message, strings.Count(read, "\n")+1, len(read)-1-strings.LastIndexByte(read, '\n'))
}

// Quote writes text as the messages of jiter and pydantic do: in double quotes, with \u{...} for what cannot be seen.
func Quote(text string) string {
	const special, letters = "\"\\\n\r\t\x00", `"\nrt0`
	b := []byte{'"'}
	for _, r := range text {
		switch i := strings.IndexRune(special, r); {
		case i >= 0:
			b = append(b, '\\', letters[i])
		case !unicode.IsPrint(r) || unicode.In(r, unicode.Mn, unicode.Me, unicode.Other_Grapheme_Extend):
			b = fmt.Appendf(b, `\u{%x}`, r)
		default:
			b = append(b, string(r)...)
		}
	}
	return string(append(b, '"'))
}

func (p *parser) fail(why reason, at int) error {
	return &SyntaxError{reason: why, text: p.text, at: at}
}

// failOrEnd is fail, with another reason for when the document has ended.
func (p *parser) failOrEnd(why, atEnd reason, at int) error {
	if at >= len(p.text) {
		why = atEnd
	}
	return p.fail(why, at)
}
