package io

import "github.com/subpy/subpy/internal/engine/object"

// Descriptors 0 to 2 are each interpreter's own, so a template keeps its streams on them, but nothing that was passing through.
const lastStandardFD = 2

func (s *ioBase) relinkMore(c *object.Copier) {
	if s.wrapper != nil {
		s.wrapper = object.Unchecked[ioBase](c.Weak(s.wrapper.Value()))
	}
}

func (f *fileIO) relinkMore(c *object.Copier) {
	if f.isOpen && f.fd > lastStandardFD {
		c.Refuse("an open file")
	}
}

func (b *buffered) relinkMore(c *object.Copier) {
	if c.IsFreezing() && isStandard(c.Original()) {
		b.ahead, b.consumed, b.pending, b.position = nil, 0, nil, unknownPosition
	}
}

func (w *textWrapper) relinkMore(c *object.Copier) {
	if !c.IsFreezing() || !isStandard(c.Original()) {
		return
	}
	w.pending, w.decoded, w.consumed, w.hasDecoded = nil, "", 0, false
	w.snapshot, w.hasSnapshot = decoderState{}, false
	w.codec.decoder.partial, w.codec.decoder.newlines.heldCR = "", false
}

// isStandard reports whether a stream is a standard descriptor's file, a buffer over that, or text over either.
func isStandard(stream object.Value) bool {
	if stream.Type().HasLayout(textWrapperType) {
		stream = object.Unchecked[textWrapper](stream).buffer.Or(object.None)
	}
	if typ := stream.Type(); typ.HasLayout(bufferedReaderType) || typ.HasLayout(bufferedWriterType) || typ.HasLayout(bufferedRandomType) {
		stream = object.Unchecked[buffered](stream).raw.Or(object.None)
	}
	file, ok := asFileIO(stream)
	return ok && file.isOpen && file.fd <= lastStandardFD
}
