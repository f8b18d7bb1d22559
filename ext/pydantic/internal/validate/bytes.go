package validate

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// bytesOf returns the contents of a bytes, or a copy of a bytearray's.
func bytesOf(v object.Value) (string, bool) {
	if data, ok := object.AsBytes(v); ok {
		return data.Data(), true
	}
	if array, ok := object.AsByteArray(v); ok {
		return string(array.Data()), true
	}
	return "", false
}

type bytesNode struct {
	label
	lengths
	isStrict bool
	encoding string // of a str
}

func (c *compiler) bytes(d, config schema.Dict) node {
	encodings := []string{"utf8", "base64", "hex"}
	i := choice(config, names.val_json_bytes, "Invalid BytesMode serialization mode: `%s`, expected utf8 or base64 or hex or ", encodings...)
	n := &bytesNode{"bytes", lengthsOf(d), isStrict(d, config), encodings[i]}
	if n.exist() {
		n.label = "constrained-bytes"
	}
	return n
}

func (n *bytesNode) validate(s *state, v object.Value) (object.Value, error) {
	data, ok := object.AsBytes(v)
	if !ok {
		before := s.Exactness
		text, err := n.convert(s, v)
		if err != nil {
			return s.rejected(before, err)
		}
		data = s.T.NewBytes(text)
	} else if !v.Is(object.BytesType) {
		s.Floor(input.Strict)
	}
	return data.Value(), n.checkText(s.T, v, len(data.Data()), failure.BytesTooShort, failure.BytesTooLong)
}

func (n *bytesNode) convert(s *state, v object.Value) (string, error) {
	str, isStr := object.AsStr(v)
	if isStr && (s.Kind == input.JSON || s.IsJSONKey()) {
		s.Floor(input.Strict)
	} else if !s.mayCoerce(n.isStrict) {
		return "", failure.New(s.T, failure.BytesType, v)
	}
	if !isStr {
		if data, ok := bytesOf(v); ok {
			return data, nil
		}
		return "", failure.New(s.T, failure.BytesType, v)
	}
	if !isUnicode(str) {
		return "", failure.New(s.T, failure.StringUnicode, v)
	}
	data, fault := str.Text(), ""
	switch n.encoding {
	case "base64":
		data, fault = decodeBase64(data)
	case "hex":
		data, fault = decodeHex(data)
	}
	if fault != "" {
		return "", failure.New(s.T, failure.BytesInvalidEncoding, v, s.T.Text(n.encoding), s.T.Text(fault))
	}
	return data, nil
}

func decodeHex(text string) (data, fault string) {
	if len(text)%2 != 0 {
		return "", "Odd number of digits"
	}
	decoded, err := hex.DecodeString(text)
	if bad, ok := errors.AsType[hex.InvalidByteError](err); ok {
		return "", fmt.Sprintf("Invalid character %q at position %d", rune(bad), strings.IndexByte(text, byte(bad)))
	}
	return string(decoded), ""
}

// firstStranger returns the index of a byte that is no letter, digit or one of symbols, or -1. A last byte that is left over comes first.
func firstStranger(text, symbols string) int {
	isStranger := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(symbols, r)
	}
	if last := len(text) - 1; last%4 == 0 && isStranger(rune(text[last])) {
		return last
	}
	return strings.IndexFunc(text, isStranger)
}

// decodeBase64 takes either alphabet, with or without padding.
func decodeBase64(text string) (data, fault string) {
	encoding, body := base64.RawURLEncoding, strings.TrimRight(text, "=")
	bad := firstStranger(body, "-_")
	if bad >= 0 && (body[bad] == '+' || body[bad] == '/') {
		encoding, bad = base64.RawStdEncoding, firstStranger(body, "+/")
	}
	if rest := len(body) % 4; bad < 0 && len(body) < len(text) && (rest < 2 || len(text)-len(body) > 4-rest) {
		bad = len(body)
	}
	if bad >= 0 {
		return "", fmt.Sprintf("Invalid symbol %d, offset %d.", text[bad], bad)
	}
	if len(body)%4 == 1 {
		return "", fmt.Sprintf("Invalid input length: %d", len(body))
	}
	decoded, err := encoding.Strict().DecodeString(body)
	if last := len(body) - 1; err != nil {
		return "", fmt.Sprintf("Invalid last symbol %d, offset %d.", body[last], last)
	}
	return string(decoded), ""
}
