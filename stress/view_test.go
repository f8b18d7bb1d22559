package stress

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
)

func sampleView() View {
	inA, inB := Location{File: "/app/a.py", Line: 3, Source: "import b"}, Location{File: "/lib/b.py", Line: 7, Source: "import a"}
	finding := Finding{
		Kind: Deadlock, Message: "a and b wait for each other", Fix: "Break the cycle.", Count: 12, Preemptions: 1,
		Threads: []Thread{{
			Name:  "import a",
			Holds: []Lock{{Name: "the lock of module 'a'"}},
			Waits: &Lock{Name: "the lock of module 'b'", Holder: "import b", At: inA},
			Stack: []Location{{File: "<frozen importlib._bootstrap>", Line: 1}, inA},
		}},
		Trace: []Event{
			{Thread: "import a", Action: Started},
			{Thread: "import a", Action: Preempted, At: inA},
			{Thread: "import b", Action: Waited, Object: "the lock of module 'a'", At: inB},
			{Thread: "import a", Action: Exited},
			{Thread: "import b", Action: Resumed},
		},
	}
	report := &Report{Findings: []Finding{finding}, Schedules: 100, Strategy: PCT, Seed: 4}
	return View{Report: report, Dir: "/app", Commands: []string{"again"}}
}

func TestTextSaysWhoHeldWhatAndWaitedForWhom(t *testing.T) {
	const want = `deadlock: a and b wait for each other
  [import a]
    holds the lock of module 'a'
    waits for the lock of module 'b' at a.py:3, held by [import b]
      a.py:3: import b
  Order (1 pre-emption, seen in 12 schedules):
    [import a] is pre-empted at a.py:3
    [import b] waits for the lock of module 'a' at /lib/b.py:7
  Fix: Break the cycle.
  Replay: again

Covered: 0 steps at which another thread could run.
1 finding. Ran 100 schedules in 0s (pct, seed 4).
`
	if got := sampleView().String(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestRecursionIsFolded(t *testing.T) {
	a, b, c := Location{File: "a.py", Line: 1}, Location{File: "b.py", Line: 2}, Location{File: "c.py", Line: 3}
	got := Finding{Threads: []Thread{{Stack: slices.Concat([]Location{c}, slices.Repeat([]Location{a, b}, 50), []Location{c, c})}}}.String()
	if want := "      c.py:3\n      a.py:1\n      b.py:2\n      (the last 2 lines again, 49 times)\n      c.py:3\n      (the last 1 line again, 1 time)\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestSARIFPointsAtTheProjectsLine(t *testing.T) {
	view := sampleView()
	f := &view.Report.Findings[0]
	f.ID, f.Message = "abc", "see [this](1) {0}"
	f.Threads = []Thread{{At: Location{File: "/lib/b.py", Line: 7}}, {At: Location{File: "/app/my dir/a#.py", Line: 3}}}
	view.Report.Accepted = []Finding{{Kind: Error}}
	var text, compact bytes.Buffer
	if err := errors.Join(view.WriteSARIF(&text), json.Compact(&compact, text.Bytes())); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`"version":"2.1.0"`, `"partialFingerprints":{"subpyStressCause/v1":"abc"}`, `see \\[this\\](1) {{0}}`, `"uri":"file:///lib/b.py"`, `"suppressions"`,
		`"locations":[{"physicalLocation":{"artifactLocation":{"uri":"my%20dir/a%23.py"},"region":{"startLine":3}}}]`,
	} {
		if !strings.Contains(compact.String(), want) {
			t.Errorf("no %s in %s", want, &text)
		}
	}
}

func TestAProgramsTextStaysText(t *testing.T) {
	const text = "\"><img src=x>\x1b[2J\u009b\u202e"
	at := Location{text, text, 1, text, text}
	lock := Lock{text, text, at}
	view := View{Subject: text, Commands: []string{text}, Report: &Report{Notes: []string{text}, Skipped: []Skip{{text, text}}, Preloaded: []string{text}, Stubbed: []string{text}, Findings: slices.Repeat([]Finding{{
		Message: text, Fix: text, ID: text, Cause: text, Change: &Change{text, text, at},
		Instances: slices.Repeat([]Instance{{Message: text, At: at, Modules: []string{text}}}, 2),
		Threads:   []Thread{{Name: text, Holds: []Lock{lock}, Waits: &lock, Raised: text, Stack: []Location{at}}},
		Trace:     []Event{{Thread: text, Action: Raised, Object: text, At: at}},
	}}, 2)}}
	var page strings.Builder
	if err := view.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	for _, shown := range []string{page.String(), view.String(), view.Report.Findings[0].String()} {
		if strings.ContainsAny(shown, "\x1b\u009b\u202e") || !strings.Contains(shown, `\x1b[2J\u009b\u202e`) {
			t.Errorf("control characters are not spelled out in %q", shown)
		}
	}
	for _, markup := range []string{"<img", "<script", "<link", "url(", "://"} {
		if strings.Contains(page.String(), markup) {
			t.Errorf("the page has %q", markup)
		}
	}
}

func TestTimelineShowsEachThreadsState(t *testing.T) {
	var rows []string
	for _, row := range newTimeline(sampleView().Report.Findings[0].Trace).Rows {
		rows = append(rows, row[0].State+"|"+row[1].State)
	}
	if want := []string{"running|", "paused|running", "running|waiting", "|running"}; !slices.Equal(rows, want) {
		t.Errorf("got %q, want %q", rows, want)
	}
}

func TestLongStretchIsFoldedAndItsEventsAreCounted(t *testing.T) {
	var events []Event
	for step := range 100 {
		events = append(events, Event{Step: step})
		s := runningStretch(events)
		omitted := events[len(s.Head):][:s.Omitted]
		if !slices.Equal(slices.Concat(s.Head, omitted, s.Folded, s.Tail), events) || len(s.Head)+len(s.Tail) > 12 || len(s.Folded) > 20 {
			t.Fatalf("%d events became %+v", len(events), s)
		}
	}
}
