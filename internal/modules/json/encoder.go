package json

import "github.com/subpy/subpy/internal/engine/object"

//py:type _json.Encoder
//py:doc Called with a value and a level of indentation, returns the pieces of its JSON text.
type encoder struct {
	object.Header
	markers       object.Value `py:"markers"`
	fallback      object.Value `py:"default"`
	quote         object.Value `py:"encoder"`
	indent        object.Value `py:"indent"`
	keySeparator  *object.Str  `py:"key_separator"`
	itemSeparator *object.Str  `py:"item_separator"`
	sortKeys      bool         `py:"sort_keys"`
	skipKeys      bool         `py:"skipkeys"`
	allowNaN      bool
	nativeQuote   bool // quote is one of this module's functions, and need not be called
	asciiOnly     bool
}

//py:new Encoder(markers, default, encoder, indent, key_separator, item_separator, sort_keys, skipkeys, allow_nan)
func newEncoder(t *object.Thread, cls *object.Type, markers, fallback, quote, indent object.Value,
	keySeparator, itemSeparator *object.Str, sortKeys, skipKeys, allowNaN bool,
) (*encoder, error) {
	if !markers.IsNone() && !markers.IsA(object.DictType) {
		return nil, t.TypeErrorf("make_encoder() argument 1 must be dict or None, not %s", markers.TypeName())
	}
	if !indent.IsNone() && !indent.IsA(object.StrType) {
		return nil, t.TypeErrorf("make_encoder() argument 4 must be str or None, not %s", indent.TypeName())
	}
	e := &encoder{
		Header: t.Header(cls), markers: markers, fallback: fallback, quote: quote, indent: indent,
		keySeparator: keySeparator, itemSeparator: itemSeparator, sortKeys: sortKeys, skipKeys: skipKeys, allowNaN: allowNaN,
	}
	e.asciiOnly = isFunction(quote, "encode_basestring_ascii")
	e.nativeQuote = e.asciiOnly || isFunction(quote, "encode_basestring")
	return e, nil
}

// isFunction reports whether v is this module's function of some name.
func isFunction(v object.Value, name string) bool {
	if b, ok := object.AsBuiltin(v); ok && b.Def.Name == name {
		for i := range functions {
			if b.Def == &functions[i] {
				return true
			}
		}
	}
	return false
}

var encodeSignature = object.Signature{Name: "_iterencode", Params: []string{"obj", "_current_indent_level"}, Positional: 2, Required: 0b11}

//py:slot Encoder.Call
func callEncoder(t *object.Thread, self object.Value, args object.Args) (object.Value, error) {
	var bound [2]object.Value
	if _, _, err := encodeSignature.Bind(t, bound[:], args.Values, args.Keywords); err != nil {
		return object.Null, err
	}
	level, err := t.ToInt(bound[1])
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(self))
	space := workspaceKey.Get(t)
	w := writer{t: t, options: object.Unchecked[encoder](self), level: level, out: space.takeBuffer()}
	if err := w.value(bound[0]); err != nil {
		return object.Null, err
	}
	defer space.returnBuffer(w.out)
	return t.Pack(t.BuiltStr(w.out).Value()), nil
}
