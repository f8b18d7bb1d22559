package textops

import (
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/ucd"
)

// property returns the first character of s, as the Unicode tables should see it, and its size.
// A byte outside ASCII has no properties, like NUL.
func (k Kind) property(s string) (rune, int) {
	r, size := k.first(s)
	if k == Bytes && r >= utf8.RuneSelf {
		return 0, 1
	}
	return r, size
}

// all reports whether s has characters and every one passes the test.
func (k Kind) all(s string, test func(rune) bool) bool {
	for i := 0; i < len(s); {
		r, size := k.property(s[i:])
		if !test(r) {
			return false
		}
		i += size
	}
	return s != ""
}

// IsAlpha is the method isalpha.
func (k Kind) IsAlpha(s string) bool { return k.all(s, ucd.IsAlpha) }

// IsAlnum is the method isalnum.
func (k Kind) IsAlnum(s string) bool { return k.all(s, ucd.IsAlnum) }

// IsDecimal is the method isdecimal.
func (k Kind) IsDecimal(s string) bool { return k.all(s, ucd.IsDecimal) }

// IsDigit is the method isdigit.
func (k Kind) IsDigit(s string) bool { return k.all(s, ucd.IsDigit) }

// IsNumeric is the method isnumeric.
func (k Kind) IsNumeric(s string) bool { return k.all(s, ucd.IsNumeric) }

// IsSpace is the method isspace.
func (k Kind) IsSpace(s string) bool { return s != "" && k.TrimSpace(s, Left) == "" }

// IsPrintable is the method isprintable.
func (k Kind) IsPrintable(s string) bool { return s == "" || k.all(s, ucd.IsPrintable) }

// IsIdentifier is the method isidentifier.
func (k Kind) IsIdentifier(s string) bool {
	if s == "" {
		return false
	}
	r, size := k.property(s)
	return (r == '_' || ucd.IsXIDStart(r)) && (size == len(s) || k.all(s[size:], ucd.IsXIDContinue))
}

// IsLower is the method islower.
func (k Kind) IsLower(s string) bool { return k.casedOnlyAs(s, ucd.IsLower) }

// IsUpper is the method isupper.
func (k Kind) IsUpper(s string) bool { return k.casedOnlyAs(s, ucd.IsUpper) }

// IsTitle is the method istitle.
func (k Kind) IsTitle(s string) bool {
	inWord, found := false, false
	return k.all(s, func(r rune) bool {
		wasInWord := inWord
		inWord = ucd.IsCased(r)
		found = found || inWord
		return !inWord || ucd.IsLower(r) == wasInWord
	}) && found
}

// casedOnlyAs reports whether s has cased characters and every one passes the test.
func (k Kind) casedOnlyAs(s string, test func(rune) bool) bool {
	found := false
	return k.all(s, func(r rune) bool {
		if !ucd.IsCased(r) {
			return true
		}
		found = true
		return test(r)
	}) && found
}
