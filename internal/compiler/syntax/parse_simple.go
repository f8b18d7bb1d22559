package syntax

import "strings"

// simple_statements: simple_statement (';' simple_statement)* [';'] NEWLINE
func (p *parser) simpleStatements(body []Stmt) []Stmt {
	for {
		body = append(body, p.simpleStatement())
		if !p.eat(tokSemicolon) || p.at(tokNewline) {
			break
		}
	}
	p.expect(tokNewline)
	return body
}

func (p *parser) poll() {
	if p.opts.Poll != nil {
		if err := p.opts.Poll(); err != nil {
			abort(err)
		}
	}
}

func (p *parser) simpleStatement() Stmt {
	p.poll()
	start := p.index
	switch kind := p.tok(); kind {
	case tokPass, tokBreak, tokContinue:
		return p.bareKeyword(kind)
	case tokReturn:
		p.advance()
		value := p.optional((*parser).starExpressions)
		return &Return{p.spanFrom(start), value}
	case tokRaise:
		return p.raiseStatement()
	case tokAssert:
		p.advance()
		test := p.expression()
		msg := p.expressionAfter(tokComma)
		return &Assert{p.spanFrom(start), test, msg}
	case tokDel:
		return p.delStatement()
	case tokGlobal:
		names := p.declaredNames()
		return &Global{p.spanFrom(start), names}
	case tokNonlocal:
		names := p.declaredNames()
		return &Nonlocal{p.spanFrom(start), names}
	case tokImport:
		return p.importStatement()
	case tokFrom:
		return p.importFrom()
	case tokFailed:
		return nil
	}
	if p.atWord("type") && p.atPair(tokName, tokName) {
		return p.typeAlias()
	}
	return p.expressionOrAssignment()
}

func (p *parser) bareKeyword(kind tokenKind) Stmt {
	if p.explaining {
		p.explainExpression()
	}
	p.advance()
	switch pos := p.previous().Pos; kind {
	case tokBreak:
		return &Break{pos}
	case tokContinue:
		return &Continue{pos}
	default:
		return &Pass{pos}
	}
}

// expressionAfter parses [kind expression].
func (p *parser) expressionAfter(kind tokenKind) Expr {
	if !p.eat(kind) {
		return nil
	}
	return p.expression()
}

// raise: 'raise' [expression ['from' expression]]
func (p *parser) raiseStatement() Stmt {
	start := p.index
	p.advance()
	stmt := &Raise{Exc: p.optional((*parser).expression)}
	if stmt.Exc != nil {
		stmt.Cause = p.expressionAfter(tokFrom)
	}
	stmt.Pos = p.spanFrom(start)
	return stmt
}

func (p *parser) atEndOfStatement() bool { return p.at(tokNewline) || p.at(tokSemicolon) }

func (p *parser) delStatement() Stmt {
	start := p.index
	p.advance()
	targets := p.listAfter(p.delTarget(), (*parser).delTarget)
	if !p.atEndOfStatement() {
		if p.explaining {
			p.reset(start + 1)
			p.explainTarget(p.starExpressions(), Del)
		}
		p.fail()
	}
	return &Delete{p.spanFrom(start), targets}
}

func (p *parser) declaredNames() []string {
	p.advance()
	names := []string{p.identifier()}
	for p.eat(tokComma) {
		names = append(names, p.identifier())
	}
	return names
}

// type_alias: "type" NAME [type_params] '=' expression
func (p *parser) typeAlias() Stmt {
	start := p.index
	if p.explaining {
		p.explainAssignment(start)
	}
	p.reset(start + 1)
	stmt := &TypeAlias{Name: p.name(Store), TypeParams: p.typeParams()}
	p.expect(tokAssign)
	stmt.Value = p.expression()
	p.require(12, "Type statement is")
	stmt.Pos = p.spanFrom(start)
	return stmt
}

// augmentedOperator returns the operator of a token such as "+=".
func augmentedOperator(kind tokenKind) (Operator, bool) {
	switch {
	case kind >= tokPlusAssign && kind <= tokDoubleStarAssign:
		return [...]Operator{Add, Sub, Mult, Div, Modulo, BitAnd, BitOr, BitXor, LShift, RShift, Pow}[kind-tokPlusAssign], true
	case kind == tokDoubleSlashAssign:
		return FloorDiv, true
	}
	return MatMult, kind == tokAtAssign
}

func (p *parser) expressionOrAssignment() Stmt {
	start := p.index
	first := p.assignedValue()
	var stmt Stmt
	switch op, augmented := augmentedOperator(p.tok()); {
	case p.at(tokAssign):
		stmt = p.assignment(start, first)
	case p.at(tokColon) && isSingleTarget(first):
		stmt = p.annotatedAssignment(start, first)
	case augmented && isSingleTarget(first):
		setContext(first, Store)
		p.advance()
		value := p.assignedValue()
		if op == MatMult {
			p.require(5, "The '@' operator is")
		}
		stmt = &AugAssign{p.spanFrom(start), first, op, value}
	case p.atEndOfStatement() || !p.explaining:
		return &ExprStmt{p.spanFrom(start), first}
	default:
		p.explainAssignment(start)
		p.reset(start)
		return &ExprStmt{Value: p.assignedValue()}
	}
	if p.explaining && p.failed() {
		p.explainAssignment(start)
		p.fail()
	}
	return stmt
}

// assignment: (star_targets '=')+ assigned_value [TYPE_COMMENT]
func (p *parser) assignment(start int, first Expr) Stmt {
	stmt := &Assign{Value: first}
	for p.at(tokAssign) {
		stmt.Targets = append(stmt.Targets, p.asTarget(stmt.Value, Store))
		p.expect(tokAssign)
		stmt.Value = p.assignedValue()
	}
	stmt.TypeComment = p.typeComment()
	stmt.Pos = p.spanFrom(start)
	return stmt
}

// annotated_assignment: single_target ':' expression ['=' assigned_value]
func (p *parser) annotatedAssignment(start int, target Expr) Stmt {
	stmt := &AnnAssign{Target: target}
	if p.index == start+1 {
		stmt.Simple = 1
	}
	setContext(target, Store)
	p.advance()
	stmt.Annotation = p.expression()
	if p.eat(tokAssign) {
		suffix := p.index - 1
		stmt.Value = p.assignedValue()
		p.dropSuffix(suffix)
	}
	if stmt.Simple == 1 {
		p.require(6, "Variable annotation syntax is")
	} else {
		p.require(6, "Variable annotations syntax is")
	}
	stmt.Pos = p.spanFrom(start)
	return stmt
}

// import: 'import' dotted_name ['as' NAME], ...
func (p *parser) importStatement() Stmt {
	start := p.index
	p.advance()
	if p.explaining {
		p.explainImport(start)
	}
	names := []*Alias{p.alias((*parser).dottedName)}
	for p.eat(tokComma) {
		names = append(names, p.alias((*parser).dottedName))
	}
	return &Import{p.spanFrom(start), names}
}

func (p *parser) dottedName() string {
	name := p.identifier()
	if !p.at(tokDot) {
		return name
	}
	parts := []string{name}
	for p.atPair(tokDot, tokName) {
		p.advance()
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}

func (p *parser) alias(name func(*parser) string) *Alias {
	start := p.index
	alias := &Alias{Name: name(p)}
	if p.eat(tokAs) {
		if p.explaining {
			p.explainImportTarget()
		}
		alias.AsName = p.identifier()
	}
	alias.Pos = p.spanFrom(start)
	return alias
}

// import_from: 'from' ('.' | '...')* [dotted_name] 'import' imported_names
func (p *parser) importFrom() Stmt {
	start := p.index
	p.advance()
	stmt := &ImportFrom{}
	for p.eat(tokDot) || p.eat(tokEllipsis) {
		stmt.Level += len(p.text(p.previous()))
	}
	if stmt.Level == 0 || p.at(tokName) {
		stmt.Module = p.dottedName()
	}
	p.expect(tokImport)
	stmt.Names = p.importedNames()
	stmt.Pos = p.spanFrom(start)
	if stmt.Module == "__future__" && stmt.Level == 0 {
		for _, alias := range stmt.Names {
			p.opts.BarryAsFLUFL = p.opts.BarryAsFLUFL || alias.Name == "barry_as_FLUFL"
		}
	}
	return stmt
}

// imported_names: '*' | '(' NAME ['as' NAME], ... [','] ')' | NAME ['as' NAME], ...
func (p *parser) importedNames() []*Alias {
	if p.eat(tokStar) {
		return []*Alias{{Pos: p.previous().Pos, Name: "*"}}
	}
	if p.explaining {
		p.explainMissingImportNames()
	}
	parenthesized := p.eat(tokLParen)
	names := []*Alias{p.alias((*parser).identifier)}
	for p.eat(tokComma) && (!parenthesized || !p.at(tokRParen)) {
		if p.explaining && p.at(tokNewline) {
			p.raise("trailing comma not allowed without surrounding parentheses")
		}
		names = append(names, p.alias((*parser).identifier))
	}
	if parenthesized {
		p.expect(tokRParen)
	}
	return names
}
