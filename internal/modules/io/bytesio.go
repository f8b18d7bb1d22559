package io

import (
	"cmp"
	"math"
	"reflect"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _io.BytesIO base=bufferedIOBaseType subclassable
//py:doc A binary stream in memory.
type bytesIO struct {
	ioBase
	data     []byte
	position int  // may lie beyond the end
	frozen   int  // this much of data's array is shared with bytes objects, so is copied before a write
	lent     bool // a memoryview may write to data
	exports  object.Exports
	whole    *object.Bytes `walk:"more" copy:"deep"` // the result of getvalue, until the data changes
}

// walkMore drops what would be counted twice, or is a second copy.
func (s *bytesIO) walkMore(w *object.Walker) {
	if !w.IsSearch() {
		s.whole = nil
	}
}

// firstCapacity is the least that a stream in memory makes room for.
const firstCapacity = 64

//py:method __sizeof__()
func (s *bytesIO) sizeof() int { return int(reflect.TypeFor[bytesIO]().Size()) + cap(s.data) }

//py:init (initial_bytes=b'')
func (s *bytesIO) init(t *object.Thread, initial object.Value) error {
	if err := s.checkResizable(t); err != nil {
		return err
	}
	s.data, s.position, s.frozen, s.lent, s.whole = nil, 0, 0, false, nil
	if initial.Is(object.BytesType) {
		s.data = object.ViewBytes(object.Unchecked[object.Bytes](initial).Data())
		s.frozen = len(s.data)
	} else if !initial.IsNone() {
		data, err := t.ToBytes(initial)
		if err != nil {
			return err
		}
		_, err = s.write(t, data)
		s.position = 0
		return err
	}
	return nil
}

//py:method flush()
//py:doc Write out what is buffered.
func (s *bytesIO) check(t *object.Thread) error { return s.flushNothing(t) }

func (s *bytesIO) checkResizable(t *object.Thread) error {
	if s.exports.InUse(t) {
		return t.Errorf(object.BufferError, "Existing exports of data: object cannot be re-sized")
	}
	return nil
}

//py:method readable()
//py:method writable()
//py:method seekable()
//py:doc Say whether the stream allows this operation.
func (s *bytesIO) able(t *object.Thread) (bool, error) { return true, s.check(t) }

//py:method close()
//py:doc Flush and close the stream. Closing it again does nothing.
func (s *bytesIO) close(t *object.Thread) error {
	if err := s.checkResizable(t); err != nil && !s.finalizing {
		return err
	}
	s.data, s.whole, s.closed = nil, nil, true
	return nil
}

//py:method tell()
//py:doc Return the current position.
func (s *bytesIO) tell(t *object.Thread) (int, error) { return s.position, s.check(t) }

//py:method seek(pos, whence=0, /)
//py:doc Move to a position counted from the start (whence 0), the current position (1) or the end (2), and return it.
func (s *bytesIO) seek(t *object.Thread, offset int, whence int32) (int, error) {
	origin := 0
	switch err := s.check(t); {
	case err != nil:
		return 0, err
	case whence == seekStart && offset < 0:
		return 0, t.ValueErrorf("negative seek value %d", offset)
	case whence == seekCurrent:
		origin = s.position
	case whence == seekEnd:
		origin = len(s.data)
	case whence != seekStart:
		return 0, t.ValueErrorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	}
	if offset > math.MaxInt-origin {
		return 0, t.Errorf(object.OverflowError, "new position too large")
	}
	s.position = max(origin+offset, 0)
	return s.position, nil
}

//py:method getvalue()
//py:doc Return the whole contents.
func (s *bytesIO) contents(t *object.Thread) (*object.Bytes, error) {
	if err := s.check(t); err != nil {
		return nil, err
	}
	var err error
	switch {
	case s.lent:
		return t.CopyBytes(s.data)
	case s.whole != nil:
	case object.IsAdoptable(s.data):
		s.whole, s.frozen = t.AdoptBytes(s.data), max(s.frozen, len(s.data))
	default:
		s.whole, err = t.CopyBytes(s.data)
	}
	return s.whole, err
}

// thaw makes data safe to write from an offset on.
func (s *bytesIO) thaw(t *object.Thread, offset int) error {
	if s.whole = nil; offset >= s.frozen {
		return nil
	}
	data, err := appendChecked(t, nil, s.data)
	if err == nil {
		s.data, s.frozen = data, 0
	}
	return err
}

// unread returns up to size bytes from the position on.
func (s *bytesIO) unread(size limit) []byte {
	rest := s.data[min(s.position, len(s.data)):]
	return rest[:size.of(len(rest))]
}

func (s *bytesIO) take(t *object.Thread, n int) (*object.Bytes, error) {
	piece := s.unread(limit(n))
	if s.position += n; n == len(s.data) {
		return s.contents(t)
	}
	return t.CopyBytes(piece)
}

//py:method read(size=-1, /)
//py:method read1(size=-1, /)
//py:doc Read at most size bytes, or all that remain if size is negative.
func (s *bytesIO) read(t *object.Thread, size limit) (*object.Bytes, error) {
	return s.take(t, len(s.unread(size)))
}

//py:method readline(size=-1, /)
//py:doc Read one line, or at most size of it. The result is empty at the end of the stream.
func (s *bytesIO) readLine(t *object.Thread, size limit) (*object.Bytes, error) {
	return s.take(t, lineLength(s.unread(size)))
}

//py:slot Next
func (s *bytesIO) next(t *object.Thread) (*object.Bytes, error) {
	if len(s.unread(1)) == 0 {
		return nil, s.check(t)
	}
	return s.readLine(t, -1)
}

//py:method readlines(size=None, /)
//py:doc Read a list of lines, stopping once their total size passes the argument, if that is positive.
func (s *bytesIO) readLines(t *object.Thread, hint limit) (*object.List, error) {
	lines, start := t.NewList(nil), s.position
	defer t.Release(t.Hold(lines.Value()))
	for hint <= 0 || s.position-start < int(hint) {
		line, err := s.next(t)
		if line == nil || err != nil {
			return lines, err
		}
		lines.Append(t, line.Value())
		if err := t.Poll(); err != nil {
			return nil, err
		}
	}
	return lines, nil
}

//py:method readinto(buffer, /)
//py:doc Read into a writable buffer, and return the number of bytes.
func (s *bytesIO) readInto(t *object.Thread, space object.Writable) (int, error) {
	n := copy(space, s.unread(-1))
	s.position += n
	return n, s.check(t)
}

//py:method write(b, /)
//py:doc Write the argument, and return how much of it was taken.
func (s *bytesIO) write(t *object.Thread, data []byte) (_ int, err error) {
	if err := s.thaw(t, min(s.position, len(s.data))); err != nil {
		return 0, err
	}
	if err := s.check(t); err != nil {
		return 0, err
	}
	if err := s.checkResizable(t); err != nil || len(data) == 0 {
		return 0, err
	}
	end, size := s.position+len(data), len(s.data)
	if end < 0 {
		return 0, t.Errorf(object.OverflowError, "new buffer size too large")
	}
	if end > size {
		if s.data, err = object.Grow(t, s.data, max(end, firstCapacity)-size); err != nil {
			return 0, err
		}
		s.data = s.data[:end]
		if s.position > size {
			clear(s.data[size:s.position])
		}
	}
	copy(s.data[s.position:], data)
	s.position = end
	return len(data), nil
}

//py:method writelines(lines, /)
//py:doc Write each item of an iterable, adding no line endings.
func (s *bytesIO) writeLines(t *object.Thread, lines object.Value) error {
	if err := s.check(t); err != nil {
		return err
	}
	for line, err := range t.Items(lines) {
		if err != nil {
			return err
		}
		data, err := t.ToBytes(line)
		if err != nil {
			return err
		}
		if _, err := s.write(t, data); err != nil {
			return err
		}
	}
	return nil
}

// truncationSize converts the argument of truncate, which defaults to the position.
func truncationSize(t *object.Thread, size object.Value, position int) (int, error) {
	if size.IsNone() {
		return position, nil
	}
	n, err := toLimit(t, size)
	if err == nil && n < 0 {
		err = t.ValueErrorf("negative size value %d", n)
	}
	return int(n), err
}

//py:method truncate(size=None, /)
//py:doc Resize the stream, by default to the current position, and return the new size.
func (s *bytesIO) truncate(t *object.Thread, size object.Value) (int, error) {
	n, err := truncationSize(t, size, s.position)
	if err := cmp.Or(err, s.check(t), s.checkResizable(t)); err != nil {
		return 0, err
	}
	s.data, s.whole = object.Fitted(s.data[:min(n, len(s.data))]), nil
	return n, nil
}

// A bytesIOBuffer exports the memory of a BytesIO, which is not itself bytes-like.
//
//py:type _io._BytesIOBuffer
type bytesIOBuffer struct {
	object.Header
	stream *bytesIO
}

//py:slot Buffer
func (b *bytesIOBuffer) buffer(t *object.Thread, _ bool) (object.Buffer, error) {
	s := b.stream
	err := s.thaw(t, 0)
	s.lent = true
	return object.Buffer{Data: s.data, Exports: &s.exports}, err
}

//py:method getbuffer()
//py:doc Return a writable view of the contents, which cannot be resized while it lasts.
func (s *bytesIO) getBuffer(t *object.Thread) (*object.MemoryView, error) {
	if err := s.check(t); err != nil {
		return nil, err
	}
	return t.NewMemoryView((&bytesIOBuffer{t.Header(bytesIOBufferType), s}).Value())
}

//py:method __getstate__()
func (s *bytesIO) getState(t *object.Thread) (object.Value, error) {
	contents, err := s.contents(t)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(contents.Value(), object.Int(s.position), attributeState(t, s.Value())), nil
}

//py:method __setstate__(state, /)
func (s *bytesIO) setState(t *object.Thread, state object.Value) error {
	items, err := stateItems(t, s.Value(), state, 3)
	if err := cmp.Or(err, s.check(t)); err != nil {
		return err
	}
	if _, err := t.ToBytes(items[0]); err != nil {
		return err
	}
	if err := s.init(t, items[0]); err != nil {
		return err
	}
	s.position, err = t.ToInt(items[1])
	return err
}
