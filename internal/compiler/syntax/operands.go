package syntax

// Operands calls visit with the place of each expression directly inside e, so that it can be read
// or replaced. Absent ones are skipped. A dict's keys come before its values, and a comprehension's
// result after its clauses.
func Operands(e Expr, visit func(*Expr)) {
	v := operandVisitor(visit)
	switch e := e.(type) {
	case *Attribute:
		v(&e.Value)
	case *Call:
		v(&e.Func)
		v.all(e.Args)
		for _, keyword := range e.Keywords {
			v(&keyword.Value)
		}
	case *BoolOp:
		v.all(e.Values)
	case *NamedExpr:
		v(&e.Value)
		v(&e.Target)
	case *BinOp:
		v(&e.Left)
		v(&e.Right)
	case *UnaryOp:
		v(&e.Operand)
	case *Lambda:
		v.all(e.Args.Defaults)
		v.all(e.Args.KwDefaults)
		v(&e.Body)
	case *IfExp:
		v(&e.Test)
		v(&e.Body)
		v(&e.OrElse)
	case *Dict:
		v.all(e.Keys)
		v.all(e.Values)
	case *Set:
		v.all(e.Elts)
	case *List:
		v.all(e.Elts)
	case *Tuple:
		v.all(e.Elts)
	case *ListComp:
		v.clauses(e.Generators)
		v(&e.Elt)
	case *SetComp:
		v.clauses(e.Generators)
		v(&e.Elt)
	case *GeneratorExp:
		v.clauses(e.Generators)
		v(&e.Elt)
	case *DictComp:
		v.clauses(e.Generators)
		v(&e.Key)
		v(&e.Value)
	case *Await:
		v(&e.Value)
	case *Yield:
		v.optional(&e.Value)
	case *YieldFrom:
		v(&e.Value)
	case *Compare:
		v(&e.Left)
		v.all(e.Comparators)
	case *FormattedValue:
		v(&e.Value)
		v.optional(&e.FormatSpec)
	case *Interpolation:
		v(&e.Value)
		v.optional(&e.FormatSpec)
	case *JoinedStr:
		v.all(e.Values)
	case *TemplateStr:
		v.all(e.Values)
	case *Subscript:
		v(&e.Value)
		v(&e.Slice)
	case *Starred:
		v(&e.Value)
	case *Slice:
		v.optional(&e.Lower)
		v.optional(&e.Upper)
		v.optional(&e.Step)
	}
}

type operandVisitor func(*Expr)

func (v operandVisitor) optional(e *Expr) {
	if *e != nil {
		v(e)
	}
}

func (v operandVisitor) all(list []Expr) {
	for i := range list {
		v.optional(&list[i])
	}
}

func (v operandVisitor) clauses(list []*Comprehension) {
	for _, clause := range list {
		v(&clause.Target)
		v(&clause.Iter)
		v.all(clause.Ifs)
	}
}
