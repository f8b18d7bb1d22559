package wtf8

import (
	"slices"
	"testing"
)

func TestSurrogatesSurviveARoundTrip(t *testing.T) {
	want := []rune{'a', 0xD83D, 0xDE00, 'é', 0x1F600, 0xDFFF}
	s := FromRunes(want...)
	var got []rune
	for _, r := range Runes(s) {
		got = append(got, r)
	}
	if !slices.Equal(got, want) || RuneCount(s) != len(want) || !Valid(s) {
		t.Errorf("decoded %U (count %d), want %U", got, RuneCount(s), want)
	}
	if r, size := DecodeLastRune(s); r != 0xDFFF || size != 3 {
		t.Errorf("DecodeLastRune = %U, %d", r, size)
	}
}

func TestMalformedBytesAreEscapedAndRestored(t *testing.T) {
	const raw = "caf\xe9 au lait \xed\xa0\x80"
	text := FromOS(raw)
	if want := "caf" + FromRunes(0xDCE9) + " au lait " + FromRunes(0xDCED, 0xDCA0, 0xDC80); text != want {
		t.Errorf("FromOS = %q, want %q", text, want)
	}
	if back, ok := ToOS(text); !ok || back != raw {
		t.Errorf("ToOS = %q, %v", back, ok)
	}
	if _, ok := ToOS(FromRunes(0xD800)); ok {
		t.Error("ToOS accepted a surrogate that stands for no byte")
	}
}

func TestOffsetsAndCountsAgreeWithDecoding(t *testing.T) {
	const text = "aé€😀\xed\xa0\x80abcdefghiéééééééé😀😀😀z€€€€"
	for start := range Runes(text) {
		s, n := text[start:], 0
		for offset := range Runes(s) {
			if got, count := Offset(s, n), RuneCount(s[:offset]); got != offset || count != n {
				t.Errorf("code point %d of %q is at %d, but got offset %d and count %d", n, s, offset, got, count)
			}
			n++
		}
		if got := Offset(s, n+9); got != len(s) {
			t.Errorf("got %d beyond the end of %q", got, s)
		}
	}
}
