package pickle

import (
	"math"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// loadCounted runs an instruction whose argument is the length of a payload.
func (u *unpickler) loadCounted(t *object.Thread, code byte, length uint64) (object.Value, error) {
	switch {
	case length > math.MaxInt:
		return object.Null, t.Errorf(object.OverflowError, "pickled data exceeds system's maximum size of %d bytes", math.MaxInt)
	case length > math.MaxInt32 && code == opLong4:
		return object.Null, t.Errorf(unpicklingError, "LONG pickle has negative byte count")
	case length > math.MaxInt32 && code == opBinString:
		return object.Null, t.Errorf(unpicklingError, "BINSTRING pickle has negative byte count")
	}
	data, err := u.in.take(t, int(length))
	if err != nil {
		return object.Null, err
	}
	isText := code == opShortBinUnicode || code == opBinUnicode || code == opBinUnicode8
	isLong := code == opLong1 || code == opLong4
	switch {
	case isText && wtf8.IsASCII(object.ViewString(data)):
		return t.CopyStr(object.ViewString(data), len(data)).Value(), nil
	case isText && wtf8.Valid(object.ViewString(data)):
		return t.BuiltStr(data).Value(), nil
	case isLong && len(data) <= 8:
		var n int64
		for _, b := range data {
			n = int64(uint64(n)>>8) | int64(b)<<56
		}
		return object.Int(n >> (64 - 8*len(data))), nil
	}
	payload, err := t.CopyBytes(data)
	switch {
	case err != nil:
		return object.Null, err
	case isText:
		return t.Decode(payload.Value(), "utf-8", "surrogatepass")
	case isLong:
		return signedInt(t, payload.Value())
	case code == opByteArray8:
		return t.Call(object.ByteArrayType.Value(), payload.Value())
	case code == opShortBinString, code == opBinString:
		return u.legacyString(t, payload.Value())
	}
	return payload.Value(), nil
}

func signedInt(t *object.Thread, data object.Value) (object.Value, error) {
	fromBytes, err := t.GetAttr(object.IntType.Value(), names.from_bytes)
	if err != nil {
		return object.Null, err
	}
	return t.CallVector(fromBytes, []object.Value{data, names.little.Value(), object.Bool(true)}, t.NewTuple(names.signed.Value()))
}

// legacyString converts a str of Python 2.
func (u *unpickler) legacyString(t *object.Thread, data object.Value) (object.Value, error) {
	if u.encoding == "bytes" {
		return data, nil
	}
	return t.Decode(data, u.encoding, u.errors)
}

// loadLine runs an instruction whose argument is a line of text.
func (u *unpickler) loadLine(t *object.Thread, code byte) (object.Value, error) {
	line, err := u.in.line(t)
	switch {
	case err != nil:
		return object.Null, err
	case code == opUnicode:
		return t.Decode(t.NewBytes(line).Value(), "raw-unicode-escape", "")
	case code == opString:
		return u.loadQuoted(t, line)
	case code == opPersID:
		if !wtf8.IsASCII(line) {
			return object.Null, t.Errorf(unpicklingError, "persistent IDs in protocol 0 must be ASCII strings")
		}
		return t.CallMethod(u.Value(), names.persistent_load, t.Text(line))
	case line == "":
		return object.Null, truncated(t)
	case code == opFloat:
		return t.Call(object.FloatType.Value(), t.Text(wtf8.FromOS(line)))
	case code == opLong:
		return parseInt(t, strings.TrimSuffix(line, "L"))
	case code == opInt && (line == "00" || line == "01"):
		return object.Bool(line == "01"), nil
	}
	n, err := parseInt(t, line)
	if err != nil || code == opInt {
		return n, err
	}
	switch index, err := t.ToInt(n); {
	case err != nil:
		return object.Null, err
	case code == opGet:
		return u.recall(t, index)
	case index < 0:
		return object.Null, t.ValueErrorf("negative PUT argument")
	default:
		return object.Null, u.remember(t, index)
	}
}

func parseInt(t *object.Thread, text string) (object.Value, error) {
	if n, err := strconv.Atoi(text); err == nil {
		return object.Int(n), nil
	}
	return t.IntOf(t.Text(wtf8.FromOS(text)))
}

func (u *unpickler) loadQuoted(t *object.Thread, line string) (object.Value, error) {
	last := len(line) - 1
	if last < 1 || line[0] != line[last] || line[0] != '"' && line[0] != '\'' {
		return object.Null, t.Errorf(unpicklingError, "the STRING opcode argument must be quoted")
	}
	decoded, err := t.CallImported("_codecs", names.escape_decode, t.NewBytes(line[1:last]).Value())
	if err != nil {
		return object.Null, err
	}
	data, err := t.GetItem(decoded, object.Int(0))
	if err != nil {
		return object.Null, err
	}
	return u.legacyString(t, data)
}

// loadGlobal reads the two lines that name a global, and returns it.
func (u *unpickler) loadGlobal(t *object.Thread, encoding string) (object.Value, error) {
	var parts [2]object.Value
	for i := range parts {
		line, err := u.in.line(t)
		if err != nil {
			return object.Null, err
		}
		if line == "" {
			return object.Null, truncated(t)
		}
		if parts[i], err = t.Decode(t.NewBytes(line).Value(), encoding, ""); err != nil {
			return object.Null, err
		}
	}
	return u.resolve(t, global{parts[0], parts[1]})
}
