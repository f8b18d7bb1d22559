package pickle

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

func (p *pickler) saveBool(t *object.Thread, b bool) error {
	code, text := byte(opNewFalse), "00"
	if b {
		code, text = opNewTrue, "01"
	}
	if p.protocol < 2 {
		return p.out.line(t, opInt, text)
	}
	p.out.op(code)
	return nil
}

func (p *pickler) saveInt(t *object.Thread, v object.Value) error {
	n, large := v.IntParts()
	short := large == nil && n == int64(int32(n))
	switch {
	case !p.binary, !short && p.protocol < 2:
		text, err := t.ReprText(v)
		if err != nil {
			return err
		}
		if short {
			return p.out.line(t, opInt, text)
		}
		return p.out.line(t, opLong, text+"L")
	case large != nil:
		data := twosComplement(large)
		if len(data) <= math.MaxUint8 {
			p.out.number(opLong1, uint64(len(data)))
		} else {
			p.out.number(opLong4, uint64(len(data)))
		}
		p.out.data = append(p.out.data, data...)
	case !short:
		size := bits.Len64(uint64(n^n>>63))/8 + 1
		p.out.number(opLong1, uint64(size))
		p.out.data = binary.LittleEndian.AppendUint64(p.out.data, uint64(n))[:len(p.out.data)+size]
	case uint64(n) <= math.MaxUint8:
		p.out.number(opBinInt1, uint64(n))
	case uint64(n) <= math.MaxUint16:
		p.out.number(opBinInt2, uint64(n))
	default:
		p.out.number(opBinInt, uint64(n))
	}
	return nil
}

// twosComplement returns n in the fewest bytes, little-endian.
func twosComplement(n *big.Int) []byte {
	negative := n.Sign() < 0
	if negative {
		n = new(big.Int).Not(n)
	}
	data := n.FillBytes(make([]byte, n.BitLen()/8+1))
	slices.Reverse(data)
	if negative {
		for i := range data {
			data[i] = ^data[i]
		}
	}
	return data
}

func (p *pickler) saveFloat(t *object.Thread, v object.Value) error {
	f, _ := object.AsFloat(v)
	if !p.binary {
		return p.out.line(t, opFloat, numfmt.ReprFloat(f))
	}
	p.out.number(opBinFloat, bits.ReverseBytes64(math.Float64bits(f)))
	return nil
}

func (p *pickler) saveStr(t *object.Thread, s *object.Str) error {
	text, code := s.Text(), byte(opBinUnicode)
	switch {
	case !p.binary:
		err := p.out.line(t, opUnicode, escapeLine(text))
		p.memoize(s.Value())
		return err
	case len(text) <= math.MaxUint8 && p.protocol >= 4:
		code = opShortBinUnicode
	case len(text) > math.MaxUint32:
		code = opBinUnicode8
	}
	return p.saveCounted(t, s.Value(), code, text, object.Null)
}

// escapeLine encodes text as raw-unicode-escape, with no byte that might end a line or a file.
func escapeLine(text string) string {
	b := make([]byte, 0, len(text))
	for _, r := range wtf8.Runes(text) {
		switch {
		case r > 0xFFFF:
			b = fmt.Appendf(b, `\U%08x`, r)
		case r > 0xFF, strings.ContainsRune("\\\x00\n\r\x1a", r):
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = append(b, byte(r))
		}
	}
	return object.ViewString(b)
}

func (p *pickler) saveCounted(t *object.Thread, v object.Value, code byte, payload string, owner object.Value) error {
	if argumentWidth[code] == 8 && p.protocol < 4 {
		return t.Errorf(object.OverflowError, "serializing a %s object larger than 4 GiB requires pickle protocol 4 or higher", v.TypeName())
	}
	err := p.out.counted(t, code, payload, owner)
	p.memoize(v)
	return err
}

func (p *pickler) saveBytes(t *object.Thread, v object.Value, data string) error {
	code := byte(opBinBytes)
	switch {
	case p.protocol < 3:
		return p.saveBytesAsText(t, v)
	case len(data) <= math.MaxUint8:
		code = opShortBinBytes
	case len(data) > math.MaxUint32:
		code = opBinBytes8
	}
	return p.saveCounted(t, v, code, data, v)
}

// saveBytesAsText saves bytes in a way that Python 2 reads as its str.
func (p *pickler) saveBytesAsText(t *object.Thread, v object.Value) error {
	if object.Unchecked[object.Bytes](v).Data() == "" {
		return p.saveCall(t, v, object.BytesType.Value())
	}
	encode, err := t.ImportAttr("codecs", names.encode)
	if err != nil {
		return err
	}
	text, err := t.Decode(v, "latin1", "")
	if err != nil {
		return err
	}
	return p.saveCall(t, v, encode, text, names.latin1.Value())
}

func (p *pickler) saveByteArray(t *object.Thread, v object.Value, data []byte) error {
	switch {
	case p.protocol >= 5:
		return p.saveCounted(t, v, opByteArray8, object.ViewString(data), v)
	case len(data) == 0:
		return p.saveCall(t, v, object.ByteArrayType.Value())
	}
	contents, err := t.CopyBytes(data)
	if err != nil {
		return err
	}
	return p.saveCall(t, v, object.ByteArrayType.Value(), contents.Value())
}

func (p *pickler) saveBuffer(t *object.Thread, b *pickleBuffer) error {
	if p.protocol < 5 {
		return t.Errorf(picklingError, "PickleBuffer can only be pickled with protocol >= 5")
	}
	buffer, contiguous, err := b.memory(t)
	if err != nil {
		return err
	}
	if !contiguous {
		return t.Errorf(picklingError, "PickleBuffer can not be pickled when pointing to a non-contiguous buffer")
	}
	inBand := true
	if !p.bufferCallback.IsNone() {
		answer, err := t.Call(p.bufferCallback, b.Value())
		if err != nil {
			return err
		}
		if inBand, err = t.Truth(answer); err != nil {
			return err
		}
	}
	switch {
	case inBand && buffer.ReadOnly:
		return p.saveBytes(t, b.Value(), object.ViewString(buffer.Data))
	case inBand:
		return p.saveByteArray(t, b.Value(), buffer.Data)
	}
	if p.out.op(opNextBuffer); buffer.ReadOnly {
		p.out.op(opReadOnlyBuffer)
	}
	return nil
}
