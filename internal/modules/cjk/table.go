package cjk

import (
	"bytes"
	"compress/flate"
	"embed"
	"encoding/binary"
	"io"
	"math/bits"
)

//go:generate $CPYTHON generate.py

// Each file is compressed with DEFLATE. It holds a table's 256 widths and then three sections:
// the mappings that go both ways, those that only decode, and those that only encode. A section
// is a count and three columns (sequence, first and second code point) of differences, all varints.
//
//go:embed data
var files embed.FS

// A sequence is up to four bytes, big-endian, below a 1 that shows how many there are.
// In a table for ISO 2022, the first byte names the character set.
type sequence uint64

func sequenceOf(data ...byte) sequence { return sequence(1).extend(data) }

func (s sequence) extend(data []byte) sequence {
	for _, c := range data {
		s = s<<8 | sequence(c)
	}
	return s
}

func (s sequence) appendTo(out []byte) []byte {
	for shift := bits.Len64(uint64(s)) - 9; shift >= 0; shift -= 8 {
		out = append(out, byte(s>>shift))
	}
	return out
}

// A character is a code point, and the combining one that follows it or 0.
type character [2]rune

// illegal is the code point of a sequence that is an error as a whole, not only in its first byte.
const illegal = -1

// A table maps between sequences and characters. It does not change once it is loaded.
type table struct {
	widths     []byte // the length of a sequence, by its first byte or character set
	characters map[sequence]character
	sequences  map[character]sequence
	bases      map[rune]bool // code points that may combine with the next
}

func loadTable(name string) *table {
	packed, err := files.ReadFile("data/" + name)
	if err != nil {
		panic(err)
	}
	data, err := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
	if err != nil {
		panic(err)
	}
	t := &table{bytes.Clone(data[:256]), map[sequence]character{}, map[character]sequence{}, map[rune]bool{}}
	data = data[256:]
	column := func(count int64) []int64 {
		values, sum := make([]int64, count), int64(0)
		for i := range values {
			difference, size := binary.Varint(data)
			sum, data = sum+difference, data[size:]
			values[i] = sum
		}
		return values
	}
	for _, section := range [...]struct{ decodes, encodes bool }{{true, true}, {true, false}, {false, true}} {
		count := column(1)[0]
		sequences, firsts, seconds := column(count), column(count), column(count)
		for i, s := range sequences {
			c := character{rune(firsts[i]), rune(seconds[i])}
			if section.decodes {
				t.characters[sequence(s)] = c
			}
			if section.encodes {
				t.sequences[c] = sequence(s)
			}
			if section.encodes && c[1] != 0 {
				t.bases[c[0]] = true
			}
		}
	}
	return t
}

// find returns the sequence for the start of text, and how many code points it stands for.
func (t *table) find(text []rune, final bool) (sequence, step) {
	if t.bases[text[0]] {
		if len(text) == 1 && !final {
			return 0, incomplete
		}
		if len(text) > 1 && text[1] != 0 {
			if s, ok := t.sequences[character{text[0], text[1]}]; ok {
				return s, 2
			}
		}
	}
	if s, ok := t.sequences[character{text[0]}]; ok {
		return s, 1
	}
	return 0, invalid(1)
}
