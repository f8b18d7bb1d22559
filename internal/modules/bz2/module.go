// Package bz2 is the module _bz2.
package bz2

import (
	"io"

	"github.com/dsnet/compress/bzip2"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/resumable"
	"github.com/subpy/subpy/internal/modules/compression"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _bz2.
var Module = &object.ModuleDef{
	Name:  "_bz2",
	Doc:   "Compresses and decompresses data in the format of bzip2.",
	Types: []*object.Type{compressorType, decompressorType},
}

// memoryPerLevel is about what a reader takes for each 100 kB of its block size. A writer takes twice as much.
const memoryPerLevel = 1 << 20

var format = &compression.Format{
	AtEnd:     "End of stream already reached",
	Complaint: func(t *object.Thread, _ error) error { return t.Errorf(object.OSError, "Invalid data stream") },
}

//py:type _bz2.BZ2Compressor var=compressorType base=compression.CompressorType

//py:new BZ2Compressor(compresslevel=9, /)
func newCompressor(t *object.Thread, cls *object.Type, level int32) (*compression.Compressor, error) {
	if level < bzip2.BestSpeed || level > bzip2.BestCompression {
		return nil, t.ValueErrorf("compresslevel must be between 1 and 9")
	}
	c := object.New[compression.Compressor](t, cls)
	return c, c.Sink.Open(t, format, 2*int(level)*memoryPerLevel, func(w io.Writer) (io.WriteCloser, error) {
		return bzip2.NewWriter(w, &bzip2.WriterConfig{Level: int(level)})
	})
}

//py:type _bz2.BZ2Decompressor var=decompressorType base=compression.DecompressorType

//py:new BZ2Decompressor()
func newDecompressor(t *object.Thread, cls *object.Type) *compression.Decompressor {
	d := object.New[compression.Decompressor](t, cls)
	d.Start(t, format, func(source *resumable.Source) (_ io.Reader, err error) {
		s := &oneStream{source: source}
		s.reader, err = bzip2.NewReader(streamInput{s}, nil)
		return s, err
	})
	return d
}

// oneStream stops a reader, which would go on to the next stream, at the end of the first.
// The reader updates its InputOffset after each block and after the footer, and returns after
// each block. So if it wants input when the offset has moved within one Read, the stream is over.
type oneStream struct {
	source *resumable.Source
	reader *bzip2.Reader
	offset int64 // the reader's, when the Read began
	count  int
}

func (s *oneStream) Read(p []byte) (int, error) {
	s.offset = s.reader.InputOffset
	return s.reader.Read(p)
}

type streamInput struct{ *oneStream }

func (s streamInput) ReadByte() (byte, error) {
	const headerSize = 4 // ends with the level, as a digit
	if s.reader.InputOffset != s.offset {
		return 0, io.EOF
	}
	c, err := s.source.ReadByte()
	if s.count++; s.count == headerSize && c >= '1' && c <= '9' {
		err = s.source.Claim(int(c-'0') * memoryPerLevel)
	}
	return c, err
}

func (s streamInput) Read(p []byte) (int, error) { return s.source.Read(p) }
