package io

import (
	"cmp"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _io.StringIO base=textIOBaseType subclassable
//py:doc A text stream in memory.
type stringIO struct {
	ioBase
	ready    bool
	chars    charBuffer
	position int // in code points; may lie beyond the end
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
	s.chars, s.position = charBuffer{}, 0
	if !isText {
		return nil
	}
	_, err := s.write(t, text.Value())
	s.position = 0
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
func (s *stringIO) close() { s.closed, s.chars, s.position = true, charBuffer{}, 0 }

//py:method getvalue()
//py:doc Return the whole contents.
func (s *stringIO) contents(t *object.Thread) (*object.Str, error) {
	if err := s.check(t); err != nil {
		return nil, err
	}
	return s.chars.all(t)
}

//py:method tell()
//py:doc Return the current position.
func (s *stringIO) tell(t *object.Thread) (int, error) { return s.position, s.check(t) }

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
		s.position = position
	case position != 0:
		return 0, t.Errorf(object.OSError, "Can't do nonzero cur-relative seeks")
	case whence == seekEnd:
		s.position = s.chars.length
	}
	return s.position, nil
}

func (s *stringIO) take(t *object.Thread, size limit, ending *newlineMode) (*object.Str, error) {
	if err := s.check(t); err != nil {
		return nil, err
	}
	result, err := s.chars.read(t, s.position, size, ending)
	if err == nil {
		s.position += result.Len()
	}
	return result, err
}

//py:method read(size=-1, /)
//py:doc Read at most size characters or bytes, or all that remain if size is negative.
func (s *stringIO) read(t *object.Thread, size limit) (*object.Str, error) {
	return s.take(t, size, nil)
}

//py:method readline(size=-1, /)
//py:doc Read one line, or at most size of it. The result is empty at the end of the stream.
func (s *stringIO) readLine(t *object.Thread, size limit) (*object.Str, error) {
	return s.take(t, size, &s.newline)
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
func (s *stringIO) overwrite(t *object.Thread, text string, length int) error {
	if s.position+len(text) < 0 {
		return t.Errorf(object.OverflowError, "new position too large")
	}
	err := s.chars.write(t, s.position, text, length)
	if err == nil {
		s.position += length
	}
	return err
}

//py:method truncate(pos=None, /)
//py:doc Resize the stream, by default to the current position, and return the new size.
func (s *stringIO) truncate(t *object.Thread, size object.Value) (int, error) {
	n, err := truncationSize(t, size, s.position)
	if err := cmp.Or(err, s.check(t)); err != nil {
		return 0, err
	}
	return n, s.chars.truncate(t, n)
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
		s.chars = charBuffer{text: append(s.chars.text[:0], text.Text()...), length: text.Len()}
	}
	s.position, err = t.ToInt(items[2])
	return err
}
