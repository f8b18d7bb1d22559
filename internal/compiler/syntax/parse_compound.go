package syntax

// statementsUntil parses statements and the token that ends them.
func (p *parser) statementsUntil(end tokenKind) []Stmt {
	var body []Stmt
	for !p.failed() && !p.eat(end) {
		if stmt := p.compoundStatement(); stmt != nil {
			body = append(body, stmt)
		} else {
			body = p.simpleStatements(body)
		}
	}
	return body
}

// compoundStatement returns nil if the next statement is a simple one.
func (p *parser) compoundStatement() Stmt {
	start := p.index
	switch p.tok() {
	case tokIf:
		return p.ifStatement("'if' statement")
	case tokWhile:
		return p.whileStatement()
	case tokFor:
		return p.forStatement(start)
	case tokWith:
		return p.withStatement(start)
	case tokTry:
		return p.tryStatement()
	case tokDef, tokClass, tokAt:
		return p.definition()
	case tokAsync:
		return p.asyncStatement()
	}
	if p.atWord("match") {
		return p.matchStatement()
	}
	return nil
}

func (p *parser) asyncStatement() Stmt {
	start := p.index
	p.advance()
	switch p.tok() {
	case tokFor:
		stmt := p.forStatement(start)
		p.require(5, "Async for loops are")
		return (*AsyncFor)(stmt)
	case tokWith:
		stmt := p.withStatement(start)
		p.require(5, "Async with statements are")
		return (*AsyncWith)(stmt)
	}
	p.reset(start)
	return p.definition()
}

// colon parses the colon that ends a header.
func (p *parser) colon() {
	if p.explaining && p.at(tokNewline) {
		p.raise("expected ':'")
	}
	p.expect(tokColon)
}

// demand is expect where nothing else could have been meant.
func (p *parser) demand(kind tokenKind, text string) {
	if !p.failed() && !p.eat(kind) {
		p.raiseAt(p.current(), "expected '%s'", text)
	}
}

// indent parses NEWLINE INDENT after the header whose keyword is the token at index keyword.
func (p *parser) indent(keyword int, header string) {
	p.expect(tokNewline)
	if p.explaining && !p.failed() && !p.at(tokIndent) {
		p.explainMissingBlock(keyword, header)
	}
	p.expect(tokIndent)
}

// block: NEWLINE INDENT statement+ DEDENT | simple_statements
func (p *parser) block(keyword int, header string) []Stmt {
	if !p.at(tokNewline) {
		return p.simpleStatements(nil)
	}
	p.indent(keyword, header)
	return p.statementsUntil(tokDedent)
}

// blockSpan is spanFrom for a statement that ends in a block.
func (p *parser) blockSpan(start int) Pos {
	if p.failed() {
		return Pos{}
	}
	last := p.index - 1
	for p.tokens[last].kind == tokNewline || p.tokens[last].kind == tokDedent {
		last--
	}
	return between(p.tokens[start].Pos, p.tokens[last].Pos)
}

// clause parses [kind ':' block].
func (p *parser) clause(kind tokenKind, header string) []Stmt {
	start := p.index
	if !p.eat(kind) {
		return nil
	}
	p.demand(tokColon, ":")
	return p.block(start, header)
}

func (p *parser) elseClause() []Stmt {
	body := p.clause(tokElse, "'else' statement")
	if p.explaining && body != nil && p.at(tokElif) {
		p.raise("'elif' block follows an 'else' block")
	}
	return body
}

// if: ('if' | 'elif') named_expression ':' block [elif | else]
func (p *parser) ifStatement(header string) Stmt {
	p.nest()
	start := p.index
	p.advance()
	stmt := &If{Test: p.namedExpression()}
	p.colon()
	stmt.Body = p.block(start, header)
	if p.at(tokElif) {
		stmt.OrElse = []Stmt{p.ifStatement("'elif' statement")}
	} else {
		stmt.OrElse = p.elseClause()
	}
	stmt.Pos = p.blockSpan(start)
	p.nesting--
	return stmt
}

// while: 'while' named_expression ':' block [else]
func (p *parser) whileStatement() Stmt {
	start := p.index
	p.advance()
	stmt := &While{Test: p.namedExpression()}
	p.colon()
	stmt.Body = p.block(start, "'while' statement")
	stmt.OrElse = p.elseClause()
	stmt.Pos = p.blockSpan(start)
	return stmt
}

// commentedBlock parses [TYPE_COMMENT] block.
func (p *parser) commentedBlock(keyword int, header string) (*string, []Stmt) {
	comment := p.typeComment()
	if comment != nil {
		header = ""
	}
	return comment, p.block(keyword, header)
}

// for: 'for' star_targets 'in' star_expressions ':' [TYPE_COMMENT] block [else]
func (p *parser) forStatement(start int) *For {
	keyword := p.index
	stmt := &For{Target: p.loopTarget(false), Iter: p.starExpressions()}
	p.colon()
	stmt.TypeComment, stmt.Body = p.commentedBlock(keyword, "'for' statement")
	stmt.OrElse = p.elseClause()
	stmt.Pos = p.blockSpan(start)
	return stmt
}

// with: 'with' ('(' with_item, ... [','] ')' | with_item, ...) ':' [TYPE_COMMENT] block
func (p *parser) withStatement(start int) *With {
	keyword := p.index
	p.advance()
	stmt := &With{Items: p.parenthesizedWithItems()}
	if stmt.Items == nil {
		p.reset(keyword + 1)
		for more := true; more; more = p.eat(tokComma) {
			stmt.Items = append(stmt.Items, p.withItem())
		}
	}
	p.colon()
	stmt.TypeComment, stmt.Body = p.commentedBlock(keyword, "'with' statement")
	stmt.Pos = p.blockSpan(start)
	return stmt
}

// parenthesizedWithItems returns nil if there are no parentheses or they belong to an expression.
func (p *parser) parenthesizedWithItems() []*WithItem {
	if !p.eat(tokLParen) {
		return nil
	}
	items := []*WithItem{p.withItem()}
	for p.eat(tokComma) && !p.at(tokRParen) {
		items = append(items, p.withItem())
	}
	if !p.eat(tokRParen) || !p.at(tokColon) && !p.at(tokNewline) {
		return nil
	}
	return items
}

// with_item: expression ['as' star_target]
func (p *parser) withItem() *WithItem {
	item := &WithItem{ContextExpr: p.expression()}
	if !p.eat(tokAs) {
		return item
	}
	start := p.index
	item.OptionalVars = p.starTarget()
	if p.explaining && !p.atEndOfWithItem() && !p.at(tokNewline) {
		p.reset(start)
		if target := p.expression(); p.atEndOfWithItem() {
			p.explainTarget(target, Store)
		}
		p.fail()
	}
	return item
}

func (p *parser) atEndOfWithItem() bool { return p.at(tokComma) || p.at(tokRParen) || p.at(tokColon) }

// try: 'try' ':' block (handler+ [else] [finally] | finally)
func (p *parser) tryStatement() Stmt {
	start := p.index
	stmt := &Try{Body: p.clause(tokTry, "'try' statement")}
	if p.explaining && !p.failed() && !p.at(tokExcept) && !p.at(tokFinally) {
		p.raise("expected 'except' or 'finally' block")
	}
	star := p.atPair(tokExcept, tokStar)
	for p.at(tokExcept) {
		stmt.Handlers = append(stmt.Handlers, p.exceptHandler(star))
	}
	if stmt.Handlers != nil {
		stmt.OrElse = p.elseClause()
	} else if !p.at(tokFinally) {
		p.fail()
	}
	stmt.FinalBody = p.clause(tokFinally, "'finally' statement")
	stmt.Pos = p.blockSpan(start)
	if star {
		p.require(11, "Exception groups are")
		return (*TryStar)(stmt)
	}
	return stmt
}

// handler: 'except' ['*'] [expression 'as' NAME | expressions] ':' block
func (p *parser) exceptHandler(star bool) *ExceptHandler {
	start := p.index
	if p.explaining {
		p.explainHandler(star)
	}
	p.advance()
	header := "'except' statement"
	if star {
		p.expect(tokStar)
		header = "'except*' statement"
	}
	handler := &ExceptHandler{}
	bareTuple := false
	if star || !p.at(tokColon) {
		first := p.index
		if handler.Type = p.expression(); p.eat(tokAs) {
			handler.Name = p.identifier()
		} else if p.at(tokComma) {
			elts := p.listAfter(handler.Type, (*parser).expression)
			handler.Type = &Tuple{Pos: p.spanFrom(first), Elts: elts}
			bareTuple, header = true, ""
		}
	}
	p.expect(tokColon)
	handler.Body = p.block(start, header)
	if bareTuple {
		p.require(14, "except expressions without parentheses are")
	}
	handler.Pos = p.blockSpan(start)
	return handler
}
