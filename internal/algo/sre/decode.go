package sre

import (
	"unicode"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

// maxNesting bounds the recursion over the tree. re's own parser gives up long before.
const maxNesting = 5000

// A decoder turns code back into a tree, trusting nothing. Once it finds a fault, every read
// gives zeros, so that its callers need not check each one.
type decoder struct {
	code    []uint32
	pos     int
	end     int // of the block being read
	depth   int
	invalid bool

	groups      int
	text        bool
	readsGroups bool // the pattern has a backreference or a conditional
	literals    map[literalKey]*class
}

// A literalKey identifies the class of a single character, which patterns tend to repeat.
type literalKey struct{ op, char uint32 }

func (d *decoder) require(ok bool) {
	if !ok {
		d.invalid = true
	}
}

func (d *decoder) more() bool { return d.pos < d.end && !d.invalid }

// words reads n words, or returns nil.
func (d *decoder) words(n int) []uint32 {
	if d.require(n <= d.end-d.pos); d.invalid {
		return nil
	}
	d.pos += n
	return d.code[d.pos-n : d.pos]
}

func (d *decoder) word() uint32 {
	if w := d.words(1); w != nil {
		return w[0]
	}
	return 0
}

func (d *decoder) wordBelow(limit int) int {
	w := int(d.word())
	d.require(w < limit)
	return w
}

func (d *decoder) expect(op uint32) { d.require(d.word() == op) }

// target reads a skip and returns the position that it leads to.
func (d *decoder) target() int {
	from := d.pos
	return from + int(d.word())
}

// pattern reads the whole code. It ignores the hints in INFO: the tree gives better ones.
func (d *decoder) pattern() *node {
	if d.more() && d.code[0] == codeInfo {
		d.pos++
		end := d.target()
		d.require(end >= d.pos)
		d.words(end - d.pos)
	}
	return d.closedBlock(d.end)
}

// closedBlock reads a block whose last word is SUCCESS.
func (d *decoder) closedBlock(end int) *node {
	n := d.block(end - 1)
	d.expect(codeSuccess)
	return n
}

func (d *decoder) block(end int) *node {
	n := d.blockBeforeJump(end)
	d.require(d.pos == end)
	return n
}

// blockBeforeJump reads operations up to end, or up to a JUMP.
func (d *decoder) blockBeforeJump(end int) *node {
	d.require(d.pos <= end && end <= d.end && d.depth < maxNesting)
	outerEnd := d.end
	d.end = end
	d.depth++
	var items []*node
	for d.more() && d.code[d.pos] != codeJump {
		if n := d.operation(); !d.invalid {
			items = append(items, n)
		}
	}
	d.depth--
	d.end = outerEnd
	if len(items) == 1 {
		return items[0]
	}
	return parent(nodeSequence, 0, items...)
}

func (d *decoder) operation() *node {
	if text := d.literalRun(); text != "" {
		return (&node{kind: nodeLiteral, text: text}).analyze()
	}
	switch op := d.word(); op {
	case codeFailure:
		return parent(nodeBranch, 0)
	case codeAt:
		return parent(nodeAt, d.wordBelow(atCount))
	case codeMark:
		return parent(nodeMark, d.wordBelow(2*d.groups))
	case codeBranch:
		return d.branch()
	case codeGroupRef, codeGroupRefIgnore, codeGroupRefLocIgnore, codeGroupRefUniIgnore:
		d.readsGroups = true
		return (&node{kind: nodeGroupRef, fold: foldingOf(op), arg: d.wordBelow(d.groups)}).analyze()
	case codeGroupRefExists:
		return d.conditional()
	case codeRepeat, codeRepeatOne, codeMinRepeatOne, codePossessiveRepeat, codePossessiveRepeatOne:
		return d.repeat(op)
	case codeAtomicGroup:
		return parent(nodeAtomic, 0, d.closedBlock(d.target()))
	case codeAssert:
		return d.assertion(nodeAssert)
	case codeAssertNot:
		return d.assertion(nodeAssertNot)
	default:
		return (&node{kind: nodeClass, class: d.class(op)}).analyze()
	}
}

// literalRun reads the LITERALs ahead that a subject could contain, and returns their encoding.
func (d *decoder) literalRun() string {
	var run []byte
	for ; d.pos+2 <= d.end && d.code[d.pos] == codeLiteral; d.pos += 2 {
		switch c := d.code[d.pos+1]; {
		case d.text && c <= unicode.MaxRune:
			run = wtf8.AppendRune(run, rune(c))
		case c <= 0xFF:
			run = append(run, byte(c))
		default:
			return string(run)
		}
	}
	return string(run)
}

// branch: BRANCH {skip block JUMP skip} FAILURE
func (d *decoder) branch() *node {
	var choices []*node
	var exits []int
	for d.more() && d.code[d.pos] != codeFailure {
		choices = append(choices, d.block(d.target()-2))
		d.expect(codeJump)
		exits = append(exits, d.target())
	}
	d.expect(codeFailure)
	for _, exit := range exits {
		d.require(exit == d.pos)
	}
	return parent(nodeBranch, 0, choices...)
}

// conditional: GROUPREF_EXISTS group skip block [JUMP skip block]
func (d *decoder) conditional() *node {
	d.readsGroups = true
	group := d.wordBelow(d.groups)
	otherwise := d.target() - 1
	yes, end := d.blockBeforeJump(otherwise), otherwise
	if d.pos != otherwise {
		d.expect(codeJump)
		end = d.target()
		d.require(d.pos == otherwise)
	}
	return parent(nodeIfGroup, group, yes, d.block(end))
}

// assertion: (ASSERT | ASSERT_NOT) skip back block SUCCESS
func (d *decoder) assertion(kind nodeKind) *node {
	end := d.target()
	back := int(d.word())
	return parent(kind, back, d.closedBlock(end))
}

// repeat: op skip min max block (MAX_UNTIL | MIN_UNTIL | SUCCESS)
func (d *decoder) repeat(op uint32) *node {
	end := d.target()
	n := &node{kind: nodeGreedy, min: int(d.word()), max: int(d.word())}
	d.require(n.min <= n.max)
	if n.max == MaxRepeat {
		n.max = unbounded
	}
	var body *node
	switch op {
	case codeRepeat:
		body = d.block(end)
		until := d.word()
		d.require(until == codeMaxUntil || until == codeMinUntil)
		if until == codeMinUntil {
			n.kind = nodeLazy
		}
	case codePossessiveRepeat:
		body = parent(nodeAtomic, 0, d.closedBlock(end+1))
	default:
		isLiteral := d.more() && d.code[d.pos] == codeLiteral && end == d.pos+3
		if body = d.closedBlock(end); isLiteral && !d.invalid {
			body = (&node{kind: nodeClass, class: d.literalClass(codeLiteral, d.code[end-2])}).analyze()
		}
		if op == codeMinRepeatOne {
			n.kind = nodeLazy
		}
	}
	n.children = []*node{body}
	if op == codePossessiveRepeat || op == codePossessiveRepeatOne {
		return parent(nodeAtomic, 0, n.analyze())
	}
	return n.analyze()
}

func foldingOf(op uint32) folding {
	switch {
	case op >= codeGroupRefUniIgnore:
		return foldUnicode
	case op >= codeGroupRefLocIgnore:
		return foldLocale
	case op >= codeGroupRefIgnore:
		return foldASCII
	}
	return foldNone
}

// class reads the operands of an operation that matches one character.
func (d *decoder) class(op uint32) *class {
	set := charSet{fold: foldingOf(op)}
	switch op {
	case codeLiteral, codeLiteralIgnore, codeLiteralLocIgnore, codeLiteralUniIgnore,
		codeNotLiteral, codeNotLiteralIgnore, codeNotLiteralLocIgnore, codeNotLiteralUniIgnore:
		return d.literalClass(op, d.word())
	case codeAny:
		return d.literalClass(codeNotLiteral, '\n')
	case codeAnyAll:
		set.negated = true
	case codeIn, codeInIgnore, codeInLocIgnore, codeInUniIgnore:
		d.members(&set)
	default:
		d.invalid = true
	}
	if d.invalid {
		return &class{}
	}
	return newClass(set, d.text)
}

func (d *decoder) literalClass(op, char uint32) *class {
	key := literalKey{op, char}
	if d.literals[key] == nil {
		negated := op == codeNotLiteral || op == codeNotLiteralIgnore ||
			op == codeNotLiteralLocIgnore || op == codeNotLiteralUniIgnore
		d.literals[key] = newClass(charSet{[]member{{codeLiteral, []uint32{char}}}, negated, foldingOf(op)}, d.text)
	}
	return d.literals[key]
}

// members: skip [NEGATE] {member} FAILURE
func (d *decoder) members(set *charSet) {
	end := d.target() - 1
	if d.more() && d.code[d.pos] == codeNegate {
		set.negated = true
		d.pos++
	}
	for d.more() && d.pos < end {
		set.members = append(set.members, d.member())
	}
	d.require(d.pos == end)
	d.expect(codeFailure)
}

func (d *decoder) member() member {
	m := member{op: d.word()}
	switch m.op {
	case codeLiteral:
		m.args = d.words(1)
	case codeRange, codeRangeUniIgnore:
		m.args = d.words(2)
	case codeCategory:
		m.args = []uint32{uint32(d.wordBelow(categoryCount))}
	case codeCharset:
		m.args = d.words(bitmapWords)
	case codeBigCharset:
		blocks := int(d.word())
		m.args = d.words(blockIndexWords + blocks*bitmapWords)
		for i := uint32(0); i < 256 && !d.invalid; i++ {
			d.require(m.block(i) < blocks)
		}
	default:
		d.invalid = true
	}
	return m
}
