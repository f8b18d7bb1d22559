package descriptor

import (
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/subpy/subpy/internal/host/oscall"
)

// A Handover makes real descriptors for another program out of those of a table.
type Handover struct {
	table   *Table
	real    map[File]int
	drained []oscall.Latch // set when the program's output has reached its writer
}

// Handover starts a handover, which the caller must close.
func (tb *Table) Handover() *Handover { return &Handover{table: tb} }

// Arrange returns the real descriptor for each of the program's numbers. Chosen maps those numbers
// to the table's. Where it is silent the program gets the inheritable descriptors: all of them, or
// with closeOthers only 0 to 2.
func (h *Handover) Arrange(chosen map[int]int, closeOthers bool) ([]uintptr, error) {
	sources := map[int]int{}
	for _, fd := range h.table.descriptors(func(fd int, s slot) bool {
		return s.inheritable && (fd <= syscall.Stderr || !closeOthers)
	}) {
		sources[fd] = fd
	}
	for child, fd := range chosen {
		if child < 0 || child >= h.table.limit {
			return nil, syscall.EBADF
		}
		sources[child] = fd
	}
	const closed = ^uintptr(0)
	fds := []uintptr{closed, closed, closed}
	h.real = map[File]int{}
	for child, fd := range sources {
		real, err := With(h.table, fd, h.realDescriptor)
		if err != nil {
			return nil, err
		}
		fds = append(fds, slices.Repeat([]uintptr{closed}, max(child+1-len(fds), 0))...)
		fds[child] = uintptr(real)
	}
	return fds, nil
}

func (h *Handover) realDescriptor(f File) (fd int, err error) {
	if fd, ok := h.real[f]; ok {
		return fd, nil
	}
	if real, ok := AsOSFile(f); ok {
		fd, err = real.Call(Duplicate)
	} else if w, ok := f.(*writerFile); ok {
		fd, err = h.pipeTo(writerFunc(w.forward))
	} else {
		// A child cannot share the position of a Go reader, and might take input meant for the script.
		fd, err = syscall.Open(os.DevNull, syscall.O_RDWR|syscall.O_CLOEXEC, 0)
	}
	if err == nil {
		h.real[f] = fd
	}
	return fd, err
}

// pipeTo returns the writing end of a pipe that empties into w.
func (h *Handover) pipeTo(w io.Writer) (int, error) {
	fds, err := pipe()
	if err != nil {
		return -1, err
	}
	_ = syscall.SetNonblock(fds[0], true) // so that closing it ends a Read
	r, drained := os.NewFile(uintptr(fds[0]), "output"), make(oscall.Latch)
	h.drained = append(h.drained, drained)
	h.table.Relay(func() {
		defer close(drained)
		_, _ = io.Copy(w, r) // after a failure the child sees a broken pipe
	}, r)
	return fds[1], nil
}

// Close closes the real descriptors. Call it once the program has them, or has failed to start.
func (h *Handover) Close() {
	for _, fd := range h.real {
		_ = syscall.Close(fd)
	}
}

// AwaitOutput lets a child's last words come before whatever its parent says next.
// It does not insist, since a grandchild may be keeping the pipe open.
func (h *Handover) AwaitOutput() {
	for _, drained := range h.drained {
		select {
		case <-drained:
		case <-time.After(relayGrace):
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
