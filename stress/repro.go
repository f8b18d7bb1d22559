package stress

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/subpy/subpy/importlock"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/tools/schedule"
)

// A turn is a stretch in which one thread runs. It ends at a gate, or else when the thread waits or ends.
type turn struct {
	thread uint64
	name   string
	gate   *gate
	waits  bool
}

// A gate is a point that a trace function can recognise in CPython, whose bytecode is the same.
type gate struct {
	event  string // "before" or "after" an instruction, or a step of the import system
	module string

	at       Location
	qualName string
	distance int // in bytes, from the line's first instruction

	nth int // counts the thread's arrivals
}

// noteGate keeps what is needed to describe the step that a thread has come to.
func (r *run) noteGate(p *schedule.Point, state *threadState) {
	s := state.last.spot
	if s.file != "" {
		s.module = ""
	}
	if state.arrivals == nil {
		state.arrivals = map[spot]int{}
	}
	state.arrivals[s]++
	state.arrival = visit{s, state.arrivals[s]}
}

// A phase is the last thing that the import system did for a thread. It stands for the finer steps that follow, while the thread is at one place.
type phase struct {
	gate
	place [2]int
}

func placeOf(t *object.Thread) [2]int {
	if f := vm.PeekFrame(t, 0); f != nil {
		return [2]int{vm.Depth(t), f.Offset()}
	}
	return [2]int{}
}

func (state *threadState) notePhase(t *object.Thread, what string, on any) {
	next := gate{event: what, module: moduleName(on), nth: 1}
	lock, isModuleLock := on.(*importlock.ModuleLock)
	switch {
	case what == "import":
		next.event = "acquire module lock"
		next.nth += state.arrivals[spot{what: next.event, module: next.module}]
	case what == "acquired" && isModuleLock:
		next.event, next.module = "find module", lock.Name()
	case what == "released" && isModuleLock:
		next.event, next.module = "released module lock", lock.Name()
		next.nth = state.arrivals[spot{what: "release module lock", module: next.module}]
	case what != "run module" && what != "finish module":
		return
	}
	state.phase = phase{next, placeOf(t)}
}

// gateOf returns where a thread that is being pre-empted is.
func (r *run) gateOf(t *schedule.Thread, state *threadState) *gate {
	step := state.arrival
	f := vm.PeekFrame(python(t.Thread), 0)
	switch step.what {
	case "acquire module lock", "release module lock", "list module", "run module", "finish module":
		return &gate{event: step.what, module: step.module, nth: step.nth}
	case "bind submodule":
		return &gate{event: step.what, module: state.phase.module, nth: 1}
	case "blocking", "acquire import lock", "release import lock":
		if state.phase.place == placeOf(python(t.Thread)) && state.phase.event != "" {
			return new(state.phase.gate)
		}
	}
	if f == nil {
		return nil
	}
	line, distance := f.Position()
	if line == 0 && state.within() != "" { // the start of a body has no line
		return &gate{event: "run module", module: state.within(), nth: 1}
	}
	g := &gate{event: "before", at: r.locate(f.Code(), line), qualName: f.Code().QualName().Text(), distance: distance, nth: step.nth}
	if strings.HasPrefix(step.what, "after ") {
		g.event = "after"
	}
	return g
}

func (r *run) noteTurn(t *schedule.Thread, state *threadState, end string) {
	if r.failure != nil {
		return
	}
	if last := len(r.turns) - 1; last >= 0 && r.turns[last].thread == t.ID() && r.turns[last].waits { // nobody ran meanwhile
		r.turns = r.turns[:last]
	}
	next := turn{thread: t.ID(), name: state.name, waits: end == schedule.Waiting}
	if end == schedule.Preempted {
		next.gate = r.gateOf(t, state)
	}
	r.turns = append(r.turns, next)
}

// A staging is what a script needs in order to force a finding.
type staging struct {
	path, site, preload, stubs, entries []string
	script                              string
	isSerial                            bool
	turns                               []turn
}

func (p *program) stagingOf(o *outcome) *staging {
	s := &staging{path: p.path, site: p.site, stubs: p.config.Stubs, entries: o.entries, script: p.script, isSerial: o.isSerial, turns: o.turns}
	if o.stage != nil {
		s.preload = o.stage.imported
	}
	if o.isSerial && len(o.entries) > 0 { // one thread imports them all
		s.turns = nil
	}
	return s
}

//go:embed repro.py
var reproSource string

// Repro returns a Python script that forces the finding's order of threads on CPython 3.14, and needs nothing from subpy.
// The script prints the failure and exits with 1, or with 0 if there was none. A finding that was read from JSON has none.
func (f Finding) Repro() (string, error) {
	s := f.staging
	if s == nil {
		return "", errors.New("the finding has no trace to make a script from: replay its schedule")
	}
	var text strings.Builder
	quote := func(s string) string { return strconv.QuoteToASCII(strings.ToValidUTF8(s, "\uFFFD")) } // Python reads these alike
	list := func(name string, items []string) {
		quoted := slices.Clone(items)
		for i, item := range items {
			quoted[i] = "\n    " + quote(item) + ","
		}
		if len(items) > 0 {
			quoted = append(quoted, "\n")
		}
		fmt.Fprintf(&text, "%s: list[str] = [%s]\n", name, strings.Join(quoted, ""))
	}
	fmt.Fprintf(&text, "EXPECTED = %s\nSCRIPT = %s\n", quote(string(f.Kind)+": "+f.Message), quote(s.script))
	fmt.Fprintf(&text, "IN_TURN = %s\n", map[bool]string{true: "True", false: "False"}[s.isSerial])
	list("PATH", s.path)
	list("SITE_PACKAGES", s.site)
	list("PRELOAD", s.preload)
	list("MODULES", s.entries)
	list("STUBS", s.stubs)
	if len(s.stubs) == 0 {
		text.WriteString("STUB_SOURCE = \"\"\n")
	} else {
		fmt.Fprintf(&text, "STUB_SOURCE = %s\n", quote(stubsSource))
	}
	text.WriteString("TURNS: list[Turn] = [\n")
	for _, t := range s.turns {
		until := `"ends"`
		switch g := t.gate; {
		case t.waits:
			until = `"waits"`
		case g != nil && g.module != "":
			until = fmt.Sprintf("ImportStep(%s, %s, nth=%d)", quote(g.event), quote(g.module), g.nth)
		case g != nil:
			until = fmt.Sprintf("Instruction(%s, %s, %s, %d, %s, distance=%d, nth=%d)",
				quote(g.event), quote(shortName(g.at)), quote(g.qualName), g.at.Line, quote(g.at.Source), g.distance, g.nth)
		}
		fmt.Fprintf(&text, "    (%d, %s, %s),\n", t.thread, quote(t.name), until)
	}
	text.WriteString("]\n")
	head, rest, _ := strings.Cut(reproSource, "# The finding\n")
	_, tail, _ := strings.Cut(rest, "# The end of the finding\n")
	return head + text.String() + tail, nil
}
