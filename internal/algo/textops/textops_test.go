package textops

import (
	"iter"
	"math"
	"strings"
	"testing"
)

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// must is for a call that has nothing to poll, and so cannot fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func joined(parts iter.Seq2[string, error]) string {
	var all []string
	for part, err := range parts {
		all = append(all, must(part, err))
	}
	return strings.Join(all, "|")
}

func TestSplittingHonoursLimitsAndKinds(t *testing.T) {
	expect(t, joined(ASCII.Split("a,b,,c", ",", -1, nil)), "a|b||c")
	expect(t, joined(ASCII.Split(" a  b c ", "", 1, nil)), "a|b c ")
	expect(t, joined(ASCII.SplitBackward(" a  b c ", "", 1, nil)), "c| a  b")
	expect(t, joined(ASCII.SplitBackward("aaa", "aa", -1, nil)), "|a")
	expect(t, joined(Unicode.Split("é\u2003b\x1cc", "", -1, nil)), "é|b|c")
	expect(t, joined(Bytes.Split("a\x1cb\xa0c d", "", -1, nil)), "a\x1cb\xa0c|d")
	expect(t, joined(Unicode.Lines("a\r\nb\u2028c\vd\n", false, nil)), "a|b|c|d")
	expect(t, joined(Bytes.Lines("a\r\nb\vc\rd", true, nil)), "a\r\n|b\vc\r|d")
}

func TestTrimmingRemovesWholeCharacters(t *testing.T) {
	expect(t, must(Unicode.TrimSpace(" \u00a0 à\u3000\n", Both, nil)), "à")
	expect(t, must(Bytes.TrimSpace(" \xa0 ", Both, nil)), "\xa0")
	expect(t, must(Unicode.Trim("éèxé", "é", Both, nil)), "èx")
	expect(t, must(Unicode.Trim("éèxé", strings.Repeat("éx", 200), Right, nil)), "éè")
	expect(t, must(Bytes.Trim("\xc3a\xa9", "é", Left, nil)), "a\xa9")
}

func TestEditsHaveTheSizeTheyAnnounce(t *testing.T) {
	for _, c := range []struct {
		s, old, replacement string
		limit               int
		want                string
	}{
		{"aé", "", "-", -1, "-a-é-"}, {"aéb", "", "-", 2, "-a-éb"}, {"", "", "x", -1, "x"},
		{"banana", "a", "o", 2, "bonona"}, {"banana", "an", "", -1, "ba"},
	} {
		n := must(Unicode.Count(c.s, c.old, c.limit, nil))
		expect(t, string(must(Unicode.AppendReplaced(nil, c.s, c.old, c.replacement, n, nil))), c.want)
		expect(t, ReplacedSize(c.s, c.old, c.replacement, n), len(c.want))
	}
	const tabbed, expanded = "é\tb\nabcd\t\t.", "é   b\nabcd        ."
	expect(t, string(must(Unicode.AppendExpanded(nil, tabbed, 4, nil))), expanded)
	expect(t, must(Unicode.ExpandedSize(tabbed, 4, nil)), len(expanded))
	expect(t, must(Unicode.ExpandedSize(tabbed, math.MaxInt, nil)), math.MaxInt)
	expect(t, string(AppendZeroFilled(nil, "-7", 2)), "-007")
	left, right := Margins(2, 5, Both)
	expect(t, string(AppendPadded(nil, "ab", "é", left, right)), "ééabé")
}

func TestCaseConversion(t *testing.T) {
	for _, c := range []struct {
		kind    Kind
		conv    Conversion
		s, want string
	}{
		{Unicode, Lower, "ΟΔΟΣ. Σ İ AΣ'A", "οδος. σ i̇ aσ'a"},
		{Unicode, Upper, "straße ﬁ", "STRASSE FI"},
		{Unicode, CaseFold, "Straßeς", "strasseσ"},
		{Unicode, SwapCase, "ßÉǅ", "SSéǅ"},
		{Unicode, Title, "ǆa o'NEIL ßß", "ǅa O'Neil Ssß"},
		{Unicode, Capitalize, "ﬁN É", "Fin é"},
		{Bytes, Title, "ab\xe9cD e", "Ab\xe9Cd E"},
		{ASCII, SwapCase, "aB@[`{", "Ab@[`{"},
		{ASCII, Capitalize, "", ""},
	} {
		expect(t, string(must(c.kind.AppendConverted(nil, c.s, c.conv, nil))), c.want)
	}
}

func TestOnlyStrHasPropertiesBeyondASCII(t *testing.T) {
	expect(t, must(Unicode.IsAlpha("é", nil)), true)
	expect(t, must(Bytes.IsAlpha("\xe9", nil)), false)
	expect(t, must(Bytes.IsUpper("A\xe9", nil)), true)
	expect(t, must(Unicode.IsLower("1", nil)), false)
	expect(t, must(Unicode.IsTitle("ǅa B", nil)), true)
	expect(t, must(Unicode.IsTitle("AB", nil)), false)
	expect(t, must(Unicode.IsIdentifier("_é1", nil)), true)
	expect(t, must(Unicode.IsIdentifier("1", nil)), false)
}

func TestQuoting(t *testing.T) {
	expect(t, QuoteStr("it's"), `"it's"`)
	expect(t, QuoteStr("'\"\\\n\x7f"), `'\'"\\\n\x7f'`)
	expect(t, QuoteStr("é\u00a0\xed\xa0\x80\U000e0001"), `'é\xa0\ud800\U000e0001'`)
	expect(t, QuoteBytes("é\t"), `b'\xc3\xa9\t'`)
	expect(t, must(EscapeNonASCII("aé€😀", nil)), `a\xe9\u20ac\U0001f600`)
}

func TestBraceTemplates(t *testing.T) {
	var seg Segment
	rest, err := seg.Parse("a{x[}].y!r:>{w}}b")
	expect(t, err, nil)
	expect(t, rest, "b")
	expect(t, seg, Segment{Literal: "a", Name: "x[}].y", Spec: ">{w}", Conversion: 'r', HasField: true, Nested: true})
	for template, want := range map[string]Error{
		"a}":    "Single '}' encountered in format string",
		"{a":    "expected '}' before end of string",
		"{!rr}": "expected ':' after conversion specifier",
		"{:{}":  "unmatched '{' in format spec",
	} {
		_, err := seg.Parse(template)
		expect[error](t, err, want)
	}
}

func TestPercentDirectives(t *testing.T) {
	var d Directive
	rest, err := d.Parse(ASCII, "(a(b))-012.*ld!")
	expect(t, err, nil)
	expect(t, rest, "!")
	expect(t, d, Directive{Key: "a(b)", HasKey: true, LeftAlign: true, Zero: true, Width: 12, Precision: FromArgument, Verb: 'd'})
	_, err = d.Parse(ASCII, ".99999999999f")
	expect[error](t, err, Error("precision too big"))
}
