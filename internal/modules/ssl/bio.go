package ssl

import "github.com/subpy/subpy/internal/engine/object"

//py:type _ssl.MemoryBIO
//py:doc A buffer in memory that carries one direction of a TLS connection.
type memoryBIO struct {
	object.Header
	data  []byte
	ended bool
}

//py:new MemoryBIO()
func newMemoryBIO(t *object.Thread, cls *object.Type) *memoryBIO {
	return object.New[memoryBIO](t, cls)
}

//py:getter pending
func (b *memoryBIO) pending() int { return len(b.data) }

//py:getter eof
func (b *memoryBIO) eof() bool { return b.ended && len(b.data) == 0 }

//py:method read(size=-1, /)
//py:doc Take up to size bytes, or all of them if size is negative.
func (b *memoryBIO) read(t *object.Thread, size int32) (*object.Bytes, error) {
	n := len(b.data)
	if size >= 0 {
		n = min(n, int(size))
	}
	taken, err := t.CopyBytes(b.data[:n])
	if err == nil {
		b.data = object.DropFront(b.data, n)
	}
	return taken, err
}

// takeInto moves as much as fits to p.
func (b *memoryBIO) takeInto(p []byte) int {
	n := copy(p, b.data)
	b.data = object.DropFront(b.data, n)
	return n
}

//py:method write(b, /)
//py:doc Append bytes, and return their number.
func (b *memoryBIO) write(t *object.Thread, data []byte) (int, error) {
	if b.ended {
		return 0, condition(t, sslError, codeSSL, "cannot write() after write_eof()")
	}
	grown, err := object.Grow(t, b.data, len(data))
	if err != nil {
		return 0, err
	}
	b.data = append(grown, data...)
	return len(data), nil
}

//py:method write_eof()
//py:doc Mark the end of the data.
func (b *memoryBIO) writeEOF() { b.ended = true }
