package zlib

import (
	"bytes"
	"time"

	"github.com/klauspost/compress/flate"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/panics"
)

// A writer compresses a whole window at once, however small the pieces that it is given.
// From slowLevel up, and with more than slowInput bytes to search, that can take most of a second.
const (
	slowLevel    = 8
	slowInput    = 4 << 10
	pollInterval = 5 * time.Millisecond
)

func (c *compressor) isSlow() bool { return c.level >= slowLevel && c.written > slowInput }

// step calls f on the writer. If that may be slow it does so on another goroutine, which a thread
// that must stop abandons along with the stream.
func (c *compressor) step(t *object.Thread, f func(*flate.Writer) error) error {
	writer := c.writer
	if !c.isSlow() {
		return f(writer)
	}
	done, meter := make(chan error, 1), t.Turn.Meter()
	go func() {
		done <- panics.Catch(func() error { return meter.Measure(func() error { return f(writer) }) })
	}()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-done:
			return panics.Resume(err)
		case <-ticker.C:
			if err := t.Sched.Poll(); err != nil {
				c.writer, c.output, c.history = nil, new(bytes.Buffer), nil
				return err
			}
		}
	}
}
