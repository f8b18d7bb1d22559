package vm

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// No walk enters a body, because it may be shared. These estimate what its parts take.
const (
	bodyOverhead  = 400
	constOverhead = 48
	nameOverhead  = 32
)

func (c *Code) walkMore(w *object.Walker) {
	c.body.measure()
	w.Charge(object.SliceSize(c.caches) + c.body.ownSize)
	if c.consts == nil { // otherwise nested code has objects of its own
		w.Charge(c.body.nestedSize)
	}
	if c.program != nil {
		w.Charge(programSize(c.program))
	}
	if c.traced != nil {
		w.Charge(programSize(&c.traced.Program))
	}
}

func programSize(p *lower.Program) int {
	return object.SliceSize(p.Instrs) + object.SliceSize(p.Origins) + object.SliceSize(p.Sites)
}

// measure sets the sizes of a body.
func (b *Body) measure() {
	b.measured.Do(func() {
		var s codeSizer
		b.ownSize = s.code(b.source) + len(b.source.Consts)*object.ValueSize
		for len(s.nested) > 0 {
			next := s.nested[0]
			s.nested = s.nested[1:]
			b.nestedSize += s.code(next)
		}
	})
}

// A codeSizer counts each tuple and each piece of nested code once, however often it is referred to.
type codeSizer struct {
	seen   map[any]bool
	nested []*bytecode.Code // found, but not yet counted
}

func (s *codeSizer) isNew(pointer any) bool {
	if s.seen[pointer] {
		return false
	}
	if s.seen == nil {
		s.seen = map[any]bool{}
	}
	s.seen[pointer] = true
	return true
}

func (s *codeSizer) code(c *bytecode.Code) int {
	size := bodyOverhead + len(c.Instructions) + len(c.LineTable) + len(c.ExceptionTable) + len(c.QualName)
	for _, names := range [...][]string{c.Names, c.LocalNames} {
		for _, name := range names {
			size += nameOverhead + len(name)
		}
	}
	return size + s.constants(c.Consts)
}

func (s *codeSizer) items(items []bytecode.Const) int {
	if len(items) == 0 || !s.isNew(&items[0]) {
		return 0
	}
	return s.constants(items)
}

func (s *codeSizer) constants(consts []bytecode.Const) int {
	size := len(consts) * constOverhead
	for _, c := range consts {
		switch c := c.(type) {
		case bytecode.Str:
			size += len(c)
		case bytecode.Bytes:
			size += len(c)
		case bytecode.BigInt:
			size += c.Value.BitLen() / 8
		case bytecode.Tuple:
			size += s.items(c)
		case bytecode.FrozenSet:
			size += s.items(c)
		case *bytecode.Code:
			if s.isNew(c) {
				s.nested = append(s.nested, c)
			}
		}
	}
	return size
}
