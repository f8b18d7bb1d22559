package zstd

import (
	"cmp"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/resumable"
	"github.com/subpy/subpy/internal/modules/compression"
)

const defaultWindowLimit = 27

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
		header, raw, err := readFrameHeader(source)
		if err != nil {
			return nil, err
		}
		window := header.WindowSize
		if header.SingleSegment {
			window = header.FrameContentSize
		}
		if window > windowLimit {
			return nil, errors.New("frame requires too much memory for decoding")
		}
		if err := source.Claim(2*int(window) + 4*blockSize + len(shared.content)); err != nil {
			return nil, err
		}
		if header.DictionaryID == 0 && shared.id != 0 { // the library uses only a dictionary that the frame names
			header.DictionaryID = shared.id
			if raw, err = header.AppendTo(nil); err != nil {
				return nil, err
			}
		}
		options := append(shared.decoderOptions(), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(windowLimit))
		decoder, err := zstd.NewReader(newEagerFrame(source, &header, raw), options...)
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	})
	return d, nil
}
