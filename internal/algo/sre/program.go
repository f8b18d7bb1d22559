package sre

type opcode uint8

// An instruction that does not jump or fail goes on to the next one.
const (
	opMatch     opcode = iota // succeed, if the match may end here
	opFail                    // resume the latest choice
	opJump                    // go to target
	opByte                    // consume the byte arg
	opString                  // consume text
	opClass                   // consume a character of class
	opAt                      // check the assertion arg
	opMark                    // record the position in register arg
	opGroupRef                // consume the text of group arg, compared under fold
	opIfGroup                 // go to target unless group arg has matched
	opSplit                   // go on if guard admits, with target as a choice if targetGuard does
	opSplitBack               // go to target if targetGuard admits, with going on as a choice if guard does
	opSwitch                  // go to the target in table for the next byte

	opRun      // consume min to max characters of class; aux = the position after min of them
	opGiveBack // retreat towards aux until guard admits, with more retreat as a choice
	opAllow    // aux = max
	opTakeMore // consume up to aux characters of class until guard admits, with more as a choice

	// A general loop keeps its count in register arg, and in the next one the position at which
	// its latest optional turn began, to stop after a turn that consumed nothing.
	opEnterLoop  // reset the registers
	opGreedyLoop // go on to another turn, to target (the exit), or both, by min, max and the guards
	opLazyLoop   // likewise, preferring the exit
	opTurn       // count a turn

	// These keep the number of choices in register arg, and the position in the next one.
	opSave     // set the registers
	opCut      // drop the choices made since
	opRewind   // likewise, and restore the position
	opStepBack // retreat arg characters
)

type inst struct {
	op       opcode
	fold     folding
	target   int32
	arg      int
	min, max int
	text     string
	class    *class
	table    *[endOfText + 1]int32

	guard, targetGuard *byteSet
}

// A Program is a compiled pattern. It is immutable, so goroutines may share it.
type Program struct {
	insts     []inst
	groups    int
	registers int // the start and end of each group, then those of loops and assertions
	text      bool
	start     startHints
}

// Compile prepares code from re._compiler, with the given number of capturing groups, for
// subjects that are text or that are bytes. It keeps parts of code.
func Compile(code []uint32, groups int, text bool) (*Program, error) {
	d := decoder{code: code, end: len(code), groups: groups, text: text, literals: map[literalKey]*class{}}
	d.require(0 <= groups && groups <= len(code))
	root := d.pattern()
	if d.invalid {
		return nil, ErrInvalidCode
	}
	g := generator{Program: &Program{groups: groups, registers: 2 * groups, text: text}, guards: map[byteSet]*byteSet{}}
	g.node(root, anyByte())
	g.emit(inst{op: opMatch})
	g.start = findStartHints(root, *g.guard(root.starts(anyByte())), d.readsGroups)
	return g.Program, nil
}

// Size estimates the bytes that p occupies.
func (p *Program) Size() int {
	const perInstruction = 256 // with its share of the tables
	return len(p.insts) * perInstruction
}

// A generator emits the instructions for a tree. Its methods take follow: the bytes that can
// come next if the rest of the pattern is to match.
type generator struct {
	*Program
	guards map[byteSet]*byteSet
}

func (g *generator) here() int32 { return int32(len(g.insts)) }

func (g *generator) emit(in inst) int32 {
	g.insts = append(g.insts, in)
	return g.here() - 1
}

// land makes the instruction at from target the next one to be emitted.
func (g *generator) land(from int32) { g.insts[from].target = g.here() }

// guard returns the shared copy of a set. In a text no guard admits the middle of a character,
// which lets the machine scan for one bytewise.
func (g *generator) guard(set byteSet) *byteSet {
	if g.text {
		set = set.withoutContinuations()
	}
	if g.guards[set] == nil {
		g.guards[set] = new(set)
	}
	return g.guards[set]
}

func (g *generator) registerPair() int {
	g.registers += 2
	return g.registers - 2
}

func (g *generator) node(n *node, follow byteSet) {
	switch n.kind {
	case nodeSequence:
		g.sequence(n.children, follow)
	case nodeBranch:
		g.branch(n.children, follow)
	case nodeLiteral:
		if len(n.text) == 1 {
			g.emit(inst{op: opByte, arg: int(n.text[0])})
		} else {
			g.emit(inst{op: opString, text: n.text})
		}
	case nodeClass:
		g.emit(inst{op: opClass, class: n.class})
	case nodeAt:
		g.emit(inst{op: opAt, arg: n.arg})
	case nodeMark:
		g.emit(inst{op: opMark, arg: n.arg})
	case nodeGroupRef:
		g.emit(inst{op: opGroupRef, arg: n.arg, fold: n.fold})
	case nodeIfGroup:
		g.conditional(n, follow)
	case nodeGreedy, nodeLazy:
		g.repeat(n, follow)
	case nodeAtomic:
		g.atomic(n.children[0])
	case nodeAssert, nodeAssertNot:
		g.assertion(n)
	}
}

func (g *generator) sequence(items []*node, follow byteSet) {
	follows := make([]byteSet, len(items))
	for i := len(items) - 1; i >= 0; i-- {
		follows[i] = follow
		follow = items[i].starts(follow)
	}
	for i, item := range items {
		g.node(item, follows[i])
	}
}

// switchThreshold is the number of alternatives from which a table beats trying their guards.
const switchThreshold = 4

func (g *generator) branch(choices []*node, follow byteSet) {
	if len(choices) == 0 {
		g.emit(inst{op: opFail})
		return
	}
	later := make([]byteSet, len(choices))
	for i := len(choices) - 1; i > 0; i-- {
		later[i-1] = later[i].union(choices[i].starts(follow))
	}
	var table *[endOfText + 1]int32
	if len(choices) >= switchThreshold {
		table = new([endOfText + 1]int32)
		g.emit(inst{op: opSwitch, table: table})
	}
	var exits []int32
	last := len(choices) - 1
	for i, choice := range choices[:last] {
		starts := choice.starts(follow)
		split := g.emit(inst{op: opSplit, guard: g.guard(starts), targetGuard: g.guard(later[i])})
		route(table, starts, split)
		g.node(choice, follow)
		exits = append(exits, g.emit(inst{op: opJump}))
		g.land(split)
	}
	route(table, anyByte(), g.here())
	g.node(choices[last], follow)
	for _, exit := range exits {
		g.land(exit)
	}
}

// route sends to target those bytes of set that table, if there is one, sends nowhere yet.
func route(table *[endOfText + 1]int32, set byteSet, target int32) {
	if table == nil {
		return
	}
	for c := range table {
		if table[c] == 0 && set.has(uint(c)) {
			table[c] = target
		}
	}
}

func (g *generator) conditional(n *node, follow byteSet) {
	test := g.emit(inst{op: opIfGroup, arg: n.arg})
	g.node(n.children[0], follow)
	exit := g.emit(inst{op: opJump})
	g.land(test)
	g.node(n.children[1], follow)
	g.land(exit)
}

func (g *generator) repeat(n *node, follow byteSet) {
	body := n.children[0]
	switch {
	case n.isRun():
		g.run(n, follow)
	case n.min == 0 && n.max == 1:
		if empty := parent(nodeSequence, 0); n.kind == nodeGreedy {
			g.branch([]*node{body, empty}, follow)
		} else {
			g.branch([]*node{empty, body}, follow)
		}
	case n.min <= 1 && n.max == unbounded && body.passes.isEmpty():
		g.plainLoop(n, follow)
	default:
		g.countedLoop(n, follow)
	}
}

func (g *generator) run(n *node, follow byteSet) {
	class := n.children[0].class
	// If what follows cannot begin with a character of the class, only the longest run can do.
	if n.min == n.max || n.first.intersect(follow).isEmpty() {
		g.emit(inst{op: opRun, class: class, min: n.min, max: n.max})
		return
	}
	if n.kind == nodeGreedy {
		g.emit(inst{op: opRun, class: class, min: n.min, max: n.max})
		g.emit(inst{op: opGiveBack, guard: g.guard(follow)})
		return
	}
	if n.min > 0 {
		g.emit(inst{op: opRun, class: class, min: n.min, max: n.min})
	}
	g.emit(inst{op: opAllow, max: n.max - n.min})
	g.emit(inst{op: opTakeMore, class: class, guard: g.guard(follow)})
}

// plainLoop emits a * or + whose body always consumes something, which needs no registers.
func (g *generator) plainLoop(n *node, follow byteSet) {
	entry := g.here()
	if n.min == 0 {
		g.emit(inst{op: opJump})
	}
	test := inst{op: opSplitBack, target: g.here(), guard: g.guard(follow), targetGuard: g.guard(n.first)}
	if n.kind == nodeLazy {
		test.op = opSplit
	}
	g.node(n.children[0], n.first.union(follow))
	if n.min == 0 {
		g.land(entry)
	}
	g.emit(test)
}

func (g *generator) countedLoop(n *node, follow byteSet) {
	body, register, op := n.children[0], g.registerPair(), opGreedyLoop
	if n.kind == nodeLazy {
		op = opLazyLoop
	}
	afterTurn := n.first.union(follow)
	g.emit(inst{op: opEnterLoop, arg: register})
	test := g.emit(inst{
		op: op, arg: register, min: n.min, max: n.max,
		guard: g.guard(body.starts(afterTurn)), targetGuard: g.guard(follow),
	})
	g.emit(inst{op: opTurn, arg: register, min: n.min})
	g.node(body, afterTurn)
	g.emit(inst{op: opJump, target: test})
	g.land(test)
}

// atomic, like assertion, must not let what follows steer the choices inside body.
func (g *generator) atomic(body *node) {
	if body.isRun() && body.kind == nodeGreedy {
		g.run(body, byteSet{})
		return
	}
	register := g.registerPair()
	g.emit(inst{op: opSave, arg: register})
	g.node(body, anyByte())
	g.emit(inst{op: opCut, arg: register})
}

func (g *generator) assertion(n *node) {
	body, register := n.children[0], g.registerPair()
	g.emit(inst{op: opSave, arg: register})
	split := g.here()
	if n.kind == nodeAssertNot {
		starts := anyByte()
		if n.arg == 0 {
			starts = body.starts(starts)
		}
		g.emit(inst{op: opSplit, guard: g.guard(starts), targetGuard: g.guard(anyByte())})
	}
	if n.arg > 0 {
		g.emit(inst{op: opStepBack, arg: n.arg})
	}
	g.node(body, anyByte())
	g.emit(inst{op: opRewind, arg: register})
	if n.kind == nodeAssertNot {
		g.emit(inst{op: opFail})
		g.land(split)
	}
}
