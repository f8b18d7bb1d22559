package io

import (
	"cmp"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _io.TextIOWrapper base=textIOBaseType subclassable slots=fillTextSlots
//py:doc A text stream over a binary one.
type textWrapper struct {
	ioBase
	buffer   object.Value // null before __init__ and after detach
	file     *fileIO      // the bottom layer, if all three are of built-in classes
	detached bool

	codec         *textCodec // set once there has been a buffer
	newline       newlineMode
	lineBuffering bool `py:"line_buffering"`
	writeThrough  bool `py:"write_through"`
	chunkSize     int
	canSeek       bool
	hasRead1      bool

	pending []byte // encoded, but not yet given to the buffer

	decoded    string // the last chunk that was read
	consumed   int    // how many of its bytes the caller has had
	hasDecoded bool
	// snapshot is the decoder's flags before the last chunk, and all its input since then.
	// Iteration does not keep it, and so turns telling off.
	snapshot    decoderState
	hasSnapshot bool
	telling     bool
}

const defaultChunkSize = 8192

func fillTextSlots(s *object.Slots) {
	s.HasUnwritten = func(v object.Value) bool {
		w := object.Unchecked[textWrapper](v)
		if w.file == nil || w.buffer.IsNull() {
			return len(w.pending) > 0
		}
		b := object.Unchecked[buffered](w.buffer)
		return len(w.pending)+len(b.pending) > 0 && !b.lock.Locked()
	}
}

//py:init (buffer, encoding=None, errors=None, newline=None, line_buffering=False, write_through=False)
func (w *textWrapper) init(t *object.Thread, buffer object.Value, encoding, errors *object.Str, ending object.Value, lineBuffering, writeThrough bool) error {
	w.dropBuffer(t)
	w.detached = false
	newline, err := toNewlineMode(t, ending)
	if err != nil {
		return err
	}
	if encoding == nil {
		if err := warnOfDefaultEncoding(t, 1); err != nil {
			return err
		}
	}
	c, err := newTextCodec(t, buffer, resolveEncoding(encoding), cmp.Or(errors, names.strict), newline)
	if err != nil {
		return err
	}
	w.codec, w.newline, w.chunkSize, w.pending = c, newline, defaultChunkSize, nil
	w.lineBuffering, w.writeThrough = lineBuffering, writeThrough
	w.forgetInput()
	if w.canSeek, err = ask(t, buffer, names.seekable); err != nil {
		return err
	}
	read1, err := t.LookupAttr(buffer, names.read1)
	if err != nil {
		return err
	}
	w.hasRead1, w.telling = !read1.IsNull(), w.canSeek
	if err := w.alignEncoder(t, buffer); err != nil {
		return err
	}
	w.buffer = buffer
	if w.Type().IsShared() && (buffer.Is(bufferedReaderType) || buffer.Is(bufferedWriterType) || buffer.Is(bufferedRandomType)) {
		w.file = object.Unchecked[buffered](buffer).file
	}
	w.wrap(t, buffer)
	return nil
}

// alignEncoder keeps a new encoder from writing a byte order mark in the middle of a file.
func (w *textWrapper) alignEncoder(t *object.Thread, buffer object.Value) error {
	if !w.canSeek || w.codec.encoder.object.IsNull() {
		return nil
	}
	if inside, err := ask(t, buffer, names.tell); !inside {
		return err
	}
	return w.codec.encoder.restart(t, false)
}

func (w *textWrapper) dropBuffer(t *object.Thread) {
	w.unwrap(t, w.buffer)
	w.buffer, w.file = object.Null, nil
}

//py:method reconfigure(*, encoding=None, errors=None, newline=?, line_buffering=None, write_through=None)
//py:doc ($self, /, *, encoding=None, errors=None, newline=None, line_buffering=None, write_through=None)
//py:doc --
//py:doc Flush the stream, and change the settings that are given.
func (w *textWrapper) reconfigure(t *object.Thread, encoding, errors *object.Str, newline, lineBuffering, writeThrough object.Value) (err error) {
	recode := encoding != nil || errors != nil || !newline.IsNull()
	if recode && w.hasDecoded {
		return unsupported(t, "It is not possible to set the encoding or newline of stream after the first read")
	}
	mode := w.newline
	if !newline.IsNull() {
		if mode, err = toNewlineMode(t, newline); err != nil {
			return err
		}
	}
	flags := [...]bool{w.lineBuffering, w.writeThrough}
	for i, v := range [...]object.Value{lineBuffering, writeThrough} {
		if !v.IsNone() {
			n, err := t.ToInt(v)
			if flags[i] = n != 0; err != nil {
				return err
			}
		}
	}
	if err := do(t, w.Value(), names.flush); err != nil {
		return err
	}
	if recode {
		if err := w.recode(t, encoding, errors, mode); err != nil {
			return err
		}
	}
	w.lineBuffering, w.writeThrough = flags[0], flags[1]
	return nil
}

func (w *textWrapper) recode(t *object.Thread, encoding, errors *object.Str, newline newlineMode) error {
	if err := w.checkAttached(t); err != nil {
		return err
	}
	if encoding == nil {
		encoding, errors = w.codec.encoding, cmp.Or(errors, w.codec.errors)
	} else if strings.IndexByte(encoding.Text(), 0) >= 0 {
		return t.Errorf(object.LookupError, "unknown encoding: %s", encoding)
	}
	buffer := w.buffer
	c, err := newTextCodec(t, buffer, resolveEncoding(encoding), cmp.Or(errors, names.strict), newline)
	if err != nil {
		return err
	}
	w.codec, w.newline = c, newline
	return w.alignEncoder(t, buffer)
}

func (w *textWrapper) checkAttached(t *object.Thread) error {
	if w.buffer.IsNull() {
		return errDetached(t, w.detached, "underlying buffer")
	}
	return nil
}

// check fails unless the stream is attached and open.
func (w *textWrapper) check(t *object.Thread) error {
	if w.file != nil && w.file.isOpen {
		return nil
	}
	if err := w.checkAttached(t); err != nil {
		return err
	}
	if w.Type().IsShared() && w.buffer.Is(bytesIOType) {
		return object.Unchecked[bytesIO](w.buffer).check(t)
	}
	return w.checkClosed(t)
}

func (w *textWrapper) bufferAttr(t *object.Thread, name *object.Str) (object.Value, error) {
	if err := w.checkAttached(t); err != nil {
		return object.Null, err
	}
	return t.GetAttr(w.buffer, name)
}

func (w *textWrapper) callBuffer(t *object.Thread, name *object.Str, args ...object.Value) (object.Value, error) {
	if err := w.checkAttached(t); err != nil {
		return object.Null, err
	}
	return callRetrying(t, w.buffer, name, args...)
}

//py:getter buffer
func (w *textWrapper) getBuffer() object.Value { return w.buffer.Or(object.None) }

//py:getter name
func (w *textWrapper) getName(t *object.Thread) (object.Value, error) {
	return w.bufferAttr(t, names.name)
}

//py:getter closed
func (w *textWrapper) getClosed(t *object.Thread) (object.Value, error) {
	return w.bufferAttr(t, names.closed)
}

//py:getter encoding
func (w *textWrapper) getEncoding() *object.Str {
	if w.codec == nil {
		return nil
	}
	return w.codec.encoding
}

//py:getter errors
func (w *textWrapper) getErrors() *object.Str {
	if w.codec == nil {
		return nil
	}
	return w.codec.errors
}

//py:getter newlines
func (w *textWrapper) getNewlines(t *object.Thread) object.Value {
	if w.codec == nil {
		return object.None
	}
	return w.codec.decoder.newlines.seen(t)
}

//py:getter _CHUNK_SIZE
func (w *textWrapper) getChunkSize(t *object.Thread) (int, error) {
	return w.chunkSize, w.checkAttached(t)
}

//py:setter _CHUNK_SIZE
func (w *textWrapper) setChunkSize(t *object.Thread, size int) error {
	if size <= 0 {
		return t.ValueErrorf("a strictly positive integer is required")
	}
	w.chunkSize = size
	return w.checkAttached(t)
}

//py:method fileno()
//py:doc Return the underlying file descriptor.
func (w *textWrapper) fileno(t *object.Thread) (object.Value, error) {
	return w.callBuffer(t, names.fileno)
}

//py:method seekable()
//py:doc Say whether the stream's position can be changed.
func (w *textWrapper) seekable(t *object.Thread) (object.Value, error) {
	return w.callBuffer(t, names.seekable)
}

//py:method readable()
//py:doc Say whether the stream can be read.
func (w *textWrapper) readable(t *object.Thread) (object.Value, error) {
	return w.callBuffer(t, names.readable)
}

//py:method writable()
//py:doc Say whether the stream can be written.
func (w *textWrapper) writable(t *object.Thread) (object.Value, error) {
	return w.callBuffer(t, names.writable)
}

//py:method isatty()
//py:doc Say whether the stream is a terminal.
func (w *textWrapper) isTerminal(t *object.Thread) (object.Value, error) {
	return w.callBuffer(t, names.isatty)
}

//py:slot Repr
func (w *textWrapper) repr(t *object.Thread) (string, error) {
	if w.buffer.IsNull() && !w.detached {
		return "", w.checkAttached(t)
	}
	return describe(t, w.Value(), "", names.name, names.mode, names.encoding)
}

//py:method write(text, /)
//py:doc Write the argument, and return how much of it was taken.
func (w *textWrapper) write(t *object.Thread, given *object.Str) (int, error) {
	if err := w.check(t); err != nil {
		return 0, err
	}
	if !w.codec.writes {
		return 0, unsupported(t, "not writable")
	}
	text := given
	if w.newline > onlyLF {
		text = t.NewStr(w.newline.forWriting(given.Text()))
	}
	data, err := w.codec.encoder.encode(t, text)
	if err != nil {
		return 0, err
	}
	if w.file.isOpenConsole() {
		return given.Len(), w.file.print(t, data)
	}
	endsLine := w.lineBuffering && strings.ContainsAny(given.Text(), "\n\r")
	if err := w.queue(t, data, endsLine || w.writeThrough); err != nil {
		return 0, err
	}
	if endsLine {
		if _, err := w.callBuffer(t, names.flush); err != nil {
			return 0, err
		}
	}
	if w.hasSnapshot { // a stream that cannot seek reads and writes independently
		w.forgetInput()
	}
	if w.codec.reads {
		err = w.codec.decoder.reset(t)
	}
	return given.Len(), err
}

// queue adds data to what is pending, which it passes on once there is a chunk of it or if urgent.
func (w *textWrapper) queue(t *object.Thread, data string, urgent bool) error {
	if len(data) < w.chunkSize {
		pending, err := object.Grow(t, w.pending, len(data))
		if err != nil {
			return err
		}
		if w.pending = append(pending, data...); len(w.pending) < w.chunkSize && !urgent {
			return nil
		}
		return w.drain(t)
	}
	for len(w.pending) > 0 { // more can arrive while the buffer writes
		if err := w.drain(t); err != nil {
			return err
		}
	}
	_, err := w.callBuffer(t, names.write, t.NewBytes(data).Value())
	return err
}

// drain gives what is pending to the buffer.
func (w *textWrapper) drain(t *object.Thread) error {
	if len(w.pending) == 0 {
		return nil
	}
	data := t.NewBytes(object.ViewString(w.pending))
	w.pending = w.pending[:0]
	_, err := w.callBuffer(t, names.write, data.Value())
	return err
}

// settle is check followed by drain.
func (w *textWrapper) settle(t *object.Thread) error {
	if err := w.check(t); err != nil {
		return err
	}
	return w.drain(t)
}

//py:method flush()
//py:doc Write out what is buffered.
func (w *textWrapper) flush(t *object.Thread) (object.Value, error) {
	w.telling = w.canSeek
	if err := w.settle(t); err != nil {
		return object.Null, err
	}
	return w.callBuffer(t, names.flush)
}

//py:method truncate(pos=None, /)
//py:doc Resize the stream, by default to the current position, and return the new size.
func (w *textWrapper) truncate(t *object.Thread, size object.Value) (object.Value, error) {
	if err := do(t, w.Value(), names.flush); err != nil {
		return object.Null, err
	}
	return w.callBuffer(t, names.truncate, size)
}

//py:method detach()
//py:doc Return the underlying stream, leaving this one unusable.
func (w *textWrapper) detach(t *object.Thread) (object.Value, error) {
	if err := do(t, w.Value(), names.flush); err != nil {
		return object.Null, err
	}
	buffer, err := w.buffer, w.checkAttached(t)
	w.dropBuffer(t)
	w.detached = true
	return buffer, err
}

//py:method close()
//py:doc Flush and close the stream. Closing it again does nothing.
func (w *textWrapper) close(t *object.Thread) error {
	closed, err := w.getClosed(t)
	if err != nil {
		return err
	}
	if closed, err := t.Truth(closed); closed || err != nil {
		return err
	}
	w.warnIfDropped(t, w.getBuffer())
	return finally(t, do(t, w.Value(), names.flush), func() error {
		w.retire(t)
		_, err := w.callBuffer(t, names.close)
		return err
	})
}
