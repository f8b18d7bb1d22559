package stress

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/subpy/subpy/internal/algo/termtext"
)

// A View presents a report to a person, as text or as HTML.
type View struct {
	Report *Report
	// Subject names what was explored.
	Subject string
	// Dir, if set, is a folder whose files are shown by their relative names.
	Dir string
	// Commands may hold, for each finding in turn, a command line that replays it.
	Commands []string
}

// String describes the findings and sums up the search. It is safe to print on a terminal.
func (r *Report) String() string { return View{Report: r}.String() }

// String says who held what and waited for whom, how that came about, and the usual fix.
// It is safe to print on a terminal.
func (f Finding) String() string {
	var text lines
	View{}.writeFinding(&text, f)
	return text.String()
}

// String describes the findings and sums up the search. It is safe to print on a terminal.
func (v View) String() string {
	var text lines
	for i, f := range v.Report.Findings {
		v.writeFinding(&text, f)
		if command := v.command(i); command != "" {
			text.add("  Replay: %s", command)
		}
		text.add("")
	}
	for _, note := range v.Report.Notes {
		text.add("Note: %s", note)
	}
	text.add("%s %s", v.verdict(), v.effort())
	return text.String()
}

// lines is text in which nothing that a program supplied can move the cursor or start a line.
type lines struct{ strings.Builder }

func (l *lines) add(format string, args ...any) {
	l.WriteString(termtext.Escape(fmt.Sprintf(format, args...)) + "\n")
}

// wrap adds a paragraph whose later lines are indented.
func (l *lines) wrap(lead, paragraph string) {
	const width = 100
	line := lead
	for word := range strings.FieldsSeq(paragraph) {
		if len(line) > len(lead) && len(line)+1+len(word) > width {
			l.add("%s", line)
			line = strings.Repeat(" ", len(lead))
		}
		line += " " + word
	}
	l.add("%s", line)
}

func (v View) writeFinding(text *lines, f Finding) {
	text.add("%s: %s", f.Kind, f.Message)
	for _, t := range f.Threads {
		text.add("  [%s]", t.Name)
		for _, fact := range v.facts(t) {
			text.add("    %s %s", fact.Verb, fact.Rest)
		}
		for _, call := range shownCalls(t) {
			text.add("      %s", strings.TrimSuffix(v.place(call)+": "+call.Source, ": "))
		}
	}
	if turns := turningPoints(f.Trace); len(turns) > 0 && f.Kind != Serial {
		text.add("  Order (%s):", rarity(f))
		for _, e := range turns {
			text.add("    [%s] %s%s", e.Thread, deed(e), v.at(e.At))
		}
	}
	if f.Fix != "" {
		text.wrap("  Fix:", f.Fix)
	}
}

// A fact is a sentence about a thread, without its subject.
type fact struct{ Verb, Rest string }

func (v View) facts(t Thread) (all []fact) {
	for _, lock := range t.Holds {
		all = append(all, fact{"holds", lock.Name + v.at(lock.At)})
	}
	if lock := t.Waits; lock != nil {
		rest := lock.Name + v.at(lock.At)
		if lock.Holder != "" {
			rest += ", held by [" + lock.Holder + "]"
		}
		all = append(all, fact{"waits for", rest})
	}
	if t.Raised != "" {
		all = append(all, fact{"raises", t.Raised})
	}
	return all
}

// shownCalls is a thread's stack without the import machinery, and cut to its innermost calls.
func shownCalls(t Thread) (calls []Location) {
	const most = 12
	for _, call := range t.Stack {
		if call == t.At || !strings.HasPrefix(call.File, "<frozen importlib") && !strings.HasSuffix(call.File, "/importlib/__init__.py") {
			calls = append(calls, call)
		}
	}
	return calls[max(0, len(calls)-most):]
}

// turningPoints picks the last events that explain why another thread ran, and those that ended one badly.
func turningPoints(trace []Event) (turns []Event) {
	const most = 12
	for _, e := range trace {
		if e.Action == Preempted || e.Action == Waited || e.Action == Raised {
			turns = append(turns, e)
		}
	}
	return turns[max(0, len(turns)-most):]
}

// deed says what the thread of an event does.
func deed(e Event) string {
	switch e.Action {
	case Started:
		return "starts"
	case Preempted:
		return "is pre-empted"
	case Waited:
		return "waits for " + e.Object
	case Resumed:
		return "resumes"
	case Acquired:
		return "takes " + e.Object
	case Released:
		return "releases " + e.Object
	case Began:
		return "begins the body of " + e.Object
	case Finished:
		return "ends the body of " + e.Object
	case Raised:
		return "raises " + e.Object
	case Exited:
		return "ends"
	}
	return strings.TrimSpace(string(e.Action) + " " + e.Object)
}

// place returns "file:line", or nothing for the zero Location.
func (v View) place(l Location) string {
	if l.File == "" {
		return ""
	}
	if name, err := filepath.Rel(v.Dir, l.File); err == nil && v.Dir != "" && filepath.IsLocal(name) {
		l.File = name
	}
	return l.File + ":" + strconv.Itoa(l.Line)
}

func (v View) at(l Location) string {
	if l.File == "" {
		return ""
	}
	return " at " + v.place(l)
}

func (v View) command(finding int) string {
	if finding < len(v.Commands) {
		return v.Commands[finding]
	}
	return ""
}

func rarity(f Finding) string {
	return counted(f.Preemptions, "pre-emption") + ", seen in " + counted(f.Count, "schedule")
}

func (v View) verdict() string {
	if len(v.Report.Findings) == 0 {
		return "No findings."
	}
	return counted(len(v.Report.Findings), "finding") + "."
}

func (v View) effort() string {
	r := v.Report
	text := fmt.Sprintf("Ran %s in %v", counted(r.Schedules, "schedule"), r.Elapsed.Round(time.Millisecond))
	if r.Strategy != "" {
		text += fmt.Sprintf(" (%s, seed %d)", r.Strategy, r.Seed)
	}
	if r.Abandoned > 0 {
		text += fmt.Sprintf("; %d gave no verdict", r.Abandoned)
	}
	if r.Exhausted {
		text += "; there are no others within the bound"
	}
	return text + "."
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
