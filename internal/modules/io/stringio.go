package io

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _io.StringIO base=textIOBaseType subclassable
//py:doc A text stream in memory.
type stringIO struct {
	ioBase
	ready    bool
	text     []byte
	length   int // of text, in code points
	position int // in code points; may lie beyond the end
	offset   int // the position in bytes, or the end of text
	newline  newlineMode
	newlines newlineFilter
}

//py:init (initial_value='', newline='\n')
func (s *stringIO) init(t *object.Thread, initial object.Value, newline newlineMode) error {
	text, isText := object.AsStr(initial)
	if !isText && !initial.IsNone() {
		return t.TypeErrorf("initial_value must be str or None, not %s", initial.TypeName())
	}
	s.ready, s.closed, s.newline = true, false, newline
	s.newlines = newlineFilter{translate: newline == translateNewlines}
	s.text, s.length, s.position, s.offset = nil, 0, 0, 0
	if !isText {
		return nil
	}
	_, err := s.write(t, text.Value())
	s.position, s.offset = 0, 0
	return err
}

func (s *stringIO) check(t *object.Thread) error {
	switch {
	case !s.ready:
		return errDetached(t, false, "")
	case s.closed:
		return t.ValueErrorf("I/O operation on closed file")
	}
	return nil
}

//py:method readable()
//py:method writable()
//py:method seekable()
//py:doc Say whether the stream allows this operation.
func (s *stringIO) able(t *object.Thread) (bool, error) { return true, s.check(t) }

//py:getter line_buffering
func (s *stringIO) getLineBuffering(t *object.Thread) (bool, error) { return false, s.check(t) }

//py:getter newlines
func (s *stringIO) getNewlines(t *object.Thread) (object.Value, error) {
	return s.newlines.seen(t), s.check(t)
}

//py:getter closed
func (s *stringIO) getClosed(t *object.Thread) (bool, error) {
	if !s.ready {
		return false, s.check(t)
	}
	return s.closed, nil
}

//py:method close()
//py:doc Flush and close the stream. Closing it again does nothing.
func (s *stringIO) close() { s.closed, s.text, s.length, s.position, s.offset = true, nil, 0, 0, 0 }

//py:method getvalue()
//py:doc Return the whole contents.
func (s *stringIO) contents(t *object.Thread) (*object.Str, error) {
	if err := cmp.Or(s.check(t), t.Reserve(len(s.text))); err != nil {
		return nil, err
	}
	return t.CopyStr(object.ViewString(s.text), s.length), nil
}

//py:method tell()
//py:doc Return the current position.
func (s *stringIO) tell(t *object.Thread) (int, error) { return s.position, s.check(t) }

// offsetOf finds a position by stepping from the present one, so that sequential use is linear.
func (s *stringIO) offsetOf(position int) int {
	switch {
	case position >= s.length:
		return len(s.text)
	case s.length == len(s.text):
		return position
	case position < s.position/2 || s.position > s.length:
		return prefixSize(object.ViewString(s.text), limit(position))
	case position >= s.position:
		return s.offset + prefixSize(object.ViewString(s.text[s.offset:]), limit(position-s.position))
	}
	offset := s.offset
	for range s.position - position {
		_, size := wtf8.DecodeLastRune(object.ViewString(s.text[:offset]))
		offset -= size
	}
	return offset
}

// prefixSize returns the size in bytes of the first n code points of text.
func prefixSize(text string, n limit) int {
	if n < 0 || int(n) >= len(text) {
		return len(text)
	}
	if wtf8.IsASCII(text[:n]) {
		return int(n)
	}
	for i := range wtf8.Runes(text) {
		if n--; n < 0 {
			return i
		}
	}
	return len(text)
}

func (s *stringIO) moveTo(position int) { s.position, s.offset = position, s.offsetOf(position) }

//py:method seek(pos, whence=0, /)
//py:doc Move to a position counted from the start (whence 0), the current position (1) or the end (2), and return it.
func (s *stringIO) seek(t *object.Thread, position int, whence int32) (int, error) {
	switch err := s.check(t); {
	case err != nil:
		return 0, err
	case whence < seekStart || whence > seekEnd:
		return 0, t.ValueErrorf("Invalid whence (%d, should be 0, 1 or 2)", whence)
	case whence == seekStart && position < 0:
		return 0, t.ValueErrorf("Negative seek position %d", position)
	case whence == seekStart:
		s.moveTo(position)
	case position != 0:
		return 0, t.Errorf(object.OSError, "Can't do nonzero cur-relative seeks")
	case whence == seekEnd:
		s.moveTo(s.length)
	}
	return s.position, nil
}

// unread returns up to size code points from the position on.
func (s *stringIO) unread(size limit) string {
	rest := object.ViewString(s.text[s.offset:])
	return rest[:prefixSize(rest, size)]
}

func (s *stringIO) take(t *object.Thread, piece string) (*object.Str, error) {
	if err := cmp.Or(s.check(t), t.Reserve(len(piece))); err != nil {
		return nil, err
	}
	result := t.NewStr(piece)
	s.position, s.offset = s.position+result.Len(), s.offset+len(piece)
	return result, nil
}

//py:method read(size=-1, /)
//py:doc Read at most size characters or bytes, or all that remain if size is negative.
func (s *stringIO) read(t *object.Thread, size limit) (*object.Str, error) {
	return s.take(t, s.unread(size))
}

//py:method readline(size=-1, /)
//py:doc Read one line, or at most size of it. The result is empty at the end of the stream.
func (s *stringIO) readLine(t *object.Thread, size limit) (*object.Str, error) {
	line := object.ViewString(s.text[s.offset:])
	line = line[:(min(size, object.MaxSize) * utf8.UTFMax).of(len(line))]
	if end := s.newline.lineEnd(line); end >= 0 {
		line = line[:end]
	}
	return s.take(t, line[:prefixSize(line, size)])
}

//py:slot Next
func (s *stringIO) next(t *object.Thread) (object.Value, error) {
	if err := s.check(t); err != nil {
		return object.Null, err
	}
	if !s.Type().IsShared() {
		return nextTextLine(t, s.Value())
	}
	line, err := s.readLine(t, -1)
	if err != nil || line.Len() == 0 {
		return object.Null, err
	}
	return line.Value(), nil
}

// nextTextLine is __next__ for a subclass, which may have its own readline.
func nextTextLine(t *object.Thread, self object.Value) (object.Value, error) {
	result, err := t.CallMethod(self, names.readline)
	if err != nil {
		return object.Null, err
	}
	line, ok := object.AsStr(result)
	if !ok {
		return object.Null, t.Errorf(object.OSError, "readline() should have returned a str object, not '%s'", result.TypeName())
	}
	if line.Len() == 0 {
		return object.Null, nil
	}
	return result, nil
}

//py:method write(s, /)
//py:doc Write the argument, and return how much of it was taken.
func (s *stringIO) write(t *object.Thread, v object.Value) (int, error) {
	given, ok := object.AsStr(v)
	if !ok {
		return 0, t.TypeErrorf("string argument expected, got '%s'", v.TypeName())
	}
	if err := s.check(t); err != nil || given.Len() == 0 {
		return 0, err
	}
	text := s.newline.forWriting(given.Text())
	if s.newline.isUniversal() {
		text = s.newlines.filter(text, true)
	}
	// Translation adds and removes only ASCII.
	return given.Len(), s.overwrite(t, text, given.Len()+len(text)-len(given.Text()))
}

// overwrite puts text, which has length code points, at the position.
func (s *stringIO) overwrite(t *object.Thread, text string, length int) (err error) {
	gap := max(s.position-s.length, 0)
	if s.position+len(text) < 0 {
		return t.Errorf(object.OverflowError, "new position too large")
	}
	if s.text, err = object.Grow(t, s.text, gap+len(text)); err != nil {
		return err
	}
	if s.offset == len(s.text) {
		s.text = append(append(s.text, make([]byte, gap)...), text...)
	} else {
		s.text = slices.Replace(s.text, s.offset, s.offsetOf(s.position+length), object.ViewBytes(text)...)
	}
	s.position, s.offset = s.position+length, s.offset+gap+len(text)
	s.length = max(s.length, s.position)
	return nil
}

//py:method truncate(pos=None, /)
//py:doc Resize the stream, by default to the current position, and return the new size.
func (s *stringIO) truncate(t *object.Thread, size object.Value) (int, error) {
	n, err := truncationSize(t, size, s.position)
	if err := cmp.Or(err, s.check(t)); err != nil {
		return 0, err
	}
	s.text, s.length = object.Fitted(s.text[:s.offsetOf(n)]), min(n, s.length)
	s.offset = min(s.offset, len(s.text))
	return n, nil
}

//py:method __getstate__()
func (s *stringIO) getState(t *object.Thread) (object.Value, error) {
	contents, err := s.contents(t)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(contents.Value(), s.newline.value(t), object.Int(s.position), attributeState(t, s.Value())), nil
}

//py:method __setstate__(state, /)
func (s *stringIO) setState(t *object.Thread, state object.Value) error {
	if s.closed {
		return s.check(t)
	}
	items, err := stateItems(t, s.Value(), state, 4)
	if err != nil {
		return err
	}
	newline, err := toNewlineMode(t, items[1])
	if err != nil {
		return err
	}
	if err := s.init(t, items[0], newline); err != nil {
		return err
	}
	if text, ok := object.AsStr(items[0]); ok { // it was translated when first written
		s.text, s.length = append(s.text[:0], text.Text()...), text.Len()
	}
	position, err := t.ToInt(items[2])
	s.moveTo(position)
	return err
}
