package stress

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A shape is a way in which one thread's write spoils another's work. The later ones are the more telling.
type shape int

const (
	changed      shape = iota // the thread that raised read it
	setTooEarly               // another read it while the writer had yet to finish
	checkThenSet              // it came between another's check and that one's act
	editedPath
	rolledBack
	iterated
)

// A clue is a write that may be behind a failure.
type clue struct {
	shape
	*history
	write, victim touch
	isOnTraceback bool // the victim is
}

// weight lets a place on the traceback outweigh one step among the first shapes.
func (c clue) weight() int {
	switch {
	case c.shape >= editedPath:
		return 4 * int(c.shape)
	case c.isOnTraceback:
		return 2*int(c.shape) + 3
	}
	return 2 * int(c.shape)
}

// pauseOf returns the last time that a thread stopped running before a turn, or nil.
func (rec *recording) pauseOf(thread *threadState, before int) *pause {
	for i := len(rec.pauses) - 1; i >= 0; i-- {
		if p := &rec.pauses[i]; p.thread == thread && p.turn < before {
			return p
		}
	}
	return nil
}

// isUnfinished reports whether the function that made a touch was still running during a later turn of another thread.
func (rec *recording) isUnfinished(made touch, turn int) bool {
	p := rec.pauseOf(made.thread, turn)
	return p != nil && p.turn >= made.turn && slices.Contains(p.codes, made.code)
}

// cluesIn finds those in the history of one variable.
func (rec *recording) cluesIn(h *history, raiser *threadState, exc *object.Exception) (clues []clue) {
	isIteration := strings.Contains(exc.Error(), "during iteration")
	for i, write := range h.touches {
		if !write.writes || h.lock != nil {
			continue
		}
		add := func(s shape, victim touch) {
			clues = append(clues, clue{shape: s, history: h, write: write, victim: victim})
		}
		isByUser, isByOther := write.imported == "", write.thread != raiser
		switch {
		case isByUser && isByOther && h.owner == rec.modules && write.removes && !isIteration:
			add(rolledBack, write)
		case isByUser && isByOther && h.label == "sys.path" && (object.Matches(exc, object.ImportError) || object.Matches(exc, object.ValueError)):
			add(editedPath, write)
		}
		for _, check := range h.touches[:i] {
			switch {
			case check.thread == write.thread || check.writes || check.imported != "":
			case isIteration && check.thread == raiser && h.name == "":
				add(iterated, check)
			case isByUser && rec.isUnfinished(check, write.turn) && slices.ContainsFunc(h.touches[i+1:], func(act touch) bool {
				return act.thread == check.thread && (act.writes || act.thread == raiser)
			}):
				add(checkThenSet, check)
			}
		}
		for _, read := range h.touches[i+1:] {
			switch {
			case !isByUser || read.thread == write.thread || read.writes || read.imported != "":
			case rec.isUnfinished(write, read.turn):
				add(setTooEarly, read)
			case read.thread == raiser:
				add(changed, read)
			}
		}
	}
	return clues
}

// bestClue returns nil if there is none.
func (rec *recording) bestClue(raiser *threadState, exc *object.Exception) *clue {
	var traceback []*vm.Code
	for tb := vm.TracebackOf(exc); tb != nil; tb = tb.Next {
		traceback = append(traceback, tb.Frame.Code())
	}
	var best *clue
	for _, h := range rec.ordered {
		for _, c := range rec.cluesIn(h, raiser, exc) {
			c.isOnTraceback = c.victim.thread == raiser && slices.Contains(traceback, c.victim.code)
			if best == nil || cmp.Or(c.weight()-best.weight(), c.victim.order-best.victim.order, c.write.order-best.write.order) > 0 {
				best = &c
			}
		}
	}
	return best
}

func (r *run) whereIs(made touch) Location {
	if made.code == nil {
		return Location{}
	}
	return r.locate(made.code, made.code.LineAt(made.offset))
}

// explain adds the other side to the failure of a traced run.
func (r *run) explain(t *object.Thread, f *failure, raiser *threadState, exc *object.Exception) {
	c := r.recording.bestClue(raiser, exc)
	if f.kind == Partial && (c == nil || c.shape != rolledBack) {
		f.change = r.unfinishedBody(t, f.partial, raiser)
		return
	}
	if c == nil {
		return
	}
	label, at := cmp.Or(c.label, "a shared "+c.owner.TypeName()), r.whereIs(c.write)
	f.isRace = c.shape > changed
	f.change = &Change{Thread: c.write.thread.name, Did: "sets " + label, At: at}
	switch {
	case c.write.imported != "":
		f.change.Did = fmt.Sprintf("adds '%s' to sys.modules", c.write.imported)
	case c.write.removes:
		f.change.Did = "removes from " + label
	case c.name == "":
		f.change.Did = "changes " + label
	}
	if c.label != "" && (c.shape != changed || c.isOnTraceback) {
		f.cause = "threads share " + label + " without a lock"
	}
	switch c.shape {
	case setTooEarly:
		f.fix = fmt.Sprintf(fixSetTooEarly, label)
	case checkThenSet:
		f.change.Did += fmt.Sprintf(", after [%s] has checked it at %s", c.victim.thread.name, position(r.whereIs(c.victim)))
		f.fix = fmt.Sprintf(fixCheckThenSet, label)
	case editedPath:
		f.cause, f.fix = "sys.path is edited in "+routine(at), fixEditedPath
	case rolledBack:
		f.cause, f.fix = "sys.modules is rolled back in "+routine(at), fixRolledBack
	case iterated:
		f.cause, f.fix = label+" is iterated in "+routine(r.whereIs(c.victim)), fmt.Sprintf(fixIteration, label)
	}
}

// unfinishedBody returns how far another thread had got with the body of a module, or nil.
func (r *run) unfinishedBody(t *object.Thread, module string, raiser *threadState) *Change {
	lock := fmt.Sprintf("the lock of module '%s'", module)
	taken := slices.IndexFunc(r.trace, func(e Event) bool { return e.Action == Acquired && e.Object == lock })
	file := fileOf(t, module)
	if taken < 0 || r.trace[taken].Thread == raiser.name {
		return nil
	}
	change := &Change{Thread: r.trace[taken].Thread, Did: fmt.Sprintf("has put '%s' in sys.modules, and has yet to run its first line", module)}
	if filepath.IsAbs(file) {
		change.At = r.locateLine(file, 1, "<module>")
	}
	for _, p := range slices.Backward(r.recording.pauses) {
		if i := slices.IndexFunc(p.stack, func(at Location) bool { return at.File == file && at.Function == "<module>" }); i >= 0 && p.thread.name == change.Thread {
			change.Did, change.At = fmt.Sprintf("has run the body of '%s' only this far", module), p.stack[i]
			break
		}
	}
	return change
}

// The hints that Python adds when it raises name the module, whose body may have ended since.
var partialHint = regexp.MustCompile(`(?:partially initialized module|cannot access submodule '[^']*' of module) '([^']*)'`)

// partialModule returns the half-initialised module that an exception is about, or "". It was raised in a frame, which may be nil.
func partialModule(t *object.Thread, exc *object.Exception, in *vm.Frame) (name string) {
	stemsFrom(exc, func(e *object.Exception) bool {
		if match := partialHint.FindStringSubmatch(e.Error()); match != nil {
			name = match[1]
		}
		return name != ""
	})
	if name != "" || in == nil || exc.Type() != object.NameError {
		return name
	}
	if isInitializing, _ := t.IsInitializing(in.Globals().GetStr(t.InternText("__spec__"))); isInitializing {
		return moduleName(in.Globals().GetStr(t.InternText("__name__")).Or(object.None))
	}
	return ""
}
