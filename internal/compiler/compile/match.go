package compile

import (
	"slices"

	"github.com/subpy/subpy/internal/algo/textops"
	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/compile/fold"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// A matcher compiles the pattern of one case, or one alternative of an or-pattern.
//
// A pattern consumes the subject on top of the stack. What it captures stays on the stack, under
// its working values, and is assigned only once the whole case has matched.
type matcher struct {
	*compiler
	captures []string
	working  int // the values that lie above the captures
	// failures[n] is where to go, on failure, with n values to pop.
	failures []flow.Label
	// mayBeTotal is false if a later case or alternative would be unreachable after a pattern that always matches.
	mayBeTotal bool
}

func isWildcard(p syntax.Pattern) bool {
	switch p := p.(type) {
	case *syntax.MatchAs:
		return p.Name == ""
	case *syntax.MatchStar:
		return p.Name == ""
	}
	return false
}

func (c *compiler) match(s *syntax.Match) {
	c.expr(s.Subject)
	end, cases := c.newLabel(), s.Cases
	var fallback *syntax.MatchCase
	if last := len(cases) - 1; last > 0 && isWildcard(cases[last].Pattern) {
		cases, fallback = cases[:last], cases[last]
	}
	for i, arm := range cases {
		c.matchCase(arm, i < len(cases)-1, i == len(s.Cases)-1, end)
	}
	if fallback != nil {
		c.emit(fallback.Pattern.Position(), bc.Nop)
		if fallback.Guard != nil {
			c.jumpIf(fallback.Guard, false, end)
		}
		c.stmts(fallback.Body)
	}
	c.place(end)
}

func (c *compiler) matchCase(arm *syntax.MatchCase, keepSubject, last bool, end flow.Label) {
	pos := arm.Pattern.Position()
	if keepSubject {
		c.emitArg(pos, bc.Copy, 1)
	}
	m := matcher{compiler: c, mayBeTotal: last || arm.Guard != nil}
	m.pattern(arm.Pattern)
	for _, name := range m.captures {
		c.storeName(pos, name)
	}
	if arm.Guard != nil {
		c.jumpIf(arm.Guard, false, m.failure(0))
	}
	if keepSubject {
		c.emit(flow.NextPos(), bc.PopTop)
	}
	c.stmts(arm.Body)
	c.jump(flow.NoPos(), bc.Jump, end)
	m.placeFailures(pos)
}

func (m *matcher) failure(pops int) flow.Label {
	for len(m.failures) <= pops {
		m.failures = append(m.failures, m.newLabel())
	}
	return m.failures[pops]
}

// failIf appends a jump that abandons the match.
func (m *matcher) failIf(pos syntax.Pos, jump bc.Op) {
	m.jump(pos, jump, m.failure(m.working+len(m.captures)))
}

func (m *matcher) placeFailures(pos syntax.Pos) {
	for pops, label := range slices.Backward(m.failures) {
		m.place(label)
		if pops > 0 {
			m.emit(pos, bc.PopTop)
		}
	}
}

// capture consumes the top of the stack on behalf of name, which is empty for a wildcard.
func (m *matcher) capture(pos syntax.Pos, name string) {
	if name == "" {
		m.emit(pos, bc.PopTop)
		return
	}
	m.bury(pos, m.working+len(m.captures)+1)
	m.addCapture(pos, name)
}

func (m *matcher) addCapture(pos syntax.Pos, name string) {
	if slices.Contains(m.captures, name) {
		m.fail(pos, "multiple assignments to name %s in pattern", textops.QuoteStr(name))
	}
	m.captures = append(m.captures, name)
}

func (m *matcher) subpattern(p syntax.Pattern) {
	outer := m.mayBeTotal
	m.mayBeTotal = true
	m.pattern(p)
	m.mayBeTotal = outer
}

// subpatterns matches each pattern against a value on the stack, the first against the top.
func (m *matcher) subpatterns(list []syntax.Pattern) {
	m.working += len(list)
	for _, p := range list {
		m.working--
		m.subpattern(p)
	}
}

func (m *matcher) pattern(p syntax.Pattern) {
	switch p := p.(type) {
	case *syntax.MatchValue:
		if !isValuePattern(p.Value) {
			m.fail(p.Pos, "patterns may only match literals and attribute lookups")
		}
		m.expr(p.Value)
		m.compare(p.Pos, syntax.Eq)
		m.emit(p.Pos, bc.ToBool)
		m.failIf(p.Pos, bc.PopJumpIfFalse)
	case *syntax.MatchSingleton:
		m.loadConst(p.Pos, p.Value)
		m.compare(p.Pos, syntax.Is)
		m.failIf(p.Pos, bc.PopJumpIfFalse)
	case *syntax.MatchStar:
		m.capture(p.Pos, p.Name)
	case *syntax.MatchAs:
		m.asPattern(p)
	case *syntax.MatchSequence:
		m.sequencePattern(p)
	case *syntax.MatchMapping:
		m.mappingPattern(p)
	case *syntax.MatchClass:
		m.classPattern(p)
	case *syntax.MatchOr:
		m.orPattern(p)
	}
}

func isValuePattern(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Constant, *syntax.Attribute:
		return true
	}
	return false
}

func (m *matcher) asPattern(p *syntax.MatchAs) {
	switch {
	case p.Pattern != nil:
		m.emitArg(p.Pos, bc.Copy, 1)
		m.working++
		m.pattern(p.Pattern)
		m.working--
	case m.mayBeTotal:
	case p.Name != "":
		m.fail(p.Pos, "name capture %s makes remaining patterns unreachable", textops.QuoteStr(p.Name))
	default:
		m.fail(p.Pos, "wildcard makes remaining patterns unreachable")
	}
	m.capture(p.Pos, p.Name)
}

func (m *matcher) requireLength(pos syntax.Pos, op syntax.CmpOperator, length int) {
	m.emit(pos, bc.GetLen)
	m.loadConst(pos, bc.Int(length))
	m.compare(pos, op)
	m.failIf(pos, bc.PopJumpIfFalse)
}

// requireNotNone tests a working value that is None if the match has failed.
func (m *matcher) requireNotNone(pos syntax.Pos) {
	m.emitArg(pos, bc.Copy, 1)
	m.loadConst(pos, bc.None{})
	m.compare(pos, syntax.IsNot)
	m.failIf(pos, bc.PopJumpIfFalse)
}

func isStarPattern(p syntax.Pattern) bool {
	_, ok := p.(*syntax.MatchStar)
	return ok
}

func (m *matcher) sequencePattern(p *syntax.MatchSequence) {
	n, star := len(p.Patterns), slices.IndexFunc(p.Patterns, isStarPattern)
	if star >= 0 && slices.ContainsFunc(p.Patterns[star+1:], isStarPattern) {
		m.fail(p.Pos, "multiple starred names in sequence pattern")
	}
	m.working++
	m.emit(p.Pos, bc.MatchSequence)
	m.failIf(p.Pos, bc.PopJumpIfFalse)
	if star < 0 {
		m.requireLength(p.Pos, syntax.Eq, n)
	} else if n > 1 {
		m.requireLength(p.Pos, syntax.GtE, n-1)
	}
	m.working--
	switch {
	case !slices.ContainsFunc(p.Patterns, func(item syntax.Pattern) bool { return !isWildcard(item) }):
		m.emit(p.Pos, bc.PopTop)
	case star >= 0 && isWildcard(p.Patterns[star]):
		m.indexedItems(p, star)
	default:
		m.unpack(p.Pos, n, star, "sequence pattern")
		m.subpatterns(p.Patterns)
	}
}

// indexedItems fetches only the items that matter, to avoid copying what *_ would discard.
func (m *matcher) indexedItems(p *syntax.MatchSequence, star int) {
	m.working++
	for i, item := range p.Patterns {
		if isWildcard(item) {
			continue
		}
		m.emitArg(p.Pos, bc.Copy, 1)
		if i < star {
			m.loadConst(p.Pos, bc.Int(i))
		} else { // the subject may not support negative indexes
			m.emit(p.Pos, bc.GetLen)
			m.loadConst(p.Pos, bc.Int(len(p.Patterns)-i))
			m.emitArg(p.Pos, bc.BinaryOp, bc.NbSubtract)
		}
		m.emitArg(p.Pos, bc.BinaryOp, bc.NbSubscr)
		m.subpattern(item)
	}
	m.working--
	m.emit(p.Pos, bc.PopTop)
}

func (m *matcher) mappingPattern(p *syntax.MatchMapping) {
	n := len(p.Keys)
	m.working++
	m.emit(p.Pos, bc.MatchMapping)
	m.failIf(p.Pos, bc.PopJumpIfFalse)
	if n == 0 && p.Rest == "" {
		m.working--
		m.emit(p.Pos, bc.PopTop)
		return
	}
	if n > 0 {
		m.requireLength(p.Pos, syntax.GtE, n)
	}
	m.mappingKeys(p)
	m.emit(p.Pos, bc.MatchKeys)
	m.working += 2
	m.requireNotNone(p.Pos)
	m.emitArg(p.Pos, bc.UnpackSequence, n)
	m.working--
	m.subpatterns(p.Patterns)
	m.working -= 2 // the subject and the keys
	if p.Rest == "" {
		m.emit(p.Pos, bc.PopTop, bc.PopTop)
		return
	}
	m.emit(p.Pos, bc.BuildMap)
	m.emitArg(p.Pos, bc.Swap, 3)
	m.emitArg(p.Pos, bc.DictUpdate, 2)
	m.emitArg(p.Pos, bc.UnpackSequence, n)
	for ; n > 0; n-- {
		m.emitArg(p.Pos, bc.Copy, n+1)
		m.emitArg(p.Pos, bc.Swap, 2)
		m.emit(p.Pos, bc.DeleteSubscr)
	}
	m.capture(p.Pos, p.Rest)
}

func (m *matcher) mappingKeys(p *syntax.MatchMapping) {
	var seen fold.ValueSet
	for _, key := range p.Keys {
		if !isValuePattern(key) {
			m.fail(p.Pos, "mapping pattern keys may only match literals and attribute lookups")
		}
		if constant, ok := key.(*syntax.Constant); ok && !seen.Add(constant.Value) {
			m.fail(p.Pos, "mapping pattern checks duplicate key (%s)", syntax.Unparse(&syntax.Constant{Value: constant.Value}))
		}
		m.expr(key)
	}
	m.emitArg(p.Pos, bc.BuildTuple, len(p.Keys))
}

func (m *matcher) classPattern(p *syntax.MatchClass) {
	var seen nameList
	for i, name := range p.KwdAttrs {
		if seen.add(name) < i {
			m.fail(p.KwdPatterns[i].Position(), "attribute name repeated in class pattern: %s", name)
		}
	}
	m.expr(p.Cls)
	m.loadConst(p.Pos, strTuple(p.KwdAttrs))
	m.emitArg(p.Pos, bc.MatchClass, len(p.Patterns))
	m.working++
	m.requireNotNone(p.Pos)
	attributes := slices.Concat(p.Patterns, p.KwdPatterns)
	m.emitArg(p.Pos, bc.UnpackSequence, len(attributes))
	m.working += len(attributes) - 1
	for _, attribute := range attributes {
		if m.working--; isWildcard(attribute) {
			m.emit(p.Pos, bc.PopTop)
		} else {
			m.subpattern(attribute)
		}
	}
}

func (m *matcher) orPattern(p *syntax.MatchOr) {
	var names []string // the captures, in the order of the first alternative
	matched := m.newLabel()
	for i, alternative := range p.Patterns {
		pos := alternative.Position()
		inner := matcher{compiler: m.compiler, mayBeTotal: m.mayBeTotal && i == len(p.Patterns)-1}
		m.emitArg(pos, bc.Copy, 1)
		inner.pattern(alternative)
		if i == 0 {
			names = inner.captures
		} else if !inner.reorderCaptures(pos, names) {
			m.fail(p.Pos, "alternative patterns bind different names")
		}
		m.jump(pos, bc.Jump, matched)
		inner.placeFailures(pos)
	}
	m.emit(p.Pos, bc.PopTop)
	m.failIf(p.Pos, bc.Jump)

	m.place(matched)
	depth := len(names) + 1 + m.working + len(m.captures)
	for _, name := range names {
		m.bury(p.Pos, depth)
		m.addCapture(p.Pos, name)
	}
	m.emit(p.Pos, bc.PopTop)
}

// reorderCaptures puts the captured values in the order of names, and reports whether they are the same names.
func (m *matcher) reorderCaptures(pos syntax.Pos, names []string) bool {
	if len(m.captures) != len(names) {
		return false
	}
	for want, name := range slices.Backward(names) {
		at := slices.Index(m.captures, name)
		if at < 0 {
			return false
		}
		if at == want {
			continue
		}
		m.captures = slices.Concat(m.captures[at+1:want+1], m.captures[:at+1], m.captures[want+1:])
		for range at + 1 {
			m.bury(pos, want+1)
		}
	}
	return true
}
