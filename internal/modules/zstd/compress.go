package zstd

import (
	"cmp"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/compression"
)

const (
	continueMode = iota
	flushBlockMode
	flushFrameMode

	unknownSize   = -1
	defaultWindow = 21
	largestWindow = 27 // what a decompressor accepts by default
)

//py:type _zstd.ZstdCompressor attrs=modes
//py:doc Compresses data that arrives in pieces, into one frame or several.
type compressor struct {
	object.Header
	sink     compression.Sink `walk:"more" copy:"reset"`
	lastMode int              `py:"last_mode"`

	shared                                          history `walk:"more" copy:"shared"`
	speed                                           zstd.EncoderLevel
	window                                          int
	recordsChecksum, recordsSize, recordsDictionary bool

	// Of the frame in hand, or the next.
	size, written int64
	isHeaderOut   bool
}

func (c *compressor) walkMore(w *object.Walker) { w.Charge(c.sink.Size() + len(c.shared.content)) }

func modes(add func(string, object.Value)) {
	add("CONTINUE", object.Int(continueMode))
	add("FLUSH_BLOCK", object.Int(flushBlockMode))
	add("FLUSH_FRAME", object.Int(flushFrameMode))
}

//py:new ZstdCompressor(level=None, options=None, zstd_dict=None)
func newCompressor(t *object.Thread, cls *object.Type, level, given object.Value, shared history) (*compressor, error) {
	options, err := optionsOf(t, given, true)
	switch p, _, _ := findParameter(levelParameter, true); {
	case err != nil:
		return nil, err
	case level.IsNone():
	case !given.IsNone():
		return nil, t.TypeErrorf("Only one of level or options should be used.")
	case !level.IsInt():
		return nil, t.TypeErrorf("invalid type for level, expected int")
	case !level.IsSmallInt() || level.SmallInt() < int64(p.least) || level.SmallInt() > int64(p.most):
		return nil, t.ValueErrorf("illegal compression level; the valid range is [%d, %d]", p.least, p.most)
	default:
		options[levelParameter] = int(level.SmallInt())
	}
	isOn := func(parameter int) bool {
		value, isGiven := options[parameter]
		return value != 0 || !isGiven
	}
	c := object.New[compressor](t, cls)
	c.lastMode, c.size, c.shared = flushFrameMode, unknownSize, shared
	c.speed = zstd.EncoderLevelFromZstd(cmp.Or(options[levelParameter], defaultLevel))
	c.window = 1 << min(cmp.Or(options[windowParameter], defaultWindow), largestWindow)
	c.recordsChecksum, c.recordsSize, c.recordsDictionary = options[checksumParameter] != 0, isOn(sizeParameter), isOn(dictionaryIDParameter)
	return c, c.open(t)
}

func (c *compressor) open(t *object.Thread) error {
	tables := 128 << 10 << (2 * c.speed) // each speed has about four times the tables of the one before
	return c.sink.Open(t, format, 2*c.window+tables+len(c.shared.content), func(w io.Writer) (io.WriteCloser, error) {
		return zstd.NewWriter(w, append(c.shared.encoderOptions(), zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(c.speed),
			zstd.WithWindowSize(c.window), zstd.WithEncoderCRC(c.recordsChecksum), zstd.WithZeroFrames(true),
			zstd.WithSingleSegment(true))...)
	})
}

//py:method compress(data, mode=0)
//py:doc Compress data, flush as mode says, and return the output that is ready.
func (c *compressor) compress(t *object.Thread, data []byte, mode int) ([]byte, error) {
	if mode < continueMode || mode > flushFrameMode {
		return nil, t.ValueErrorf("mode argument wrong value, it should be one of ZstdCompressor.CONTINUE, " +
			"ZstdCompressor.FLUSH_BLOCK, ZstdCompressor.FLUSH_FRAME.")
	}
	if err := c.sink.CheckIdle(t); err != nil {
		return nil, err
	}
	output, err := c.write(t, data, mode)
	if c.lastMode = mode; err != nil || mode == flushFrameMode { // a frame that has failed is dropped
		c.lastMode, c.size, c.written, c.isHeaderOut = flushFrameMode, unknownSize, 0, false
		if c.shared.isPrefix {
			c.shared, c.sink.Writer = history{}, nil
		}
	}
	return output, err
}

func (c *compressor) write(t *object.Thread, data []byte, mode int) (_ []byte, err error) {
	if c.sink.Writer == nil {
		if err := c.open(t); err != nil {
			return nil, err
		}
	}
	encoder := c.sink.Writer.(*zstd.Encoder)
	if c.lastMode == flushFrameMode {
		if c.sink.Take(); mode == flushFrameMode {
			c.size = int64(len(data))
		}
		encoder.ResetContentSize(c.sink.Output, c.size)
	}
	if c.written += int64(len(data)); c.size != unknownSize && (c.written > c.size || c.written < c.size && mode == flushFrameMode) {
		return nil, t.Errorf(zstdError, "Unable to compress Zstandard data: Src size is incorrect")
	}
	switch err = c.sink.Write(t, data); {
	case err != nil:
	case mode == flushBlockMode:
		err = c.sink.Step(t, encoder.Flush)
	case mode == flushFrameMode:
		err = c.sink.Step(t, encoder.Close)
	}
	if err != nil {
		return nil, err
	}
	output := c.sink.Take()
	if c.isHeaderOut || len(output) == 0 {
		return output, nil
	}
	c.isHeaderOut = true
	return c.withOwnHeader(t, output)
}

// withOwnHeader replaces the library's header, which always names a dictionary and has its own view of when to give a size.
func (c *compressor) withOwnHeader(t *object.Thread, output []byte) ([]byte, error) {
	const smallestWindow, smallestSizeBesideWindow = 1 << 10, 256
	var h zstd.Header
	blocks, err := h.DecodeAndStrip(output)
	if err != nil {
		return nil, format.Complaint(t, err)
	}
	if c.recordsSize && c.size != unknownSize {
		h.FrameContentSize, h.SingleSegment = uint64(c.size), h.SingleSegment || c.size < smallestSizeBesideWindow
	} else {
		if h.SingleSegment {
			h.WindowSize = max(h.FrameContentSize, smallestWindow)
		}
		h.FrameContentSize, h.SingleSegment = 0, false
	}
	if !c.recordsDictionary {
		h.DictionaryID = 0
	}
	header, err := h.AppendTo(nil)
	if err != nil {
		return nil, format.Complaint(t, err)
	}
	return slices.Replace(output, 0, len(output)-len(blocks), header...), nil
}

//py:method flush(mode=2)
//py:doc End the block or the frame, and return the remaining output.
func (c *compressor) flush(t *object.Thread, mode int) ([]byte, error) {
	if mode != flushBlockMode && mode != flushFrameMode {
		return nil, t.ValueErrorf("mode argument wrong value, it should be ZstdCompressor.FLUSH_FRAME or ZstdCompressor.FLUSH_BLOCK.")
	}
	return c.compress(t, nil, mode)
}

//py:method set_pledged_input_size(size, /)
//py:doc Give the decompressed size of the next frame, to be recorded in its header.
func (c *compressor) pledge(t *object.Thread, size object.Value) (err error) {
	n := int64(unknownSize)
	if !size.IsNone() {
		if n, err = t.ToInt64(size); err != nil {
			return err
		}
	}
	switch {
	case n < 0 && !size.IsNone():
		return t.ValueErrorf("size argument should be a positive int")
	case c.lastMode != flushFrameMode:
		return t.ValueErrorf("set_pledged_input_size() method must be called when last_mode == FLUSH_FRAME")
	}
	if err = c.sink.CheckIdle(t); err == nil {
		c.size = n
	}
	return err
}

// Between frames, a compressor that has no writer makes one.
func (c *compressor) relinkMore(copier *object.Copier) {
	if c.lastMode != flushFrameMode {
		copier.Refuse(compression.MidStream)
	}
}
