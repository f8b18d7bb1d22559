package descriptor

import (
	"context"
	"io"
	"os"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
)

// stdio is what stands behind standard output and standard error, unless those are the process's own. It does not change.
type stdio struct {
	files   [2]File
	console console
}

// SetStdio puts Go streams behind descriptors 0 to 2 of a new table. Nil acts as the null device.
// If maxOutput is set, it bounds the bytes that reach stdout and stderr between calls of [Table.RenewOutput].
func (tb *Table) SetStdio(stdin io.Reader, stdout, stderr io.Writer, maxOutput int64) {
	tb.output.limit = maxOutput
	tb.slots = make([]slot, 3)
	tb.put(syscall.Stdin, inputFile(stdin), true)
	sinks := newSinks(stdout, stderr)
	for stream, s := range sinks {
		tb.stdio.files[stream] = tb.outputFile(stream, s)
		tb.put(syscall.Stdout+stream, tb.stdio.files[stream], true)
	}
	tb.stdio.console = newConsole(sinks)
}

func inputFile(r io.Reader) File {
	switch r := r.(type) {
	case nil:
		return new(NullFile)
	case *os.File:
		return borrow(r)
	}
	return newReaderFile(r)
}

func (tb *Table) outputFile(stream int, s *sink) File {
	if s == nil {
		return new(NullFile)
	}
	if f, ok := s.writer.(*os.File); ok && tb.output.limit == 0 {
		s.lent = borrow(f)
		return s.lent
	}
	return &writerFile{table: tb, stream: stream}
}

// HasConsole reports whether the table's standard streams came from SetStdio, so that [Table.Print] is the way to write to them.
func (tb *Table) HasConsole() bool { return tb.stdio.files[0] != nil }

// streamOf returns 0 if f is standard output, 1 if it is standard error, and otherwise -1.
func (tb *Table) streamOf(f File) int { return slices.Index(tb.stdio.files[:], f) }

// write is f.Write, but a file that is standard output or standard error leads to the console.
func (tb *Table) write(t *ceval.Thread, f File, p []byte) (int, error) {
	if stream := tb.streamOf(f); stream >= 0 {
		return tb.writeStream(t, stream, p)
	}
	return f.Write(t, p)
}

func (tb *Table) writeStream(t *ceval.Thread, stream int, p []byte) (int, error) {
	c := tb.consoleOf(t.Caller())
	if c.lanes[stream] == nil {
		return len(p), nil
	}
	return tb.output.within(p, func(p []byte) (int, error) { return c.write(t, stream, p) })
}

// forwarder returns a writer to a stream for a program that was started for caller.
func (tb *Table) forwarder(caller *ceval.Caller, stream int) writerFunc {
	return func(p []byte) (int, error) {
		if l := tb.consoleOf(caller).lanes[stream]; l != nil {
			return tb.output.within(p, l.forward)
		}
		return len(p), nil
	}
}

// Print writes all of text. If it goes to standard output or standard error, an unfinished line may wait for [Table.Flush].
func (tb *Table) Print(t *ceval.Thread, fd int, text string) error {
	return tb.Use(fd, func(f File) error {
		stream := tb.streamOf(f)
		if stream < 0 {
			return writeAll(t, f, []byte(text))
		}
		c := tb.consoleOf(t.Caller())
		if c.lanes[stream] == nil || text == "" {
			return nil
		}
		admitted := tb.output.admit(len(text))
		err := c.print(t, stream, text[:admitted])
		if err == nil && admitted < len(text) {
			return ErrOutputLimit
		}
		return err
	})
}

func writeAll(t *ceval.Thread, f File, p []byte) error {
	for len(p) > 0 {
		n, err := f.Write(t, p)
		if err != nil {
			return err
		}
		p = p[n:]
	}
	return nil
}

// Flush delivers what Print has left waiting for a descriptor.
func (tb *Table) Flush(t *ceval.Thread, fd int) error {
	stream, err := With(tb, fd, func(f File) (int, error) { return tb.streamOf(f), nil })
	if err != nil || stream < 0 {
		return nil //nolint:nilerr // Nothing waits for a descriptor that is closed.
	}
	return tb.flushLane(t, tb.consoleOf(t.Caller()).lanes[stream])
}

// FlushConsole delivers all that Print has left waiting, in any interpreter that shares the table, unless it is another call's.
// [Table.CatchOutputFailure] tells of a refusal.
func (tb *Table) FlushConsole(t *ceval.Thread) {
	for _, c := range [...]*console{tb.consoleOf(t.Caller()), &tb.stdio.console} {
		for _, l := range c.lanes {
			if l.hasNews() {
				_ = tb.flushLane(t, l)
			}
		}
	}
}

func (tb *Table) flushLane(t *ceval.Thread, l *lane) error {
	isNew := l.hasNews()
	err := l.flush(t)
	if isNew && isRefusal(err) {
		tb.output.failure.Store(new(err))
	}
	return err
}

// closeConsole delivers what a thread has printed since the last call, unless the writer blocks.
func (tb *Table) closeConsole() {
	if c := &tb.stdio.console; c.lanes[0].hasNews() || c.lanes[1].hasNews() {
		patience, cancel := context.WithTimeout(context.Background(), LingerGrace)
		defer cancel()
		c.close(patience)
	}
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
