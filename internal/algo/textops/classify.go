package textops

import (
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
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
func (k Kind) all(s string, p pace.Poller, test func(rune) bool) (bool, error) {
	for i := 0; ; {
		for stop := min(i+pace.Stride, len(s)); i < stop; {
			r, size := k.property(s[i:])
			if !test(r) {
				return false, nil
			}
			i += size
		}
		if i == len(s) {
			return s != "", nil
		}
		if m := (pace.Meter{Poller: p}); !m.Spend(pace.Stride) {
			return false, m.Err
		}
	}
}

// IsAlpha is the method isalpha.
func (k Kind) IsAlpha(s string, p pace.Poller) (bool, error) { return k.all(s, p, ucd.IsAlpha) }

// IsAlnum is the method isalnum.
func (k Kind) IsAlnum(s string, p pace.Poller) (bool, error) { return k.all(s, p, ucd.IsAlnum) }

// IsDecimal is the method isdecimal.
func (k Kind) IsDecimal(s string, p pace.Poller) (bool, error) { return k.all(s, p, ucd.IsDecimal) }

// IsDigit is the method isdigit.
func (k Kind) IsDigit(s string, p pace.Poller) (bool, error) { return k.all(s, p, ucd.IsDigit) }

// IsNumeric is the method isnumeric.
func (k Kind) IsNumeric(s string, p pace.Poller) (bool, error) { return k.all(s, p, ucd.IsNumeric) }

// IsSpace is the method isspace.
func (k Kind) IsSpace(s string, p pace.Poller) (bool, error) {
	rest, err := k.TrimSpace(s, Left, p)
	return s != "" && rest == "", err
}

// IsPrintable is the method isprintable.
func (k Kind) IsPrintable(s string, p pace.Poller) (bool, error) {
	all, err := k.all(s, p, ucd.IsPrintable)
	return all || s == "", err
}

// IsIdentifier is the method isidentifier.
func (k Kind) IsIdentifier(s string, p pace.Poller) (bool, error) {
	if s == "" {
		return false, nil
	}
	if r, _ := k.property(s); r != '_' && !ucd.IsXIDStart(r) {
		return false, nil
	}
	return k.all(s, p, ucd.IsXIDContinue) // which every start is
}

// IsName is IsIdentifier for any str, without polling.
func IsName(s string) bool {
	is, _ := Unicode.IsIdentifier(s, nil) // only polling fails
	return is
}

// IsLower is the method islower.
func (k Kind) IsLower(s string, p pace.Poller) (bool, error) { return k.casedOnlyAs(s, p, ucd.IsLower) }

// IsUpper is the method isupper.
func (k Kind) IsUpper(s string, p pace.Poller) (bool, error) { return k.casedOnlyAs(s, p, ucd.IsUpper) }

// IsTitle is the method istitle.
func (k Kind) IsTitle(s string, p pace.Poller) (bool, error) {
	inWord, found := false, false
	all, err := k.all(s, p, func(r rune) bool {
		wasInWord := inWord
		inWord = ucd.IsCased(r)
		found = found || inWord
		return !inWord || ucd.IsLower(r) == wasInWord
	})
	return all && found, err
}

// casedOnlyAs reports whether s has cased characters and every one passes the test.
func (k Kind) casedOnlyAs(s string, p pace.Poller, test func(rune) bool) (bool, error) {
	found := false
	all, err := k.all(s, p, func(r rune) bool {
		if !ucd.IsCased(r) {
			return true
		}
		found = true
		return test(r)
	})
	return all && found, err
}

// IsUTF8 is utf8.ValidString.
func IsUTF8(s string, p pace.Poller) (bool, error) {
	if len(s) <= pace.Stride {
		return utf8.ValidString(s), nil
	}
	m := pace.Meter{Poller: p}
	for piece := range m.Pieces(s) {
		if !utf8.ValidString(piece) {
			return false, nil
		}
	}
	return m.Err == nil, m.Err
}
