// Package binascii is the module binascii: text encodings of binary data, and checksums.
package binascii

import (
	"encoding/base64"
	"encoding/hex"
	"hash/crc32"
	"math"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is binascii.
var Module = &object.ModuleDef{
	Name:      "binascii",
	Doc:       "Converts between binary data and its encodings in ASCII.",
	Functions: functions,
	Types:     []*object.Type{dataError, incompleteError},
}

//py:exception binascii.Error var=dataError base=object.ValueError

//py:exception binascii.Incomplete var=incompleteError

// raise turns a complaint about the data, if there is one, into binascii.Error.
func raise(t *object.Thread, err error) error {
	if err == nil {
		return nil
	}
	return t.Errorf(dataError, "%s", err.Error())
}

// encoded is the input of a decoder: a bytes-like object or an ASCII str.
type encoded []byte

// toEncoded also reserves memory for the result, which is never longer than the input.
func toEncoded(t *object.Thread, v object.Value) (encoded, error) {
	if s, ok := object.AsStr(v); ok {
		if !s.IsASCII() {
			return nil, t.ValueErrorf("string argument should contain only ASCII characters")
		}
		return object.ViewBytes(s.Text()), t.Reserve(s.Len())
	}
	data, err := t.ToBytes(v)
	if object.Matches(err, object.ExceptionType) {
		return nil, t.TypeErrorf("argument should be bytes, buffer or ASCII string, not '%s'", v.TypeName())
	} else if err != nil {
		return nil, err
	}
	return data, t.Reserve(len(data))
}

//py:function a2b_uu(data, /)
//py:doc Decode one uuencoded line.
func fromUU(t *object.Thread, line encoded) ([]byte, error) {
	out, err := decodeUU(line)
	return out, raise(t, err)
}

//py:function b2a_uu(data, /, *, backtick=False)
//py:doc Uuencode up to 45 bytes as one line.
func toUU(t *object.Thread, data []byte, backtick bool) ([]byte, error) {
	out, err := encodeUU(data, backtick)
	return out, raise(t, err)
}

//py:function a2b_base64(data, /, *, strict_mode=False)
//py:doc Decode base64. Characters outside its alphabet are skipped, or in strict mode refused.
func fromBase64(t *object.Thread, data encoded, strict bool) ([]byte, error) {
	m := pace.Meter{Poller: t}
	out, err := decodeBase64(data, strict, &m)
	if m.Err != nil {
		return nil, m.Err
	}
	return out, raise(t, err)
}

//py:function b2a_base64(data, /, *, newline=True)
//py:doc Encode data as one line of base64.
func toBase64(t *object.Thread, data []byte, newline bool) ([]byte, error) {
	size := base64.StdEncoding.EncodedLen(len(data)) + 1
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	out, m := make([]byte, 0, size), pace.Meter{Poller: t}
	for block := range m.Blocks(data, 3*pace.Stride) {
		out = base64.StdEncoding.AppendEncode(out, block)
	}
	if newline {
		out = append(out, '\n')
	}
	return out, m.Err
}

//py:function a2b_hex(hexstr, /)
//py:function unhexlify(hexstr, /)
//py:doc Decode pairs of hexadecimal digits.
func fromHex(t *object.Thread, digits encoded) ([]byte, error) {
	if len(digits)%2 != 0 {
		return nil, t.Errorf(dataError, "Odd-length string")
	}
	out, m := make([]byte, 0, len(digits)/2), pace.Meter{Poller: t}
	for block := range m.Blocks(digits, pace.Stride) {
		var err error
		if out, err = hex.AppendDecode(out, block); err != nil {
			return nil, t.Errorf(dataError, "Non-hexadecimal digit found")
		}
	}
	return out, m.Err
}

//py:function b2a_hex(data, sep=?, bytes_per_sep=1)
//py:function hexlify(data, sep=?, bytes_per_sep=1)
//py:doc Encode data in hexadecimal, as bytes.hex does, but return bytes.
func toHex(t *object.Thread, data []byte, sep object.Value, group int32) (*object.Bytes, error) {
	digits, err := t.Hex(data, sep, group)
	return t.NewBytes(digits), err
}

//py:function a2b_qp(data, header=False)
//py:doc Decode quoted-printable data.
func fromQP(t *object.Thread, data encoded, header bool) ([]byte, error) {
	m := pace.Meter{Poller: t}
	out := decodeQP(data, header, &m)
	return out, m.Err
}

//py:function b2a_qp(data, quotetabs=False, istext=True, header=False)
//py:doc Encode data as quoted-printable.
func toQP(t *object.Thread, data []byte, quoteTabs, isText, header bool) ([]byte, error) {
	const maxGrowth = 4
	if err := t.ReserveItems(len(data), maxGrowth); err != nil {
		return nil, err
	}
	m := pace.Meter{Poller: t}
	out := qpEncoder{quoteTabs: quoteTabs, isText: isText, header: header}.encode(data, &m)
	return out, m.Err
}

// Checksum is the running value of a checksum: the low 32 bits of any integer.
type Checksum uint32

// ToChecksum converts the argument that continues a checksum.
func ToChecksum(t *object.Thread, v object.Value) (Checksum, error) {
	v, err := t.Index(v)
	if err == nil && !v.IsSmallInt() {
		v, err = t.Binary(object.OpAnd, v, object.Int(math.MaxUint32))
	}
	return Checksum(v.SmallInt()), err
}

//py:function crc32(data, crc=0, /)
//py:doc Return the CRC-32 of data, continuing from crc.
func checksum32(data []byte, crc Checksum) uint32 {
	return crc32.Update(uint32(crc), crc32.IEEETable, data)
}

//py:function crc_hqx(data, crc, /)
//py:doc Return the CRC-CCITT of data, continuing from crc.
func checksumCCITT(t *object.Thread, data []byte, start Checksum) (int, error) {
	crc, m := uint16(start), pace.Meter{Poller: t}
	for block := range m.Blocks(data, pace.Stride) {
		for _, c := range block {
			// Divides by x^16 + x^12 + x^5 + 1 a byte at a time.
			x := crc>>8 ^ uint16(c)
			x ^= x >> 4
			crc = crc<<8 ^ x<<12 ^ x<<5 ^ x
		}
	}
	return int(crc), m.Err
}
