package compile

import (
	"strconv"
	"strings"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// percentToFString rewrites "%s and %5r" % (a, b) as an f-string. It returns e if that has any other form.
func percentToFString(e *syntax.BinOp) syntax.Expr {
	format, isStr := constantOf[bc.Str](e.Left)
	tuple, isTuple := e.Right.(*syntax.Tuple)
	if !isStr || !isTuple || hasStarred(tuple.Elts) {
		return e
	}
	joined := &syntax.JoinedStr{Pos: e.Pos}
	for rest, args := string(format), tuple.Elts; ; args = args[1:] {
		var text string
		if text, rest = cutPercentText(rest); text != "" {
			joined.Values = append(joined.Values, unplacedStr(text))
		}
		if rest == "" && len(args) == 0 {
			return joined
		}
		if rest == "" || len(args) == 0 {
			return e
		}
		var field syntax.Expr
		if field, rest = cutPercentField(rest[1:], args[0]); field == nil {
			return e
		}
		joined.Values = append(joined.Values, field)
	}
}

func unplacedStr(s string) syntax.Expr { return &syntax.Constant{Pos: flow.NoPos(), Value: bc.Str(s)} }

// cutPercentText splits format before its first conversion.
func cutPercentText(format string) (text, rest string) {
	end := 0
	for end < len(format) && (format[end] != '%' || strings.HasPrefix(format[end:], "%%")) {
		if format[end] == '%' {
			end++
		}
		end++
	}
	return strings.ReplaceAll(format[:end], "%%", "%"), format[end:]
}

// cutPercentField reads what follows a percent sign. The field is nil unless it is a plain s, r or a.
func cutPercentField(format string, value syntax.Expr) (field syntax.Expr, rest string) {
	flags, rest := cutAny(format, "-+ #0")
	width, rest := cutAny(rest, "0123456789")
	spec := width
	if width != "" && !strings.Contains(flags, "-") {
		spec = ">" + width
	}
	var precision string
	if after, found := strings.CutPrefix(rest, "."); found {
		precision, rest = cutAny(after, "0123456789")
		n, _ := strconv.Atoi(precision) // no digits mean 0
		spec += "." + strconv.Itoa(n)
	}
	if len(width) > 2 || len(precision) > 2 || rest == "" || !strings.Contains("sra", rest[:1]) {
		return nil, ""
	}
	formatted := &syntax.FormattedValue{Pos: value.Position(), Value: value, Conversion: int(rest[0])}
	if spec != "" {
		formatted.FormatSpec = unplacedStr(spec)
	}
	return formatted, rest[1:]
}

func cutAny(s, chars string) (prefix, rest string) {
	rest = strings.TrimLeft(s, chars)
	return s[:len(s)-len(rest)], rest
}
