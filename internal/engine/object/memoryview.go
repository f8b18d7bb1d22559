package object

import (
	"fmt"
	"math"
	"strings"

	"github.com/subpy/subpy/internal/algo/binfmt"
)

// MemoryView is a memoryview. Only its first dimension can be sliced, so it is a number of
// contiguous rows at a fixed distance from each other. In one dimension, a row is an item.
//
//py:type memoryview weakref sequence generic
//py:doc A view of another object's memory, which can be sliced and cast without copying.
type MemoryView struct {
	Header
	owner Value      // null once released
	pin   *bufferPin // set if the owner can be resized
	loan  *bufferLoan

	memory []byte `walk:"shared" copy:"more"`
	offset int    // of the first row in memory
	rows   int
	stride int
	inner  []int // the shape of a row; never changed
	item   binfmt.Item
	hash   uint32 // 0 until first asked for

	scalar   bool // it has no dimension, and one row
	readOnly bool
	atPrefix bool // the format was spelt with @
}

// A bufferLoan is a view that a __buffer__ method returned, shared by the views made from it.
//
//py:type bufferloan
type bufferLoan struct {
	Header
	owner Value
	lent  *MemoryView
	views int
}

func newBufferLoan(t *Thread, owner Value, lent *MemoryView) *bufferLoan {
	loan := &bufferLoan{t.Header(bufferLoanType), owner, lent, 1}
	if !owner.Type().Lookup(names.__release_buffer__).IsNull() {
		t.Track(loan.Value())
	}
	return loan
}

// giveBack runs when the last view is released or dropped.
//
//py:slot Finalize
func (loan *bufferLoan) giveBack(t *Thread) error {
	t.Untrack(loan.Value())
	defer t.Release(t.Hold(loan.Value()))
	t.returnBuffer(loan.owner, loan.lent)
	return nil
}

var unsignedByte = binfmt.Item{Code: 'B', Kind: binfmt.Unsigned, Size: 1}

// NewMemoryView is memoryview(v).
func (t *Thread) NewMemoryView(v Value) (*MemoryView, error) { return t.requestView(v, false) }

// ViewMemory returns a memoryview of memory that belongs to no object.
func (t *Thread) ViewMemory(data []byte, readOnly bool) *MemoryView {
	return t.viewOf(None, Buffer{Data: data, ReadOnly: readOnly})
}

//py:new memoryview(object)
func memoryViewNew(t *Thread, _ *Type, v Value) (*MemoryView, error) { return t.NewMemoryView(v) }

//py:classmethod memoryview._from_flags(object, flags)
func memoryViewFromFlags(t *Thread, _ *Type, v Value, flags int32) (*MemoryView, error) {
	return t.requestView(v, flags&bufferWritable != 0)
}

func (t *Thread) requestView(v Value, writable bool) (*MemoryView, error) {
	if !v.HasBuffer() {
		return nil, t.TypeErrorf("memoryview: a bytes-like object is required, not '%s'", v.TypeName())
	}
	buffer, err := t.export(v, writable)
	if err != nil {
		return nil, err
	}
	if writable && buffer.ReadOnly {
		return nil, t.Errorf(BufferError, "Object is not writable.")
	}
	m := t.viewOf(v, buffer)
	if buffer.isLentByPython(v) {
		if m.loan != nil {
			m.loan.views--
		}
		m.owner, m.loan = v, newBufferLoan(t, v, buffer.View)
	}
	m.watchIfNoticed(t)
	return m, nil
}

// watchIfNoticed has the view end in time if its exporter, or another interpreter, would notice.
func (m *MemoryView) watchIfNoticed(t *Thread) {
	if m.loan != nil && m.loan.flags&flagTracked != 0 || m.pin != nil && m.pin.passedOn != nil {
		t.Watch(m.Value(), RunsCode)
	}
}

func (t *Thread) viewOf(owner Value, buffer Buffer) *MemoryView {
	if buffer.View != nil {
		return buffer.View.derive(t)
	}
	m := &MemoryView{Header: t.Header(MemoryViewType), owner: owner, memory: buffer.Data, item: buffer.Item, readOnly: buffer.ReadOnly}
	if m.item.Size == 0 {
		m.item = unsignedByte
	}
	m.rows, m.stride = len(m.memory)/m.item.Size, m.item.Size
	if buffer.Whole != nil {
		m.memory, m.offset = buffer.Whole, buffer.Offset
	}
	if buffer.Exports != nil {
		m.pin = buffer.Exports.sharedPin(t)
		m.pin.views++
	}
	return m
}

// derive returns another view of the same memory, for the caller to adjust.
func (m *MemoryView) derive(t *Thread) *MemoryView {
	view := *m
	view.Header, view.hash = t.Header(MemoryViewType), 0
	if m.pin != nil {
		m.pin.views++
	}
	if m.loan != nil {
		m.loan.views++
	}
	view.watchIfNoticed(t)
	return &view
}

// Release ends the view, so that its owner can be resized again.
//
//py:method release()
//py:doc End the view, so that its object can be resized again.
func (m *MemoryView) Release(t *Thread) {
	pin, loan := m.pin, m.loan
	m.owner, m.pin, m.loan, m.memory = Null, nil, nil, nil
	if m.Value().IsWatched() {
		t.Unwatch(m.Value())
	}
	if pin != nil {
		if pin.views--; pin.views == 0 {
			pin.passedOn.End()
		}
	}
	if loan != nil {
		if loan.views--; loan.views == 0 {
			_ = loan.giveBack(t) // it reports its own failure
		}
	}
}

func (m *MemoryView) isReleased() bool { return m.owner.IsNull() }

// check fails if the view is released, as any call into Python may have done.
func (m *MemoryView) check(t *Thread) error {
	if m.isReleased() {
		return t.ValueErrorf("operation forbidden on released memoryview object")
	}
	return nil
}

//py:method __enter__()
func (m *MemoryView) enter(t *Thread) (*MemoryView, error) { return m, m.check(t) }

//py:method __exit__(*exc_info)
func (m *MemoryView) exit(t *Thread, _ []Value) { m.Release(t) }

//py:slot Buffer
func (m *MemoryView) buffer(t *Thread, writable bool) (Buffer, error) {
	if err := m.check(t); err != nil {
		return Buffer{}, err
	}
	if writable && m.readOnly {
		return Buffer{}, t.Errorf(BufferError, "memoryview: underlying buffer is not writable")
	}
	buffer := Buffer{ReadOnly: m.readOnly, Item: m.item, View: m}
	if m.isContiguous() {
		buffer.Data = m.flat()
	}
	return buffer, nil
}

// ItemSize returns the number of bytes in an item.
func (m *MemoryView) ItemSize() int { return m.item.Size }

func (m *MemoryView) rowSize() int {
	size := m.item.Size
	for _, n := range m.inner {
		size *= n
	}
	return size
}

func (m *MemoryView) size() int { return m.rows * m.rowSize() }

func (m *MemoryView) row(i int) []byte { return m.memory[m.offset+i*m.stride:][:m.rowSize()] }

func (m *MemoryView) isContiguous() bool { return m.rows == 1 || m.stride == m.rowSize() }

func (m *MemoryView) dimensions() []int {
	if m.scalar {
		return nil
	}
	return append([]int{m.rows}, m.inner...)
}

// flat returns the bytes in C order: the memory itself if it is contiguous, and otherwise a copy.
func (m *MemoryView) flat() []byte {
	if size := m.size(); m.isContiguous() {
		return m.memory[m.offset:][:size:size]
	}
	data := make([]byte, 0, m.size())
	for i := range m.rows {
		data = append(data, m.row(i)...)
	}
	return data
}

//py:getter obj
func (m *MemoryView) getOwner(t *Thread) (Value, error) { return m.owner, m.check(t) }

//py:getter nbytes
func (m *MemoryView) getSize(t *Thread) (int, error) { return m.size(), m.check(t) }

//py:getter readonly
func (m *MemoryView) getReadOnly(t *Thread) (bool, error) { return m.readOnly, m.check(t) }

//py:getter itemsize
func (m *MemoryView) getItemSize(t *Thread) (int, error) { return m.item.Size, m.check(t) }

//py:getter format
func (m *MemoryView) getFormat(t *Thread) (string, error) {
	if m.atPrefix {
		return "@" + string(rune(m.item.Code)), m.check(t)
	}
	return string(rune(m.item.Code)), m.check(t)
}

//py:getter ndim
func (m *MemoryView) getRank(t *Thread) (int, error) { return len(m.dimensions()), m.check(t) }

//py:getter shape
func (m *MemoryView) getShape(t *Thread) (*Tuple, error) {
	return memoryViewSizes(t, m.dimensions()), m.check(t)
}

//py:getter strides
func (m *MemoryView) getStrides(t *Thread) (*Tuple, error) {
	strides, size := m.dimensions(), m.rowSize()
	for i, n := range strides {
		if strides[i] = m.stride; i > 0 {
			size /= n
			strides[i] = size
		}
	}
	return memoryViewSizes(t, strides), m.check(t)
}

func memoryViewSizes(t *Thread, sizes []int) *Tuple {
	tuple := t.MakeTuple(len(sizes))
	for i, n := range sizes {
		tuple.Items[i] = Int(n)
	}
	return tuple
}

//py:getter suboffsets
func (m *MemoryView) getSubOffsets(t *Thread) (*Tuple, error) { return EmptyTuple, m.check(t) }

//py:getter c_contiguous
//py:getter contiguous
func (m *MemoryView) getContiguous(t *Thread) (bool, error) { return m.isContiguous(), m.check(t) }

//py:getter f_contiguous
func (m *MemoryView) getFortranContiguous(t *Thread) (bool, error) {
	long := 0
	for _, n := range m.dimensions() {
		if n > 1 {
			long++
		}
	}
	return m.isContiguous() && long <= 1, m.check(t)
}

//py:slot Repr
func (m *MemoryView) repr(t *Thread) string {
	if m.isReleased() {
		return fmt.Sprintf("<released memory at %#x>", t.Address(m.Value()))
	}
	return fmt.Sprintf("<memory at %#x>", t.Address(m.Value()))
}

//py:slot Hash
func (m *MemoryView) getHash(t *Thread) (int64, error) {
	if m.hash != 0 {
		return int64(m.hash), nil
	}
	switch err := m.check(t); {
	case err != nil:
		return 0, err
	case !m.readOnly:
		return 0, t.ValueErrorf("cannot hash writable memoryview object")
	case !isByteFormat(m.item):
		return 0, t.ValueErrorf("memoryview: hashing is restricted to formats 'B', 'b' or 'c'")
	}
	hash := hashString(ViewString(m.flat()))
	if _, err := t.Hash(m.owner); err != nil {
		return 0, err
	}
	m.hash = hash
	return int64(hash), nil
}

func isByteFormat(item binfmt.Item) bool {
	return item.Code == 'B' || item.Code == 'b' || item.Code == 'c'
}

//py:method toreadonly()
//py:doc Return a view of the same memory that cannot be written.
func (m *MemoryView) toReadOnly(t *Thread) (*MemoryView, error) {
	view := m.derive(t)
	view.readOnly = true
	return view, m.check(t)
}

//py:method tobytes(order='C')
//py:doc Return a copy of the memory.
func (m *MemoryView) toBytes(t *Thread, order Value) (*Bytes, error) {
	text := "C"
	if s, ok := AsStr(order); ok {
		text = s.text
	} else if !order.IsNone() {
		return nil, t.TypeErrorf("tobytes() argument 'order' must be str or None, not %s", order.TypeName())
	}
	switch err := m.check(t); {
	case err != nil:
		return nil, err
	case text != "C" && text != "F" && text != "A":
		return nil, t.ValueErrorf("order must be 'C', 'F' or 'A'")
	case text == "F" && len(m.inner) > 0:
		return t.AdoptBytes(m.transposed()), nil
	}
	return t.CopyBytes(m.flat())
}

// transposed returns the bytes in Fortran order, in which the first index varies fastest.
func (m *MemoryView) transposed() []byte {
	data, shape, size := m.flat(), m.dimensions(), m.item.Size
	out := make([]byte, 0, len(data))
	for i := range len(data) / size {
		source := 0
		for _, n := range shape {
			source, i = source*n+i%n, i/n
		}
		out = append(out, data[source*size:][:size]...)
	}
	return out
}

//py:method hex(sep=?, bytes_per_sep=1)
//py:doc Return two hexadecimal digits for each byte, with sep between groups of bytes_per_sep.
//py:doc
//py:doc >>> memoryview(b'abc').hex(':', 2)
//py:doc '61:6263'
func (m *MemoryView) hex(t *Thread, sep Value, group int32) (string, error) {
	if err := m.check(t); err != nil {
		return "", err
	}
	return t.Hex(m.flat(), sep, group)
}

//py:method cast(format, shape=?)
//py:doc Return a view of the same memory with another format or shape.
func (m *MemoryView) cast(t *Thread, format string, shape Value) (*MemoryView, error) {
	code, atPrefix := strings.CutPrefix(format, "@")
	var item binfmt.Item
	if len(code) == 1 && strings.Contains("cbBhHiIlLqQnNfde?P", code) {
		item, _ = binfmt.Native(code[0])
	}
	switch err := m.check(t); {
	case err != nil:
		return nil, err
	case !m.isContiguous():
		return nil, t.TypeErrorf("memoryview: casts are restricted to C-contiguous views")
	case m.rows == 0 && (!shape.IsNull() || len(m.inner) > 0):
		return nil, t.TypeErrorf("memoryview: cannot cast view with zeros in shape or strides")
	case item.Size == 0:
		return nil, t.ValueErrorf("memoryview: destination format must be a native single character format prefixed with an optional '@'")
	case !isByteFormat(item) && !isByteFormat(m.item):
		return nil, t.TypeErrorf("memoryview: cannot cast between two non-byte formats")
	case m.size()%item.Size != 0:
		return nil, t.TypeErrorf("memoryview: length is not a multiple of itemsize")
	}
	dimensions := []int{m.size() / item.Size}
	if !shape.IsNull() {
		var err error
		if dimensions, err = m.castShape(t, shape, item.Size); err != nil {
			return nil, err
		}
	}
	view := m.derive(t)
	view.item, view.atPrefix, view.scalar, view.rows, view.inner = item, atPrefix, len(dimensions) == 0, 1, nil
	if !view.scalar {
		view.rows, view.inner = dimensions[0], dimensions[1:]
	}
	view.stride = view.rowSize()
	return view, nil
}

func (m *MemoryView) castShape(t *Thread, shape Value, size int) ([]int, error) {
	const maxRank = 64
	var items []Value
	if list, ok := AsList(shape); ok {
		items = list.Items
	} else if tuple, ok := AsTuple(shape); ok {
		items = tuple.Items
	} else {
		return nil, t.TypeErrorf("shape must be a list or a tuple")
	}
	if len(items) > maxRank {
		return nil, t.ValueErrorf("memoryview: number of dimensions must not exceed %d", maxRank)
	}
	if len(m.dimensions()) != 1 && len(items) != 1 {
		return nil, t.TypeErrorf("memoryview: cast must be 1D -> ND or ND -> 1D")
	}
	dimensions := make([]int, len(items))
	for i, item := range items {
		if !item.IsInt() {
			return nil, t.TypeErrorf("memoryview.cast(): elements of shape must be integers")
		}
		n, err := t.ToInt(item)
		switch {
		case err != nil:
			return nil, err
		case n <= 0:
			return nil, t.ValueErrorf("memoryview.cast(): elements of shape must be integers > 0")
		case n > math.MaxInt/size:
			return nil, t.ValueErrorf("memoryview.cast(): product(shape) > SSIZE_MAX")
		}
		dimensions[i], size = n, size*n
	}
	if size != m.size() {
		return nil, t.TypeErrorf("memoryview: product(shape) * itemsize != buffer size")
	}
	return dimensions, nil
}

// Whole returns all the memory that the view is of, and the offset of its first row.
func (m *MemoryView) Whole() (memory []byte, offset int) { return m.memory, m.offset }
