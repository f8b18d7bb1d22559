package serialize

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

// A kind is a family of classes that are serialized alike.
type kind uint8

const (
	unknownKind kind = iota

	noneKind
	boolKind
	intKind
	floatKind
	strKind
	bytesKind
	bytearrayKind
	complexKind
	datetimeKind
	dateKind
	timeKind
	timedeltaKind
	decimalKind
	uuidKind
	urlKind
	multiHostURLKind
	patternKind
	printableKind

	listKind
	tupleKind
	setKind
	frozensetKind
	dictKind
	iteratorKind
	enumKind
	dataclassKind
	modelKind // whatever has a serializer of its own
)

func (k kind) isScalar() bool { return noneKind <= k && k <= printableKind }

// A scalar is the node of a schema that has no parts.
type scalar struct {
	named
	kind       kind
	plainClass *object.Type // a built-in class whose own instances need no checks, or nil
	formats    formats
}

func (s *scalar) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	k := r.baseKind(v.Type())
	switch {
	case s.kind == intKind && (k == intKind || k == boolKind), s.kind == floatKind && (k == floatKind || k == intKind || k == boolKind):
		return s.looseNumber(r, v)
	case s.kind == intKind && r.output == asText && k == unknownKind:
		if n, err := r.t.Index(v); err == nil {
			return r.int(n)
		} else if isFatal(err) {
			return object.Null, err
		}
	case s.kind == floatKind && r.output == asText && !v.IsNone():
		if x, err := r.t.ToFloat(v); err == nil {
			return r.writeFloat(x, s.formats.infNaN)
		} else if isFatal(err) {
			return object.Null, err
		}
	case k == s.kind && (k != complexKind || r.output != asKey):
		return r.scalar(k, v, s.formats)
	}
	return r.misfit(s.label(), v, f)
}

// looseNumber serializes a number that is not exactly of the schema's class.
func (s *scalar) looseNumber(r *run, v object.Value) (object.Value, error) {
	switch {
	case r.output == asKey:
		return r.str(r.t.Str(v))
	case r.check == strictCheck && r.output != asText:
		return object.Null, &r.unexpected("").Exception
	}
	return r.scalar(s.kind, v, s.formats)
}

// scalar outputs v, which is of kind k. An int may stand for a float.
func (r *run) scalar(k kind, v object.Value, formats formats) (object.Value, error) {
	if r.output == asPython {
		return v, nil
	}
	switch k {
	case noneKind:
		return r.constant(v, "null", "None")
	case boolKind:
		word := strconv.FormatBool(v == object.True)
		return r.constant(v, word, word)
	case intKind:
		return r.int(v)
	case floatKind:
		return r.float(v, formats.infNaN)
	case strKind:
		return r.str(object.Unchecked[object.Str](v), nil)
	case datetimeKind, dateKind, timeKind, timedeltaKind:
		return r.temporal(k, v, formats.temporal)
	case complexKind:
		return r.string(formatComplex(object.Unchecked[object.Complex](v).Number()))
	}
	mark := r.t.Hold(v)
	result, err := r.textual(k, v, formats.bytes)
	r.t.Release(mark)
	return result, err
}

// textual outputs a scalar whose JSON is a string that takes some work.
func (r *run) textual(k kind, v object.Value, format bytesFormat) (object.Value, error) {
	switch k {
	case bytesKind:
		return r.bytes(object.ViewBytes(object.Unchecked[object.Bytes](v).Data()), format)
	case bytearrayKind:
		return r.bytes(object.Unchecked[object.ByteArray](v).Data(), format)
	case uuidKind:
		return r.uuid(v)
	case patternKind:
		source, err := r.t.GetAttr(v, names.pattern)
		if err != nil {
			return object.Null, err
		}
		r.t.Hold(source)
		v = source
	}
	return r.str(r.t.Str(v))
}

func (r *run) constant(v object.Value, text, key string) (object.Value, error) {
	switch r.output {
	case asText:
		return r.write(text)
	case asKey:
		return r.string(key)
	}
	return v, nil
}

func (r *run) int(v object.Value) (_ object.Value, err error) {
	small, large := v.IntParts()
	switch {
	case r.output == asKey:
		return r.str(r.t.Str(v))
	case r.output == asText && large == nil:
		r.text = strconv.AppendInt(r.text, small, 10)
	case r.output == asText:
		if err = r.room(large.BitLen() / 3); err == nil {
			r.text, err = numfmt.AppendBig(r.text, large, numfmt.IntOptions{Poll: r.t.Poll})
		}
	case large == nil:
		return object.Int(small), nil
	default:
		return r.t.BigInt(large), nil
	}
	return object.Null, err
}

func (r *run) float(v object.Value, format infNaNFormat) (_ object.Value, err error) {
	if r.output == asKey {
		return r.str(r.t.Str(v))
	}
	x, ok := object.AsFloat(v)
	if !ok {
		if x, err = object.IntToFloat(r.t, v); err != nil {
			return object.Null, err
		}
	}
	if r.output == asText {
		return r.writeFloat(x, format)
	}
	return object.Float(x), nil
}

// plainFloat formats x without an exponent.
func plainFloat(x float64) string {
	if math.IsInf(x, 0) {
		return numfmt.ReprFloat(x)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

func formatComplex(z complex128) string {
	imaginary := plainFloat(imag(z)) + "j"
	switch {
	case real(z) == 0:
		return imaginary
	case imaginary[0] == '-':
		return plainFloat(real(z)) + imaginary
	}
	return plainFloat(real(z)) + "+" + imaginary
}

func (r *run) bytes(data []byte, format bytesFormat) (object.Value, error) {
	if err := r.t.ReserveItems(len(data), 2); err != nil {
		return object.Null, err
	}
	switch {
	case format == inBase64:
		return r.string(base64.URLEncoding.EncodeToString(data))
	case format == inHex:
		return r.string(hex.EncodeToString(data))
	case utf8.Valid(data):
		return r.string(string(data))
	}
	at := 0
	for {
		c, size := utf8.DecodeRune(data[at:])
		if c == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	if r.output == asText {
		return object.Null, textError(textErrorPrefix + describeBadUTF8(data, at))
	}
	t := r.t
	e, err := t.Instantiate(object.UnicodeDecodeError.Value(),
		t.Text("utf-8"), t.NewBytes(string(data)).Value(), object.Int(at), object.Int(at+1), t.Text("invalid utf-8"))
	if err != nil {
		return object.Null, err
	}
	return object.Null, t.Raise(e)
}

func describeBadUTF8(data []byte, at int) string {
	if !utf8.FullRune(data[at:]) {
		return fmt.Sprintf("incomplete utf-8 byte sequence from index %d", at)
	}
	size := 1
	for at+size < len(data) && !utf8.FullRune(data[at:at+size+1]) {
		size++
	}
	return fmt.Sprintf("invalid utf-8 sequence of %d bytes from index %d", size, at)
}

// uuid outputs the usual form of a UUID, whatever its class prints.
func (r *run) uuid(v object.Value) (object.Value, error) {
	number, err := r.t.GetAttr(v, names.int)
	if err != nil {
		return object.Null, err
	}
	n, err := r.t.ToBig(number)
	if err != nil {
		return object.Null, err
	}
	var raw [16]byte
	if n.Sign() < 0 || n.BitLen() > 8*len(raw) {
		return object.Null, r.t.Errorf(object.OverflowError, "int too big to convert")
	}
	text := make([]byte, 0, 36)
	for i, b := range n.FillBytes(raw[:]) {
		if i == 4 || i == 6 || i == 8 || i == 10 {
			text = append(text, '-')
		}
		text = hex.AppendEncode(text, []byte{b})
	}
	return r.ascii(text)
}
