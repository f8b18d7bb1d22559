package zlib

import (
	"bytes"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/compression"
)

const (
	windowSize = 1 << maxWindowBits
	writerSize = 1 << 20 // about what a flate.Writer takes

	// The levels below shortInputLevel look for no matches in an input this short.
	shortInput      = 128
	shortInputLevel = 7
)

//py:type zlib.Compress
//py:doc Compresses data that arrives in pieces.
type compressor struct {
	object.Header
	level, bits int
	writer      *flate.Writer `walk:"more" copy:"more"` // nil once the stream is finished
	output      *bytes.Buffer `walk:"more" copy:"more"`
	history     []byte        // ends with the window, from which a copy starts
	summary     summary
	written     int64
	flushed     bool // nothing has been written since the last flush
	lastFlush   int  // the strength of the last call, if that was a flush
	isFrozen    bool // it is a template's, and unfinished though it has no writer
}

func (c *compressor) walkMore(w *object.Walker) {
	if w.Charge(c.output.Cap()); c.writer != nil {
		w.Charge(writerSize)
	}
}

// start begins a stream, and fails with errState if the options are not valid. If c.level is
// set already, it overrides any level but 0.
func (c *compressor) start(t *object.Thread, level, wbits int32, dictionary []byte) error {
	c.output = new(bytes.Buffer)
	kind, bits := splitWindowBits(wbits)
	if bits == 8 && kind == zlibContainer {
		bits = 9
	}
	if level < -1 || level > 9 || bits < 9 || bits > maxWindowBits || kind == eitherContainer {
		return errState
	}
	if level == -1 {
		level = 6
	}
	if c.level == 0 || level == 0 {
		c.level = int(level)
	}
	c.bits, c.summary, c.history = bits, newSummary(kind), dictionary
	c.output.Write(kind.header(int(level), bits, dictionary))
	return c.openWriter(t)
}

// spareWriters has a pool for each level. Making a writer takes far longer than compressing a small input.
var spareWriters [flate.BestCompression - flate.HuffmanOnly + 1]sync.Pool

// pool returns the spare writers that suit c, or nil if it has a window of its own size.
func (c *compressor) pool() *sync.Pool {
	if c.bits < maxWindowBits && c.level > 0 {
		return nil
	}
	return &spareWriters[c.level-flate.HuffmanOnly]
}

func (c *compressor) openWriter(t *object.Thread) error {
	if err := t.Reserve(writerSize); err != nil {
		return err
	}
	return c.makeWriter(t)
}

func (c *compressor) makeWriter(t *object.Thread) (err error) {
	t.Charge(writerSize)
	if pool := c.pool(); pool == nil {
		c.writer, err = flate.NewWriterWindow(c.output, 1<<c.bits)
	} else if spare, ok := pool.Get().(*flate.Writer); ok {
		c.writer = spare
		spare.ResetDict(c.output, nil)
	} else {
		c.writer, err = flate.NewWriter(c.output, c.level)
	}
	if err == nil && len(c.history) > 0 {
		c.writer.ResetDict(c.output, slices.Clone(c.history[max(0, len(c.history)-windowSize):]))
	}
	return err
}

func (c *compressor) write(t *object.Thread, data []byte) error {
	for piece := range slices.Chunk(data, windowSize) {
		if err := t.Poll(); err != nil {
			return err
		}
		if c.writer == nil {
			break
		}
		before := c.output.Cap()
		c.written += int64(len(piece))
		if c.isSlow() {
			piece = slices.Clone(piece) // an abandoned step goes on reading it
		}
		if err := c.step(t, func(w *flate.Writer) error { _, err := w.Write(piece); return err }); err != nil {
			return err
		}
		if err := t.ReserveItems(c.output.Cap(), 1); err != nil {
			return err
		}
		t.Charge(c.output.Cap() - before)
		c.summary.add(piece)
		c.flushed = false
		if len(c.history) > 2*windowSize {
			c.history = append(c.history[:0], c.history[len(c.history)-windowSize:]...)
		}
		c.history = append(c.history, piece...)
	}
	if c.writer == nil {
		return errState
	}
	return nil
}

// flushStrengths ranks the modes. A flush does nothing straight after one that was as strong.
var flushStrengths = [...]int{blockFlush: 1, partialFlush: 2, syncFlush: 3, fullFlush: 4, finishFlush: 5}

func (c *compressor) sync(t *object.Thread) error {
	c.flushed = true
	return c.step(t, (*flate.Writer).Flush)
}

func (c *compressor) takeOutput() []byte {
	output := c.output.Bytes()
	*c.output = bytes.Buffer{}
	return output
}

//py:function compress(data, /, level=-1, wbits=15)
//py:doc Return data compressed. The level runs from 0 to 9; wbits chooses the window and the container.
func compressAll(t *object.Thread, data []byte, level, wbits int32) ([]byte, error) {
	var c compressor
	if len(data) < shortInput {
		c.level = shortInputLevel
	}
	if err := c.start(t, level, wbits, nil); err == errState {
		return nil, t.Errorf(zlibError, "Bad compression level")
	} else if err != nil {
		return nil, err
	}
	if err := c.write(t, data); err != nil {
		return nil, err
	}
	return c.flush(t, finishFlush)
}

//py:function compressobj(level=-1, method=8, wbits=15, memLevel=8, strategy=0, zdict=?)
//py:doc Return an object that compresses data in pieces.
func newCompressor(t *object.Thread, level, method, wbits, memoryLevel, strategy int32, zdict object.Value) (*compressor, error) {
	dictionary, err := dictionaryOf(t, zdict)
	if err != nil {
		return nil, err
	}
	c := object.New[compressor](t, compressorType)
	if strategy == huffmanOnlyStrategy {
		c.level = flate.HuffmanOnly
	}
	err = c.start(t, level, wbits, dictionary)
	switch {
	case err == errState || method != methodDeflate || memoryLevel < 1 || memoryLevel > 9 || strategy < 0 || strategy > lastStrategy:
		return nil, t.ValueErrorf("Invalid initialization option")
	case dictionary != nil && c.summary.container == gzipContainer:
		return nil, t.ValueErrorf("Invalid dictionary")
	}
	return c, err
}

//py:method compress(data, /)
//py:doc Compress data, and return the output that is ready.
func (c *compressor) compress(t *object.Thread, data []byte) ([]byte, error) {
	c.lastFlush = 0
	if err := c.write(t, data); err != nil {
		return nil, raise(t, err, "compressing data")
	}
	return c.takeOutput(), nil
}

//py:method flush(mode=4, /)
//py:doc Return the remaining output. The default mode, Z_FINISH, ends the stream.
func (c *compressor) flush(t *object.Thread, mode int32) (output []byte, err error) {
	switch {
	case mode == noFlush:
		return nil, nil
	case c.writer == nil || mode < 0 || mode > blockFlush:
		return nil, raise(t, errState, "flushing")
	case flushStrengths[mode] <= c.lastFlush:
	case mode == finishFlush:
		if err := c.step(t, (*flate.Writer).Close); err != nil {
			return nil, err
		}
		c.output.Write(c.summary.trailer())
		if pool := c.pool(); pool != nil {
			pool.Put(c.writer)
		}
		c.writer, c.history = nil, nil
	case mode == fullFlush:
		if err := c.sync(t); err != nil {
			return nil, err
		}
		c.writer.ResetDict(c.output, nil)
		c.history = nil
	default:
		err = c.sync(t)
	}
	c.lastFlush = flushStrengths[mode]
	return c.takeOutput(), err
}

//py:method copy()
//py:method __copy__()
//py:doc Return a compressor in the same state.
func (c *compressor) clone(t *object.Thread) (*compressor, error) {
	if c.writer == nil {
		return nil, t.ValueErrorf("Inconsistent stream state")
	}
	// A writer cannot be copied, but after a flush its window is all the state that matters.
	if !c.flushed {
		if err := c.sync(t); err != nil {
			return nil, err
		}
	}
	twin := object.New[compressor](t, compressorType)
	twin.level, twin.bits, twin.summary, twin.flushed = c.level, c.bits, c.summary, true
	twin.history, twin.lastFlush = slices.Clone(c.history), c.lastFlush
	twin.output, twin.written = bytes.NewBuffer(slices.Clone(c.output.Bytes())), c.written
	return twin, twin.openWriter(t)
}

//py:method __deepcopy__(memo, /)
func (c *compressor) deepCopy(t *object.Thread, _ object.Value) (*compressor, error) {
	return c.clone(t)
}

// As in clone, a writer that holds no input can be made again from its window.
func (c *compressor) relinkMore(copier *object.Copier) {
	if c.writer != nil && c.written > 0 && !c.flushed {
		copier.Refuse(compression.MidStream)
	}
	c.output = bytes.NewBuffer(slices.Clone(c.output.Bytes()))
	if copier.IsFreezing() {
		c.writer, c.isFrozen = nil, c.writer != nil
	} else if c.isFrozen {
		c.isFrozen = false
		_ = c.makeWriter(copier.Thread()) // it worked for the original
	}
}
