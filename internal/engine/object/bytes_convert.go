package object

import (
	"github.com/subpy/subpy/internal/algo/binfmt"
	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// The methods of bytes and bytearray that classify or convert each byte.

func (s byteString) convert(t *Thread, c textops.Conversion) (Value, error) {
	return s.buildPolling(t, len(s.text()), func(out []byte) ([]byte, error) {
		return textops.Bytes.AppendConverted(out, s.text(), c, t)
	})
}

//py:method bytes.lower()
//py:method bytearray.lower()
//py:doc Return a copy with ASCII letters in lower case.
func bytesLower(t *Thread, s byteString) (Value, error) { return s.convert(t, textops.Lower) }

//py:method bytes.upper()
//py:method bytearray.upper()
//py:doc Return a copy with ASCII letters in upper case.
func bytesUpper(t *Thread, s byteString) (Value, error) { return s.convert(t, textops.Upper) }

//py:method bytes.swapcase()
//py:method bytearray.swapcase()
//py:doc Return a copy with the case of ASCII letters reversed.
func bytesSwapCase(t *Thread, s byteString) (Value, error) { return s.convert(t, textops.SwapCase) }

//py:method bytes.capitalize()
//py:method bytearray.capitalize()
//py:doc Return a copy with the first byte in upper case and the rest in lower.
func bytesCapitalize(t *Thread, s byteString) (Value, error) { return s.convert(t, textops.Capitalize) }

//py:method bytes.title()
//py:method bytearray.title()
//py:doc Return a copy in which only the first letter of each word is in upper case.
func bytesTitle(t *Thread, s byteString) (Value, error) { return s.convert(t, textops.Title) }

//py:method bytes.isalnum()
//py:method bytearray.isalnum()
//py:doc Tell whether there are bytes, and all are ASCII letters or digits.
func bytesIsAlnum(t *Thread, s byteString) (bool, error) { return textops.Bytes.IsAlnum(s.text(), t) }

//py:method bytes.isalpha()
//py:method bytearray.isalpha()
//py:doc Tell whether there are bytes, and all are ASCII letters.
func bytesIsAlpha(t *Thread, s byteString) (bool, error) { return textops.Bytes.IsAlpha(s.text(), t) }

//py:method bytes.isdigit()
//py:method bytearray.isdigit()
//py:doc Tell whether there are bytes, and all are ASCII digits.
func bytesIsDigit(t *Thread, s byteString) (bool, error) { return textops.Bytes.IsDigit(s.text(), t) }

//py:method bytes.islower()
//py:method bytearray.islower()
//py:doc Tell whether there are ASCII letters, and all are in lower case.
func bytesIsLower(t *Thread, s byteString) (bool, error) { return textops.Bytes.IsLower(s.text(), t) }

//py:method bytes.isspace()
//py:method bytearray.isspace()
//py:doc Tell whether there are bytes, and all are ASCII white space.
func bytesIsSpace(t *Thread, s byteString) (bool, error) { return textops.Bytes.IsSpace(s.text(), t) }

//py:method bytes.istitle()
//py:method bytearray.istitle()
//py:doc Tell whether there are words, and only the first letter of each is in upper case.
func bytesIsTitle(t *Thread, s byteString) (bool, error) { return textops.Bytes.IsTitle(s.text(), t) }

//py:method bytes.isupper()
//py:method bytearray.isupper()
//py:doc Tell whether there are ASCII letters, and all are in upper case.
func bytesIsUpper(t *Thread, s byteString) (bool, error) { return textops.Bytes.IsUpper(s.text(), t) }

//py:method bytes.isascii()
//py:method bytearray.isascii()
//py:doc Tell whether every byte is below 128.
func bytesIsASCII(s byteString) bool { return wtf8.IsASCII(s.text()) }

//py:method bytes.decode(encoding='utf-8', errors='strict')
//py:method bytearray.decode(encoding='utf-8', errors='strict')
//py:doc Return the text that the bytes spell in the given encoding.
func bytesDecode(t *Thread, self Value, encoding, errors string) (Value, error) {
	if err := t.checkNamed(encoding); err != nil {
		return Null, err
	}
	return t.Decode(self, encoding, errors)
}

//py:staticmethod bytes.maketrans(frm, to, /)
//py:staticmethod bytearray.maketrans(frm, to, /)
//py:doc Return a table for translate that maps each byte of frm to the one of to.
func bytesMakeTrans(t *Thread, from, to []byte) ([]byte, error) {
	if len(from) != len(to) {
		return nil, t.ValueErrorf("maketrans arguments must have same length")
	}
	table := make([]byte, 256)
	for c := range table {
		table[c] = byte(c)
	}
	for i, c := range from {
		table[c] = to[i]
	}
	return table, nil
}

//py:method bytes.translate(table, /, delete=b'')
//py:method bytearray.translate(table, /, delete=b'')
//py:doc Return a copy without the bytes in delete, and with the others mapped through a table of 256.
func bytesTranslate(t *Thread, s byteString, table, deleted Value) (Value, error) {
	var mapping []byte
	if !table.IsNone() {
		var err error
		if mapping, err = t.ToBytes(table); err != nil {
			return Null, err
		}
		if len(mapping) != 256 {
			return Null, t.ValueErrorf("translation table must be 256 characters long")
		}
	}
	unwanted, err := t.ToBytes(deleted)
	if err != nil {
		return Null, err
	}
	var dropped [256]bool
	for _, c := range unwanted {
		dropped[c] = true
	}
	return s.buildPolling(t, len(s.text()), func(out []byte) ([]byte, error) {
		m := pace.Meter{Poller: t}
		for piece := range m.Pieces(s.text()) {
			for _, c := range ViewBytes(piece) {
				switch {
				case dropped[c]:
				case mapping != nil:
					out = append(out, mapping[c])
				default:
					out = append(out, c)
				}
			}
		}
		return out, m.Err
	})
}

//py:method bytes.hex(sep=?, bytes_per_sep=1)
//py:method bytearray.hex(sep=?, bytes_per_sep=1)
//py:doc Return two hexadecimal digits for each byte, with sep between groups of bytes_per_sep.
//py:doc
//py:doc >>> b'abc'.hex(':', 2)
//py:doc '61:6263'
func bytesHex(t *Thread, s byteString, sep Value, group int32) (string, error) {
	return t.Hex(ViewBytes(s.text()), sep, group)
}

// Hex is data.hex(sep, group). sep may be null.
func (t *Thread) Hex(data []byte, sep Value, group int32) (string, error) {
	if err := t.ReserveItems(len(data), 3); err != nil {
		return "", err
	}
	if sep.IsNull() {
		digits, err := binfmt.Hex(data, 0, 0, t)
		return ViewString(digits), err
	}
	if n, err := t.Len(sep); err != nil {
		return "", err
	} else if n != 1 {
		return "", t.ValueErrorf("sep must be length 1.")
	}
	var text string
	if s, ok := AsStr(sep); ok {
		text = s.text
	} else if b, ok := AsBytes(sep); ok {
		text = b.data
	} else {
		return "", t.TypeErrorf("sep must be str or bytes.")
	}
	if len(text) != 1 || !wtf8.IsASCII(text) {
		return "", t.ValueErrorf("sep must be ASCII.")
	}
	digits, err := binfmt.Hex(data, text[0], int(group), t)
	return ViewString(digits), err
}

//py:classmethod bytes.fromhex(string, /)
//py:classmethod bytearray.fromhex(string, /)
//py:doc Convert pairs of hexadecimal digits, which may have white space between them.
func bytesFromHex(t *Thread, cls *Type, digits Value) (Value, error) {
	data, err := t.parseHex(digits)
	if err != nil {
		return Null, err
	}
	result := t.AdoptBytes(data).Value()
	if cls.HasLayout(ByteArrayType) {
		result = t.NewByteArray(data).Value()
	}
	if result.Is(cls) {
		return result, nil
	}
	return t.Call(cls.Value(), result)
}

func (t *Thread) parseHex(digits Value) (data []byte, err error) {
	var text []byte
	if s, ok := AsStr(digits); ok {
		text = ViewBytes(s.text)
	} else if !digits.HasBuffer() {
		return nil, t.TypeErrorf("fromhex() argument must be str or bytes-like, not %s", digits.Type().FullName())
	} else if text, err = t.ToBytes(digits); err != nil {
		return nil, err
	}
	data = make([]byte, 0, len(text)/2)
	high := -1 // the first digit of a pair, while the second is awaited
	m := pace.Meter{Poller: t}
	for i, c := range text {
		switch digit := binfmt.HexDigit(c); {
		case !m.Spend(1):
			return nil, m.Err
		case digit >= 0 && high >= 0:
			data, high = append(data, byte(high<<4|digit)), -1
		case digit >= 0:
			high = digit
		case high >= 0 || c != ' ' && (c < '\t' || c > '\r'):
			return nil, t.ValueErrorf("non-hexadecimal number found in fromhex() arg at position %d", i)
		}
	}
	if high >= 0 {
		return nil, t.ValueErrorf("fromhex() arg must contain an even number of hexadecimal digits")
	}
	return data, nil
}
