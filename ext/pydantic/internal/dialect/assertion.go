package dialect

import (
	"regexp/syntax"
	"unicode"
)

// An assertion tests the characters on each side of a position.
type assertion int

const (
	textStart assertion = iota + 1
	textEnd
	lineStart
	lineEnd
	crlfLineStart
	crlfLineEnd
	boundary
	noBoundary
	wordStart
	wordEnd
	halfWordStart
	halfWordEnd

	asciiWords assertion = 16 // added to those from boundary on
)

// node disguises the assertion as an empty group with its number, since package syntax knows only
// some of them. A program has no other groups.
func (a assertion) node() node {
	return node{Regexp: &syntax.Regexp{Op: syntax.OpCapture, Cap: int(a), Sub: []*syntax.Regexp{{Op: syntax.OpEmptyMatch}}}, cost: 3}
}

func assertionOf(capture *syntax.Inst) assertion { return assertion(capture.Arg / 2) }

func (a assertion) isWord(r rune) bool {
	return syntax.IsWordChar(r) || r > unicode.MaxASCII && a&asciiWords == 0 && wordClass().has(r)
}

// holds takes end for the character beyond either end of the text.
func (a assertion) holds(before, after rune) bool {
	switch a &^ asciiWords {
	case textStart:
		return before == end
	case textEnd:
		return after == end
	case lineStart:
		return before == end || before == '\n'
	case lineEnd:
		return after == end || after == '\n'
	case crlfLineStart:
		return before == end || before == '\n' || before == '\r' && after != '\n'
	case crlfLineEnd:
		return after == end || after == '\r' || after == '\n' && before != '\r'
	case boundary:
		return a.isWord(before) != a.isWord(after)
	case noBoundary:
		return a.isWord(before) == a.isWord(after)
	case wordStart:
		return !a.isWord(before) && a.isWord(after)
	case wordEnd:
		return a.isWord(before) && !a.isWord(after)
	case halfWordStart:
		return !a.isWord(before)
	}
	return !a.isWord(after)
}

// classes returns the sets of characters that the assertion tells from the rest.
func (a assertion) classes() []class {
	switch {
	case a >= boundary:
		return []class{perlClass('w', a&asciiWords == 0)}
	case a >= lineStart:
		return []class{{'\n', '\n'}, {'\r', '\r'}}
	}
	return nil
}

// likeness returns the same ASCII character for all those that no assertion tells apart.
func likeness(r rune) rune {
	switch {
	case r == '\n' || r == '\r':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}
