package host

import (
	"io"
	"os"
	"reflect"
	"sync"
	"sync/atomic"
	"syscall"
)

// A table maps descriptor numbers to files. The numbers mean nothing to the kernel.
type table struct {
	users   atomic.Int32 // hosts that share it
	limit   int
	poller  poller
	relays  relays
	output  outputMeter
	aliases aliases
	// mappings counts those that are open. It stands apart, since they can outlive the table.
	mappings *atomic.Int32

	mu        sync.Mutex
	slots     []slot
	firstFree int // no slot before it is free
	closed    bool
}

type slot struct {
	file        file
	inheritable bool
}

func newTable(limit int) *table {
	if limit <= 0 {
		limit = DefaultMaxFiles
	}
	tb := &table{limit: limit, mappings: new(atomic.Int32)}
	tb.users.Store(1)
	return tb
}

func (tb *table) setStdio(stdin io.Reader, stdout, stderr io.Writer) {
	in, out := stdioFile(stdin, newReaderFile), tb.outputFile(stdout)
	errs := out
	// One writer must not be called from two goroutines at once, so it gets one file.
	if !reflect.ValueOf(stdout).Comparable() || stdout != stderr {
		errs = tb.outputFile(stderr)
	}
	tb.slots = make([]slot, 3)
	for fd, f := range [...]file{in, out, errs} {
		tb.put(fd, f, true)
	}
}

func (tb *table) outputFile(w io.Writer) file {
	wrap := func(w io.Writer) file { return newWriterFile(w, &tb.output) }
	if w != nil && tb.output.limit > 0 {
		return wrap(w)
	}
	return stdioFile(w, wrap)
}

func stdioFile[Stream any](stream Stream, wrap func(Stream) file) file {
	switch s := any(stream).(type) {
	case nil:
		return new(nullFile)
	case *os.File:
		return borrow(s)
	}
	return wrap(stream)
}

// put fills a slot and returns the file that was there. The caller holds mu.
func (tb *table) put(fd int, f file, inheritable bool) file {
	if missing := fd + 1 - len(tb.slots); missing > 0 {
		tb.slots = append(tb.slots, make([]slot, missing)...)
	}
	if real, ok := asOSFile(f); ok && real.poller == nil {
		real.poller = &tb.poller
	}
	old := tb.slots[fd].file
	tb.slots[fd] = slot{retain(f), inheritable}
	return old
}

// lowestFree returns the first free number. The caller holds mu.
func (tb *table) lowestFree() int {
	for tb.firstFree < len(tb.slots) && tb.slots[tb.firstFree].file != nil {
		tb.firstFree++
	}
	return tb.firstFree
}

func (tb *table) full() bool {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	return tb.lowestFree() >= tb.limit
}

// add gives f the lowest free number. If there is none, a file that has no other is closed.
func (tb *table) add(f file) (int, error) { return tb.addAbove(f, 0, false) }

// addAbove is add for a number that is at least lowest.
func (tb *table) addAbove(f file, lowest int, inheritable bool) (int, error) {
	retain(f)
	defer release(f) //nolint:errcheck // It closes only a file that was never used.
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

// addPair adds both files or neither.
func (tb *table) addPair(a, b file) (int, int, error) {
	first, err := tb.add(a)
	if err != nil {
		_ = b.close()
		return -1, -1, err
	}
	second, err := tb.add(b)
	if err != nil {
		_ = tb.remove(first)
		return -1, -1, err
	}
	return first, second, nil
}

// edit calls f with the slot of an open descriptor.
func (tb *table) edit(fd int, f func(*slot)) error {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	if fd < 0 || fd >= len(tb.slots) || tb.slots[fd].file == nil {
		return syscall.EBADF
	}
	f(&tb.slots[fd])
	return nil
}

// get returns the file of a descriptor, which the caller must release.
func (tb *table) get(fd int) (f file, err error) {
	err = tb.edit(fd, func(s *slot) { f = retain(s.file) })
	return f, err
}

func (tb *table) remove(fd int) error {
	var f file
	err := tb.edit(fd, func(s *slot) {
		f, *s = s.file, slot{}
		tb.firstFree = min(tb.firstFree, fd)
	})
	if err != nil {
		return err
	}
	return release(f)
}

func (tb *table) replace(fd int, f file, inheritable bool) error {
	tb.mu.Lock()
	if fd < 0 || fd >= tb.limit || tb.closed {
		tb.mu.Unlock()
		return syscall.EBADF
	}
	old := tb.put(fd, f, inheritable)
	tb.mu.Unlock()
	if old != nil {
		_ = release(old) // dup2 reports no error from closing
	}
	return nil
}

// descriptors returns the open numbers for which keep is true.
func (tb *table) descriptors(keep func(fd int, s slot) bool) []int {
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

func (tb *table) closeAll() {
	tb.mu.Lock()
	slots := tb.slots
	tb.slots, tb.firstFree, tb.closed = nil, 0, true
	tb.mu.Unlock()
	for _, s := range slots {
		if s.file != nil {
			_ = release(s.file) // nobody is left to tell
		}
	}
	tb.relays.close()
	tb.poller.close()
}
