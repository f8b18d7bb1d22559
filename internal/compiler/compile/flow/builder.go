// Package flow turns the instructions of one scope into a code object. It splits them into basic
// blocks, optimises the graph and assembles it.
//
// The output must equal CPython's byte for byte, since .pyc files, dis and tracing all expose it.
// So the order of the passes matters, and so do some habits that are noted where they occur.
package flow

import (
	"hash/maphash"
	"math"
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// StackGuideline is the number of items above which a display is built piece by piece.
const StackGuideline = 30

// NoPos is the position of an instruction that has none. It inherits one where that is unambiguous.
func NoPos() syntax.Pos { return syntax.Pos{Line: noLine, Col: -1, EndLine: -1, EndCol: -1} }

// NextPos is the position of an instruction that shares that of the one after it.
func NextPos() syntax.Pos { return syntax.Pos{Line: nextLine, Col: -1, EndLine: -1, EndCol: -1} }

const (
	noLine   = -1
	nextLine = -2
)

// Label names a place in the instructions. The zero Label names none.
type Label int32

// Builder collects the instructions and constants of one scope. The zero value is ready to use,
// and Assemble leaves it so, keeping its memory.
type Builder struct {
	instrs []instr // until there are blocks, the argument of a jump is its Label
	labels []int32 // the index in instrs of each Label
	consts constPool
	graph  graph
}

// Len returns the number of instructions so far.
func (b *Builder) Len() int { return len(b.instrs) }

// Emit appends an instruction. The argument of one that jumps or sets a handler is a Label.
func (b *Builder) Emit(pos syntax.Pos, op bc.Op, arg int) {
	b.instrs = append(b.instrs, instr{op: op, arg: int32(arg), pos: pos})
}

// Const returns the index of c, adding it if it is new.
func (b *Builder) Const(c bc.Const) int { return b.consts.add(c) }

// NewLabel returns a label that is yet to be placed.
func (b *Builder) NewLabel() Label {
	b.labels = append(b.labels, 0)
	return Label(len(b.labels))
}

// Place makes label name the next instruction.
func (b *Builder) Place(label Label) { b.labels[label-1] = int32(len(b.instrs)) }

// Hoist moves the instructions from index from onwards, which must not jump, to just after the first.
func (b *Builder) Hoist(from int) {
	moved := slices.Clone(b.instrs[from:])
	b.instrs = slices.Insert(b.instrs[:from], 1, moved...)
	for i := range b.labels {
		b.labels[i] += int32(len(moved))
	}
}

// constPool numbers constants in order of first use.
type constPool struct {
	values []bc.Const
	byHash map[uint64]int32 // only once there are too many to search; collisions move on to the next hash
	seed   maphash.Seed
}

const smallPool = 12

func (p *constPool) add(c bc.Const) int {
	if len(p.values) == smallPool && p.byHash == nil {
		p.byHash, p.seed = make(map[uint64]int32, 4*smallPool), maphash.MakeSeed()
		for i, known := range p.values {
			slot, _ := p.find(known)
			p.byHash[slot] = int32(i)
		}
	}
	switch {
	case holdsNaN(c): // equal to nothing, not even itself
	case p.byHash != nil:
		slot, i := p.find(c)
		if i >= 0 {
			return i
		}
		p.byHash[slot] = int32(len(p.values))
	default:
		for i, known := range p.values {
			if bc.Equal(c, known) {
				return i
			}
		}
	}
	p.values = append(p.values, c)
	return len(p.values) - 1
}

// find returns the slot for c, and its index or -1.
func (p *constPool) find(c bc.Const) (slot uint64, index int) {
	for slot = bc.Hash(p.seed, c); ; slot++ {
		i, taken := p.byHash[slot]
		if !taken {
			return slot, -1
		}
		if bc.Equal(c, p.values[i]) {
			return slot, int(i)
		}
	}
}

func holdsNaN(c bc.Const) bool {
	switch c := c.(type) {
	case bc.Float:
		return math.IsNaN(float64(c))
	case bc.Complex:
		return math.IsNaN(real(c)) || math.IsNaN(imag(c))
	case bc.Tuple:
		return slices.ContainsFunc(c, holdsNaN)
	}
	return false
}
