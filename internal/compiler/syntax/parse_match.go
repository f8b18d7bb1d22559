package syntax

import "github.com/subpy/subpy/internal/compiler/bytecode"

// match: "match" subject ':' NEWLINE INDENT case+ DEDENT
//
// It returns nil if "match" turns out to be an ordinary name.
func (p *parser) matchStatement() Stmt {
	start := p.index
	p.advance()
	stmt := &Match{Subject: p.tupleOr((*parser).starNamedExpression)}
	if isStarred(stmt.Subject) {
		p.fail()
	}
	if p.explaining && p.at(tokNewline) && p.isLastLineScanned() {
		p.raise("expected ':'")
	}
	if !p.atPair(tokColon, tokNewline) {
		p.reset(start)
		return nil
	}
	p.advance()
	p.indent(start, "'match' statement")
	for more := true; more; more = !p.failed() && !p.eat(tokDedent) {
		stmt.Cases = append(stmt.Cases, p.matchCase())
	}
	p.require(10, "Pattern matching is")
	stmt.Pos = p.blockSpan(start)
	return stmt
}

// isLastLineScanned reports whether the first pass stopped at the next token. Lines such as
// "match(x)" that it got past are valid.
func (p *parser) isLastLineScanned() bool { return p.index == len(p.tokens)-1 }

// case: "case" patterns ['if' named_expression] ':' block
func (p *parser) matchCase() *MatchCase {
	start := p.index
	if !p.atWord("case") {
		p.fail()
		return nil
	}
	p.advance()
	c := &MatchCase{Pattern: p.maybeStarPattern()}
	if p.at(tokComma) {
		patterns := p.patternsAfter(c.Pattern)
		c.Pattern = &MatchSequence{p.spanFrom(start + 1), patterns}
	} else if isStarPattern(c.Pattern) {
		p.fail()
	}
	if p.eat(tokIf) {
		c.Guard = p.namedExpression()
	}
	p.colon()
	c.Body = p.block(start, "'case' statement")
	return c
}

func isStarPattern(pattern Pattern) bool {
	_, ok := pattern.(*MatchStar)
	return ok
}

// patternsAfter parses the rest of a sequence pattern, including any trailing comma.
func (p *parser) patternsAfter(first Pattern) []Pattern {
	patterns := []Pattern{first}
	for p.eat(tokComma) && startsExpression[p.tok()] {
		patterns = append(patterns, p.maybeStarPattern())
	}
	return patterns
}

// maybe_star_pattern: '*' NAME | pattern
func (p *parser) maybeStarPattern() Pattern {
	start := p.index
	if !p.eat(tokStar) {
		return p.pattern()
	}
	name := ""
	if p.atWord("_") {
		p.advance()
	} else {
		name = p.captureTarget()
	}
	return &MatchStar{p.spanFrom(start), name}
}

func (p *parser) captureTarget() string {
	if p.atWord("_") {
		p.fail()
	}
	name := p.identifier()
	if p.at(tokDot) || p.at(tokLParen) || p.at(tokAssign) {
		p.fail()
	}
	return name
}

// pattern: closed_pattern ('|' closed_pattern)* ['as' NAME]
func (p *parser) pattern() Pattern {
	start := p.index
	pattern := p.closedPattern()
	if p.at(tokBar) {
		choices := []Pattern{pattern}
		for p.eat(tokBar) {
			choices = append(choices, p.closedPattern())
		}
		pattern = &MatchOr{p.spanFrom(start), choices}
	}
	if !p.eat(tokAs) {
		return pattern
	}
	target := p.index
	name := p.captureTarget()
	if p.explaining && p.failed() {
		p.explainPatternTarget(target)
		p.fail()
	}
	return &MatchAs{p.spanFrom(start), pattern, name}
}

func (p *parser) closedPattern() Pattern {
	start := p.index
	switch p.tok() {
	case tokName:
		return p.namePattern()
	case tokLParen:
		return p.sequencePattern(tokRParen)
	case tokLBracket:
		return p.sequencePattern(tokRBracket)
	case tokLBrace:
		return p.mappingPattern()
	case tokNone, tokTrue, tokFalse:
		c := p.atom().(*Constant)
		return &MatchSingleton{c.Pos, c.Value}
	}
	value := p.patternLiteral()
	return &MatchValue{p.spanFrom(start), value}
}

// literal: strings | 'None' | 'True' | 'False' | ['-'] NUMBER [('+' | '-') NUMBER]
func (p *parser) patternLiteral() Expr {
	switch p.tok() {
	case tokString, tokFStringStart, tokTStringStart, tokNone, tokTrue, tokFalse:
		return p.atom()
	}
	start := p.index
	negative := p.eat(tokMinus)
	number := p.number()
	var e Expr = number
	if negative {
		e = &UnaryOp{p.spanFrom(start), USub, number}
	}
	if !p.at(tokPlus) && !p.at(tokMinus) {
		return e
	}
	if isImaginary(number) {
		p.raiseAt(number, "real number required in complex literal")
	}
	op := infix[p.tok()].op
	p.advance()
	imaginary := p.number()
	if !p.failed() && !isImaginary(imaginary) {
		p.raiseAt(imaginary, "imaginary number required in complex literal")
	}
	return &BinOp{p.spanFrom(start), e, op, imaginary}
}

func isImaginary(number *Constant) bool {
	_, ok := number.Value.(bytecode.Complex)
	return ok
}

// dotted_value: NAME ('.' NAME)*
func (p *parser) dottedValue() Expr {
	start, outer := p.index, p.beginChain()
	var e Expr = p.name(Load)
	for p.at(tokDot) {
		e = p.attribute(start, e)
		p.link()
	}
	p.endChain(outer)
	return e
}

// namePattern parses a wildcard, capture, value or class pattern.
func (p *parser) namePattern() Pattern {
	start := p.index
	if p.atWord("_") {
		p.advance()
		return &MatchAs{Pos: p.spanFrom(start)}
	}
	value := p.dottedValue()
	if p.at(tokLParen) {
		return p.classPattern(start, value)
	}
	if p.at(tokAssign) {
		p.fail()
	}
	if name, ok := value.(*Name); ok {
		return &MatchAs{Pos: name.Pos, Name: name.ID}
	}
	return &MatchValue{p.spanFrom(start), value}
}

// sequencePattern also parses a pattern in parentheses.
func (p *parser) sequencePattern(closing tokenKind) Pattern {
	start := p.index
	p.advance()
	var patterns []Pattern
	if !p.at(closing) {
		first := p.maybeStarPattern()
		if closing == tokRParen && !p.at(tokComma) {
			if isStarPattern(first) {
				p.fail()
			}
			p.expect(closing)
			return first
		}
		patterns = p.patternsAfter(first)
	}
	p.expect(closing)
	return &MatchSequence{p.spanFrom(start), patterns}
}

// mapping_pattern: '{' [(literal | dotted_value) ':' pattern, ...] ['**' NAME] [','] '}'
func (p *parser) mappingPattern() Pattern {
	start := p.index
	p.advance()
	m := &MatchMapping{}
	for m.Rest == "" && !p.at(tokRBrace) {
		if p.eat(tokDoubleStar) {
			m.Rest = p.captureTarget()
		} else {
			if p.atPair(tokName, tokDot) {
				m.Keys = append(m.Keys, p.dottedValue())
			} else {
				m.Keys = append(m.Keys, p.patternLiteral())
			}
			p.expect(tokColon)
			m.Patterns = append(m.Patterns, p.pattern())
		}
		if !p.eat(tokComma) {
			break
		}
	}
	p.expect(tokRBrace)
	m.Pos = p.spanFrom(start)
	return m
}

// class_pattern: dotted_value '(' [pattern, ...] [NAME '=' pattern, ...] [','] ')'
func (p *parser) classPattern(start int, class Expr) Pattern {
	p.advance()
	m := &MatchClass{Cls: class}
	for !p.at(tokRParen) {
		switch {
		case p.atPair(tokName, tokAssign):
			m.KwdAttrs = append(m.KwdAttrs, p.identifier())
			p.advance()
			m.KwdPatterns = append(m.KwdPatterns, p.pattern())
		case m.KwdAttrs == nil:
			m.Patterns = append(m.Patterns, p.pattern())
		default:
			if p.explaining {
				p.explainLatePatterns()
			}
			p.fail()
		}
		if !p.eat(tokComma) {
			break
		}
	}
	p.expect(tokRParen)
	m.Pos = p.spanFrom(start)
	return m
}
