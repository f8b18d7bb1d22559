package lzma

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"hash/crc32"
	"hash/crc64"
	"io"
	"slices"
)

// The .xz container is handled here. The library's own reader reads past the end of a stream,
// allocates whatever a header asks for, and has no filter but LZMA2.

const (
	xzMagic = "\xfd7zXZ\x00"

	checkNone    = 0
	checkCRC32   = 1
	checkCRC64   = 4
	checkSHA256  = 10
	checkUnknown = 16

	blockFilterCount = 0x03
	blockReserved    = 0x3c
	blockPackedSize  = 0x40
	blockPlainSize   = 0x80
)

func newCheck(check int) hash.Hash {
	switch check {
	case checkCRC32:
		return crc32.NewIEEE()
	case checkCRC64:
		return crc64.New(crc64.MakeTable(crc64.ECMA))
	case checkSHA256:
		return sha256.New()
	}
	return nil
}

func withCRC(p []byte) []byte { return binary.LittleEndian.AppendUint32(p, crc32.ChecksumIEEE(p)) }

// padding returns the zeros that bring a size to a multiple of four.
func padding(size uint64) []byte { return make([]byte, -size%4) }

func streamHeader(check int) []byte {
	return append([]byte(xzMagic), withCRC([]byte{0, byte(check)})...)
}

// A ledger follows the plain data of a stream, and gives the bytes that must end each block and the stream.
type ledger struct {
	check   int
	sum     hash.Hash // of the current block; nil for checkNone
	size    uint64    // of the current block
	blocks  uint64
	records []byte
}

func (l *ledger) add(p []byte) {
	if l.size += uint64(len(p)); l.sum != nil {
		l.sum.Write(p)
	}
}

func (l *ledger) endBlock(packedSize uint64) []byte {
	var sum []byte
	if l.sum != nil {
		if sum = l.sum.Sum(nil); l.check != checkSHA256 {
			slices.Reverse(sum)
		}
		l.sum.Reset()
	}
	l.records = binary.AppendUvarint(binary.AppendUvarint(l.records, packedSize+uint64(len(sum))), l.size)
	l.blocks, l.size = l.blocks+1, 0
	return append(padding(packedSize), sum...)
}

// endStream returns the index and the footer.
func (l *ledger) endStream() []byte {
	index := append(binary.AppendUvarint([]byte{0}, l.blocks), l.records...)
	index = withCRC(append(index, padding(uint64(len(index)))...))
	footer := append(binary.LittleEndian.AppendUint32(nil, uint32(len(index)/4-1)), 0, byte(l.check))
	return slices.Concat(binary.LittleEndian.AppendUint32(index, crc32.ChecksumIEEE(footer)), footer, []byte("YZ"))
}

type countingWriter struct {
	io.Writer
	count uint64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	c.count += uint64(len(p))
	return c.Writer.Write(p)
}

// An xzWriter writes a stream of one block, or of none if there is no data.
type xzWriter struct {
	ledger
	filters chain
	output  countingWriter
	block   io.WriteCloser
}

func newXZWriter(w io.Writer, filters chain, check int) (io.WriteCloser, error) {
	_, err := w.Write(streamHeader(check))
	return &xzWriter{ledger: ledger{check: check, sum: newCheck(check)}, filters: filters, output: countingWriter{Writer: w}}, err
}

func (x *xzWriter) startBlock() (err error) {
	header := []byte{0, byte(len(x.filters) - 1)}
	for _, f := range x.filters {
		properties := f.properties()
		header = append(append(header, byte(f.id), byte(len(properties))), properties...)
	}
	header = append(header, padding(uint64(len(header)))...)
	header[0] = byte(len(header) / 4)
	if _, err = x.output.Write(withCRC(header)); err == nil {
		x.block, err = x.filters.writer(&x.output)
	}
	return err
}

func (x *xzWriter) Write(p []byte) (int, error) {
	if x.block == nil {
		if err := x.startBlock(); err != nil {
			return 0, err
		}
	}
	x.add(p)
	return x.block.Write(p)
}

func (x *xzWriter) Close() error {
	var end []byte
	if x.block != nil {
		if err := x.block.Close(); err != nil {
			return err
		}
		end = x.endBlock(x.output.count)
	}
	_, err := x.output.Write(append(end, x.endStream()...))
	return err
}

type xzReader struct {
	ledger
	in         *input
	block      io.Reader // nil between blocks
	headerSize uint64
	declared   map[byte]uint64 // the sizes in the block's header, by flag
}

func newXZReader(in *input) (io.Reader, error) {
	header, err := in.take(len(streamHeader(checkNone)))
	if err != nil || !bytes.HasPrefix(header, []byte(xzMagic)) {
		return nil, errFormat
	}
	check := header[len(xzMagic)+1]
	switch {
	case !bytes.Equal(header, streamHeader(int(check))):
		return nil, errCorrupt
	case !isCheckSupported(int32(check)):
		return nil, errCheck
	}
	in.check = int(check)
	return &xzReader{ledger: ledger{check: in.check, sum: newCheck(in.check)}, in: in}, nil
}

func (x *xzReader) expect(want []byte) error {
	if got, err := x.in.take(len(want)); err != nil || !bytes.Equal(got, want) {
		return errCorrupt
	}
	return nil
}

// startBlock reads the header of a block, or else the end of the stream.
func (x *xzReader) startBlock() error {
	first, err := x.in.take(1)
	if err != nil {
		return err
	}
	if x.in.unread, x.in.count = first, 0; first[0] == 0 {
		if err := x.expect(x.endStream()); err != nil {
			return err
		}
		return io.EOF
	}
	x.headerSize = 4*uint64(first[0]) + 4
	header, err := x.in.take(int(x.headerSize))
	if err != nil {
		return err
	}
	body := header[:len(header)-crc32.Size]
	if !bytes.Equal(header, withCRC(slices.Clone(body))) {
		return errCorrupt
	}
	filters, err := x.parseBlockHeader(body[1], body[2:])
	if err == nil {
		x.block, err = filters.reader(x.in)
	}
	return err
}

func (x *xzReader) parseBlockHeader(flags byte, rest []byte) (filters chain, err error) {
	valid := flags&blockReserved == 0
	number := func() uint64 {
		n, size := binary.Uvarint(rest)
		valid, rest = valid && size > 0, rest[max(size, 0):]
		return n
	}
	x.declared = map[byte]uint64{}
	for _, flag := range []byte{blockPackedSize, blockPlainSize} {
		if flags&flag != 0 {
			x.declared[flag] = number()
		}
	}
	filters = make(chain, flags&blockFilterCount+1)
	for i := range filters {
		id, size := number(), number()
		if !valid || size > uint64(len(rest)) || id == filterLZMA1 {
			return nil, errOptions
		}
		if filters[i], err = parseFilter(id, rest[:size]); err != nil {
			return nil, err
		}
		rest = rest[size:]
	}
	if len(bytes.Trim(rest, "\x00")) > 0 {
		return nil, errOptions
	}
	return filters, filters.verify()
}

func (x *xzReader) finishBlock() error {
	actual := map[byte]uint64{blockPackedSize: x.in.count - x.headerSize, blockPlainSize: x.size}
	for flag, size := range x.declared {
		if size != actual[flag] {
			return errCorrupt
		}
	}
	return x.expect(x.endBlock(x.in.count))
}

func (x *xzReader) Read(p []byte) (n int, err error) {
	if x.block == nil {
		if x.declared != nil {
			err = x.finishBlock()
		}
		if err == nil {
			err = x.startBlock()
		}
		return 0, err
	}
	n, err = x.block.Read(p)
	if x.add(p[:n]); err == io.EOF {
		x.block, err = nil, nil
	}
	return n, err
}
