package gateway

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// The spools of a site may hold this many bytes in all, or this many of the largest bodies if that is more.
const (
	maxSpooledBytes  = 512 << 20
	maxSpooledBodies = 16
)

// ErrSpoolsFull is the error for a body that there is no room to read ahead.
var ErrSpoolsFull = errors.New("too many request bodies are being held")

// A spool holds a body that is read ahead: its start in memory, and any more in a file that has no name.
// Only close may be called while fill runs.
type spool struct {
	site  *Site
	head  []byte
	fault error // a failure of the spool's own, which is not the client's doing

	mu       sync.Mutex // guards the rest
	file     *os.File
	memory   []byte // in place of the file, on a machine with no folder for temporary files
	size     int64  // of either
	isClosed bool
}

func (s *spool) fill(body io.Reader, expected int64) error {
	head := bytes.NewBuffer(make([]byte, 0, max(expected, 0)+bytes.MinRead))
	_, err := io.CopyN(head, body, maxPrefetch+1)
	s.head = head.Bytes()
	switch err {
	case io.EOF:
		return nil
	case nil:
		_, err = io.Copy(s, body)
	}
	return err
}

// Write adds to what follows the head.
func (s *spool) Write(p []byte) (int, error) {
	if s.fault = s.add(p); s.fault != nil {
		return 0, s.fault
	}
	return len(p), nil
}

func (s *spool) add(p []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isClosed {
		return os.ErrClosed
	}
	if s.size == 0 {
		s.file = createUnnamed()
	}
	s.size += int64(len(p))
	if total := s.site.spooled.Add(int64(len(p))); total > maxSpooledBytes && total/maxSpooledBodies > s.site.MaxBody {
		return ErrSpoolsFull
	}
	if s.file == nil {
		s.memory = append(s.memory, p...)
	} else if _, err := s.file.Write(p); err != nil {
		return fmt.Errorf("storing the request's body: %w", err)
	}
	return nil
}

// createUnnamed returns nil if there is nowhere to make a file.
func createUnnamed() *os.File {
	file, err := os.CreateTemp("", "subpy-body-")
	if err != nil {
		return nil
	}
	_ = os.Remove(file.Name()) // it was just made
	return file
}

// rest returns what follows the head, or nil.
func (s *spool) rest() io.Reader {
	switch {
	case s.size == 0:
		return nil
	case s.file == nil:
		return bytes.NewReader(s.memory)
	}
	return io.NewSectionReader(s.file, 0, s.size)
}

func (s *spool) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isClosed = true
	if s.site.spooled.Add(-s.size); s.file != nil {
		_ = s.file.Close() // nothing in it is wanted
	}
}
