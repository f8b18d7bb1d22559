package syntax

// definition: ('@' named_expression NEWLINE)* (class | ['async'] function)
func (p *parser) definition() Stmt {
	var decorators []Expr
	for p.eat(tokAt) {
		decorators = append(decorators, p.namedExpression())
		p.expect(tokNewline)
	}
	if p.at(tokClass) {
		return p.classDef(decorators)
	}
	start := p.index
	if p.eat(tokAsync) {
		stmt := p.functionDef(start, decorators)
		p.require(5, "Async functions are")
		return (*AsyncFunctionDef)(stmt)
	}
	return p.functionDef(start, decorators)
}

// class: 'class' NAME [type_params] ['(' arguments ')'] ':' block
func (p *parser) classDef(decorators []Expr) Stmt {
	start := p.index
	p.advance()
	stmt := &ClassDef{Name: p.identifier(), TypeParams: p.typeParams(), DecoratorList: decorators}
	if p.at(tokLParen) {
		stmt.Bases, stmt.Keywords = p.arguments(false)
	}
	p.colon()
	stmt.Body = p.block(start, "class definition")
	stmt.Pos = p.blockSpan(start)
	return stmt
}

// function: 'def' NAME [type_params] '(' parameters ')' ['->' expression] ':' [TYPE_COMMENT] block
func (p *parser) functionDef(start int, decorators []Expr) *FunctionDef {
	keyword := p.index
	p.expect(tokDef)
	stmt := &FunctionDef{Name: p.identifier(), DecoratorList: decorators}
	if !p.failed() {
		suffix := p.index
		stmt.TypeParams = p.typeParams()
		p.dropSuffix(suffix)
	}
	p.expectOrExplain(tokLParen, "(")
	stmt.Args = p.parameters(tokRParen)
	p.expect(tokRParen)
	if p.at(tokArrow) {
		suffix := p.index
		stmt.Returns = p.expressionAfter(tokArrow)
		p.dropSuffix(suffix)
	}
	p.expectOrExplain(tokColon, ":")
	stmt.TypeComment, stmt.Body = p.functionBody(keyword)
	stmt.Pos = p.blockSpan(start)
	return stmt
}

func (p *parser) expectOrExplain(kind tokenKind, text string) {
	if p.explaining {
		p.demand(kind, text)
	} else {
		p.expect(kind)
	}
}

// functionBody parses a block whose type comment may stand on a line of its own.
func (p *parser) functionBody(keyword int) (*string, []Stmt) {
	if p.atPair(tokNewline, tokTypeComment) {
		p.advance()
	} else if p.explaining {
		p.explainSecondTypeComment()
	}
	return p.commentedBlock(keyword, "function definition")
}

// parameterList is the state of parsing the parameters of a function or a lambda.
type parameterList struct {
	*Arguments
	closing tokenKind // ':' for a lambda
	star    *token    // the '*', once seen
}

// parameters parses up to the closing token.
func (p *parser) parameters(closing tokenKind) *Arguments {
	list := parameterList{Arguments: &Arguments{}, closing: closing}
	for !p.failed() && !p.at(closing) {
		if p.explaining {
			p.explainParameter(&list)
		}
		switch {
		case list.KwArg != nil:
			p.fail()
		case p.at(tokSlash):
			p.endPositionalOnly(&list)
		case p.at(tokStar):
			p.starParameter(&list)
		case p.at(tokDoubleStar) && !list.starIsBare():
			p.advance()
			list.KwArg = p.parameter(&list, (*parser).expression)
			p.endParameter(&list, list.KwArg)
		default:
			p.namedParameter(&list)
		}
	}
	if list.starIsBare() {
		p.fail()
	}
	if list.PosOnlyArgs != nil {
		p.require(8, "Positional-only parameters are")
	}
	return list.Arguments
}

// starIsBare reports whether there is a '*' that no named parameter has followed.
func (list *parameterList) starIsBare() bool {
	return list.star != nil && list.VarArg == nil && list.KwOnlyArgs == nil
}

func (p *parser) endPositionalOnly(list *parameterList) {
	if list.Args == nil || list.PosOnlyArgs != nil || list.star != nil {
		p.fail()
		return
	}
	p.advance()
	list.PosOnlyArgs, list.Args = list.Args, nil
	if !p.at(list.closing) {
		p.expect(tokComma)
	}
}

func (p *parser) starParameter(list *parameterList) {
	if list.star != nil {
		p.fail()
		return
	}
	list.star = p.current()
	p.advance()
	if !p.eat(tokComma) {
		list.VarArg = p.parameter(list, (*parser).starExpression)
		p.endParameter(list, list.VarArg)
	}
}

func (p *parser) namedParameter(list *parameterList) {
	arg := p.parameter(list, (*parser).expression)
	if p.explaining {
		p.explainDefault(list, arg)
	}
	value := p.expressionAfter(tokAssign)
	if list.star != nil {
		list.KwOnlyArgs, list.KwDefaults = append(list.KwOnlyArgs, arg), append(list.KwDefaults, value)
	} else {
		list.Args = append(list.Args, arg)
		if value != nil {
			list.Defaults = append(list.Defaults, value)
		} else if list.Defaults != nil {
			p.fail()
		}
	}
	p.endParameter(list, arg)
}

// parameter: NAME [':' annotation]
func (p *parser) parameter(list *parameterList, annotation func(*parser) Expr) *Arg {
	start := p.index
	arg := &Arg{Arg: p.identifier()}
	if list.closing != tokColon && p.eat(tokColon) {
		arg.Annotation = annotation(p)
	}
	arg.Pos = p.spanFrom(start)
	return arg
}

// endParameter parses the comma, which is optional after the last parameter, and any type comment.
func (p *parser) endParameter(list *parameterList, arg *Arg) {
	comma := p.eat(tokComma)
	if list.closing != tokColon {
		arg.TypeComment = p.typeComment()
	}
	if !comma && !p.at(list.closing) {
		p.fail()
	}
}

// type_params: ['[' type_param, ... [','] ']']
func (p *parser) typeParams() []TypeParam {
	if !p.eat(tokLBracket) {
		return nil
	}
	if p.explaining && p.at(tokRBracket) {
		p.raiseFrom(p.current(), "Type parameter list cannot be empty")
	}
	params := []TypeParam{p.typeParam()}
	for p.eat(tokComma) && !p.at(tokRBracket) {
		params = append(params, p.typeParam())
	}
	p.expect(tokRBracket)
	p.require(12, "Type parameter lists are")
	return params
}

// type_param: (NAME [':' expression] | '*' NAME | '**' NAME) ['=' default]
func (p *parser) typeParam() TypeParam {
	start := p.index
	switch {
	case p.eat(tokStar):
		name := p.unboundedName("TypeVarTuple")
		value := p.typeParamDefault((*parser).starExpression)
		return &TypeVarTuple{p.spanFrom(start), name, value}
	case p.eat(tokDoubleStar):
		name := p.unboundedName("ParamSpec")
		value := p.typeParamDefault((*parser).expression)
		return &ParamSpec{p.spanFrom(start), name, value}
	}
	name := p.identifier()
	bound := p.expressionAfter(tokColon)
	value := p.typeParamDefault((*parser).expression)
	return &TypeVar{p.spanFrom(start), name, bound, value}
}

func (p *parser) unboundedName(kind string) string {
	name := p.identifier()
	if p.explaining && p.at(tokColon) {
		p.explainBound(kind)
	}
	return name
}

func (p *parser) typeParamDefault(rule func(*parser) Expr) Expr {
	if !p.eat(tokAssign) {
		return nil
	}
	value := rule(p)
	p.require(13, "Type parameter defaults are")
	return value
}
