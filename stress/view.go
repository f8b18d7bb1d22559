package stress

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/subpy/subpy/internal/algo/termtext"
)

// A View presents a report, as text, HTML or SARIF.
type View struct {
	Report *Report
	// Subject names what was explored.
	Subject string
	// Dir, if set, is the project's folder. SARIF names files from there, and so does the rest if they are on no entry of sys.path.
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
	View{}.writeFinding(&text, f, false)
	return text.String()
}

// String describes the findings and sums up the search. It is safe to print on a terminal.
func (v View) String() string {
	var text lines
	for i, f := range v.Report.Findings {
		v.writeFinding(&text, f, v.isLikeEarlier(i))
		if command := v.command(i); command != "" {
			text.add("  Replay: %s", command)
		}
		text.add("")
	}
	for _, r := range v.remarks() {
		text.wrap(r.Title+":", r.Text)
		for _, item := range r.Items {
			text.add("  %s", item)
		}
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

// isLikeEarlier reports whether two findings before one have shown the same shape, so that it can be brief.
func (v View) isLikeEarlier(finding int) bool {
	f, alike := v.Report.Findings[finding], 0
	for _, earlier := range v.Report.Findings[:finding] {
		if f.Kind == Deadlock && earlier.Kind == f.Kind && earlier.Fix == f.Fix {
			alike++
		}
	}
	return alike >= 2 && f.Fix == fixPackageCycle
}

func (v View) writeFinding(text *lines, f Finding, isBrief bool) {
	if text.add("%s: %s", f.Kind, f.Message); f.Cause != "" {
		text.add("  Cause: %s (id %s)", f.Cause, f.ID)
	}
	if isBrief {
		return
	}
	for _, t := range f.Threads {
		text.add("  [%s]", t.Name)
		for _, fact := range v.facts(t) {
			text.add("    %s %s", fact.Verb, fact.Rest)
		}
		for _, call := range shownCalls(t) {
			if text.add("      %s", strings.TrimSuffix(v.place(call.Location)+": "+call.Source, ": ")); call.Repeats != "" {
				text.add("      (%s)", call.Repeats)
			}
		}
	}
	if c := f.Change; c != nil {
		if text.add("  Other side: [%s] %s", c.Thread, c.Did); c.At.File != "" {
			text.add("      %s: %s", v.place(c.At), c.At.Source)
		}
	}
	if turns := turningPoints(f.Trace); len(turns) > 0 && f.Kind != Serial {
		text.add("  Order (%s):", rarity(f))
		for _, e := range turns {
			text.add("    [%s] %s%s", e.Thread, deed(e), v.at(e.At))
		}
	}
	if len(f.Instances) > 1 {
		const most = 5
		text.add("  Instances:")
		for _, i := range f.Instances[:min(len(f.Instances), most)] {
			text.add("    %s", v.instance(i))
		}
		if len(f.Instances) > most {
			text.add("    and %d more", len(f.Instances)-most)
		}
	}
	if f.Fix != "" {
		text.wrap("  Fix:", f.Fix)
	}
}

func (v View) instance(i Instance) string {
	text := i.Message + v.at(i.At)
	if len(i.Modules) > 0 {
		text = strings.Join(i.Modules, " with ") + ": " + text
	}
	return text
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

// A call is a line of a stack.
type call struct {
	Location
	Repeats string // says that it ends a stretch that comes again, or is empty
}

// shownCalls is a thread's stack without the import machinery, with recursion folded, and cut to its innermost calls.
func shownCalls(t Thread) (calls []call) {
	const most, longestCycle = 12, 4
	stack := slices.DeleteFunc(slices.Clone(t.Stack), func(at Location) bool {
		return at != t.At && (strings.HasPrefix(at.File, "<frozen importlib") || strings.HasSuffix(at.File, "/importlib/__init__.py"))
	})
	for len(stack) > 0 {
		length, times := 1, 1
		for tried := 1; tried <= longestCycle && times == 1; tried++ {
			for (times+1)*tried <= len(stack) && slices.Equal(stack[:tried], stack[times*tried:][:tried]) {
				length, times = tried, times+1
			}
		}
		for _, at := range stack[:length] {
			calls = append(calls, call{Location: at})
		}
		if times > 1 {
			calls[len(calls)-1].Repeats = fmt.Sprintf("the last %s again, %s", counted(length, "line"), counted(times-1, "time"))
		}
		stack = stack[length*times:]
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
		return strings.TrimSuffix("is pre-empted before it can "+e.Object, " before it can ")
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
	return cmp.Or(l.Name, v.relative(l.File), l.File) + ":" + strconv.Itoa(l.Line)
}

// relative returns "" for a file that is not in Dir.
func (v View) relative(file string) string {
	if name, err := filepath.Rel(v.Dir, file); err == nil && v.Dir != "" && filepath.IsLocal(name) {
		return name
	}
	return ""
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
	text := counted(len(v.Report.Findings), "finding")
	if len(v.Report.Findings) == 0 {
		text = "No findings"
	}
	if accepted := len(v.Report.Accepted); accepted > 0 {
		text += fmt.Sprintf(", besides %d in the baseline", accepted)
	}
	return text + "."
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
