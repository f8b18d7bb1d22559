package object

import (
	"strings"

	"github.com/subpy/subpy/internal/algo/textops"
)

// Bytes is a bytes object.
//
//py:type bytes subclassable matchself
//py:doc bytes(source): an immutable sequence of bytes, made from a size, integers, a bytes-like object, or text and an encoding.
type Bytes struct {
	Header
	data string
	hash uint32 // 0 until first asked for; always set if the object is shared
}

// maxInlineBytes is the size of the longest contents that share an allocation with their Bytes.
const maxInlineBytes = 88

func (b *Bytes) walkMore(w *Walker) { b.chargeOriginal(w) }

// Data returns the contents.
func (b *Bytes) Data() string { return b.data }

// EmptyBytes is the only empty exact bytes object.
var EmptyBytes = &Bytes{Header: SharedHeader(BytesType), hash: hashString("")}

// NewBytes returns a bytes object with a copy of data, which may therefore be part of something larger.
func (t *Thread) NewBytes(data string) *Bytes {
	switch size := len(data); {
	case size == 0:
		return EmptyBytes
	case size > maxInlineBytes:
		return t.bytesOver(strings.Clone(data))
	}
	b, room := allocateShort[Bytes](len(data))
	t.Charge(copy(room, data))
	b.Header, b.data = t.Header(BytesType), ViewString(room)
	return b
}

// AdoptBytes is NewBytes for a slice that starts its array, and that nothing will write again.
func (t *Thread) AdoptBytes(data []byte) *Bytes {
	if IsAdoptable(data) {
		return t.bytesOver(ViewString(data))
	}
	return t.NewBytes(ViewString(data))
}

// IsAdoptable reports whether AdoptBytes would spare the copy: the slice is long, and nearly fills its array.
func IsAdoptable(data []byte) bool {
	return len(data) > maxInlineBytes && cap(data)-len(data) <= len(data)/4
}

func (t *Thread) bytesOver(data string) *Bytes {
	t.Charge(len(data))
	return &Bytes{Header: t.Header(BytesType), data: data}
}

// SharedBytes returns a bytes object that every interpreter may see.
func SharedBytes(data string) *Bytes {
	if data == "" {
		return EmptyBytes
	}
	return &Bytes{Header: SharedHeader(BytesType), data: data, hash: hashString(data)}
}

// part returns piece, which lies within b, as an exact bytes object.
func (b *Bytes) part(t *Thread, piece string) *Bytes {
	if len(piece) == len(b.data) && b.typ == BytesType {
		return b
	}
	return t.NewBytes(piece)
}

//py:new bytes(source=?, encoding=?, errors=?)
func bytesNew(t *Thread, cls *Type, source Value, encoding, errors *Str) (*Bytes, error) {
	b, err := t.bytesFromArguments("bytes", source, encoding, errors)
	if err != nil || cls == BytesType {
		return b, err
	}
	instance := New[Bytes](t, cls)
	instance.data = b.data
	return instance, nil
}

// bytesFromArguments interprets the arguments of the constructor of bytes or bytearray.
func (t *Thread) bytesFromArguments(class string, source Value, encoding, errors *Str) (*Bytes, error) {
	text, isText := AsStr(source.Or(None))
	switch {
	case isText && encoding != nil:
		encoded, err := text.encode(t, encoding.text, strOrEmpty(errors))
		return Unchecked[Bytes](encoded), err
	case encoding != nil:
		return nil, t.TypeErrorf("encoding without a string argument")
	case errors != nil && !isText:
		return nil, t.TypeErrorf("errors without a string argument")
	case source.IsNull():
		return EmptyBytes, nil
	}
	if class == "bytes" && errors == nil {
		if b, err := t.callBytesMethod(source); b != nil || err != nil {
			return b, err
		}
	}
	if isText {
		return nil, t.TypeErrorf("string argument without an encoding")
	}
	if source.HasIndex() {
		if size, err := t.ToSize(source, OverflowError); err == nil {
			return t.zeroBytes(size)
		} else if !Matches(err, TypeError) {
			return nil, err
		}
	}
	return t.bytesFromContents(class, source)
}

func strOrEmpty(s *Str) string {
	if s == nil {
		return ""
	}
	return s.text
}

func (t *Thread) zeroBytes(size int) (*Bytes, error) {
	if size < 0 {
		return nil, t.ValueErrorf("negative count")
	}
	if err := t.ReserveItems(size, 1); err != nil {
		return nil, err
	}
	return t.AdoptBytes(make([]byte, size)), nil
}

// callBytesMethod returns v.__bytes__(), or nil if there is no such method.
func (t *Thread) callBytesMethod(v Value) (*Bytes, error) {
	result, err := t.CallSpecial(v, names.__bytes__)
	if err != nil || result.IsNull() {
		return nil, err
	}
	b, ok := AsBytes(result)
	if !ok {
		return nil, t.TypeErrorf("__bytes__ returned non-bytes (type %s)", result.TypeName())
	}
	return b, nil
}

// BytesOf is bytes(v), except that an integer is not taken for a size.
func (t *Thread) BytesOf(v Value) (*Bytes, error) {
	if b, err := t.callBytesMethod(v); b != nil || err != nil {
		return b, err
	}
	return t.bytesFromContents("bytes", v)
}

// bytesFromContents copies a bytes-like object or an iterable of integers.
func (t *Thread) bytesFromContents(class string, v Value) (*Bytes, error) {
	if v.Is(BytesType) {
		return Unchecked[Bytes](v), nil
	}
	if v.HasBuffer() {
		data, err := t.ToFlatBytes(v)
		if err != nil {
			return nil, err
		}
		return t.CopyBytes(data)
	}
	if !v.IsIterable() || v.IsA(StrType) {
		return nil, t.TypeErrorf("cannot convert '%s' object to %s", v.TypeName(), class)
	}
	var data []byte
	for item, err := range t.Items(v) {
		if err != nil {
			return nil, err
		}
		n, err := t.ToSize(item, nil)
		switch {
		case err != nil:
			return nil, err
		case n != int(byte(n)) && class == "bytes":
			return nil, t.ValueErrorf("bytes must be in range(0, 256)")
		case n != int(byte(n)):
			return nil, t.ValueErrorf("byte must be in range(0, 256)")
		}
		if data, err = t.GrowBytes(data, 1); err != nil {
			return nil, err
		}
		data = append(data, byte(n))
	}
	return t.AdoptBytes(data), nil
}

// CopyBytes returns a bytes object with a copy of data, if there is memory for it.
func (t *Thread) CopyBytes(data []byte) (*Bytes, error) {
	if len(data) > maxInlineBytes {
		if err := t.ReserveItems(len(data), 1); err != nil {
			return nil, err
		}
	}
	return t.NewBytes(ViewString(data)), nil
}

//py:method __bytes__()
func (b *Bytes) exact(t *Thread) *Bytes { return b.part(t, b.data) }

//py:method __getnewargs__()
func (b *Bytes) getNewArgs(t *Thread) Value { return t.Pack(b.exact(t).Value()) }

//py:slot Hash
func (b *Bytes) Hash() int64 {
	if b.hash == 0 {
		b.hash = hashString(b.data)
	}
	return int64(b.hash)
}

//py:slot Buffer
func (b *Bytes) buffer(bool) Buffer { return Buffer{Data: ViewBytes(b.data), ReadOnly: true} }

//py:slot Repr
func (b *Bytes) repr(t *Thread) (string, error) { return t.quoteBytes(b.data) }

func (t *Thread) quoteBytes(data string) (string, error) {
	if err := t.ReserveItems(len(data), textops.MaxQuoteGrowth); err != nil {
		return "", err
	}
	return textops.Bytes.Quote(data, t)
}

//py:slot Str
func (b *Bytes) str(t *Thread) (string, error) {
	if err := t.warnOfBytes("str() on a bytes instance"); err != nil {
		return "", err
	}
	return b.repr(t)
}

// warnOfBytes issues a warning of the kind that the option -b asks for.
func (t *Thread) warnOfBytes(message string) error {
	if t.Interp.Options.BytesWarning == 0 {
		return nil
	}
	return t.Warn(BytesWarning, "%s", message)
}

//py:slot Compare
func (b *Bytes) compare(t *Thread, other Value, op CompareOp) (Value, error) {
	o, ok := AsBytes(other)
	switch {
	case ok && op.IsEquality():
		return Bool((b.data == o.data) == (op == OpEq)), nil
	case ok:
		return Bool(op.Holds(strings.Compare(b.data, o.data))), nil
	case op.IsEquality() && other.IsA(StrType):
		return NotImplemented, t.warnOfBytes("Comparison between bytes and string")
	case op.IsEquality() && other.IsInt():
		return NotImplemented, t.warnOfBytes("Comparison between bytes and int")
	}
	return NotImplemented, nil
}
