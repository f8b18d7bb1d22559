// Package compression is what the modules _bz2, _lzma and _zstd share.
package compression

import (
	"errors"
	"io"
	"math"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/resumable"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// A Format describes one kind of compressed stream.
type Format struct {
	// Complaint is the exception for a reader's or a writer's error.
	Complaint func(*object.Thread, error) error
	// AtEnd is the message for input that is offered after the end of the stream.
	AtEnd string
}

// Decompressor is the base of the types that decompress one stream.
//
//py:type _decompressor
type Decompressor struct {
	object.Header
	format     *Format            `walk:"shared" copy:"shared"`
	decoder    *resumable.Decoder `walk:"more" copy:"more"`
	claimed    int                // the memory that the reader holds
	input      []byte
	busy       bool          // a signal handler could call in again
	eof        bool          `py:"eof"`
	needsInput bool          `py:"needs_input"`
	unused     *object.Bytes `py:"unused_data"`
}

func (d *Decompressor) walkMore(w *object.Walker) {
	if d.decoder != nil {
		w.Charge(d.claimed)
	}
}

func (d *Decompressor) relinkMore(c *object.Copier) {
	if d.decoder.IsSuspended() {
		c.Refuse(MidStream)
	}
	d.decoder = d.decoder.Copied(c)
}

// Redirect gives a template's copy an open function of its own, for a format whose function has state.
func (d *Decompressor) Redirect(open func(*resumable.Source) (io.Reader, error)) {
	d.decoder.Open = open
}

// Start readies d. The reader must claim its memory from the source, and stop at the end of one stream.
// A template's copies share open.
func (d *Decompressor) Start(t *object.Thread, format *Format, open func(*resumable.Source) (io.Reader, error)) {
	d.format, d.decoder, d.unused, d.needsInput = format, resumable.New(t, open), t.NewBytes(""), true
}

//py:slot Finalize
func (d *Decompressor) finalize(*object.Thread) error {
	if !d.busy {
		d.decoder.Close()
	}
	return nil
}

//py:method __reduce__()
func (d *Decompressor) reduce(t *object.Thread) error { return refusePickling(t, d.Value()) }

func refusePickling(t *object.Thread, v object.Value) error {
	return t.TypeErrorf("cannot pickle '%s' object", v.Type().FullName())
}

func reentered(t *object.Thread) error {
	return t.Errorf(object.RuntimeError, "the stream is already in use")
}

//py:method decompress(data, max_length=-1)
//py:doc Decompress data, and return at most max_length bytes unless that is negative.
func (d *Decompressor) decompress(t *object.Thread, data []byte, limit int) ([]byte, error) {
	switch {
	case d.eof:
		return nil, t.Errorf(object.EOFError, "%s", d.format.AtEnd)
	case d.busy:
		return nil, reentered(t)
	case limit < 0:
		limit = math.MaxInt
	}
	d.busy = true
	defer func() { d.busy = false }()
	input, err := object.Grow(t, d.input, len(data))
	if err != nil {
		return nil, err
	}
	d.input = append(input, data...)
	output, err := d.run(t, limit)
	if d.eof {
		d.unused, d.input, d.claimed = t.NewBytes(object.ViewString(d.input)), nil, 0
	}
	return output, err
}

// run decompresses until the input or the stream ends, or there are limit bytes of output.
func (d *Decompressor) run(t *object.Thread, limit int) (output []byte, err error) {
	d.needsInput = false
	for {
		piece, used, state := d.decoder.Step(d.input, limit-len(output))
		d.input = object.DropFront(d.input, used)
		if output, err = t.GrowBuffer(output, len(piece)); err != nil {
			return nil, err
		}
		output = append(output, piece...)
		switch claim := d.decoder.TakeClaim(); {
		case claim > 0:
			if err := t.Reserve(claim); err != nil {
				d.decoder.Close()
				return nil, err
			}
			t.Charge(claim)
			d.claimed = claim
		case state == io.EOF:
			d.eof = true
			return output, nil
		case errors.Is(state, resumable.ErrNeedInput):
			d.input, d.needsInput = nil, true
			return output, nil
		case state != nil && len(output) == limit && limit > 0:
			return output, nil // the damage lies beyond what was asked for, and the next call meets it
		case state != nil:
			return nil, d.format.Complaint(t, state)
		case len(output) == limit && d.decoder.HasOutput():
			return output, nil
		}
		if err := t.Poll(); err != nil {
			return nil, err
		}
	}
}
