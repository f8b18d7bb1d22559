package memfs

import (
	"bytes"
	"slices"
)

const chunkSize = 64 << 10

// contents are the bytes of a file, in chunks, so that a large file grows without being copied.
// What a chunk lacks, or a missing chunk, reads as zeros. They never take much more than twice their size.
type contents struct {
	size   int64
	chunks [][]byte
}

func (c *contents) readAt(p []byte, offset int64) int {
	p = p[:min(int64(len(p)), max(c.size-offset, 0))]
	for rest := p; len(rest) > 0; {
		index, start := int(offset/chunkSize), int(offset%chunkSize)
		part, copied := rest[:min(len(rest), chunkSize-start)], 0
		if index < len(c.chunks) && start < len(c.chunks[index]) {
			copied = copy(part, c.chunks[index][start:])
		}
		clear(part[copied:])
		rest, offset = rest[len(part):], offset+int64(len(part))
	}
	return len(p)
}

// writeAt writes within the size.
func (c *contents) writeAt(p []byte, offset int64) {
	for len(p) > 0 {
		index, start := int(offset/chunkSize), int(offset%chunkSize)
		if missing := index + 1 - len(c.chunks); missing > 0 {
			c.chunks = append(c.chunks, make([][]byte, missing)...)
		}
		part := p[:min(len(p), chunkSize-start)]
		if c.chunks[index] == nil && len(part) == chunkSize {
			c.chunks[index] = bytes.Clone(part) // which spares clearing the memory
		} else {
			c.extendChunk(index, start+len(part))
			copy(c.chunks[index][start:], part)
		}
		p, offset = p[len(part):], offset+int64(len(part))
	}
}

func (c *contents) extendChunk(index, length int) {
	chunk := c.chunks[index]
	switch {
	case length > cap(chunk):
		capacity := chunkSize
		if index == 0 {
			capacity = min(max(length, 2*cap(chunk)), chunkSize)
		}
		c.chunks[index] = append(make([]byte, 0, capacity), chunk...)[:length]
	case length > len(chunk):
		clear(chunk[len(chunk):length])
		c.chunks[index] = chunk[:length]
	}
}

func (c *contents) resize(size int64) {
	shrinks := size < c.size
	if c.size = size; !shrinks {
		return
	}
	count := int((size + chunkSize - 1) / chunkSize)
	if count < len(c.chunks) {
		c.chunks = trimmed(slices.Delete(c.chunks, count, len(c.chunks)))
	}
	if last := count - 1; last >= 0 && last < len(c.chunks) {
		c.chunks[last] = c.chunks[last][:min(len(c.chunks[last]), int(size-int64(last)*chunkSize))]
		if last == 0 {
			c.chunks[0] = trimmed(c.chunks[0])
		}
	}
}

// trimmed returns s, or a copy of it if over half of its memory is spare.
func trimmed[S ~[]E, E any](s S) S {
	if cap(s) > 2*len(s) {
		return append(S(nil), s...)
	}
	return s
}
