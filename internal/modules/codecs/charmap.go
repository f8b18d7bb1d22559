package codecs

import (
	"unicode"

	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// undefined marks a byte without a character in a decoding table.
const undefined = '\uFFFE'

// An encodingMap is the inverse of a decoding table.
//
//py:type EncodingMap
type encodingMap struct {
	object.Header
	low  [256]int16 // the byte for each of the first code points, or -1
	high map[rune]byte
}

//py:function charmap_build(map, /)
func buildCharmap(t *object.Thread, table *object.Str) (*encodingMap, error) {
	if table.Len() == 0 {
		return nil, t.TypeErrorf("bad argument type for built-in operation")
	}
	m := &encodingMap{Header: t.Header(encodingMapType), high: make(map[rune]byte)}
	for r := range m.low {
		m.low[r] = -1
	}
	for b := range min(table.Len(), 256) {
		if r := table.RuneAt(b); int(r) < len(m.low) {
			m.low[r] = int16(b)
		} else if r != undefined {
			m.high[r] = byte(b)
		}
	}
	return m, nil
}

//py:method size()
func (m *encodingMap) size() int {
	const entrySize = 8
	return 2*len(m.low) + entrySize*len(m.high)
}

func (m *encodingMap) appendByte(dst []byte, r rune) ([]byte, bool, error) {
	if int(r) < len(m.low) {
		return append(dst, byte(m.low[r])), m.low[r] >= 0, nil
	}
	b, ok := m.high[r]
	return append(dst, b), ok, nil
}

// lookupCode returns mapping[code], or None if there is no such entry.
func lookupCode(t *object.Thread, mapping object.Value, code int) (object.Value, error) {
	if err := t.Poll(); err != nil {
		return object.Null, err
	}
	v, err := t.GetItem(mapping, object.Int(code))
	if object.Matches(err, object.LookupError) {
		return object.None, nil
	}
	return v, err
}

//py:function charmap_encode(str, errors=None, mapping=None, /)
func encodeCharmap(t *object.Thread, text *object.Str, errors string, mapping object.Value) (object.Value, error) {
	if mapping.IsNone() {
		return encodeLatin1(t, text, errors)
	}
	charmap := func(dst []byte, r rune) ([]byte, bool, error) { return encodeThrough(t, mapping, dst, r) }
	if m, ok := asEncodingMap(mapping); ok {
		charmap = m.appendByte
	}
	data, err := t.EncodeWith(text, errors, func(text string, h codec.Handler) ([]byte, error) {
		return codec.EncodeCharmap(text, charmap, h)
	})
	return t.Pack(t.NewBytes(data).Value(), object.Int(text.Len())), err
}

func encodeThrough(t *object.Thread, mapping object.Value, dst []byte, r rune) ([]byte, bool, error) {
	v, err := lookupCode(t, mapping, int(r))
	if err != nil || v.IsNone() {
		return dst, false, err
	}
	if data, ok := object.AsBytes(v); ok {
		dst, err = t.GrowBytes(dst, len(data.Data()))
		return append(dst, data.Data()...), true, err
	}
	if !v.IsInt() {
		return nil, false, t.TypeErrorf("character mapping must return integer, bytes or None, not %s", v.TypeName())
	}
	if b, large := v.IntParts(); large == nil && b == int64(byte(b)) {
		return append(dst, byte(b)), true, nil
	}
	return nil, false, t.TypeErrorf("character mapping must be in range(256)")
}

//py:function charmap_decode(data, errors=None, mapping=None, /)
func decodeCharmap(t *object.Thread, data []byte, errors string, mapping object.Value) (object.Value, error) {
	if mapping.IsNone() {
		return decodeLatin1(t, data, errors)
	}
	charmap := func(dst []byte, b byte) ([]byte, bool, error) { return decodeThrough(t, mapping, dst, b) }
	if mapping.Is(object.StrType) {
		charmap = tableCharmap(object.Unchecked[object.Str](mapping).Text())
	}
	text, err := t.DecodeWith(data, errors, func(data []byte, h codec.Handler) (string, error) {
		return codec.DecodeCharmap(data, charmap, h)
	})
	return t.Pack(t.Text(text), object.Int(len(data))), err
}

func tableCharmap(table string) codec.Charmap[byte] {
	runes := make([]rune, 0, 256)
	for _, r := range wtf8.Runes(table) {
		if runes = append(runes, r); len(runes) == cap(runes) {
			break
		}
	}
	return func(dst []byte, b byte) ([]byte, bool, error) {
		if int(b) >= len(runes) || runes[b] == undefined {
			return dst, false, nil
		}
		return wtf8.AppendRune(dst, runes[b]), true, nil
	}
}

func decodeThrough(t *object.Thread, mapping object.Value, dst []byte, b byte) ([]byte, bool, error) {
	v, err := lookupCode(t, mapping, int(b))
	if err != nil || v.IsNone() {
		return dst, false, err
	}
	if text, ok := object.AsStr(v); ok {
		dst, err = t.GrowBytes(dst, len(text.Text()))
		return append(dst, text.Text()...), text.Text() != string(undefined), err
	}
	if !v.IsInt() {
		return nil, false, t.TypeErrorf("character mapping must return integer, None or str")
	}
	if r, large := v.IntParts(); large == nil && r >= 0 && r <= unicode.MaxRune {
		return wtf8.AppendRune(dst, rune(r)), r != undefined, nil
	}
	return nil, false, t.TypeErrorf("character mapping must be in range(0x110000)")
}
