package binascii

import "errors"

// A uuencoded line is a length and then groups of six bits, each added to a space.
// A backtick may stand for zero.

const uuLineBytes = 45

func encodeUU(data []byte, backtick bool) ([]byte, error) {
	if len(data) > uuLineBytes {
		return nil, errors.New("At most 45 bytes at once")
	}
	digit := func(n int) byte {
		if n &= 0x3F; n == 0 && backtick {
			return '`'
		}
		return ' ' + byte(n)
	}
	var padded [uuLineBytes]byte
	copy(padded[:], data)
	out := []byte{digit(len(data))}
	for i := 0; i < len(data); i += 3 {
		n := int(padded[i])<<16 | int(padded[i+1])<<8 | int(padded[i+2])
		out = append(out, digit(n>>18), digit(n>>12), digit(n>>6), digit(n))
	}
	return append(out, '\n'), nil
}

func decodeUU(line []byte) ([]byte, error) {
	if len(line) == 0 {
		return nil, errors.New("Missing length byte")
	}
	size, line := int((line[0]-' ')&0x3F), line[1:]
	out := make([]byte, 0, size)
	for bits, count := 0, 0; len(out) < size; {
		c := byte(' ') // mail programs strip trailing spaces
		if len(line) > 0 {
			if line[0] != '\n' && line[0] != '\r' {
				c = line[0]
			}
			line = line[1:]
		}
		if c < ' ' || c > '`' {
			return nil, errors.New("Illegal char")
		}
		if bits, count = bits<<6|int((c-' ')&0x3F), count+6; count >= 8 {
			count -= 8
			out = append(out, byte(bits>>count))
		}
	}
	for _, c := range line {
		if c != ' ' && c != '`' && c != '\n' && c != '\r' {
			return nil, errors.New("Trailing garbage")
		}
	}
	return out, nil
}
