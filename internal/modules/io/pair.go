package io

import "github.com/subpy/subpy/internal/engine/object"

//py:type _io.BufferedRWPair base=bufferedIOBaseType subclassable
//py:doc One buffered stream that reads from one raw stream and writes to another.
type bufferedPair struct {
	ioBase
	reader, writer object.Value
}

//py:init (reader, writer, buffer_size=131072, /)
func (p *bufferedPair) init(t *object.Thread, reader, writer object.Value, size int) (err error) {
	if reader, err = t.Call(bufferedReaderType.Value(), reader, object.Int(size)); err != nil {
		return err
	}
	defer t.Release(t.Hold(reader))
	if writer, err = t.Call(bufferedWriterType.Value(), writer, object.Int(size)); err != nil {
		return err
	}
	p.reader, p.writer = reader, writer
	return nil
}

func forward(t *object.Thread, half object.Value, method *object.Str, args ...object.Value) (object.Value, error) {
	if half.IsNull() {
		return object.Null, errDetached(t, false, "")
	}
	return t.CallMethod(half, method, args...)
}

//py:method read(*args)
//py:doc Read at most size characters or bytes, or all that remain if size is negative.
func (p *bufferedPair) read(t *object.Thread, args []object.Value) (object.Value, error) {
	return forward(t, p.reader, names.read, args...)
}

//py:method peek(*args)
//py:doc Return some of the next bytes without consuming them.
func (p *bufferedPair) peek(t *object.Thread, args []object.Value) (object.Value, error) {
	return forward(t, p.reader, names.peek, args...)
}

//py:method read1(*args)
//py:doc Read at most size bytes, reading the raw stream at most once.
func (p *bufferedPair) read1(t *object.Thread, args []object.Value) (object.Value, error) {
	return forward(t, p.reader, names.read1, args...)
}

//py:method readinto(buffer, /)
//py:doc Read into a writable buffer, and return the number of bytes.
func (p *bufferedPair) readInto(t *object.Thread, space object.Value) (object.Value, error) {
	return forward(t, p.reader, names.readinto, space)
}

//py:method readinto1(buffer, /)
//py:doc Like readinto, but read the raw stream at most once.
func (p *bufferedPair) readInto1(t *object.Thread, space object.Value) (object.Value, error) {
	return forward(t, p.reader, names.readinto1, space)
}

//py:method readable()
//py:doc Say whether the stream can be read.
func (p *bufferedPair) readable(t *object.Thread) (object.Value, error) {
	return forward(t, p.reader, names.readable)
}

//py:method write(buffer, /)
//py:doc Write the argument, and return how much of it was taken.
func (p *bufferedPair) write(t *object.Thread, data object.Value) (object.Value, error) {
	return forward(t, p.writer, names.write, data)
}

//py:method flush()
//py:doc Write out what is buffered.
func (p *bufferedPair) flush(t *object.Thread) (object.Value, error) {
	return forward(t, p.writer, names.flush)
}

//py:method writable()
//py:doc Say whether the stream can be written.
func (p *bufferedPair) writable(t *object.Thread) (object.Value, error) {
	return forward(t, p.writer, names.writable)
}

//py:method close()
//py:doc Flush and close the stream. Closing it again does nothing.
func (p *bufferedPair) close(t *object.Thread) error {
	_, err := forward(t, p.writer, names.close)
	return finally(t, err, func() error {
		_, err := forward(t, p.reader, names.close)
		return err
	})
}

//py:method isatty()
//py:doc Say whether the stream is a terminal.
func (p *bufferedPair) isTerminal(t *object.Thread) (object.Value, error) {
	if answer, err := forward(t, p.writer, names.isatty); answer != object.False || err != nil {
		return answer, err
	}
	return forward(t, p.reader, names.isatty)
}

//py:getter closed
func (p *bufferedPair) getClosed(t *object.Thread) (object.Value, error) {
	if p.writer.IsNull() {
		return object.Null, t.Errorf(object.RuntimeError, "the BufferedRWPair object is being garbage-collected")
	}
	return t.GetAttr(p.writer, names.closed)
}
