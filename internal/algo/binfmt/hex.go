package binfmt

import "encoding/hex"

// Hex returns data in hexadecimal, with sep between groups of the given number of bytes.
// Groups are counted from the right, or from the left if the number is negative; 0 means one group.
func Hex(data []byte, sep byte, group int) []byte {
	size := max(group, -group)
	if size <= 0 || size >= len(data) {
		return hex.AppendEncode(nil, data)
	}
	first := size
	if group > 0 {
		first = (len(data)-1)%size + 1
	}
	out := hex.AppendEncode(make([]byte, 0, 2*len(data)+len(data)/size), data[:first])
	for i := first; i < len(data); i += size {
		out = hex.AppendEncode(append(out, sep), data[i:min(i+size, len(data))])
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
