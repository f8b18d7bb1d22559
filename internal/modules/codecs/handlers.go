package codecs

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:state
type state struct {
	standard [codec.SurrogatePass + 1]object.Value // each made when first asked for
}

var stateKey = object.NewStateKey[state]()

//py:function register_error(errors, handler, /)
func registerError(t *object.Thread, name string, handler object.Value) error {
	if !handler.IsCallable() {
		return t.TypeErrorf("handler must be callable")
	}
	t.ErrorHandlers().RegisterHandler(name, handler)
	return nil
}

//py:function _unregister_error(errors, /)
func unregisterError(t *object.Thread, name string) (bool, error) {
	if _, standard := codec.StandardHandler(name); standard {
		return false, t.ValueErrorf("cannot un-register built-in error handler '%s'", name)
	}
	return t.ErrorHandlers().UnregisterHandler(name), nil
}

//py:function lookup_error(name, /)
func lookupError(t *object.Thread, module *object.Module, name string) (object.Value, error) {
	h, standard := codec.StandardHandler(name)
	if _, replaced := t.ErrorHandlers().Handler(name); replaced || !standard {
		return t.RegisteredErrorHandler(name)
	}
	function := &stateKey.Get(t).standard[h]
	if function.IsNull() {
		i := slices.IndexFunc(handlerFunctions, func(def object.FuncDef) bool { return strings.TrimSuffix(def.Name, "_errors") == name })
		*function = t.NewBuiltin(&handlerFunctions[i], module.Value()).Value()
	}
	return *function, nil
}

//py:function handler.strict_errors(exc, /)
func strictErrors(t *object.Thread, exc object.Value) error {
	if e, ok := object.AsException(exc); ok {
		return t.Raise(e)
	}
	return t.TypeErrorf("codec must pass exception instance")
}

//py:function handler.ignore_errors(exc, /)
func handleIgnore(t *object.Thread, exc object.Value) (object.Value, error) {
	return handle(t, codec.Ignore, exc)
}

//py:function handler.replace_errors(exc, /)
func handleReplace(t *object.Thread, exc object.Value) (object.Value, error) {
	return handle(t, codec.Replace, exc)
}

//py:function handler.xmlcharrefreplace_errors(exc, /)
func handleXMLCharRefReplace(t *object.Thread, exc object.Value) (object.Value, error) {
	return handle(t, codec.XMLCharRefReplace, exc)
}

//py:function handler.backslashreplace_errors(exc, /)
func handleBackslashReplace(t *object.Thread, exc object.Value) (object.Value, error) {
	return handle(t, codec.BackslashReplace, exc)
}

//py:function handler.namereplace_errors(exc, /)
func handleNameReplace(t *object.Thread, exc object.Value) (object.Value, error) {
	return handle(t, codec.NameReplace, exc)
}

//py:function handler.surrogateescape(exc, /)
func handleSurrogateEscape(t *object.Thread, exc object.Value) (object.Value, error) {
	return handle(t, codec.SurrogateEscape, exc)
}

//py:function handler.surrogatepass(exc, /)
func handleSurrogatePass(t *object.Thread, exc object.Value) (object.Value, error) {
	return handle(t, codec.SurrogatePass, exc)
}

// handle applies a standard handler to an exception that Python code passed to it.
func handle(t *object.Thread, h codec.Standard, exc object.Value) (object.Value, error) {
	encodesOnly := h == codec.XMLCharRefReplace || h == codec.NameReplace
	translates := h == codec.Ignore || h == codec.Replace || h == codec.BackslashReplace
	switch {
	case exc.IsA(object.UnicodeEncodeError), exc.IsA(object.UnicodeTranslateError) && translates:
		return handleText(t, h, exc)
	case exc.IsA(object.UnicodeDecodeError) && !encodesOnly:
		return handleBytes(t, h, exc)
	}
	return object.Null, t.TypeErrorf("don't know how to handle %s in error callback", exc.Type().FullName())
}

// A fault is the attributes of a UnicodeError, with the range clamped to the input.
type fault struct {
	input      object.Value
	start, end int
	encoding   string
}

func faultOf(t *object.Thread, exc object.Value, inputType *object.Type) (f fault, err error) {
	var values [4]object.Value
	for i, name := range [...]*object.Str{names.object, names.start, names.end, names.encoding} {
		if values[i], err = t.GetAttr(exc, name); err != nil {
			return f, err
		}
		t.Hold(values[i])
	}
	if f.input = values[0]; f.input.IsNone() {
		return f, t.TypeErrorf("UnicodeError 'object' attribute is not set")
	} else if !f.input.Type().HasLayout(inputType) {
		return f, t.TypeErrorf("UnicodeError 'object' attribute must be a %s", strings.Replace(inputType.Name, "str", "string", 1))
	}
	if encoding, ok := object.AsStr(values[3]); ok {
		f.encoding = encoding.Text()
	}
	length, err := inputType.Slots.Len(t, f.input)
	if err == nil {
		f.start, err = t.ToInt(values[1])
	}
	if err == nil {
		f.end, err = t.ToInt(values[2])
	}
	f.start, f.end = max(min(f.start, length-1), 0), min(max(f.end, 1), length)
	return f, err
}

func handleText(t *object.Thread, h codec.Standard, exc object.Value) (object.Value, error) {
	defer t.Release(t.Hold())
	f, err := faultOf(t, exc, object.StrType)
	if err != nil {
		return object.Null, err
	}
	input, count := object.Unchecked[object.Str](f.input), max(f.end-f.start, 0)
	const typicalGrowth = 10
	if err := t.ReserveItems(count, typicalGrowth); err != nil {
		return object.Null, err
	}
	if h == codec.Replace && exc.IsA(object.UnicodeTranslateError) {
		return t.Pack(t.Text(strings.Repeat("\uFFFD", count)), object.Int(f.end)), nil
	}
	text := input.Text()[input.ByteOffset(f.start):input.ByteOffset(f.start+count)]
	r, resume, err := h.HandleEncode(&codec.EncodeError{Encoding: f.encoding, Start: f.start, End: f.end, Text: text})
	switch {
	case err != nil:
		return object.Null, t.RaiseValue(exc)
	case r.Encoded:
		return t.Pack(t.NewBytes(r.Data).Value(), object.Int(resume)), nil
	}
	return t.Pack(t.Text(r.Data), object.Int(resume)), nil
}

func handleBytes(t *object.Thread, h codec.Standard, exc object.Value) (object.Value, error) {
	defer t.Release(t.Hold())
	f, err := faultOf(t, exc, object.BytesType)
	if err == nil {
		err = t.ReserveItems(max(f.end-f.start, 0), len(`\xff`))
	}
	if err != nil {
		return object.Null, err
	}
	input := object.ViewBytes(object.Unchecked[object.Bytes](f.input).Data())
	text, resume, err := h.HandleDecode(&codec.DecodeError{Encoding: f.encoding, Input: input, Start: f.start, End: f.end})
	if err != nil {
		return object.Null, t.RaiseValue(exc)
	}
	return t.Pack(t.Text(text), object.Int(resume)), nil
}
