package vm

// This file holds the VM's unsafe code. Package lower has checked every register, jump, constant
// and cache that an instruction names, so the loop need not.

import (
	"unsafe"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// registers is the base of a frame's registers.
type registers struct{ base unsafe.Pointer }

func (f *Frame) base() registers { return registers{unsafe.Pointer(unsafe.SliceData(f.regs))} }

func (r registers) at(offset int32) *object.Value { return (*object.Value)(unsafe.Add(r.base, offset)) }

// window returns n registers. The cast to an array spares the checks of unsafe.Slice.
func (r registers) window(offset int32, n int) []object.Value {
	return (*[1 << 24]object.Value)(unsafe.Add(r.base, offset))[:n:n]
}

func advance(pc *lower.Instr, bytes int32) *lower.Instr {
	return (*lower.Instr)(unsafe.Add(unsafe.Pointer(pc), bytes))
}

func next(pc *lower.Instr) *lower.Instr { return advance(pc, lower.InstrSize) }

// previous may point before the first instruction, where package lower leaves room.
func previous(pc *lower.Instr) *lower.Instr { return advance(pc, -lower.InstrSize) }

// beforeTarget returns the instruction before the one that pc jumps to.
func beforeTarget(pc *lower.Instr) *lower.Instr { return previous(advance(pc, pc.C)) }

// setPC records the instruction in hand. It is kept as a number, which needs no write barrier.
func (f *Frame) setPC(pc *lower.Instr) { f.address = uintptr(unsafe.Pointer(pc)) }

// pc returns the instruction in hand, in either of the programs that the code keeps alive.
func (f *Frame) pc() *lower.Instr { return *(**lower.Instr)(unsafe.Pointer(&f.address)) }

// indexIn returns the position of the instruction in hand in a program. It is out of range for the wrong one.
func (f *Frame) indexIn(p *lower.Program) uintptr {
	return (f.address - uintptr(unsafe.Pointer(unsafe.SliceData(p.Instrs)))) / lower.InstrSize
}

func (c *Code) cache(site int32) *cache {
	return (*cache)(unsafe.Add(unsafe.Pointer(c.caches), uintptr(site)*unsafe.Sizeof(cache{})))
}

func (c *Code) allCaches() []cache { return unsafe.Slice(c.caches, len(c.sites())) }

func (c *Code) constant(index int32) object.Value {
	return *(*object.Value)(unsafe.Add(unsafe.Pointer(c.consts), uintptr(index)*object.ValueSize))
}

// setConstants takes as many as the source has.
func (c *Code) setConstants(consts []object.Value) {
	if len(consts) > 0 {
		c.consts = &consts[0]
	}
}

// madeConstants is constants, but returns nil if they have yet to be made.
func (c *Code) madeConstants() []object.Value {
	if c.consts == nil {
		return nil
	}
	return unsafe.Slice(c.consts, len(c.body.parts().consts))
}

// A cacheRef points to what the kind of its cache says.
type cacheRef struct{ pointer unsafe.Pointer }

func refTo[T object.Shape | object.Value | object.Str | object.Type](p *T) cacheRef {
	return cacheRef{unsafe.Pointer(p)}
}

func (r cacheRef) shape() *object.Shape { return (*object.Shape)(r.pointer) }
func (r cacheRef) slot() *object.Value  { return (*object.Value)(r.pointer) }
func (r cacheRef) name() *object.Str    { return (*object.Str)(r.pointer) }
func (r cacheRef) class() *object.Type  { return (*object.Type)(r.pointer) }
func (r cacheRef) hash() uint64         { return uint64(uintptr(r.pointer)) >> 4 }

// innermost is top for a stack that has a frame.
func (s *stack) innermost() *Frame {
	return *(**Frame)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s.frames)), (s.depth-1)*int(unsafe.Sizeof(s))))
}
