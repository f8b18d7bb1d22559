package binfmt

import (
	"encoding/hex"

	"github.com/subpy/subpy/internal/algo/pace"
)

// Hex returns data in hexadecimal, with sep between groups of the given number of bytes.
// Groups are counted from the right, or from the left if the number is negative; 0 means one group.
func Hex(data []byte, sep byte, group int, p pace.Poller) ([]byte, error) {
	m := pace.Meter{Poller: p}
	size := max(group, -group)
	if size <= 0 || size >= len(data) {
		out := appendHex(make([]byte, 0, 2*len(data)), data, &m)
		return out, m.Err
	}
	first := size
	if group > 0 {
		first = (len(data)-1)%size + 1
	}
	out := appendHex(make([]byte, 0, 2*len(data)+len(data)/size), data[:first], &m)
	for i := first; i < len(data) && m.Err == nil; i += size {
		out = appendHex(append(out, sep), data[i:min(i+size, len(data))], &m)
	}
	return out, m.Err
}

func appendHex(out, data []byte, m *pace.Meter) []byte {
	for block := range m.Blocks(data, pace.Stride) {
		out = hex.AppendEncode(out, block)
	}
	return out
}

// HexDigit returns the value of a hexadecimal digit in either case, or -1.
func HexDigit(c byte) int {
	if '0' <= c && c <= '9' {
		return int(c - '0')
	}
	if c |= 'a' - 'A'; 'a' <= c && c <= 'f' {
		return int(c-'a') + 10
	}
	return -1
}
