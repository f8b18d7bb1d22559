package builtins

import (
	"strconv"
	"unicode"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:function repr(obj, /)
//py:doc Return the text that shows obj to a programmer.
func repr(t *object.Thread, v object.Value) (*object.Str, error) { return t.Repr(v) }

//py:function ascii(obj, /)
//py:doc Return repr(obj) with every character outside ASCII escaped.
func ascii(t *object.Thread, v object.Value) (*object.Str, error) { return t.ASCII(v) }

//py:function format(value, format_spec='', /)
//py:doc Return value as text, laid out as format_spec says.
func format(t *object.Thread, v object.Value, spec *object.Str) (*object.Str, error) {
	return t.Format(v, spec)
}

//py:function chr(i, /)
//py:doc Return the string of one character with code point i.
func chr(t *object.Thread, v object.Value) (*object.Str, error) {
	n, err := t.ToSize(v, nil)
	switch {
	case err != nil:
		return nil, err
	case n < 0 || n > unicode.MaxRune:
		return nil, t.ValueErrorf("chr() arg not in range(0x110000)")
	}
	return t.Char(rune(n)), nil
}

//py:function ord(character, /)
//py:doc Return the code point of a string of one character, or the value of one byte.
func ord(t *object.Thread, v object.Value) (int32, error) {
	var length int
	if s, ok := object.AsStr(v); ok {
		if length = s.Len(); length == 1 {
			return s.RuneAt(0), nil
		}
	} else if v.IsA(object.BytesType) || v.IsA(object.ByteArrayType) {
		data, err := t.ToBytes(v)
		if length = len(data); length == 1 {
			return int32(data[0]), err
		}
	} else {
		return 0, t.TypeErrorf("ord() expected string of length 1, but %s found", v.TypeName())
	}
	return 0, t.TypeErrorf("ord() expected a character, but string of length %d found", length)
}

// inBase writes an integer after a prefix of 0 and a letter, which is also its type in a format.
func inBase(t *object.Thread, v object.Value, base int, letter byte) (*object.Str, error) {
	n, err := t.Index(v)
	switch {
	case err != nil:
		return nil, err
	case n.IsSmallInt() && n.SmallInt() >= 0:
		var room [66]byte
		return t.BuiltStr(strconv.AppendInt(append(room[:0], '0', letter), n.SmallInt(), base)), nil
	}
	return t.Format(n, t.BuiltStr([]byte{'#', letter}))
}

//py:function bin(integer, /)
//py:doc Return an integer in binary, after 0b.
//py:doc
//py:doc >>> bin(-5)
//py:doc '-0b101'
func bin(t *object.Thread, v object.Value) (*object.Str, error) { return inBase(t, v, 2, 'b') }

//py:function oct(integer, /)
//py:doc Return an integer in octal, after 0o.
//py:doc
//py:doc >>> oct(493)
//py:doc '0o755'
func oct(t *object.Thread, v object.Value) (*object.Str, error) { return inBase(t, v, 8, 'o') }

//py:function hex(integer, /)
//py:doc Return an integer in hexadecimal, after 0x.
//py:doc
//py:doc >>> hex(255)
//py:doc '0xff'
func hex(t *object.Thread, v object.Value) (*object.Str, error) { return inBase(t, v, 16, 'x') }
