package zlib

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/subpy/subpy/internal/algo/inflate"
	"github.com/subpy/subpy/internal/engine/object"
)

type phase uint8

const (
	inHeader phase = iota
	inBody
	inTrailer
	finished
)

// An inflater reads one stream.
type inflater struct {
	phase      phase
	bits       int
	dictionary []byte
	partial    []byte // the start of a header or trailer
	summary    summary
	body       *inflate.Decoder
	failure    error // a fault, which every later call repeats
	busy       bool  // a signal handler could call in again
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
		size += f.body.Size()
	}
	return size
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
			piece, used, err = f.readBody(input, limit-len(output))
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
	if err == inflate.ErrNeedInput {
		return output, input, nil
	}
	f.failure = err
	return output, input, err
}

func (f *inflater) readHeader(input []byte) (used int, err error) {
	before := len(f.partial)
	used = min(len(input), max(before, 64))
	if f.partial = append(f.partial, input[:used]...); used == 0 || len(f.partial) < 2 {
		return used, inflate.ErrNeedInput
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

func (f *inflater) readBody(input []byte, limit int) (output []byte, used int, err error) {
	if f.body == nil {
		f.body, f.dictionary = inflate.New(f.dictionary), nil
	}
	output, used, err = f.body.Step(input, limit)
	f.summary.add(output)
	if damage, ok := errors.AsType[inflate.Error](err); ok {
		err = badData(string(damage))
	} else if err == io.EOF {
		f.phase, f.body, err = inTrailer, nil, nil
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
		return used, inflate.ErrNeedInput
	case !bytes.Equal(f.partial, want):
		return used, badData("incorrect length check")
	}
	f.phase = finished
	return used, nil
}

func (f *inflater) clone() *inflater {
	twin := *f
	if twin.partial, twin.busy = slices.Clone(f.partial), false; f.body != nil {
		twin.body = f.body.Clone()
	}
	return &twin
}

func (f *inflater) copied(c *object.Copier) *inflater {
	c.Thread().Charge(f.size())
	return f.clone()
}
