package stress

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A stage is the state from which schedules start.
type stage struct {
	template *actor.Template
	imported []string // in order; importing them again gives the same state
	modules  []string // all that those ran, sorted
	path     []string // sys.path
}

func (st *stage) has(module string) bool {
	_, found := slices.BinarySearch(st.modules, module)
	return found
}

// A setting is a stage in the making.
type setting struct {
	wanted     []string
	takesTests bool // wanted may run code that is under test

	stage
	culprit string // the import that was in hand when the making failed
	refusal error  // why the result could not be frozen
}

//go:embed stubs.py
var stubsSource string

// setUp does what comes before any import of the program's.
func (r *run) setUp(t *object.Thread) error {
	for _, dir := range r.program.site {
		if _, err := t.CallImported("site", t.InternText("addsitedir"), t.FSDecode(dir)); err != nil {
			return err
		}
	}
	if len(r.program.config.Stubs) == 0 {
		return nil
	}
	globals, source := t.NewDict(), t.Text(stubsSource)
	t.Hold(globals.Value(), source)
	globals.SetStr(t, t.InternText("__builtins__"), t.Interp.Builtins.Value())
	code, err := frontend.Compile(t, source, frontend.Options(t, "<stub>", syntax.ModeExec))
	if err == nil {
		_, err = vm.Exec(t, code, globals, object.Null, nil)
	}
	for _, name := range r.program.config.Stubs {
		if err == nil {
			_, err = t.Call(globals.GetStr(t.InternText("stand_in_for")), t.Text(name))
		}
	}
	return err
}

// makeStage is the job of a trial that has a setting.
func (r *run) makeStage(t *object.Thread) error {
	s := r.setting
	r.threads[t.Sched] = &threadState{name: "main"}
	if err := r.setUp(t); err != nil {
		return fmt.Errorf("setting up the path: %s", err.Error())
	}
	checked := len(r.graph.modules)
	for _, name := range s.wanted {
		if !t.Interp.Modules.GetStr(t.InternText(name)).IsNull() {
			continue
		}
		s.culprit = name
		descriptors, written := len(t.Interp.Host.Descriptors.Numbers()), r.scratch.Used()
		if _, err := t.Import(name); err != nil || len(t.Interp.Threads) > 1 || r.scratch.Used() != written ||
			len(t.Interp.Host.Descriptors.Numbers()) > descriptors ||
			!s.takesTests && slices.ContainsFunc(r.graph.modules[checked:], r.program.isTested) {
			return nil
		}
		for _, m := range r.graph.modules[checked:] {
			s.modules = append(s.modules, m.name)
		}
		s.imported, s.culprit, checked = append(s.imported, name), "", len(r.graph.modules)
	}
	slices.Sort(s.modules)
	s.path = stringsIn(t, t.Interp.Sys.Get(t.InternText("path")))
	s.template, s.refusal = actor.Freeze(t)
	return nil
}

func (p *program) trySetting(ctx context.Context, wanted []string, takesTests bool) (*setting, error) {
	s := &setting{wanted: wanted, takesTests: takesTests}
	_, err := p.try(ctx, trial{setting: s, isRecorded: true}.following(nil))
	return s, err
}

// exactStage returns the stage that some imports give.
func (p *program) exactStage(ctx context.Context, imports []string) (*stage, error) {
	switch s, err := p.trySetting(ctx, imports, true); {
	case err != nil:
		return nil, err
	case s.culprit != "":
		return nil, fmt.Errorf("%w: %s cannot be preloaded", errNoStage, s.culprit)
	case s.template == nil:
		return nil, fmt.Errorf("%w: %w", errNoStage, errors.Join(s.refusal, errUnfinished))
	default:
		return &s.stage, nil
	}
}

var (
	errNoStage    = errors.New("no template to start from")
	errUnfinished = errors.New("a .pth file or a preloaded module left something that cannot be copied")
)

// maxSettings bounds the attempts at a stage.
const maxSettings = 24

// bestStage returns a stage with as many of the candidates as can be copied, or nil. It leaves out
// one that runs code under test, fails, starts a thread, or keeps something that a copy cannot have.
func (p *program) bestStage(ctx context.Context, g *graph, candidates []string) (*stage, error) {
	good, bad := 0, len(candidates)+1 // the longest prefix that is known to freeze, and the shortest that does not
	for range maxSettings {
		length := len(candidates)
		if bad <= length {
			length = (good + bad) / 2
		}
		s, err := p.trySetting(ctx, candidates[:length], false)
		switch {
		case err != nil:
			return nil, err
		case s.template != nil && length == len(candidates):
			return &s.stage, nil
		case s.template != nil:
			s.template.Close()
			good = length
		case s.culprit == "":
			bad = length
		}
		if s.culprit == "" && bad == good+1 {
			s.culprit = candidates[good]
		}
		if s.culprit != "" {
			candidates = slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return g.reach(name, "")[s.culprit] })
			good, bad = 0, len(candidates)+1
		}
	}
	return nil, nil
}

// preloadable returns the modules of a graph that are not under test, and need none that is.
func (p *program) preloadable(g *graph) (names []string) {
	needers := map[string][]string{}
	var pending []string
	for _, m := range g.modules {
		for _, needed := range append(slices.Clip(m.imports), parentOf(m.name)) {
			needers[needed] = append(needers[needed], m.name)
		}
		if p.isTested(m) {
			pending = append(pending, m.name)
		}
	}
	isTainted := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if name := pending[0]; !isTainted[name] {
			isTainted[name], pending = true, append(pending, needers[name]...)
		}
	}
	for _, m := range g.modules {
		// What a script imports once it has threads is what it races. A namespace package comes with its modules.
		if m.isLoaded && !isTainted[m.name] && m.file != "" && (p.script == "" || m.isEarly) {
			names = append(names, m.name)
		}
	}
	return names
}
