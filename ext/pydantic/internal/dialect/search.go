// Package dialect compiles the regular expressions that pydantic calls rust-regex, and searches in linear time.
//
// It translates a pattern to a tree of package regexp/syntax, which compiles that. It runs the program itself, since
// package regexp has no Unicode word boundaries, refuses counts above 1000, and cannot be interrupted.
package dialect

import (
	"regexp/syntax"

	"github.com/subpy/subpy/internal/algo/pace"
)

// A Pattern never changes, so any goroutine may use it.
type Pattern struct {
	program *syntax.Prog
	table   *table // nil if it would be too large
	size    int
}

// Compile fails with an Error, or with that of poller, which may be nil.
func Compile(source string, poller pace.Poller) (*Pattern, error) {
	p := parser{text: source, flags: unicodeAware, names: map[string]span{}, poller: poller}
	tree := p.pattern()
	if p.err != nil {
		return nil, p.err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, Error(err.Error())
	}
	const bytesPerCost = 48
	pattern := &Pattern{program: program, table: tabulate(program), size: (p.spent + len(program.Inst)) * bytesPerCost}
	if pattern.table != nil {
		pattern.size += 2*len(pattern.table.moves) + len(pattern.table.columns)
	}
	return pattern, nil
}

// Size estimates the pattern's memory in bytes.
func (p *Pattern) Size() int { return p.size }

// Search reports whether the pattern matches anywhere in text. It fails only if poller does.
func (p *Pattern) Search(text string, poller pace.Poller) (bool, error) {
	meter := pace.Meter{Poller: poller}
	if p.table != nil {
		if isFound, isSure := p.table.search(text, &meter); isSure {
			return isFound, meter.Err
		}
	}
	m, before := newMachine(p.program), rune(end)
	var threads []uint32
	for _, r := range text {
		if m.follow(threads, before, r) || !meter.Spend(m.work) {
			return true, meter.Err
		}
		threads, before = m.consume(threads[:0], r), r
	}
	return m.follow(threads, before, end), nil
}

// A machine runs all the threads of a program in step. A thread is the number of an instruction.
type machine struct {
	program        *syntax.Prog
	visited        []uint32 // the round in which each instruction was last reached
	round          uint32
	stack, waiting []uint32
	work           int // of the last round
}

func newMachine(program *syntax.Prog) *machine {
	return &machine{program: program, visited: make([]uint32, len(program.Inst))}
}

// follow runs threads, and a new one, until each waits for a character. It reports whether one has matched.
func (m *machine) follow(threads []uint32, before, after rune) bool {
	if m.round++; m.round == 0 {
		clear(m.visited)
		m.round++
	}
	m.stack, m.waiting = append(append(m.stack[:0], threads...), uint32(m.program.Start)), m.waiting[:0]
	for m.work = 0; len(m.stack) > 0; m.work++ {
		at := m.stack[len(m.stack)-1]
		if m.stack = m.stack[:len(m.stack)-1]; m.visited[at] == m.round {
			continue
		}
		m.visited[at] = m.round
		switch inst := &m.program.Inst[at]; inst.Op {
		case syntax.InstMatch:
			return true
		case syntax.InstFail:
		case syntax.InstAlt:
			m.stack = append(m.stack, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			if inst.Op == syntax.InstNop || assertionOf(inst).holds(before, after) {
				m.stack = append(m.stack, inst.Out)
			}
		default:
			m.waiting = append(m.waiting, at)
		}
	}
	return false
}

// consume appends to threads those of the last round that accept r.
func (m *machine) consume(threads []uint32, r rune) []uint32 {
	for _, at := range m.waiting {
		if inst := &m.program.Inst[at]; inst.MatchRune(r) {
			threads = append(threads, inst.Out)
		}
	}
	return threads
}
