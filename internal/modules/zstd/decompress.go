package zstd

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/resumable"
	"github.com/subpy/subpy/internal/modules/compression"
)

const defaultWindowLimit = 27

// A frame passes on the bytes of one frame, and then ends.
type frame struct {
	source  io.Reader
	header  zstd.Header
	pending []byte // a header that has been read and not yet passed on
	left    int64  // of the current block
	last    bool
}

func openFrame(source io.Reader) (*frame, error) {
	f := &frame{source: source}
	for err := io.ErrUnexpectedEOF; err != nil; err = f.header.Decode(f.pending) {
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, err
		}
		f.pending = append(f.pending, 0)
		if _, err := io.ReadFull(source, f.pending[len(f.pending)-1:]); err != nil {
			return nil, io.ErrUnexpectedEOF
		}
	}
	f.left, f.last = int64(f.header.SkippableSize), f.header.Skippable
	return f, nil
}

func (f *frame) startBlock() error {
	const repeatedByte, checksumSize = 1, 4
	f.pending = make([]byte, 3)
	if _, err := io.ReadFull(f.source, f.pending); err != nil {
		return io.ErrUnexpectedEOF
	}
	bits := int64(f.pending[0]) | int64(f.pending[1])<<8 | int64(f.pending[2])<<16
	if f.left, f.last = bits>>3, bits&1 != 0; bits>>1&3 == repeatedByte {
		f.left = 1
	}
	if f.last && f.header.HasCheckSum {
		f.left += checksumSize
	}
	return nil
}

func (f *frame) Read(p []byte) (n int, err error) {
	if len(f.pending) == 0 && f.left == 0 {
		if f.last {
			return 0, io.EOF
		}
		if err := f.startBlock(); err != nil {
			return 0, err
		}
	}
	if len(f.pending) > 0 {
		n = copy(p, f.pending)
		f.pending = f.pending[n:]
		return n, nil
	}
	n, err = f.source.Read(p[:min(int64(len(p)), f.left)])
	if f.left -= int64(n); err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

//py:function get_frame_size(frame_buffer)
//py:doc Return the compressed size of the frame that starts a buffer.
func frameSize(t *object.Thread, data []byte) (size int64, err error) {
	f, err := openFrame(bytes.NewReader(data))
	if err == nil {
		size, err = io.Copy(io.Discard, f)
	}
	if err != nil {
		return 0, t.Errorf(zstdError, "Error when finding the compressed size of a Zstandard frame: %s", err.Error())
	}
	return size, nil
}

//py:type _zstd.ZstdDecompressor var=decompressorType base=compression.DecompressorType

//py:new ZstdDecompressor(zstd_dict=None, options=None)
func newDecompressor(t *object.Thread, cls *object.Type, shared history, given object.Value) (*compression.Decompressor, error) {
	options, err := optionsOf(t, given, false)
	if err != nil {
		return nil, err
	}
	windowLimit := uint64(1) << cmp.Or(options[windowLimitParameter], defaultWindowLimit)
	d := object.New[compression.Decompressor](t, cls)
	d.Start(t, format, func(source *resumable.Source) (io.Reader, error) {
		f, err := openFrame(source)
		if err != nil {
			return nil, err
		}
		window := f.header.WindowSize
		if f.header.SingleSegment {
			window = f.header.FrameContentSize
		}
		if window > windowLimit {
			return nil, errors.New("frame requires too much memory for decoding")
		}
		if err := source.Claim(2*int(window) + 4*blockSize + len(shared.content)); err != nil {
			return nil, err
		}
		options := append(shared.decoderOptions(), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(windowLimit))
		decoder, err := zstd.NewReader(f, options...)
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	})
	return d, nil
}
