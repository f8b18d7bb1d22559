package dialect

import (
	"math"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
)

// Bounds on the making of a table, which every schema with a pattern pays for.
const (
	maxTableProgram = 1000
	maxTableWork    = 100_000
)

// matched is the move that ends a search.
const matched = math.MaxUint16

// A table is a deterministic automaton, which takes one look-up for an ASCII character. Characters that the
// program cannot tell apart share a column, so another character is known only if it is like an ASCII one.
type table struct {
	moves    []uint16             // a row for each state, whose entries are the offsets of rows
	columns  [utf8.RuneSelf]uint8 // column 0 is the end of the text
	byTraits map[string]uint8
	classes  []class // of the program, each once
}

// search gives up at a character that has no column.
func (t *table) search(text string, meter *pace.Meter) (isFound, isSure bool) {
	var row uint16
	for piece := range meter.Pieces(text) {
		for _, r := range piece {
			column := t.columns[uint32(r)%utf8.RuneSelf]
			if r >= utf8.RuneSelf {
				var buffer [32]byte
				if column = t.byTraits[string(t.appendTraits(buffer[:0], r))]; column == 0 || !meter.Spend(len(t.classes)) {
					return false, meter.Err != nil
				}
			}
			if row = t.moves[row+uint16(column)]; row == matched {
				return true, true
			}
		}
	}
	return t.moves[row] == matched, true
}

// appendTraits appends all that the program can tell of r.
func (t *table) appendTraits(traits []byte, r rune) []byte {
	for i, c := range t.classes {
		if c.has(r) {
			traits = append(traits, byte(i), byte(i>>8))
		}
	}
	return traits
}

func (t *table) addClass(c class) {
	if !slices.ContainsFunc(t.classes, func(known class) bool { return slices.Equal(known, c) }) {
		t.classes = append(t.classes, c)
	}
}

// assignColumns returns a character for each column.
func (t *table) assignColumns(program *syntax.Prog) []rune {
	for i := range program.Inst {
		switch inst := &program.Inst[i]; {
		case inst.Op == syntax.InstCapture:
			for _, c := range assertionOf(inst).classes() {
				t.addClass(c)
			}
		case len(inst.Rune) == 1:
			t.addClass(class{inst.Rune[0], inst.Rune[0]})
		case len(inst.Rune) > 1:
			t.addClass(inst.Rune)
		}
	}
	samples := []rune{end}
	var traits []byte
	for r := range rune(utf8.RuneSelf) {
		if traits = t.appendTraits(traits[:0], r); t.byTraits[string(traits)] == 0 {
			t.byTraits[string(traits)], samples = uint8(len(samples)), append(samples, r)
		}
		t.columns[r] = t.byTraits[string(traits)]
	}
	return samples
}

// tabulate returns nil if the table would be too large.
func tabulate(program *syntax.Prog) *table {
	if len(program.Inst) > maxTableProgram {
		return nil
	}
	type state struct {
		threads []uint32
		before  rune
	}
	t, m := &table{byTraits: map[string]uint8{}}, newMachine(program)
	samples, states, rows := t.assignColumns(program), []state{{before: end}}, map[string]uint16{}
	for i, work := 0, 0; i < len(states); i++ {
		for _, r := range samples {
			isMatch := m.follow(states[i].threads, states[i].before, r)
			if work += m.work; work > maxTableWork || (len(states)+1)*len(samples) >= matched {
				return nil
			}
			row := uint16(matched)
			if !isMatch {
				next := state{m.consume(nil, r), likeness(r)}
				slices.Sort(next.threads)
				key := []byte{byte(next.before)}
				for _, at := range next.threads {
					key = append(key, byte(at), byte(at>>8))
				}
				if row = rows[string(key)]; row == 0 {
					row = uint16(len(states) * len(samples))
					rows[string(key)], states = row, append(states, next)
				}
			}
			t.moves = append(t.moves, row)
		}
	}
	return t
}
