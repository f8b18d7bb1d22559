package sre

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

//go:generate sh -c "$CPYTHON testdata/generate.py 400 > testdata/cases.jsonl"

// A recording is a pattern with CPython's results for some subjects.
type recording struct {
	Source  string
	Text    bool
	Groups  int
	Code    []uint32
	Results map[string]string
}

func loadRecordings(t *testing.T) (all []recording) {
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var r recording
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}

var errOutOfPatience = errors.New("out of patience")

// patience is a Host that allows so many polls.
type patience int

func (p *patience) Poll(int) error {
	if *p--; *p < 0 {
		return errOutOfPatience
	}
	return nil
}

// results describes match, fullmatch and finditer as testdata/generate.py does.
func results(m *Matcher, p *Program, subject string, host Host) string {
	describe := func(in Input) string {
		in.Subject, in.ASCII = subject, wtf8.IsASCII(subject)
		if found, _ := m.Run(p, &in, host); !found {
			return ""
		}
		var offsets []int
		for group := range p.groups + 1 {
			start, end := m.Span(group)
			offsets = append(offsets, start, end)
		}
		return fmt.Sprintf("%v%d", offsets, m.LastGroup())
	}
	all := []string{describe(Input{Mode: Match}), describe(Input{Mode: FullMatch})}
	for in := (Input{Mode: Search}); ; {
		found := describe(in)
		if found == "" {
			return strings.Join(all, ";")
		}
		all = append(all, found)
		start, end := m.Span(0)
		in.Pos, in.MustAdvance = end, start == end
	}
}

func mustCompile(t *testing.T, code []uint32, groups int, text bool) *Program {
	t.Helper()
	p, err := Compile(code, groups, text)
	if err != nil {
		t.Fatalf("%v: %v", code, err)
	}
	return p
}

func TestRandomPatternsMatchAsInCPython(t *testing.T) {
	var m Matcher
	for _, r := range loadRecordings(t) {
		p := mustCompile(t, r.Code, r.Groups, r.Text)
		for subject, want := range r.Results {
			if got := results(&m, p, subject, new(patience(1000))); got != want {
				t.Errorf("%s on %q (text %v):\n got %s\nwant %s", r.Source, subject, r.Text, got, want)
			}
		}
	}
}

func TestDamagedCodeIsRefusedOrHarmless(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var m Matcher
	refused := 0
	for _, r := range loadRecordings(t) {
		for range 40 {
			code := slices.Clone(r.Code)
			code[rng.IntN(len(code))] = []uint32{rng.Uint32N(45), rng.Uint32N(4), MaxRepeat}[rng.IntN(3)]
			p, err := Compile(code, r.Groups, r.Text)
			if err != nil {
				refused++
				continue
			}
			results(&m, p, "abé\naab", new(patience(1)))
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	const depth = 100_000
	var code []uint32
	for i := range uint32(depth) {
		code = append(code, codeAtomicGroup, 3*(depth-i)-1)
	}
	code = append(code, slices.Repeat([]uint32{codeSuccess}, depth+1)...)
	if _, err := Compile(code, 0, true); !errors.Is(err, ErrInvalidCode) {
		t.Errorf("got %v", err)
	}
}

// nestedRepeats is the code of (?:a+)+b.
func nestedRepeats() []uint32 {
	return []uint32{
		codeRepeat, 10, 1, MaxRepeat, codeRepeatOne, 6, 1, MaxRepeat, codeLiteral, 'a', codeSuccess, codeMaxUntil,
		codeLiteral, 'b', codeSuccess,
	}
}

func TestHostCanStopExponentialBacktracking(t *testing.T) {
	p := mustCompile(t, nestedRepeats(), 0, true)
	_, err := new(Matcher).Run(p, &Input{Subject: strings.Repeat("a", 100)}, new(patience(10)))
	if !errors.Is(err, errOutOfPatience) {
		t.Errorf("got %v", err)
	}
}

func TestSearchPassesOverAFailedRunOnce(t *testing.T) {
	p := mustCompile(t, []uint32{codeRepeatOne, 6, 1, MaxRepeat, codeLiteral, 'a', codeSuccess, codeLiteral, 'b', codeSuccess}, 0, true)
	found, err := new(Matcher).Run(p, &Input{Subject: strings.Repeat("a", 1<<20) + " ab", Mode: Search}, new(patience(100)))
	if !found || err != nil {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestReusedMatcherDoesNotAllocate(t *testing.T) {
	p, m, host := mustCompile(t, nestedRepeats(), 0, true), new(Matcher), new(patience(1000))
	allocs := testing.AllocsPerRun(10, func() {
		if found, _ := m.Run(p, &Input{Subject: "aaaa aab", Mode: Search}, host); !found {
			t.Error("no match")
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
