package object

import (
	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/algo/pace"
)

// RegisteredErrorHandler returns the handler that codecs.register_error gave a name.
func (t *Thread) RegisteredErrorHandler(name string) (Value, error) {
	if handler, ok := t.ErrorHandlers().Handler(name); ok {
		return handler, nil
	}
	return Null, t.Errorf(LookupError, "unknown error handler name '%s'", name)
}

// EncodeWith runs encode on s with the error handler of a name, which may be empty for strict.
func (t *Thread) EncodeWith(s *Str, errors string, encode func(string, codec.Handler) ([]byte, error)) (string, error) {
	if err := t.ReserveItems(len(s.text), 1); err != nil {
		return "", err
	}
	defer t.Release(t.Hold(s.Value()))
	data, err := encode(s.text, t.pollingIfLong(t.codecHandler(errors, s), len(s.text)))
	if fault, ok := err.(*codec.EncodeError); ok {
		return "", t.Raise(t.encodeException(fault, s))
	}
	if err == nil {
		err = t.ReserveItems(len(data), 1)
	}
	return ViewString(data), err
}

// DecodeWith runs decode on data with the error handler of a name, which may be empty for strict.
func (t *Thread) DecodeWith(data []byte, errors string, decode func([]byte, codec.Handler) (string, error)) (string, error) {
	if err := t.ReserveItems(len(data), 1); err != nil {
		return "", err
	}
	defer t.Release(t.Hold())
	text, err := decode(data, t.pollingIfLong(t.codecHandler(errors, nil), len(data)))
	if fault, ok := err.(*codec.DecodeError); ok {
		return "", t.Raise(t.decodeException(fault))
	}
	if err == nil {
		err = t.ReserveItems(len(text), 1)
	}
	return text, err
}

func (t *Thread) encodeException(e *codec.EncodeError, input *Str) *Exception {
	return t.NewException(UnicodeEncodeError, t.Text(e.Encoding), input.Value(), Int(e.Start), Int(e.End), t.Text(e.Reason))
}

func (t *Thread) decodeException(e *codec.DecodeError) *Exception {
	input := t.NewBytes(string(e.Input)).Value()
	return t.NewException(UnicodeDecodeError, t.Text(e.Encoding), input, Int(e.Start), Int(e.End), t.Text(e.Reason))
}

// pollingIfLong spares a short conversion the allocation.
func (t *Thread) pollingIfLong(h codec.Handler, size int) codec.Handler {
	if size < pace.Stride {
		return h
	}
	return codec.Polling(h, t.Poll)
}

func (t *Thread) codecHandler(name string, input *Str) codec.Handler {
	if name == "" || name == "strict" {
		return codec.Strict
	}
	standard, isStandard := codec.StandardHandler(name)
	if _, replaced := t.ErrorHandlers().Handler(name); replaced || !isStandard {
		return &pythonHandler{t: t, name: name, input: input}
	}
	if standard == codec.XMLCharRefReplace || standard == codec.NameReplace || standard == codec.BackslashReplace {
		return &expandingHandler{t: t, standard: standard}
	}
	return standard
}

// An expandingHandler is a standard handler whose output can be many times the size of its input.
type expandingHandler struct {
	t        *Thread
	standard codec.Standard
	produced int
}

func (h *expandingHandler) HandleDecode(e *codec.DecodeError) (string, int, error) {
	if h.standard != codec.BackslashReplace {
		return "", 0, h.t.TypeErrorf("don't know how to handle UnicodeDecodeError in error callback")
	}
	text, resume, _ := h.standard.HandleDecode(e) // it handles everything
	return text, resume, h.t.admitReplacement(&h.produced, text)
}

func (h *expandingHandler) HandleEncode(e *codec.EncodeError) (codec.Replacement, int, error) {
	const typicalGrowth = 10
	if err := h.t.ReserveItems(e.End-e.Start, typicalGrowth); err != nil {
		return codec.Replacement{}, 0, err
	}
	r, resume, err := h.t.pollingIfLong(h.standard, len(e.Text)).HandleEncode(e)
	if err != nil {
		return r, 0, err
	}
	return r, resume, h.t.admitReplacement(&h.produced, r.Data)
}

// admitReplacement adds to the size of a conversion's replacements, and fails if the conversion must stop.
func (t *Thread) admitReplacement(produced *int, replacement string) error {
	*produced += len(replacement)
	if err := t.ReserveItems(*produced, 1); err != nil {
		return err
	}
	return t.Poll()
}

// A pythonHandler calls a registered handler, which it looks up only once there is an error.
// What it makes stays held until the conversion ends.
type pythonHandler struct {
	t         *Thread
	name      string
	input     *Str // when encoding
	function  Value
	exception Value // one for all calls, since making one copies the input
	produced  int
}

func (h *pythonHandler) call(start, end int, reason string, create func() *Exception) (replacement, resume Value, err error) {
	t := h.t
	if h.function.IsNull() {
		if h.function, err = t.RegisteredErrorHandler(h.name); err != nil {
			return Null, Null, err
		}
		h.exception = create().Value()
		t.Hold(h.function, h.exception)
	}
	values := [...]Value{Int(start), Int(end), t.Text(reason)}
	for i, name := range [...]*Str{names.start, names.end, names.reason} {
		if err := t.SetAttr(h.exception, name, values[i]); err != nil {
			return Null, Null, err
		}
	}
	result, err := t.Call(h.function, h.exception)
	if err != nil {
		return Null, Null, err
	}
	if pair, ok := AsTuple(result); ok && len(pair.Items) == 2 {
		return pair.Items[0], pair.Items[1], nil
	}
	return None, None, nil
}

// position converts where the handler asked to resume.
func (h *pythonHandler) position(resume Value, length int) (int, error) {
	i, err := h.t.ToInt(resume)
	if i < 0 {
		i += length
	}
	if err == nil && (i < 0 || i > length) {
		err = h.t.Errorf(IndexError, "position %d from error handler out of bounds", i)
	}
	return i, err
}

func (h *pythonHandler) HandleDecode(e *codec.DecodeError) (string, int, error) {
	t := h.t
	replacement, resume, err := h.call(e.Start, e.End, e.Reason, func() *Exception { return t.decodeException(e) })
	if err != nil {
		return "", 0, err
	}
	text, ok := AsStr(replacement)
	if !ok {
		return "", 0, t.TypeErrorf("decoding error handler must return (str, int) tuple")
	}
	attribute, err := t.GetAttr(h.exception, names.object)
	if err != nil {
		return "", 0, err
	}
	input, ok := AsBytes(attribute)
	if !ok {
		return "", 0, t.TypeErrorf("UnicodeError 'object' attribute must be a bytes")
	}
	e.Input = ViewBytes(input.data)
	i, err := h.position(resume, len(e.Input))
	if err != nil {
		return "", 0, err
	}
	return text.text, i, t.admitReplacement(&h.produced, text.text)
}

func (h *pythonHandler) HandleEncode(e *codec.EncodeError) (r codec.Replacement, _ int, _ error) {
	t := h.t
	replacement, resume, err := h.call(e.Start, e.End, e.Reason, func() *Exception { return t.encodeException(e, h.input) })
	if err != nil {
		return r, 0, err
	}
	if text, ok := AsStr(replacement); ok {
		r.Data = text.text
	} else if data, ok := AsBytes(replacement); ok {
		r.Data, r.Encoded = data.data, true
	} else {
		return r, 0, t.TypeErrorf("encoding error handler must return (str/bytes, int) tuple")
	}
	i, err := h.position(resume, h.input.Len())
	if err != nil {
		return r, 0, err
	}
	return r, i, t.admitReplacement(&h.produced, r.Data)
}
