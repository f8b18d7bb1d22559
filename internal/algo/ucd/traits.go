package ucd

import (
	_ "embed"
	"sort"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

// traits is what the methods of str know about a code point.
type traits struct {
	flags  uint16
	digit  int8     // -1 if it has no digit value
	deltas [4]int32 // for each Case, the distance to the first code point of the mapping
}

const (
	alpha = 1 << iota
	decimal
	digit
	numeric
	lower
	upper
	title
	caseIgnorable
	space
	lineBreak
	printable
	xidStart
	xidContinue
	longCase // some mapping has several code points: see longCases
)

//go:embed data/traits.bin
var traitIndex runeIndex

func traitsOf(r rune) *traits {
	if uint32(r) < uint32(len(latin1Traits)) {
		return &traitRecords[latin1Traits[r]]
	}
	return &traitRecords[traitIndex.record(r)]
}

func has(r rune, flags uint16) bool { return traitsOf(r).flags&flags != 0 }

// IsAlpha reports whether r is a letter.
func IsAlpha(r rune) bool { return has(r, alpha) }

// IsAlnum reports whether r is a letter or has a numeric value.
func IsAlnum(r rune) bool { return has(r, alpha|decimal|digit|numeric) }

// IsDecimal reports whether r can be part of a base-ten number.
func IsDecimal(r rune) bool { return has(r, decimal) }

// IsDigit reports whether r is a decimal or another form of digit, such as a superscript.
func IsDigit(r rune) bool { return has(r, digit) }

// IsNumeric reports whether r has a numeric value.
func IsNumeric(r rune) bool { return has(r, numeric) }

// IsLower reports whether r has the Lowercase property.
func IsLower(r rune) bool { return has(r, lower) }

// IsUpper reports whether r has the Uppercase property.
func IsUpper(r rune) bool { return has(r, upper) }

// IsCased reports whether r is lowercase, uppercase or titlecase.
func IsCased(r rune) bool { return has(r, lower|upper|title) }

// IsCaseIgnorable reports whether the rules of case conversion look through r.
func IsCaseIgnorable(r rune) bool { return has(r, caseIgnorable) }

// IsSpace reports whether str.split splits at r.
func IsSpace(r rune) bool { return has(r, space) }

// IsLineBreak reports whether str.splitlines splits at r.
func IsLineBreak(r rune) bool { return has(r, lineBreak) }

// IsPrintable reports whether repr shows r without an escape.
func IsPrintable(r rune) bool { return has(r, printable) }

// IsXIDStart reports whether r has the XID_Start property, which the underscore has not.
func IsXIDStart(r rune) bool { return has(r, xidStart) }

// IsXIDContinue reports whether r may follow the first character of an identifier.
func IsXIDContinue(r rune) bool { return has(r, xidContinue) }

// Decimal returns the value of r, or -1 unless IsDecimal(r).
func Decimal(r rune) int {
	if t := traitsOf(r); t.flags&decimal != 0 {
		return int(t.digit)
	}
	return -1
}

// Digit returns the value of r, or -1 unless IsDigit(r).
func Digit(r rune) int { return int(traitsOf(r).digit) }

// A Case selects one of the case mappings.
type Case uint8

// The case mappings.
const (
	Lower Case = iota
	Upper
	Title
	Fold
)

// ToLower returns the first code point of the lowercase form of r, as regular expressions use it.
func ToLower(r rune) rune { return r + traitsOf(r).deltas[Lower] }

// ToUpper returns the first code point of the uppercase form of r, as regular expressions use it.
func ToUpper(r rune) rune { return r + traitsOf(r).deltas[Upper] }

type longCaseMaps struct {
	r    rune
	maps [4]string
}

// AppendCase appends the full mapping of r, which is up to three code points long.
// The one rule that needs context, for the final sigma, is left to the caller.
func AppendCase(b []byte, r rune, c Case) []byte {
	t := traitsOf(r)
	if t.flags&longCase == 0 {
		return wtf8.AppendRune(b, r+t.deltas[c])
	}
	i := sort.Search(len(longCases), func(i int) bool { return longCases[i].r >= r })
	return append(b, longCases[i].maps[c]...)
}
