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

// A table is a deterministic automaton for ASCII text, which takes one look-up a character.
type table struct {
	columns [utf8.RuneSelf]uint8 // characters that the program cannot tell apart share one; column 0 is the end of the text
	moves   []uint16             // a row for each state, whose entries are the offsets of rows
}

func (t *table) search(text string, meter *pace.Meter) bool {
	var row uint16
	for text != "" {
		piece := text[:min(len(text), pace.Stride)]
		for i := range len(piece) {
			if row = t.moves[row+uint16(t.columns[piece[i]%utf8.RuneSelf])]; row == matched {
				return true
			}
		}
		if text = text[len(piece):]; !meter.Spend(len(piece)) {
			return false
		}
	}
	return t.moves[row] == matched
}

// assignColumns returns a character for each column.
func (t *table) assignColumns(program *syntax.Prog) []rune {
	samples, columns := []rune{end}, map[string]uint8{}
	var traits []byte
	for r := range rune(utf8.RuneSelf) {
		traits = append(traits[:0], byte(likeness(r)))
		for i := range program.Inst {
			if program.Inst[i].MatchRune(r) {
				traits = append(traits, byte(i), byte(i>>8))
			}
		}
		if columns[string(traits)] == 0 {
			columns[string(traits)], samples = uint8(len(samples)), append(samples, r)
		}
		t.columns[r] = columns[string(traits)]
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
	t, m := &table{}, newMachine(program)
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
