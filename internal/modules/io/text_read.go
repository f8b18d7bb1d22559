package io

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

func (w *textWrapper) forgetInput() {
	w.decoded, w.consumed, w.hasDecoded = "", 0, false
	w.snapshot, w.hasSnapshot = decoderState{}, false
}

func (w *textWrapper) unread() string { return w.decoded[w.consumed:] }

func (w *textWrapper) take(size int) string {
	piece := w.unread()[:size]
	w.consumed += size
	return piece
}

// copyText returns a str that does not keep the rest of its text's memory.
func copyText(t *object.Thread, text string) (*object.Str, error) {
	if err := t.Reserve(len(text)); err != nil {
		return nil, err
	}
	return t.NewStr(text), nil
}

func (w *textWrapper) beginRead(t *object.Thread) error {
	if err := w.settle(t); err != nil || w.codec.reads {
		return err
	}
	return unsupported(t, "not readable")
}

// readBuffer calls a method of the buffer that reads.
func (w *textWrapper) readBuffer(t *object.Thread, method *object.Str, args ...object.Value) (string, error) {
	result, err := w.callBuffer(t, method, args...)
	if err != nil {
		return "", err
	}
	if data, ok := object.AsBytes(result); ok {
		return data.Data(), nil
	}
	if result.IsNone() {
		return "", t.Errorf(object.BlockingIOError, "Read returned None.")
	}
	if !result.HasBuffer() {
		return "", t.TypeErrorf("underlying %s() should have returned a bytes-like object, not '%s'", method, result.TypeName())
	}
	data, err := t.ToBytes(result)
	return string(data), err
}

// readChunk replaces the decoded text with the next, and reports whether the input goes on.
func (w *textWrapper) readChunk(t *object.Thread, wanted int) (more bool, err error) {
	decoder, telling := &w.codec.decoder, w.telling
	var before decoderState
	if telling {
		if before, err = decoder.state(t); err != nil {
			return false, err
		}
	}
	method := names.read
	if w.hasRead1 {
		method = names.read1
	}
	input, err := w.readBuffer(t, method, object.Int(max(w.chunkSize, min(wanted, largeRead))))
	if err != nil {
		return false, err
	}
	text, err := decoder.decode(t, input, input == "")
	if err != nil {
		return false, err
	}
	w.decoded, w.consumed, w.hasDecoded = text, 0, true
	if telling {
		w.snapshot, w.hasSnapshot = decoderState{before.input + input, before.flags}, true
	}
	return input != "" || text != "", nil
}

//py:method read(size=-1, /)
//py:doc Read at most size characters or bytes, or all that remain if size is negative.
func (w *textWrapper) read(t *object.Thread, size limit) (*object.Str, error) {
	if err := w.beginRead(t); err != nil {
		return nil, err
	}
	if size < 0 {
		all, err := w.readAll(t)
		return t.NewStr(all), err
	}
	var text []byte
	for {
		piece := w.take(prefixSize(w.unread(), size))
		if size -= limit(wtf8.RuneCount(piece)); size == 0 && len(text) == 0 {
			return copyText(t, piece)
		}
		var err error
		if text, err = appendChecked(t, text, object.ViewBytes(piece)); err != nil || size == 0 {
			return t.BuiltStr(text), err
		}
		if more, err := w.readChunk(t, int(size)); !more {
			return t.BuiltStr(text), err
		}
	}
}

func (w *textWrapper) readAll(t *object.Thread) (string, error) {
	input, err := w.readBuffer(t, names.read)
	if err != nil {
		return "", err
	}
	rest, err := w.codec.decoder.decode(t, input, true)
	if err != nil {
		return "", err
	}
	head := w.take(len(w.unread()))
	if w.hasSnapshot {
		w.forgetInput()
	}
	return head + rest, t.ReserveItems(len(head)+len(rest), 1)
}

//py:method readline(size=-1, /)
//py:doc Read one line, or at most size of it. The result is empty at the end of the stream.
func (w *textWrapper) readLine(t *object.Thread, size int) (*object.Str, error) {
	if err := w.beginRead(t); err != nil {
		return nil, err
	}
	var line []byte
	for left := limit(size); ; {
		piece := w.unread()
		end := w.newline.lineEnd(piece[:(min(left, object.MaxSize) * utf8.UTFMax).of(len(piece))])
		if w.newline == onlyCRLF && bytes.HasSuffix(line, []byte{'\r'}) && strings.HasPrefix(piece, "\n") {
			end = 1
		}
		if end >= 0 {
			piece = piece[:end]
		}
		if piece = w.take(prefixSize(piece, left)); left > 0 {
			left -= limit(wtf8.RuneCount(piece))
		}
		if len(line) == 0 && (end >= 0 || left == 0) {
			return copyText(t, piece)
		}
		var err error
		if line, err = appendChecked(t, line, object.ViewBytes(piece)); err != nil || end >= 0 || left == 0 {
			return t.BuiltStr(line), err
		}
		if more, err := w.readChunk(t, 0); err != nil {
			return nil, err
		} else if !more {
			w.forgetInput()
			return t.BuiltStr(line), nil
		}
	}
}

//py:slot Next
func (w *textWrapper) next(t *object.Thread) (line object.Value, err error) {
	if err := w.checkAttached(t); err != nil {
		return object.Null, err
	}
	w.telling = false
	if !w.Type().IsShared() {
		line, err = nextTextLine(t, w.Value())
	} else if text, err := w.readLine(t, -1); err != nil {
		return object.Null, err
	} else if text.Len() > 0 {
		line = text.Value()
	}
	if line.IsNull() && err == nil {
		w.hasSnapshot, w.telling = false, w.canSeek
	}
	return line, err
}
