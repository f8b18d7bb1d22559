package io

import (
	"bytes"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _io._IOBase subclassable dict weakref
//py:doc ()
//py:doc --
//py:doc The base of all streams.
type ioBase struct {
	object.Header
	closed     bool
	concern    object.Concern // why it is watched, or was until a wrapper took that over
	ownsFile   bool           // it has a concern
	finalizing bool           `py:"_finalizing,writable"`
	// wrapper is the stream layered on this one. If both are garbage, it must be closed first,
	// or what it has buffered would be lost.
	wrapper *ioBase `walk:"weak" copy:"more"`
}

//py:type _io._RawIOBase var=rawIOBaseType base=ioBaseType subclassable
//py:doc The base of unbuffered binary streams.

//py:type _io._BufferedIOBase var=bufferedIOBaseType base=ioBaseType subclassable
//py:doc The base of buffered binary streams.

//py:type _io._TextIOBase var=textIOBaseType base=ioBaseType subclassable
//py:doc The base of text streams.

//py:new _IOBase(*args, **kwargs)
func newStream(t *object.Thread, cls *object.Type, args object.Args) (object.Value, error) {
	if len(args.Values) > 0 && cls.Slots.Init == nil {
		return object.Null, t.TypeErrorf("%s() takes no arguments", cls.Name)
	}
	stream := t.NewInstance(cls)
	if cls == bytesIOType || cls == stringIOType { // closing these frees nothing
		t.Untrack(stream)
	}
	return stream, nil
}

// getState lets a subclass written in Python be pickled and copied. Without it, the fields of ioBase would forbid that.
//
//py:method __getstate__()
func (s *ioBase) getState(t *object.Thread) (object.Value, error) {
	inherited, err := t.SuperAttr(ioBaseType, s.Value(), names.__getstate__)
	if err != nil {
		return object.Null, err
	}
	return t.Call(inherited)
}

// watch has the collector end the stream in time, since it owns a file.
func (s *ioBase) watch(t *object.Thread, concern object.Concern) {
	if s.concern, s.ownsFile = concern, true; s.Type().IsShared() { // one of a subclass is watched for its code
		t.Watch(s.Value(), concern)
	}
}

// wrap records that s is layered on inner, which may be any object. Only the top layer need be watched.
func (s *ioBase) wrap(t *object.Thread, inner object.Value) {
	t.Track(s.Value())
	if stream, ok := asIoBase(inner); ok {
		if stream.wrapper = s; stream.ownsFile && stream.Type().IsShared() {
			t.Unwatch(inner)
			s.watch(t, stream.concern)
		}
	}
}

// unwrap undoes wrap. inner may be null.
func (s *ioBase) unwrap(t *object.Thread, inner object.Value) {
	if stream, ok := asIoBase(inner.Or(object.None)); ok {
		if stream.wrapper = nil; stream.ownsFile {
			stream.watch(t, stream.concern)
		}
	}
	if s.ownsFile = false; s.Type().IsShared() {
		t.Unwatch(s.Value())
	}
}

//py:slot Finalize
func (s *ioBase) finalize(t *object.Thread) error {
	if wrapper := s.wrapper; wrapper != nil {
		s.wrapper = nil
		if err := t.Enter(); err != nil {
			return err
		}
		err := wrapper.finalize(t)
		if t.Leave(); err != nil {
			t.Unraisable(err, "Exception ignored while finalizing file", wrapper.Value())
		}
	}
	defer t.Release(t.Hold(s.Value()))
	if closed, err := s.isClosed(t); closed || err != nil {
		return nil // a stream that cannot say is detached or was never initialised
	}
	s.finalizing = true
	return do(t, s.Value(), names.close)
}

// warnIfDropped has inner issue a ResourceWarning if s is being closed only because it is garbage.
func (s *ioBase) warnIfDropped(t *object.Thread, inner object.Value) {
	if s.finalizing {
		_ = do(t, inner, names._dealloc_warn, s.Value()) // most streams have no such method
	}
}

// retire notes that a built-in stream is closed, and so needs no finalizer.
func (s *ioBase) retire(t *object.Thread) {
	if s.ownsFile = false; s.Type().IsShared() {
		t.Untrack(s.Value())
	}
}

// isClosed reads the attribute closed, which a subclass may define.
func (s *ioBase) isClosed(t *object.Thread) (bool, error) {
	closed, err := t.LookupAttr(s.Value(), names.closed)
	if err != nil {
		return false, err
	}
	return t.Truth(closed.Or(object.False))
}

func errClosed(t *object.Thread) error { return t.ValueErrorf("I/O operation on closed file.") }

//py:method _checkClosed()
func (s *ioBase) checkClosed(t *object.Thread) error {
	if closed, err := s.isClosed(t); !closed {
		return err
	}
	return errClosed(t)
}

// require fails unless the stream is readable, writable or seekable, as ability says.
func require(t *object.Thread, stream object.Value, ability *object.Str) (object.Value, error) {
	able, err := t.CallMethod(stream, ability)
	if err == nil && able != object.True {
		err = unsupported(t, "File or stream is not "+ability.Text()+".")
	}
	return able, err
}

//py:method _checkReadable()
func (s *ioBase) checkReadable(t *object.Thread) (object.Value, error) {
	return require(t, s.Value(), names.readable)
}

//py:method _checkWritable()
func (s *ioBase) checkWritable(t *object.Thread) (object.Value, error) {
	return require(t, s.Value(), names.writable)
}

//py:method _checkSeekable()
func (s *ioBase) checkSeekable(t *object.Thread) (object.Value, error) {
	return require(t, s.Value(), names.seekable)
}

//py:method readable()
//py:method writable()
//py:method seekable()
//py:doc Say whether the stream allows this operation.
func (*ioBase) unable() bool { return false }

//py:getter closed
func (s *ioBase) getClosed() bool { return s.closed }

//py:method seek(offset, whence=0, /)
//py:doc Move to a position counted from the start (whence 0), the current position (1) or the end (2), and return it.
func (*ioBase) refuseSeek(t *object.Thread, _, _ int) error { return unsupported(t, "seek") }

//py:method tell()
//py:doc Return the current position.
func (s *ioBase) tellBySeeking(t *object.Thread) (object.Value, error) {
	return t.CallMethod(s.Value(), names.seek, object.Int(0), object.Int(seekCurrent))
}

//py:method truncate(size=None, /)
//py:doc Resize the stream, by default to the current position, and return the new size.
func (*ioBase) refuseTruncate(t *object.Thread, _ object.Value) error {
	return unsupported(t, "truncate")
}

//py:method fileno()
//py:doc Return the underlying file descriptor.
func (*ioBase) refuseFileno(t *object.Thread) error { return unsupported(t, "fileno") }

//py:method isatty()
//py:doc Say whether the stream is a terminal.
func (s *ioBase) notTerminal(t *object.Thread) (bool, error) { return false, s.checkClosed(t) }

//py:method flush()
//py:doc Write out what is buffered.
func (s *ioBase) flushNothing(t *object.Thread) error {
	if s.closed {
		return errClosed(t)
	}
	return nil
}

//py:method close()
//py:doc Flush and close the stream. Closing it again does nothing.
func (s *ioBase) flushAndClose(t *object.Thread) error {
	if s.closed {
		return nil
	}
	err := do(t, s.Value(), names.flush)
	s.closed = true
	t.Unwatch(s.Value())
	return err
}

//py:slot Iter
//py:method __enter__()
func (s *ioBase) enter(t *object.Thread) (object.Value, error) { return s.Value(), s.checkClosed(t) }

//py:method __exit__(*args)
func (s *ioBase) exit(t *object.Thread, _ []object.Value) (object.Value, error) {
	t.Unwatch(s.Value()) // closing it again will do nothing
	return t.CallMethod(s.Value(), names.close)
}

//py:slot Next
func (s *ioBase) nextLine(t *object.Thread) (object.Value, error) {
	line, err := t.CallMethod(s.Value(), names.readline)
	if err != nil {
		return object.Null, err
	}
	if n, err := t.Len(line); n == 0 || err != nil {
		return object.Null, err
	}
	return line, nil
}

//py:method readline(size=-1, /)
//py:doc Read one line, or at most size of it. The result is empty at the end of the stream.
func (s *ioBase) readLineSlowly(t *object.Thread, size limit) ([]byte, error) {
	peek, err := t.LookupAttr(s.Value(), names.peek)
	if err != nil {
		return nil, err
	}
	var line []byte
	for size < 0 || len(line) < int(size) {
		want := 1
		if !peek.IsNull() {
			ahead, err := s.callForBytes(t, names.peek, 1)
			if err != nil {
				return nil, err
			}
			want = max(lineLength(ahead[:(size-limit(len(line))).of(len(ahead))]), 1)
		}
		piece, err := s.callForBytes(t, names.read, want)
		if err == nil {
			line, err = appendChecked(t, line, piece)
		}
		if err != nil || len(piece) == 0 || piece[len(piece)-1] == '\n' {
			return line, err
		}
	}
	return line, nil
}

// lineLength returns the length of the first line of data with its newline, or of all data if it has none.
func lineLength(data []byte) int {
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1
	}
	return len(data)
}

func appendChecked(t *object.Thread, data, more []byte) ([]byte, error) {
	data, err := t.GrowBytes(data, len(more))
	if err != nil {
		return data, err
	}
	return append(data, more...), t.Poll()
}

func (s *ioBase) callForBytes(t *object.Thread, method *object.Str, size int) ([]byte, error) {
	result, err := callRetrying(t, s.Value(), method, object.Int(size))
	if err != nil {
		return nil, err
	}
	if !result.IsA(object.BytesType) {
		return nil, t.Errorf(object.OSError, "%s() should have returned a bytes object, not '%s'", method, result.TypeName())
	}
	return t.ToBytes(result)
}

//py:method readlines(hint=-1, /)
//py:doc Read a list of lines, stopping once their total size passes the argument, if that is positive.
func (s *ioBase) readLines(t *object.Thread, hint limit) (*object.List, error) {
	if hint <= 0 {
		return t.ListOf(s.Value())
	}
	lines := t.NewList(nil)
	defer t.Release(t.Hold(lines.Value()))
	for line, err := range t.Items(s.Value()) {
		if err != nil {
			return nil, err
		}
		lines.Append(t, line)
		n, err := t.Len(line)
		if hint -= limit(n); err != nil || hint < 0 {
			return lines, err
		}
	}
	return lines, nil
}

//py:method writelines(lines, /)
//py:doc Write each item of an iterable, adding no line endings.
func (s *ioBase) writeLines(t *object.Thread, lines object.Value) error {
	if err := s.checkClosed(t); err != nil {
		return err
	}
	for line, err := range t.Items(lines) {
		if err == nil {
			_, err = callRetrying(t, s.Value(), names.write, line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

//py:method _RawIOBase.read(size=-1, /)
//py:doc Read at most size characters or bytes, or all that remain if size is negative.
func rawRead(t *object.Thread, self object.Value, size int) (object.Value, error) {
	if size < 0 {
		return t.CallMethod(self, names.readall)
	}
	space := t.NewByteArray(nil)
	if err := space.Resize(t, size); err != nil {
		return object.Null, err
	}
	result, err := t.CallMethod(self, names.readinto, space.Value())
	if err != nil || result.IsNone() {
		return result, err
	}
	n, err := t.ToSize(result, object.ValueError)
	if err != nil {
		return object.Null, err
	}
	if n < 0 || n > len(space.Data()) {
		return object.Null, t.ValueErrorf("readinto returned %d outside buffer size %d", n, len(space.Data()))
	}
	return t.NewBytes(string(space.Data()[:n])).Value(), nil
}

//py:method _RawIOBase.readall()
//py:doc Read until the end of the stream.
func rawReadAll(t *object.Thread, self object.Value) (object.Value, error) {
	return readToEnd(t, self, object.Int(defaultBufferSize))
}

// readToEnd calls read until there is no more. It returns None if the first call would block.
func readToEnd(t *object.Thread, stream object.Value, args ...object.Value) (object.Value, error) {
	var all []byte
	for {
		result, err := callRetrying(t, stream, names.read, args...)
		if err != nil || result.IsNone() && all == nil {
			return result, err
		}
		piece, ok := object.AsBytes(result)
		switch {
		case result.IsNone() || ok && piece.Data() == "":
			return t.AdoptBytes(all).Value(), nil
		case !ok:
			return object.Null, t.TypeErrorf("read() should return bytes")
		}
		if all, err = appendChecked(t, all, object.ViewBytes(piece.Data())); err != nil {
			return object.Null, err
		}
	}
}

//py:method _RawIOBase.readinto(*args)
//py:method _RawIOBase.write(*args)
func rawAbstract(t *object.Thread, _ object.Value, _ []object.Value) error {
	return t.Raise(t.NewException(object.NotImplementedError))
}

//py:method _BufferedIOBase.detach()
//py:method _TextIOBase.detach()
//py:doc Return the underlying stream, leaving this one unusable.
func refuseDetach(t *object.Thread, _ object.Value) error { return unsupported(t, "detach") }

//py:method _BufferedIOBase.read(size=-1, /)
//py:method _TextIOBase.read(size=-1, /)
//py:doc Read at most size characters or bytes, or all that remain if size is negative.
func refuseRead(t *object.Thread, _ object.Value, _ int) error { return unsupported(t, "read") }

//py:method _BufferedIOBase.read1(size=-1, /)
//py:doc Read at most size bytes, reading the raw stream at most once.
func refuseRead1(t *object.Thread, _ object.Value, _ int) error { return unsupported(t, "read1") }

//py:method _TextIOBase.readline(size=-1, /)
//py:doc Read one line, or at most size of it. The result is empty at the end of the stream.
func refuseReadLine(t *object.Thread, _ object.Value, _ int) error { return unsupported(t, "readline") }

//py:method _BufferedIOBase.write(b, /)
//py:method _TextIOBase.write(s, /)
//py:doc Write the argument, and return how much of it was taken.
func refuseWrite(t *object.Thread, _, _ object.Value) error { return unsupported(t, "write") }

//py:getter _TextIOBase.encoding
//py:getter _TextIOBase.errors
//py:getter _TextIOBase.newlines
func textUnknown(object.Value) object.Value { return object.None }

//py:method _BufferedIOBase.readinto(buffer, /)
//py:doc Read into a writable buffer, and return the number of bytes.
func readIntoByRead(t *object.Thread, self object.Value, space object.Writable) (int, error) {
	return readIntoBy(t, self, names.read, space)
}

//py:method _BufferedIOBase.readinto1(buffer, /)
//py:doc Like readinto, but read the raw stream at most once.
func readIntoByRead1(t *object.Thread, self object.Value, space object.Writable) (int, error) {
	return readIntoBy(t, self, names.read1, space)
}

func readIntoBy(t *object.Thread, self object.Value, method *object.Str, space []byte) (int, error) {
	result, err := t.CallMethod(self, method, object.Int(len(space)))
	if err != nil {
		return 0, err
	}
	piece, ok := object.AsBytes(result)
	if !ok {
		return 0, t.TypeErrorf("read() should return bytes")
	}
	if n := len(piece.Data()); n > len(space) {
		return 0, t.ValueErrorf("read() returned too much data: %d bytes requested, %d returned", len(space), n)
	}
	return copy(space, piece.Data()), nil
}

// IsStream reports whether v is a file or any other stream.
func IsStream(v object.Value) bool {
	_, ok := asIoBase(v)
	return ok
}
