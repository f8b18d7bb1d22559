package object

import "github.com/subpy/subpy/internal/algo/binfmt"

// Buffer is the memory that an object exports. Go keeps it valid whatever becomes of the object,
// so native code reads it without ceremony; a memoryview or a writer holds its exporter to its size.
type Buffer struct {
	Data     []byte
	ReadOnly bool
	Item     binfmt.Item // zero for unsigned bytes
	Exports  *Exports    // set if the exporter can be resized
	View     *MemoryView // set if a memoryview describes the memory; Data is nil unless it is contiguous
	// Forwarded says that the exporter only passes View on, so that further views belong to its owner.
	Forwarded bool
	// Whole is set if Data is the part at Offset of memory that other objects have too. A template's copies then still share it.
	Whole  []byte
	Offset int
}

// bufferWritable is the bit of __buffer__'s flags that asks for writable memory, and
// bufferFullReadOnly is the flags with which memoryview asks.
const (
	bufferWritable     = 0x1
	bufferFullReadOnly = 0x11C
)

// HasBuffer reports whether v is bytes-like.
func (v Value) HasBuffer() bool { return v.head.typ.Slots.Buffer != nil }

// ToBytes borrows the memory of a bytes-like object for reading.
func (t *Thread) ToBytes(v Value) ([]byte, error) {
	if v.Is(BytesType) {
		return ViewBytes(Unchecked[Bytes](v).data), nil
	}
	buffer, err := t.borrow(v, false)
	return buffer.Data, err
}

// Writable is the borrowed memory of a bytes-like object that may be written.
type Writable []byte

// ToWritable borrows the memory of a bytes-like object for writing. So that nothing is written to memory
// that the object has given up, it cannot be resized until the caller releases what it holds.
func ToWritable(t *Thread, v Value) (Writable, error) {
	buffer, err := t.borrow(v, true)
	if buffer.ReadOnly || Matches(err, TypeError) || Matches(err, BufferError) {
		return nil, t.TypeErrorf("argument must be read-write bytes-like object, not %s", v.TypeName())
	}
	if buffer.Exports != nil {
		pin := buffer.Exports.sharedPin(t)
		pin.mayBeHeld = true
		t.Hold(pin.Value())
	}
	return buffer.Data, err
}

// export runs the Buffer slot of v. If that is native but __release_buffer__ is not, it adds a view to pass to the method.
func (t *Thread) export(v Value, writable bool) (Buffer, error) {
	typ := v.head.typ
	buffer, err := typ.Slots.Buffer(t, v, writable)
	if err != nil || buffer.View != nil || typ.IsShared() {
		return buffer, err
	}
	if method := typ.Lookup(names.__release_buffer__); !method.IsNull() && !method.Is(MethodDescriptorType) {
		buffer.View = t.viewOf(v, buffer)
	}
	return buffer, nil
}

func (t *Thread) borrow(v Value, writable bool) (Buffer, error) {
	if !v.HasBuffer() {
		return Buffer{}, t.TypeErrorf("a bytes-like object is required, not '%s'", v.TypeName())
	}
	buffer, err := t.export(v, writable)
	if err != nil {
		return Buffer{}, err
	}
	scattered := buffer.View != nil && !buffer.View.isContiguous()
	if buffer.isLentByPython(v) {
		t.returnBuffer(v, buffer.View)
	}
	if scattered {
		return Buffer{}, t.Errorf(BufferError, "memoryview: underlying buffer is not C-contiguous")
	}
	return buffer, nil
}

// PinBytes is ToBytes for memory that must keep its size until the view is released.
func (t *Thread) PinBytes(v Value) (*MemoryView, []byte, error) {
	if !v.HasBuffer() {
		return nil, nil, t.TypeErrorf("a bytes-like object is required, not '%s'", v.TypeName())
	}
	view, err := t.NewMemoryView(v)
	if err != nil {
		return nil, nil, err
	}
	data, err := t.ToBytes(view.Value())
	if err != nil {
		view.Release(t)
	}
	return view, data, err
}

// ToFlatBytes is ToBytes, but gathers memory that is not contiguous into a copy.
func (t *Thread) ToFlatBytes(v Value) ([]byte, error) {
	if m, ok := AsMemoryView(v); ok && !m.isReleased() {
		return m.flat(), nil
	}
	return t.ToBytes(v)
}

func (b Buffer) isLentByPython(owner Value) bool {
	return b.View != nil && !b.Forwarded && b.View.Value() != owner
}

// bufferFromMethod is the Buffer slot of a class that defines __buffer__.
func bufferFromMethod(t *Thread, self Value, writable bool) (Buffer, error) {
	flags := bufferFullReadOnly
	if writable {
		flags |= bufferWritable
	}
	result, err := t.dispatch(self, names.__buffer__, Int(flags))
	if err != nil {
		return Buffer{}, err
	}
	if !result.Is(MemoryViewType) {
		return Buffer{}, t.TypeErrorf("__buffer__ returned non-memoryview object")
	}
	return Unchecked[MemoryView](result).buffer(t, writable)
}

// callBufferSlot is the __buffer__ method of a built-in type with the given slot.
func (t *Thread) callBufferSlot(slot func(*Thread, Value, bool) (Buffer, error), self, flags Value) (Value, error) {
	bits, err := t.ToInt32(flags)
	if err != nil {
		return Null, err
	}
	buffer, err := slot(t, self, bits&bufferWritable != 0)
	if err != nil {
		return Null, err
	}
	if buffer.ReadOnly && bits&bufferWritable != 0 {
		return Null, t.Errorf(BufferError, "Object is not writable.")
	}
	return t.viewOf(self, buffer).Value(), nil
}

// returnBuffer tells owner that the view which its __buffer__ lent is no longer in use.
func (t *Thread) returnBuffer(owner Value, lent *MemoryView) {
	if lent.owner == owner { // a view of its own memory ends, even if the method keeps it
		defer lent.Release(t)
	}
	method := owner.Type().Lookup(names.__release_buffer__)
	if method.IsNull() || method.Is(MethodDescriptorType) && lent.owner != owner {
		return
	}
	if _, err := t.CallUnbound(method, owner, []Value{lent.Value()}, nil); err != nil {
		t.Unraisable(err, "Exception ignored in __release_buffer__ of "+owner.TypeName(), Null)
	}
}

// ReleaseBuffer is the __release_buffer__ method of every built-in type that has one.
//
//py:method bytearray.__release_buffer__(buffer, /)
//py:method memoryview.__release_buffer__(buffer, /)
func ReleaseBuffer(t *Thread, self Value, buffer Value) error {
	m, ok := AsMemoryView(buffer)
	if !ok {
		return t.TypeErrorf("expected a memoryview object")
	}
	if other, ok := AsMemoryView(self); ok {
		self = other.owner
	}
	if m.isReleased() {
		return t.ValueErrorf("memoryview's buffer has already been released")
	}
	if m.owner != self {
		return t.ValueErrorf("memoryview's buffer does not point to this object")
	}
	m.Release(t)
	return nil
}

// UnpackItem returns the value of the item that data starts with.
func (t *Thread) UnpackItem(item binfmt.Item, data []byte) Value {
	switch item.Kind {
	case binfmt.Signed:
		return Int(item.Int(data))
	case binfmt.Unsigned:
		return t.Uint(item.Uint(data))
	case binfmt.Float:
		return Float(item.Float(data))
	case binfmt.Bool:
		return Bool(data[0] != 0)
	case binfmt.Complex:
		return t.NewComplex(item.Complex(data)).Value()
	}
	return t.NewBytes(string(item.Bytes(data))).Value()
}

// IntegerBits converts v for an integer item, and reports whether the item can hold it.
func (t *Thread) IntegerBits(item binfmt.Item, v Value) (bits uint64, fits bool, err error) {
	if !v.IsSmallInt() {
		if v, err = t.Index(v); err != nil {
			return 0, false, err
		}
	}
	small, large := v.IntParts()
	if large != nil {
		return large.Uint64(), large.IsUint64() && item.Kind == binfmt.Unsigned && item.Size == 8, nil
	}
	return uint64(small), item.Holds(small) || item.Code == 'P', nil
}

// MoveMemory is for an exporter that has copied its memory to a larger array, and lets its views follow. It takes a whole walk.
func (t *Thread) MoveMemory(from, to []byte) {
	for _, v := range t.Objects() {
		if view, ok := AsMemoryView(v); ok {
			view.memory = Followed(view.memory, from, to)
		} else if moved := v.Type().Slots.Moved; moved != nil {
			moved(v, from, to)
		}
	}
}

// Followed returns the part of to that stands for whole, if that starts where from does, and otherwise whole.
func Followed(whole, from, to []byte) []byte {
	if cap(whole) == 0 || cap(from) == 0 || &whole[:1][0] != &from[:1][0] {
		return whole
	}
	return to[:len(whole)]
}
