package csv

import (
	"math"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
)

// quoting says which fields a writer quotes, and what a reader makes of those that are not.
type quoting int

const (
	quoteMinimal quoting = iota
	quoteAll
	quoteNonNumeric
	quoteNone
	quoteStrings
	quoteNotNull
)

// unset stands for a quote or escape character of None.
const unset rune = -1

// syntax is the settings of a dialect.
type syntax struct {
	delimiter, quote, escape rune
	lineTerminator           string
	quoting                  quoting
	doubleQuote              bool
	skipInitialSpace         bool
	strict                   bool
}

// emptyIsNone reports whether an empty field without quotes stands for None.
func (s *syntax) emptyIsNone() bool { return s.quoting == quoteStrings || s.quoting == quoteNotNull }

// bareIsNumber reports whether any other field without quotes is a number.
func (s *syntax) bareIsNumber() bool {
	return s.quoting == quoteStrings || s.quoting == quoteNonNumeric
}

// plainPrefix returns the size of a start of text in which no character has a meaning. It may stop short.
func (s *syntax) plainPrefix(text string) int {
	highest := rune(math.MaxUint8)
	if max(s.delimiter, s.quote, s.escape) >= utf8.RuneSelf {
		highest = utf8.RuneSelf - 1
	}
	for i := range len(text) {
		if c := rune(text[i]); c <= '\r' || c > highest || c == s.delimiter || c == s.quote || c == s.escape ||
			i >= pace.Stride && utf8.RuneStart(text[i]) {
			return i
		}
	}
	return len(text)
}
