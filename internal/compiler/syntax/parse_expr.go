package syntax

import "github.com/subpy/subpy/internal/compiler/bytecode"

// startsExpression marks the tokens that can begin an expression, starred or not.
var startsExpression = [numTokenKinds]bool{
	tokName: true, tokNumber: true, tokString: true, tokFStringStart: true, tokTStringStart: true,
	tokLParen: true, tokLBracket: true, tokLBrace: true, tokPlus: true, tokMinus: true, tokTilde: true,
	tokStar: true, tokEllipsis: true, tokNone: true, tokTrue: true, tokFalse: true,
	tokNot: true, tokLambda: true, tokAwait: true,
}

// atExpression reports whether an optional expression is worth trying. The second pass always
// tries, since some mistakes begin with other tokens.
func (p *parser) atExpression() bool { return startsExpression[p.tok()] || p.explaining && !p.failed() }

// optional parses rule if it is there.
func (p *parser) optional(rule func(*parser) Expr) Expr {
	if !p.atExpression() {
		return nil
	}
	start := p.index
	if e := rule(p); !p.dropSuffix(start) {
		return e
	}
	return nil
}

// listAfter parses the rest of a comma-separated list, including any trailing comma.
func (p *parser) listAfter(first Expr, element func(*parser) Expr) []Expr {
	if !p.at(tokComma) {
		return []Expr{first}
	}
	list := append(make([]Expr, 0, 4), first)
	for p.eat(tokComma) {
		e := p.optional(element)
		if e == nil {
			break
		}
		list = append(list, e)
	}
	return list
}

// tupleOr parses one element, or a tuple of them without parentheses.
func (p *parser) tupleOr(element func(*parser) Expr) Expr {
	start := p.index
	first := element(p)
	if !p.at(tokComma) {
		return first
	}
	elts := p.listAfter(first, element)
	return &Tuple{Pos: p.spanFrom(start), Elts: elts}
}

func (p *parser) expressions() Expr     { return p.tupleOr((*parser).expression) }
func (p *parser) starExpressions() Expr { return p.tupleOr((*parser).starExpression) }

// assignedValue: yield_expression | star_expressions
func (p *parser) assignedValue() Expr {
	if p.at(tokYield) {
		return p.yield()
	}
	return p.starExpressions()
}

// yield_expression: 'yield' 'from' expression | 'yield' [star_expressions]
func (p *parser) yield() Expr {
	start := p.index
	p.advance()
	if p.eat(tokFrom) {
		if value := p.expression(); !p.dropSuffix(start + 1) {
			return &YieldFrom{p.spanFrom(start), value}
		}
	}
	value := p.optional((*parser).starExpressions)
	return &Yield{p.spanFrom(start), value}
}

// starred parses '*' operand.
func (p *parser) starred(operand func(*parser) Expr) Expr {
	start := p.index
	p.expect(tokStar)
	value := operand(p)
	return &Starred{Pos: p.spanFrom(start), Value: value}
}

// star_expression: '*' bitwise_or | expression
func (p *parser) starExpression() Expr {
	if p.at(tokStar) {
		return p.starred((*parser).bitwiseOr)
	}
	return p.expression()
}

// star_named_expression: '*' bitwise_or | named_expression
func (p *parser) starNamedExpression() Expr {
	if p.at(tokStar) {
		return p.starred((*parser).bitwiseOr)
	}
	return p.namedExpression()
}

// named_expression: NAME ':=' expression | expression
func (p *parser) namedExpression() Expr {
	if p.explaining && !p.atPair(tokName, tokWalrus) {
		p.explainNamedExpression()
	}
	return p.walrusOrExpression()
}

// walrusOrExpression is namedExpression where a following '=' is not a mistaken '=='.
func (p *parser) walrusOrExpression() Expr {
	if !p.atPair(tokName, tokWalrus) {
		e := p.expression()
		if p.at(tokWalrus) {
			p.fail()
		}
		return e
	}
	start := p.index
	target := p.name(Store)
	p.advance()
	value := p.expression()
	p.require(8, "Assignment expressions are")
	return &NamedExpr{p.spanFrom(start), target, value}
}

// expression: disjunction ['if' disjunction 'else' expression] | lambda
func (p *parser) expression() Expr {
	if p.memo != nil {
		return p.memoized(ruleExpression, (*parser).explainedExpression)
	}
	return p.conditional()
}

func (p *parser) conditional() Expr {
	p.nest()
	start := p.index
	var e Expr
	if p.at(tokLambda) {
		e = p.lambda()
	} else if e = p.disjunction(); p.at(tokIf) {
		suffix := p.index
		p.advance()
		test := p.disjunction()
		p.expect(tokElse)
		if orElse := p.expression(); !p.dropSuffix(suffix) {
			e = &IfExp{p.spanFrom(start), test, e, orElse}
		}
	}
	p.nesting--
	return e
}

// lambda: 'lambda' parameters ':' expression
func (p *parser) lambda() Expr {
	start := p.index
	p.advance()
	args := p.parameters(tokColon)
	p.expect(tokColon)
	if p.explaining {
		p.explainLambdaInField(start)
	}
	body := p.expression()
	return &Lambda{p.spanFrom(start), args, body}
}

// precedence orders the operators, from the loosest to the tightest.
type precedence uint8

const (
	precNone precedence = iota
	precTuple
	precTest // if-else and lambda
	precOr
	precAnd
	precNot
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precTerm
	precFactor
	precPower
	precAwait
	precAtom
)

// infix describes the tokens that can follow an operand, other than '**'.
var infix = [numTokenKinds]struct {
	prec precedence
	op   Operator
}{
	tokOr: {prec: precOr}, tokAnd: {prec: precAnd},
	tokEqual: {prec: precCompare}, tokNotEqual: {prec: precCompare}, tokLess: {prec: precCompare},
	tokLessEqual: {prec: precCompare}, tokGreater: {prec: precCompare}, tokGreaterEqual: {prec: precCompare},
	tokIn: {prec: precCompare}, tokNot: {prec: precCompare}, tokIs: {prec: precCompare},
	tokBar: {precBitOr, BitOr}, tokCaret: {precBitXor, BitXor}, tokAmper: {precBitAnd, BitAnd},
	tokLShift: {precShift, LShift}, tokRShift: {precShift, RShift},
	tokPlus: {precSum, Add}, tokMinus: {precSum, Sub},
	tokStar: {precTerm, Mult}, tokSlash: {precTerm, Div}, tokDoubleSlash: {precTerm, FloorDiv},
	tokPercent: {precTerm, Modulo}, tokAt: {precTerm, MatMult},
}

func (p *parser) disjunction() Expr {
	if p.memo != nil {
		return p.memoized(ruleDisjunction, func(p *parser) Expr { return p.operation(precOr) })
	}
	return p.operation(precOr)
}

func (p *parser) bitwiseOr() Expr { return p.operation(precBitOr) }

// operation parses an expression whose operators bind at least as tightly as lowest.
func (p *parser) operation(lowest precedence) Expr {
	start, outer := p.index, p.beginChain()
	var left Expr
	highest := precTerm
	if lowest <= precNot && p.at(tokNot) {
		left, highest = p.unary(Not), precAnd
	} else {
		left = p.factor()
	}
	for {
		prec := infix[p.tok()].prec
		if prec < lowest || prec > highest {
			break
		}
		// Tighter operators go to the right operand. One that is left over has failed there.
		highest = prec
		if prec > precCompare {
			suffix := p.index
			if e := p.binary(start, left); !p.dropSuffix(suffix) {
				left = e
				continue
			}
		} else if prec == precCompare {
			left = p.comparison(start, left)
		} else {
			left = p.boolean(start, left)
		}
		highest--
	}
	p.endChain(outer)
	return left
}

func (p *parser) binary(start int, left Expr) Expr {
	operator := infix[p.tok()]
	p.advance()
	if p.explaining && operator.prec >= precSum {
		p.explainNotAfterOperator()
	}
	right := p.operation(operator.prec + 1)
	if operator.op == MatMult {
		p.require(5, "The '@' operator is")
	}
	p.link()
	return &BinOp{p.spanFrom(start), left, operator.op, right}
}

func (p *parser) boolean(start int, first Expr) Expr {
	kind := p.tok()
	values := append(make([]Expr, 0, 2), first)
	for p.eat(kind) {
		suffix := p.index - 1
		value := p.operation(infix[kind].prec + 1)
		if p.dropSuffix(suffix) {
			break
		}
		values = append(values, value)
	}
	switch {
	case len(values) == 1:
		return first
	case kind == tokOr:
		return &BoolOp{p.spanFrom(start), Or, values}
	}
	return &BoolOp{p.spanFrom(start), And, values}
}

func (p *parser) comparison(start int, left Expr) Expr {
	e := &Compare{Left: left}
	for infix[p.tok()].prec == precCompare {
		suffix := p.index
		op := p.comparisonOperator()
		right := p.bitwiseOr()
		if p.dropSuffix(suffix) {
			break
		}
		e.Ops, e.Comparators = append(e.Ops, op), append(e.Comparators, right)
	}
	if len(e.Ops) == 0 {
		return left
	}
	e.Pos = p.spanFrom(start)
	return e
}

func (p *parser) comparisonOperator() CmpOperator {
	t := p.current()
	p.advance()
	switch t.kind {
	case tokEqual:
		return Eq
	case tokLess:
		return Lt
	case tokLessEqual:
		return LtE
	case tokGreater:
		return Gt
	case tokGreaterEqual:
		return GtE
	case tokIn:
		return In
	case tokNot:
		p.expect(tokIn)
		return NotIn
	case tokIs:
		if p.eat(tokNot) {
			return IsNot
		}
		return Is
	}
	if diamond := p.text(t) == "<>"; diamond && !p.opts.BarryAsFLUFL {
		p.fail()
	} else if !diamond && p.opts.BarryAsFLUFL {
		p.raise("with Barry as BDFL, use '<>' instead of '!='")
	}
	return NotEq
}

func (p *parser) unary(op UnaryOperator) Expr {
	p.nest()
	start := p.index
	p.advance()
	var operand Expr
	if op == Not {
		operand = p.operation(precNot)
	} else {
		if p.explaining {
			p.explainNotAfterOperator()
		}
		operand = p.factor()
	}
	p.nesting--
	return &UnaryOp{p.spanFrom(start), op, operand}
}

// factor: ('+' | '-' | '~') factor | ['await'] primary ['**' factor]
func (p *parser) factor() Expr {
	start := p.index
	var e Expr
	switch p.tok() {
	case tokPlus:
		return p.unary(UAdd)
	case tokMinus:
		return p.unary(USub)
	case tokTilde:
		return p.unary(Invert)
	case tokAwait:
		p.advance()
		value := p.primary()
		p.require(5, "Await expressions are")
		e = &Await{p.spanFrom(start), value}
	default:
		e = p.primary()
	}
	if p.eat(tokDoubleStar) {
		p.nest()
		suffix := p.index - 1
		if exponent := p.factor(); !p.dropSuffix(suffix) {
			e = &BinOp{p.spanFrom(start), e, Pow, exponent}
		}
		p.nesting--
	}
	return e
}

// primary: atom ('.' NAME | '(' arguments ')' | '[' slices ']')*
func (p *parser) primary() Expr {
	if p.memo != nil {
		return p.memoized(rulePrimary, (*parser).atomWithTrailers)
	}
	return p.atomWithTrailers()
}

func (p *parser) atomWithTrailers() Expr {
	start, outer := p.index, p.beginChain()
	e := p.atom()
	for {
		suffix := p.index
		longer := p.trailer(start, e)
		if longer == nil || p.dropSuffix(suffix) {
			break
		}
		e = longer
		p.link()
	}
	p.endChain(outer)
	return e
}

func (p *parser) trailer(start int, e Expr) Expr {
	if p.explaining {
		p.explainComprehension()
	}
	switch p.tok() {
	case tokDot:
		return p.attribute(start, e)
	case tokLParen:
		args, keywords := p.arguments(true)
		return p.calls.add(Call{p.spanFrom(start), e, args, keywords})
	case tokLBracket:
		p.advance()
		index := p.slices()
		p.expect(tokRBracket)
		return &Subscript{Pos: p.spanFrom(start), Value: e, Slice: index}
	}
	return nil
}

func (p *parser) attribute(start int, value Expr) Expr {
	p.advance()
	name := p.identifier()
	return p.attributes.add(Attribute{Pos: p.spanFrom(start), Value: value, Attr: name})
}

// slices: slice | (slice | '*' expression), ...
func (p *parser) slices() Expr {
	start := p.index
	e := p.slice()
	if _, starred := e.(*Starred); !starred && !p.at(tokComma) {
		return e
	}
	elts := []Expr{e}
	for p.eat(tokComma) && !p.at(tokRBracket) {
		elts = append(elts, p.slice())
	}
	return &Tuple{Pos: p.spanFrom(start), Elts: elts}
}

// slice: [expression] ':' [expression] [':' [expression]] | named_expression
func (p *parser) slice() Expr {
	start := p.index
	var lower Expr
	switch {
	case p.at(tokStar):
		return p.unpacking()
	case p.atPair(tokName, tokWalrus), p.failed():
		return p.namedExpression()
	case !p.at(tokColon):
		if lower = p.expression(); p.at(tokColon) {
			break
		}
		if p.explaining {
			p.reset(start)
			return p.namedExpression()
		}
		return lower
	}
	p.advance()
	e := &Slice{Lower: lower, Upper: p.optional((*parser).expression)}
	if p.eat(tokColon) {
		e.Step = p.optional((*parser).expression)
	}
	e.Pos = p.spanFrom(start)
	return e
}

// unpacking: '*' expression
func (p *parser) unpacking() Expr {
	if p.explaining {
		p.explainUnpacking()
	}
	return p.starred((*parser).expression)
}

// atomsPerPoll lets the parse of one long expression be stopped.
const atomsPerPoll = 1024

func (p *parser) atom() Expr {
	if p.atoms++; p.atoms%atomsPerPoll == 0 {
		p.poll()
	}
	switch p.tok() {
	case tokName:
		return p.name(Load)
	case tokNumber:
		return p.number()
	case tokString, tokFStringStart, tokTStringStart:
		return p.strings()
	case tokLParen:
		return p.parenthesized()
	case tokLBracket:
		return p.list()
	case tokLBrace:
		return p.dictOrSet()
	case tokNone:
		return p.constant(bytecode.None{})
	case tokTrue:
		return p.constant(bytecode.Bool(true))
	case tokFalse:
		return p.constant(bytecode.Bool(false))
	case tokEllipsis:
		return p.constant(bytecode.Ellipsis{})
	}
	p.fail()
	return nil
}

func (p *parser) name(ctx Context) *Name {
	id := p.identifier()
	return p.names.add(Name{p.spanFrom(p.index - 1), id, ctx})
}

// constant consumes the next token, which stands for value.
func (p *parser) constant(value bytecode.Const) *Constant {
	p.advance()
	return p.constants.add(Constant{Pos: p.previous().Pos, Value: value})
}
