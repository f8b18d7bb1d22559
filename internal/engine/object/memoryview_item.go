package object

import (
	"bytes"
	"slices"

	"github.com/subpy/subpy/internal/algo/binfmt"
)

//py:slot Len
func (m *MemoryView) length(t *Thread) (int, error) {
	if err := m.check(t); err != nil || !m.scalar {
		return m.rows, err
	}
	return 0, t.TypeErrorf("0-dim memory has no length")
}

// hasValues reports whether the items can be read as values. The characters of an array cannot.
func (m *MemoryView) hasValues() bool { return m.item.Code != 'w' }

func (m *MemoryView) checkValues(t *Thread) error {
	if err := m.check(t); err != nil || m.hasValues() {
		return err
	}
	return t.Errorf(NotImplementedError, "memoryview: format %c not supported", m.item.Code)
}

// locate returns the offset of the item that key, which is not a slice, selects.
func (m *MemoryView) locate(t *Thread, key Value) (int, error) {
	tuple, isTuple := AsTuple(key)
	switch {
	case m.scalar && (key == Ellipsis || isTuple && len(tuple.Items) == 0):
		return m.offset, nil
	case m.scalar:
		return 0, t.TypeErrorf("invalid indexing of 0-dim memory")
	case key.HasIndex() && len(m.inner) > 0:
		return 0, t.Errorf(NotImplementedError, "multi-dimensional sub-views are not implemented")
	case key.HasIndex():
		return m.locateIndexes(t, key)
	case isTuple && !slices.ContainsFunc(tuple.Items, func(v Value) bool { return !v.HasIndex() }):
		return m.locateIndexes(t, tuple.Items...)
	case isTuple && !slices.ContainsFunc(tuple.Items, func(v Value) bool { return !v.Is(SliceType) }):
		return 0, t.Errorf(NotImplementedError, "multi-dimensional slicing is not implemented")
	}
	return 0, t.TypeErrorf("memoryview: invalid slice key")
}

func (m *MemoryView) locateIndexes(t *Thread, indexes ...Value) (int, error) {
	if rank := 1 + len(m.inner); len(indexes) < rank {
		return 0, t.Errorf(NotImplementedError, "sub-views are not implemented")
	} else if len(indexes) > rank {
		return 0, t.TypeErrorf("cannot index %d-dimension view with %d-element tuple", rank, len(indexes))
	}
	offset, length, stride, size := m.offset, m.rows, m.stride, m.rowSize()
	for dimension, index := range indexes {
		if dimension > 0 {
			length = m.inner[dimension-1]
			size /= length
			stride = size
		}
		i, err := t.ToSize(index, IndexError)
		if err != nil {
			return 0, err
		}
		i, inRange := WrapIndex(i, length)
		if !inRange {
			return 0, t.Errorf(IndexError, "index out of bounds on dimension %d", dimension+1)
		}
		offset += i * stride
	}
	return offset, nil
}

//py:slot GetItem
func (m *MemoryView) getItem(t *Thread, key Value) (Value, error) {
	if err := m.check(t); err != nil {
		return Null, err
	}
	if m.scalar && key == Ellipsis {
		return m.Value(), nil
	}
	if slice, ok := AsSlice(key); ok && !m.scalar {
		view := m.derive(t)
		defer t.Release(t.Hold(view.Value()))
		return view.Value(), view.narrow(t, slice)
	}
	offset, err := m.locate(t, key)
	if err == nil {
		err = m.checkValues(t)
	}
	if err != nil {
		return Null, err
	}
	return t.UnpackItem(m.item, m.memory[offset:]), nil
}

// narrow applies a slice to a view that Python code has not yet seen.
func (m *MemoryView) narrow(t *Thread, slice *Slice) error {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	span := bounds.Span(m.rows)
	if span.Count > 0 {
		m.offset += span.Start * m.stride
	}
	m.rows, m.stride = span.Count, m.stride*span.Step
	return nil
}

//py:slot DelItem
func (m *MemoryView) delItem(t *Thread, _ Value) error {
	if err := m.checkWritable(t); err != nil {
		return err
	}
	return t.TypeErrorf("cannot delete memory")
}

func (m *MemoryView) checkWritable(t *Thread) error {
	if err := m.check(t); err != nil || !m.readOnly {
		return err
	}
	return t.TypeErrorf("cannot modify read-only memory")
}

//py:slot SetItem
func (m *MemoryView) setItem(t *Thread, key, value Value) error {
	if err := m.checkWritable(t); err != nil {
		return err
	}
	if slice, ok := AsSlice(key); ok && !m.scalar {
		return m.setSlice(t, slice, value)
	}
	offset, err := m.locate(t, key)
	if err != nil {
		return err
	}
	var packed [8]byte
	if err := m.pack(t, packed[:], value); err != nil {
		return err
	}
	if err := m.checkValues(t); err != nil {
		return err
	}
	copy(m.memory[offset:], packed[:m.item.Size])
	return nil
}

func (m *MemoryView) pack(t *Thread, out []byte, value Value) (err error) {
	fits := true
	switch m.item.Kind {
	case binfmt.Signed, binfmt.Unsigned:
		var bits uint64
		bits, fits, err = t.IntegerBits(m.item, value)
		m.item.PutUint(out, bits)
	case binfmt.Float:
		var f float64
		f, err = t.ToFloat(value)
		fits = m.item.PutFloat(out, f) || m.item.Code == 'f'
	case binfmt.Bool:
		truth, err := t.Truth(value)
		out[0] = byte(Bool(truth).bits)
		return err
	case binfmt.Char:
		var b *Bytes
		if b, fits = AsBytes(value); !fits {
			return t.TypeErrorf("memoryview: invalid type for format 'c'")
		}
		fits = copy(out, b.data) == 1
	}
	switch {
	case Matches(err, TypeError):
		return t.TypeErrorf("memoryview: invalid type for format '%c'", m.item.Code)
	case err == nil && !fits || Matches(err, OverflowError):
		return t.ValueErrorf("memoryview: invalid value for format '%c'", m.item.Code)
	}
	return err
}

func (m *MemoryView) setSlice(t *Thread, slice *Slice, value Value) error {
	if len(m.inner) > 0 {
		return t.Errorf(NotImplementedError, "memoryview slice assignments are currently restricted to ndim = 1")
	}
	target := *m
	if err := target.narrow(t, slice); err != nil {
		return err
	}
	if !value.HasBuffer() {
		return t.TypeErrorf("a bytes-like object is required, not '%s'", value.TypeName())
	}
	source, err := t.NewMemoryView(value)
	if err != nil {
		return err
	}
	defer source.Release(t)
	switch err := m.check(t); {
	case err != nil:
		return err
	case source.item != m.item || !source.hasShapeOf(&target):
		return t.ValueErrorf("memoryview assignment: lvalue and rvalue have different structures")
	case target.isContiguous():
		copy(target.flat(), source.flat())
	default:
		data := bytes.Clone(source.flat()) // the two may overlap
		for i := range target.rows {
			copy(target.row(i), data[i*m.item.Size:])
		}
	}
	return nil
}

func (m *MemoryView) hasShapeOf(other *MemoryView) bool {
	return m.scalar == other.scalar && m.rows == other.rows && slices.Equal(m.inner, other.inner)
}

//py:slot Compare
func (m *MemoryView) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	if !op.IsEquality() {
		return NotImplemented, nil
	}
	view, isView := AsMemoryView(other)
	if !isView && !m.isReleased() {
		var err error
		if view, err = t.NewMemoryView(other); Matches(err, ExceptionType) {
			return NotImplemented, nil
		} else if err != nil {
			return Null, err
		}
		defer view.Release(t)
	}
	if m.isReleased() || view.isReleased() {
		return Bool((m == view) == (op == OpEq)), nil
	}
	equal, err := m.equals(t, view)
	return Bool(equal == (op == OpEq)), err
}

func (m *MemoryView) equals(t *Thread, other *MemoryView) (bool, error) {
	if !m.hasShapeOf(other) || !m.hasValues() || !other.hasValues() {
		return false, nil
	}
	a, b := m.flat(), other.flat()
	if m.item == other.item && m.item.Kind != binfmt.Float && m.item.Kind != binfmt.Bool {
		return bytes.Equal(a, b), nil
	}
	for ; len(a) > 0; a, b = a[m.item.Size:], b[other.item.Size:] {
		if equal, err := t.Compare(OpEq, t.UnpackItem(m.item, a), t.UnpackItem(other.item, b)); !equal {
			return false, err
		}
		if err := t.Poll(); err != nil {
			return false, err
		}
	}
	return true, nil
}

//py:method tolist()
//py:doc Return the items as a list, nested for each dimension.
func (m *MemoryView) toList(t *Thread) (Value, error) {
	if err := m.checkValues(t); err != nil {
		return Null, err
	}
	const listSize = 64
	if err := t.ReserveItems(m.size()/m.item.Size, ValueSize+len(m.inner)*listSize); err != nil {
		return Null, err
	}
	return t.UnpackArray(m.item, m.flat(), m.dimensions()...), nil
}

// UnpackArray returns the items in data as nested lists of a shape. The caller reserves the memory.
func (t *Thread) UnpackArray(item binfmt.Item, data []byte, shape ...int) Value {
	if len(shape) == 0 {
		return t.UnpackItem(item, data)
	}
	items := make([]Value, shape[0])
	for i := range items {
		size := len(data) / len(items)
		items[i] = t.UnpackArray(item, data[i*size:][:size], shape[1:]...)
	}
	return t.NewList(items).Value()
}

//py:method count(value, /)
//py:doc Return how many items equal value.
func (m *MemoryView) count(t *Thread, value Value) (int, error) {
	count := 0
	for item, err := range t.Items(m.Value()) {
		if err != nil {
			return 0, err
		}
		if equal, err := t.Equal(item, value); err != nil {
			return 0, err
		} else if equal {
			count++
		}
	}
	return count, nil
}

//py:method index(value, start=0, stop=sys.maxsize, /)
//py:doc Return the position of the first item that equals value.
func (m *MemoryView) index(t *Thread, value Value, start, stop SearchBound) (int, error) {
	switch err := m.check(t); {
	case err != nil:
		return 0, err
	case m.scalar:
		return 0, t.TypeErrorf("invalid lookup on 0-dim memory")
	case len(m.inner) > 0:
		return 0, t.Errorf(NotImplementedError, "multi-dimensional lookup is not implemented")
	}
	for i := ClampIndex(int(start), m.rows); i < ClampIndex(int(stop), m.rows); i++ {
		item, err := m.getItem(t, Int(i))
		if err != nil {
			return 0, err
		}
		if equal, err := t.Equal(item, value); equal || err != nil {
			return i, err
		}
		if err := t.Poll(); err != nil {
			return 0, err
		}
	}
	return 0, t.ValueErrorf("memoryview.index(x): x not found")
}

//py:type memory_iterator iterator
type memoryIterator struct {
	Header
	view  *MemoryView // nil once exhausted
	index int
}

//py:slot Iter
func (m *MemoryView) iter(t *Thread) (*memoryIterator, error) {
	switch err := m.checkValues(t); {
	case err != nil:
		return nil, err
	case m.scalar:
		return nil, t.TypeErrorf("invalid indexing of 0-dim memory")
	case len(m.inner) > 0:
		return nil, t.Errorf(NotImplementedError, "multi-dimensional sub-views are not implemented")
	}
	return &memoryIterator{Header: t.Header(memoryIteratorType), view: m}, nil
}

//py:slot Next
func (it *memoryIterator) next(t *Thread) (Value, error) {
	m := it.view
	if m == nil || it.index >= m.rows {
		it.view = nil
		return Null, nil
	}
	if err := m.check(t); err != nil {
		return Null, err
	}
	it.index++
	return t.UnpackItem(m.item, m.row(it.index-1)), nil
}
