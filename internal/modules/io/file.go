package io

import (
	"fmt"
	"syscall"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/modules/warnings"
)

//py:type _io.FileIO base=rawIOBaseType subclassable
//py:doc An unbuffered stream over a file descriptor.
type fileIO struct {
	ioBase
	fd        int
	isOpen    bool
	mode      fileMode
	ownsFD    bool `py:"closefd"`
	blockSize int  `py:"_blksize"`
	regular   bool `copy:"reset"` // so it is no terminal
	// isConsole marks an embedded interpreter's stdout and stderr. The layers above keep nothing back, since they
	// could neither order the two streams nor tell one call's output from another's.
	isConsole bool

	takenBeforeFailure int // bytes of a buffer's write that failed
}

// A fileMode is the part of a mode string that concerns the file.
type fileMode struct {
	action byte // one of r w x a
	update bool // +
}

func (m fileMode) reads() bool  { return m.action == 'r' || m.update }
func (m fileMode) writes() bool { return m.action != 'r' && m.action != 0 || m.update }

func (m fileMode) String() string {
	switch {
	case m.update && m.action == 'w':
		return "rb+"
	case m.update:
		return string(m.action) + "b+"
	case m.action == 0:
		return "wb"
	}
	return string(m.action) + "b"
}

func (m fileMode) flags() int {
	flags := syscall.O_CLOEXEC
	switch m.action {
	case 'w':
		flags |= syscall.O_CREAT | syscall.O_TRUNC
	case 'x':
		flags |= syscall.O_CREAT | syscall.O_EXCL
	case 'a':
		flags |= syscall.O_CREAT | syscall.O_APPEND
	}
	switch {
	case m.update:
		return flags | syscall.O_RDWR
	case m.writes():
		return flags | syscall.O_WRONLY
	}
	return flags | syscall.O_RDONLY
}

func parseFileMode(t *object.Thread, text string) (m fileMode, err error) {
	valid := true
	for _, c := range []byte(text) {
		switch c {
		case 'r', 'w', 'x', 'a':
			m.action, valid = c, valid && m.action == 0
		case '+':
			m.update, valid = true, valid && !m.update
		case 'b':
		default:
			return m, t.ValueErrorf("invalid mode: %s", text)
		}
	}
	if !valid || m.action == 0 {
		return m, t.ValueErrorf("Must have exactly one of create/read/write/append mode and at most one plus")
	}
	return m, nil
}

//py:init (file, mode='r', closefd=True, opener=None)
func (f *fileIO) init(t *object.Thread, file object.Value, mode string, closeFD bool, opener object.Value) (err error) {
	if err := f.closeFD(t); err != nil {
		return err
	}
	fd, path, err := identifyFile(t, file)
	if err != nil {
		return err
	}
	if f.mode, err = parseFileMode(t, mode); err != nil {
		return err
	}
	if err := t.Audit("open", file, t.Text(mode), object.Int(f.mode.flags())); err != nil {
		return err
	}
	opened := fd < 0
	if opened && !closeFD {
		return t.ValueErrorf("Cannot use closefd=False with file name")
	} else if opened {
		if fd, err = openPath(t, file, path, f.mode.flags(), opener); err != nil {
			return err
		}
	}
	f.fd, f.isOpen, f.closed, f.ownsFD = fd, true, false, closeFD
	if err := f.inspect(t, file); err != nil {
		f.ownsFD = opened
		return finally(t, err, func() error { return f.closeFD(t) })
	}
	t.Track(f.Value())
	if isStandard := fd <= 2 && !closeFD; !isStandard && f.mode.writes() {
		f.watch(t, object.Writes)
	} else if closeFD {
		f.watch(t, object.HoldsDescriptor)
	}
	return nil
}

// identifyFile returns the descriptor that file is, or else -1 and its path.
func identifyFile(t *object.Thread, file object.Value) (fd int, path string, err error) {
	if file.IsBool() {
		if err := t.Warn(object.RuntimeWarning, "bool is used as a file descriptor"); err != nil {
			return 0, "", err
		}
	}
	if file.HasIndex() {
		if n, err := t.ToInt32(file); err == nil && n < 0 {
			return 0, "", t.ValueErrorf("negative file descriptor")
		} else if err == nil {
			return int(n), "", nil
		}
	}
	path, err = t.FSEncode(file)
	return -1, path, err
}

func openPath(t *object.Thread, file object.Value, path string, flags int, opener object.Value) (int, error) {
	h := t.Interp.Host
	if opener.IsNone() {
		collector.BeforeObserving(t)
		return collector.NewDescriptor(t, func() (int, error) { return h.Files.Open(t.Sched, filesys.At(path), flags, 0o666) }, file)
	}
	result, err := t.Call(opener, file, object.Int(flags))
	if err != nil {
		return 0, err
	}
	if !result.IsInt() {
		return 0, t.TypeErrorf("expected integer from opener")
	}
	fd, err := t.ToInt32(result)
	if err != nil {
		return 0, err
	}
	if fd < 0 {
		return 0, t.ValueErrorf("opener returned %d", fd)
	}
	return int(fd), t.OSErrorOr(h.Descriptors.SetInheritable(int(fd), false))
}

func (f *fileIO) stat(t *object.Thread) (st inode.Stat, err error) {
	h, fd := t.Interp.Host, f.fd
	t.Sched.Blocking(func() { st, err = h.Descriptors.Fstat(fd) })
	return st, err
}

// inspect finishes opening.
func (f *fileIO) inspect(t *object.Thread, name object.Value) error {
	st, err := f.stat(t)
	switch {
	case err == syscall.EBADF:
		return t.OSError(err)
	case st.IsDir():
		return t.OSError(syscall.EISDIR, name)
	}
	if f.regular, f.blockSize = st.IsRegular(), int(st.BlockSize); f.blockSize <= 1 {
		f.blockSize = defaultBufferSize
	}
	if err := t.SetAttr(f.Value(), names.name, name); err != nil || f.mode.action != 'a' {
		return err
	}
	if _, err := t.Interp.Host.Descriptors.Seek(t.Sched, f.fd, 0, seekEnd); err != syscall.ESPIPE {
		return t.OSErrorOr(err)
	}
	return nil
}

func (f *fileIO) closeFD(t *object.Thread) (err error) {
	if !f.isOpen {
		return nil
	}
	if f.isOpen = false; f.ownsFD {
		h, fd := t.Interp.Host, f.fd
		t.Sched.Blocking(func() { err = h.Descriptors.Close(fd) })
	}
	return t.OSErrorOr(err)
}

//py:method close()
//py:doc Flush and close the stream. Closing it again does nothing.
func (f *fileIO) close(t *object.Thread) error {
	return finally(t, f.flushAndClose(t), func() error {
		f.warnIfDropped(t, f.Value())
		f.retire(t)
		return f.closeFD(t)
	})
}

//py:method _dealloc_warn(object, /)
func (f *fileIO) warnUnclosed(t *object.Thread, source object.Value) {
	if !f.isOpen || !f.ownsFD || warnings.IsIgnored(t, object.ResourceWarning) {
		return
	}
	message, err := t.Sprintf("unclosed file %s", source)
	if err == nil {
		_, err = t.CallImported("_warnings", names.warn, t.Text(message), object.ResourceWarning.Value(), object.Int(1), source)
	}
	if object.Matches(err, object.Warning) {
		t.Unraisable(err, "Exception ignored while finalizing file", f.Value())
	}
}

func (f *fileIO) check(t *object.Thread) error {
	if !f.isOpen {
		return t.ValueErrorf("I/O operation on closed file")
	}
	return nil
}

func (f *fileIO) checkFor(t *object.Thread, allowed bool, use string) error {
	if err := f.check(t); err != nil || allowed {
		return err
	}
	return unsupported(t, "File not open for "+use)
}

//py:getter closed
func (f *fileIO) getClosed() bool { return !f.isOpen }

//py:getter mode
func (f *fileIO) getMode() string { return f.mode.String() }

//py:method fileno()
//py:doc Return the underlying file descriptor.
func (f *fileIO) fileno(t *object.Thread) (int, error) { return f.fd, f.check(t) }

//py:method readable()
//py:doc Say whether the stream can be read.
func (f *fileIO) readable(t *object.Thread) (bool, error) { return f.mode.reads(), f.check(t) }

//py:method writable()
//py:doc Say whether the stream can be written.
func (f *fileIO) writable(t *object.Thread) (bool, error) { return f.mode.writes(), f.check(t) }

//py:method seekable()
//py:doc Say whether the stream's position can be changed.
func (f *fileIO) seekable(t *object.Thread) (bool, error) {
	if err := f.check(t); err != nil {
		return false, err
	}
	_, err := t.Interp.Host.Descriptors.Seek(t.Sched, f.fd, 0, seekCurrent)
	return err == nil, nil
}

//py:method isatty()
//py:method _isatty_open_only()
func (f *fileIO) isTerminal(t *object.Thread) (bool, error) {
	return f.isOpen && !f.regular && t.Interp.Host.Terminals.IsTerminal(f.fd), f.check(t)
}

// wouldBlock is the count of a transfer that a non-blocking stream could not start. Python has None for it.
const wouldBlock = -1

func countOrNone(n int, err error) (object.Value, error) {
	if n == wouldBlock {
		return object.None, err
	}
	return object.Int(n), err
}

func transferred(t *object.Thread, n int, err error) (int, error) {
	if err == syscall.EAGAIN {
		return wouldBlock, nil
	}
	return n, t.OSErrorOr(err)
}

func (f *fileIO) readSome(t *object.Thread, space []byte) (int, error) {
	if err := f.checkFor(t, f.mode.reads(), "reading"); err != nil {
		return 0, err
	}
	collector.FlushDropped(t)
	n, err := t.Interp.Host.Descriptors.Read(t.Sched, f.fd, space)
	return transferred(t, n, err)
}

//py:method readinto(buffer, /)
//py:doc Read into a writable buffer, and return the number of bytes.
func (f *fileIO) readInto(t *object.Thread, space object.Writable) (object.Value, error) {
	return countOrNone(f.readSome(t, space))
}

//py:method write(b, /)
//py:doc Write the argument, and return how much of it was taken.
func (f *fileIO) write(t *object.Thread, data []byte) (object.Value, error) {
	if err := f.checkFor(t, f.mode.writes(), "writing"); err != nil {
		return object.Null, err
	}
	if f.regular {
		collector.FlushDropped(t)
	}
	var n int
	err := collector.RetryIfFull(t, func() (err error) {
		n, err = t.Interp.Host.Descriptors.Write(t.Sched, f.fd, data)
		return err
	})
	if err != nil && t.Writing > 0 {
		f.takenBeforeFailure = n
	}
	return countOrNone(transferred(t, n, err))
}

// print writes to a console, which holds back an unfinished line itself.
func (f *fileIO) print(t *object.Thread, data string) error {
	return t.OSErrorOr(t.Interp.Host.Descriptors.Print(t.Sched, f.fd, data))
}

func (f *fileIO) isOpenConsole() bool { return f != nil && f.isConsole && f.isOpen }

// remaining returns how many bytes the file seems to have left, which is 0 if there is no telling.
func (f *fileIO) remaining(t *object.Thread) int {
	st, err := f.stat(t)
	if err != nil || !st.IsRegular() {
		return 0
	}
	position, _ := t.Interp.Host.Descriptors.Seek(t.Sched, f.fd, 0, seekCurrent) // it is only an estimate
	return int(max(st.Size-position, 0))
}

// largeRead is the most that a read allocates without evidence that there is so much to read.
const largeRead = 1 << 20

//py:method read(size=-1, /)
//py:doc Read at most size characters or bytes, or all that remain if size is negative.
func (f *fileIO) read(t *object.Thread, size limit) (object.Value, error) {
	if err := f.checkFor(t, f.mode.reads(), "reading"); err != nil {
		return object.Null, err
	}
	if size < 0 {
		return f.readAll(t)
	}
	if size > largeRead {
		size = min(size, limit(max(f.remaining(t), largeRead)))
	}
	space, err := t.GrowBytes(nil, int(size))
	if err != nil {
		return object.Null, err
	}
	n, err := f.readSome(t, space[:size])
	if err != nil || n == wouldBlock {
		return object.None, err
	}
	return t.AdoptBytes(space[:n]).Value(), nil
}

//py:method readall()
//py:doc Read until the end of the stream.
func (f *fileIO) readAll(t *object.Thread) (object.Value, error) {
	if err := f.check(t); err != nil {
		return object.Null, err
	}
	const leastRoom = 512
	all, err := t.GrowBytes(nil, max(f.remaining(t)+1, leastRoom))
	for err == nil {
		var n int
		switch n, err = f.readSome(t, all[len(all):cap(all)]); {
		case err != nil:
		case n == wouldBlock && len(all) == 0:
			return object.None, nil
		case n <= 0:
			return t.AdoptBytes(all).Value(), nil
		default:
			all, err = t.GrowBytes(all[:len(all)+n], 1)
		}
	}
	return object.Null, err
}

//py:method seek(pos, whence=0, /)
//py:doc Move to a position counted from the start (whence 0), the current position (1) or the end (2), and return it.
func (f *fileIO) seek(t *object.Thread, offset int64, whence int32) (int64, error) {
	if err := f.check(t); err != nil {
		return 0, err
	}
	if whence == seekEnd {
		collector.FlushDropped(t)
	}
	position, err := t.Interp.Host.Descriptors.Seek(t.Sched, f.fd, offset, int(whence))
	return position, t.OSErrorOr(err)
}

//py:method tell()
//py:doc Return the current position.
func (f *fileIO) tell(t *object.Thread) (int64, error) { return f.seek(t, 0, seekCurrent) }

//py:method truncate(size=None, /)
//py:doc Resize the stream, by default to the current position, and return the new size.
func (f *fileIO) truncate(t *object.Thread, position object.Value) (size int64, err error) {
	if position.IsNone() {
		size, err = f.tell(t)
	} else {
		size, err = t.ToInt64(position)
	}
	if err == nil {
		err = f.checkFor(t, f.mode.writes(), "writing")
	}
	if err != nil {
		return 0, err
	}
	h, fd := t.Interp.Host, f.fd
	t.Sched.Blocking(func() { err = h.Descriptors.Ftruncate(fd, size) })
	return size, t.OSErrorOr(err)
}

//py:slot Repr
func (f *fileIO) repr(t *object.Thread) (string, error) {
	if !f.isOpen {
		return "<" + f.Type().Name + " [closed]>", nil
	}
	tail, err := t.Sprintf(" mode='%s' closefd=%s", f.mode, object.Bool(f.ownsFD))
	if err != nil {
		return "", err
	}
	if name, err := t.LookupAttr(f.Value(), names.name); name.IsNull() && err == nil {
		tail = fmt.Sprintf(" fd=%d%s", f.fd, tail)
	}
	return describe(t, f.Value(), tail, names.name)
}
