package syntax

import "fmt"

// explainTarget rejects the part of e, just parsed, that cannot be a target.
func (p *parser) explainTarget(e Expr, ctx Context) {
	if p.failed() {
		return
	}
	switch bad := invalidTarget(e, ctx); {
	case bad == nil:
	case ctx == Del:
		p.raiseAt(bad, "cannot delete %s", describe(bad))
	default:
		p.raiseAt(bad, "cannot assign to %s", describe(bad))
	}
}

func (p *parser) explainLoopTarget(start int, inComprehension bool) {
	if inComprehension {
		p.reset(start)
		if p.tupleOr((*parser).bitwiseOr); !p.failed() && !p.at(tokIn) {
			p.raise("'in' expected after for-loop variables")
		}
	}
	p.reset(start)
	if e := p.starExpressions(); !p.failed() {
		p.explainLoopVariables(e)
	}
}

// explainLoopVariables is explainTarget for an expression that has swallowed "in iterable".
func (p *parser) explainLoopVariables(e Expr) {
	var parts []Expr
	switch e := e.(type) {
	case *Compare:
		if e.Ops[0] == In {
			parts = []Expr{e.Left}
		}
	case *Starred:
		parts = []Expr{e.Value}
	case *Tuple:
		parts = e.Elts
	case *List:
		parts = e.Elts
	default:
		p.explainTarget(e, Store)
	}
	for _, part := range parts {
		p.explainLoopVariables(part)
	}
}

// explainAssignment finds targets that cannot be annotated, assigned or updated.
func (p *parser) explainAssignment(start int) {
	p.explainAnnotation(start)

	p.reset(start)
	for {
		isYield := p.at(tokYield)
		target := p.assignedValue()
		if !p.eat(tokAssign) {
			break
		}
		if isYield {
			p.raiseAt(target, "assignment to yield expression not possible")
		}
		p.explainTarget(target, Store)
	}

	p.reset(start)
	target := p.starExpressions()
	if _, ok := augmentedOperator(p.tok()); ok {
		if p.advance(); p.try((*parser).assignedValue) != nil {
			p.raiseAt(target, "'%s' is an illegal expression for augmented assignment", describe(target))
		}
	}
}

func (p *parser) explainAnnotation(start int) {
	isAnnotated := func() bool { return p.eat(tokColon) && p.try((*parser).expression) != nil }

	p.reset(start)
	switch target := p.try((*parser).atom).(type) {
	case *List, *Tuple:
		if isAnnotated() {
			p.raiseAt(target, "only single target (not %s) can be annotated", describe(target))
		}
	}

	p.reset(start)
	if first := p.starNamedExpression(); p.eat(tokComma) {
		for p.try((*parser).starNamedExpression) != nil {
			p.eat(tokComma)
		}
		if isAnnotated() {
			p.raiseAt(first, "only single target (not tuple) can be annotated")
		}
	}

	p.reset(start)
	if target := p.expression(); isAnnotated() {
		p.raiseAt(target, "illegal target for annotation")
	}
}

// explainImport finds: import a from b
func (p *parser) explainImport(keyword int) {
	defer p.restore(p.save())
	p.explainMissingImportNames()
	for more := true; more; more = p.eat(tokComma) {
		p.dottedName()
	}
	p.expect(tokFrom)
	if p.dottedName(); !p.failed() {
		p.raiseFrom(p.tokens[keyword], "Did you mean to use 'from ... import ...' instead?")
	}
}

func (p *parser) explainMissingImportNames() {
	if p.at(tokNewline) {
		p.raiseFrom(p.current(), "Expected one or more names after 'import'")
	}
}

func (p *parser) explainImportTarget() {
	start := p.index
	defer p.reset(start)
	if p.eat(tokName) && (p.at(tokComma) || p.at(tokRParen) || p.atEndOfStatement()) {
		return
	}
	p.reset(start)
	if target := p.expression(); !p.failed() {
		p.raiseAt(target, "cannot use %s as import target", describe(target))
	}
}

// explainMissingBlock names the header, unless that is empty.
func (p *parser) explainMissingBlock(keyword int, header string) {
	msg := "expected an indented block"
	if header != "" {
		msg += fmt.Sprintf(" after %s on line %d", header, p.tokens[keyword].Line)
	}
	abort(parseError{p.errorAtToken(IndentationError, p.lastScanned(), msg)})
}

// explainHandler looks at the header of an except clause, in a statement that began with
// except* if wantStar is set.
func (p *parser) explainHandler(wantStar bool) {
	defer p.restore(p.save())
	keyword := p.current()
	p.advance()
	var last Node = keyword
	statement := "except"
	star := p.eat(tokStar)
	if star {
		last, statement = p.previous(), "except*"
	}
	if star && (p.at(tokNewline) || p.at(tokColon)) {
		p.raise("expected one or more exception types")
	}
	if class := p.try((*parser).expression); class != nil {
		p.explainHandlerName(class, statement)
		if p.eat(tokAs) {
			p.identifier()
		}
	}
	if p.at(tokNewline) {
		p.raise("expected ':'")
	}
	if star != wantStar && p.at(tokColon) {
		p.raiseBetween(keyword, last, "cannot have both 'except' and 'except*' on the same 'try'")
	}
}

func (p *parser) explainHandlerName(class Expr, statement string) {
	defer p.restore(p.save())
	if p.eat(tokComma) {
		p.expressions()
		if p.eat(tokAs) && p.atPair(tokName, tokColon) {
			p.raiseFrom(class, "multiple exception types must be parenthesized when using 'as'")
		}
		return
	}
	if !p.eat(tokAs) || p.atPair(tokName, tokColon) {
		return
	}
	target := p.expression()
	p.expect(tokColon)
	if p.block(0, ""); !p.failed() {
		p.raiseAt(target, "cannot use %s statement with %s", statement, describe(target))
	}
}

func (p *parser) explainSecondTypeComment() {
	defer p.restore(p.save())
	if p.eat(tokTypeComment) && p.eat(tokNewline) && p.eat(tokTypeComment) && p.eat(tokNewline) && p.at(tokIndent) {
		p.raise("Cannot have two type comments on def")
	}
}

// explainParameter looks at the next entry of a parameter list.
func (p *parser) explainParameter(list *parameterList) {
	defer p.restore(p.save())
	switch first := p.current(); {
	case list.KwArg != nil:
		const msg = "arguments cannot follow var-keyword argument"
		if p.at(tokStar) || p.at(tokDoubleStar) || p.at(tokSlash) {
			p.raiseAt(first, msg)
		}
		if arg := p.parameter(list, (*parser).expression); !p.failed() {
			p.raiseAt(arg, msg)
		}
	case p.eat(tokSlash):
		p.explainSlash(list, first)
	case p.eat(tokStar):
		p.explainStar(list, first)
	case p.eat(tokDoubleStar):
		if p.parameter(list, (*parser).expression); p.at(tokAssign) {
			p.raiseAtNext("var-keyword argument cannot have default value")
		}
	case list.star == nil && list.PosOnlyArgs == nil && list.Defaults == nil && p.eat(tokLParen):
		for more := true; more; more = p.eat(tokComma) && !p.at(tokRParen) {
			p.parameter(list, (*parser).expression)
		}
		if p.at(tokRParen) && list.closing == tokColon {
			p.raiseBetween(first, p.current(), "Lambda expression parameters cannot be parenthesized")
		} else if p.at(tokRParen) {
			p.raiseBetween(first, p.current(), "Function parameters cannot be parenthesized")
		}
	}
}

func (p *parser) explainSlash(list *parameterList, slash *token) {
	switch {
	case list.star != nil:
		p.raiseAt(slash, "/ must be ahead of *")
	case list.PosOnlyArgs != nil:
		p.raiseAt(slash, "/ may appear only once")
	case list.Args == nil && p.at(tokComma):
		p.raiseAt(slash, "at least one argument must precede /")
	case list.Args != nil && p.at(tokStar):
		p.raiseAtNext("expected comma between / and *")
	}
}

func (p *parser) explainStar(list *parameterList, star *token) {
	if list.star != nil {
		if !p.at(tokComma) {
			p.endParameter(list, p.parameter(list, (*parser).expression))
		}
		if !p.failed() {
			p.raiseAt(star, "* argument may appear only once")
		}
		return
	}
	const bare = "named arguments must follow bare *"
	switch comma := p.eat(tokComma); {
	case p.at(list.closing), comma && p.at(tokDoubleStar):
		if list.closing == tokColon {
			p.raise(bare)
		}
		p.raiseAt(star, bare)
	case comma && p.at(tokTypeComment):
		p.raise("bare * has associated type comment")
	case !comma:
		if p.parameter(list, (*parser).expression); p.at(tokAssign) {
			p.raiseAtNext("var-positional argument cannot have default value")
		}
	}
}

// explainDefault looks at what follows the named parameter arg.
func (p *parser) explainDefault(list *parameterList, arg *Arg) {
	if p.atPair(tokAssign, tokComma) || p.atPair(tokAssign, tokRParen) {
		p.raiseAtNext("expected default value expression")
	}
	if list.star == nil && list.Defaults != nil && (p.at(tokComma) || p.at(list.closing) || p.at(tokTypeComment)) {
		p.raiseAt(arg, "parameter without a default follows parameter with a default")
	}
}

// explainBound rejects the bound that follows a starred type parameter.
func (p *parser) explainBound(kind string) {
	defer p.restore(p.save())
	colon := p.current()
	p.advance()
	switch p.try((*parser).expression).(type) {
	case nil:
	case *Tuple:
		p.raiseFrom(colon, "cannot use constraints with %s", kind)
	default:
		p.raiseFrom(colon, "cannot use bound with %s", kind)
	}
}

func (p *parser) explainPatternTarget(start int) {
	p.reset(start)
	if p.atWord("_") {
		p.raiseAtNext("cannot use '_' as a target")
	}
	if target := p.expression(); !p.failed() {
		p.raiseAt(target, "cannot use %s as pattern target", describe(target))
	}
}

// explainLatePatterns rejects the positional patterns that come next, after a keyword pattern.
func (p *parser) explainLatePatterns() {
	defer p.restore(p.save())
	first := p.pattern()
	if p.failed() {
		return
	}
	last := first
	for p.eat(tokComma) {
		if next := p.pattern(); !p.failed() {
			last = next
		}
	}
	p.raiseBetween(first, last, "positional patterns follow keyword patterns")
}
