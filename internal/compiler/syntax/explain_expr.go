package syntax

import "github.com/subpy/subpy/internal/compiler/bytecode"

// An explain method looks for particular mistakes, and aborts if it finds one. If it is given a
// token index it starts there and may stop anywhere; otherwise it leaves the parser as it found it.

// describe names the kind of an expression in messages.
func describe(e Expr) string {
	switch e := e.(type) {
	case *Attribute:
		return "attribute"
	case *Subscript:
		return "subscript"
	case *Starred:
		return "starred"
	case *Name:
		return "name"
	case *List:
		return "list"
	case *Tuple:
		return "tuple"
	case *Lambda:
		return "lambda"
	case *Call:
		return "function call"
	case *GeneratorExp:
		return "generator expression"
	case *Yield, *YieldFrom:
		return "yield expression"
	case *Await:
		return "await expression"
	case *ListComp:
		return "list comprehension"
	case *SetComp:
		return "set comprehension"
	case *DictComp:
		return "dict comprehension"
	case *Dict:
		return "dict literal"
	case *Set:
		return "set display"
	case *JoinedStr:
		return "f-string expression"
	case *TemplateStr:
		return "t-string expression"
	case *Compare:
		return "comparison"
	case *IfExp:
		return "conditional expression"
	case *NamedExpr:
		return "named expression"
	case *Constant:
		switch e.Value.(type) {
		case bytecode.None, bytecode.Bool:
			return Unparse(e)
		case bytecode.Ellipsis:
			return "ellipsis"
		}
		return "literal"
	}
	return "expression"
}

func (p *parser) explainedExpression() Expr {
	if p.explaining {
		p.nest()
		p.explainExpression()
		p.nesting--
	}
	return p.conditional()
}

// plainExpression parses an expression without looking for mistakes in it.
func (p *parser) plainExpression() Expr {
	p.explaining = false
	e := p.conditional()
	p.explaining = true
	return e
}

func (p *parser) explainExpression() {
	start := p.index
	for _, explain := range [...]func(*parser){
		(*parser).explainStrayQuotes, (*parser).explainMissingComma, (*parser).explainConditional, (*parser).explainPrintStatement,
	} {
		explain(p)
		p.reset(start)
	}
}

// explainStrayQuotes finds: "a "b" c"
func (p *parser) explainStrayQuotes() {
	if !p.eat(tokString) {
		return
	}
	var first, last Expr
	for !p.at(tokString) {
		if last = p.try((*parser).plainExpression); last == nil {
			return
		}
		if first == nil {
			first = last
		}
	}
	if first != nil {
		p.raiseBetween(first, last, "invalid syntax. Is this intended to be part of the string?")
	}
}

func isLegacyStatement(e Expr) bool {
	name, ok := e.(*Name)
	return ok && (name.ID == "print" || name.ID == "exec")
}

// explainMissingComma finds: (a b)
func (p *parser) explainMissingComma() {
	if p.atPair(tokName, tokString) || p.atWord("_") || p.atWord("case") || p.atWord("match") || p.atWord("type") {
		return
	}
	first := p.disjunction()
	if second := p.try((*parser).plainExpression); second != nil && !isLegacyStatement(first) && p.previous().nested {
		p.raiseBetween(first, second, "invalid syntax. Perhaps you forgot a comma?")
	}
}

// explainConditional finds a missing else, or a statement in place of an operand.
func (p *parser) explainConditional() {
	if p.eat(tokPass) || p.eat(tokBreak) || p.eat(tokContinue) {
		keyword := p.previous()
		p.expect(tokIf)
		p.disjunction()
		p.expect(tokElse)
		p.nest()
		p.simpleStatement()
		p.nesting--
		if !p.failed() {
			p.raiseAt(keyword, "expected expression before 'if', but statement is given")
		}
		return
	}
	body := p.disjunction()
	p.expect(tokIf)
	switch test := p.disjunction(); {
	case p.failed(), p.at(tokColon):
	case !p.eat(tokElse):
		p.raiseBetween(body, test, "expected 'else' after 'if' expression")
	case p.try((*parser).expression) == nil:
		p.raiseAtNext("expected expression after 'else', but statement is given")
	}
}

// explainPrintStatement finds: print x
func (p *parser) explainPrintStatement() {
	name := p.name(Load)
	if p.at(tokLParen) {
		return
	}
	if values := p.try((*parser).starExpressions); values != nil && isLegacyStatement(name) {
		p.raiseBetween(name, values, "Missing parentheses in call to '%s'. Did you mean %s(...)?", name.ID, name.ID)
	}
}

// explainLambdaInField finds a lambda whose colon has begun a format specifier.
func (p *parser) explainLambdaInField(lambda int) {
	switch p.tok() {
	case tokFStringMiddle:
		p.raiseBetween(p.tokens[lambda], p.previous(), "f-string: lambda expressions are not allowed without parentheses")
	case tokTStringMiddle:
		p.raiseBetween(p.tokens[lambda], p.previous(), "t-string: lambda expressions are not allowed without parentheses")
	}
}

func (p *parser) explainNotAfterOperator() {
	if !p.at(tokNot) {
		return
	}
	defer p.restore(p.save())
	if e := p.unary(Not); !p.failed() {
		p.raiseAt(e, "'not' after an operator must be parenthesized")
	}
}

const mistakenAssignment = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?"

// explainNamedExpression finds ':=' after something other than a name, and '=' in place of '=='.
func (p *parser) explainNamedExpression() {
	if p.failed() {
		return
	}
	start := p.index
	defer p.reset(start)
	if target := p.expression(); p.eat(tokWalrus) && p.try((*parser).expression) != nil {
		p.raiseAt(target, "cannot use assignment expressions with %s", describe(target))
	}
	p.reset(start)
	if p.atDisplayOrSingleton() {
		return
	}
	target := p.bitwiseOr()
	isName := p.index == start+1 && p.tokens[start].kind == tokName
	p.expect(tokAssign)
	switch value := p.bitwiseOr(); {
	case p.failed(), p.at(tokAssign), p.at(tokWalrus):
	case isName:
		p.raiseBetween(target, value, mistakenAssignment)
	default:
		p.raiseAt(target, "cannot assign to %s here. Maybe you meant '==' instead of '='?", describe(target))
	}
}

// atDisplayOrSingleton reports whether a list, tuple, generator, True, False or None comes next.
func (p *parser) atDisplayOrSingleton() bool {
	if !p.at(tokLParen) && !p.at(tokLBracket) {
		return p.at(tokTrue) || p.at(tokFalse) || p.at(tokNone)
	}
	defer p.restore(p.save())
	open := p.current()
	switch e := p.memoized(ruleAtom, (*parser).atom).(type) {
	case *List, *Tuple, *GeneratorExp:
		return e.Position().Line == open.Line && e.Position().Col == open.Col
	}
	return false
}

func (p *parser) explainUnpacking() {
	defer p.restore(p.save())
	star := p.current()
	p.advance()
	if p.try((*parser).expression) == nil {
		p.raise("Invalid star expression")
	}
	if value := p.expressionAfter(tokAssign); value != nil && !p.failed() {
		p.raiseBetween(star, value, "cannot assign to iterable argument unpacking")
	}
}

// explainDisplay finds misplaced stars and comprehensions in the brackets that open at start.
func (p *parser) explainDisplay(start int) {
	p.reset(start)
	p.explainComprehension()
	open := p.tok()
	p.advance()
	switch first := p.current(); {
	case open == tokLParen && p.at(tokStar):
		if e := p.unpacking(); p.at(tokRParen) {
			p.raiseAt(e, "cannot use starred expression here")
		}
	case open == tokLParen && p.eat(tokDoubleStar):
		if p.expression(); p.at(tokRParen) {
			p.raiseAt(first, "cannot use double starred expression here")
		}
	case open == tokLBrace && p.eat(tokDoubleStar):
		p.bitwiseOr()
		if p.comprehensions(); p.at(tokRBrace) {
			p.raiseAt(first, "dict unpacking cannot be used in dict comprehension")
		}
	}
}

// explainComprehension finds a star or a bare tuple before "for", if a bracket comes next.
func (p *parser) explainComprehension() {
	open := p.tok()
	if open != tokLParen && open != tokLBracket && open != tokLBrace {
		return
	}
	defer p.restore(p.save())
	p.advance()
	start := p.index
	if p.at(tokStar) {
		e := p.unpacking()
		if p.comprehensions(); !p.failed() {
			p.raiseAt(e, "iterable unpacking cannot be used in comprehension")
		}
	}
	if open == tokLParen {
		return
	}
	p.reset(start)
	first := p.starNamedExpression()
	if !p.at(tokComma) {
		return
	}
	var last Node = p.current()
	if elts := p.listAfter(first, (*parser).starNamedExpression); len(elts) > 1 {
		last = elts[len(elts)-1]
	}
	if p.comprehensions(); !p.failed() {
		p.raiseBetween(first, last, "did you forget parentheses around the comprehension target?")
	}
}

// explainKeyword looks at one argument.
func (p *parser) explainKeyword() {
	defer p.restore(p.save())
	switch first := p.current(); {
	case p.atPair(tokTrue, tokAssign), p.atPair(tokFalse, tokAssign), p.atPair(tokNone, tokAssign):
		p.raiseBetween(first, p.tokens[p.index+1], "cannot assign to %s", p.text(first))
	case p.atPair(tokName, tokAssign):
		p.reset(p.index + 2)
		equals := p.previous()
		if p.at(tokComma) || p.at(tokRParen) {
			p.raiseBetween(first, equals, "expected argument value expression")
		}
		p.expression()
		if p.comprehensions(); !p.failed() {
			p.raiseBetween(first, equals, mistakenAssignment)
		}
	case p.eat(tokDoubleStar):
		p.expression()
		if value := p.expressionAfter(tokAssign); value != nil && !p.failed() {
			p.raiseBetween(first, value, "cannot assign to keyword argument unpacking")
		}
	default:
		if e := p.expression(); p.at(tokAssign) {
			p.raiseBetween(e, p.current(), `expression cannot contain assignment, perhaps you meant "=="?`)
		}
	}
}

// longestArguments parses as many arguments as it can, and reports whether there were any.
func (p *parser) longestArguments() (argumentList, bool) {
	var list argumentList
	for end, more := p.index, true; more; more = p.eat(tokComma) {
		if p.argument(&list); p.backtrack(end) {
			break
		}
		end = p.index
	}
	return list, list.args != nil || list.keywords != nil
}

// explainArguments finds arguments in the wrong order, and generators that need parentheses.
func (p *parser) explainArguments(start int) {
	p.reset(start)
	list, ok := p.longestArguments()
	if !ok {
		return
	}
	if list.keywords == nil && p.atComprehension() {
		p.explainBareGenerator(list.args[len(list.args)-1], len(list.args) == 1)
		return
	}
	if list.keywords == nil && !p.at(tokComma) {
		return
	}
	if p.atComprehension() && len(list.args) > 1 {
		p.explainBareGenerator(list.args[len(list.args)-1], false)
	}
	if !p.eat(tokComma) {
		return
	}
	comma, rest := p.previous(), p.index
	if p.at(tokStar) && list.keywords != nil {
		for more := true; more; more = p.atPair(tokComma, tokStar) && p.eat(tokComma) {
			p.unpacking()
		}
		p.raiseFrom(comma, "iterable argument unpacking follows keyword argument unpacking")
	}
	if e := p.expression(); !p.failed() {
		p.explainBareGenerator(e, false)
	}
	p.reset(rest)
	switch _, ok := p.longestArguments(); {
	case ok && list.unpacked:
		p.raise("positional argument follows keyword argument unpacking")
	case ok:
		p.raise("positional argument follows keyword argument")
	}
}

// explainBareGenerator looks at the clauses after element. The first argument is at fault only
// if another follows.
func (p *parser) explainBareGenerator(element Expr, isFirst bool) {
	defer p.restore(p.save())
	clauses := p.comprehensions()
	if p.failed() || isFirst && (isStarred(element) || !p.eat(tokComma)) {
		return
	}
	if isFirst {
		p.longestArguments()
	}
	clause := clauses[len(clauses)-1]
	last := clause.Iter
	if n := len(clause.Ifs); n > 0 {
		last = clause.Ifs[n-1]
	}
	p.raiseBetween(element, last, "Generator expression must be parenthesized")
}

func (p *parser) explainMixedTemplate(before Expr) {
	defer p.restore(p.save())
	if after := p.stringLiteral(); !p.failed() {
		p.raiseBetween(before, after, "cannot mix t-string literals with string or bytes literals")
	}
}

// explainField looks at the expression of a replacement field, and at what follows it.
func (p *parser) explainField(letter rune) {
	defer p.restore(p.save())
	switch p.tok() {
	case tokAssign, tokBang, tokColon, tokRBrace:
		p.raiseAtNext("%c-string: valid expression required before '%s'", letter, p.text(p.current()))
	}
	if p.try((*parser).assignedValue) == nil {
		p.raiseAtNext("%c-string: expecting a valid expression after '{'", letter)
	}
	switch showSource := p.eat(tokAssign); {
	case p.at(tokBang), p.at(tokColon), p.at(tokRBrace):
	case showSource:
		p.raiseAtNext("%c-string: expecting '!', or ':', or '}'", letter)
	default:
		p.raiseAtNext("%c-string: expecting '=', or '!', or ':', or '}'", letter)
	}
}

func (p *parser) explainConversion(letter rune) {
	if p.at(tokColon) || p.at(tokRBrace) {
		p.raiseAtNext("%c-string: missing conversion character", letter)
	}
	if !p.at(tokName) {
		p.raiseAtNext("%c-string: invalid conversion character", letter)
	}
}

func (p *parser) explainFieldEnd(letter rune, hasSpec bool) {
	if hasSpec {
		p.raiseAtNext("%c-string: expecting '}', or format specs", letter)
	}
	p.raiseAtNext("%c-string: expecting ':' or '}'", letter)
}
