package object

import "math"

// Value is a Python value. Small integers, floats and booleans live in bits under a sentinel
// header and never allocate. Two Values are == exactly when Python's "is" holds.
type Value struct {
	head *Header
	bits uint64
}

// Header is the first field of every object.
type Header struct {
	typ      *Type
	id       uint32 // 0 until first asked for; atomic if the object is shared
	idHigh   uint16 // the rest of the id; under an audit, the object's epoch instead
	flags    objectFlags
	capacity uint8 // attribute slots, saturating at maxSlotCapacity; in an exact list, dict or set, items allocated with it
}

type objectFlags uint8

const (
	flagShared           objectFlags = 1 << iota // seen by every interpreter, so never written
	flagMarked                                   // reached by the heap walk in progress
	flagTracked                                  // listed as having a finalizer to run
	flagFinalized                                // its finalizer has run
	flagInterned                                 // the canonical Str of its text
	flagWatched                                  // listed as one whose end others would notice
	flagWeaklyReferenced                         // it has had a weak reference
	flagPrivate                                  // seen only by the statement that made it

	// flagsWeighed mark a shared object that each walk counts. The bits have run out, and nothing shared is ever finalized.
	flagsWeighed = flagShared | flagFinalized
)

// tags are the headers of unboxed values. They lie together, so that one comparison tells them from objects.
var tags = struct {
	int, bool Header
	// The hash of these is not their word. oddInt stands for int, in a hashedKey alone.
	float, oddInt Header
}{
	Header{typ: IntType, flags: flagShared}, Header{typ: BoolType, flags: flagShared},
	Header{typ: FloatType, flags: flagShared}, Header{typ: IntType, flags: flagShared},
}

var (
	noneHeader         = Header{typ: NoneType, flags: flagShared}
	ellipsisHeader     = Header{typ: EllipsisType, flags: flagShared}
	notImplementedHead = Header{typ: NotImplementedType, flags: flagShared}
)

// The singletons, and Null, which is no value at all.
var (
	Null           Value
	None           = Value{head: &noneHeader}
	Ellipsis       = Value{head: &ellipsisHeader}
	NotImplemented = Value{head: &notImplementedHead}
	True           = Value{head: &tags.bool, bits: 1}
	False          = Value{head: &tags.bool}
)

// Int returns n as a Python int.
func Int[N ~int | ~int64 | ~int32 | ~int16 | ~int8 | ~uint32 | ~uint16 | ~uint8](n N) Value {
	return Value{&tags.int, uint64(int64(n))}
}

// Float returns f as a Python float. A NaN is boxed, so that it keeps its identity.
func Float(f float64) Value {
	if f != f {
		return boxNaN(f)
	}
	return Value{&tags.float, math.Float64bits(f)}
}

// OrderedFloat is Float for a number known not to be a NaN.
func OrderedFloat(f float64) Value { return Value{&tags.float, math.Float64bits(f)} }

// Bool returns b as a Python bool.
func Bool(b bool) Value {
	var bits uint64
	if b {
		bits = 1
	}
	return Value{&tags.bool, bits}
}

// Value returns the object as a Value.
func (h *Header) Value() Value { return Value{head: h} }

// Type returns the object's class.
func (h *Header) Type() *Type { return h.typ }

// IsShared reports whether every interpreter sees the object, so that it must not be written.
func (h *Header) IsShared() bool { return h.flags&flagShared != 0 }

// Type returns the class of v, which must not be null.
func (v Value) Type() *Type { return v.head.typ }

// TypeName returns the name of v's class as error messages spell it.
func (v Value) TypeName() string { return v.head.typ.Name }

// IsShared reports whether v is unboxed or seen by every interpreter.
func (v Value) IsShared() bool { return v.head.IsShared() }

// IsNull reports whether v is no value at all.
func (v Value) IsNull() bool { return v.head == nil }

// IsNone reports whether v is None.
func (v Value) IsNone() bool { return v.head == &noneHeader }

// IsAbsent reports whether v is null or None, as an optional argument may be.
func (v Value) IsAbsent() bool { return v.head == nil || v.head == &noneHeader }

// IsNotImplemented reports whether v is NotImplemented.
func (v Value) IsNotImplemented() bool { return v.head == &notImplementedHead }

// IsSmallInt reports whether v is an exact int that fits in 64 bits.
func (v Value) IsSmallInt() bool { return v.head == &tags.int }

// IsUnboxedFloat reports whether v is an exact float other than a NaN.
func (v Value) IsUnboxedFloat() bool { return v.head == &tags.float }

// IsBool reports whether v is True or False.
func (v Value) IsBool() bool { return v.head == &tags.bool }

// SmallInt returns the number in v, which must be a small int or a bool.
func (v Value) SmallInt() int64 { return int64(v.bits) }

// UnboxedFloat returns the number in v, for which IsUnboxedFloat must hold.
func (v Value) UnboxedFloat() float64 { return math.Float64frombits(v.bits) }

// Cursor returns the position that a for loop keeps beside the sequence v. It is 0 in any other Value of an object.
func (v Value) Cursor() int { return int(v.bits) }

// SetCursor sets what Cursor returns, which for a small int is the number.
func (v *Value) SetCursor(position int) { v.bits = uint64(position) }

// Is reports whether the class of v is exactly typ.
func (v Value) Is(typ *Type) bool { return v.head.typ == typ }

// IsA reports whether the class of v is typ or derives from it. It consults no __instancecheck__.
func (v Value) IsA(typ *Type) bool { return v.head.typ == typ || v.head.typ.IsSubtype(typ) }

// Or returns v, or fallback if v is null.
func (v Value) Or(fallback Value) Value {
	if v.head == nil {
		return fallback
	}
	return v
}
