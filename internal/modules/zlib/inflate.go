package zlib

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/resumable"
)

const readerSize = 160 << 10 // about what a flate reader and its coroutine take

type phase uint8

const (
	inHeader phase = iota
	inBody
	inTrailer
	finished
)

// An inflater reads one stream. The header and trailer are parsed here, and the body by a coroutine.
type inflater struct {
	phase      phase
	bits       int
	dictionary []byte
	partial    []byte // the start of a header or trailer
	summary    summary
	body       *resumable.Decoder
	journal    *journal // nil unless the inflater can be copied
	failure    error    // a fault, which every later call repeats
	busy       bool     // a signal handler could call in again
}

func newInflater(wbits int32, dictionary []byte) (*inflater, bool) {
	kind, bits := splitWindowBits(wbits)
	f := &inflater{bits: bits, dictionary: dictionary, summary: newSummary(kind)}
	if kind == bare {
		f.phase = inBody
	}
	return f, bits == 0 || bits >= 8 && bits <= maxWindowBits
}

func (f *inflater) size() int {
	if f == nil {
		return 0
	}
	size := cap(f.dictionary) + cap(f.partial)
	if f.body != nil {
		size += readerSize
	}
	if f.journal != nil {
		size += cap(f.journal.input) + cap(f.journal.start.Window) + cap(f.journal.latest.Window)
	}
	return size
}

// close ends the coroutine.
func (f *inflater) close() {
	if f != nil && f.body != nil {
		f.body.Close()
	}
}

func (f *inflater) hasOutput() bool { return f.body != nil && f.body.HasOutput() }

// inflate decompresses until the input or the stream ends, or there are limit bytes of output.
func (f *inflater) inflate(t *object.Thread, input []byte, limit int) (output, rest []byte, err error) {
	if f.busy {
		return nil, input, errState
	}
	f.busy = true
	defer func() { f.busy = false }()
	for err = f.failure; err == nil && f.phase != finished; {
		var piece []byte
		var used int
		before := f.size()
		switch f.phase {
		case inHeader:
			used, err = f.readHeader(input)
		case inBody:
			piece, used, err = f.readBody(t, input, limit-len(output))
		default:
			used, err = f.readTrailer(input)
		}
		input = input[used:]
		t.Charge(max(0, f.size()-before))
		grown, stop := t.GrowBuffer(output, len(piece))
		if stop == nil {
			output = append(grown, piece...)
			stop = t.Poll()
		}
		if stop != nil {
			return nil, input, stop
		}
		if len(output) == limit && f.hasOutput() {
			break
		}
	}
	if err == resumable.ErrNeedInput {
		return output, input, nil
	}
	f.failure = err
	return output, input, err
}

func (f *inflater) readHeader(input []byte) (used int, err error) {
	before := len(f.partial)
	used = min(len(input), max(before, 64))
	if f.partial = append(f.partial, input[:used]...); used == 0 || len(f.partial) < 2 {
		return used, resumable.ErrNeedInput
	}
	kind, size := f.summary.container, 0
	if kind == gzipContainer || kind == eitherContainer && bytes.HasPrefix(f.partial, []byte(gzipMagic)) {
		kind = gzipContainer
		size, err = gzipHeaderSize(f.partial)
	} else {
		kind = zlibContainer
		size, err = zlibHeaderSize(f.partial, f.bits, f.dictionary)
	}
	if size == 0 {
		return used, err
	}
	if kind != zlibContainer || f.partial[1]&zlibDictionary == 0 {
		f.dictionary = nil
	}
	f.phase, f.partial, f.summary = inBody, nil, newSummary(kind)
	return size - before, nil
}

func (f *inflater) readBody(t *object.Thread, input []byte, limit int) (output []byte, used int, err error) {
	if f.body == nil {
		options := []flate.ReaderOpt{flate.WithPartialBlock(), flate.WithDict(f.dictionary)}
		if f.journal != nil {
			options = append(options, f.journal.options()...)
		}
		f.body = resumable.New(t, func(s *resumable.Source) (io.Reader, error) { return flate.NewReaderOpts(s, options...), nil })
	}
	if f.journal != nil {
		output, used, err = f.journal.step(f.body, input, limit, f.summary.size)
	} else {
		output, used, err = f.body.Step(input, limit)
	}
	f.summary.add(output)
	switch {
	case err == io.EOF:
		f.phase, f.body, f.journal, err = inTrailer, nil, nil, nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errTruncated
	case err == resumable.ErrClosed:
		err = errState
	case err != nil && err != resumable.ErrNeedInput:
		err = badData("invalid input data")
	}
	return output, used, err
}

func (f *inflater) readTrailer(input []byte) (used int, err error) {
	const checksumSize = 4
	want := f.summary.trailer()
	used = min(len(input), len(want)-len(f.partial))
	f.partial = append(f.partial, input[:used]...)
	switch {
	case len(f.partial) >= checksumSize && !bytes.HasPrefix(f.partial, want[:checksumSize]):
		return used, badData("incorrect data check")
	case len(f.partial) < len(want):
		return used, resumable.ErrNeedInput
	case !bytes.Equal(f.partial, want):
		return used, badData("incorrect length check")
	}
	f.phase = finished
	return used, nil
}

func (f *inflater) clone() *inflater {
	twin := *f
	twin.partial, twin.body, twin.busy = slices.Clone(f.partial), nil, false
	if j := f.journal; j != nil {
		twin.journal = &journal{start: j.start, input: slices.Clone(j.input), made: j.start.UncompressedOffset}
		twin.journal.start.Window = slices.Clone(j.start.Window)
	}
	return &twin
}

// A journal makes an inflater copyable, although a coroutine is not. It keeps the state at the end
// of a recent block and the input since then, which the copy decompresses again.
type journal struct {
	start  flate.InflateCheckpoint
	latest flate.InflateCheckpoint // becomes start once its output has been taken
	input  []byte                  // from start on
	used   int                     // how much of input the coroutine has read
	made   int64                   // how much output has been taken from it
}

func (j *journal) options() []flate.ReaderOpt {
	options := []flate.ReaderOpt{flate.WithEobCallback(func(c flate.InflateCheckpoint) {
		c.Window = append(j.latest.Window[:0], c.Window...)
		j.latest = c
	})}
	if j.start.CompressedOffset > 0 {
		options = append(options, flate.WithResumeFrom(j.start))
	}
	return options
}

// step is body.Step, except that a copy first reads the journal and drops the output already delivered.
func (j *journal) step(body *resumable.Decoder, input []byte, limit int, delivered int64) (output []byte, used int, err error) {
	repeating := j.made < delivered
	if repeating {
		limit = int(min(delivered-j.made, resumable.StepSize))
	}
	if j.used < len(j.input) {
		var again int
		output, again, err = body.Step(j.input[j.used:], limit)
		if j.used += again; err == resumable.ErrNeedInput {
			err = nil
		}
	} else {
		output, used, err = body.Step(input, limit)
		j.input = append(j.input, input[:used]...)
		j.used += used
	}
	j.made += int64(len(output))
	if n := int(j.latest.CompressedOffset - j.start.CompressedOffset); n > 0 && j.latest.UncompressedOffset <= j.made {
		j.input, j.used = j.input[n:], j.used-n
		j.start, j.latest = j.latest, j.start
	}
	if repeating {
		output = nil
	}
	return output, used, err
}
