package syntax

import (
	"fmt"
	"strings"
)

const (
	maxFStrings = 149 // open at once
	maxFields   = 3   // nested through format specifiers
)

// prefix is a set of the letters that may precede a quote.
type prefix uint8

const prefixLetters = "ubrft"

const (
	prefixU prefix = 1 << iota
	prefixB
	prefixR
	prefixF
	prefixT
)

// parsePrefix reports whether word consists of distinct prefix letters.
func parsePrefix(word string) (prefix, bool) {
	var set prefix
	for i := range len(word) {
		n := strings.IndexByte(prefixLetters, word[i]|0x20)
		if n < 0 || set&(1<<n) != 0 {
			return 0, false
		}
		set |= 1 << n
	}
	return set, true
}

// stringStart records where a literal began, for the error if it never ends.
type stringStart struct {
	quotes               string
	pos, line, lineStart int
}

// fstring is an f-string or t-string that is being scanned.
type fstring struct {
	stringStart
	letter   byte // 'f' or 't'
	raw      bool
	inText   bool // the next token is literal text, not code
	inSpec   bool // and that text is a format specifier
	fields   int  // open replacement fields
	brackets int  // open brackets, counting those of fields
}

// atFieldLevel reports whether the innermost open bracket is that of a replacement field.
func (f *fstring) atFieldLevel() bool { return f.fields > 0 && f.brackets == f.fields }

// kind adapts one of the three f-string token kinds to f.
func (f *fstring) kind(k tokenKind) tokenKind {
	if f.letter == 't' {
		return k + tokTStringStart - tokFStringStart
	}
	return k
}

// fstring returns the innermost open f-string, or nil.
func (s *scanner) fstring() *fstring {
	if len(s.fstrings) == 0 {
		return nil
	}
	return &s.fstrings[len(s.fstrings)-1]
}

func (s *scanner) scanPrefixedString(letters prefix) tokenKind {
	for _, pair := range [...]string{"ub", "ur", "uf", "ut", "bf", "bt", "ft"} {
		if both, _ := parsePrefix(pair); letters&both == both {
			s.errorBetween(s.startCol+1, s.pos-s.lineStart+1, fmt.Sprintf("'%c' and '%c' prefixes are incompatible", pair[0], pair[1]))
		}
	}
	if letters&(prefixF|prefixT) == 0 {
		return s.scanString()
	}
	f := fstring{stringStart: s.scanOpeningQuotes(), letter: 'f', raw: letters&prefixR != 0, inText: true}
	if letters&prefixT != 0 {
		f.letter = 't'
	}
	if len(s.fstrings) >= maxFStrings {
		s.errorf("too many nested f-strings or t-strings")
	}
	s.fstrings = append(s.fstrings, f)
	return f.kind(tokFStringStart)
}

// openingQuotes returns the one or three quotes that text starts with.
func openingQuotes(text string) string {
	if len(text) >= 3 && text[1] == text[0] && text[2] == text[0] {
		return text[:3]
	}
	return text[:1]
}

func (s *scanner) scanOpeningQuotes() stringStart {
	quotes := openingQuotes(s.rest())
	s.pos += len(quotes)
	return stringStart{quotes, s.start, s.line, s.lineStart}
}

func (s *scanner) scanString() tokenKind {
	start := s.scanOpeningQuotes()
	quote, escapedQuote := start.quotes[0], false
	for {
		switch c := s.peek(); {
		case c == quote && strings.HasPrefix(s.rest(), start.quotes):
			s.pos += len(start.quotes)
			return tokString
		case c == endOfInput, c == '\n' && len(start.quotes) == 1:
			s.unterminatedString(start, escapedQuote)
		case c == '\\':
			s.pos++
			escapedQuote = escapedQuote || s.peek() == quote
			s.skipEscaped()
		default:
			s.pos++
		}
	}
}

// skipEscaped consumes the character or line end after a backslash.
func (s *scanner) skipEscaped() {
	s.accept('\r')
	if s.peek() != endOfInput {
		s.pos++
	}
}

// rewind goes back to just after the first character of a literal, and returns the line that had been reached.
func (s *scanner) rewind(start stringStart) (reached int) {
	reached = s.line
	s.pos, s.line, s.lineStart = start.pos+1, start.line, start.lineStart
	return reached
}

func (s *scanner) unterminatedString(start stringStart, escapedQuote bool) {
	reached := s.rewind(start)
	if f := s.fstring(); f != nil && f.quotes == start.quotes {
		s.errorf("%c-string: expecting '}'", f.letter)
	}
	s.stringIsOpen = true
	switch {
	case len(start.quotes) == 3:
		s.errorf("unterminated triple-quoted string literal (detected at line %d)", reached)
	case escapedQuote:
		s.errorf("unterminated string literal (detected at line %d); perhaps you escaped the end quote?", reached)
	}
	s.errorf("unterminated string literal (detected at line %d)", reached)
}

func (s *scanner) unterminatedFString(f *fstring) {
	if f.inSpec && s.accept('\n') {
		s.errorf("%c-string: newlines are not allowed in format specifiers for single quoted %c-strings", f.letter, f.letter)
	}
	reached := s.rewind(f.stringStart)
	if len(f.quotes) == 3 {
		s.stringIsOpen = true
		s.errorf("unterminated triple-quoted %c-string literal (detected at line %d)", f.letter, reached)
	}
	s.errorf("unterminated %c-string literal (detected at line %d)", f.letter, reached)
}

// scanFStringText scans the literal part of an f-string. A doubled brace ends a token: its
// position covers both halves, and its text only the first.
func (s *scanner) scanFStringText(f *fstring) tokenKind {
	s.beginToken()
	c := s.peek()
	switch rest := s.rest(); {
	case c == '{' && !strings.HasPrefix(rest, "{{"):
		s.openField(f)
		return s.scanCode()
	case strings.HasPrefix(rest, f.quotes):
		s.pos += len(f.quotes)
		s.fstrings = s.fstrings[:len(s.fstrings)-1]
		return f.kind(tokFStringEnd)
	}
	s.skipFStringText(f)
	return f.kind(tokFStringMiddle)
}

func (s *scanner) skipFStringText(f *fstring) {
	inCharName := false
	for {
		switch c := s.peek(); {
		case c == endOfInput, c == '\n' && len(f.quotes) == 1:
			s.unterminatedFString(f)
		case c == f.quotes[0] && strings.HasPrefix(s.rest(), f.quotes):
			return
		case c == '}' && inCharName:
			s.pos++
			return
		case c == '{' && !f.inSpec && strings.HasPrefix(s.rest(), "{{"),
			c == '}' && f.fields == 0 && strings.HasPrefix(s.rest(), "}}"):
			s.pos += 2
			s.doubledBrace = true
			return
		case c == '{':
			s.openField(f)
			return
		case c == '}':
			f.inText, f.inSpec = false, false
			return
		case c == '\\':
			inCharName = s.skipFStringEscape(f) || inCharName
		default:
			s.pos++
		}
	}
}

// skipFStringEscape consumes an escape, and reports whether it opened a character name.
func (s *scanner) skipFStringEscape(f *fstring) bool {
	s.pos++
	switch c := s.peek(); {
	case c == '{' || c == '}': // a backslash does not protect a brace
		if warning, fault := invalidEscapeMessages(string(c)); !f.raw && s.warnAt(s.line, warning) {
			s.pos++
			s.errorf("%s", fault)
		}
	case c == 'N' && !f.raw:
		s.pos++
		return s.accept('{')
	default:
		s.skipEscaped()
	}
	return false
}

func (s *scanner) openField(f *fstring) {
	if f.fields >= maxFields {
		s.errorf("%c-string: expressions nested too deeply", f.letter)
	}
	f.fields++
	f.inText, f.inSpec = false, false
}
