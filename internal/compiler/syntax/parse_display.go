package syntax

func isStarred(e Expr) bool {
	_, ok := e.(*Starred)
	return ok
}

// parenthesized parses a tuple, a generator expression, or an expression in parentheses.
func (p *parser) parenthesized() Expr {
	start := p.index
	p.advance()
	switch p.tok() {
	case tokRParen:
		p.advance()
		return &Tuple{Pos: p.spanFrom(start)}
	case tokYield:
		e := p.yield()
		p.expect(tokRParen)
		return e
	}
	e := p.starNamedExpression()
	switch {
	case p.at(tokComma):
		elts := p.listAfter(e, (*parser).starNamedExpression)
		p.expect(tokRParen)
		e = &Tuple{Pos: p.spanFrom(start), Elts: elts}
	case isStarred(e):
		p.fail()
	case p.atComprehension():
		generators := p.comprehensions()
		p.expect(tokRParen)
		e = &GeneratorExp{p.spanFrom(start), e, generators}
	default:
		p.expect(tokRParen)
	}
	return p.endDisplay(start, e)
}

// endDisplay returns e, after explaining any failure in the brackets that open at start.
func (p *parser) endDisplay(start int, e Expr) Expr {
	if p.explaining && p.failed() {
		p.explainDisplay(start)
		p.fail()
	}
	return e
}

// elementsAfter parses the rest of a list or set display. A comprehension has generators.
func (p *parser) elementsAfter(first Expr, closing tokenKind) (elts []Expr, generators []*Comprehension) {
	if !isStarred(first) && p.atComprehension() {
		generators = p.comprehensions()
	} else {
		elts = p.listAfter(first, (*parser).starNamedExpression)
	}
	p.expect(closing)
	return elts, generators
}

func (p *parser) list() Expr {
	start := p.index
	p.advance()
	if p.eat(tokRBracket) {
		return &List{Pos: p.spanFrom(start)}
	}
	first := p.starNamedExpression()
	elts, generators := p.elementsAfter(first, tokRBracket)
	if generators != nil {
		return &ListComp{p.spanFrom(start), first, generators}
	}
	return p.endDisplay(start, &List{Pos: p.spanFrom(start), Elts: elts})
}

func (p *parser) dictOrSet() Expr {
	start := p.index
	p.advance()
	var first Expr
	switch {
	case p.eat(tokRBrace):
		return &Dict{Pos: p.spanFrom(start)}
	case p.at(tokDoubleStar):
		return p.endDisplay(start, p.dict(start, nil))
	case p.at(tokStar), p.atPair(tokName, tokWalrus):
		first = p.starNamedExpression()
	default:
		if first = p.expression(); p.at(tokColon) {
			return p.dict(start, first)
		}
		if p.explaining {
			p.reset(start + 1)
			first = p.namedExpression()
		}
	}
	elts, generators := p.elementsAfter(first, tokRBrace)
	if generators != nil {
		return &SetComp{p.spanFrom(start), first, generators}
	}
	return p.endDisplay(start, &Set{p.spanFrom(start), elts})
}

// dict parses a dictionary or its comprehension, after the first key if it starts with one.
func (p *parser) dict(start int, key Expr) Expr {
	e := &Dict{}
	for {
		var value Expr
		if key == nil {
			p.expect(tokDoubleStar)
			value = p.bitwiseOr()
		} else {
			value = p.dictValue(key)
		}
		if key != nil && e.Keys == nil && p.atComprehension() {
			generators := p.comprehensions()
			p.expect(tokRBrace)
			return &DictComp{p.spanFrom(start), key, value, generators}
		}
		e.Keys, e.Values = append(e.Keys, key), append(e.Values, value)
		if !p.eat(tokComma) || p.at(tokRBrace) {
			break
		}
		if key = nil; !p.at(tokDoubleStar) {
			key = p.expression()
		}
	}
	p.expect(tokRBrace)
	e.Pos = p.spanFrom(start)
	return e
}

// dictValue parses ':' expression. Its mistakes take priority over those that the second pass finds.
func (p *parser) dictValue(key Expr) Expr {
	if !p.eat(tokColon) && !p.failed() {
		pos := key.Position()
		p.raiseAt(Pos{pos.Line, pos.EndCol - 1, pos.EndLine, -1}, "':' expected after dictionary key")
	}
	switch p.tok() {
	case tokRBrace, tokComma:
		p.raiseAt(p.previous(), "expression expected after dictionary key and ':'")
	case tokStar:
		if value := p.starred((*parser).bitwiseOr); !p.failed() {
			p.raiseFrom(value, "cannot use a starred expression in a dictionary value")
		}
	}
	return p.expression()
}

func (p *parser) atComprehension() bool { return p.at(tokFor) || p.at(tokAsync) }

// comprehensions: (['async'] 'for' targets 'in' disjunction ('if' disjunction)*)+
func (p *parser) comprehensions() []*Comprehension {
	var clauses []*Comprehension
	for p.atComprehension() {
		start := p.index
		clause := p.comprehension()
		if p.dropSuffix(start) {
			break
		}
		clauses = append(clauses, clause)
	}
	if clauses == nil {
		p.fail()
	}
	return clauses
}

func (p *parser) comprehension() *Comprehension {
	clause := &Comprehension{}
	if p.eat(tokAsync) {
		clause.IsAsync = 1
	}
	clause.Target = p.loopTarget(true)
	clause.Iter = p.disjunction()
	for p.eat(tokIf) {
		suffix := p.index - 1
		condition := p.disjunction()
		if p.dropSuffix(suffix) {
			break
		}
		clause.Ifs = append(clause.Ifs, condition)
	}
	if clause.IsAsync == 1 {
		p.require(6, "Async comprehensions are")
	}
	return clause
}

// argumentList holds the arguments of a call or the bases of a class.
type argumentList struct {
	args     []Expr
	keywords []*Keyword
	unpacked bool // there is a **mapping among the keywords
}

// arguments parses a list in parentheses. In a call, those may belong to a generator expression.
func (p *parser) arguments(isCall bool) ([]Expr, []*Keyword) {
	start := p.index
	p.advance()
	var list argumentList
	for !p.at(tokRParen) {
		p.argument(&list)
		if isCall && len(list.args) == 1 && list.keywords == nil && p.atComprehension() && !isStarred(list.args[0]) {
			generators := p.comprehensions()
			p.expect(tokRParen)
			list.args[0] = &GeneratorExp{p.spanFrom(start), list.args[0], generators}
			return p.endArguments(start, list)
		}
		if !p.eat(tokComma) {
			break
		}
	}
	p.expect(tokRParen)
	return p.endArguments(start, list)
}

func (p *parser) endArguments(start int, list argumentList) ([]Expr, []*Keyword) {
	if p.explaining && p.failed() {
		p.explainArguments(start + 1)
		p.fail()
	}
	return list.args, list.keywords
}

// argument parses one argument, and adds it to list if it may follow those that are there.
func (p *parser) argument(list *argumentList) {
	start := p.index
	if p.explaining && (!p.at(tokStar) || list.unpacked) {
		p.explainKeyword()
	}
	switch {
	case p.at(tokStar) && !list.unpacked:
		if arg := p.unpacking(); !p.failed() {
			list.args = append(list.args, arg)
		}
	case p.eat(tokDoubleStar):
		if value := p.expression(); !p.failed() {
			list.keywords = append(list.keywords, &Keyword{Pos: p.spanFrom(start), Value: value})
			list.unpacked = true
		}
	case p.atPair(tokName, tokAssign):
		name := p.identifier()
		p.advance()
		if value := p.expression(); !p.failed() {
			list.keywords = append(list.keywords, &Keyword{p.spanFrom(start), name, value})
		}
	case list.keywords != nil:
		p.fail()
	default:
		if arg := p.walrusOrExpression(); !p.failed() {
			list.args = append(list.args, arg)
		}
	}
}
