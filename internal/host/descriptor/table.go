// Package descriptor is an interpreter's table of open files, and all that can be done with one by its
// number: reading, writing, duplicating, locking and waiting until it is ready.
//
// The packages that make files, by path or as sockets, implement [File] and add them to a [Table].
package descriptor

import (
	"sync"
	"sync/atomic"
	"syscall"
)

// DefaultMaxFiles bounds a table that is given no other limit.
const DefaultMaxFiles = 1024

// A Table maps descriptor numbers to files. The numbers mean nothing to the kernel.
type Table struct {
	limit  int
	poller poller
	relays relays
	output outputMeter
	stdio  stdio
	locks  rangeLocks

	ownsProcess bool
	unnumbered  atomic.Int32

	mu        sync.Mutex
	slots     []slot
	count     int // of slots with a file
	firstFree int // no slot before it is free
	closed    bool
}

type slot struct {
	file        File
	inheritable bool
}

// NewTable returns an empty table whose numbers stay below limit. Zero means [DefaultMaxFiles].
func NewTable(limit int) Table {
	if limit <= 0 {
		limit = DefaultMaxFiles
	}
	return Table{limit: limit}
}

// put fills a slot and returns the file that was there. The caller holds mu.
func (tb *Table) put(fd int, f File, inheritable bool) File {
	if missing := fd + 1 - len(tb.slots); missing > 0 {
		tb.slots = append(tb.slots, make([]slot, missing)...)
	}
	if real, ok := AsOSFile(f); ok && real.poller == nil {
		real.poller = &tb.poller
	}
	old := tb.slots[fd].file
	if tb.slots[fd] = (slot{Retain(f), inheritable}); old == nil {
		tb.count++
	}
	return old
}

// lowestFree returns the first free number. The caller holds mu.
func (tb *Table) lowestFree() int {
	for tb.firstFree < len(tb.slots) && tb.slots[tb.firstFree].file != nil {
		tb.firstFree++
	}
	return tb.firstFree
}

// Count returns the number of descriptors in use.
func (tb *Table) Count() int {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	return tb.count
}

// Numbers returns the descriptors in use.
func (tb *Table) Numbers() []int { return tb.descriptors(func(int, slot) bool { return true }) }

// CountUnnumbered counts a real descriptor that stays open for the table's users but has no number, until uncount
// is called. There may be as many of those as there are numbers.
func (tb *Table) CountUnnumbered() (uncount func(), err error) {
	uncount = func() { tb.unnumbered.Add(-1) }
	if int(tb.unnumbered.Add(1)) > tb.limit {
		uncount()
		return nil, syscall.EMFILE
	}
	return uncount, nil
}

// Full reports whether no number is free.
func (tb *Table) Full() bool {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	return tb.lowestFree() >= tb.limit
}

// Add gives f the lowest free number. If there is none, a file that has no other is closed.
func (tb *Table) Add(f File) (int, error) { return tb.addAbove(f, 0, false) }

// addAbove is Add for a number that is at least lowest.
func (tb *Table) addAbove(f File, lowest int, inheritable bool) (int, error) {
	Retain(f)
	defer Release(f) //nolint:errcheck // It closes only a file that was never used.
	tb.mu.Lock()
	defer tb.mu.Unlock()
	fd := max(tb.lowestFree(), lowest)
	for fd < len(tb.slots) && tb.slots[fd].file != nil {
		fd++
	}
	if fd >= tb.limit || tb.closed {
		return -1, syscall.EMFILE
	}
	tb.put(fd, f, inheritable)
	return fd, nil
}

// AddPair adds both files or neither.
func (tb *Table) AddPair(a, b File) (int, int, error) {
	first, err := tb.Add(a)
	if err != nil {
		_ = b.Close()
		return -1, -1, err
	}
	second, err := tb.Add(b)
	if err != nil {
		_ = tb.Close(first)
		return -1, -1, err
	}
	return first, second, nil
}

// edit calls f with the slot of an open descriptor.
func (tb *Table) edit(fd int, f func(*slot)) error {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	if fd < 0 || fd >= len(tb.slots) || tb.slots[fd].file == nil {
		return syscall.EBADF
	}
	f(&tb.slots[fd])
	return nil
}

// Get returns the file of a descriptor, which the caller must release.
func (tb *Table) Get(fd int) (f File, err error) {
	err = tb.edit(fd, func(s *slot) { f = Retain(s.file) })
	return f, err
}

// Close closes a descriptor.
func (tb *Table) Close(fd int) error {
	var f File
	err := tb.edit(fd, func(s *slot) {
		f, *s = s.file, slot{}
		tb.firstFree = min(tb.firstFree, fd)
		tb.count--
	})
	if err != nil {
		return err
	}
	return tb.retire(f)
}

// retire lets go of the file of a descriptor that has been closed.
func (tb *Table) retire(f File) error {
	tb.locks.drop(f)
	return Release(f)
}

func (tb *Table) replace(fd int, f File, inheritable bool) error {
	tb.mu.Lock()
	if fd < 0 || fd >= tb.limit || tb.closed {
		tb.mu.Unlock()
		return syscall.EBADF
	}
	old := tb.put(fd, f, inheritable)
	tb.mu.Unlock()
	if old != nil {
		_ = tb.retire(old) // dup2 reports no error from closing
	}
	return nil
}

// descriptors returns the open numbers for which keep is true.
func (tb *Table) descriptors(keep func(fd int, s slot) bool) []int {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	var fds []int
	for fd, s := range tb.slots {
		if s.file != nil && keep(fd, s) {
			fds = append(fds, fd)
		}
	}
	return fds
}

// CloseAll closes every descriptor and ends the table's goroutines. Nothing can be added afterwards.
func (tb *Table) CloseAll() {
	tb.mu.Lock()
	slots := tb.slots
	tb.slots, tb.count, tb.firstFree, tb.closed = nil, 0, 0, true
	tb.mu.Unlock()
	for _, s := range slots {
		if s.file != nil {
			_ = tb.retire(s.file) // nobody is left to tell
		}
	}
	tb.relays.close()
	tb.closeConsole()
	tb.poller.close()
}
