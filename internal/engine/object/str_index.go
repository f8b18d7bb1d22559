package object

import (
	"slices"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// strIndexStride is the distance in code points between the entries of a non-ASCII text's index.
// Positions as near as that to either end need no index.
const strIndexStride = 32

// ByteOffset returns where code point i, from 0 to Len, starts in the text.
func (s *Str) ByteOffset(i int) int {
	if s.IsASCII() {
		return i
	}
	return s.findOffset(i)
}

func (s *Str) findOffset(i int) int {
	switch fromEnd := s.Len() - i; {
	case fromEnd < min(i, strIndexStride):
		return s.retreat(len(s.text), fromEnd)
	case i < strIndexStride || len(s.text) <= maxInlineStr:
		return s.advance(0, i)
	}
	return s.advance(int(s.offsets()[i/strIndexStride]), i%strIndexStride)
}

// advance returns the offset count code points after offset.
func (s *Str) advance(offset, count int) int {
	const sizeByHighNibble = "\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x02\x02\x03\x04"
	for range count {
		offset += int(sizeByHighNibble[s.text[offset]>>4])
	}
	return offset
}

// retreat returns the offset count code points before offset.
func (s *Str) retreat(offset, count int) int {
	for count > 0 {
		if offset--; utf8.RuneStart(s.text[offset]) {
			count--
		}
	}
	return offset
}

// offsets returns the index, building it if need be. Interpreters that share s may each build one.
func (s *Str) offsets() []int32 {
	var extra strExtra
	if old := s.extra.Load(); old != nil {
		extra = *old
	}
	if size := s.Len()/strIndexStride + 1; len(extra.offsets) < size {
		// The texts of one concatBuffer agree as far as they go, so they can share an array.
		offsets := slices.Grow(extra.offsets, size-len(extra.offsets))
		if len(offsets) == 0 {
			offsets = append(offsets, 0)
		}
		for last := offsets[len(offsets)-1]; len(offsets) < size; offsets = append(offsets, last) {
			last += int32(wtf8.Offset(s.text[last:], strIndexStride))
		}
		extra.offsets = offsets
		s.extra.Store(new(extra))
	}
	return extra.offsets
}

// RuneIndex is the inverse of ByteOffset.
func (s *Str) RuneIndex(offset int) int {
	const nearEnd = 4 * strIndexStride // bytes
	switch {
	case s.IsASCII():
		return offset
	case offset <= nearEnd:
		return wtf8.RuneCount(s.text[:offset])
	case len(s.text)-offset <= nearEnd:
		return s.Len() - wtf8.RuneCount(s.text[offset:])
	}
	offsets := s.offsets()
	entry, exact := slices.BinarySearch(offsets, int32(offset))
	if !exact {
		entry--
	}
	return entry*strIndexStride + wtf8.RuneCount(s.text[offsets[entry]:offset])
}

// RuneAt returns code point i, which must be in range.
func (s *Str) RuneAt(i int) rune {
	r, _ := wtf8.DecodeRune(s.text[s.ByteOffset(i):])
	return r
}

// Substring is s[start:end], for 0 <= start <= end <= Len.
func (s *Str) Substring(t *Thread, start, end int) *Str {
	return s.partOfLength(t, s.text[s.ByteOffset(start):s.ByteOffset(end)], end-start)
}

// Slice returns the code points that span selects.
func (s *Str) Slice(t *Thread, span Span) (*Str, error) {
	m := pace.Meter{Poller: t}
	switch {
	case span.Count == 0:
		return EmptyStr, nil
	case span.Step == 1 || span.Count == 1:
		return s.Substring(t, span.Start, span.Start+span.Count), nil
	case s.IsASCII():
		result, b := t.allocateStr(span.Count, span.Count)
		for text, at := s.text, span.Start; len(b) < span.Count; {
			stretch := b[len(b):min(len(b)+pace.Stride, span.Count)]
			for i := range stretch {
				stretch[i] = text[at]
				at += span.Step
			}
			if b = b[:len(b)+len(stretch)]; !m.Spend(len(stretch)) {
				return nil, m.Err
			}
		}
		return result, nil
	}
	b := make([]byte, 0, 2*span.Count)
	offset := s.findOffset(span.Start)
	for i := 1; m.Spend(1); i++ {
		b = append(b, s.text[offset:s.advance(offset, 1)]...)
		switch {
		case i == span.Count:
			return t.CopyStr(ViewString(b), span.Count), nil
		case span.Step > strIndexStride || span.Step < -strIndexStride:
			offset = s.findOffset(span.Start + i*span.Step)
		case span.Step > 0:
			offset = s.advance(offset, span.Step)
		default:
			offset = s.retreat(offset, -span.Step)
		}
	}
	return nil, m.Err
}

//py:slot GetItem
func (s *Str) getItem(t *Thread, key Value) (*Str, error) {
	i := int(key.SmallInt())
	switch {
	case key.IsSmallInt():
	case key.Is(SliceType):
		bounds, err := Unchecked[Slice](key).Bounds(t)
		if err != nil {
			return nil, err
		}
		return s.Slice(t, bounds.Span(s.Len()))
	case !key.HasIndex():
		return nil, t.TypeErrorf("string indices must be integers, not '%s'", key.TypeName())
	default:
		var err error
		if i, err = t.ToSize(key, IndexError); err != nil {
			return nil, err
		}
	}
	if i, ok := WrapIndex(i, s.Len()); ok {
		return t.Char(s.RuneAt(i)), nil
	}
	return nil, t.Errorf(IndexError, "string index out of range")
}

// StrIterator steps through the code points of a str.
//
//py:type str_iterator iterator
type StrIterator struct {
	Header
	str    *Str // nil once exhausted
	offset int
}

//py:slot Iter
func (s *Str) iter(t *Thread) *StrIterator {
	return &StrIterator{Header: t.Header(StrIteratorType), str: s}
}

// Next returns the next character, or null.
//
//py:slot Next
func (it *StrIterator) Next(t *Thread) Value {
	if it.str == nil || it.offset == len(it.str.text) {
		it.str = nil
		return Null
	}
	r, size := wtf8.DecodeRune(it.str.text[it.offset:])
	it.offset += size
	return t.Char(r).Value()
}

//py:method __length_hint__()
func (it *StrIterator) lengthHint() int {
	if it.str == nil {
		return 0
	}
	return it.str.Len() - it.str.RuneIndex(it.offset)
}

//py:method __reduce__()
func (it *StrIterator) reduce(t *Thread) (Value, error) {
	if it.str == nil {
		return t.ReduceToBuiltin(names.iter, EmptyStr.Value(), Null)
	}
	return t.ReduceToBuiltin(names.iter, it.str.Value(), Int(it.str.RuneIndex(it.offset)))
}

//py:method __setstate__(index, /)
func (it *StrIterator) setState(index int) {
	if it.str != nil {
		it.offset = it.str.ByteOffset(min(max(index, 0), it.str.Len()))
	}
}
