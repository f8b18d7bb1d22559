package lzma

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/ulikunitz/xz/lzma"

	"github.com/subpy/subpy/internal/engine/resumable"
)

// input is the compressed side of a decompressor.
type input struct {
	source      *resumable.Source
	unread      []byte // comes before the source
	count       uint64 // of bytes read
	memoryLimit uint64
	check       int
}

func (in *input) Read(p []byte) (n int, err error) {
	if len(in.unread) > 0 {
		n = copy(p, in.unread)
		in.unread = in.unread[n:]
	} else {
		n, err = in.source.Read(p)
	}
	in.count += uint64(n)
	return n, err
}

func (in *input) take(n int) ([]byte, error) {
	p := make([]byte, n)
	if _, err := io.ReadFull(in, p); err != nil {
		return nil, errCorrupt
	}
	return p, nil
}

func (in *input) openContainer(container int32) (io.Reader, error) {
	first, err := in.take(1)
	if err != nil {
		return nil, err
	}
	if in.unread = first; container == formatXZ || container == formatAuto && first[0] == xzMagic[0] {
		return newXZReader(in)
	}
	if _, err := parseFilter(filterLZMA1, append(first, 0, 0, 0, 0)); err != nil {
		return nil, errFormat
	}
	header, err := in.take(lzma.HeaderLen)
	if err != nil {
		return nil, err
	}
	if container == formatAuto && !isPlausible(header) {
		return nil, errFormat
	}
	in.check = checkNone
	f, err := parseFilter(filterLZMA1, header[:5])
	if err != nil {
		return nil, err
	}
	return newLZMA1Reader(in, &f, binary.LittleEndian.Uint64(header[5:]))
}

// isPlausible reports whether a header has the sizes that tools write, since .lzma has no magic number.
func isPlausible(header []byte) bool {
	dictionary, size := binary.LittleEndian.Uint32(header[1:]), binary.LittleEndian.Uint64(header[5:])
	lowest := dictionary & -dictionary
	return (dictionary == lowest || dictionary == 3*lowest || dictionary == math.MaxUint32) && (size < 1<<38 || size == unknownSize)
}
