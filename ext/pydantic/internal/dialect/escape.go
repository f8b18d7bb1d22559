package dialect

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	incompleteEscape = "incomplete escape sequence, reached end of pattern prematurely"
	needsUnicode     = "Unicode not allowed here"
)

type escapeKind uint8

const (
	literalEscape escapeKind = iota
	byteEscape               // \xHH, which is a byte unless the pattern is aware of Unicode
	classEscape
	assertionEscape
)

// An escape is what a backslash starts.
type escape struct {
	kind      escapeKind
	literal   rune
	class     class
	assertion assertion
}

func (p *parser) escape(start int) escape {
	r := p.next()
	if i := strings.IndexRune("aftnrv", r); i >= 0 {
		return escape{literal: rune("\a\f\t\n\r\v"[i])}
	}
	switch r {
	case end:
		p.fail(start, incompleteEscape)
	case 'x', 'u', 'U':
		return p.hexadecimal(r)
	case 'd', 's', 'w':
		return escape{kind: classEscape, class: perlClass(r, p.flags&unicodeAware != 0)}
	case 'D', 'S', 'W':
		return escape{kind: classEscape, class: perlClass(unicode.ToLower(r), p.flags&unicodeAware != 0).negated()}
	case 'p', 'P':
		return escape{kind: classEscape, class: p.property(start, r == 'P')}
	case 'A':
		return escape{kind: assertionEscape, assertion: textStart}
	case 'z':
		return escape{kind: assertionEscape, assertion: textEnd}
	case 'b':
		return p.ofWords(p.boundary(start))
	case 'B':
		return p.ofWords(noBoundary)
	case '<':
		return p.ofWords(wordStart)
	case '>':
		return p.ofWords(wordEnd)
	}
	if '0' <= r && r <= '9' {
		p.fail(start, "backreferences are not supported")
	} else if r > unicode.MaxASCII || unicode.IsLetter(r) {
		p.fail(start, "unrecognized escape sequence")
	}
	return escape{literal: r}
}

func (p *parser) ofWords(a assertion) escape {
	if p.flags&unicodeAware == 0 {
		a |= asciiWords
	}
	return escape{kind: assertionEscape, assertion: a}
}

// boundary reads any name after \b.
func (p *parser) boundary(start int) assertion {
	brace := p.at
	if !p.accept("{") {
		return boundary
	}
	if p.skipComments() == end {
		p.fail(start, "found either the beginning of a special word boundary or a bounded repetition on a \\b with an opening brace, but no closing brace")
		return boundary
	}
	first := p.at
	name := p.takeWhile(func(r rune) bool { return r == '-' || r <= unicode.MaxASCII && unicode.IsLetter(r) })
	i := slices.Index([]string{"start", "end", "start-half", "end-half"}, name)
	switch {
	case name == "": // it is a repetition
		p.at = brace
		return boundary
	case !p.accept("}"):
		p.fail(brace, "special word boundary assertion is either unclosed or contains an invalid character")
	case i < 0:
		p.failAt("unrecognized special word boundary assertion, valid choices are: start, end, start-half or end-half", span{first, p.at - 1})
	}
	return wordStart + assertion(max(i, 0))
}

func (p *parser) hexadecimal(letter rune) (e escape) {
	count := 2 << strings.IndexRune("xuU", letter)
	p.skipComments()
	brace := p.at
	isBraced := p.accept("{")
	first := p.at
	digits := p.takeWhile(func(r rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, r) && (isBraced || p.at-first < count) })
	n, err := strconv.ParseUint(digits, 16, 31)
	switch isWhole := isBraced && p.accept("}") || !isBraced && len(digits) == count; {
	case !isWhole && p.peek() != end:
		p.fail(p.at, "invalid hexadecimal digit")
	case !isWhole && isBraced && digits != "":
		p.fail(brace, incompleteEscape)
	case !isWhole:
		p.fail(p.at, incompleteEscape)
	case digits == "":
		p.fail(brace, "hexadecimal literal empty")
	case err != nil || !utf8.ValidRune(rune(n)):
		p.failAt("hexadecimal literal is not a Unicode scalar value", span{first, first + len(digits)})
	case letter == 'x' && !isBraced:
		e.kind = byteEscape
	}
	e.literal = rune(n)
	return e
}

func (p *parser) property(start int, isNegated bool) class {
	p.skipComments()
	r := p.next()
	query := string(r)
	switch r {
	case '\\':
		p.fail(p.at-1, "invalid Unicode character class")
	case '{':
		query = p.takeWhile(func(r rune) bool { return r != '}' })
		r = p.next()
	}
	if name, value, isUnequal := strings.Cut(query, "!="); isUnequal {
		query, isNegated = name+"="+value, !isNegated
	}
	c, complaint := property(query)
	switch {
	case r == end:
		p.fail(p.at, incompleteEscape)
	case p.flags&unicodeAware == 0:
		p.failLater(start, needsUnicode)
	case complaint != "":
		p.failLater(start, complaint)
	}
	return p.foldAndNegate(c, isNegated)
}

func (p *parser) foldAndNegate(c class, isNegated bool) class {
	if c = p.fold(c); isNegated {
		return c.negated()
	}
	return c
}
