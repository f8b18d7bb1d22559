package object

import (
	"errors"
	"math/big"
	"syscall"

	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/algo/textops"
)

// ArithError turns an arith.Error into its exception, and returns other errors, or nil, as they are.
func (t *Thread) ArithError(err error) error {
	fault, ok := errors.AsType[*arith.Error](err)
	switch {
	case !ok:
		return err
	case fault == arith.ErrRange:
		return t.Raise(t.NewException(OverflowError, Int(int(syscall.ERANGE)), t.Text(fault.Msg)))
	case fault.Kind == arith.OverflowError:
		return t.Errorf(OverflowError, "%s", fault.Msg)
	case fault.Kind == arith.ZeroDivisionError:
		return t.Errorf(ZeroDivisionError, "%s", fault.Msg)
	}
	return t.ValueErrorf("%s", fault.Msg)
}

// IsNumber reports whether v is a complex, or converts to an int or a float.
func (v Value) IsNumber() bool {
	slots := &v.Type().Slots
	return v.HasIndex() || slots.Int != nil || slots.Float != nil || v.IsA(ComplexType)
}

// ID is id(v). An unboxed number has no address, so its id is its bits under a tag above 2**64.
func (t *Thread) ID(v Value) Value {
	var tag int64
	switch v.head {
	case &tags.int:
		tag = 1
	case &tags.float:
		tag = 2
	case &tags.bool:
		return Int(t.Address(v) + 2*v.SmallInt())
	default:
		return Int(t.Address(v))
	}
	id := big.NewInt(tag)
	return t.BigInt(id.Lsh(id, 64).Or(id, new(big.Int).SetUint64(v.bits)))
}

// numeralOf returns the text of a str or a bytes-like object, ready for numfmt's parsers.
func (t *Thread) numeralOf(v Value) (text string, ok bool) {
	if s, ok := AsStr(v); ok {
		if s.IsASCII() {
			return s.text, true
		}
		return numfmt.ToASCII(s.text), true
	}
	if !v.HasBuffer() {
		return "", false
	}
	data, err := t.ToBytes(v)
	return string(data), err == nil
}

// formatNumber is the __format__ method of a number of about size digits, which write appends.
func (t *Thread) formatNumber(self Value, text string, defaultType rune, size int,
	write func(numfmt.Spec, []byte) ([]byte, error),
) (*Str, error) {
	if text == "" {
		return t.Str(self)
	}
	spec, err := numfmt.ParseSpec(text, self.TypeName(), defaultType)
	if err != nil {
		return nil, t.ArithError(err)
	}
	if t.digits == nil {
		t.digits = make([]byte, 0, 512)
	}
	b, err := t.GrowBuffer(t.digits, textops.Size(size, spec.MaxGrowth(), 1))
	if err != nil {
		return nil, err
	}
	if b, err = write(spec, b); err != nil {
		return nil, t.ArithError(err)
	}
	return t.BuiltStr(b), nil
}

// asciiStr returns a str with the ASCII text in a scratch buffer.
func (t *Thread) asciiStr(text []byte) Value { return t.CopyStr(ViewString(text), len(text)).Value() }

// asSubclass passes a number that a class method made to the class that it was called on.
func (t *Thread) asSubclass(cls *Type, number Value) (Value, error) {
	if number.Is(cls) {
		return number, nil
	}
	return t.Call(cls.Value(), number)
}
