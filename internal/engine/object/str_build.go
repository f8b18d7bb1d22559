package object

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// maxInlineStr is the size of the longest text that shares an allocation with its Str.
const maxInlineStr = 88

// allocateStr returns a str of at least two bytes, and the empty buffer to append its text to.
func (t *Thread) allocateStr(size, length int) (s *Str, buffer []byte) {
	if size <= maxInlineStr {
		s, buffer = allocateShort[Str](size)
	} else {
		s, buffer = new(Str), make([]byte, size)
	}
	t.Charge(int(shortOffset) + size)
	s.typ, s.text, s.length = StrType, ViewString(buffer), int32(length)
	return s, buffer[:0]
}

// CopyStr is NewStr for text whose number of code points is known.
func (t *Thread) CopyStr(text string, length int) *Str {
	switch size := len(text); {
	case size == 0:
		return EmptyStr
	case size == 1:
		return &asciiStrs[text[0]&0x7F]
	case size > maxInlineStr:
		return t.NewStrOfLength(strings.Clone(text), length) // unlike make, it does not clear the memory first
	}
	s, buffer := t.allocateStr(len(text), length)
	copy(buffer[:len(text)], text)
	return s
}

// BuiltStr returns a str with the text in a scratch buffer.
func (t *Thread) BuiltStr(text []byte) *Str { return t.NewStr(ViewString(text)) }

// GrowBuffer makes room for extra more bytes in the buffer of a str or bytes being built.
func (t *Thread) GrowBuffer(b []byte, extra int) ([]byte, error) {
	if extra <= cap(b)-len(b) {
		return b, nil
	}
	if err := t.ReserveItems(textops.Size(len(b), extra, 1), 1); err != nil {
		return nil, err
	}
	return slices.Grow(b, extra), nil
}

// AppendText is append for the buffer of a str or bytes being built, within the limits on size.
func (t *Thread) AppendText(b []byte, text string) ([]byte, error) {
	b, err := t.GrowBuffer(b, len(text))
	if err != nil {
		return nil, err
	}
	return append(b, text...), nil
}

// buildStr returns the str, of a known size and length, whose text fill appends to its argument.
func (t *Thread) buildStr(size, length int, fill func(b []byte) []byte) (*Str, error) {
	switch {
	case size <= 1:
		return t.BuiltStr(fill(nil)), nil
	case size > maxInlineStr:
		if err := t.ReserveItems(size, 1); err != nil {
			return nil, err
		}
	}
	s, buffer := t.allocateStr(size, length)
	fill(buffer)
	return s, nil
}

// buildStrPolling is buildStr for a fill that can be stopped.
func (t *Thread) buildStrPolling(size, length int, fill func(b []byte) ([]byte, error)) (*Str, error) {
	switch {
	case size <= 1:
		b, err := fill(nil)
		return t.BuiltStr(b), err
	case size > maxInlineStr:
		if err := t.ReserveItems(size, 1); err != nil {
			return nil, err
		}
	}
	s, buffer := t.allocateStr(size, length)
	if _, err := fill(buffer); err != nil {
		return nil, err
	}
	return s, nil
}

// Char returns the str of one code point.
func (t *Thread) Char(r rune) *Str {
	if uint32(r) < utf8.RuneSelf {
		return &asciiStrs[r]
	}
	var buf [utf8.UTFMax]byte
	return t.CopyStr(ViewString(wtf8.AppendRune(buf[:0], r)), 1)
}

// Exact returns s, or a plain str equal to it if it is an instance of a subclass.
func (s *Str) Exact(t *Thread) *Str {
	if s.typ == StrType {
		return s
	}
	return t.CopyStr(s.text, s.Len())
}

// Part returns a plain str for text, which is a part of the text of s.
func (s *Str) Part(t *Thread, text string) *Str {
	return s.partOfLength(t, text, s.kind().Len(text))
}

// partOfLength copies, since the heap walk could not account for a text that its parts kept alive.
func (s *Str) partOfLength(t *Thread, text string, length int) *Str {
	if len(text) == len(s.text) {
		return s.Exact(t)
	}
	return t.CopyStr(text, length)
}

func (s *Str) kind() textops.Kind {
	if s.IsASCII() {
		return textops.ASCII
	}
	return textops.Unicode
}

// ConcatStr is a + b.
func (t *Thread) ConcatStr(a, b *Str) (*Str, error) {
	size, length := len(a.text)+len(b.text), a.Len()+b.Len()
	switch {
	case a.text == "":
		return b.Exact(t), nil
	case b.text == "":
		return a.Exact(t), nil
	case size > maxInlineStr:
		return t.concatLong(a, b.text, length)
	}
	s, buffer := t.allocateStr(size, length)
	buffer = buffer[:size]
	copy(buffer[copy(buffer, a.text):], b.text)
	return s, nil
}

// concatLong makes "s += x" in a loop linear. If a is the latest text in the buffer of an earlier
// concatenation, the result extends that buffer, which no existing str can notice.
func (t *Thread) concatLong(a *Str, tail string, length int) (*Str, error) {
	size, extra := len(a.text)+len(tail), a.extras()
	latest := extra != nil && extra.buffer != nil && len(extra.buffer.data) == len(a.text)
	if !latest || size > cap(extra.buffer.data) {
		if err := t.ReserveItems(size, 1); err != nil {
			return nil, err
		}
		capacity := size
		if latest {
			ample := min(max(size, len(a.text)+len(a.text)/2), MaxSize)
			capacity = t.affordable(0, min(size+size/16, ample), ample, 1)
		}
		t.Charge(capacity)
		fresh := new(struct {
			strExtra
			concatBuffer
		})
		fresh.data = append(make([]byte, 0, capacity), a.text...)
		if latest {
			fresh.offsets = slices.Clip(extra.offsets)
		}
		extra, fresh.buffer = &fresh.strExtra, &fresh.concatBuffer
	}
	buffer := extra.buffer
	buffer.data = append(buffer.data, tail...)
	if len(buffer.spare) == 0 {
		// A batch is no larger than the buffer that its members keep alive anyway.
		buffer.spare = make([]Str, min(1+(cap(buffer.data)-size)/max(len(tail), 48), 32))
	}
	s := &buffer.spare[0]
	buffer.spare = buffer.spare[1:]
	s.Header, s.text, s.length = t.Header(StrType), ViewString(buffer.data), int32(length)
	s.extra.Store(extra)
	return s, nil
}

// JoinStrs is "".join(parts).
func (t *Thread) JoinStrs(parts []Value) (*Str, error) { return EmptyStr.Join(t, parts) }

// Join is s.join(parts).
func (s *Str) Join(t *Thread, parts []Value) (*Str, error) {
	gaps := max(len(parts)-1, 0)
	size, length := gaps*len(s.text), gaps*s.Len()
	for i, v := range parts {
		part, ok := AsStr(v)
		if !ok {
			return nil, t.TypeErrorf("sequence item %d: expected str instance, %s found", i, v.TypeName())
		}
		size, length = size+len(part.text), length+part.Len()
	}
	if len(parts) == 1 {
		return Unchecked[Str](parts[0]).Exact(t), nil
	}
	return t.buildStr(size, length, func(b []byte) []byte {
		for i, part := range parts {
			if i > 0 && s.text != "" {
				b = append(b, s.text...)
			}
			b = append(b, Unchecked[Str](part).text...)
		}
		return b
	})
}

// ASCII is ascii(v).
func (t *Thread) ASCII(v Value) (*Str, error) {
	s, err := t.Repr(v)
	if err != nil || s.IsASCII() {
		return s, err
	}
	if err := t.ReserveItems(len(s.text), textops.MaxQuoteGrowth); err != nil {
		return nil, err
	}
	escaped, err := textops.EscapeNonASCII(s.text, t)
	return t.NewStrOfLength(escaped, len(escaped)), err
}
