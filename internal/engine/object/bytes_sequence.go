package object

import (
	"strings"

	"github.com/subpy/subpy/internal/algo/textops"
)

// A byteString is a bytes or a bytearray, as the receiver of a method that both have.
type byteString struct{ self Value }

func toByteString(_ *Thread, v Value) (byteString, error) { return byteString{v}, nil }

func (s byteString) isMutable() bool { return s.self.head.typ.native != BytesType }

// text returns the present contents. Those of a bytearray change under it if Python code runs.
func (s byteString) text() string {
	if s.isMutable() {
		return ViewString(Unchecked[ByteArray](s.self).data)
	}
	return Unchecked[Bytes](s.self).data
}

// part returns a piece of the text as a value of the same kind.
func (s byteString) part(t *Thread, piece string) Value {
	if s.isMutable() {
		return t.NewByteArray([]byte(piece)).Value()
	}
	return Unchecked[Bytes](s.self).part(t, piece).Value()
}

// adopt returns new data as a value of the same kind.
func (s byteString) adopt(t *Thread, data []byte) Value {
	if s.isMutable() {
		return t.NewByteArray(data).Value()
	}
	return t.AdoptBytes(data).Value()
}

// build returns a value of the same kind, with the size bytes that fill appends.
func (s byteString) build(t *Thread, size int, fill func([]byte) []byte) (Value, error) {
	return s.buildPolling(t, size, func(out []byte) ([]byte, error) { return fill(out), nil })
}

// buildPolling is build for a fill that can be stopped.
func (s byteString) buildPolling(t *Thread, size int, fill func([]byte) ([]byte, error)) (Value, error) {
	if err := t.ReserveItems(size, 1); err != nil {
		return Null, err
	}
	data, err := fill(make([]byte, 0, size))
	if err != nil {
		return Null, err
	}
	return s.adopt(t, data), nil
}

// An octet is an argument that must be in range(256).
type octet byte

func toOctet(t *Thread, v Value) (octet, error) {
	n, err := t.ToSize(v, nil)
	if err == nil && n != int(byte(n)) {
		return 0, t.ValueErrorf("byte must be in range(0, 256)")
	}
	return octet(n), err
}

//py:slot bytes.Len bytearray.Len
func bytesLen(s byteString) int { return len(s.text()) }

//py:slot bytes.GetItem bytearray.GetItem
func bytesGetItem(t *Thread, s byteString, key Value) (Value, error) {
	if key.IsSmallInt() {
		if text, i := s.text(), key.SmallInt(); uint64(i) < uint64(len(text)) {
			return Int(text[i]), nil
		}
	}
	if slice, ok := AsSlice(key); ok {
		return s.slice(t, slice)
	}
	i, err := s.position(t, key)
	if err != nil {
		return Null, err
	}
	return Int(s.text()[i]), nil
}

// position converts a subscript that is not a slice.
func (s byteString) position(t *Thread, key Value) (int, error) {
	class, outside := "byte", "index out of range"
	if s.isMutable() {
		class, outside = "bytearray", "bytearray index out of range"
	}
	if !key.HasIndex() {
		return 0, t.TypeErrorf("%s indices must be integers or slices, not %s", class, key.TypeName())
	}
	i, err := t.ToSize(key, IndexError)
	i, inRange := WrapIndex(i, len(s.text()))
	if err == nil && !inRange {
		err = t.Errorf(IndexError, "%s", outside)
	}
	return i, err
}

func (s byteString) slice(t *Thread, slice *Slice) (Value, error) {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return Null, err
	}
	text := s.text()
	span := bounds.Span(len(text))
	if span.Step == 1 {
		return s.part(t, text[span.Start:][:span.Count]), nil
	}
	return s.build(t, span.Count, func(out []byte) []byte {
		for i := range span.Count {
			out = append(out, text[span.Start+i*span.Step])
		}
		return out
	})
}

//py:slot bytes.Contains bytearray.Contains
func bytesContains(t *Thread, s byteString, item Value) (bool, error) {
	if item.HasIndex() {
		if c, err := toOctet(t, item); !Matches(err, TypeError) {
			return err == nil && strings.IndexByte(s.text(), byte(c)) >= 0, err
		}
	}
	sub, err := t.ToBytes(item)
	if err != nil {
		return false, err
	}
	i, err := textops.Index(s.text(), ViewString(sub), t)
	return i >= 0, err
}

//py:slot bytes.Concat bytearray.Concat
func bytesConcat(t *Thread, s byteString, other Value) (Value, error) {
	tail, err := s.concatOperand(t, other)
	if err != nil {
		return Null, err
	}
	text := s.text()
	switch {
	case len(tail) == 0:
		return s.part(t, text), nil
	case text == "" && !s.isMutable() && other.Is(BytesType):
		return other, nil
	}
	return s.build(t, len(text)+len(tail), func(out []byte) []byte { return append(append(out, text...), tail...) })
}

func (s byteString) concatOperand(t *Thread, other Value) ([]byte, error) {
	tail, err := t.ToBytes(other)
	if Matches(err, TypeError) || Matches(err, BufferError) {
		return nil, t.TypeErrorf("can't concat %s to %s", other.TypeName(), s.self.TypeName())
	}
	return tail, err
}

//py:slot bytes.Repeat bytearray.Repeat
func bytesRepeat(t *Thread, s byteString, count int) (Value, error) {
	text, count := s.text(), max(count, 0)
	size := textops.Size(0, count, len(text))
	switch {
	case size == len(text):
		return s.part(t, text), nil
	case size == unbounded && !s.isMutable():
		return Null, t.Errorf(OverflowError, "repeated bytes are too long")
	}
	return s.build(t, size, func(out []byte) []byte { return textops.AppendRepeated(out, text, count) })
}

//py:slot bytes.Mod bytearray.Mod symmetric
func bytesFormat(t *Thread, template, args Value) (Value, error) {
	if !template.IsA(BytesType) && !template.IsA(ByteArrayType) {
		return NotImplemented, nil
	}
	s := byteString{template}
	text := s.text()
	if s.isMutable() { // formatting an argument may change it
		text = strings.Clone(text)
	}
	data, err := t.FormatBytesPercent(text, args)
	return s.adopt(t, data), err
}

//py:type bytes_iterator iterator
type bytesIterator struct {
	Header
	source byteString // null once exhausted
	index  int
}

//py:type bytearray_iterator iterator
type byteArrayIterator struct{ bytesIterator }

//py:slot bytes.Iter bytearray.Iter
func bytesIter(t *Thread, s byteString) Value {
	if s.isMutable() {
		return (&byteArrayIterator{bytesIterator{Header: t.Header(byteArrayIteratorType), source: s}}).Value()
	}
	return (&bytesIterator{Header: t.Header(bytesIteratorType), source: s}).Value()
}

func (it *bytesIterator) text() string {
	if it.source.self.IsNull() {
		return ""
	}
	return it.source.text()
}

//py:slot Next bytearray_iterator.Next
func (it *bytesIterator) next() Value {
	if text := it.text(); it.index < len(text) {
		it.index++
		return Int(text[it.index-1])
	}
	it.source.self = Null
	return Null
}

//py:method __length_hint__()
//py:method bytearray_iterator.__length_hint__()
func (it *bytesIterator) lengthHint() int { return max(len(it.text())-it.index, 0) }

//py:method __reduce__()
//py:method bytearray_iterator.__reduce__()
func (it *bytesIterator) reduce(t *Thread) (Value, error) {
	if it.source.self.IsNull() {
		return t.ReduceToBuiltin(names.iter, EmptyTuple.Value(), Null)
	}
	return t.ReduceToBuiltin(names.iter, it.source.self, Int(it.index))
}

//py:method __setstate__(state, /)
//py:method bytearray_iterator.__setstate__(state, /)
func (it *bytesIterator) setState(index int) { it.index = min(max(index, 0), len(it.text())) }

//py:method bytes.__sizeof__()
//py:method bytearray.__sizeof__()
func bytesSizeOf(s byteString) int { return s.self.Type().basicSize() + len(s.text()) }
