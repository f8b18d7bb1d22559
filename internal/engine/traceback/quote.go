package traceback

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// A span is a range of bytes.
type span struct{ from, to int }

func (s span) has(offset int) bool { return s.from <= offset && offset < s.to }

// An excerpt is the lines of source on which an instruction lies.
//
//	total = price * count
//	        ~~~~~~^~~~~~~
type excerpt struct {
	text     string
	lines    []span
	culprit  span // the instruction
	operator span // its operator or brackets; empty if it has none
}

// quote returns the lines to print for an instruction that runs from a column of the first line to one of the last.
// A negative column is unknown.
func quote(source []string, col, endCol int) []string {
	lines := make([]string, len(source))
	for i, line := range source {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	if !slices.ContainsFunc(lines, func(line string) bool { return line != "" }) {
		return nil
	}
	if col < 0 || endCol < 0 {
		return []string{strings.TrimSpace(lines[0])}
	}
	margin := dedent(lines)
	x := excerpt{text: strings.Join(lines, "\n")}
	x.lines = lineSpans(x.text)
	first, last := x.lines[0], x.lines[len(lines)-1]
	x.culprit.from = min(max(col-margin, 0), first.to)
	x.culprit.to = max(min(last.from+max(endCol-margin, 0), last.to), x.culprit.from)
	x.operator = x.findOperator()
	return x.render()
}

func lineSpans(text string) (lines []span) {
	offset := 0
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, span{offset, offset + len(line)})
		offset += len(line) + 1
	}
	return lines
}

// dedent removes the margin that all lines but the blank ones have, and returns its length.
func dedent(lines []string) int {
	margin, isFirst := "", true
	for i, line := range lines {
		switch code := strings.TrimLeft(line, " \t"); {
		case code == "":
			lines[i] = ""
		case isFirst:
			margin, isFirst = line[:len(line)-len(code)], false
		default:
			for !strings.HasPrefix(line, margin) {
				margin = margin[:len(margin)-1]
			}
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return len(margin)
}

func (x *excerpt) findOperator() span {
	const opening = "(\n" // in brackets, an expression may span lines
	code := opening + x.text[x.culprit.from:x.culprit.to] + "\n)"
	tree, err := syntax.Parse(code, syntax.Options{Mode: syntax.ModeEval})
	if err != nil {
		return span{}
	}
	lines := lineSpans(code)
	offset := func(line, col int32) int {
		at := lines[min(int(line), len(lines))-1].from + int(col) - len(opening) + x.culprit.from
		return min(max(at, x.culprit.from), x.culprit.to)
	}
	// after returns where the token is that follows an operand and its brackets.
	after := func(operand syntax.Expr) int {
		return x.skipFiller(offset(operand.Position().EndLine, operand.Position().EndCol))
	}
	switch e := tree.(*syntax.Expression).Body.(type) {
	case *syntax.Call:
		return span{after(e.Func), offset(e.EndLine, e.EndCol)}
	case *syntax.Subscript:
		return span{after(e.Value), offset(e.EndLine, e.EndCol)}
	case *syntax.BinOp:
		at, right := after(e.Left), offset(e.Right.Position().Line, e.Right.Position().Col)
		if at+1 < right && !strings.Contains(" \t\f\n\\#", x.text[at+1:at+2]) {
			return span{at, at + 2}
		}
		return span{at, at + 1}
	}
	return span{}
}

// skipFiller passes over white space, comments and closing parentheses.
func (x *excerpt) skipFiller(at int) int {
	for inComment := false; at < x.culprit.to; at++ {
		b := x.text[at]
		if inComment = b == '#' || inComment && b != '\n'; !inComment && strings.IndexByte(" \t\f\n\\)", b) < 0 {
			break
		}
	}
	return at
}

func (x *excerpt) hasOperator() bool { return x.operator.from < x.operator.to }

// needsMarks is false where marks would tell nothing: under a whole statement, or a call that is nearly that.
func (x *excerpt) needsMarks() bool {
	if tree, err := syntax.Parse(x.text, syntax.Options{}); err == nil {
		body := tree.(*syntax.Module).Body
		if len(body) == 0 {
			return false
		}
		last := x.lines[len(x.lines)-1]
		if call := soleCall(body[0]); call != nil && call.Pos == (syntax.Pos{
			Line: 1, Col: int32(wtf8.RuneCount(x.text[:x.culprit.from])),
			EndLine: int32(len(x.lines)), EndCol: int32(wtf8.RuneCount(x.text[last.from:x.culprit.to])),
		}) {
			return false
		}
	}
	return x.hasOperator() || strings.TrimSpace(x.text[:x.culprit.from]+x.text[x.culprit.to:]) != ""
}

// soleCall returns the call in "return f(...)" or "name = ...(...)", and otherwise nil.
func soleCall(statement syntax.Stmt) *syntax.Call {
	isName := func(e syntax.Expr) bool {
		_, ok := e.(*syntax.Name)
		return ok
	}
	switch s := statement.(type) {
	case *syntax.Return:
		if call, ok := s.Value.(*syntax.Call); ok && isName(call.Func) {
			return call
		}
	case *syntax.Assign:
		if call, ok := s.Value.(*syntax.Call); ok && len(s.Targets) == 1 && isName(s.Targets[0]) {
			return call
		}
	}
	return nil
}

// render shows the first and last lines, and those around the ends of the operator.
func (x *excerpt) render() (out []string) {
	wanted := []int{0, len(x.lines) - 1}
	if x.hasOperator() {
		for _, offset := range [...]int{x.operator.from, x.operator.to} {
			i := strings.Count(x.text[:min(offset, len(x.text))], "\n")
			wanted = append(wanted, max(i-1, 0), i, min(i+1, len(x.lines)-1))
		}
	}
	slices.Sort(wanted)
	needsMarks, next := x.needsMarks(), 0
	for _, i := range wanted {
		if gap := i - next; gap > 1 {
			out, next = append(out, fmt.Sprintf("...<%d lines>...", gap)), i
		}
		for ; next <= i; next++ {
			line := x.lines[next]
			if out = append(out, x.text[line.from:line.to]); needsMarks {
				out = append(out, x.marks(line))
			}
		}
	}
	dedent(out)
	return out
}

func (x *excerpt) marks(line span) string {
	var marks strings.Builder
	text := x.text[line.from:line.to]
	start := max(x.culprit.from, line.to-len(strings.TrimLeftFunc(text, unicode.IsSpace)))
	for i, r := range wtf8.Runes(text) {
		mark := "^"
		switch at := line.from + i; {
		case at >= x.culprit.to:
			return marks.String()
		case at < start:
			mark = " "
		case x.hasOperator() && !x.operator.has(at):
			mark = "~"
		}
		if marks.WriteString(mark); isWide(r) {
			marks.WriteString(mark)
		}
	}
	return marks.String()
}

// isWide reports whether a terminal gives r two columns.
func isWide(r rune) bool {
	if r <= unicode.MaxASCII {
		return false
	}
	width := ucd.Current.Properties(r).EastAsianWidth
	return width == "W" || width == "F"
}
