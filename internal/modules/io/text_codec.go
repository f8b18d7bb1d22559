package io

import (
	"unicode/utf8"

	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// A textCodec is how a text stream converts. UTF-8, ASCII and Latin-1 are converted in Go, so they
// need nothing from the library; any other encoding has incremental objects from its codec.
type textCodec struct {
	encoding, errors *object.Str
	encoder          textEncoder
	decoder          textDecoder
	reads, writes    bool
}

func newTextCodec(t *object.Thread, buffer object.Value, encoding, errors *object.Str, newline newlineMode) (*textCodec, error) {
	c := &textCodec{encoding: encoding, errors: errors}
	defer t.Release(t.Hold(encoding.Value(), errors.Value()))
	builtin, native, err := t.BuiltinEncoding(encoding.Text(), errors.Text())
	var info *object.Tuple
	if err == nil && (!native || builtin > codec.Latin1 || encoding.Len() == 0) {
		if info, err = t.LookupTextCodec(encoding.Text(), ""); err == nil {
			t.Hold(info.Value())
		}
	}
	if err == nil {
		c.reads, err = ask(t, buffer, names.readable)
	}
	if err == nil {
		c.writes, err = ask(t, buffer, names.writable)
	}
	c.encoder = textEncoder{builtin: builtin, errors: errors.Text()}
	c.decoder = textDecoder{builtin: builtin, errors: errors.Text(), universal: newline.isUniversal()}
	c.decoder.newlines.translate = newline == translateNewlines
	if err == nil && info != nil && c.reads {
		c.decoder.object, err = t.CallMethod(info.Value(), names.incrementaldecoder, errors.Value())
		t.Hold(c.decoder.object)
	}
	if err == nil && info != nil && c.writes {
		c.encoder.object, err = t.CallMethod(info.Value(), names.incrementalencoder, errors.Value())
	}
	return c, err
}

type textEncoder struct {
	object  object.Value // null if builtin is used
	builtin codec.Encoding
	errors  string
}

func (e *textEncoder) encode(t *object.Thread, text *object.Str) (string, error) {
	if e.object.IsNull() {
		return t.EncodeBuiltin(e.builtin, text, e.errors)
	}
	result, err := t.CallMethod(e.object, names.encode, text.Value())
	if err != nil {
		return "", err
	}
	data, ok := object.AsBytes(result)
	if !ok {
		return "", t.TypeErrorf("encoder should return a bytes object, not '%s'", result.TypeName())
	}
	return data.Data(), nil
}

// restart prepares to write at a new position. Only at the start may there be a byte order mark.
func (e *textEncoder) restart(t *object.Thread, atStart bool) error {
	switch {
	case e.object.IsNull():
		return nil
	case atStart:
		return do(t, e.object, names.reset)
	}
	return do(t, e.object, names.setstate, object.Int(0))
}

type textDecoder struct {
	object    object.Value // null if builtin is used, and None if the input is already text
	builtin   codec.Encoding
	errors    string
	partial   string // input that builtin has yet to consume
	universal bool
	newlines  newlineFilter
}

// A decoderState is the result of an incremental decoder's getstate.
type decoderState struct {
	input string // not yet decoded
	flags uint64
}

func toDecoderState(t *object.Thread, v object.Value) (decoderState, error) {
	pair, ok := object.AsTuple(v)
	if !ok || len(pair.Items) != 2 || !pair.Items[1].IsInt() {
		return decoderState{}, t.TypeErrorf("illegal decoder state")
	}
	input, ok := object.AsBytes(pair.Items[0])
	if !ok {
		return decoderState{}, t.TypeErrorf("illegal decoder state: the first item should be a bytes object, not '%s'", pair.Items[0].TypeName())
	}
	flags, large := pair.Items[1].IntParts()
	if large != nil {
		return decoderState{input.Data(), large.Uint64()}, nil
	}
	return decoderState{input.Data(), uint64(flags)}, nil
}

func (d *textDecoder) decode(t *object.Thread, input string, final bool) (string, error) {
	if !d.object.IsNull() {
		return d.decodeByObject(t, t.NewBytes(input).Value(), final)
	}
	text := d.partial + input
	if wtf8.IsASCII(text) || d.builtin == codec.UTF8 && utf8.ValidString(text) {
		d.partial = ""
		return d.filter(text, final), nil
	}
	decoded, consumed, err := t.DecodeBuiltin(&d.builtin, object.ViewBytes(text), d.errors, final)
	if err != nil {
		return "", err
	}
	d.partial = text[min(consumed, len(text)):]
	return d.filter(decoded, final), nil
}

func (d *textDecoder) decodeByObject(t *object.Thread, input object.Value, final bool) (_ string, err error) {
	if !d.object.IsNone() {
		if input, err = t.CallMethod(d.object, names.decode, input, object.Bool(final)); err != nil {
			return "", err
		}
	}
	text, ok := object.AsStr(input)
	if !ok {
		return "", t.TypeErrorf("decoder should return a string result, not '%s'", input.TypeName())
	}
	return d.filter(text.Text(), final), nil
}

func (d *textDecoder) filter(text string, final bool) string {
	if d.universal {
		return d.newlines.filter(text, final)
	}
	return text
}

// state returns the decoder's state. With universal newlines, its lowest flag is a held \r.
func (d *textDecoder) state(t *object.Thread) (state decoderState, err error) {
	state.input = d.partial
	if !d.object.IsAbsent() {
		result, err := t.CallMethod(d.object, names.getstate)
		if err != nil {
			return state, err
		}
		if state, err = toDecoderState(t, result); err != nil {
			return state, err
		}
	}
	if d.universal {
		if state.flags <<= 1; d.newlines.heldCR {
			state.flags |= 1
		}
	}
	return state, nil
}

func (d *textDecoder) setState(t *object.Thread, state decoderState) error {
	if d.universal {
		d.newlines.heldCR, state.flags = state.flags&1 != 0, state.flags>>1
	}
	if d.object.IsNull() {
		d.partial = state.input
	} else if !d.object.IsNone() {
		return do(t, d.object, names.setstate, t.Pack(t.NewBytes(state.input).Value(), t.Uint(state.flags)))
	}
	return nil
}

func (d *textDecoder) reset(t *object.Thread) error {
	d.newlines.reset()
	if d.partial = ""; d.object.IsAbsent() {
		return nil
	}
	return do(t, d.object, names.reset)
}
