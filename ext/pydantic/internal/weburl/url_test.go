package weburl

import (
	"maps"
	"strings"
	"testing"
	"unicode/utf8"
)

func outcome(u URL, err error) string {
	if err != nil {
		return err.Error()
	}
	return u.String()
}

func TestURLsAreNormalizedOrRefused(t *testing.T) {
	for text, want := range map[string]string{
		" HTTP://Example.COM:80 ":       "http://example.com/",
		"https:\\\\a\\b/./c/%2E%2e/d":   "https://a/b/d",
		"http://u@v:p:q@h/a b?c'd#e`":   "http://u%40v:p%3Aq@h/a%20b?c%27d#e%60",
		"http://0x7f.1":                 "http://127.0.0.1/",
		"http://[0:0::ffff:1.2.3.4]:81": "http://[::ffff:102:304]:81/",
		"http://münchen。de":             "http://xn--mnchen-3ya.de/",
		"redis://É":                     "redis://%C3%89",
		"mailto:a b@c":                  "mailto:a b@c",
		"a:/.//b":                       "a:/.//b",
		"file://localhost/a":            "file:///a",
		"":                              string(errEmpty),
		"/a":                            string(errRelative),
		"http://":                       string(ErrEmptyHost),
		"http://a:65536":                string(errPort),
		"http://1.2.3.256":              string(errIPv4),
		"http://[1":                     string(errIPv6),
		"http://xn--a":                  string(errDomain),
		"a://b c":                       string(errHostCharacter),
	} {
		if got := outcome(Parse(text, Options{})); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestStrictParsingReportsTheLastViolation(t *testing.T) {
	for text, want := range map[string]error{
		"http://u:p@a/b": nil, " a:b": outerSpace, "http:/a": missingSlashes, "http:/a/%z": badEscape, "file:\\\\a": backslash, "a:#a#": badCodePoint,
	} {
		if _, err := Parse(text, Options{Strict: true}); err != want {
			t.Errorf("%q gives %v, want %v", text, err, want)
		}
	}
}

func TestEachOfSeveralHostsIsNormalized(t *testing.T) {
	u, err := ParseMultiHost("http://u@É.com:80,B:1?x=1+2&y=%ff,", Options{PreserveEmptyPath: true})
	if got, want := outcome(u, err), "http://u@xn--9ca.com,b:1?x=1+2&y=%ff,"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := u.UnicodeString(); !strings.HasPrefix(got, "http://u@é.com,b:1?") {
		t.Errorf("in Unicode it is %q", got)
	}
	if got := maps.Collect(u.QueryPairs()); !maps.Equal(got, map[string]string{"x": "1 2", "y": "\uFFFD,"}) {
		t.Errorf("the query is %q", got)
	}
}

func TestWhatWouldTakeQuadraticTimeIsRefused(t *testing.T) {
	if _, err := Parse("http://"+strings.Repeat("é", maxLabelLength+1), Options{}); err != errDomain {
		t.Errorf("a long label gives %v", err)
	}
	if _, err := ParseMultiHost(strings.Repeat("a", 1<<12)+"://"+strings.Repeat("h,", 1<<12)+"h", Options{}); err != errTooManyHosts {
		t.Errorf("many hosts after a long scheme give %v", err)
	}
}

func FuzzANormalURLKeepsItsHost(f *testing.F) {
	f.Add("https://u:p@münchen.de:1/a/../b c?d#e")
	f.Add("x://[::1]/%2e")
	f.Add("file://h/C|/..")
	f.Fuzz(func(t *testing.T, text string) {
		u, err := Parse(text, Options{})
		if err != nil || !utf8.ValidString(text) || u.Scheme == "file" {
			return
		}
		if again, err := Parse(u.String(), Options{}); err != nil || again.Authority != u.Authority {
			t.Errorf("%q gives %q, and that gives %q", text, u.String(), outcome(again, err))
		}
	})
}
