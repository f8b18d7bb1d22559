package binfmt

import (
	"bytes"
	"math"
	"testing"
)

func TestLayoutsAlignOnlyInNativeMode(t *testing.T) {
	for format, want := range map[string][2]int{
		"": {0, 0}, "bi": {8, 2}, "=bi": {5, 2}, "ib": {5, 2}, "ib0l": {8, 2}, "<l": {4, 1}, "l": {8, 1},
		"bF": {12, 2}, "bD": {24, 2}, " 3x 2h\n10s": {18, 3}, "0s0p0c": {0, 2},
	} {
		if l, err := Parse(format); err != nil || [2]int{l.Size, l.Values} != want {
			t.Errorf("%q: size %d, %d values, %v; want %v", format, l.Size, l.Values, err, want)
		}
	}
}

func TestBadFormats(t *testing.T) {
	for format, want := range map[string]string{
		"<P":                     "bad char in struct format",
		"1 b":                    "bad char in struct format",
		"12":                     "repeat count given without format specifier",
		"b\x00":                  "embedded null character",
		"99999999999999999999b":  "total struct size too long",
		"9223372036854775807b0h": "total struct size too long",
		"9223372036854775807b0s": "total struct size too long",
	} {
		if _, err := Parse(format); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", format, err, want)
		}
	}
}

func TestIntegersRoundTripAtTheirLimits(t *testing.T) {
	b := make([]byte, 8)
	for _, code := range []byte("bBhHiIlLqQ") {
		for _, bigEndian := range []bool{false, true} {
			it, _ := standard(code, bigEndian)
			least, greatest := it.Range()
			if it.PutUint(b, uint64(least)); it.Int(b) != least {
				t.Errorf("%+v: %d came back as %d", it, least, it.Int(b))
			}
			if it.PutUint(b, greatest); it.Uint(b) != greatest {
				t.Errorf("%+v: %d came back as %d", it, greatest, it.Uint(b))
			}
			if it.Size < 8 && (it.Holds(least-1) || it.Holds(int64(greatest)+1)) {
				t.Errorf("%+v holds too much", it)
			}
		}
	}
}

func TestSinglePrecision(t *testing.T) {
	it, _ := standard('f', true)
	b, signalling := make([]byte, 4), []byte{0xFF, 0x80, 0, 1}
	if it.PutFloat(b, it.Float(signalling)); !bytes.Equal(b, signalling) {
		t.Errorf("a signalling NaN came back as %x", b)
	}
	if it.PutFloat(b, 1e300) || !it.PutFloat(b, math.Inf(1)) || !it.PutFloat(b, math.MaxFloat32) {
		t.Error("overflow is misjudged")
	}
}

func TestPascalStringsAreCutToFit(t *testing.T) {
	it, b := Item{Kind: Pascal, Size: 3}, make([]byte, 3)
	if it.PutBytes(b, []byte("abc")); string(b) != "\x02ab" || string(it.Bytes([]byte("\xffab"))) != "ab" {
		t.Errorf("got %q", b)
	}
}

func TestHexGroups(t *testing.T) {
	for group, want := range map[int]string{0: "01020a", 1: "01:02:0a", 2: "01:020a", -2: "0102:0a", 3: "01020a"} {
		if got, err := Hex([]byte{1, 2, 10}, ':', group, nil); err != nil || string(got) != want {
			t.Errorf("groups of %d: got %s, want %s", group, got, want)
		}
	}
}
