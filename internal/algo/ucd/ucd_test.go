package ucd

import (
	"strings"
	"testing"
	"unicode"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

func TestCategoriesExtendGosOlderTables(t *testing.T) {
	for r := range rune(0x20000) {
		if unicode.IsLetter(r) && !IsAlpha(r) || unicode.IsDigit(r) && Decimal(r) < 0 || unicode.IsPrint(r) && !IsPrintable(r) {
			t.Fatalf("%U has lost a property", r)
		}
	}
	const garayFive = 0x10D45 // new in Unicode 16
	if Decimal(garayFive) != 5 || V3_2.Properties(garayFive).Category != "Cn" {
		t.Errorf("%U: decimal %d, in 3.2 %+v", garayFive, Decimal(garayFive), V3_2.Properties(garayFive))
	}
	if IsAlpha(-1) || IsPrintable(unicode.MaxRune+1) {
		t.Error("a rune outside the code space has properties")
	}
}

func TestNamesLeadBackToTheirCharacters(t *testing.T) {
	for r := rune(0); r <= unicode.MaxRune; r += 7 {
		if name := Name(r); name != "" {
			if got, ok := Lookup(strings.ToLower(name)); !ok || got != r {
				t.Fatalf("Lookup(%q) = %U, %v; want %U", name, got, ok, r)
			}
		}
	}
}

func TestLookupKnowsEveryKindOfName(t *testing.T) {
	for name, want := range map[string]string{
		"SNOWMAN":                     "☃",
		"LINE FEED":                   "\n",
		"KEYCAP DIGIT ONE":            "1\ufe0f\u20e3",
		"HANGUL SYLLABLE GAG":         "각",
		"CJK UNIFIED IDEOGRAPH-4E00":  "一",
		"CJK UNIFIED IDEOGRAPH-04E00": "",
		"HANGUL SYLLABLE G":           "",
		"ſNOWMAN":                     "",
		"":                            "",
	} {
		if got, ok := Current.Lookup(name); got != want || ok != (want != "") {
			t.Errorf("Lookup(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}

func TestNormalForms(t *testing.T) {
	for _, c := range []struct {
		db      Database
		form    Form
		s, want string
	}{
		{Current, formD, "\u1e69각", "s\u0323\u0307\u1100\u1161\u11a8"},
		{Current, formC, "s\u0307\u0323\u1100\u1161\u11a8", "\u1e69각"},
		{Current, formC, "a\u0305\u0301", "a\u0305\u0301"},               // blocked by a mark of the same class
		{Current, formC, "\u0958", "\u0915\u093c"},                       // excluded from composition
		{Current, formC, "\U0001611e\U00016121", "\U00016121\U0001611e"}, // a composite that joins what precedes it
		{Current, formKC, "ﬁ²\xed\xa0\x80", "fi2\xed\xa0\x80"},
		{Current, formKD, "\U0002f868\u1d2c", "\u36fcA"},
		{V3_2, formKD, "\U0002f868\u1d2c", "\U0002136a\u1d2c"},
	} {
		if got := c.db.Normalize(c.form, c.s); got != c.want {
			t.Errorf("form %d of %+q = %+q, want %+q", c.form, c.s, got, c.want)
		}
	}
}

func TestMaxExpansionHolds(t *testing.T) {
	for i := range len(decompositions) / 8 {
		s := wtf8.FromRunes(int32At(decompositions, 2*i))
		if got := Current.Normalize(formKD, s); len(got) > MaxExpansion*len(s) {
			t.Errorf("%+q grows to %d bytes", s, len(got))
		}
	}
}
