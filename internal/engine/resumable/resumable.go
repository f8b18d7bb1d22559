// Package resumable turns a decompressor that reads from an io.Reader into one that is handed its
// input in pieces. Go's decompressors cannot go on after short input, so a Decoder runs one as a
// coroutine, and suspends it in the middle of the read.
package resumable

import (
	"errors"
	"io"
	"runtime/debug"
	"slices"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

var (
	// ErrNeedInput means that a Decoder has used all of its input and has no output to give.
	ErrNeedInput = errors.New("more input is needed")
	// ErrClosed means that a Decoder was closed before the end of its stream.
	ErrClosed = errors.New("the decompressor is closed")
)

// StepSize bounds the input that one step uses, and the output that it makes.
const StepSize = 32 << 10

// A Decoder is one decompression in progress. From its first step it holds a goroutine, until
// the stream ends, fails or is closed. It is not safe for concurrent use.
type Decoder struct {
	// Open may be replaced before the first step.
	Open func(*Source) (io.Reader, error)

	source  Source
	running *running
	turn    *ceval.Turn
	resume  func() (struct{}, bool)
	stop    func()
	output  []byte // made and not yet taken
	err     error  // due after the output
}

// New returns a Decoder for the reader that open makes. Open runs in the first step, and may read.
// The object that owns it should close it in a finalizer.
func New(t *object.Thread, open func(*Source) (io.Reader, error)) *Decoder {
	return &Decoder{Open: open, running: runningKey.Get(t), turn: t.Turn}
}

// Step does a bounded amount of work, and returns up to limit bytes of output, which are valid until
// the next step, and the count of input bytes used. It keeps no reference to input. Once all output
// is taken, the error is io.EOF at the end of the stream, ErrNeedInput, or the reader's own.
// With a limit of 0 it shows whether the stream has more to give.
func (d *Decoder) Step(input []byte, limit int) (output []byte, used int, err error) {
	if len(d.output) == 0 && d.err == nil {
		if d.resume == nil {
			d.resume, d.stop = d.turn.Pull(d.run)
		}
		offered := min(len(input), StepSize)
		d.source.data = input[:offered]
		d.resume()
		used, d.source.data = offered-len(d.source.data), nil
		if len(d.output) == 0 && d.err == nil && used == len(input) {
			return nil, used, ErrNeedInput
		}
	}
	n := min(limit, len(d.output))
	if output, d.output = d.output[:n], d.output[n:]; len(d.output) > 0 {
		return output, used, nil
	}
	return output, used, d.err
}

// HasOutput reports whether output is waiting to be taken.
func (d *Decoder) HasOutput() bool { return len(d.output) > 0 }

// IsSuspended reports whether the coroutine has begun and not ended.
func (d *Decoder) IsSuspended() bool { return d.resume != nil && d.err == nil }

// Copied returns a template's copy of a decoder that is not suspended.
func (d *Decoder) Copied(c *object.Copier) *Decoder {
	twin := &Decoder{Open: d.Open, output: slices.Clone(d.output), err: d.err}
	if !c.IsFreezing() {
		c.Afterwards(func() { twin.running, twin.turn = runningKey.Get(c.Thread()), c.Thread().Turn })
	}
	return twin
}

// Close ends the coroutine.
func (d *Decoder) Close() {
	if d.stop != nil {
		d.stop()
	}
	d.output, d.err = nil, ErrClosed
}

func (d *Decoder) run(yield func(struct{}) bool) {
	debug.SetPanicOnFault(true) // the input can be a mapped file that has lost its pages
	d.running.add(d)
	defer delete(d.running.decoders, d)
	d.source.suspend = yield
	r, err := d.Open(&d.source)
	buffer := make([]byte, StepSize)
	for err == nil {
		var n int
		n, err = r.Read(buffer)
		if d.output = buffer[:n]; err == nil && n > 0 && !yield(struct{}{}) {
			break
		}
	}
	if closer, ok := r.(io.Closer); ok {
		_ = closer.Close() // it can only repeat err
	}
	d.err = err
}

// A Source is the input as the reader sees it. It is an io.ByteReader too, so that the reader has
// no need to take bytes from beyond the end of its stream.
type Source struct {
	data    []byte
	ended   bool
	suspend func(struct{}) bool
	claim   int
}

// wait suspends the coroutine until there is input, and reports false if there never will be.
func (s *Source) wait() bool {
	for len(s.data) == 0 && !s.ended {
		if !s.suspend(struct{}{}) {
			s.ended = true
		}
	}
	return len(s.data) > 0
}

// Read implements io.Reader.
func (s *Source) Read(p []byte) (int, error) {
	if len(p) > 0 && !s.wait() {
		return 0, io.EOF
	}
	n := copy(p, s.data)
	s.data = s.data[n:]
	return n, nil
}

// ReadByte implements io.ByteReader.
func (s *Source) ReadByte() (byte, error) {
	if len(s.data) == 0 && !s.wait() {
		return 0, io.EOF
	}
	c := s.data[0]
	s.data = s.data[1:]
	return c, nil
}

// Arrived returns the input that can be read without waiting. It is valid until the reader returns or waits.
func (s *Source) Arrived() []byte { return s.data }

// Skip passes over some of what has arrived.
func (s *Source) Skip(n int) { s.data = s.data[n:] }

// Claim announces an allocation whose size the stream chose, and ends the step. The Decoder's owner
// agrees by taking another step, or refuses by closing it.
func (s *Source) Claim(bytes int) error {
	if s.claim = bytes; !s.suspend(struct{}{}) {
		return ErrClosed
	}
	return nil
}

// TakeClaim returns the size that the last step passed to Source.Claim, or 0.
func (d *Decoder) TakeClaim() (bytes int) {
	bytes, d.source.claim = d.source.claim, 0
	return bytes
}
