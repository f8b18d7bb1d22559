package codecs

import (
	"cmp"
	"slices"

	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/engine/object"
)

// A source is input that may be bytes-like, or text that stands for its UTF-8.
type source []byte

func toSource(t *object.Thread, v object.Value) (source, error) {
	if text, ok := object.AsStr(v); ok {
		data, err := t.EncodeBuiltin(codec.UTF8, text, "")
		return object.ViewBytes(data), err
	}
	return t.ToBytes(v)
}

func encodeAs(t *object.Thread, e codec.Encoding, text *object.Str, errors string) (object.Value, error) {
	data, err := t.EncodeBuiltin(e, text, errors)
	return t.Pack(t.NewBytes(data).Value(), object.Int(text.Len())), err
}

func decodeAs(t *object.Thread, e codec.Encoding, data []byte, errors string, final bool) (object.Value, error) {
	text, consumed, err := t.DecodeBuiltin(&e, data, errors, final)
	return t.Pack(t.Text(text), object.Int(consumed)), err
}

// byteOrders are the variants of UTF-16 or UTF-32 for Python's byte orders -1, 0 and 1.
type byteOrders [3]codec.Encoding

var (
	utf16Orders = byteOrders{codec.UTF16LE, codec.UTF16, codec.UTF16BE}
	utf32Orders = byteOrders{codec.UTF32LE, codec.UTF32, codec.UTF32BE}
)

func (o byteOrders) of(order int32) codec.Encoding { return o[1+cmp.Compare(order, 0)] }

func (o byteOrders) decode(t *object.Thread, data []byte, errors string, order int32, final bool) (object.Value, error) {
	e := o.of(order)
	text, consumed, err := t.DecodeBuiltin(&e, data, errors, final)
	return t.Pack(t.Text(text), object.Int(consumed), object.Int(slices.Index(o[:], e)-1)), err
}

//py:function ascii_encode(str, errors=None, /)
func encodeASCII(t *object.Thread, text *object.Str, errors string) (object.Value, error) {
	return encodeAs(t, codec.ASCII, text, errors)
}

//py:function ascii_decode(data, errors=None, /)
func decodeASCII(t *object.Thread, data []byte, errors string) (object.Value, error) {
	return decodeAs(t, codec.ASCII, data, errors, true)
}

//py:function latin_1_encode(str, errors=None, /)
func encodeLatin1(t *object.Thread, text *object.Str, errors string) (object.Value, error) {
	return encodeAs(t, codec.Latin1, text, errors)
}

//py:function latin_1_decode(data, errors=None, /)
func decodeLatin1(t *object.Thread, data []byte, errors string) (object.Value, error) {
	return decodeAs(t, codec.Latin1, data, errors, true)
}

//py:function utf_7_encode(str, errors=None, /)
func encodeUTF7(t *object.Thread, text *object.Str, errors string) (object.Value, error) {
	return encodeAs(t, codec.UTF7, text, errors)
}

//py:function utf_7_decode(data, errors=None, final=False, /)
func decodeUTF7(t *object.Thread, data []byte, errors string, final bool) (object.Value, error) {
	return decodeAs(t, codec.UTF7, data, errors, final)
}

//py:function utf_8_encode(str, errors=None, /)
func encodeUTF8(t *object.Thread, text *object.Str, errors string) (object.Value, error) {
	return encodeAs(t, codec.UTF8, text, errors)
}

//py:function utf_8_decode(data, errors=None, final=False, /)
func decodeUTF8(t *object.Thread, data []byte, errors string, final bool) (object.Value, error) {
	return decodeAs(t, codec.UTF8, data, errors, final)
}

//py:function utf_16_encode(str, errors=None, byteorder=0, /)
func encodeUTF16(t *object.Thread, text *object.Str, errors string, order int32) (object.Value, error) {
	return encodeAs(t, utf16Orders.of(order), text, errors)
}

//py:function utf_16_ex_decode(data, errors=None, byteorder=0, final=False, /)
func decodeUTF16WithOrder(t *object.Thread, data []byte, errors string, order int32, final bool) (object.Value, error) {
	return utf16Orders.decode(t, data, errors, order, final)
}

//py:function utf_16_decode(data, errors=None, final=False, /)
func decodeUTF16(t *object.Thread, data []byte, errors string, final bool) (object.Value, error) {
	return decodeAs(t, codec.UTF16, data, errors, final)
}

//py:function utf_16_le_encode(str, errors=None, /)
func encodeUTF16LE(t *object.Thread, text *object.Str, errors string) (object.Value, error) {
	return encodeAs(t, codec.UTF16LE, text, errors)
}

//py:function utf_16_le_decode(data, errors=None, final=False, /)
func decodeUTF16LE(t *object.Thread, data []byte, errors string, final bool) (object.Value, error) {
	return decodeAs(t, codec.UTF16LE, data, errors, final)
}

//py:function utf_16_be_encode(str, errors=None, /)
func encodeUTF16BE(t *object.Thread, text *object.Str, errors string) (object.Value, error) {
	return encodeAs(t, codec.UTF16BE, text, errors)
}

//py:function utf_16_be_decode(data, errors=None, final=False, /)
func decodeUTF16BE(t *object.Thread, data []byte, errors string, final bool) (object.Value, error) {
	return decodeAs(t, codec.UTF16BE, data, errors, final)
}

//py:function utf_32_encode(str, errors=None, byteorder=0, /)
func encodeUTF32(t *object.Thread, text *object.Str, errors string, order int32) (object.Value, error) {
	return encodeAs(t, utf32Orders.of(order), text, errors)
}

//py:function utf_32_ex_decode(data, errors=None, byteorder=0, final=False, /)
func decodeUTF32WithOrder(t *object.Thread, data []byte, errors string, order int32, final bool) (object.Value, error) {
	return utf32Orders.decode(t, data, errors, order, final)
}

//py:function utf_32_decode(data, errors=None, final=False, /)
func decodeUTF32(t *object.Thread, data []byte, errors string, final bool) (object.Value, error) {
	return decodeAs(t, codec.UTF32, data, errors, final)
}

//py:function utf_32_le_encode(str, errors=None, /)
func encodeUTF32LE(t *object.Thread, text *object.Str, errors string) (object.Value, error) {
	return encodeAs(t, codec.UTF32LE, text, errors)
}

//py:function utf_32_le_decode(data, errors=None, final=False, /)
func decodeUTF32LE(t *object.Thread, data []byte, errors string, final bool) (object.Value, error) {
	return decodeAs(t, codec.UTF32LE, data, errors, final)
}

//py:function utf_32_be_encode(str, errors=None, /)
func encodeUTF32BE(t *object.Thread, text *object.Str, errors string) (object.Value, error) {
	return encodeAs(t, codec.UTF32BE, text, errors)
}

//py:function utf_32_be_decode(data, errors=None, final=False, /)
func decodeUTF32BE(t *object.Thread, data []byte, errors string, final bool) (object.Value, error) {
	return decodeAs(t, codec.UTF32BE, data, errors, final)
}

//py:function unicode_escape_encode(str, errors=None, /)
func encodeUnicodeEscape(t *object.Thread, text *object.Str, errors string) (object.Value, error) {
	return encodeAs(t, codec.UnicodeEscape, text, errors)
}

//py:function unicode_escape_decode(data, errors=None, final=True, /)
func decodeUnicodeEscape(t *object.Thread, data source, errors string, final bool) (object.Value, error) {
	return decodeAs(t, codec.UnicodeEscape, data, errors, final)
}

//py:function raw_unicode_escape_encode(str, errors=None, /)
func encodeRawUnicodeEscape(t *object.Thread, text *object.Str, errors string) (object.Value, error) {
	return encodeAs(t, codec.RawUnicodeEscape, text, errors)
}

//py:function raw_unicode_escape_decode(data, errors=None, final=True, /)
func decodeRawUnicodeEscape(t *object.Thread, data source, errors string, final bool) (object.Value, error) {
	return decodeAs(t, codec.RawUnicodeEscape, data, errors, final)
}

//py:function readbuffer_encode(data, errors=None, /)
func encodeBuffer(t *object.Thread, data source, _ string) (object.Value, error) {
	copied, err := t.CopyBytes(data)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(copied.Value(), object.Int(len(data))), nil
}

//py:function escape_encode(data, errors=None, /)
func escapeBytes(t *object.Thread, data *object.Bytes, _ string) (object.Value, error) {
	if err := t.ReserveItems(len(data.Data()), len(`\xff`)); err != nil {
		return object.Null, err
	}
	out, m := make([]byte, 0, len(data.Data())), pace.Meter{Poller: t}
	for block := range m.Blocks(object.ViewBytes(data.Data()), pace.Stride) {
		out = append(out, codec.EscapeBytes(block)...)
	}
	return t.Pack(t.AdoptBytes(out).Value(), object.Int(len(data.Data()))), m.Err
}

//py:function escape_decode(data, errors=None, /)
func unescapeBytes(t *object.Thread, data source, errors string) (object.Value, error) {
	out, invalid, err := codec.UnescapeBytes(data, cmp.Or(errors, "strict"))
	if err != nil {
		return object.Null, t.ValueErrorf("%v", err)
	}
	return t.Pack(t.AdoptBytes(out).Value(), object.Int(len(data))), t.WarnOfEscape("b", invalid)
}
