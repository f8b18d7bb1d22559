package zstd

import (
	"cmp"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/compression"
)

const (
	continueMode = iota
	flushBlockMode
	flushFrameMode

	defaultWindow = 21
	largestWindow = 27 // what a decompressor accepts by default
)

//py:type _zstd.ZstdCompressor attrs=modes
//py:doc Compresses data that arrives in pieces, into one frame or several.
type compressor struct {
	object.Header
	sink     compression.Sink `walk:"more"`
	lastMode int              `py:"last_mode"`
	pledged  bool             // the size of the coming frame has been given
}

func (c *compressor) walkMore(w *object.Walker) { w.Charge(c.sink.Size()) }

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
	speed := zstd.EncoderLevelFromZstd(cmp.Or(options[levelParameter], defaultLevel))
	window := 1 << min(cmp.Or(options[windowParameter], defaultWindow), largestWindow)
	tables := 128 << 10 << (2 * speed) // each speed has about four times the tables of the one before
	c := object.New[compressor](t, cls)
	c.lastMode = flushFrameMode
	return c, c.sink.Open(t, format, 2*window+tables+len(shared.content), func(w io.Writer) (io.WriteCloser, error) {
		return zstd.NewWriter(w, append(shared.encoderOptions(), zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(speed),
			zstd.WithWindowSize(window), zstd.WithEncoderCRC(options[checksumParameter] != 0), zstd.WithZeroFrames(true),
			zstd.WithSingleSegment(true))...)
	})
}

func (c *compressor) encoder(t *object.Thread) (*zstd.Encoder, error) {
	encoder, ok := c.sink.Writer.(*zstd.Encoder)
	if !ok {
		return nil, t.Errorf(zstdError, "The compressor cannot go on after an error")
	}
	return encoder, nil
}

//py:method compress(data, mode=0)
//py:doc Compress data, flush as mode says, and return the output that is ready.
func (c *compressor) compress(t *object.Thread, data []byte, mode int) ([]byte, error) {
	if mode < continueMode || mode > flushFrameMode {
		return nil, t.ValueErrorf("mode argument wrong value, it should be one of ZstdCompressor.CONTINUE, " +
			"ZstdCompressor.FLUSH_BLOCK, ZstdCompressor.FLUSH_FRAME.")
	}
	encoder, err := c.encoder(t)
	if err != nil {
		return nil, err
	}
	if c.lastMode == flushFrameMode && !c.pledged {
		if mode == flushFrameMode {
			encoder.ResetContentSize(c.sink.Output, int64(len(data)))
		} else {
			encoder.Reset(c.sink.Output)
		}
	}
	c.lastMode, c.pledged = mode, false
	switch err = c.sink.Write(t, data); {
	case err != nil:
	case mode == flushBlockMode:
		err = c.sink.Step(t, encoder.Flush)
	case mode == flushFrameMode:
		err = c.sink.Step(t, encoder.Close)
	}
	return c.sink.Take(), err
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
	var n int64
	if !size.IsNone() {
		if n, err = t.ToInt64(size); err != nil {
			return err
		}
	}
	encoder, err := c.encoder(t)
	switch {
	case err != nil:
		return err
	case n < 0:
		return t.ValueErrorf("size argument should be a positive int")
	case c.lastMode != flushFrameMode:
		return t.ValueErrorf("set_pledged_input_size() method must be called when last_mode == FLUSH_FRAME")
	}
	encoder.ResetContentSize(c.sink.Output, n)
	c.pledged = true
	return nil
}
