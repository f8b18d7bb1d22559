package descriptor

import (
	"io"
	"os"
	"reflect"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// SetStdio puts Go streams behind descriptors 0 to 2 of a new table. Nil acts as the null device.
// If maxOutput is set, it bounds the bytes that reach stdout and stderr between calls of [Table.RenewOutput].
func (tb *Table) SetStdio(stdin io.Reader, stdout, stderr io.Writer, maxOutput int64) {
	tb.output.limit = maxOutput
	in, out := stdioFile(stdin, newReaderFile), tb.outputFile(stdout)
	errs := out
	// One writer must not be called from two goroutines at once, so it gets one file.
	if !reflect.ValueOf(stdout).Comparable() || stdout != stderr {
		errs = tb.outputFile(stderr)
	}
	tb.slots = make([]slot, 3)
	for fd, f := range [...]File{in, out, errs} {
		tb.put(fd, f, true)
	}
}

func (tb *Table) outputFile(w io.Writer) File {
	wrap := func(w io.Writer) File { return newWriterFile(w, &tb.output) }
	if w != nil && tb.output.limit > 0 {
		return wrap(w)
	}
	return stdioFile(w, wrap)
}

func stdioFile[Stream any](stream Stream, wrap func(Stream) File) File {
	switch s := any(stream).(type) {
	case nil:
		return new(NullFile)
	case *os.File:
		return borrow(s)
	}
	return wrap(stream)
}

// AdoptInherited fills a new table with the descriptors that the process inherited, under their own numbers.
func (tb *Table) AdoptInherited() {
	for _, fd := range inheritedDescriptors() {
		f := &OSFile{FD: fd, Unconfined: true, Mutable: true}
		status, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0) // it was open a moment ago
		f.Nonblocking.Store(status&unix.O_NONBLOCK != 0)
		tb.put(fd, f, true)
		if fd > syscall.Stderr {
			unix.CloseOnExec(fd) // from now on the table says what children get
		}
	}
}

// inheritedDescriptors tells them from Go's own, which are all closed on exec.
func inheritedDescriptors() []int {
	fds := []int{syscall.Stdin, syscall.Stdout, syscall.Stderr} // Go opens any that are missing
	entries, _ := os.ReadDir("/dev/fd")                         // without it there are no others to find
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > syscall.Stderr && err == nil && flags&unix.FD_CLOEXEC == 0 {
			fds = append(fds, fd)
		}
	}
	return fds
}
