package pickle

import (
	"encoding/binary"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

const (
	frameHeaderSize = 9
	minFrameSize    = 4
	targetFrameSize = 64 << 10
)

// An output gathers opcodes into frames, and passes them to a file if it has one.
type output struct {
	write      object.Value // the file's method, or null
	data       []byte
	framing    bool
	frameStart int // of the contents of the open frame, or 0
}

func (o *output) op(code byte) {
	if o.framing && o.frameStart == 0 {
		o.data = append(o.data, opFrame, 0, 0, 0, 0, 0, 0, 0, 0)
		o.frameStart = len(o.data)
	}
	o.data = append(o.data, code)
}

// number writes an opcode with its binary argument.
func (o *output) number(code byte, n uint64) {
	o.op(code)
	end := len(o.data) + int(argumentWidth[code])
	o.data = binary.LittleEndian.AppendUint64(o.data, n)[:end]
}

// line writes an opcode with its textual argument.
func (o *output) line(t *object.Thread, code byte, text string) error {
	o.op(code)
	data, err := t.AppendText(o.data, text)
	if err == nil {
		o.data = append(data, '\n')
	}
	return err
}

// counted writes an opcode with a length and a payload. A large payload goes outside any frame,
// and straight to the file. owner is null, or a bytes-like object that holds the payload.
func (o *output) counted(t *object.Thread, code byte, payload string, owner object.Value) error {
	large, framing := len(payload) >= targetFrameSize, o.framing
	if large {
		o.closeFrame()
		o.framing = false
	}
	o.number(code, uint64(len(payload)))
	o.framing = framing
	if !large || o.write.IsNull() {
		data, err := t.AppendText(o.data, payload)
		if err == nil {
			o.data = data
		}
		return err
	}
	if err := o.flush(t); err != nil {
		return err
	}
	if owner.IsNull() {
		owner = t.NewBytes(payload).Value()
	}
	_, err := t.Call(o.write, owner)
	return err
}

func (o *output) closeFrame() {
	start := o.frameStart
	if start == 0 {
		return
	}
	o.frameStart = 0
	if size := len(o.data) - start; size >= minFrameSize {
		binary.LittleEndian.PutUint64(o.data[start-8:], uint64(size))
	} else {
		o.data = slices.Delete(o.data, start-frameHeaderSize, start)
	}
}

// boundary comes after each object. It ends a full frame, and keeps the buffer within the memory limit.
func (o *output) boundary(t *object.Thread) error {
	const headroom = 64
	if o.frameStart != 0 && len(o.data)-o.frameStart >= targetFrameSize {
		return o.flush(t)
	}
	if cap(o.data)-len(o.data) >= headroom {
		return nil
	}
	data, err := t.GrowBuffer(o.data, len(o.data)+4*headroom)
	if err == nil {
		o.data = data
	}
	return err
}

func (o *output) flush(t *object.Thread) error {
	if o.closeFrame(); o.write.IsNull() {
		return nil
	}
	chunk, err := t.CopyBytes(o.data)
	if err != nil {
		return err
	}
	o.data = o.data[:0]
	_, err = t.Call(o.write, chunk.Value())
	return err
}
