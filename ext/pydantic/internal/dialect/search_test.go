package dialect

import (
	"errors"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/algo/pace"
)

func TestPatternsAreSearchedForAndKnowUnicode(t *testing.T) {
	for _, c := range []struct{ pattern, accepted, refused string }{
		{`b+`, "abba", "a"},
		{`^\d+$`, "4٣", "4\n"},
		{`\bé`, "a é", "aé"},
		{`(?-u:\b)é`, "aé", "a é"},
		{`(?i)^k$`, "\u212A", "kk"},
		{`^[\pL--[a-z]]$`, "Ω", "a"},
		{`^[[:alpha:]&&[^b]]$`, "a", "b"},
		{`(?mR)^b$`, "a\r\nb\r\n", "ab"},
		{"(?x) a \\  b # c", "a b", "ab"},
		{`\<a\>`, "b a", "ab"},
		{`^a{1001}$`, strings.Repeat("a", 1001), strings.Repeat("a", 1000)},
		{`^(a+)+$`, "aa", strings.Repeat("a", 100) + "!"},
	} {
		p, err := Compile(c.pattern, nil)
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string]bool{c.accepted: true, c.refused: false} {
			if got, err := p.Search(text, nil); got != want || err != nil {
				t.Errorf("%s in %q: %v, %v", c.pattern, text, got, err)
			}
		}
	}
}

func TestAWideRangeAcceptsJustItsCounts(t *testing.T) {
	const least, most = 3, 1100
	p, err := Compile("^a{3,1100}$", nil)
	if err != nil {
		t.Fatal(err)
	}
	for n := range most + 2 {
		if got, _ := p.Search(strings.Repeat("a", n), nil); got != (least <= n && n <= most) {
			t.Errorf("%d copies: %v", n, got)
		}
	}
}

func TestFaultsArePointedAt(t *testing.T) {
	for pattern, want := range map[string]string{
		`a(?=b)`:                        "    a(?=b)\n     ^^^\nerror: look-around, including look-ahead and look-behind, is not supported",
		`(a`:                            "    (a\n    ^\nerror: unclosed group",
		`(a)\1`:                         "       ^^\nerror: backreferences are not supported",
		`((a{999}){999}){999}`:          string(errTooLarge),
		strings.Repeat("(", 1000):       "brackets (250)",
		strings.Repeat("[", 1000):       "brackets (250)",
		"a" + strings.Repeat("*", 1000): "brackets (250)",
	} {
		if _, err := Compile(pattern, nil); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%.20s gives %v", pattern, err)
		}
	}
}

func TestALongSearchCanBeStopped(t *testing.T) {
	p, err := Compile("b", nil)
	if err != nil {
		t.Fatal(err)
	}
	stop := errors.New("stop")
	for _, letter := range []string{"a", "é"} {
		if _, err := p.Search(strings.Repeat(letter, 2*pace.Stride), pace.Func(func() error { return stop })); err != stop {
			t.Errorf("a search through %s gives %v", letter, err)
		}
	}
}

func FuzzTheTableAgreesWithTheMachine(f *testing.F) {
	f.Add(`(?m)^[a-c&&[^b]]+\b|\x41{2,}$`, "x\nac AA")
	f.Add(`(?i:\p{Lu}(?P<n>\<.)*)`, "a b")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		p, err := Compile(pattern, nil)
		if err != nil {
			return
		}
		got, _ := p.Search(text, nil)
		if want, _ := (&Pattern{program: p.program}).Search(text, nil); got != want {
			t.Errorf("%q in %q: the table says %v", pattern, text, got)
		}
	})
}
