package object

import (
	"bytes"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/textops"
)

// ByteArray is a bytearray. Most of its methods are those of bytes.
//
//py:type bytearray subclassable matchself
//py:doc bytearray(source): a mutable sequence of bytes, made from a size, integers, a bytes-like object, or text and an encoding.
type ByteArray struct {
	Header
	data    []byte
	exports Exports
}

// NewByteArray returns a bytearray that takes over data.
func (t *Thread) NewByteArray(data []byte) *ByteArray {
	t.Charge(cap(data))
	return &ByteArray{Header: t.Header(ByteArrayType), data: data}
}

// Data returns the present contents.
func (b *ByteArray) Data() []byte { return b.data }

//py:new bytearray(*args, **kwargs)
func byteArrayNew(t *Thread, cls *Type, _ Args) *ByteArray { return New[ByteArray](t, cls) }

//py:init (source=?, encoding=?, errors=?)
func (b *ByteArray) init(t *Thread, source Value, encoding, errors *Str) error {
	if err := b.Resize(t, 0); err != nil {
		return err
	}
	if encoding == nil && errors == nil && source.IsSmallInt() && source.SmallInt() >= 0 {
		return b.Resize(t, int(source.SmallInt()))
	}
	contents, err := t.bytesFromArguments("bytearray", source, encoding, errors)
	if err != nil {
		return err
	}
	return b.splice(t, 0, len(b.data), ViewBytes(contents.data))
}

//py:slot Buffer
func (b *ByteArray) buffer(bool) Buffer { return Buffer{Data: b.data, Exports: &b.exports} }

// prepareResize makes sure that the length may change by delta.
func (b *ByteArray) prepareResize(t *Thread, delta int) (err error) {
	if delta != 0 && b.exports.InUse(t) {
		return t.Errorf(BufferError, "Existing exports of data: object cannot be re-sized")
	}
	b.data, err = Grow(t, b.data, delta)
	return err
}

// splice replaces data[start:end] with replacement, which may overlap it.
func (b *ByteArray) splice(t *Thread, start, end int, replacement []byte) error {
	if err := b.prepareResize(t, len(replacement)-(end-start)); err != nil {
		return err
	}
	switch {
	case start == len(b.data):
		b.data = append(b.data, replacement...)
	case start == 0 && end > 0 && len(replacement) == 0: // amortised constant time, for use as a queue
		b.data = DropFront(b.data, end)
	default:
		if b.data = slices.Replace(b.data, start, end, replacement...); len(replacement) < end-start {
			b.data = Fitted(b.data)
		}
	}
	return nil
}

// Resize cuts the array short, or extends it with zeros.
//
//py:method resize(size, /)
//py:doc Cut the array short, or extend it with zeros.
func (b *ByteArray) Resize(t *Thread, size int) error {
	if size < 0 {
		return t.ValueErrorf("Can only resize to positive sizes, got %d", size)
	}
	old := len(b.data)
	if err := b.prepareResize(t, size-old); err != nil {
		return err
	}
	if b.data = b.data[:size]; size > old {
		clear(b.data[old:])
	} else if size < old {
		b.data = Fitted(b.data)
	}
	return nil
}

//py:slot SetItem
func (b *ByteArray) setItem(t *Thread, key, value Value) error {
	if key.IsSmallInt() && value.IsSmallInt() && key.bits < uint64(len(b.data)) && value.bits < 256 {
		b.data[key.bits] = byte(value.bits)
		return nil
	}
	if slice, ok := AsSlice(key); ok {
		return b.setSlice(t, slice, value)
	}
	c, err := toOctet(t, value)
	if err != nil && key.HasIndex() { // a key of the wrong type is the first complaint
		return err
	}
	i, err := byteString{b.Value()}.position(t, key)
	if err == nil {
		b.data[i] = byte(c)
	}
	return err
}

func (b *ByteArray) setSlice(t *Thread, slice *Slice, value Value) error {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	if slots := &value.Type().Slots; value.IsA(StrType) || slots.Index != nil || slots.Float != nil {
		return t.TypeErrorf("can assign only bytes, buffers, or iterables of ints in range(0, 256)")
	}
	source, err := t.byteArraySource(value)
	if err != nil {
		return err
	}
	switch span := bounds.Span(len(b.data)); {
	case span.Step == 1:
		return b.splice(t, span.Start, span.Start+span.Count, source)
	case len(source) == 0:
		return b.deleteSpan(t, span)
	case len(source) != span.Count:
		return t.ValueErrorf("attempt to assign bytes of size %d to extended slice of size %d", len(source), span.Count)
	default:
		for i, c := range bytes.Clone(source) {
			b.data[span.Start+i*span.Step] = c
		}
	}
	return nil
}

// byteArraySource borrows the contents of a bytes-like object, or collects an iterable of integers.
func (t *Thread) byteArraySource(v Value) ([]byte, error) {
	if v.HasBuffer() {
		return t.ToFlatBytes(v)
	}
	contents, err := t.bytesFromContents("bytearray", v)
	if err != nil {
		return nil, err
	}
	return ViewBytes(contents.data), nil
}

//py:slot DelItem
func (b *ByteArray) delItem(t *Thread, key Value) error {
	if slice, ok := AsSlice(key); ok {
		bounds, err := slice.Bounds(t)
		if err != nil {
			return err
		}
		return b.deleteSpan(t, bounds.Span(len(b.data)))
	}
	i, err := byteString{b.Value()}.position(t, key)
	if err != nil {
		return err
	}
	return b.splice(t, i, i+1, nil)
}

func (b *ByteArray) deleteSpan(t *Thread, span Span) error {
	if span.Step == 1 {
		return b.splice(t, span.Start, span.Start+span.Count, nil)
	}
	if err := b.prepareResize(t, -span.Count); err != nil {
		return err
	}
	b.data = Fitted(span.DeleteItems(b.data, 1))
	return nil
}

// DeleteItems removes the span from data, which holds items of the given size.
func (s Span) DeleteItems(data []byte, size int) []byte {
	if s.Count == 0 {
		return data
	}
	if s.Step < 0 {
		s.Start, s.Step = s.Start+(s.Count-1)*s.Step, -s.Step
	}
	kept := data[:s.Start*size]
	for i := range s.Count {
		gone, end := s.Start+i*s.Step, len(data)
		if i < s.Count-1 {
			end = (gone + s.Step) * size
		}
		kept = append(kept, data[(gone+1)*size:end]...)
	}
	return kept
}

//py:slot InPlaceConcat
func (b *ByteArray) concatInPlace(t *Thread, other Value) (*ByteArray, error) {
	tail, err := byteString{b.Value()}.concatOperand(t, other)
	if err != nil {
		return nil, err
	}
	return b, b.splice(t, len(b.data), len(b.data), tail)
}

//py:slot InPlaceRepeat
func (b *ByteArray) repeatInPlace(t *Thread, count int) (*ByteArray, error) {
	if count <= 0 {
		return b, b.Resize(t, 0)
	}
	if err := b.prepareResize(t, textops.Size(0, count-1, len(b.data))); err != nil {
		return nil, err
	}
	b.data = textops.AppendRepeated(b.data, ViewString(b.data), count-1)
	return b, nil
}

//py:method append(item, /)
//py:doc Add a byte at the end.
func (b *ByteArray) append(t *Thread, c octet) error {
	if err := b.prepareResize(t, 1); err != nil {
		return err
	}
	b.data = append(b.data, byte(c))
	return nil
}

//py:method extend(iterable_of_ints, /)
//py:doc Add the bytes of an iterable at the end.
func (b *ByteArray) extend(t *Thread, iterable Value) error {
	if s, ok := AsStr(iterable); ok {
		if s.text == "" {
			return nil
		}
		return t.TypeErrorf("expected iterable of integers; got: 'str'")
	}
	if !iterable.HasBuffer() && !iterable.IsIterable() {
		return t.TypeErrorf("can't extend bytearray with %s", iterable.TypeName())
	}
	if !iterable.HasBuffer() && !iterable.Type().IsShared() { // as in List.Extend
		if _, err := t.LengthHint(iterable, 0); err != nil {
			return err
		}
	}
	tail, err := t.byteArraySource(iterable)
	if err != nil {
		return err
	}
	return b.splice(t, len(b.data), len(b.data), tail)
}

//py:method insert(index, item, /)
//py:doc Add a byte before the given index.
func (b *ByteArray) insert(t *Thread, i int, c octet) error {
	i = ClampIndex(i, len(b.data))
	return b.splice(t, i, i, []byte{byte(c)})
}

//py:method pop(index=-1, /)
//py:doc Remove and return the byte at an index, by default the last.
func (b *ByteArray) pop(t *Thread, i int) (int, error) {
	if len(b.data) == 0 {
		return 0, t.Errorf(IndexError, "pop from empty bytearray")
	}
	i, inRange := WrapIndex(i, len(b.data))
	if !inRange {
		return 0, t.Errorf(IndexError, "pop index out of range")
	}
	c := b.data[i]
	return int(c), b.splice(t, i, i+1, nil)
}

//py:method remove(value, /)
//py:doc Remove the first byte that has the given value.
func (b *ByteArray) remove(t *Thread, c octet) error {
	i := bytes.IndexByte(b.data, byte(c))
	if i < 0 {
		return t.ValueErrorf("value not found in bytearray")
	}
	return b.splice(t, i, i+1, nil)
}

//py:method clear()
//py:doc Remove every byte.
func (b *ByteArray) clear(t *Thread) error { return b.Resize(t, 0) }

//py:method copy()
//py:doc Return a new bytearray with the same contents.
func (b *ByteArray) copy(t *Thread) *ByteArray { return t.NewByteArray(bytes.Clone(b.data)) }

//py:method reverse()
//py:doc Reverse the bytes in place.
func (b *ByteArray) reverse() { slices.Reverse(b.data) }

//py:method __alloc__()
func (b *ByteArray) allocated() int {
	if cap(b.data) == 0 {
		return 0
	}
	return cap(b.data) + 1 // CPython counts a terminating NUL
}

//py:slot Compare
func (b *ByteArray) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	if op.IsEquality() && other.IsA(StrType) {
		return NotImplemented, t.warnOfBytes("Comparison between bytearray and string")
	}
	if !other.HasBuffer() {
		return NotImplemented, nil
	}
	data, err := t.ToBytes(other)
	if Matches(err, ExceptionType) {
		return NotImplemented, nil
	}
	return Bool(op.Holds(bytes.Compare(b.data, data))), err
}

//py:slot Repr
func (b *ByteArray) repr(t *Thread) (string, error) {
	quoted, err := t.quoteBytes(ViewString(b.data))
	if strings.HasSuffix(quoted, `"`) { // unlike bytes, it escapes single quotes even then
		quoted = strings.ReplaceAll(quoted, `'`, `\'`)
	}
	return b.typ.ShortName() + "(" + quoted + ")", err
}

//py:slot Str
func (b *ByteArray) str(t *Thread) (string, error) {
	if err := t.warnOfBytes("str() on a bytearray instance"); err != nil {
		return "", err
	}
	return b.repr(t)
}

//py:method __reduce__()
func (b *ByteArray) reduce(t *Thread) (Value, error) { return b.reduceEx(t, 2) }

//py:method __reduce_ex__(proto=0, /)
func (b *ByteArray) reduceEx(t *Thread, protocol int) (Value, error) {
	state, err := t.CallMethod(b.Value(), names.__getstate__)
	if err != nil {
		return Null, err
	}
	args := EmptyTuple.Value()
	if len(b.data) > 0 && protocol >= 3 {
		args = t.Pack(t.NewBytes(string(b.data)).Value())
	} else if len(b.data) > 0 { // these protocols have no bytes
		text, err := t.Decode(b.Value(), "latin-1", "")
		if err != nil {
			return Null, err
		}
		args = t.Pack(text, t.Text("latin-1"))
	}
	return t.Pack(b.typ.Value(), args, state), nil
}
