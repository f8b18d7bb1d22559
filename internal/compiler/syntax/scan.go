package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

const (
	maxBrackets = 200
	maxIndents  = 100
	tabWidth    = 8

	endOfInput = 0 // what peek returns at the end; source never holds a NUL
)

// scanner splits source into tokens. It reports errors by calling abort.
//
// It takes in one line at a time, and only when it needs a character of that line. Interactive
// readers depend on that, and so do the positions of many errors.
type scanner struct {
	src      string
	filename string
	warn     WarnFunc
	// more, if set, returns src extended by one line, or src itself at the end of input.
	more func() string

	keepTrivia   bool // report comments and blank lines, and tolerate what tokenize does
	typeComments bool

	pos                int
	line               int
	lineStart, lineEnd int
	exhausted          bool // something looked past the end of the input
	stringIsOpen       bool // the error is a string that further lines could finish

	start, startLine, startCol int  // of the token being scanned
	doubledBrace               bool // that token ends in {{ or }}

	atLineStart    bool
	blankLine      bool
	pendingIndents int // negative for dedents
	indents        []indentation
	brackets       []bracket
	fstrings       []fstring
}

// indentation is the width of leading space, measured with two tab widths. Lines must compare
// the same way under both.
type indentation struct{ wide, narrow int }

type bracket struct {
	char      byte
	line, col int
}

// layoutError is a fault that the parser and the Tokenizer each locate in their own way.
type layoutError string

const (
	errUnexpectedEOF layoutError = "unexpected EOF while parsing"
	errBadDedent     layoutError = "unindent does not match any outer indentation level"
	errMixedTabs     layoutError = "inconsistent use of tabs and spaces in indentation"
	errTooManyLevels layoutError = "too many levels of indentation"
	errContinuation  layoutError = "unexpected character after line continuation character"
)

func (e layoutError) Error() string { return string(e) }

func (e layoutError) kind() ErrorKind {
	switch e {
	case errBadDedent, errTooManyLevels:
		return IndentationError
	case errMixedTabs:
		return TabError
	}
	return SyntaxError
}

// peek returns the next byte, moving on to a new line if the present one is used up.
func (s *scanner) peek() byte {
	if s.pos < s.lineEnd {
		return s.src[s.pos]
	}
	return s.loadLine()
}

func (s *scanner) loadLine() byte {
	if s.more != nil && !s.exhausted {
		s.src = s.more()
	}
	if s.pos == len(s.src) {
		s.exhausted = true
		return endOfInput
	}
	s.line++
	s.lineStart, s.lineEnd = s.pos, len(s.src)
	if s.more == nil {
		if n := strings.IndexByte(s.src[s.pos:], '\n'); n >= 0 {
			s.lineEnd = s.pos + n + 1
		}
	}
	return s.src[s.pos]
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

// rest returns what is left of the present line.
func (s *scanner) rest() string { return s.src[s.pos:s.lineEnd] }

func (s *scanner) beginToken() {
	s.start, s.startLine, s.startCol = s.pos, s.line, s.pos-s.lineStart
}

// next scans one token into t.
func (s *scanner) next(t *token) {
	var kind tokenKind
	if f := s.fstring(); f != nil && f.inText {
		kind = s.scanFStringText(f)
	} else {
		kind = s.scanCode()
	}
	*t = token{
		Pos:   Pos{int32(s.startLine), int32(s.startCol), int32(s.line), int32(s.pos - s.lineStart)},
		start: int32(s.start), end: int32(s.pos), kind: kind, nested: len(s.brackets) > 0,
	}
	if kind == tokEOF || kind == tokIndent || kind == tokDedent {
		t.Col, t.EndCol = -1, -1
	}
	if s.doubledBrace {
		s.doubledBrace = false
		t.end--
	}
}

func (s *scanner) scanCode() tokenKind {
	for {
		if s.atLineStart {
			s.scanIndentation()
		}
		if s.pendingIndents != 0 {
			return s.indentToken()
		}
		c := s.peek()
		for c == ' ' || c == '\t' || c == '\f' {
			s.pos++
			c = s.peek()
		}
		s.beginToken()
		if c == '#' {
			if kind := s.scanComment(); kind != tokComment || s.keepTrivia {
				return kind
			}
			c = s.peek()
		}
		if c == '\r' {
			s.pos++
			c = s.peek()
		}
		switch {
		case isNameStart(c):
			return s.scanWord()
		case isDigit(c):
			return s.scanNumber()
		case c == '\n':
			s.pos++
			s.atLineStart = true
			if !s.blankLine && len(s.brackets) == 0 {
				return tokNewline
			}
			if s.keepTrivia {
				return tokNL
			}
		case c == '"' || c == '\'':
			return s.scanString()
		case c == '.':
			return s.scanDot()
		case c == '\\':
			s.scanContinuation()
		case c == endOfInput:
			if len(s.brackets) > 0 {
				abort(errUnexpectedEOF)
			}
			return tokEOF
		default:
			return s.scanOperator(c)
		}
	}
}

func (s *scanner) indentToken() tokenKind {
	s.beginToken()
	if s.pendingIndents < 0 {
		s.pendingIndents++
		return tokDedent
	}
	s.pendingIndents--
	return tokIndent
}

func (s *scanner) scanIndentation() {
	s.atLineStart = false
	var width indentation
	continuedAt := 0 // the first backslash fixes the indentation
	for {
		switch c := s.peek(); c {
		case ' ':
			width.wide++
			width.narrow++
		case '\t':
			width.wide += tabWidth - width.wide%tabWidth
			width.narrow++
		case '\f':
			width = indentation{}
		case '\\':
			if continuedAt == 0 {
				continuedAt = width.wide
			}
			s.scanContinuation()
			continue
		default:
			s.blankLine = c == '#' || c == '\n' || c == '\r'
			if continuedAt != 0 {
				width = indentation{continuedAt, continuedAt}
			}
			if !s.blankLine && len(s.brackets) == 0 {
				s.indentTo(width)
			}
			return
		}
		s.pos++
	}
}

func (s *scanner) indentation() indentation {
	if len(s.indents) == 0 {
		return indentation{}
	}
	return s.indents[len(s.indents)-1]
}

func (s *scanner) indentTo(width indentation) {
	if outer := s.indentation(); width.wide > outer.wide {
		if len(s.indents)+1 >= maxIndents {
			abort(errTooManyLevels)
		}
		if width.narrow <= outer.narrow {
			abort(errMixedTabs)
		}
		s.indents = append(s.indents, width)
		s.pendingIndents++
		return
	}
	for width.wide < s.indentation().wide {
		s.indents = s.indents[:len(s.indents)-1]
		s.pendingIndents--
	}
	if width.wide != s.indentation().wide {
		abort(errBadDedent)
	}
	if width != s.indentation() {
		abort(errMixedTabs)
	}
}

// closeBlocks queues a dedent for every open block.
func (s *scanner) closeBlocks() {
	s.pendingIndents -= len(s.indents)
	s.indents = nil
}

func (s *scanner) scanContinuation() {
	s.pos++
	s.accept('\r')
	if !s.accept('\n') {
		abort(errContinuation)
	}
	if s.peek() == endOfInput {
		abort(errUnexpectedEOF)
	}
}

// scanComment scans to the end of the line. A type comment's token covers only what follows
// "type:" or "type: ignore".
func (s *scanner) scanComment() tokenKind {
	comment := strings.TrimSuffix(s.rest(), "\n")
	if n := strings.IndexByte(comment, '\r'); n >= 0 {
		comment = comment[:n]
	}
	s.pos += len(comment)
	if !s.typeComments {
		return tokComment
	}
	text, ok := strings.CutPrefix(strings.TrimLeft(comment[1:], " \t"), "type:")
	if !ok {
		return tokComment
	}
	text = strings.TrimLeft(text, " \t")
	kind := tokTypeComment
	if tag, ok := strings.CutPrefix(text, "ignore"); ok && (tag == "" || tag[0] == '_' || !isNameChar(tag[0])) {
		kind, text = tokTypeIgnore, tag
	} else {
		s.blankLine = false // the grammar wants a newline after a type comment
	}
	s.start = s.pos - len(text)
	s.startCol = s.start - s.lineStart
	return kind
}

func isDigit(c byte) bool     { return c-'0' < 10 }
func isNameStart(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' || c >= utf8.RuneSelf }
func isNameChar(c byte) bool  { return isNameStart(c) || isDigit(c) }

// scanWord scans a name, a keyword, or a string with a prefix.
func (s *scanner) scanWord() tokenKind {
	rest := s.rest()
	var allBits byte
	n := 0
	for ; n < len(rest) && isNameChar(rest[n]); n++ {
		allBits |= rest[n]
	}
	word := rest[:n]
	s.pos += n
	if c := s.peek(); c == '"' || c == '\'' {
		if prefix, ok := parsePrefix(word); ok {
			return s.scanPrefixedString(prefix)
		}
	}
	if allBits >= utf8.RuneSelf && !s.keepTrivia {
		s.checkIdentifier(word)
	}
	return wordKind(word)
}

func (s *scanner) checkIdentifier(word string) {
	for i, r := range wtf8.Runes(word) {
		if r == '_' || ucd.IsXIDStart(r) || i > 0 && ucd.IsXIDContinue(r) {
			continue
		}
		_, size := wtf8.DecodeRune(word[i:])
		s.pos = s.start + i + size
		s.rejectCharacter(r)
	}
}

func (s *scanner) rejectCharacter(r rune) {
	if ucd.IsPrintable(r) {
		s.errorf("invalid character '%c' (U+%04X)", r, r)
	}
	s.errorf("invalid non-printable character U+%04X", r)
}

func (s *scanner) scanDot() tokenKind {
	s.pos++
	if isDigit(s.peek()) {
		s.pos--
		return s.scanDecimal()
	}
	if s.accept('.') {
		if s.accept('.') {
			return tokEllipsis
		}
		s.pos--
	}
	return tokDot
}

func (s *scanner) scanOperator(c byte) tokenKind {
	s.pos++
	kind, following := oneCharOperators[c], s.peek()
	switch kind {
	case tokEOF:
		s.rejectCharacter(rune(c))
	case tokLParen, tokLBracket, tokLBrace:
		s.openBracket(c)
		return kind
	case tokRParen, tokRBracket, tokRBrace:
		s.closeBracket(c)
		return kind
	case tokColon:
		if f := s.fstring(); f != nil && f.atFieldLevel() {
			f.inText, f.inSpec = true, true
			return kind
		}
	}
	switch {
	case following == c && doubled[kind] != 0:
		s.pos++
		kind = doubled[kind]
	case kind == tokMinus && s.accept('>'):
		return tokArrow
	case kind == tokLess && s.accept('>'):
		return tokNotEqual
	}
	if s.peek() == '=' && withEquals[kind] != 0 {
		s.pos++
		kind = withEquals[kind]
	}
	return kind
}

func (s *scanner) openBracket(c byte) {
	if len(s.brackets) >= maxBrackets {
		s.errorf("too many nested parentheses")
	}
	s.brackets = append(s.brackets, bracket{c, s.line, s.startCol})
	if f := s.fstring(); f != nil {
		f.brackets++
	}
}

func (s *scanner) closeBracket(c byte) {
	f := s.fstring()
	if f != nil && f.brackets == 0 && c == '}' {
		s.errorf("%c-string: single '}' is not allowed", f.letter)
	}
	if !s.keepTrivia {
		s.checkBracketMatches(c, f)
	}
	if len(s.brackets) > 0 {
		s.brackets = s.brackets[:len(s.brackets)-1]
	}
	if f == nil {
		return
	}
	if f.brackets == 0 {
		s.errorf("%c-string: unmatched '%c'", f.letter, c)
	}
	if c == '}' && f.atFieldLevel() {
		f.fields--
		f.inText, f.inSpec = true, false
	}
	f.brackets--
}

func (s *scanner) checkBracketMatches(c byte, f *fstring) {
	if len(s.brackets) == 0 {
		s.errorf("unmatched '%c'", c)
	}
	switch open := s.brackets[len(s.brackets)-1]; {
	case open.char == '(' && c == ')', open.char == '[' && c == ']', open.char == '{' && c == '}':
	case open.char == '{' && f != nil && f.atFieldLevel():
		s.errorf("%c-string: unmatched '%c'", f.letter, c)
	case open.line != s.line:
		s.errorf("closing parenthesis '%c' does not match opening parenthesis '%c' on line %d", c, open.char, open.line)
	default:
		s.errorf("closing parenthesis '%c' does not match opening parenthesis '%c'", c, open.char)
	}
}

// errorf aborts with an error at the character that was consumed last.
func (s *scanner) errorf(format string, args ...any) {
	offset := wtf8.RuneCount(s.src[s.lineStart:s.pos])
	s.errorBetween(offset, offset, fmt.Sprintf(format, args...))
}

func (s *scanner) errorBetween(offset, endOffset int, msg string) {
	text, _, _ := strings.Cut(s.src[s.lineStart:], "\n")
	abort(&Error{
		Msg: msg, Filename: s.filename, Text: text, HasText: true,
		Line: s.line, Offset: offset, EndLine: s.line, EndOffset: endOffset,
	})
}

// warnAt issues a warning, and reports whether the caller must raise an error instead.
func (s *scanner) warnAt(line int, msg string) (isError bool) {
	if s.warn == nil {
		return false
	}
	err := s.warn(Warning{Msg: msg, Filename: s.filename, Line: line})
	if err != nil && !errors.Is(err, ErrWarningIsError) {
		abort(foreignError{err})
	}
	return err != nil
}
