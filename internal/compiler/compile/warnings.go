package compile

import (
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// literalType returns the name of the type of e if its form alone decides that, and otherwise "".
func literalType(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Constant:
		return constantType(e.Value)
	case *syntax.Tuple:
		return "tuple"
	case *syntax.List, *syntax.ListComp:
		return "list"
	case *syntax.Dict, *syntax.DictComp:
		return "dict"
	case *syntax.Set, *syntax.SetComp:
		return "set"
	case *syntax.GeneratorExp:
		return "generator"
	case *syntax.Lambda:
		return "function"
	case *syntax.JoinedStr, *syntax.FormattedValue:
		return "str"
	case *syntax.TemplateStr, *syntax.Interpolation:
		return "string.templatelib.Template"
	}
	return ""
}

func constantType(value bc.Const) string {
	switch value.(type) {
	case bc.None:
		return "NoneType"
	case bc.Ellipsis:
		return "ellipsis"
	case bc.Bool:
		return "bool"
	case bc.Int, bc.BigInt:
		return "int"
	case bc.Float:
		return "float"
	case bc.Complex:
		return "complex"
	case bc.Str:
		return "str"
	case bc.Bytes:
		return "bytes"
	case bc.Tuple:
		return "tuple"
	case bc.FrozenSet:
		return "frozenset"
	}
	return ""
}

func (c *compiler) checkCallable(e syntax.Expr) {
	if kind := literalType(e); kind != "" && kind != "function" {
		c.warn(e.Position(), "'%s' object is not callable; perhaps you missed a comma?", kind)
	}
}

func (c *compiler) checkSubscript(e *syntax.Subscript) {
	switch kind := literalType(e.Value); kind {
	case "", "dict":
	case "str", "bytes", "tuple", "list":
		if key := literalType(e.Slice); key != "" && key != "int" && key != "bool" {
			c.warn(e.Value.Position(), "%s indices must be integers or slices, not %s; perhaps you missed a comma?", kind, key)
		}
	default:
		c.warn(e.Value.Position(), "'%s' object is not subscriptable; perhaps you missed a comma?", kind)
	}
}

// lacksIdentity reports whether e is a literal that may or may not be a new object.
func lacksIdentity(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Constant:
		switch e.Value.(type) {
		case bc.None, bc.Ellipsis, bc.Bool:
			return false
		}
		return true
	case *syntax.Tuple:
		for _, item := range e.Elts {
			if _, ok := item.(*syntax.Constant); !ok {
				return false
			}
		}
		return true
	}
	return false
}

func (c *compiler) checkIdentityTest(e *syntax.Compare) {
	left := e.Left
	for i, op := range e.Ops {
		literal := left
		if left = e.Comparators[i]; !lacksIdentity(literal) {
			literal = left
		}
		switch {
		case op == syntax.Is && lacksIdentity(literal):
			c.warn(e.Pos, `"is" with '%s' literal. Did you mean "=="?`, literalType(literal))
			return
		case op == syntax.IsNot && lacksIdentity(literal):
			c.warn(e.Pos, `"is not" with '%s' literal. Did you mean "!="?`, literalType(literal))
			return
		}
	}
}
