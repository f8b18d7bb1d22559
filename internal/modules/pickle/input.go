package pickle

import (
	"bytes"
	"encoding/binary"

	"github.com/subpy/subpy/internal/engine/object"
)

const (
	peekSize = 128 << 10
	// fillsBeforePeeking lets a short pickle be read without a peek, which copies all that its file has buffered.
	fillsBeforePeeking = 32
	// firstChunkSize bounds the first request to a file. Each further one asks for no more than has
	// arrived, so a false length cannot claim memory.
	firstChunkSize = 1 << 20
)

// An input is the bytes of a pickle, in memory or from a file. It leaves a file just after the pickle.
type input struct {
	read, readline, peek object.Value // the file's methods, or null
	data                 []byte
	at                   int
	peeked               bool // data is still in the file
	fills                int  // during this load
}

func truncated(t *object.Thread) error { return t.Errorf(unpicklingError, "pickle data was truncated") }

// take returns the next n bytes, which the caller must copy to keep.
func (in *input) take(t *object.Thread, n int) ([]byte, error) {
	if n > len(in.data)-in.at {
		if err := in.require(t, n); err != nil {
			return nil, err
		}
	}
	in.at += n
	return in.data[in.at-n : in.at], nil
}

// require has the next n bytes in data, or fails.
func (in *input) require(t *object.Thread, n int) error {
	if n > len(in.data)-in.at {
		if err := in.fill(t, n); err != nil {
			return err
		}
	}
	if n > len(in.data)-in.at {
		return truncated(t)
	}
	return nil
}

// fill tries to have the next n bytes in data.
func (in *input) fill(t *object.Thread, n int) error {
	if in.read.IsNull() {
		return nil
	}
	if err := in.dropUsed(t); err != nil {
		return err
	}
	if in.fills++; in.fills > fillsBeforePeeking && !in.peek.IsNull() && len(in.data) == 0 && n < peekSize {
		switch ahead, err := callForBytes(t, in.peek, object.Int(peekSize)); {
		case object.Matches(err, object.NotImplementedError):
			in.peek = object.Null
		case err != nil:
			return err
		case len(ahead) >= n:
			in.data, in.peeked = ahead, true
			return nil
		}
	}
	for len(in.data) < n {
		want := min(n-len(in.data), max(len(in.data), firstChunkSize))
		if got, err := in.extend(t, in.read, object.Int(want)); err != nil || got < want {
			return err
		}
	}
	return nil
}

// dropUsed forgets the bytes that have been taken, and moves the file past any that were only peeked at.
func (in *input) dropUsed(t *object.Thread) error {
	used, peeked := in.at, in.peeked
	in.data, in.at, in.peeked = in.data[used:], 0, false
	if !peeked {
		return nil
	}
	in.data = nil
	_, err := t.Call(in.read, object.Int(used))
	return err
}

// extend adds the result of one of the file's methods to data, and returns its length.
func (in *input) extend(t *object.Thread, method object.Value, args ...object.Value) (int, error) {
	chunk, err := callForBytes(t, method, args...)
	if len(in.data) == 0 {
		in.data = chunk
	} else if err == nil {
		in.data, err = t.AppendText(in.data, object.ViewString(chunk))
	}
	return len(chunk), err
}

func callForBytes(t *object.Thread, method object.Value, args ...object.Value) ([]byte, error) {
	result, err := t.Call(method, args...)
	if err != nil {
		return nil, err
	}
	data, err := t.ToBytes(result)
	return data[:len(data):len(data)], err // so that appending copies
}

// line returns the next line, without its ending.
func (in *input) line(t *object.Thread) (string, error) {
	if bytes.IndexByte(in.data[in.at:], '\n') < 0 && !in.readline.IsNull() {
		if err := in.dropUsed(t); err != nil {
			return "", err
		}
		if _, err := in.extend(t, in.readline); err != nil {
			return "", err
		}
	}
	line, _, found := bytes.Cut(in.data[in.at:], []byte{'\n'})
	if !found {
		return "", truncated(t)
	}
	in.at += len(line) + 1
	return string(line), nil
}

// nearInstruction is instruction, if data has enough left for the widest.
func (in *input) nearInstruction() (code byte, argument uint64, ok bool) {
	rest := in.data[in.at:]
	if len(rest) <= 8 {
		return 0, 0, false
	}
	width := argumentWidth[rest[0]]
	in.at += 1 + int(width)
	return rest[0], binary.LittleEndian.Uint64(rest[1:]) & (1<<(8*width) - 1), true
}

// instruction returns the next opcode, and its binary argument if it has one.
func (in *input) instruction(t *object.Thread) (code byte, argument uint64, err error) {
	if in.at == len(in.data) {
		if err := in.fill(t, 1); err != nil {
			return 0, 0, err
		}
		if in.at == len(in.data) {
			return 0, 0, t.Errorf(object.EOFError, "Ran out of input")
		}
	}
	code = in.data[in.at]
	in.at++
	if width := argumentWidth[code]; width != 0 {
		var digits []byte
		digits, err = in.take(t, int(width))
		for i, b := range digits {
			argument |= uint64(b) << (8 * i)
		}
	}
	return code, argument, err
}
