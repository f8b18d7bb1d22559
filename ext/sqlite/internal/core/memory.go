package core

import (
	"bytes"
	"encoding/binary"

	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
	"github.com/subpy/subpy/internal/host/arena"
)

const (
	// firstPages hold the library's own stack and data, and the start of its heap.
	firstPages = 5
	// stackPages replace the library's stack of 64 KiB, which statements within SQLite's limits overflow.
	stackPages = 16
	// maxMemory is what 32 bits can address, less a margin in which a pointer that has wrapped round is caught.
	maxMemory = 4<<30 - 1<<20
	// overhead estimates the Go memory of a connection, most of which is tables of functions.
	overhead = 32 << 10
)

// memory is all that one copy of SQLite can address. A pointer is an offset in it.
type memory struct {
	arena *arena.Arena
	owner vfs.Owner
	spare []int // pages that files were mapped over
	free  int   // bytes that are not counted toward the limit
}

// Slice is for the library.
func (m *memory) Slice() *[]byte { return &m.arena.Data }

// Grow is for the library. It adds pages, and returns the number of the first, or -1.
func (m *memory) Grow(pages, _ int64) int64 {
	first, size := len(m.arena.Data)/arena.PageSize, int(pages)*arena.PageSize
	if size > 0 && (!m.owner.Allocate(size) || m.arena.Grow(size) != nil) {
		return -1
	}
	return int64(first)
}

// newStack returns the top of a stack that ends in a fault. Few statements touch much of it, so it is not counted.
func (m *memory) newStack() (top int32, ok bool) {
	bottom := len(m.arena.Data)
	m.free = (1 + stackPages) * arena.PageSize
	return int32(bottom + m.free), m.arena.Grow(m.free) == nil && m.arena.Forbid(bottom) == nil
}

// Arena implements vfs.Pages.
func (m *memory) Arena() *arena.Arena { return m.arena }

// TakePage implements vfs.Pages.
func (m *memory) TakePage() (at int, ok bool) {
	if last := len(m.spare) - 1; last >= 0 {
		at, m.spare = m.spare[last], m.spare[:last]
		return at, true
	}
	page := m.Grow(1, 0)
	return int(page) * arena.PageSize, page >= 0
}

// ReturnPage implements vfs.Pages.
func (m *memory) ReturnPage(at int) { m.spare = append(m.spare, at) }

func (m *memory) from(p int32) []byte { return m.arena.Data[uint32(p):] }

func (m *memory) bytes(p, size int32) []byte { return m.from(p)[:size:size] }

// text returns the C string at p, which may be null.
func (m *memory) text(p int32) []byte {
	if p == 0 {
		return nil
	}
	rest := m.from(p)
	return rest[:bytes.IndexByte(rest, 0)]
}

func (m *memory) word(p int32) int32 { return int32(binary.LittleEndian.Uint32(m.from(p))) }

func (m *memory) setWord(p, word int32) { binary.LittleEndian.PutUint32(m.from(p), uint32(word)) }

func (m *memory) setLong(p int32, long int64) { binary.LittleEndian.PutUint64(m.from(p), uint64(long)) }

func truth(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
