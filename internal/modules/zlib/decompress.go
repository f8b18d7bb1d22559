package zlib

import (
	"math"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:function decompress(data, /, wbits=15, bufsize=16384)
//py:doc Return data decompressed. The argument wbits chooses the window and the container.
func decompressAll(t *object.Thread, data []byte, wbits int32, bufferSize int) ([]byte, error) {
	if bufferSize < 0 {
		return nil, t.ValueErrorf("bufsize must be non-negative")
	}
	f, ok := newInflater(wbits, nil)
	if !ok {
		return nil, raise(t, errState, "preparing to decompress data")
	}
	output, _, err := f.inflate(t, data, math.MaxInt)
	if err == nil && f.phase != finished {
		err = errTruncated
	}
	return output, raise(t, err, "decompressing data")
}

func inflaterFor(t *object.Thread, wbits int32, zdict object.Value) (*inflater, error) {
	dictionary, err := dictionaryOf(t, zdict)
	if object.Matches(err, object.TypeError) {
		return nil, t.TypeErrorf("zdict argument must support the buffer protocol")
	} else if err != nil {
		return nil, err
	}
	f, ok := newInflater(wbits, dictionary)
	if !ok {
		return nil, t.ValueErrorf("Invalid initialization option")
	}
	return f, nil
}

//py:type zlib.Decompress
//py:doc Decompresses data that arrives in pieces.
type decompressor struct {
	object.Header
	stream  *inflater     `walk:"more" copy:"more"`
	unused  *object.Bytes `py:"unused_data"`
	tail    *object.Bytes `py:"unconsumed_tail"`
	flushed bool          // at the end of the stream, after which it cannot be copied
}

func (d *decompressor) walkMore(w *object.Walker) { w.Charge(d.stream.size()) }

//py:function decompressobj(wbits=15, zdict=?)
//py:doc (wbits=15, zdict=b'')
//py:doc --
//py:doc Return an object that decompresses data in pieces.
func newDecompressor(t *object.Thread, wbits int32, zdict object.Value) (*decompressor, error) {
	stream, err := inflaterFor(t, wbits, zdict)
	if err != nil {
		return nil, err
	}
	d := object.New[decompressor](t, decompressorType)
	d.stream, d.unused, d.tail = stream, t.NewBytes(""), t.NewBytes("")
	return d, nil
}

//py:getter eof
func (d *decompressor) eof() bool { return d.stream.phase == finished }

func (d *decompressor) feed(t *object.Thread, data []byte, limit int) ([]byte, error) {
	output, rest, err := d.stream.inflate(t, data, limit)
	if err := t.ReserveItems(len(rest)+len(d.unused.Data()), 1); err != nil {
		return nil, err
	}
	if d.eof() {
		d.unused, rest = t.NewBytes(d.unused.Data()+string(rest)), nil
	}
	d.tail = t.NewBytes(object.ViewString(rest))
	return output, err
}

//py:method decompress(data, /, max_length=0)
//py:doc Decompress data. Input that is left when the output reaches max_length goes to unconsumed_tail.
func (d *decompressor) decompress(t *object.Thread, data []byte, limit int) ([]byte, error) {
	if limit < 0 {
		return nil, t.ValueErrorf("max_length must be non-negative")
	} else if limit == 0 {
		limit = math.MaxInt
	}
	output, err := d.feed(t, data, limit)
	return output, raise(t, err, "decompressing data")
}

//py:method flush(length=16384, /)
//py:doc Return the remaining output.
func (d *decompressor) flush(t *object.Thread, length int) ([]byte, error) {
	if length <= 0 {
		return nil, t.ValueErrorf("length must be greater than zero")
	}
	output, err := d.feed(t, object.ViewBytes(d.tail.Data()), math.MaxInt)
	if _, isFault := err.(fault); isFault {
		err = nil // as in CPython
	}
	if d.eof() {
		d.flushed = true
	}
	return output, err
}

//py:method copy()
//py:method __copy__()
//py:doc Return a decompressor in the same state.
func (d *decompressor) clone(t *object.Thread) (*decompressor, error) {
	if d.flushed {
		return nil, t.ValueErrorf("Inconsistent stream state")
	}
	if err := t.Reserve(d.stream.size()); err != nil {
		return nil, err
	}
	twin := object.New[decompressor](t, decompressorType)
	twin.stream, twin.unused, twin.tail = d.stream.clone(), d.unused, d.tail
	return twin, nil
}

//py:method __deepcopy__(memo, /)
func (d *decompressor) deepCopy(t *object.Thread, _ object.Value) (*decompressor, error) {
	return d.clone(t)
}

//py:type zlib._ZlibDecompressor
//py:doc (wbits=15, zdict=b'')
//py:doc --
//py:doc Decompresses data that arrives in pieces, and keeps the input that it has not used yet.
type bufferedDecompressor struct {
	object.Header
	stream     *inflater `walk:"more" copy:"more"`
	input      []byte
	unused     *object.Bytes `py:"unused_data"`
	needsInput bool          `py:"needs_input"`
}

func (d *bufferedDecompressor) walkMore(w *object.Walker) { w.Charge(d.stream.size()) }

//py:new _ZlibDecompressor(wbits=15, zdict=?)
func newBufferedDecompressor(t *object.Thread, cls *object.Type, wbits int32, zdict object.Value) (*bufferedDecompressor, error) {
	stream, err := inflaterFor(t, wbits, zdict)
	if err != nil {
		return nil, err
	}
	d := object.New[bufferedDecompressor](t, cls)
	d.stream, d.unused, d.needsInput = stream, t.NewBytes(""), true
	return d, nil
}

//py:getter eof
func (d *bufferedDecompressor) eof() bool { return d.stream.phase == finished }

//py:method decompress(data, max_length=-1)
//py:doc Decompress data, and return at most max_length bytes unless that is negative.
func (d *bufferedDecompressor) decompress(t *object.Thread, data []byte, limit int) ([]byte, error) {
	if d.eof() {
		return nil, t.Errorf(object.EOFError, "End of stream already reached")
	}
	if limit < 0 {
		limit = math.MaxInt
	}
	input, err := object.Grow(t, d.input, len(data))
	if err != nil {
		return nil, err
	}
	input = append(input, data...)
	output, rest, err := d.stream.inflate(t, input, limit)
	if d.eof() {
		d.unused, rest = t.NewBytes(object.ViewString(rest)), nil
	}
	d.input = object.DropFront(input, len(input)-len(rest))
	d.needsInput = !d.eof() && len(rest) == 0 && !d.stream.hasOutput()
	return output, raise(t, err, "decompressing data")
}

func (d *decompressor) relinkMore(c *object.Copier) { d.stream = d.stream.copied(c) }

func (d *bufferedDecompressor) relinkMore(c *object.Copier) { d.stream = d.stream.copied(c) }
