package wasi

import (
	"encoding/binary"
	"math"
	"syscall"
)

var le = binary.LittleEndian

// A pointer is an address in the guest's memory.
type pointer uint32

const (
	maxPath    = 4096
	maxBuffers = 1024 // in one read or write, as IOV_MAX
	// chunk bounds the bytes that are handled between two polls.
	chunk = 1 << 20
)

// bytes returns a part of the guest's memory. Take the place for a result before doing what cannot be undone.
func (g *Guest) bytes(at pointer, size uint32) ([]byte, error) { return g.array(at, size, 1) }

func (g *Guest) array(at pointer, count, itemSize uint32) ([]byte, error) {
	end := uint64(at) + uint64(count)*uint64(itemSize)
	if end > uint64(len(g.Memory)) {
		return nil, syscall.EFAULT
	}
	return g.Memory[at:end:end], nil
}

func (g *Guest) put(at pointer, data []byte) error {
	out, err := g.bytes(at, uint32(len(data)))
	copy(out, data)
	return err
}

func (g *Guest) put32(at pointer, n uint32) error { return g.put(at, le.AppendUint32(nil, n)) }
func (g *Guest) put64(at pointer, n uint64) error { return g.put(at, le.AppendUint64(nil, n)) }

// name copies a path out of the guest's memory.
func (g *Guest) name(at pointer, size uint32) (string, error) {
	name, err := g.bytes(at, size)
	if len(name) >= maxPath {
		return "", syscall.ENAMETOOLONG
	}
	return string(name), err
}

// buffers returns those of an array of iovecs that are not empty, and their whole size.
func (g *Guest) buffers(at pointer, count uint32) (buffers [][]byte, size int, err error) {
	const iovecSize = 8
	iovecs, err := g.array(at, count, iovecSize)
	if err != nil {
		return nil, 0, err
	}
	if count > maxBuffers {
		return nil, 0, syscall.EINVAL
	}
	for ; len(iovecs) > 0; iovecs = iovecs[iovecSize:] {
		buffer, err := g.bytes(pointer(le.Uint32(iovecs)), le.Uint32(iovecs[4:]))
		if err != nil {
			return nil, 0, err
		}
		if len(buffer) > 0 {
			buffers, size = append(buffers, buffer), size+len(buffer)
		}
	}
	if size > math.MaxUint32 {
		return nil, 0, syscall.EINVAL
	}
	return buffers, size, nil
}
