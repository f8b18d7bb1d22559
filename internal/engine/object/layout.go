package object

// This file holds all the unsafe code of the object model. It rests on three invariants:
//
//  1. An object whose class has the native type N was allocated as N's Go struct, which starts
//     with the struct of each native base of N, and so with a Header. Unboxed numbers are the
//     exception: test for them before casting to BoxedInt or BoxedFloat.
//  2. If its class has attribute storage, an Attrs sits just before the Header, in the same allocation.
//  3. Attrs.slots has room for the class's __slots__ and for every attribute of the shape.

import (
	"unsafe"
)

// Cast returns v as the Go struct of typ, if v is an instance of the native type typ.
// Generated As functions are the type-safe way to call it.
func Cast[T any](v Value, typ *Type) (*T, bool) {
	if v.head.typ == typ || v.head.typ.HasLayout(typ) {
		return (*T)(unsafe.Pointer(v.head)), true
	}
	return nil, false
}

// Unchecked returns v as a T. The caller has checked its class, as dispatch through a slot does.
func Unchecked[T any](v Value) *T { return (*T)(unsafe.Pointer(v.head)) }

// New allocates a zeroed instance of cls, which must be the native type of T or derive from it.
func New[T any](t *Thread, cls *Type) *T { return (*T)(unsafe.Pointer(t.allocate(cls))) }

// Layout describes the Go struct behind a native type.
type Layout struct {
	size     int
	allocate func(withAttrs bool) *Header
	assign   func(to, from *Header)
	walk     func(Value, *Walker)
	relink   func(Value, *Copier)
}

// LayoutOf returns the layout of the struct T, given its methods Walk and Relink.
func LayoutOf[T any](walk func(Value, *Walker), relink func(Value, *Copier)) Layout {
	var zero T
	return Layout{size: int(unsafe.Sizeof(zero)), allocate: allocateStruct[T], assign: assignStruct[T], walk: walk, relink: relink}
}

func assignStruct[T any](to, from *Header) { *(*T)(unsafe.Pointer(to)) = *(*T)(unsafe.Pointer(from)) }

// Counterpart is Copier.Value for a pointer to an object, which may be nil.
func Counterpart[T any](c *Copier, object *T) *T {
	return Unchecked[T](c.Value(Value{head: (*Header)(unsafe.Pointer(object))}))
}

// addressHash relies on Go's not moving what is on its heap.
func (h *Header) addressHash() uint64 {
	return uint64(uintptr(unsafe.Pointer(h))) * 0x9E3779B97F4A7C15 >> 32
}

// partOf returns the header that lies in twin as part does in whole.
func partOf(twin, whole, part *Header) *Header {
	return (*Header)(unsafe.Add(unsafe.Pointer(twin), uintptr(unsafe.Pointer(part))-uintptr(unsafe.Pointer(whole))))
}

func bytesAt(start *byte, size int) []byte { return unsafe.Slice(start, size) }

func allocateStruct[T any](withAttrs bool) *Header {
	if !withAttrs {
		return (*Header)(unsafe.Pointer(new(T)))
	}
	both := new(struct {
		attrs  Attrs
		object T
	})
	return (*Header)(unsafe.Pointer(&both.object))
}

// allocateInline allocates a plain instance together with its slots. Slots is an array of Values.
func allocateInline[Slots any]() *Header {
	all := new(struct {
		attrs Attrs
		head  Header
		slots Slots
	})
	all.attrs.slots = (*Value)(unsafe.Pointer(&all.slots))
	all.head.capacity = uint8(unsafe.Sizeof(all.slots) / ValueSize)
	return &all.head
}

// Attrs returns the attribute storage of v, whose class must have some.
func (v Value) Attrs() *Attrs {
	return (*Attrs)(unsafe.Add(unsafe.Pointer(v.head), -int(unsafe.Sizeof(Attrs{}))))
}

// Slot returns the i-th slot, which must exist.
func (a *Attrs) Slot(i int) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(a.slots), uintptr(i)*ValueSize))
}

func (a *Attrs) firstSlots(n int) []Value { return unsafe.Slice(a.slots, n) }

// ValueSize is the size of a Value in bytes.
const ValueSize = 16

// SliceSize returns the bytes that the array behind s takes.
func SliceSize[E any](s []E) int {
	var zero E
	return cap(s) * int(unsafe.Sizeof(zero))
}

// SizeOf returns the bytes that p points to.
func SizeOf[T any](p *T) int { return int(unsafe.Sizeof(*p)) }

// MapSize estimates the bytes that m takes. Its slots have a control byte each, and are on average two thirds full.
func MapSize[K comparable, V any](m map[K]V) int {
	var slot struct {
		key   K
		value V
	}
	if m == nil {
		return 0
	}
	const header, leastSlots = 48, 8
	return header + max(len(m)*3/2, leastSlots)*(int(unsafe.Sizeof(slot))+1)
}

// ViewBytes returns the bytes of s without copying. They must not be written.
func ViewBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// ViewString returns b as a string without copying. b must not be written while the string is in use.
func ViewString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// isTag reports whether h is one of tags.
func isTag(h *Header) bool {
	return uintptr(unsafe.Pointer(h))-uintptr(unsafe.Pointer(&tags)) < unsafe.Sizeof(tags)
}

// isOddTag reports whether h is one of the last two tags.
func isOddTag(h *Header) bool {
	return uintptr(unsafe.Pointer(h))-uintptr(unsafe.Pointer(&tags.float)) < 2*unsafe.Sizeof(*h)
}

// shortOffset is where short contents start: after a Bytes, or over the field of a Str that only long ones use.
const shortOffset = max(unsafe.Offsetof(Str{}.extra), unsafe.Sizeof(Bytes{}))

// allocateShort returns the memory for a blank Str or Bytes, and its contents of at most 88 bytes. Such an object points only
// to itself and to a built-in type, which is never freed. So it is allocated as plain numbers, which Go's collector skips.
func allocateShort[T Str | Bytes](size int) (*T, []byte) {
	var memory unsafe.Pointer
	switch {
	case size <= 8:
		memory = unsafe.Pointer(new([shortOffset/8 + 1]uint64))
	case size <= 24:
		memory = unsafe.Pointer(new([shortOffset/8 + 3]uint64))
	case size <= 40:
		memory = unsafe.Pointer(new([shortOffset/8 + 5]uint64))
	case size <= 56:
		memory = unsafe.Pointer(new([shortOffset/8 + 7]uint64))
	case size <= 72:
		memory = unsafe.Pointer(new([shortOffset/8 + 9]uint64))
	default:
		memory = unsafe.Pointer(new([shortOffset/8 + 11]uint64))
	}
	return (*T)(memory), unsafe.Slice((*byte)(unsafe.Add(memory, shortOffset)), size)
}
