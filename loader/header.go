package loader

import (
	"encoding/binary"
	"errors"
)

const (
	// Magic opens every .pyc file of Python 3.14, in little-endian order.
	Magic uint32 = 3627 | '\r'<<16 | '\n'<<24

	// HeaderSize is the number of bytes before a .pyc file's marshalled code.
	HeaderSize = 16
)

// The reasons for which a .pyc file is not used.
var (
	ErrMagic     = errors.New("bad magic number")
	ErrTruncated = errors.New("truncated .pyc header")
	ErrFlags     = errors.New("invalid .pyc flags")
	ErrStale     = errors.New("bytecode is stale")
)

// Flags say how a .pyc file is validated. With none, it is by timestamp.
type Flags uint32

// The flags of PEP 552.
const (
	HashBased   Flags = 1 << iota // the header holds a hash of the source
	CheckSource                   // import compares that hash by default
)

// A Header says which source a .pyc file was made from.
type Header struct {
	Flags Flags

	// The source's modification time in Unix seconds and its size, both modulo
	// 2³². They are used without HashBased.
	ModTime, Size uint32

	// The source's hash, from [SourceHash]. It is used with HashBased.
	Hash uint64
}

// ParseHeader reads the header at the start of a .pyc file. Its error is
// [ErrMagic], [ErrTruncated] or [ErrFlags]; with the last, Flags is set.
func ParseHeader(data []byte) (Header, error) {
	le := binary.LittleEndian
	switch {
	case len(data) < 4 || le.Uint32(data) != Magic:
		return Header{}, ErrMagic
	case len(data) < HeaderSize:
		return Header{}, ErrTruncated
	}
	h := Header{Flags: Flags(le.Uint32(data[4:]))}
	switch {
	case h.Flags&^(HashBased|CheckSource) != 0:
		return h, ErrFlags
	case h.Flags&HashBased != 0:
		h.Hash = le.Uint64(data[8:])
	default:
		h.ModTime, h.Size = le.Uint32(data[8:]), le.Uint32(data[12:])
	}
	return h, nil
}

// Append appends the encoded header to b.
func (h Header) Append(b []byte) []byte {
	le := binary.LittleEndian
	b = le.AppendUint32(le.AppendUint32(b, Magic), uint32(h.Flags))
	if h.Flags&HashBased != 0 {
		return le.AppendUint64(b, h.Hash)
	}
	return le.AppendUint32(le.AppendUint32(b, h.ModTime), h.Size)
}
