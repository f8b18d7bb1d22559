package syntax

import (
	"strings"
	"unicode/utf8"
)

func (s *scanner) scanNumber() tokenKind {
	if s.accept('0') {
		switch s.peek() | 0x20 {
		case 'x':
			return s.scanRadix(16, "hexadecimal")
		case 'o':
			return s.scanRadix(8, "octal")
		case 'b':
			return s.scanRadix(2, "binary")
		}
		s.pos--
	}
	return s.scanDecimal()
}

// digitValue returns the value of a hexadecimal digit, or 16.
func digitValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case (c|0x20)-'a' < 6:
		return int((c|0x20)-'a') + 10
	}
	return 16
}

func (s *scanner) scanRadix(base int, name string) tokenKind {
	s.pos++
	for {
		s.accept('_')
		first := s.pos
		for digitValue(s.peek()) < base {
			s.pos++
		}
		if c := s.peek(); isDigit(c) {
			s.pos++
			s.errorf("invalid digit '%c' in %s literal", c, name)
		}
		if s.pos == first {
			s.errorf("invalid %s literal", name)
		}
		if s.peek() != '_' {
			return s.endNumber(name)
		}
	}
}

func (s *scanner) scanDecimal() tokenKind {
	first := s.pos
	s.scanDigits()
	whole := s.src[first:s.pos]
	if s.accept('.') {
		s.scanDigits()
	} else if c := s.peek() | 0x20; c != 'e' && c != 'j' && whole[0] == '0' && !s.keepTrivia {
		if zeros := len(whole) - len(strings.TrimLeft(whole, "0_")); zeros < len(whole) {
			s.errorBetween(s.startCol+1, s.startCol+1+zeros,
				"leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
		}
	}
	if s.peek()|0x20 == 'e' {
		s.pos++
		signed := s.accept('+') || s.accept('-')
		if !isDigit(s.peek()) {
			if signed {
				s.errorf("invalid decimal literal")
			}
			s.pos--
			return s.endNumber("decimal")
		}
		s.scanDigits()
	}
	if s.accept('j') || s.accept('J') {
		return s.endNumber("imaginary")
	}
	return s.endNumber("decimal")
}

// scanDigits scans any decimal digits, which single underscores may separate.
func (s *scanner) scanDigits() {
	for isDigit(s.peek()) {
		s.pos++
		if s.accept('_') && !isDigit(s.peek()) {
			s.errorf("invalid decimal literal")
		}
	}
}

// endNumber rejects a name that touches the number. A keyword, as in "1if x else 2", only earns a warning.
func (s *scanner) endNumber(name string) tokenKind {
	if c := s.peek(); c >= utf8.RuneSelf || !isNameChar(c) || s.keepTrivia {
		return tokNumber
	}
	msg := "invalid " + name + " literal"
	if !mayFollowNumber(s.rest()) || s.warnAt(s.line, msg) {
		s.errorf("%s", msg)
	}
	return tokNumber
}

func mayFollowNumber(text string) bool {
	if strings.HasPrefix(text, "if") || strings.HasPrefix(text, "in") || strings.HasPrefix(text, "is") {
		return true
	}
	for _, word := range [...]string{"and", "else", "for", "not", "or"} {
		if after, ok := strings.CutPrefix(text, word); ok {
			return after == "" || !isNameChar(after[0])
		}
	}
	return false
}
