package vm

import (
	"math"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// An Origin says where a body came from, which decides how it counts as memory. No walk enters a body, since it may be shared.
type Origin uint8

const (
	// Private code was made for one interpreter.
	Private Origin = iota
	// Cached code came through the runtime's cache. It counts against the limit of each interpreter that has it,
	// so that no script's room depends on what others have pushed out of the cache.
	Cached
	// Library code cannot have been written by a script, and counts for no interpreter.
	Library
)

// weighs reports whether a constant with contents of some bytes still counts once it has outlived its code.
// A walk looks each of those up in a table, which would be too slow for the names of every imported module.
func (o Origin) weighs(contents int) bool { return o == Private || o == Cached && contents > 64 }

// These estimate what the parts of a body take.
const (
	sourceSize     = 256 // a bytecode.Code
	constantSize   = 64  // a Str, or the like
	tableEntrySize = 40

	anySize = math.MaxInt // of the contents of a container
)

func (c *Code) walkMore(w *object.Walker) {
	w.Values(c.madeConstants())
	if !w.Measures() {
		return
	}
	caches := c.allCaches()
	clear(caches) // stale ones could keep dead classes and globals alive in Go
	w.Charge(object.SliceSize(caches))
	if len(c.madeConstants()) > 0 && !c.isInherited && c.consts != &c.body.parts().consts[0] {
		w.Charge(object.SliceSize(c.madeConstants()))
	}
	u := c.body.unit
	if u.origin == Library || c.isInherited {
		return
	}
	if w.IsFirstVisit(u) {
		u.walk(w)
	}
	if c.program != nil {
		u.count(w, programSize(c.program))
	}
	if traced := c.traced(); traced != nil {
		u.count(w, tracedSize(traced))
	}
}

func (u *unit) walk(w *object.Walker) {
	u.isCached.Store(u.report != nil && u.report(0))
	u.Lock()
	defer u.Unlock()
	u.count(w, u.dataSize+u.size+u.byText.Size()+object.SizeOf(u)+object.SliceSize(u.weighed))
	w.Values(u.weighed)
}

func (u *unit) count(w *object.Walker, bytes int) {
	if u.isCached.Load() {
		w.ChargeCached(bytes)
	} else {
		w.Charge(bytes)
	}
}

// footprint estimates the bodies, values and tables of a unit, whose lock is held.
func (u *unit) footprint() int {
	return u.size + u.byText.Size() + len(u.weighed)*(constantSize+object.ValueSize) + u.weighedSize
}

// total is footprint with the data, for a caller that does not hold the lock.
func (u *unit) total() int {
	u.Lock()
	defer u.Unlock()
	return u.dataSize + u.footprint()
}

// charge counts what a body takes on for the interpreter that is about to use it.
func (c *Code) charge(t *object.Thread, bytes int) {
	if c.body.unit.origin != Library && !c.isInherited {
		t.Charge(bytes)
	}
}

// Weigh implements loader.Weigher. Call it before the body is shared.
func (b *Body) Weigh(report func(bytes int) (isCached bool)) {
	b.unit.report = report
	report(b.unit.footprint()) // the cache knows of the data
}

func (p *parts) size() int {
	return object.SizeOf(p) + object.SliceSize(p.names) + object.SliceSize(p.locals) + object.SliceSize(p.consts) + object.SliceSize(p.children)
}

func programSize(p *lower.Program) int {
	return object.SizeOf(p) + object.SliceSize(p.Instrs) + object.SliceSize(p.Origins) + object.SliceSize(p.Handlers) + object.SliceSize(p.Sites)
}

func tracedSize(p *lower.Traced) int {
	return programSize(&p.Program) + object.SliceSize(p.Steps) + object.SliceSize(p.Bridges)
}

// decodedSize estimates code whose strings and tables lie in marshal data.
func decodedSize(c *bytecode.Code) int {
	return sourceSize + object.SliceSize(c.Names) + object.SliceSize(c.LocalNames) + (&codeSizer{isDecoded: true}).constants(c.Consts)
}

// treeSize estimates code and all the code in it.
func treeSize(code *bytecode.Code) (size int) {
	s := codeSizer{nested: []*bytecode.Code{code}}
	for i := 0; i < len(s.nested); i++ {
		size += s.code(s.nested[i])
	}
	return size
}

// A codeSizer counts each tuple and each piece of nested code once, however often it is referred to.
type codeSizer struct {
	seen      map[any]bool
	nested    []*bytecode.Code
	isDecoded bool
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
	size := sourceSize + cap(c.LocalKinds) + len(c.QualName) + cap(c.Instructions) + cap(c.LineTable) + cap(c.ExceptionTable)
	if len(c.Filename) > sourceSize { // all the code of a file shares a short one
		size += len(c.Filename)
	}
	for _, names := range [...][]string{c.Names, c.LocalNames} {
		size += object.SliceSize(names)
		for _, name := range names {
			size += len(name)
		}
	}
	return size + s.constants(c.Consts)
}

// boxSize is what a constant takes to go in an interface.
const boxSize = 16

func (s *codeSizer) items(items []bytecode.Const) int {
	if len(items) == 0 || !s.isNew(&items[0]) {
		return 0
	}
	return s.constants(items)
}

func (s *codeSizer) constants(consts []bytecode.Const) int {
	size := object.SliceSize(consts)
	for _, c := range consts {
		switch c := c.(type) {
		case bytecode.Str:
			if size += boxSize; !s.isDecoded {
				size += len(c)
			}
		case bytecode.Bytes:
			size += boxSize + len(c)
		case bytecode.BigInt:
			size += boxSize + c.Value.BitLen()/8
		case bytecode.Int, bytecode.Float, bytecode.Complex:
			size += boxSize / 2
		case bytecode.Slice:
			size += s.constants([]bytecode.Const{c.Start, c.Stop, c.Step})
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
