package multibytecodec

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/cjk"
)

//py:type _multibytecodec.MultibyteStreamReader subclassable
type streamReader struct {
	object.Header
	conversion
	stream object.Value `py:"stream"`
}

//py:new MultibyteStreamReader(stream, errors="strict")
func newStreamReader(t *object.Thread, cls *object.Type, stream object.Value, errors string) (*streamReader, error) {
	r := object.New[streamReader](t, cls)
	r.stream = stream
	return r, r.start(t, r.Value(), errors, (*cjk.Codec).DecoderState)
}

//py:init (*args, **kwargs)
func (r *streamReader) init(object.Args) {}

//py:getter errors
func (r *streamReader) errorsName() string { return r.errors }

//py:setter errors
func (r *streamReader) setErrorsName(t *object.Thread, v object.Value) error {
	return r.setErrors(t, v)
}

// readWith decodes what a method of the stream returns. It reads on until there is a whole character.
func (r *streamReader) readWith(t *object.Thread, method *object.Str, limit object.Value) (text string, err error) {
	size := -1
	if limit != object.None {
		if size, err = t.ToInt(limit); err != nil || size == 0 {
			return "", err
		}
	}
	for ; ; size = 1 {
		var args []object.Value
		if size > 0 {
			args = append(args, object.Int(size))
		}
		result, err := t.CallMethod(r.stream, method, args...)
		if err != nil {
			return "", err
		}
		data, ok := object.AsBytes(result)
		if !ok {
			return "", t.TypeErrorf("stream function returned a non-bytes object (%s)", result.TypeName())
		}
		final := size < 0 || data.Data() == ""
		if text, err = r.decode(t, object.ViewBytes(data.Data()), final); err != nil || final || text != "" {
			return text, err
		}
		if err := t.Poll(); err != nil {
			return "", err
		}
	}
}

//py:method read(sizeobj=None, /)
func (r *streamReader) read(t *object.Thread, size object.Value) (string, error) {
	return r.readWith(t, names.read, size)
}

//py:method readline(sizeobj=None, /)
func (r *streamReader) readLine(t *object.Thread, size object.Value) (string, error) {
	return r.readWith(t, names.readline, size)
}

//py:method readlines(sizehintobj=None, /)
func (r *streamReader) readLines(t *object.Thread, size object.Value) (object.Value, error) {
	text, err := r.readWith(t, names.read, size)
	if err != nil {
		return object.Null, err
	}
	return t.CallMethod(t.Text(text), names.splitlines, object.True)
}

//py:method reset()
func (r *streamReader) resetState() { r.reset() }

//py:type _multibytecodec.MultibyteStreamWriter subclassable
type streamWriter struct {
	object.Header
	conversion
	stream object.Value `py:"stream"`
}

//py:new MultibyteStreamWriter(stream, errors="strict")
func newStreamWriter(t *object.Thread, cls *object.Type, stream object.Value, errors string) (*streamWriter, error) {
	w := object.New[streamWriter](t, cls)
	w.stream = stream
	return w, w.start(t, w.Value(), errors, (*cjk.Codec).EncoderState)
}

//py:init (*args, **kwargs)
func (w *streamWriter) init(object.Args) {}

//py:getter errors
func (w *streamWriter) errorsName() string { return w.errors }

//py:setter errors
func (w *streamWriter) setErrorsName(t *object.Thread, v object.Value) error {
	return w.setErrors(t, v)
}

func (w *streamWriter) send(t *object.Thread, text *object.Str, final bool) error {
	data, err := w.encode(t, text, final)
	if err == nil {
		_, err = t.CallMethod(w.stream, names.write, t.NewBytes(data).Value())
	}
	return err
}

//py:method write(strobj, /)
func (w *streamWriter) write(t *object.Thread, input object.Value) error {
	text, err := textOf(t, input)
	if err != nil {
		return err
	}
	return w.send(t, text, false)
}

//py:method writelines(lines, /)
func (w *streamWriter) writeLines(t *object.Thread, lines object.Value) error {
	for line, err := range t.Items(lines) {
		if err == nil {
			err = w.write(t, line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

//py:method reset()
func (w *streamWriter) resetState(t *object.Thread) error {
	if w.pending == "" {
		return nil
	}
	defer func() { w.pending = "" }()
	return w.send(t, t.NewStr(""), true)
}
