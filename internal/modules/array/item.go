package array

import (
	"math"
	"strings"
	"unicode"

	"github.com/subpy/subpy/internal/algo/binfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

const typeCodes = "bBuwhHiIlLqQfd"

// An element is the type of an array's items.
type element struct {
	binfmt.Item
	typeCode byte
}

// codePoint is the item of both kinds of text array.
var codePoint = binfmt.Item{Code: 'w', Kind: binfmt.Unsigned, Size: 4}

func elementOf(typeCode rune) (element, bool) {
	if !strings.ContainsRune(typeCodes, typeCode) {
		return element{}, false
	}
	item, ok := binfmt.Native(byte(typeCode))
	if !ok {
		item = codePoint
	}
	return element{item, byte(typeCode)}, true
}

func (e *element) isText() bool { return e.Code == codePoint.Code }

// decode returns the item that data starts with.
func (e *element) decode(t *object.Thread, data []byte) (object.Value, error) {
	if !e.isText() {
		return t.UnpackItem(e.Item, data), nil
	}
	c := e.Uint(data)
	if c > unicode.MaxRune {
		return object.Null, t.ValueErrorf("chr() arg not in range(0x110000)")
	}
	return t.Char(rune(c)).Value(), nil
}

// encode returns the bits that stand for v. It is apart from storing them because it can run
// Python code, which may resize the array.
func (e *element) encode(t *object.Thread, v object.Value) (uint64, error) {
	switch {
	case e.isText():
		c, err := t.ToRune(v, "array item must be a unicode character")
		return uint64(c), err
	case e.Kind == binfmt.Float:
		f, err := t.ToFloat(v)
		if e.Size == 4 {
			return uint64(math.Float32bits(float32(f))), err
		}
		return math.Float64bits(f), err
	case v.IsSmallInt() && e.Holds(v.SmallInt()):
		return uint64(v.SmallInt()), nil
	}
	n, err := t.Index(v)
	if err != nil {
		return 0, err
	}
	bits, fits, err := t.IntegerBits(e.Item, n)
	if err == nil && !fits {
		err = t.Errorf(object.OverflowError, "%s", e.describeOverflow(n))
	}
	return bits, err
}

var integerNames = map[byte]string{
	'b': "signed char", 'B': "unsigned byte integer",
	'h': "signed short integer", 'H': "unsigned short",
	'i': "signed integer", 'I': "unsigned int",
}

func (e *element) describeOverflow(n object.Value) string {
	small, large := n.IntParts()
	negative := small < 0
	if large != nil {
		negative = large.Sign() < 0
	}
	isUnsignedWord := e.Code == 'I' || e.Code == 'L'
	switch {
	case negative && e.Code == 'Q':
		return "can't convert negative int to unsigned"
	case negative && isUnsignedWord:
		return "can't convert negative value to unsigned int"
	case e.Code == 'q' || e.Code == 'Q':
		return "int too big to convert"
	case large != nil && isUnsignedWord:
		return "Python int too large to convert to C unsigned long"
	case large != nil:
		return "Python int too large to convert to C long"
	case negative:
		return integerNames[e.Code] + " is less than minimum"
	}
	return integerNames[e.Code] + " is greater than maximum"
}
