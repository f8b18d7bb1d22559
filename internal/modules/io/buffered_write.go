package io

import (
	"errors"
	"syscall"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
)

func errWouldBlock(t *object.Thread, written int) error {
	e, err := t.Call(object.BlockingIOError.Value(), object.Int(int(syscall.EAGAIN)), t.Text("write could not complete without blocking"), object.Int(written))
	if err != nil {
		return err
	}
	return t.RaiseValue(e)
}

func fillWriterSlots(s *object.Slots) {
	s.HasUnwritten = func(v object.Value) bool {
		b := object.Unchecked[buffered](v)
		return len(b.pending) > 0 && !b.lock.Locked()
	}
}

// writeRaw writes to raw until no more than keep bytes are left or it would block, and returns what is left.
func (b *buffered) writeRaw(t *object.Thread, data []byte, keep int) ([]byte, error) {
	t.Writing++
	defer func() { t.Writing-- }()
	for len(data) > keep {
		b.position = unknownPosition // a file that appends moves to its end
		n, err := b.transfer(t, names.write, data)
		if err != nil && b.raw.Is(fileIOType) { // what has gone must not be written again
			raw := object.Unchecked[fileIO](b.raw)
			data, raw.takenBeforeFailure = data[min(raw.takenBeforeFailure, len(data)):], 0
		}
		if errors.Is(err, host.ErrOutputLimit) && t.Interp.Host.Descriptors.OutputWasCut() {
			return nil, err // what was cut must not come out in the next call
		}
		if err != nil || n == wouldBlock {
			return data, err
		}
		if data = data[n:]; len(data) > keep {
			if err := t.Poll(); err != nil {
				return data, err
			}
		}
	}
	return data, nil
}

// writePending writes as much of what is pending as raw takes without blocking.
func (b *buffered) writePending(t *object.Thread) error {
	rest, err := b.writeRaw(t, b.pending, 0)
	b.pending = append(b.pending[:0], rest...)
	return err
}

// drain writes all that is pending.
func (b *buffered) drain(t *object.Thread) error {
	if err := b.writePending(t); err != nil || len(b.pending) == 0 {
		return err
	}
	return errWouldBlock(t, 0)
}

// rewind gives back to raw what was read ahead.
func (b *buffered) rewind(t *object.Thread) (err error) {
	if n := len(b.unread()); n > 0 {
		_, err = b.locate(t, names.seek, object.Int(-n), object.Int(seekCurrent))
	}
	b.discardAhead()
	return err
}

// synchronize empties the buffer, so that raw is where the caller believes the stream to be.
func (b *buffered) synchronize(t *object.Thread) error {
	if err := b.drain(t); err != nil {
		return err
	}
	return b.rewind(t)
}

//py:method BufferedWriter.flush()
//py:method BufferedRandom.flush()
//py:doc Write out what is buffered.
func (b *buffered) flush(t *object.Thread) error {
	if b.file.isOpenConsole() {
		return t.OSErrorOr(t.Interp.Host.Descriptors.Flush(t.Sched, b.file.fd))
	}
	if err := b.begin(t, "flush of"); err != nil {
		return err
	}
	defer b.lock.Unlock()
	return b.synchronize(t)
}

//py:method BufferedWriter.write(buffer, /)
//py:method BufferedRandom.write(buffer, /)
//py:doc Write the argument, and return how much of it was taken.
func (b *buffered) write(t *object.Thread, data []byte) (int, error) {
	if b.file.isOpenConsole() {
		return len(data), b.file.print(t, object.ViewString(data))
	}
	if err := b.begin(t, "write to"); err != nil {
		return 0, err
	}
	defer b.lock.Unlock()
	if err := b.rewind(t); err != nil {
		return 0, err
	}
	rest := data
	var err error
	if len(data) >= b.size || len(b.pending)+len(data) > b.size {
		if err = b.writePending(t); err == nil && len(b.pending) == 0 {
			rest, err = b.writeRaw(t, data, b.size-1)
		}
	}
	fits := min(len(rest), b.size-len(b.pending))
	if err == nil {
		b.pending, err = object.Grow(t, b.pending, fits)
	}
	if err != nil {
		return 0, err
	}
	if b.pending = append(b.pending, rest[:fits]...); fits < len(rest) {
		return 0, errWouldBlock(t, len(data)-len(rest)+fits)
	}
	return len(data), nil
}
