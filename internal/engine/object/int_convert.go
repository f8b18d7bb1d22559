package object

import (
	"errors"
	"math/big"
	"strconv"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/algo/numfmt"
)

// Big returns the number in v, for which IsInt must hold. It must not be changed.
func (v Value) Big() *big.Int {
	small, large := v.IntParts()
	if large == nil {
		return big.NewInt(small)
	}
	return large
}

// IntSign returns -1, 0 or 1 for the sign of v, for which IsInt must hold.
func (v Value) IntSign() int {
	small, large := v.IntParts()
	if large != nil {
		return large.Sign()
	}
	return int(max(-1, min(small, 1)))
}

// ToBig converts an integer-like argument of any size. The result must not be changed.
func (t *Thread) ToBig(v Value) (*big.Int, error) {
	v, err := t.Index(v)
	if err != nil {
		return nil, err
	}
	return v.Big(), nil
}

// IntOf is int(v).
func (t *Thread) IntOf(v Value) (Value, error) {
	switch slots := &v.head.typ.Slots; {
	case v.Is(IntType):
		return v, nil
	case slots.Int != nil:
		return t.intFromSlot(v)
	case slots.Index != nil:
		return t.Index(v)
	}
	text, ok := t.numeralOf(v)
	if !ok {
		return Null, t.TypeErrorf("int() argument must be a string, a bytes-like object or a real number, not '%s'", v.TypeName())
	}
	return t.parseInt(v, text, 10)
}

func (t *Thread) intFromSlot(v Value) (Value, error) {
	result, err := v.head.typ.Slots.Int(t, v)
	switch {
	case err != nil || result.Is(IntType):
		return result, err
	case !result.IsInt():
		return Null, t.TypeErrorf("__int__ returned non-int (type %s)", result.TypeName())
	}
	return exactInt(t, result), t.Warn(DeprecationWarning, "__int__ returned non-int (type %s).  The ability to return an "+
		"instance of a strict subclass of int is deprecated, and may be removed in a future version of Python.", result.TypeName())
}

func (t *Thread) intOptions() numfmt.IntOptions {
	return numfmt.IntOptions{MaxDigits: t.Interp.Options.IntMaxStrDigits, Poll: t.Poll}
}

// parseInt converts text, which is what numeralOf made of source.
func (t *Thread) parseInt(source Value, text string, base int) (Value, error) {
	small, large, err := numfmt.ParseInt(text, base, t.intOptions())
	switch {
	case errors.Is(err, numfmt.ErrSyntax):
		return Null, t.invalidIntLiteral(source, text, base)
	case err != nil || large != nil:
		return t.bigResult(large, err)
	}
	return Int(small), nil
}

func (t *Thread) invalidIntLiteral(source Value, text string, base int) error {
	const maxQuoted = 200
	if !source.IsA(StrType) {
		source = t.NewBytes(text[:min(len(text), maxQuoted)]).Value()
	}
	quoted, err := t.Repr(source)
	if err != nil {
		return err
	}
	return t.ValueErrorf("invalid literal for int() with base %d: %s", base, quoted.Substring(t, 0, min(quoted.Len(), maxQuoted)).text)
}

//py:new int(x=?, /, base=?)
func intNew(t *Thread, cls *Type, x, base Value) (n Value, err error) {
	switch {
	case x.IsNull() && base.IsNull():
		n = Int(0)
	case x.IsNull():
		err = t.TypeErrorf("int() missing string argument")
	case base.IsNull():
		n, err = t.IntOf(x)
	default:
		n, err = t.intInBase(x, base)
	}
	if err != nil || cls == IntType {
		return n, err
	}
	derived := New[BoxedInt](t, cls)
	derived.small, derived.big = n.IntParts()
	return derived.Value(), nil
}

func (t *Thread) intInBase(x, radix Value) (Value, error) {
	base, err := t.ToSize(radix, nil)
	switch {
	case err != nil:
		return Null, err
	case base != 0 && base < 2 || base > 36:
		return Null, t.ValueErrorf("int() base must be >= 2 and <= 36, or 0")
	case !x.IsA(StrType) && !x.IsA(BytesType) && !x.IsA(ByteArrayType):
		return Null, t.TypeErrorf("int() can't convert non-string with explicit base")
	}
	text, _ := t.numeralOf(x)
	return t.parseInt(x, text, base)
}

//py:slot int.Int int.Index int.Pos
//py:getter int.real
//py:getter int.numerator
//py:method int.conjugate()
//py:method int.__trunc__()
//py:method int.__floor__()
//py:method int.__ceil__()
func exactInt(t *Thread, self Value) Value {
	if self.Is(IntType) {
		return self
	}
	small, large := self.IntParts()
	if large != nil {
		return t.BigInt(large)
	}
	return Int(small)
}

// IntToFloat rounds v, for which IsInt must hold, to a float.
//
//py:slot int.Float
func IntToFloat(t *Thread, v Value) (float64, error) {
	small, large := v.IntParts()
	if large == nil {
		return float64(small), nil
	}
	f, err := arith.BigToFloat(large)
	return f, t.ArithError(err)
}

//py:slot int.Repr
func intRepr(t *Thread, self Value) (Value, error) {
	small, large := self.IntParts()
	if large == nil {
		return t.asciiStr(strconv.AppendInt(make([]byte, 0, 20), small, 10)), nil
	}
	if err := t.ReserveItems(large.BitLen()/3, 1); err != nil {
		return Null, err
	}
	text, err := numfmt.AppendBig(nil, large, t.intOptions())
	if err != nil {
		return Null, t.ArithError(err)
	}
	return t.asciiStr(text), nil
}

//py:method int.__format__(format_spec, /)
func intFormat(t *Thread, self Value, text string) (*Str, error) {
	small, large := self.IntParts()
	if large == nil {
		return t.formatNumber(self, text, 'd', 0, func(spec numfmt.Spec, b []byte) ([]byte, error) { return spec.AppendInt(b, small) })
	}
	return t.formatNumber(self, text, 'd', large.BitLen(), func(spec numfmt.Spec, b []byte) ([]byte, error) {
		return spec.AppendBig(b, large, t.intOptions())
	})
}

//py:method int.to_bytes(length=1, byteorder='big', *, signed=False)
//py:doc Return the integer as length bytes, in two's complement if signed is true.
func intToBytes(t *Thread, self Value, length int, byteOrder string, signed bool) ([]byte, error) {
	littleEndian, err := t.isLittleEndian(byteOrder)
	if err != nil {
		return nil, err
	}
	if length < 0 {
		return nil, t.ValueErrorf("length argument must be non-negative")
	}
	if err := t.ReserveItems(length, 1); err != nil {
		return nil, err
	}
	data := make([]byte, length)
	return data, t.ArithError(arith.PutBytes(data, self.Big(), littleEndian, signed))
}

//py:classmethod int.from_bytes(bytes, byteorder='big', *, signed=False)
//py:doc Return the integer that some bytes spell, in two's complement if signed is true.
func intFromBytes(t *Thread, cls *Type, source Value, byteOrder string, signed bool) (Value, error) {
	littleEndian, err := t.isLittleEndian(byteOrder)
	if err != nil {
		return Null, err
	}
	b, err := t.BytesOf(source)
	if err != nil {
		return Null, err
	}
	if err := t.Reserve(len(b.data)); err != nil {
		return Null, err
	}
	return t.asSubclass(cls, t.BigInt(arith.FromBytes(ViewBytes(b.data), littleEndian, signed)))
}

func (t *Thread) isLittleEndian(byteOrder string) (bool, error) {
	if byteOrder != "little" && byteOrder != "big" {
		return false, t.ValueErrorf("byteorder must be either 'little' or 'big'")
	}
	return byteOrder == "little", nil
}
