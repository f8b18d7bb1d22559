// Package ucd is the Unicode Character Database as CPython 3.14 has it: Unicode 16, which is
// newer than Go's tables, and the view of Unicode 3.2 that IDNA needs.
//
// The tables are static data, so the package costs nothing until it is used. Functions that take
// a rune treat one outside the code space as unassigned; strings are in the encoding of wtf8.
package ucd

import "unicode"

//go:generate $CPYTHON generate.py

// A runeIndex maps code points to record numbers in two steps. It starts with the number of the
// block that serves each run of 1<<blockShift code points; the distinct blocks follow.
type runeIndex string

const (
	blockShift = 7
	blockMask  = 1<<blockShift - 1
	blockCount = (unicode.MaxRune + 1) >> blockShift
)

func (x runeIndex) record(r rune) int {
	code := int(min(uint32(r), unicode.MaxRune))
	block := uint16At(string(x), code>>blockShift)
	return uint16At(string(x), blockCount+block<<blockShift+code&blockMask)
}

// uint16At returns element i of a little-endian array.
func uint16At(data string, i int) int { return int(data[2*i]) | int(data[2*i+1])<<8 }

// int32At returns element i of a little-endian array.
func int32At(data string, i int) int32 {
	b := data[4*i : 4*i+4]
	return int32(b[0]) | int32(b[1])<<8 | int32(b[2])<<16 | int32(b[3])<<24
}
