package io

import (
	"bytes"

	"github.com/subpy/subpy/internal/engine/object"
)

func (b *buffered) unread() []byte { return b.ahead[b.consumed:] }

func (b *buffered) discardAhead() { b.ahead, b.consumed = b.ahead[:0], 0 }

// take consumes up to n buffered bytes, which the next fill overwrites.
func (b *buffered) take(n int) []byte {
	data := b.unread()[:min(n, len(b.unread()))]
	b.consumed += len(data)
	return data
}

// readRaw reads once from raw. Nothing may be unread.
func (b *buffered) readRaw(t *object.Thread, space []byte) (int, error) {
	if err := b.drain(t); err != nil {
		return 0, err
	}
	b.discardAhead()
	n, err := b.transfer(t, names.readinto, space)
	if err == nil && n > 0 && b.position != unknownPosition {
		b.position += int64(n)
	}
	return n, err
}

// fill reads once into the buffer, in which nothing may be unread.
func (b *buffered) fill(t *object.Thread) (int, error) {
	size := b.size
	if b.file != nil && b.file.regular && b.ahead == nil { // many files are smaller than the buffer
		const least = 4096
		size = min(size, max(b.file.remaining(t), least))
	} else if b.file != nil && b.file.regular && len(b.ahead) < cap(b.ahead) {
		size = min(size, cap(b.ahead))
	}
	b.discardAhead()
	if size == defaultBufferSize && cap(b.ahead) < size {
		return b.fillBySpare(t)
	}
	return b.fillTo(t, size)
}

func (b *buffered) fillTo(t *object.Thread, size int) (n int, err error) {
	if b.ahead, err = object.Grow(t, b.ahead, size); err != nil {
		return 0, err
	}
	space := b.ahead[:size]
	if n, err = b.readRaw(t, space); err == nil && n > 0 {
		b.ahead = space[:n]
	}
	return n, err
}

// spareBuffer is a buffer of the default size, for streams that have so far been given little at a time.
//
//py:state
type spareBuffer struct {
	data []byte `walk:"more" copy:"reset"`
}

var spareKey = object.NewStateKey[spareBuffer]()

func (s *spareBuffer) walkMore(w *object.Walker) {
	if !w.IsSearch() {
		s.data = nil
	}
}

// fillBySpare offers raw a whole buffer, but keeps that only if much arrives. Making one for each
// short stream, such as a response on a socket, would take longer than reading it.
func (b *buffered) fillBySpare(t *object.Thread) (int, error) {
	own, spare := b.ahead, spareKey.Get(t)
	b.ahead, spare.data = spare.data, nil
	n, err := b.fillTo(t, b.size)
	if err == nil && n <= b.size/8 {
		b.ahead, spare.data = append(own, b.ahead...), b.ahead[:0]
		t.Charge(cap(b.ahead) - cap(own))
	}
	return n, err
}

// readFully fills space, or with once stops after the first read of raw. It returns a count or wouldBlock.
func (b *buffered) readFully(t *object.Thread, space []byte, once bool) (int, error) {
	got := copy(space, b.take(len(space)))
	for got < len(space) {
		var n int
		var err error
		if len(space)-got > b.size {
			n, err = b.readRaw(t, space[got:])
		} else if once && got > 0 {
			break
		} else if n, err = b.fill(t); n > 0 {
			n = copy(space[got:], b.take(len(space)-got))
		}
		if err != nil || n == wouldBlock && got == 0 {
			return wouldBlock, err
		}
		if got += max(n, 0); n <= 0 || once {
			break
		}
	}
	return got, nil
}

//py:method BufferedReader.read(size=-1, /)
//py:method BufferedRandom.read(size=-1, /)
//py:doc Read at most size characters or bytes, or all that remain if size is negative.
func (b *buffered) read(t *object.Thread, size limit) (object.Value, error) {
	if size < -1 {
		return object.Null, t.ValueErrorf("read length must be non-negative or -1")
	}
	if err := b.begin(t, "read of"); err != nil {
		return object.Null, err
	}
	defer b.lock.Unlock()
	if size < 0 {
		return b.readAll(t)
	}
	if int(size) <= len(b.unread()) {
		return t.NewBytes(object.ViewString(b.take(int(size)))).Value(), nil
	}
	var data []byte
	for {
		want := min(int(size)-len(data), max(len(data), largeRead))
		grown, err := t.GrowBytes(data, want)
		if err != nil {
			return object.Null, err
		}
		n, err := b.readFully(t, grown[len(data):][:want], false)
		if err != nil || n == wouldBlock && len(data) == 0 {
			return object.None, err
		}
		if data = grown[:len(data)+max(n, 0)]; n < want || len(data) == int(size) {
			return t.AdoptBytes(data).Value(), nil
		}
	}
}

func (b *buffered) readAll(t *object.Thread) (object.Value, error) {
	if err := b.drain(t); err != nil {
		return object.Null, err
	}
	head := bytes.Clone(b.unread())
	b.discardAhead()
	b.position = unknownPosition
	rest, err := t.LookupAttr(b.raw, names.readall)
	if err == nil && rest.IsNull() {
		rest, err = readToEnd(t, b.raw)
	} else if err == nil {
		rest, err = t.Call(rest)
	}
	if err != nil {
		return object.Null, err
	}
	tail, ok := object.AsBytes(rest)
	switch {
	case !ok && !rest.IsNone():
		return object.Null, t.TypeErrorf("readall() should return bytes")
	case len(head) == 0:
		return rest, nil
	case ok:
		head, err = appendChecked(t, head, object.ViewBytes(tail.Data()))
	}
	return t.AdoptBytes(head).Value(), err
}

//py:method BufferedReader.read1(size=-1, /)
//py:method BufferedRandom.read1(size=-1, /)
//py:doc Read at most size bytes, reading the raw stream at most once.
func (b *buffered) read1(t *object.Thread, size int) (object.Value, error) {
	if err := b.begin(t, "read of"); err != nil {
		return object.Null, err
	}
	defer b.lock.Unlock()
	if size < 0 {
		size = b.size
	}
	if size == 0 || len(b.unread()) > 0 {
		return t.NewBytes(object.ViewString(b.take(size))).Value(), nil
	}
	size = min(size, max(b.size, largeRead))
	space, err := t.GrowBytes(nil, size)
	if err != nil {
		return object.Null, err
	}
	n, err := b.readRaw(t, space[:size])
	return t.AdoptBytes(space[:max(n, 0)]).Value(), err
}

//py:method BufferedReader.peek(size=0, /)
//py:method BufferedRandom.peek(size=0, /)
//py:doc Return some of the next bytes without consuming them.
func (b *buffered) peek(t *object.Thread, _ int) (data []byte, err error) {
	if err := b.begin(t, "peek of"); err != nil {
		return nil, err
	}
	defer b.lock.Unlock()
	if len(b.unread()) == 0 {
		_, err = b.fill(t)
	}
	return bytes.Clone(b.unread()), err
}

//py:method BufferedReader.readinto(buffer, /)
//py:method BufferedRandom.readinto(buffer, /)
//py:doc Read into a writable buffer, and return the number of bytes.
func (b *buffered) readInto(t *object.Thread, space object.Writable) (object.Value, error) {
	return b.readIntoLocking(t, space, false)
}

//py:method BufferedReader.readinto1(buffer, /)
//py:method BufferedRandom.readinto1(buffer, /)
//py:doc Like readinto, but read the raw stream at most once.
func (b *buffered) readInto1(t *object.Thread, space object.Writable) (object.Value, error) {
	return b.readIntoLocking(t, space, true)
}

func (b *buffered) readIntoLocking(t *object.Thread, space []byte, once bool) (object.Value, error) {
	if err := b.begin(t, "readinto of"); err != nil {
		return object.Null, err
	}
	defer b.lock.Unlock()
	return countOrNone(b.readFully(t, space, once))
}

//py:method BufferedReader.readline(size=-1, /)
//py:method BufferedRandom.readline(size=-1, /)
//py:doc Read one line, or at most size of it. The result is empty at the end of the stream.
func (b *buffered) readLine(t *object.Thread, size limit) (_ *object.Bytes, err error) {
	if err := b.begin(t, "readline of"); err != nil {
		return nil, err
	}
	defer b.lock.Unlock()
	var line []byte
	for {
		unread := b.unread()
		piece := b.take(lineLength(unread[:(size - limit(len(line))).of(len(unread))]))
		isEnded := len(line)+len(piece) == int(size) || len(piece) > 0 && piece[len(piece)-1] == '\n'
		if isEnded && len(line) == 0 {
			return t.CopyBytes(piece)
		}
		if line, err = appendChecked(t, line, piece); err != nil || isEnded {
			return t.AdoptBytes(line), err
		}
		if n, err := b.fill(t); err != nil || n <= 0 {
			return t.AdoptBytes(line), err
		}
	}
}

//py:slot BufferedReader.Next
//py:slot BufferedRandom.Next
func (b *buffered) next(t *object.Thread) (object.Value, error) {
	if !b.Type().IsShared() {
		return b.nextLine(t)
	}
	line, err := b.readLine(t, -1)
	if err != nil || line.Data() == "" {
		return object.Null, err
	}
	return line.Value(), nil
}
