// Package multibytecodec is the module _multibytecodec: Python's classes for the East Asian encodings.
package multibytecodec

import (
	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/cjk"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _multibytecodec.
var Module = &object.ModuleDef{
	Name:  "_multibytecodec",
	Doc:   "Incremental and stream classes for the East Asian encodings.",
	Types: []*object.Type{incrementalEncoderType, incrementalDecoderType, streamReaderType, streamWriterType},
}

const familyPrefix = "_codecs_"

// Family returns the module that has the codecs of one family, such as _codecs_jp for "jp".
func Family(name string) *object.ModuleDef {
	return &object.ModuleDef{Name: familyPrefix + name, Doc: "Some East Asian codecs.", Functions: familyFunctions}
}

//py:function family.getcodec(name, /)
//py:doc Return the codec with the given name.
func getCodec(t *object.Thread, m *object.Module, name object.Value) (*multibyteCodec, error) {
	text, ok := object.AsStr(name)
	if !ok {
		return nil, t.TypeErrorf("encoding name must be a string.")
	}
	found := cjk.Lookup(text.Text())
	if module, ok := object.AsStr(m.Get(names.__name__)); found == nil || !ok || module.Text() != familyPrefix+found.Family {
		return nil, t.Errorf(object.LookupError, "no such codec is supported.")
	}
	c := object.New[multibyteCodec](t, multibyteCodecType)
	c.codec = found
	return c, nil
}

//py:type _multibytecodec.MultibyteCodec
type multibyteCodec struct {
	object.Header
	codec *cjk.Codec `walk:"shared" copy:"shared"`
}

//py:method encode(input, errors=None)
//py:doc Return the encoded form of input, and the length of input.
func (c *multibyteCodec) encode(t *object.Thread, input object.Value, errors string) (object.Value, error) {
	text, err := textOf(t, input)
	if err != nil {
		return object.Null, err
	}
	s := conversion{codec: c.codec, errors: errors, state: c.codec.EncoderState()}
	data, err := s.encode(t, text, true)
	return t.Pack(t.NewBytes(data).Value(), object.Int(text.Len())), err
}

//py:method decode(input, errors=None)
//py:doc Return the decoded form of input, and the length of input.
func (c *multibyteCodec) decode(t *object.Thread, data []byte, errors string) (object.Value, error) {
	s := conversion{codec: c.codec, errors: errors, state: c.codec.DecoderState()}
	text, err := s.decode(t, data, true)
	return t.Pack(t.Text(text), object.Int(len(data))), err
}

func textOf(t *object.Thread, v object.Value) (*object.Str, error) {
	if s, ok := object.AsStr(v); ok {
		return s, nil
	}
	return t.Str(v)
}

// maxPending is the most input that a conversion keeps for its next call, in bytes.
const maxPending = 8

// A conversion is the state of one stream, in either direction.
type conversion struct {
	codec   *cjk.Codec `walk:"shared" copy:"shared"`
	errors  string
	state   cjk.State
	pending string // text or bytes that cannot be converted until more follows
}

// start takes the codec from the attribute that a subclass in package encodings defines.
func (c *conversion) start(t *object.Thread, owner object.Value, errors string, initial func(*cjk.Codec) cjk.State) error {
	defer t.Release(t.Hold(owner))
	attribute, err := t.GetAttr(owner.Type().Value(), names.codec)
	if err != nil {
		return err
	}
	found, ok := asMultibyteCodec(attribute)
	if !ok {
		return t.TypeErrorf("codec is unexpected type")
	}
	if errors == "" {
		errors = "strict"
	}
	*c = conversion{codec: found.codec, errors: errors, state: initial(found.codec)}
	return nil
}

func (c *conversion) setErrors(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return t.Errorf(object.AttributeError, "cannot delete attribute")
	}
	name, ok := object.AsStr(v)
	if !ok {
		return t.TypeErrorf("errors must be a string")
	}
	c.errors = name.Text()
	return nil
}

func (c *conversion) encode(t *object.Thread, text *object.Str, final bool) (string, error) {
	const bytesPerCodePoint = 8 // its rune and its usual output
	if err := t.ReserveItems(text.Len(), bytesPerCodePoint); err != nil {
		return "", err
	}
	if c.pending != "" {
		text = t.NewStr(c.pending + text.Text())
	}
	return t.EncodeWith(text, c.errors, func(input string, h codec.Handler) ([]byte, error) {
		out, rest, err := c.codec.Encode(&c.state, input, final, h, t.Poll)
		if fault, ok := err.(*codec.EncodeError); ok && fault.Input != input {
			// It is the handler's replacement that cannot be encoded.
			_, err = t.EncodeWith(t.NewStr(fault.Input), "", func(string, codec.Handler) ([]byte, error) { return nil, fault })
		}
		if err != nil {
			return nil, positionError(t, err)
		}
		if c.pending = rest; final {
			out = append(out, c.codec.Unshift(&c.state)...)
		}
		return out, nil
	})
}

func (c *conversion) decode(t *object.Thread, data []byte, final bool) (string, error) {
	if c.pending != "" {
		data = append([]byte(c.pending), data...)
	}
	return t.DecodeWith(data, c.errors, func(data []byte, h codec.Handler) (string, error) {
		text, rest, err := c.codec.Decode(&c.state, data, final, h, t.Poll)
		if err != nil {
			return "", positionError(t, err)
		}
		if len(rest) > maxPending {
			return "", &codec.DecodeError{Encoding: c.codec.Name, Input: data, End: len(data), Reason: "pending buffer overflow"}
		}
		c.pending = string(rest)
		return text, nil
	})
}

// reset forgets the pending input and returns to ASCII.
func (c *conversion) reset() {
	c.codec.Unshift(&c.state)
	c.pending = ""
}

// positionError reports a handler's huge position as out of bounds, which only these codecs do.
// An OverflowError that the handler itself raised has a traceback.
func positionError(t *object.Thread, err error) error {
	if e, ok := err.(*object.Exception); ok && object.Matches(e, object.OverflowError) {
		if traceback, _ := t.GetAttr(e.Value(), names.__traceback__); traceback == object.None {
			return t.Errorf(object.IndexError, "position from error handler out of bounds")
		}
	}
	return err
}
