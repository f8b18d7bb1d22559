// Package json is the module _json: the scanner and encoder behind module json.
package json

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _json.
var Module = &object.ModuleDef{
	Name:      "_json",
	Doc:       "The scanner and encoder of module json.",
	Functions: functions,
	Constants: func(add func(string, object.Value)) {
		add("make_scanner", scannerType.Value())
		add("make_encoder", encoderType.Value())
	},
}

func textArgument(t *object.Thread, v object.Value) (*object.Str, error) {
	s, ok := object.AsStr(v)
	if !ok {
		return nil, t.TypeErrorf("first argument must be a string, not %s", v.TypeName())
	}
	return s, nil
}

//py:function scanstring(string, end, strict=True, /)
//py:doc Decode the JSON string whose opening quote is just before end. Return it and the index after it.
func scanString(t *object.Thread, text object.Value, start int, strict bool) (object.Value, error) {
	s, err := textArgument(t, text)
	if err != nil {
		return object.Null, err
	}
	if start < 0 || start > s.Len() {
		return object.Null, t.ValueErrorf("end is out of bounds")
	}
	c := newCursor(t, s, start, strict)
	v, err := c.stringValue()
	if err != nil {
		return object.Null, err
	}
	return t.Pack(v, c.index(c.at)), nil
}

//py:function encode_basestring(string, /)
//py:doc Return a str as a JSON string.
func encodeString(t *object.Thread, text object.Value) (*object.Str, error) {
	return quote(t, text, false)
}

//py:function encode_basestring_ascii(string, /)
//py:doc Return a str as a JSON string of only ASCII characters.
func encodeStringASCII(t *object.Thread, text object.Value) (*object.Str, error) {
	return quote(t, text, true)
}

func quote(t *object.Thread, text object.Value, asciiOnly bool) (*object.Str, error) {
	s, err := textArgument(t, text)
	if err != nil {
		return nil, err
	}
	b, err := appendQuoted(t, nil, s.Text(), asciiOnly)
	if err != nil {
		return nil, err
	}
	return t.BuiltStr(b), nil
}
