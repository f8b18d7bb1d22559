package syntax

// Targets are parsed as expressions, then checked and given their context.

// invalidTarget returns the first part of e that cannot be stored to or deleted, or nil.
func invalidTarget(e Expr, ctx Context) Expr {
	switch e := e.(type) {
	case *Name, *Attribute, *Subscript:
		return nil
	case *Starred:
		if ctx == Store {
			return invalidTarget(e.Value, ctx)
		}
	case *Tuple:
		return firstInvalidTarget(e.Elts, ctx)
	case *List:
		return firstInvalidTarget(e.Elts, ctx)
	}
	return e
}

func firstInvalidTarget(elts []Expr, ctx Context) Expr {
	for _, e := range elts {
		if bad := invalidTarget(e, ctx); bad != nil {
			return bad
		}
	}
	return nil
}

func setContext(e Expr, ctx Context) {
	var parts []Expr
	switch e := e.(type) {
	case *Name:
		e.Ctx = ctx
	case *Attribute:
		e.Ctx = ctx
	case *Subscript:
		e.Ctx = ctx
	case *Starred:
		e.Ctx = ctx
		setContext(e.Value, ctx)
	case *Tuple:
		e.Ctx, parts = ctx, e.Elts
	case *List:
		e.Ctx, parts = ctx, e.Elts
	}
	for _, part := range parts {
		setContext(part, ctx)
	}
}

// asTarget turns e, which has just been parsed, into a target, or fails.
func (p *parser) asTarget(e Expr, ctx Context) Expr {
	if p.failed() || invalidTarget(e, ctx) != nil {
		p.fail()
		return nil
	}
	setContext(e, ctx)
	return e
}

// isSingleTarget reports whether e can be annotated, or be the target of an augmented assignment.
func isSingleTarget(e Expr) bool {
	switch e.(type) {
	case *Name, *Attribute, *Subscript:
		return true
	}
	return false
}

// star_target: ['*'] primary
func (p *parser) starTarget() Expr {
	if p.at(tokStar) {
		return p.asTarget(p.starred((*parser).primary), Store)
	}
	return p.asTarget(p.primary(), Store)
}

func (p *parser) starTargets() Expr { return p.asTarget(p.tupleOr((*parser).starTarget), Store) }

func (p *parser) delTarget() Expr { return p.asTarget(p.primary(), Del) }

// loopTarget: 'for' star_targets 'in'
func (p *parser) loopTarget(inComprehension bool) Expr {
	if !p.eat(tokFor) {
		p.fail()
		return nil
	}
	start := p.index
	target := p.starTargets()
	p.expect(tokIn)
	if p.explaining && p.failed() {
		p.explainLoopTarget(start, inComprehension)
		p.fail()
	}
	return target
}
