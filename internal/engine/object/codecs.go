package object

import (
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/algo/textops"
)

//py:state
type codecState struct {
	registry   codec.Registry[Value] `walk:"more" copy:"more"`
	hasLibrary bool                  // the encodings package has registered its search function
}

func (s *codecState) walkMore(w *Walker) {
	for v := range s.registry.Values() {
		w.Value(v)
		w.Charge(3 * ValueSize)
	}
	w.Charge(s.registry.NameBytes())
}

var codecStateKey = NewStateKey[codecState]()

// ErrorHandlers returns the interpreter's registry, for its error handlers alone.
func (t *Thread) ErrorHandlers() *codec.Registry[Value] { return &codecStateKey.Get(t).registry }

// Codecs returns the interpreter's registry, with the library's search function first in it.
func (t *Thread) Codecs() (*codec.Registry[Value], error) {
	state := codecStateKey.Get(t)
	if !state.hasLibrary {
		// An interpreter without a library still has the built-in encodings and its own codecs.
		if _, err := t.Import("encodings"); err != nil && !Matches(err, ModuleNotFoundError) {
			return nil, err
		}
		state.hasLibrary = true
	}
	return &state.registry, nil
}

// LookupCodec is codecs.lookup(encoding). The tuple has four items.
func (t *Thread) LookupCodec(encoding string) (*Tuple, error) {
	if err := t.checkCodecName(encoding); err != nil {
		return nil, err
	}
	registry, err := t.Codecs()
	if err != nil {
		return nil, err
	}
	info, err := registry.Lookup(encoding, func(search Value, name string) (Value, bool, error) {
		info, err := t.Call(search, t.Text(name))
		if err != nil || info.IsNone() {
			return Null, false, err
		}
		if tuple, ok := AsTuple(info); !ok || len(tuple.Items) != 4 {
			return Null, false, t.TypeErrorf("codec search functions must return 4-tuples")
		}
		return info, true, nil
	})
	if _, unknown := err.(*codec.UnknownEncodingError); unknown {
		err = t.Errorf(LookupError, "%v", err)
	}
	return Unchecked[Tuple](info), err
}

// LookupTextCodec is LookupCodec for a codec that must convert between text and bytes.
// alternative, if not empty, is the function to suggest for any other.
func (t *Thread) LookupTextCodec(encoding, alternative string) (*Tuple, error) {
	info, err := t.LookupCodec(encoding)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(info.Value()))
	flag, err := t.LookupAttr(info.Value(), names._is_text_encoding)
	if err != nil {
		return nil, err
	}
	if isText, err := t.Truth(flag.Or(True)); isText || err != nil {
		return info, err
	}
	if alternative == "" {
		return nil, t.Errorf(LookupError, "'%s' is not a text encoding", encoding)
	}
	return nil, t.Errorf(LookupError, "'%s' is not a text encoding; use %s to handle arbitrary codecs", encoding, alternative)
}

// A CodecDirection is the index of a function in a codec's tuple.
type CodecDirection int

// The two directions.
const (
	Encoding CodecDirection = iota
	Decoding
)

// RunCodec passes input through a registered codec. errors may be empty.
func (t *Thread) RunCodec(info *Tuple, direction CodecDirection, input Value, encoding, errors string) (Value, error) {
	args := []Value{input, t.Text(errors)}
	if errors == "" {
		args = args[:1]
	}
	result, err := t.Call(info.Items[direction], args...)
	if err != nil {
		t.AddNote(err, [...]string{"encoding", "decoding"}[direction]+" with '"+encoding+"' codec failed")
		return Null, err
	}
	if pair, ok := AsTuple(result); ok && len(pair.Items) == 2 {
		return pair.Items[0], nil
	}
	if direction == Encoding {
		return Null, t.TypeErrorf("encoder must return a tuple (object, integer)")
	}
	return Null, t.TypeErrorf("decoder must return a tuple (object,integer)")
}

// BuiltinEncoding returns the built-in encoding that a name, which may be empty for the default,
// stands for. It also vets the names of the encoding and of the error handler.
func (t *Thread) BuiltinEncoding(encoding, errors string) (e codec.Encoding, ok bool, err error) {
	if err := t.checkCodecName(errors); err != nil {
		return 0, false, err
	}
	if t.Interp.Options.DevMode && errors != "" {
		if _, standard := codec.StandardHandler(errors); !standard {
			if _, err := t.RegisteredErrorHandler(errors); err != nil {
				return 0, false, err
			}
		}
	}
	if encoding == "" || encoding == "utf-8" {
		return codec.UTF8, true, nil
	}
	e, ok = codec.Builtin(encoding)
	return e, ok, t.checkCodecName(encoding)
}

// checkCodecName refuses a name that could not be a C string.
func (t *Thread) checkCodecName(name string) (err error) {
	if strings.IndexByte(name, 0) >= 0 {
		return t.ValueErrorf("embedded null character")
	}
	if !utf8.ValidString(name) {
		_, err = t.EncodeBuiltin(codec.UTF8, t.NewStr(name), "")
	}
	return err
}

// checkNamed refuses an empty name of an encoding from Python code, where it does not mean the default.
func (t *Thread) checkNamed(encoding string) error {
	if encoding == "" {
		return t.Errorf(LookupError, "unknown encoding: ")
	}
	return nil
}

// Encode is s.encode(encoding, errors), and returns a bytes object. An empty name means the default.
func (t *Thread) Encode(s *Str, encoding, errors string) (Value, error) {
	if e, ok, err := t.BuiltinEncoding(encoding, errors); err != nil {
		return Null, err
	} else if ok {
		data, err := t.EncodeBuiltin(e, s, errors)
		if len(data) == len(s.text) && s.extras() == nil { // mostly the text itself, and then not part of a longer one
			return t.AdoptBytes(ViewBytes(data)).Value(), err
		}
		return t.NewBytes(data).Value(), err
	}
	defer t.Release(t.Hold(s.Value()))
	info, err := t.LookupTextCodec(encoding, "codecs.encode()")
	if err != nil {
		return Null, err
	}
	result, err := t.RunCodec(info, Encoding, s.Value(), encoding, errors)
	if err != nil || result.IsA(BytesType) {
		return result, err
	}
	if array, ok := AsByteArray(result); ok {
		return t.NewBytes(string(array.data)).Value(), t.Warn(RuntimeWarning,
			"encoder %s returned bytearray instead of bytes; use codecs.encode() to encode to arbitrary types", encoding)
	}
	return Null, t.TypeErrorf("'%s' encoder returned '%s' instead of 'bytes'; use codecs.encode() to encode to arbitrary types",
		encoding, result.TypeName())
}

// EncodeBuiltin returns the bytes of s in a built-in encoding, without copying where they are the same.
func (t *Thread) EncodeBuiltin(e codec.Encoding, s *Str, errors string) (string, error) {
	if e <= codec.Latin1 && s.IsASCII() {
		return s.text, nil
	}
	if e == codec.UTF8 {
		if valid, err := textops.IsUTF8(s.text, t); valid || err != nil {
			return s.text, err
		}
	}
	return t.EncodeWith(s, errors, e.Encode)
}

// Decode is str(data, encoding, errors). An empty name means the default.
func (t *Thread) Decode(data Value, encoding, errors string) (Value, error) {
	if !data.HasBuffer() {
		if data.IsA(StrType) {
			return Null, t.TypeErrorf("decoding str is not supported")
		}
		return Null, t.TypeErrorf("decoding to str: need a bytes-like object, %s found", data.TypeName())
	}
	input, err := t.ToBytes(data)
	if err != nil {
		return Null, err
	}
	e, builtin, err := t.BuiltinEncoding(encoding, errors)
	switch {
	case err != nil:
		return Null, err
	case len(input) == 0 && !t.Interp.Options.DevMode:
		return EmptyStr.Value(), nil
	case builtin && e == codec.UTF8 && data.Is(BytesType):
		if valid, err := textops.IsUTF8(ViewString(input), t); err != nil {
			return Null, err
		} else if valid {
			return t.AdoptStr(ViewString(input)).Value(), nil
		}
		fallthrough
	case builtin:
		text, _, err := t.DecodeBuiltin(&e, input, errors, true)
		return t.Text(text), err
	}
	info, err := t.LookupTextCodec(encoding, "codecs.decode()")
	if err != nil {
		return Null, err
	}
	result, err := t.RunCodec(info, Decoding, t.ViewMemory(input, true).Value(), encoding, errors)
	if err != nil || result.IsA(StrType) {
		return result, err
	}
	return Null, t.TypeErrorf("'%s' decoder returned '%s' instead of 'str'; use codecs.decode() to decode to arbitrary types",
		encoding, result.TypeName())
}

// DecodeBuiltin decodes as a codec.Decoder does, and so may narrow e to a byte order.
func (t *Thread) DecodeBuiltin(e *codec.Encoding, data []byte, errors string, final bool) (text string, consumed int, err error) {
	d := codec.Decoder{Encoding: *e}
	text, err = t.DecodeWith(data, errors, func(data []byte, h codec.Handler) (text string, err error) {
		d.Handler = h
		text, consumed, err = d.Decode(data, final)
		return text, err
	})
	if *e = d.Encoding; err == nil {
		err = t.WarnOfEscape("", d.InvalidEscape)
	}
	return text, consumed, err
}

// WarnOfEscape warns of an invalid escape, if there is one, in a literal with the given prefix.
func (t *Thread) WarnOfEscape(prefix, escape string) error {
	if escape == "" {
		return nil
	}
	kind := "escape"
	if len(escape) == len(`\777`) {
		kind = "octal escape"
	}
	return t.Warn(DeprecationWarning, `%s"%s" is an invalid %s sequence. Such sequences will not work in the future. `, prefix, escape, kind)
}
