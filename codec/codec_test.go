package codec

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestAgreesWithCPython(t *testing.T) {
	table, err := os.ReadFile("testdata/cpython.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		f := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		enc, knownEncoding := Builtin(f[1])
		h, knownHandler := StandardHandler(f[2])
		input, err := hex.DecodeString(f[3])
		if !knownEncoding || !knownHandler || err != nil {
			t.Fatalf("bad line %q", line)
		}
		got, err := convert(f[0], enc, h, input)
		if err != nil {
			got = err.Error()
		}
		if got != f[4] {
			t.Errorf("%s %v %v %q = %s, want %s", f[0], enc, h, input, got, f[4])
		}
	}
}

func convert(verb string, enc Encoding, h Standard, input []byte) (string, error) {
	switch verb {
	case "encode":
		out, err := enc.Encode(string(input), h)
		return hex.EncodeToString(out), err
	case "unescape":
		out, _, err := UnescapeBytes(input, h.String())
		return hex.EncodeToString(out), err
	}
	d := Decoder{Encoding: enc, Handler: h}
	text, n, err := d.Decode(input, verb == "decode")
	return fmt.Sprintf("%x %d", text, n), err
}

func TestNormalize(t *testing.T) {
	for name, want := range map[string]string{"A--b  c.D": "a_b_c.d", "aéb": "a_b", " -UTF 8- ": "utf_8", "--": ""} {
		if got := Normalize(name); got != want {
			t.Errorf("Normalize(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestDecodingByteByByteGivesTheSameText(t *testing.T) {
	const text = "a+é\\€🐍-z"
	for enc := range Encoding(len(encodingNames)) {
		data, _ := enc.Encode(text, Ignore)
		want, _ := enc.Decode(data, nil)
		d, got, pending := Decoder{Encoding: enc}, "", []byte(nil)
		for i, c := range data {
			pending = append(pending, c)
			piece, n, err := d.Decode(pending, i == len(data)-1)
			if err != nil {
				t.Fatalf("%v: %v", enc, err)
			}
			got, pending = got+piece, pending[n:]
		}
		if got != want {
			t.Errorf("%v: got %q, want %q", enc, got, want)
		}
	}
}

// scripted answers each error with the next position, and swaps in input if it is set.
type scripted struct {
	resume []int
	input  []byte
	starts []int
}

func (h *scripted) next(start int) int {
	h.starts = append(h.starts, start)
	return h.resume[len(h.starts)-1]
}

func (h *scripted) HandleDecode(e *DecodeError) (string, int, error) {
	if h.input != nil {
		e.Input = h.input
	}
	return "<>", h.next(e.Start), nil
}

func (h *scripted) HandleEncode(e *EncodeError) (Replacement, int, error) {
	return Replacement{Data: "<>"}, h.next(e.Start), nil
}

func TestHandlerMovesInCodePoints(t *testing.T) {
	h := &scripted{resume: []int{0, 4, 6}}
	got, err := Latin1.Encode("éa€ébα", h)
	if want := "\xe9a<>\xe9a<>b<>"; err != nil || string(got) != want || !slices.Equal(h.starts, []int{2, 2, 5}) {
		t.Errorf("got %q, %v with errors at %v", got, err, h.starts)
	}
}

func TestHandlerReplacesTheInput(t *testing.T) {
	got, err := UTF8.Decode([]byte("a\xff"), &scripted{resume: []int{1}, input: []byte("xyz")})
	if err != nil || got != "a<>yz" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestResumingOutsideTheInputIsAnError(t *testing.T) {
	for _, resume := range []int{-1, 3} {
		if _, err := ASCII.Decode([]byte("é"), &scripted{resume: []int{resume}}); err == nil {
			t.Errorf("decoding resumed at %d", resume)
		}
		if _, err := ASCII.Encode("éa", &scripted{resume: []int{resume}}); err == nil {
			t.Errorf("encoding resumed at %d", resume)
		}
	}
}

// Counting each error's position from the start would take hours here.
func TestManyErrorsStayLinear(t *testing.T) {
	const n = 500_000
	got, err := ASCII.Encode(strings.Repeat("a€", n), Replace)
	if err != nil || !bytes.Equal(got, bytes.Repeat([]byte("a?"), n)) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestCharmapEncodesReplacementsThroughTheMap(t *testing.T) {
	upper := func(dst []byte, r rune) ([]byte, bool, error) {
		return append(dst, bytes.ToUpper([]byte{byte(r)})...), r < 0x80 && r != '?', nil
	}
	if got, err := EncodeCharmap("aé", upper, BackslashReplace); err != nil || string(got) != `A\XE9` {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := EncodeCharmap("aé€b", upper, Replace)
	if e, ok := errors.AsType[*EncodeError](err); !ok || e.Start != 1 || e.End != 3 || e.Text != "é€" {
		t.Errorf("got %#v", err)
	}
}

func TestFirstInvalidEscapeIsReported(t *testing.T) {
	for input, want := range map[string]string{`\n\z\q`: `\z`, `\377\400`: `\400`, `\\z`: ""} {
		d := Decoder{Encoding: UnicodeEscape}
		if _, _, err := d.Decode([]byte(input), true); err != nil || d.InvalidEscape != want {
			t.Errorf("%s: got %q, %v", input, d.InvalidEscape, err)
		}
	}
}

func TestEveryByteSurvivesEscaping(t *testing.T) {
	for c := range 256 {
		data := []byte{byte(c), '0'}
		if got, invalid, err := UnescapeBytes(EscapeBytes(data), "strict"); err != nil || invalid != "" || !bytes.Equal(got, data) {
			t.Errorf("%q came back as %q, %q, %v", data, got, invalid, err)
		}
	}
}

func TestRegistryCachesHitsUntilASearchFunctionGoes(t *testing.T) {
	var r Registry[string]
	var asked []string
	ask := func(search, name string) (string, bool, error) {
		asked = append(asked, search+":"+name)
		return "codec", search == "b" && name == "x_y", nil
	}
	find := func(name string) {
		if _, err := r.Lookup(name, ask); err != nil {
			t.Error(err)
		}
	}
	r.Register("a")
	r.Register("b")
	find("X-Y")
	r.Unregister("stranger")
	find("x y")
	r.Unregister("a")
	find("x_y")
	if _, err := r.Lookup("No-Such", ask); err == nil || err.Error() != "unknown encoding: No-Such" {
		t.Errorf("got %v", err)
	}
	if want := []string{"a:x_y", "b:x_y", "b:x_y", "b:no_such"}; !slices.Equal(asked, want) {
		t.Errorf("asked %v, want %v", asked, want)
	}
	r.RegisterHandler("mine", "handler")
	if got := slices.Sorted(r.Values()); !slices.Equal(got, []string{"b", "codec", "handler"}) {
		t.Errorf("holds %v", got)
	}
}
