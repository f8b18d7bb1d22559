package object

import "sync/atomic"

// MaxSize is the largest number of bytes in one str or bytes, and of items in one container.
const MaxSize = 1<<31 - 1

// Header charges for an object of the built-in type typ and returns its header, for use in a
// composite literal. A class chosen by Python code, or one with a __dict__ or finalizer, needs New.
func (t *Thread) Header(typ *Type) Header {
	if typ.Flags&flagAttrs != 0 {
		panic("object: a type with attribute storage must be allocated by New")
	}
	t.Charge(typ.layout.size)
	return Header{typ: typ, idHigh: t.Interp.Heap.epoch}
}

// SharedHeader returns the header of an immutable object that every interpreter may see.
// The object must refer only to other shared objects.
func SharedHeader(typ *Type) Header { return Header{typ: typ, flags: flagShared} }

// NewInstance allocates an instance of cls without running __new__ or __init__.
func (t *Thread) NewInstance(cls *Type) Value { return t.allocate(cls).Value() }

func (t *Thread) allocate(cls *Type) *Header {
	slots := cls.slotHint
	h := cls.allocate(slots)
	h.typ, h.idHigh = cls, t.Interp.Heap.epoch
	t.Charge(cls.layout.size + (max(slots, int(h.capacity))+1)*ValueSize)
	if cls.Slots.Finalize != nil {
		t.trackInstance(h.Value())
	}
	if census := t.Interp.Heap.census; census != nil {
		census.objects = append(census.objects, h)
	}
	return h
}

// allocate returns the zeroed memory of an instance, with room for some attributes if it can have any.
func (typ *Type) allocate(slots int) (h *Header) {
	switch {
	case typ.Flags&flagAttrs == 0:
		h = typ.layout.allocate(false)
	case typ.native != ObjectType || slots > maxInlineSlots:
		h = typ.layout.allocate(true)
		if slots > 0 {
			h.resizeSlots(0, slots)
		}
	case slots <= 2:
		h = allocateInline[[2]Value]()
	case slots <= 3:
		h = allocateInline[[3]Value]()
	case slots <= 4:
		h = allocateInline[[4]Value]()
	case slots <= 6:
		h = allocateInline[[6]Value]()
	case slots <= 8:
		h = allocateInline[[8]Value]()
	default:
		h = allocateInline[[maxInlineSlots]Value]()
	}
	return h
}

// sharedIDs numbers shared objects. Their ids have bit 3 set, which no interpreter's own ids have.
var sharedIDs atomic.Uint32

// firstAddress makes addresses long enough for pydoc and others, which look for six hex digits or more.
const firstAddress = 0x10000000

// Address returns the number that stands for v in id and in reprs. It comes from a counter and
// is unique within the interpreter. Unboxed numbers have none: see ID.
func (t *Thread) Address(v Value) int64 {
	h := v.head
	if h.IsShared() {
		if h.capacity == isConstantOfImage {
			return firstAddress + int64(t.Interp.constantID(h))<<4
		}
		if atomic.LoadUint32(&h.id) == 0 {
			atomic.CompareAndSwapUint32(&h.id, 0, sharedIDs.Add(1))
		}
		return firstAddress + int64(atomic.LoadUint32(&h.id))<<4 + 8
	}
	if t.Interp.Heap.epoch != 0 {
		return t.auditedAddress(h)
	}
	if h.id == 0 && h.idHigh == 0 {
		t.Interp.lastID++
		h.id, h.idHigh = uint32(t.Interp.lastID), uint16(t.Interp.lastID>>32)
	}
	return firstAddress + (int64(h.idHigh)<<32|int64(h.id))<<4
}

// givenID returns the id of an object that is not shared, or 0 if it has none yet.
func (t *Thread) givenID(h *Header) uint64 {
	if t.Interp.Heap.epoch != 0 {
		return uint64(h.id)
	}
	return uint64(h.idHigh)<<32 | uint64(h.id)
}

func (in *Interp) constantID(h *Header) uint64 {
	id := max(in.inheritedIDs[h], in.constantIDs[h])
	if id == 0 {
		if in.lastID++; in.constantIDs == nil {
			in.constantIDs = map[*Header]uint64{}
		}
		id, in.constantIDs[h] = in.lastID, in.lastID
	}
	return id
}

// IdentityHash is the hash of an object that compares by identity.
func (t *Thread) IdentityHash(v Value) int64 {
	if v.IsShared() && v.Is(TypeType) {
		return int64(Unchecked[Type](v).version) // independent of what other interpreters did first
	}
	return (t.Address(v)-firstAddress)>>4 ^ int64(v.bits>>1)
}
