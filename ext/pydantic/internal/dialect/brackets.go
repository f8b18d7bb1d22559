package dialect

import (
	"strings"
	"unicode"
)

// brackets reads a class from after its opening bracket. Its operators group from the left.
func (p *parser) brackets(start int) class {
	p.depth++
	defer func() { p.depth-- }()
	p.limitNesting(start, p.depth)
	p.skipComments()
	isNegated := p.accept("^")
	var c class
	for p.skipComments() == '-' {
		c = class{p.next(), '-'}
	}
	if c == nil && p.accept("]") {
		c = class{']', ']'}
	}
	opening := span{start, p.at}
	for c = p.members(c); !p.accept("]"); p.spend(len(c) / 8) {
		switch {
		case p.accept("&&"):
			c = c.intersect(p.members(nil))
		case p.accept("--"):
			c = c.without(p.members(nil))
		case p.accept("~~"):
			other := p.members(nil)
			c = c.union(other).without(c.intersect(other))
		default:
			p.failAt("unclosed character class", opening)
			return nil
		}
	}
	if isNegated {
		return c.negated()
	}
	return c
}

// members adds to c what comes before the next operator or closing bracket.
func (p *parser) members(c class) class {
	for r := p.skipComments(); r != end && r != ']'; r = p.skipComments() {
		if (r == '&' || r == '-' || r == '~') && strings.HasPrefix(p.text[p.at+1:], string(r)) {
			break
		}
		member := p.member()
		c = append(c, member...)
		p.spend(1 + len(member)/8)
	}
	return p.fold(c.merged())
}

func (p *parser) member() class {
	start := p.at
	if p.accept("[") {
		if c, ok := p.namedClass(); ok {
			return c
		}
		return p.brackets(start)
	}
	first, firstSpan := p.primitive()
	if p.skipComments() == end {
		return nil
	}
	if p.peek() != '-' || strings.HasPrefix(p.text[p.at:], "-]") || strings.HasPrefix(p.text[p.at:], "--") {
		switch first.kind {
		case assertionEscape:
			p.failAt("invalid escape sequence found in character class", firstSpan)
		case classEscape:
			return first.class
		}
		return class{first.literal, first.literal}
	}
	if p.next(); p.skipComments() == end {
		return nil
	}
	const notLiteral = "invalid range boundary, must be a literal"
	last, lastSpan := p.primitive()
	switch {
	case first.kind >= classEscape:
		p.failAt(notLiteral, firstSpan)
	case last.kind >= classEscape:
		p.failAt(notLiteral, lastSpan)
	case first.literal > last.literal:
		p.fail(start, "invalid character class range, the start must be <= the end")
	default:
		return class{first.literal, last.literal}
	}
	return nil
}

// primitive reads one character or escape.
func (p *parser) primitive() (e escape, _ span) {
	start := p.at
	if e.literal = p.next(); e.literal == '\\' {
		e = p.escape(start)
	}
	if e.kind == literalEscape && e.literal > unicode.MaxASCII && p.flags&unicodeAware == 0 {
		p.failLater(start, needsUnicode)
	}
	return e, span{start, p.at}
}

// namedClass reads the rest of [:name:] or [:^name:], if that is what follows a bracket.
func (p *parser) namedClass() (class, bool) {
	start := p.at
	if p.accept(":") {
		isNegated := p.accept("^")
		if ranges, ok := asciiClasses[p.takeWhile(unicode.IsLower)]; ok && p.accept(":]") {
			return p.foldAndNegate(class(ranges), isNegated), true
		}
	}
	p.at = start
	return nil, false
}
