package zstd

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/subpy/subpy/internal/engine/object"
)

// The kinds of block (RFC 8878, 3.1.1.2).
const (
	rawBlock = iota
	repeatedByteBlock
)

const (
	blockHeaderSize = 3
	checksumSize    = 4
)

type blockHeader struct {
	isLast     bool
	kind, size int
}

func readBlockHeader(r io.Reader) (blockHeader, error) {
	var p [blockHeaderSize]byte
	if _, err := io.ReadFull(r, p[:]); err != nil {
		return blockHeader{}, io.ErrUnexpectedEOF
	}
	bits := int(p[0]) | int(p[1])<<8 | int(p[2])<<16
	return blockHeader{bits&1 != 0, bits >> 1 & 3, bits >> 3}, nil
}

func (h blockHeader) bytes() []byte {
	bits := h.size<<3 | h.kind<<1
	if h.isLast {
		bits |= 1
	}
	return []byte{byte(bits), byte(bits >> 8), byte(bits >> 16)}
}

func (h blockHeader) contentSize() int {
	if h.kind == repeatedByteBlock {
		return 1
	}
	return h.size
}

// readFrameHeader reads no further than the header's end, and also returns its bytes.
func readFrameHeader(r io.Reader) (h zstd.Header, raw []byte, err error) {
	for err = io.ErrUnexpectedEOF; errors.Is(err, io.ErrUnexpectedEOF); err = h.Decode(raw) {
		raw = append(raw, 0)
		if _, err := io.ReadFull(r, raw[len(raw)-1:]); err != nil {
			return h, nil, io.ErrUnexpectedEOF
		}
	}
	return h, raw, err
}

func trailerSize(h *zstd.Header) int {
	if h.HasCheckSum {
		return checksumSize
	}
	return int(h.SkippableSize)
}

//py:function get_frame_size(frame_buffer)
//py:doc Return the compressed size of the frame that starts a buffer.
func frameSize(t *object.Thread, data []byte) (int, error) {
	rest := bytes.NewBuffer(data)
	header, _, err := readFrameHeader(rest)
	for block := (blockHeader{isLast: header.Skippable}); err == nil && !block.isLast; {
		if block, err = readBlockHeader(rest); len(rest.Next(block.contentSize())) < block.contentSize() {
			err = io.ErrUnexpectedEOF
		}
		if err := t.Poll(); err != nil {
			return 0, err
		}
	}
	if err == nil && rest.Len() < trailerSize(&header) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return 0, t.Errorf(zstdError, "Error when finding the compressed size of a Zstandard frame: %s", err.Error())
	}
	return len(data) - rest.Len() + trailerSize(&header), nil
}

// An eagerFrame passes on one frame, and then ends. The library gives no output for a block until all of it has arrived,
// nor for the last until the checksum has. So raw blocks are cut where the input is, and an empty block is made the last.
type eagerFrame struct {
	source  io.Reader
	pending []byte // comes before more is read
	left    int    // bytes to pass on as they are
	rawLeft int    // bytes of a raw block, each piece of which becomes a block
	trailer int
	sawLast bool
	isOver  bool // once pending and left are
}

func newEagerFrame(source io.Reader, header *zstd.Header, raw []byte) *eagerFrame {
	if header.Skippable {
		return &eagerFrame{source: source, pending: raw, left: trailerSize(header), isOver: true}
	}
	return &eagerFrame{source: source, pending: raw, trailer: trailerSize(header)}
}

func (f *eagerFrame) Read(p []byte) (n int, err error) {
	for len(f.pending) == 0 && f.left == 0 {
		if err := f.advance(); err != nil {
			return 0, err
		}
	}
	if len(f.pending) > 0 {
		n = copy(p, f.pending)
		f.pending = f.pending[n:]
		return n, nil
	}
	n, err = f.source.Read(p[:min(len(p), f.left)])
	if f.left -= n; err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

func (f *eagerFrame) advance() error {
	switch {
	case f.isOver:
		return io.EOF
	case f.rawLeft > 0:
		piece := make([]byte, min(f.rawLeft, 8<<10))
		n, err := f.source.Read(piece)
		if err != nil {
			return io.ErrUnexpectedEOF
		}
		f.pending, f.rawLeft = slices.Concat(blockHeader{kind: rawBlock, size: n}.bytes(), piece[:n]), f.rawLeft-n
		return nil
	case f.sawLast:
		f.pending, f.left, f.isOver = blockHeader{isLast: true, kind: rawBlock}.bytes(), f.trailer, true
		return nil
	}
	block, err := readBlockHeader(f.source)
	if f.sawLast, block.isLast = block.isLast, false; block.kind == rawBlock && block.size <= blockSize {
		f.rawLeft = block.size
	} else {
		f.pending, f.left = block.bytes(), block.contentSize()
	}
	return err
}
