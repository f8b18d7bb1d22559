package filesys

import (
	"io"
	"io/fs"
	"math"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

const (
	// A reader may return nothing. After eagerReads of those in a row the next ones wait a millisecond
	// each, and after maxEmptyReads it has failed.
	eagerReads    = 1000
	maxEmptyReads = 2 * eagerReads

	// closePatience is how long closing waits for the file's Close, which nothing can interrupt.
	closePatience = 25 * time.Millisecond
)

// An fsStream reads any part of a file of an fs.FS, although an fs.File promises only to read on.
// To go back in such a file, or to go on after an error, it opens the file again.
type fsStream struct {
	volume *fsVolume
	name   string
	info   inode.Stat
	closed atomic.Bool

	mu      sync.Mutex // an fs.File need not be safe for concurrent use
	file    fs.File    // nil if it must be opened again
	reader  io.Reader  // of file, from offset on
	offset  int64
	failure error // what follows the data before offset; a reader need not say it twice
	size    int64 // -1 until measured, since Stat may not know it
}

func (s *fsStream) open() error {
	for int(s.volume.lateCloses.Load()) >= s.volume.maxFiles { // or closed files would escape the limit
		time.Sleep(oscall.RetryInterval)
	}
	f, err := s.volume.fsys.Open(s.name)
	if err != nil {
		return fsErrno(err)
	}
	s.file, s.reader, s.offset, s.failure = f, f, 0, nil
	return nil
}

// reopen fails if the name now stands for other contents, which must not be joined to the old.
func (s *fsStream) reopen() error {
	_ = s.closeFile() // it has been read as far as it is wanted
	if s.closed.Load() {
		return syscall.EBADF
	}
	now, err := s.volume.find(s.name)
	if err != nil {
		return err
	}
	changed := now.Size != s.info.Size
	if !changed && !now.Mtime.Equal(s.info.Mtime) {
		again, err := s.volume.find(s.name)
		changed = err != nil || again.Mtime.Equal(now.Mtime) // some file systems always give the present time
	}
	if changed {
		return syscall.ESTALE
	}
	return s.open()
}

// readAt fills p, unless the file ends or fails first. A failure after some data is left for the next call.
func (s *fsStream) readAt(p []byte, offset int64) (n int, err error) {
	if len(p) == 0 {
		return 0, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for err = s.moveTo(offset); err == nil && n < len(p); {
		var more int
		more, err = s.read(p[n:])
		n += more
	}
	if n > 0 || err == io.EOF {
		return n, nil
	}
	_ = s.closeFile() // the failure says more
	return 0, err
}

// read returns some data, or else io.EOF or an error number.
func (s *fsStream) read(p []byte) (int, error) {
	for empty := 0; s.failure == nil; empty++ {
		if s.closed.Load() {
			return 0, syscall.EBADF
		}
		n, err := s.reader.Read(p)
		if n < 0 || n > len(p) || n == 0 && err == nil && empty == maxEmptyReads {
			n, err = 0, syscall.EIO
		}
		if s.offset += int64(n); err != io.EOF {
			s.failure = fsErrno(err)
		}
		switch {
		case n > 0:
			return n, nil
		case err == io.EOF:
			return 0, err
		case empty >= eagerReads:
			time.Sleep(time.Millisecond)
		}
	}
	return 0, s.failure
}

// moveTo returns io.EOF if the file ends before offset.
func (s *fsStream) moveTo(offset int64) error {
	if s.file == nil || s.failure != nil && offset != s.offset {
		if err := s.reopen(); err != nil {
			return err
		}
	}
	if offset == s.offset {
		return nil
	}
	lost := offset < s.offset
	if seeker, ok := s.file.(io.Seeker); ok {
		if reached, err := seeker.Seek(offset, io.SeekStart); err == nil && reached == offset {
			s.offset = offset
			return nil
		}
		lost = true // some refuse to go past the end, and wrappers may refuse everything
	} else if random, ok := s.file.(io.ReaderAt); ok && offset <= s.info.Size {
		s.reader, s.offset = io.NewSectionReader(random, offset, math.MaxInt64-offset), offset
		return nil
	}
	if lost {
		if err := s.reopen(); err != nil {
			return err
		}
	}
	return s.skipTo(offset)
}

func (s *fsStream) skipTo(offset int64) error {
	scratch := make([]byte, min(offset-s.offset, 32<<10))
	for s.offset < offset {
		if _, err := s.read(scratch[:min(offset-s.offset, int64(len(scratch)))]); err != nil {
			return err
		}
	}
	return nil
}

// measure returns the size of the file.
func (s *fsStream) measure() (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seeker, ok := s.file.(io.Seeker); ok && s.failure == nil {
		if size, err := seeker.Seek(0, io.SeekEnd); err == nil && size >= 0 {
			s.offset = size
			return size, nil
		}
		_ = s.closeFile() // its position is lost
	}
	if s.size < 0 {
		err := s.reopen()
		if err == nil {
			err = s.skipTo(math.MaxInt64)
		}
		if err != io.EOF {
			return 0, err
		}
		s.size = s.offset
	}
	return s.size, nil
}

func (s *fsStream) closeFile() error {
	f := s.file
	if s.file, s.reader = nil, nil; f == nil {
		return nil
	}
	return fsErrno(oscall.Guard(f.Close))
}

// close does not wait for a stalled read, nor long for a stalled Close. The file is closed once they return.
func (s *fsStream) close() error {
	s.closed.Store(true)
	idle := s.mu.TryLock()
	if idle && !s.volume.canStall {
		defer s.mu.Unlock()
		return s.closeFile()
	}
	var err error
	done := make(oscall.Latch)
	others := s.volume.lateCloses.Add(1) - 1
	go func() {
		defer close(done)
		defer s.volume.lateCloses.Add(-1)
		if !idle {
			s.mu.Lock()
		}
		defer s.mu.Unlock()
		err = s.closeFile()
	}()
	const fewOthers = 4 // with more, the file system has stalled, and each wait would only add to the last
	if idle && others <= fewOthers && done.Await(closePatience) {
		return err
	}
	return nil
}
