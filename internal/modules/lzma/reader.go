package lzma

import (
	"encoding/binary"
	"io"
)

// An lzma1Reader reads a stream that ends at a known size, with an end marker, or both.
type lzma1Reader struct {
	*decoder
	left uint64 // or unknownSize
}

func newLZMA1Reader(in *input, f *filter, size uint64) (io.Reader, error) {
	d, err := newDecoder(in, f)
	if err != nil {
		return nil, err
	}
	d.reset(f.lc, f.lp, f.pb)
	return &lzma1Reader{d, size}, d.start()
}

func (r *lzma1Reader) Read(p []byte) (int, error) {
	switch {
	case r.distances[0] == endMarker && (r.left == 0 || r.left == unknownSize) && r.isAtEnd():
		return 0, io.EOF
	case r.distances[0] == endMarker:
		return 0, errCorrupt
	case r.left == 0 && r.owed == 0 && r.isAtEnd():
		return 0, io.EOF
	}
	n, err := r.read(p[:min(uint64(len(p)), max(r.left, 1))]) // past the size, there can only be the marker
	if uint64(n) > r.left {
		return 0, errCorrupt
	}
	if r.left != unknownSize {
		r.left -= uint64(n)
	}
	if err == io.EOF {
		err = nil // the end may have yet to arrive, and the output must not wait for it
	}
	return n, err
}

// The first byte of an LZMA2 chunk. Each kind of packed chunk also does what those before it do.
const (
	lastChunk           = 0x00
	firstStoredChunk    = 0x01
	storedChunk         = 0x02
	packedChunk         = 0x80
	chunkWithNewModel   = 0xa0
	chunkWithProperties = 0xc0
	firstPackedChunk    = 0xe0
)

// An lzma2Reader reads a sequence of chunks, each packed or stored.
type lzma2Reader struct {
	*decoder
	left                      int // of the chunk's output
	isPacked                  bool
	end                       uint64 // the count of input at the end of a packed chunk
	hasStarted, hasProperties bool
}

func newLZMA2Reader(in *input, f *filter) (io.Reader, error) {
	d, err := newDecoder(in, f)
	return &lzma2Reader{decoder: d}, err
}

func (r *lzma2Reader) Read(p []byte) (n int, err error) {
	switch p = p[:min(len(p), r.left)]; {
	case r.left == 0:
		return 0, r.nextChunk()
	case r.isPacked:
		n, err = r.read(p)
	default:
		n, err = r.readStored(p)
	}
	if r.left -= n; err == io.EOF || r.isPacked && r.in.count > r.end {
		err = errCorrupt
	}
	return n, err
}

func (r *lzma2Reader) readStored(p []byte) (int, error) {
	size, err := r.dictionary.makeRoom(r.in, len(p))
	if err != nil {
		return 0, err
	}
	n, err := r.in.Read(p[:size])
	r.dictionary.advance(copy(r.dictionary.ring[r.dictionary.next:], p[:n]))
	return n, err
}

func (r *lzma2Reader) nextChunk() error {
	if r.isPacked && (r.owed > 0 || !r.isAtEnd() || r.in.count != r.end) {
		return errCorrupt
	}
	first, err := r.in.take(1)
	if err != nil {
		return err
	}
	kind := first[0]
	switch {
	case kind == lastChunk:
		return io.EOF
	case kind == firstStoredChunk || kind >= firstPackedChunk:
		r.dictionary.reset()
		r.hasStarted, r.hasProperties = true, false
	case !r.hasStarted || kind > storedChunk && kind < packedChunk:
		return errCorrupt
	}
	if r.left, err = r.readSize(); err != nil {
		return err
	}
	if r.isPacked = kind >= packedChunk; r.isPacked {
		r.left += int(kind&0x1f) << 16
		return r.startPacked(kind)
	}
	return nil
}

func (r *lzma2Reader) readSize() (int, error) {
	size, err := r.in.take(2)
	if err != nil {
		return 0, err
	}
	return int(binary.BigEndian.Uint16(size)) + 1, nil
}

func (r *lzma2Reader) startPacked(kind byte) error {
	size, err := r.readSize()
	switch {
	case err != nil:
		return err
	case kind >= chunkWithProperties:
		properties, err := r.in.take(1)
		if err != nil {
			return err
		}
		f, err := parseFilter(filterLZMA1, append(properties, 0, 0, 0, 0))
		if err != nil {
			return errCorrupt
		}
		r.reset(f.lc, f.lp, f.pb)
		r.hasProperties = true
	case !r.hasProperties:
		return errCorrupt
	case kind >= chunkWithNewModel:
		r.reset(r.lc, r.lp, r.pb)
	}
	r.end = r.in.count + uint64(size)
	return r.start()
}
