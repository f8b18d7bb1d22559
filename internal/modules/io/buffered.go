package io

import (
	"slices"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// buffered is the state of a BufferedReader, BufferedWriter or BufferedRandom. It holds either
// bytes that were read ahead or bytes that are yet to be written, never both.
type buffered struct {
	ioBase
	raw      object.Value // null before __init__ and after detach
	file     *fileIO      // raw, if that is exactly a FileIO and this is no instance of a subclass
	detached bool
	reads    bool
	writes   bool
	size     int
	lock     ceval.Lock `walk:"opaque" copy:"reset"` // held across calls to raw, which give up the turn

	ahead    []byte // the last bytes read from raw
	consumed int    // how many of them the caller has had
	pending  []byte
	position int64 // of raw, or unknownPosition
}

const unknownPosition = -1

//py:type _io.BufferedReader base=bufferedIOBaseType subclassable
//py:doc A buffer over a raw stream that is read.
type bufferedReader struct{ buffered }

//py:type _io.BufferedWriter base=bufferedIOBaseType subclassable slots=fillWriterSlots
//py:doc A buffer over a raw stream that is written.
type bufferedWriter struct{ buffered }

//py:type _io.BufferedRandom base=bufferedIOBaseType subclassable slots=fillWriterSlots
//py:doc A buffer over a seekable raw stream that is both read and written.
type bufferedRandom struct{ buffered }

//py:init (raw, buffer_size=131072)
func (b *bufferedReader) init(t *object.Thread, raw object.Value, size int) error {
	return b.attach(t, raw, size, names.readable)
}

//py:init (raw, buffer_size=131072)
func (b *bufferedWriter) init(t *object.Thread, raw object.Value, size int) error {
	return b.attach(t, raw, size, names.writable)
}

//py:init (raw, buffer_size=131072)
func (b *bufferedRandom) init(t *object.Thread, raw object.Value, size int) error {
	return b.attach(t, raw, size, names.seekable, names.readable, names.writable)
}

func (b *buffered) attach(t *object.Thread, raw object.Value, size int, abilities ...*object.Str) error {
	if err := b.acquire(t); err != nil {
		return err
	}
	defer b.lock.Unlock()
	b.dropRaw(t)
	b.detached = false
	for _, ability := range abilities {
		if _, err := require(t, raw, ability); err != nil {
			return err
		}
	}
	if size <= 0 {
		return t.ValueErrorf("buffer size must be strictly positive")
	}
	if size > object.MaxSize {
		return t.NoMemory()
	}
	b.raw, b.size, b.position = raw, size, unknownPosition
	b.reads, b.writes = slices.Contains(abilities, names.readable), slices.Contains(abilities, names.writable)
	if raw.Is(fileIOType) && b.Type().IsShared() {
		b.file = object.Unchecked[fileIO](raw)
	}
	b.wrap(t, raw)
	return nil
}

// dropRaw must be called with the lock, so that raw stays put for whoever holds that.
func (b *buffered) dropRaw(t *object.Thread) {
	b.unwrap(t, b.raw)
	b.raw, b.file, b.ahead, b.consumed, b.pending = object.Null, nil, nil, 0, nil
}

func errDetached(t *object.Thread, detached bool, what string) error {
	if detached {
		return t.ValueErrorf("%s has been detached", what)
	}
	return t.ValueErrorf("I/O operation on uninitialized object")
}

func (b *buffered) checkAttached(t *object.Thread) error {
	if b.raw.IsNull() {
		return errDetached(t, b.detached, "raw stream")
	}
	return nil
}

func (b *buffered) acquire(t *object.Thread) error {
	if b.lock.Owner() == t.Sched {
		return t.Errorf(object.RuntimeError, "reentrant call inside %s", b.Value())
	}
	return b.lock.Lock(t.Sched)
}

// begin takes the lock for an operation on the open stream. Unless it fails, the caller unlocks.
func (b *buffered) begin(t *object.Thread, operation string) error {
	if err := b.acquire(t); err != nil {
		return err
	}
	closed, err := b.getClosed(t)
	if err == nil && closed && len(b.unread()) == 0 {
		err = t.ValueErrorf("%s closed file", operation)
	}
	if err != nil {
		b.lock.Unlock()
	}
	return err
}

func (b *buffered) rawAttr(t *object.Thread, name *object.Str) (object.Value, error) {
	if err := b.checkAttached(t); err != nil {
		return object.Null, err
	}
	return t.GetAttr(b.raw, name)
}

func (b *buffered) callRaw(t *object.Thread, name *object.Str, args ...object.Value) (object.Value, error) {
	if err := b.checkAttached(t); err != nil {
		return object.Null, err
	}
	return t.CallMethod(b.raw, name, args...)
}

//py:getter BufferedReader.closed
//py:getter BufferedWriter.closed
//py:getter BufferedRandom.closed
func (b *buffered) getClosed(t *object.Thread) (bool, error) {
	if b.file != nil {
		return !b.file.isOpen, nil
	}
	closed, err := b.rawAttr(t, names.closed)
	if err != nil {
		return false, err
	}
	return t.Truth(closed)
}

//py:getter BufferedReader.raw
//py:getter BufferedWriter.raw
//py:getter BufferedRandom.raw
func (b *buffered) getRaw() object.Value { return b.raw.Or(object.None) }

//py:getter BufferedReader.name
//py:getter BufferedWriter.name
//py:getter BufferedRandom.name
func (b *buffered) getName(t *object.Thread) (object.Value, error) { return b.rawAttr(t, names.name) }

//py:getter BufferedReader.mode
//py:getter BufferedWriter.mode
//py:getter BufferedRandom.mode
func (b *buffered) getMode(t *object.Thread) (object.Value, error) { return b.rawAttr(t, names.mode) }

//py:method BufferedReader.seekable()
//py:method BufferedWriter.seekable()
//py:method BufferedRandom.seekable()
//py:doc Say whether the stream's position can be changed.
func (b *buffered) seekable(t *object.Thread) (object.Value, error) {
	return b.callRaw(t, names.seekable)
}

//py:method BufferedReader.readable()
//py:method BufferedRandom.readable()
//py:doc Say whether the stream can be read.
func (b *buffered) readable(t *object.Thread) (object.Value, error) {
	return b.callRaw(t, names.readable)
}

//py:method BufferedWriter.writable()
//py:method BufferedRandom.writable()
//py:doc Say whether the stream can be written.
func (b *buffered) writable(t *object.Thread) (object.Value, error) {
	return b.callRaw(t, names.writable)
}

//py:method BufferedReader.fileno()
//py:method BufferedWriter.fileno()
//py:method BufferedRandom.fileno()
//py:doc Return the underlying file descriptor.
func (b *buffered) fileno(t *object.Thread) (object.Value, error) { return b.callRaw(t, names.fileno) }

//py:method BufferedReader.isatty()
//py:method BufferedWriter.isatty()
//py:method BufferedRandom.isatty()
//py:doc Say whether the stream is a terminal.
func (b *buffered) isTerminal(t *object.Thread) (object.Value, error) {
	return b.callRaw(t, names.isatty)
}

//py:method BufferedReader.flush()
//py:doc Write out what is buffered.
func (b *buffered) flushRaw(t *object.Thread) (object.Value, error) { return b.callRaw(t, names.flush) }

//py:method BufferedReader._dealloc_warn(source, /)
//py:method BufferedWriter._dealloc_warn(source, /)
//py:method BufferedRandom._dealloc_warn(source, /)
func (b *buffered) warnUnclosed(t *object.Thread, source object.Value) {
	_, _ = b.callRaw(t, names._dealloc_warn, source) // most raw streams have no such method
}

//py:slot BufferedReader.Repr
//py:slot BufferedWriter.Repr
//py:slot BufferedRandom.Repr
func (b *buffered) repr(t *object.Thread) (string, error) {
	return describe(t, b.Value(), "", names.name)
}

//py:method BufferedReader.close()
//py:method BufferedWriter.close()
//py:method BufferedRandom.close()
//py:doc Flush and close the stream. Closing it again does nothing.
func (b *buffered) close(t *object.Thread) error {
	if closed, err := b.getClosed(t); closed || err != nil {
		return err
	}
	b.warnIfDropped(t, b.raw.Or(object.None))
	return finally(t, do(t, b.Value(), names.flush), func() error {
		if err := b.acquire(t); err != nil {
			return err
		}
		defer b.lock.Unlock()
		b.ahead, b.consumed, b.pending = nil, 0, nil
		b.retire(t)
		_, err := b.callRaw(t, names.close)
		return err
	})
}

//py:method BufferedReader.detach()
//py:method BufferedWriter.detach()
//py:method BufferedRandom.detach()
//py:doc Return the underlying stream, leaving this one unusable.
func (b *buffered) detach(t *object.Thread) (object.Value, error) {
	if err := do(t, b.Value(), names.flush); err != nil {
		return object.Null, err
	}
	if err := b.acquire(t); err != nil {
		return object.Null, err
	}
	defer b.lock.Unlock()
	raw, err := b.raw, b.checkAttached(t)
	b.dropRaw(t)
	b.detached = true
	return raw, err
}

// locate calls raw's seek or tell, and records the answer.
func (b *buffered) locate(t *object.Thread, method *object.Str, args ...object.Value) (int64, error) {
	b.position = unknownPosition
	result, err := b.callRaw(t, method, args...)
	if err != nil {
		return 0, err
	}
	position, err := t.ToSize(result, object.ValueError)
	if err != nil {
		return 0, err
	}
	if position < 0 {
		return 0, t.Errorf(object.OSError, "Raw stream returned invalid position %d", position)
	}
	b.position = int64(position)
	return b.position, nil
}

//py:method BufferedReader.tell()
//py:method BufferedWriter.tell()
//py:method BufferedRandom.tell()
//py:doc Return the current position.
func (b *buffered) tell(t *object.Thread) (int64, error) {
	position, err := b.locate(t, names.tell)
	return max(position-int64(len(b.unread())-len(b.pending)), 0), err
}

//py:method BufferedReader.seek(target, whence=0, /)
//py:method BufferedWriter.seek(target, whence=0, /)
//py:method BufferedRandom.seek(target, whence=0, /)
//py:doc Move to a position counted from the start (whence 0), the current position (1) or the end (2), and return it.
func (b *buffered) seek(t *object.Thread, target object.Value, whence int32) (int64, error) {
	const seekHole = 4 // with SEEK_DATA, the last two values of whence
	if whence < 0 || whence > seekHole {
		return 0, t.ValueErrorf("whence value %d unsupported", whence)
	}
	n, err := t.ToSize(target, object.ValueError)
	if err != nil {
		return 0, err
	}
	if err := b.begin(t, "seek of"); err != nil {
		return 0, err
	}
	defer b.lock.Unlock()
	if _, err := require(t, b.raw, names.seekable); err != nil {
		return 0, err
	}
	offset := int64(n)
	if len(b.unread()) > 0 && whence <= seekCurrent {
		if position, ok, err := b.seekWithinBuffer(t, offset, whence); ok || err != nil {
			return position, err
		}
	}
	if err := b.drain(t); err != nil {
		return 0, err
	}
	if whence == seekCurrent {
		offset -= int64(len(b.unread()))
	}
	position, err := b.locate(t, names.seek, object.Int(offset), object.Int(whence))
	if err == nil {
		b.discardAhead()
	}
	return position, err
}

func (b *buffered) seekWithinBuffer(t *object.Thread, offset int64, whence int32) (position int64, ok bool, err error) {
	if b.position == unknownPosition {
		if _, err := b.locate(t, names.tell); err != nil {
			return 0, false, err
		}
	}
	start := b.position - int64(len(b.ahead))
	index := offset - start
	if whence == seekCurrent {
		index = int64(b.consumed) + offset
	}
	if index < 0 || index > int64(len(b.ahead)) {
		return 0, false, nil
	}
	b.consumed = int(index)
	return max(start+index, 0), true, nil
}

//py:method BufferedReader.truncate(pos=None, /)
//py:method BufferedWriter.truncate(pos=None, /)
//py:method BufferedRandom.truncate(pos=None, /)
//py:doc Resize the stream, by default to the current position, and return the new size.
func (b *buffered) truncate(t *object.Thread, size object.Value) (object.Value, error) {
	if err := b.begin(t, "truncate of"); err != nil {
		return object.Null, err
	}
	defer b.lock.Unlock()
	if !b.writes {
		return object.Null, unsupported(t, "truncate")
	}
	if err := b.synchronize(t); err != nil {
		return object.Null, err
	}
	return b.callRaw(t, names.truncate, size)
}

// transfer calls raw's readinto or write on some memory, and returns a count or wouldBlock.
func (b *buffered) transfer(t *object.Thread, method *object.Str, memory []byte) (int, error) {
	result, err := callRetrying(t, b.raw, method, t.ViewMemory(memory, method == names.write).Value())
	if err != nil || result.IsNone() {
		return wouldBlock, err
	}
	n, err := t.ToSize(result, object.ValueError)
	if err != nil {
		return 0, t.Chain(t.Errorf(object.OSError, "raw %s() failed", method), err)
	}
	if n < 0 || n > len(memory) {
		return 0, t.Errorf(object.OSError, "raw %s() returned invalid length %d (should have been between 0 and %d)", method, n, len(memory))
	}
	return n, nil
}
