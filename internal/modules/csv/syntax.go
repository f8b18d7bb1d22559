package csv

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
