package ucd

import (
	_ "embed"
	"fmt"
	"sort"
	"strconv"
	"strings"
)

// Names are stored in alphabetical order, and a name's position in that order is its rank.
var (
	// For each name: how many bytes it shares with the one before, how many follow, and those.
	// Every namesPerBlock-th name shares nothing.
	//
	//go:embed data/name-text.bin
	nameText string
	//go:embed data/name-blocks.bin
	nameBlocks string // []int32: where each block starts in nameText
	//go:embed data/name-codes.bin
	nameCodes string // []int32: the code point for each rank
	//go:embed data/names-by-code.bin
	namesByCode string // []uint16: the ranks, in order of code point
)

const (
	namesPerBlock = 16
	maxNameLength = 128

	// Aliases and named sequences stand in nameCodes as private-use code points.
	firstAlias    = 0xF0000
	firstSequence = 0xF0200
)

// A numberedRange holds characters that are named by a prefix and their code point in hexadecimal.
type numberedRange struct {
	first, last rune
	prefix      string
}

func (n *numberedRange) name(r rune) string { return fmt.Sprintf("%s%04X", n.prefix, r) }

// Name returns the name of r, or "" if it has none.
func Name(r rune) string { return Current.Name(r) }

// Lookup returns the character with the given name or alias, in any case, as \N{name} does.
func Lookup(name string) (rune, bool) {
	r, ok := lookupCode(name)
	switch {
	case !ok || r >= firstSequence:
		return 0, false
	case r >= firstAlias:
		return aliasTargets[r-firstAlias], true
	}
	return r, true
}

// Name returns the name of r, or "" if it has none.
func (db Database) Name(r rune) string {
	if r >= firstAlias || db.predates(r) {
		return ""
	}
	if isSyllable(r) {
		return syllableName(r)
	}
	for i := range numberedNames {
		if n := &numberedNames[i]; n.first <= r && r <= n.last {
			return n.name(r)
		}
	}
	i, ok := sort.Find(len(namesByCode)/2, func(i int) int { return int(r) - int(int32At(nameCodes, uint16At(namesByCode, i))) })
	if !ok {
		return ""
	}
	return string(appendName(make([]byte, 0, maxNameLength), uint16At(namesByCode, i)))
}

// Lookup returns the character or named sequence with the given name, in any case.
// Unicode 3.2 has neither aliases nor named sequences.
func (db Database) Lookup(name string) (string, bool) {
	r, ok := lookupCode(name)
	switch {
	case !ok || db == V3_2 && r >= firstAlias:
		return "", false
	case r >= firstSequence:
		return namedSequences[r-firstSequence], true
	case r >= firstAlias:
		r = aliasTargets[r-firstAlias]
	}
	return string(r), true
}

func lookupCode(name string) (rune, bool) {
	if len(name) > maxNameLength {
		return 0, false
	}
	name = strings.Map(upperASCII, name)
	if rest, ok := strings.CutPrefix(name, syllablePrefix); ok {
		return lookupSyllable(rest)
	}
	if r, ok := lookupNumbered(name); ok {
		return r, true
	}
	buf := make([]byte, 0, maxNameLength)
	rank, ok := sort.Find(len(nameCodes)/4, func(rank int) int { return strings.Compare(name, string(appendName(buf, rank))) })
	if !ok {
		return 0, false
	}
	return int32At(nameCodes, rank), true
}

func upperASCII(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return r - 'a' + 'A'
	}
	return r
}

func lookupNumbered(name string) (rune, bool) {
	code, err := strconv.ParseInt(name[strings.LastIndexByte(name, '-')+1:], 16, 32)
	if err != nil {
		return 0, false
	}
	r := rune(code)
	for i := range numberedNames {
		if n := &numberedNames[i]; n.first <= r && r <= n.last {
			return r, n.name(r) == name
		}
	}
	return 0, false
}

// appendName appends the name with the given rank to the empty slice name.
func appendName(name []byte, rank int) []byte {
	text := nameText[int32At(nameBlocks, rank/namesPerBlock):]
	for range rank%namesPerBlock + 1 {
		shared, end := text[0], 2+int(text[1])
		name = append(name[:shared], text[2:end]...)
		text = text[end:]
	}
	return name
}
