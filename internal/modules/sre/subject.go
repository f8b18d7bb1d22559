package sre

import (
	"github.com/subpy/subpy/internal/engine/object"
)

// A subject is a str, or the borrowed memory of a bytes-like object.
type subject struct {
	value object.Value
	str   *object.Str // nil for bytes
	data  string      `walk:"shared" copy:"shared"`
}

func subjectOf(t *object.Thread, v object.Value) (subject, error) {
	if s, ok := object.AsStr(v); ok {
		return subject{v, s, s.Text()}, nil
	}
	data, err := t.ToBytes(v)
	if object.Matches(err, object.TypeError) || object.Matches(err, object.BufferError) {
		err = t.TypeErrorf("expected string or bytes-like object, got '%s'", v.TypeName())
	}
	return subject{value: v, data: object.ViewString(data)}, err
}

func (s *subject) isText() bool { return s.str != nil }

// offset clamps an index to the subject, and converts it to bytes.
func (s *subject) offset(index int) int {
	if s.isText() {
		return s.str.ByteOffset(min(max(index, 0), s.str.Len()))
	}
	return min(max(index, 0), len(s.data))
}

// slice returns a str or bytes. The offsets are clamped, since a buffer may have shrunk.
func (s *subject) slice(t *object.Thread, start, end int) object.Value {
	if s.isText() {
		return s.str.Part(t, s.data[start:end]).Value()
	}
	if start == 0 && end == len(s.data) && s.value.Is(object.BytesType) {
		return s.value
	}
	return t.NewBytes(s.data[s.offset(start):s.offset(end)]).Value()
}

// group is slice for the span of a group, which gives fallback if it did not match.
func (s *subject) group(t *object.Thread, start, end int, fallback object.Value) object.Value {
	if start < 0 {
		return fallback
	}
	return s.slice(t, start, end)
}

// An output joins pieces of the same type as a subject.
type output struct {
	t      *object.Thread
	text   bool
	buffer []byte
	pieces int
}

func (o *output) add(piece string) (err error) {
	if piece != "" {
		o.buffer, err = o.t.AppendText(o.buffer, piece)
		o.pieces++
	}
	return err
}

func (o *output) addValue(v object.Value) error {
	if s, ok := object.AsStr(v); ok && o.text {
		return o.add(s.Text())
	}
	if o.text {
		return o.t.TypeErrorf("sequence item %d: expected str instance, %s found", o.pieces, v.TypeName())
	}
	if !v.HasBuffer() {
		return o.t.TypeErrorf("sequence item %d: expected a bytes-like object, %s found", o.pieces, v.TypeName())
	}
	data, err := o.t.ToBytes(v)
	if err != nil {
		return err
	}
	return o.add(object.ViewString(data))
}

func (o *output) result() object.Value {
	if o.text {
		return o.t.BuiltStr(o.buffer).Value()
	}
	return o.t.AdoptBytes(o.buffer).Value()
}
