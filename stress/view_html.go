package stress

import (
	_ "embed" // for the template
	"html/template"
	"io"
	"slices"

	"github.com/subpy/subpy/internal/algo/termtext"
)

//go:embed view.html
var pageTemplate string

// WriteHTML writes a page that shows each finding as a timeline, with one lane for each thread.
// The page has no script, and loads nothing.
func (v View) WriteHTML(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"visible": termtext.Escape, "deed": deed, "rarity": rarity, "calls": shownCalls, "timeline": newTimeline,
		"facts": v.facts, "place": v.place, "command": v.command, "verdict": v.verdict, "effort": v.effort,
		"remarks": v.remarks, "instance": v.instance, "isBrief": v.isLikeEarlier,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, v)
}

// A timeline is a table with a column for each thread, and a row for each stretch in which one thread ran.
type timeline struct {
	Threads []string
	Rows    [][]stretch
	// Omitted counts the earlier rows that are left out.
	Omitted int
}

// A stretch is what one thread did during a row.
type stretch struct {
	// State is "running", "waiting" or "paused", or empty for a thread that has not started or has ended.
	State string
	// The events of a running thread. The middle of a long run is folded away, and the start of that is only counted.
	Head, Folded, Tail []Event
	Omitted            int
}

func newTimeline(trace []Event) timeline {
	var t timeline
	for _, e := range trace {
		if !slices.Contains(t.Threads, e.Thread) {
			t.Threads = append(t.Threads, e.Thread)
		}
	}
	idle := make([]stretch, len(t.Threads))
	for len(trace) > 0 {
		n := 1
		for n < len(trace) && trace[n].Thread == trace[0].Thread {
			n++
		}
		row, lane := slices.Clone(idle), slices.Index(t.Threads, trace[0].Thread)
		row[lane], idle[lane].State = runningStretch(trace[:n]), stateAfter(trace[n-1].Action)
		t.Rows, trace = append(t.Rows, row), trace[n:]
	}
	const mostRows = 24
	t.Omitted = max(len(t.Rows)-mostRows, 0)
	t.Rows = t.Rows[t.Omitted:]
	return t
}

func runningStretch(events []Event) stretch {
	const head, tail, fewestFolded, mostFolded = 3, 6, 4, 20
	if end := len(events) - tail; end-head >= fewestFolded {
		start := max(head, end-mostFolded)
		return stretch{"running", events[:head], events[start:end], events[end:], start - head}
	}
	return stretch{State: "running", Head: events}
}

func stateAfter(last Action) string {
	switch last {
	case Waited:
		return "waiting"
	case Exited, Raised:
		return ""
	default:
		return "paused"
	}
}
