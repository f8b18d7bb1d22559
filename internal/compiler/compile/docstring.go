package compile

import (
	"math"
	"strings"

	"github.com/subpy/subpy/internal/algo/textops"
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// docstring returns the string that opens body, or nil.
func docstring(body []syntax.Stmt) *syntax.Constant {
	if len(body) == 0 {
		return nil
	}
	if s, ok := body[0].(*syntax.ExprStmt); ok {
		if _, ok := constantOf[bc.Str](s.Value); ok {
			return s.Value.(*syntax.Constant)
		}
	}
	return nil
}

// constantOf returns the value of e if it is a constant of type T.
func constantOf[T bc.Const](e syntax.Expr) (value T, ok bool) {
	if constant, isConstant := e.(*syntax.Constant); isConstant {
		value, ok = constant.Value.(T)
	}
	return value, ok
}

// cleanDocstring expands tabs, and removes the first line's indentation and that which the others share.
func cleanDocstring(doc *syntax.Constant) bc.Str {
	text := string(doc.Value.(bc.Str))
	if strings.Contains(text, "\t") {
		expanded, _ := textops.Unicode.AppendExpanded(nil, text, 8, nil) // only polling fails
		text = string(expanded)
	}
	first, rest, multiline := strings.Cut(strings.TrimLeft(text, " "), "\n")
	if !multiline {
		return bc.Str(first)
	}
	margin := math.MaxInt
	for line := range strings.Lines(rest) {
		if content := strings.TrimLeft(line, " "); content != "\n" && content != "" {
			margin = min(margin, len(line)-len(content))
		}
	}
	if margin == math.MaxInt {
		margin = 0
	}
	var out strings.Builder
	out.Grow(len(text))
	out.WriteString(first)
	out.WriteByte('\n')
	for line := range strings.Lines(rest) {
		out.WriteString(line[min(margin, len(line)-len(strings.TrimLeft(line, " "))):])
	}
	return bc.Str(out.String())
}
