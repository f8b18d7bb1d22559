package oscall

import (
	"io"
	"time"
)

// EmptyReads counts the reads in a row that gave neither data nor an error, which io.Reader allows.
type EmptyReads int

// Note takes the results of a Read. It pauses after a long run of empty ones, so that trying again does not fill a core.
func (count *EmptyReads) Note(n int, err error) {
	const withoutPause = 100
	switch {
	case n > 0 || err != nil:
		*count = 0
	case *count < withoutPause:
		*count++
	default:
		time.Sleep(RetryInterval)
	}
}

// WriteAll gives p to a writer of the embedding program's, even one that breaks its contract by taking less without an error.
func WriteAll(w io.Writer, p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		var n int
		if n, err = GuardTransfer(w.Write, p[written:]); n == 0 && err == nil {
			err = io.ErrShortWrite
		}
		written += n
	}
	return written, err
}
