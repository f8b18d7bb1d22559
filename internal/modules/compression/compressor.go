package compression

import (
	"bytes"
	"io"
	"slices"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/panics"
)

const (
	pieceSize    = 256 << 10
	pollInterval = 5 * time.Millisecond
)

// A Sink is a compressing writer and its output.
type Sink struct {
	Format *Format
	Writer io.WriteCloser // nil once the stream is finished
	Output *bytes.Buffer
	size   int
	busy   bool
	// reopen made Writer. It is nil once that has been used.
	reopen func(io.Writer) (io.WriteCloser, error)
}

// MidStream is why a compressor or decompressor that holds part of a stream cannot be in a template.
const MidStream = "in the middle of a compressed stream"

// Open makes the writer, which takes about size bytes. A template's copies may call open again, on any goroutine.
func (s *Sink) Open(t *object.Thread, format *Format, size int, open func(io.Writer) (io.WriteCloser, error)) error {
	if err := t.Reserve(size); err != nil {
		return err
	}
	t.Charge(size)
	s.Format, s.Output, s.size = format, new(bytes.Buffer), size
	writer, err := open(s.Output)
	if err != nil {
		return format.Complaint(t, err)
	}
	s.Writer, s.reopen = writer, open
	return nil
}

// Size is the memory that s holds.
func (s *Sink) Size() int {
	if s.Writer == nil {
		return 0
	}
	return s.size + s.Output.Cap()
}

// CheckIdle fails during a step, when a signal handler or another thread could call in.
func (s *Sink) CheckIdle(t *object.Thread) error {
	if s.busy {
		return reentered(t)
	}
	return nil
}

// Step runs an operation of the writer, which may compress a whole block. So it runs on another
// goroutine, which a thread that must stop abandons along with the stream.
func (s *Sink) Step(t *object.Thread, operation func() error) error {
	if err := s.CheckIdle(t); err != nil {
		return err
	}
	before, done := s.Output.Cap(), make(chan error, 1)
	writer, output, meter := s.Writer, s.Output, t.Turn.Meter()
	s.Writer, s.Output, s.busy, s.reopen = nil, new(bytes.Buffer), true, nil
	defer func() { s.busy = false }()
	go func() { done <- meter.Measure(func() error { return panics.Catch(operation) }) }()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-done:
			if panics.Resume(err) != nil {
				return s.Format.Complaint(t, err)
			}
			s.Writer, s.Output = writer, output
			t.Charge(output.Cap() - before)
			return t.Reserve(output.Cap())
		case <-ticker.C:
			if err := t.Sched.Poll(); err != nil {
				return err
			}
		}
	}
}

// Write compresses data.
func (s *Sink) Write(t *object.Thread, data []byte) error {
	writer := s.Writer
	for piece := range slices.Chunk(data, pieceSize) {
		piece = slices.Clone(piece) // an abandoned step goes on reading it
		if err := s.Step(t, func() error { _, err := writer.Write(piece); return err }); err != nil {
			return err
		}
		if err := t.Poll(); err != nil {
			return err
		}
	}
	return nil
}

// Take returns the output that is ready.
func (s *Sink) Take() []byte {
	output := s.Output.Bytes()
	*s.Output = bytes.Buffer{}
	return output
}

// Compressor is the base of the types that compress one stream.
//
//py:type _compressor
type Compressor struct {
	object.Header
	Sink Sink `walk:"more" copy:"more"`
}

func (c *Compressor) walkMore(w *object.Walker) { w.Charge(c.Sink.Size()) }

// A writer cannot be copied, but one that is unused can be made again.
func (c *Compressor) relinkMore(copier *object.Copier) {
	s := &c.Sink
	if s.Writer != nil && s.reopen == nil {
		copier.Refuse(MidStream)
	}
	if s.Writer, s.Output = nil, new(bytes.Buffer); s.reopen != nil && !copier.IsFreezing() {
		copier.Thread().Charge(s.size)
		s.Writer, _ = s.reopen(s.Output) // it worked for the original
	}
}

//py:method __reduce__()
func (c *Compressor) reduce(t *object.Thread) error { return refusePickling(t, c.Value()) }

//py:method compress(data, /)
//py:doc Compress data, and return the output that is ready.
func (c *Compressor) compress(t *object.Thread, data []byte) ([]byte, error) {
	if c.Sink.Writer == nil {
		return nil, t.ValueErrorf("Compressor has been flushed")
	}
	if err := c.Sink.Write(t, data); err != nil {
		return nil, err
	}
	return c.Sink.Take(), nil
}

//py:method flush()
//py:doc End the stream, and return the remaining output.
func (c *Compressor) flush(t *object.Thread) ([]byte, error) {
	if c.Sink.Writer == nil {
		return nil, t.ValueErrorf("Repeated call to flush()")
	}
	err := c.Sink.Step(t, c.Sink.Writer.Close)
	c.Sink.Writer = nil
	return c.Sink.Take(), err
}
