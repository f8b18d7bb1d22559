package syntax

import (
	"strings"

	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

const (
	// maxNesting bounds the parser's own recursion. One level adds at most two to the depth of
	// the tree, apart from brackets and blocks, which the scanner limits.
	maxNesting = 6000
	// maxChain bounds the depth added by left-associative operators, which are parsed by loops.
	maxChain = MaxDepth / 2
)

// parser is a recursive-descent parser.
//
// A mismatch does not unwind it. Instead fail makes the next token look like one that nothing
// accepts, so that every rule returns at once with a meaningless result, until backtrack or
// reset tries another way. Errors with a message of their own call abort.
type parser struct {
	scanner
	opts Options

	tokens []token   // all that have been scanned
	index  int       // of the next token
	kind   tokenKind // of the next token, or tokUnread, or tokFailed

	nesting     int
	chain       int  // longest chain of left-associative operators in the operand parsed last
	lineIsOpen  bool // single mode: the end of input must first give a newline
	typeIgnores []*TypeIgnore

	explaining bool                  // look for known mistakes
	memo       map[memoKey]memoEntry // second pass only

	names      slab[Name]
	constants  slab[Constant]
	attributes slab[Attribute]
	calls      slab[Call]

	atoms int // parsed so far
}

// slab hands out the commonest nodes from arrays, to save allocations.
type slab[T any] struct {
	free []T
	size int
}

func (s *slab[T]) add(node T) *T {
	if len(s.free) == 0 {
		s.size = min(2*s.size+2, 128)
		s.free = make([]T, s.size)
	}
	slot := &s.free[0]
	s.free = s.free[1:]
	*slot = node
	return slot
}

func newParser(src string, opts Options) *parser {
	const bytesPerToken = 6 // typical of the standard library
	return &parser{
		scanner: scanner{src: src, filename: opts.Filename, warn: opts.Warn, typeComments: opts.TypeComments, atLineStart: true},
		opts:    opts,
		tokens:  make([]token, 0, min(len(src)/bytesPerToken+8, 1<<16)),
		kind:    tokUnread,
	}
}

func (p *parser) run() (Mod, error) {
	var tree Mod
	err := catch(func() { tree = p.root() })
	if err != nil || p.failed() {
		return nil, p.diagnose(err)
	}
	if p.opts.Mode == ModeSingle && !onlyComments(p.src[p.pos:]) {
		return nil, p.errorAtToken(SyntaxError, p.lastScanned(), "multiple statements found while compiling a single statement")
	}
	return tree, nil
}

func onlyComments(src string) bool {
	for line := range strings.Lines(src) {
		if line = strings.TrimLeft(line, " \t\f\n"); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}

func (p *parser) root() Mod {
	switch p.opts.Mode {
	case ModeEval:
		tree := &Expression{Body: p.expressions()}
		p.endOfExpressionInput()
		return tree
	case ModeSingle:
		return &Interactive{Body: p.interactiveStatement()}
	case ModeFuncType:
		return p.functionType()
	}
	body := p.statementsUntil(tokEOF)
	return &Module{Body: body, TypeIgnores: p.typeIgnores}
}

func (p *parser) endOfExpressionInput() {
	for p.eat(tokNewline) {
	}
	p.expect(tokEOF)
}

// interactive: compound_statement NEWLINE | simple_statements | NEWLINE
func (p *parser) interactiveStatement() []Stmt {
	if p.eat(tokNewline) {
		return []Stmt{&Pass{p.spanFrom(0)}}
	}
	if stmt := p.compoundStatement(); stmt != nil || p.failed() {
		p.expect(tokNewline)
		return []Stmt{stmt}
	}
	return p.simpleStatements(nil)
}

// func_type: '(' [expression, ...] ['*' expression] ['**' expression] ')' '->' expression
func (p *parser) functionType() Mod {
	tree := &FunctionType{}
	p.expect(tokLParen)
	for stars, more := 0, !p.at(tokRParen); more; more = stars < 2 && p.eat(tokComma) {
		switch {
		case p.eat(tokDoubleStar):
			stars = 2
		case stars > 0:
			p.fail()
		case p.eat(tokStar):
			stars = 1
		}
		tree.ArgTypes = append(tree.ArgTypes, p.expression())
	}
	p.expect(tokRParen)
	p.expect(tokArrow)
	tree.Returns = p.expression()
	p.endOfExpressionInput()
	return tree
}

// tok returns the kind of the next token.
func (p *parser) tok() tokenKind {
	if p.kind == tokUnread {
		p.scanToken()
	}
	return p.kind
}

func (p *parser) scanToken() {
	p.tokens = append(p.tokens, token{})
	t := p.lastScanned()
	for p.next(t); t.kind == tokTypeIgnore; p.next(t) {
		p.typeIgnores = append(p.typeIgnores, &TypeIgnore{Line: int(t.Line), Tag: p.text(t)})
	}
	if p.opts.Mode == ModeSingle {
		p.endInteractiveLine(t)
	}
	p.kind = t.kind
}

// endInteractiveLine turns the end of input into the blank line that ends a statement at a prompt.
func (p *parser) endInteractiveLine(t *token) {
	if t.kind != tokEOF || !p.lineIsOpen {
		p.lineIsOpen = true
		return
	}
	t.kind, p.lineIsOpen = tokNewline, false
	if !p.opts.DontImplyDedent {
		p.closeBlocks()
	}
}

func (p *parser) lastScanned() *token { return &p.tokens[len(p.tokens)-1] }

// current returns the next token, and previous the one consumed last.
func (p *parser) current() *token {
	p.tok()
	return &p.tokens[p.index]
}

func (p *parser) previous() *token { return &p.tokens[p.index-1] }

func (p *parser) text(t *token) string { return p.src[t.start:t.end] }

// reset makes the token at index the next one, and forgets any failure.
func (p *parser) reset(index int) {
	p.index, p.kind = index, tokUnread
	if index < len(p.tokens) {
		p.kind = p.tokens[index].kind
	}
}

// advance consumes the next token, which the caller has looked at.
func (p *parser) advance() { p.reset(p.index + 1) }

func (p *parser) at(kind tokenKind) bool { return p.tok() == kind }

func (p *parser) eat(kind tokenKind) bool {
	if p.tok() != kind {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(kind tokenKind) {
	if !p.eat(kind) {
		p.fail()
	}
}

// atPair reports whether the next two tokens have the given kinds.
func (p *parser) atPair(first, second tokenKind) bool {
	if !p.eat(first) {
		return false
	}
	found := p.at(second)
	p.reset(p.index - 1)
	return found
}

// atWord reports whether the next token is the given soft keyword.
func (p *parser) atWord(word string) bool { return p.at(tokName) && p.text(p.current()) == word }

func (p *parser) fail()        { p.kind = tokFailed }
func (p *parser) failed() bool { return p.kind == tokFailed }

// backtrack returns to start if parsing has failed, and reports whether it had.
func (p *parser) backtrack(start int) bool {
	if !p.failed() {
		return false
	}
	p.reset(start)
	return true
}

// dropSuffix reports whether the optional part that began at start has failed. The second pass
// then goes on without that part, since explanations are phrased in terms of the longest
// expression that parses. For the first, the failure is final.
func (p *parser) dropSuffix(start int) bool {
	if !p.failed() {
		return false
	}
	if p.memo != nil {
		p.reset(start)
	}
	return true
}

// spanFrom returns the range from the token at start to the one consumed last.
func (p *parser) spanFrom(start int) Pos {
	if p.failed() {
		return Pos{}
	}
	return between(p.tokens[start].Pos, p.previous().Pos)
}

func between(first, last Pos) Pos { return Pos{first.Line, first.Col, last.EndLine, last.EndCol} }

func (p *parser) identifier() string {
	if !p.eat(tokName) {
		p.fail()
		return ""
	}
	name := p.text(p.previous())
	if wtf8.IsASCII(name) {
		return name
	}
	name = ucd.NFKC(name)
	if name == "None" || name == "True" || name == "False" {
		abort(&Error{Kind: BadIdentifier, Filename: p.filename, Msg: "identifier field can't represent '" + name + "' constant"})
	}
	return name
}

func (p *parser) typeComment() *string {
	if !p.eat(tokTypeComment) {
		return nil
	}
	return new(p.text(p.previous()))
}

// nest counts a level of recursion. The caller decrements p.nesting when it is done.
func (p *parser) nest() {
	if p.nesting++; p.nesting > maxNesting {
		abort(&Error{Kind: TooComplex, Filename: p.filename, Msg: "Parser stack overflowed - Python source too complex to parse"})
	}
}

// beginChain, link and endChain measure the depth of trees that grow to the left.
func (p *parser) beginChain() (outer int) {
	outer, p.chain = p.chain, 0
	return outer
}

func (p *parser) link() {
	if p.chain++; p.chain > maxChain {
		abort(&Error{Kind: TooDeep, Filename: p.filename, Msg: "maximum recursion depth exceeded during compilation"})
	}
}

func (p *parser) endChain(outer int) { p.chain = max(p.chain, outer) }

// require rejects a construct, just parsed, that is newer than the requested grammar.
func (p *parser) require(minor int, subject string) {
	if v := p.opts.FeatureVersion; v != 0 && v < minor && !p.failed() {
		p.raise("%s only supported in Python 3.%d and greater", subject, minor)
	}
}
