package binascii

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/subpy/subpy/internal/algo/pace"
)

func isBase64Digit(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '/' <= c && c <= '9' || c == '+'
}

// decodeBase64 skips what does not belong, or in strict mode refuses it. Even the lax mode
// insists on padding at the end.
func decodeBase64(data []byte, strict bool, m *pace.Meter) ([]byte, error) {
	// Go's decoder takes nothing that the lax mode refuses, and of what strict refuses only line breaks.
	out, err := appendDecoded(base64.StdEncoding, nil, data, m)
	if err == nil && (!strict || base64.StdEncoding.EncodedLen(len(out)) == len(data)) {
		return out, nil
	}
	digits, pads := make([]byte, 0, len(data)), 0
	for i, c := range data {
		if !m.Spend(1) {
			return nil, m.Err
		}
		if strict {
			if err := checkStrictBase64(c, i, len(digits), pads); err != nil {
				return nil, err
			}
		}
		if c == '=' {
			pads++
		} else if isBase64Digit(c) {
			digits, pads = append(digits, c), 0
		}
	}
	switch inGroup := len(digits) % 4; {
	case inGroup == 1:
		return nil, errLoneDigit(len(digits))
	case inGroup > 1 && inGroup+pads < 4:
		return nil, errors.New("Incorrect padding")
	}
	return appendDecoded(base64.RawStdEncoding, out[:0], digits, m)
}

var errShortBlock = errors.New("a block has line breaks or padding")

// appendDecoded decodes in blocks. It fails if one before the last has anything but digits.
func appendDecoded(encoding *base64.Encoding, out, data []byte, m *pace.Meter) (_ []byte, err error) {
	out = slices.Grow(out, encoding.DecodedLen(len(data)))
	done := 0
	for block := range m.Blocks(data, pace.Stride) {
		if len(out) != done/4*3 {
			return out, errShortBlock
		}
		if out, err = encoding.AppendDecode(out, block); err != nil {
			return out, err
		}
		done += len(block)
	}
	return out, m.Err
}

// checkStrictBase64 judges the byte c at position i, which follows so many digits and then pads.
func checkStrictBase64(c byte, i, digits, pads int) error {
	inGroup := digits % 4
	switch {
	case c == '=' && i == 0:
		return errors.New("Leading padding not allowed")
	case c == '=' && inGroup == 1:
		return errLoneDigit(digits)
	case c == '=' && (inGroup == 0 || inGroup+pads == 4):
		return errors.New("Excess padding not allowed")
	case c == '=':
		return nil
	case !isBase64Digit(c):
		return errors.New("Only base64 data is allowed")
	case inGroup+pads == 4:
		return errors.New("Excess data after padding")
	case pads > 0:
		return errors.New("Discontinuous padding not allowed")
	}
	return nil
}

func errLoneDigit(digits int) error {
	return fmt.Errorf("Invalid base64-encoded string: number of data characters (%d) cannot be 1 more than a multiple of 4", digits)
}
