package descriptor

import (
	"cmp"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/oscall"
)

// A Handover makes real descriptors for another program out of those of a table.
type Handover struct {
	// Feeds lets the program take input from a Go reader. Without it the program gets the null
	// device, since feeding one that runs in the background would starve the script.
	Feeds bool

	parent *Table
	files  Table
	newer  map[int]File // for each number that was free at the start, the parent's file that files got later
	had    []bool       // whether each number was in use at the start

	real    map[File]int
	made    []int          // the real descriptors that are the handover's to close
	drained []oscall.Latch // set when the program's output has reached its writer
	feeders []*feeder

	lane     *lane // the last that a pipe was made for
	lanePipe int
}

// Handover starts a handover, which the caller must close. It copies the table, as a fork would.
func (tb *Table) Handover() *Handover {
	h := &Handover{parent: tb, files: NewTable(tb.limit), newer: map[int]File{}, real: map[File]int{}}
	tb.mu.Lock()
	defer tb.mu.Unlock()
	h.had = make([]bool, len(tb.slots))
	for fd, s := range tb.slots {
		if h.had[fd] = s.file != nil; h.had[fd] {
			h.files.put(fd, s.file, s.inheritable)
		}
	}
	return h
}

// Files returns the program's table, for the caller to change. The program gets those that end up inheritable.
func (h *Handover) Files() *Table { return &h.files }

// Give puts a file of the parent's table at one of the program's numbers.
func (h *Handover) Give(fd, target int) error {
	return h.parent.Use(fd, func(f File) error { return h.files.replace(target, f, true) })
}

// CatchUp shows the program's table the files that have been opened in the parent's since the start.
func (h *Handover) CatchUp() {
	for _, fd := range h.parent.descriptors(func(fd int, s slot) bool {
		return (fd >= len(h.had) || !h.had[fd]) && h.newer[fd] != s.file
	}) {
		_ = h.parent.Use(fd, func(f File) error { // it may have been closed again
			current, _ := With(&h.files, fd, func(f File) (File, error) { return f, nil })
			if current != nil && current != h.newer[fd] {
				return nil // the program has put the number to a use of its own
			}
			h.newer[fd] = f
			return h.files.replace(fd, f, false)
		})
	}
}

// Adopt moves a file from the parent's table to the program's lowest free number.
func (h *Handover) Adopt(fd int) (int, error) {
	defer h.parent.Close(fd) //nolint:errcheck // It was never used.
	return With(h.parent, fd, h.files.Add)
}

// Withhold keeps from the program each descriptor that is not wanted.
func (h *Handover) Withhold(isWanted func(fd int) bool) {
	for _, fd := range h.files.descriptors(func(fd int, s slot) bool { return s.inheritable && !isWanted(fd) }) {
		_ = h.files.SetInheritable(fd, false) // it is open
	}
}

// Arrange returns the real descriptor for each of the program's numbers. They are valid until Close.
func (h *Handover) Arrange(t *ceval.Thread) (map[int]int, error) {
	fds := map[int]int{}
	for _, fd := range h.files.descriptors(func(_ int, s slot) bool { return s.inheritable }) {
		real, err := h.Real(t, fd)
		if err != nil {
			return nil, err
		}
		fds[fd] = real
	}
	return fds, nil
}

// Real returns the real descriptor for one of the program's numbers. It is valid until Close.
func (h *Handover) Real(t *ceval.Thread, fd int) (int, error) {
	return With(&h.files, fd, func(f File) (real int, err error) {
		real, ok := h.real[f]
		if ok {
			return real, nil
		}
		if own, ok := AsOSFile(f); ok && !own.Lent() {
			real = own.FD // closing a duplicate would release the process's locks on the file
		} else if real, err = h.standIn(t, f, fd); err != nil {
			return -1, err
		} else {
			h.made = append(h.made, real)
		}
		h.real[Retain(f)] = real
		return real, nil
	})
}

// standIn makes a real descriptor that acts as f does, at the program's number fd.
func (h *Handover) standIn(t *ceval.Thread, f File, fd int) (int, error) {
	if stream := h.parent.streamOf(f); stream >= 0 {
		h.parent.FlushConsole(t)
		if l := h.parent.consoleOf(t.Caller()).lanes[stream]; l != nil && l.lent == nil {
			return h.pipeToLane(l, h.parent.forwarder(t.Caller(), stream))
		} else if l == nil {
			f = new(NullFile)
		}
	}
	if lent, ok := AsOSFile(f); ok {
		return lent.Call(Duplicate)
	}
	switch f := f.(type) {
	case Virtual:
		// The program can only read or only write, so a file that is open for both goes by its number.
		if Allows(f, syscall.O_WRONLY) && (fd == syscall.Stdout || fd == syscall.Stderr || !Allows(f, syscall.O_RDONLY)) {
			Retain(f)
			return h.pipeTo(writerFunc(f.WriteNow), func() { _ = Release(f) })
		}
		return spool(t, f)
	case *readerFile:
		if h.Feeds {
			return h.pipeFrom(f)
		}
	case *NullFile:
	default:
		return spool(t, f)
	}
	return syscall.Open(os.DevNull, syscall.O_RDWR|syscall.O_CLOEXEC, 0)
}

// spool reads the rest of f into a file that has no name. Unlike a pipe it can seek, and a failure is reported.
func spool(t *ceval.Thread, f File) (int, error) {
	copied, err := os.CreateTemp("", "subpy")
	if err != nil {
		return -1, oscall.Errno(err)
	}
	defer copied.Close()
	fd, err := syscall.Open(copied.Name(), syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	_ = os.Remove(copied.Name())
	if err != nil {
		return -1, err
	}
	for buffer, n := make([]byte, streamBuffer), 0; err == nil; {
		if n, err = f.Read(t, buffer); n == 0 && err == nil {
			return fd, nil
		}
		if err == nil {
			t.Blocking(func() { _, err = copied.Write(buffer[:n]) })
			err = cmp.Or(oscall.Errno(err), t.Err())
		}
	}
	_ = syscall.Close(fd)
	return -1, err
}

// pipeToLane gives streams that share a writer one pipe, which keeps their order.
func (h *Handover) pipeToLane(l *lane, w io.Writer) (int, error) {
	if l == h.lane {
		return Duplicate(h.lanePipe)
	}
	fd, err := h.pipeTo(w, func() {})
	if err == nil {
		h.lane, h.lanePipe = l, fd
	}
	return fd, err
}

// pipeTo returns the writing end of a pipe that empties into w. It calls done when it has no more use for w.
func (h *Handover) pipeTo(w io.Writer, done func()) (int, error) {
	fds, err := pipe()
	if err != nil {
		done()
		return -1, err
	}
	_ = syscall.SetNonblock(fds[0], true) // so that closing it ends a Read
	r, drained := os.NewFile(uintptr(fds[0]), "output"), make(oscall.Latch)
	h.drained = append(h.drained, drained)
	h.parent.Relay(func() {
		defer close(drained)
		defer done()
		_, _ = io.Copy(w, r) // after a failure the child sees a broken pipe
	}, r)
	return fds[1], nil
}

// Started says that the program has its descriptors. The result must be called when the program has ended.
func (h *Handover) Started() (ended func()) {
	drained, feeders := h.drained, h.feeders
	h.feeders = nil
	for _, f := range feeders {
		f.start(h.parent)
	}
	return func() {
		for _, f := range feeders {
			f.stop()
		}
		// A child's last words come before whatever its parent says next, unless a grandchild keeps the pipe open.
		for _, latch := range drained {
			select {
			case <-latch:
			case <-time.After(relayGrace):
			}
		}
	}
}

// Close releases the program's table and the real descriptors.
func (h *Handover) Close() {
	for _, fd := range h.made {
		_ = syscall.Close(fd)
	}
	for _, f := range h.feeders {
		f.close()
	}
	for f := range h.real {
		_ = Release(f) // whoever closed its last descriptor has had an answer
	}
	h.files.CloseAll()
}

// Inheritable returns the process's own descriptors that a program would get unless they were closed.
func Inheritable() []int { return inheritedDescriptors() }

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
