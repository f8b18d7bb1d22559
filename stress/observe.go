package stress

import (
	"fmt"
	"slices"
	"strings"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/importlock"
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/tools/schedule"
)

const threadingFile = actor.LibraryDir + "/threading.py"

// A threadState is what a run knows about one of the program's threads.
type threadState struct {
	name    string
	holds   []hold
	refusal *refusal // its latest
	running []string // the modules whose bodies it is in, the outermost first

	// A recorded run keeps these.
	last visit
	gap  *gap // since then, if it has touched anything

	// A traced run counts the thread's own arrivals too.
	arrivals map[spot]int
	arrival  visit
	phase    phase
}

// within returns the module whose body the thread is running, or "".
func (s *threadState) within() string {
	if len(s.running) == 0 {
		return ""
	}
	return s.running[len(s.running)-1]
}

// A hold is a lock that a thread has. Only a traced run notes where it was taken.
type hold struct {
	lock any
	at   Location
}

// state returns nil for the main thread while it only waits for the entries.
func (r *run) state(t *ceval.Thread) *threadState {
	if r.threads[t] == nil && t.ID() > 1 {
		r.threads[t] = &threadState{name: fmt.Sprintf("thread %d", t.ID())}
	}
	return r.threads[t]
}

// observe receives the notes of the scheduler and the engine.
func (r *run) observe(t *schedule.Thread, what string, on any) {
	switch what {
	case schedule.Stuck:
		r.diagnoseStuck()
	case schedule.Stalled:
		r.diagnoseCycle()
	case schedule.TooLong:
		if !r.diagnoseCycle() {
			r.abandoned = ranTooLong
		}
	default:
		if state := r.state(t.Thread); state != nil {
			r.observeThread(t, state, what, on)
		}
	}
}

func (r *run) observeThread(t *schedule.Thread, state *threadState, what string, on any) {
	switch what {
	case "acquired":
		r.acquired(t.Thread, state, on)
	case "released":
		if i := slices.IndexFunc(state.holds, func(h hold) bool { return h.lock == on }); i >= 0 {
			state.holds = slices.Delete(state.holds, i, i+1)
			r.emitLock(t.Thread, Released, on)
		}
	case "refused":
		r.noteRefusal(t, on.(*importlock.ModuleLock))
	case "uncaught":
		r.diagnoseException(t, on.(*object.Exception))
	case "violation":
		r.diagnoseViolation(t, on.(importlib.Violation))
	case "loaded module":
		if m := r.graphed(moduleName(on)); m != nil {
			m.isLoaded = true
		}
	case "run module":
		r.beginBody(python(t.Thread), state, moduleName(on))
	case "finish module":
		state.running = state.running[:max(len(state.running)-1, 0)]
	case "import":
		if m := r.graphed(state.within()); m != nil {
			m.noteImport(moduleName(on))
		}
	case schedule.Exited:
		r.diagnoseExit(t, state)
	}
	if r.isRecorded && (what == schedule.Preempted || what == schedule.Waiting || what == schedule.Exited) {
		if r.recordPause(t, state); r.isTraced {
			r.noteTurn(t, state, what)
		}
	}
	if r.isTraced {
		state.notePhase(python(t.Thread), what, on)
		r.traceProgress(t, what, on)
	}
}

// graphed returns nil unless the run is recorded, and the module has begun.
func (r *run) graphed(name string) *module {
	if r.graph == nil {
		return nil
	}
	return r.graph.byName[name]
}

func (r *run) beginBody(t *object.Thread, state *threadState, name string) {
	state.running = append(state.running, name)
	if !r.hasBegun[name] {
		if r.hasBegun[name], r.begun = true, append(r.begun, name); !r.program.isVersion1 {
			r.sched.Progress()
		}
	}
	if !r.isRecorded {
		return
	}
	if r.graph.byName[name] == nil {
		r.graph.add(&module{name: name, file: fileOf(t, name), isEarly: !r.hasOwnThreads})
	}
	r.recordImport(t, state, name)
}

var fileName = object.SharedStr("__file__")

// fileOf returns that of a module in sys.modules, "<built-in>", or "" if it has none.
func fileOf(t *object.Thread, module string) string {
	listed, ok := object.AsModule(t.Interp.Modules.GetStr(t.NewStr(module)).Or(object.None))
	if !ok {
		return ""
	}
	if file, ok := object.AsStr(listed.Get(fileName).Or(object.None)); ok {
		return file.Text()
	}
	if listed.Definition() != nil {
		return "<built-in>"
	}
	return ""
}

func (r *run) traceProgress(t *schedule.Thread, what string, on any) {
	switch what {
	case schedule.Started:
		r.emit(t.Thread, Started, "")
	case schedule.Preempted:
		r.emit(t.Thread, Preempted, r.state(t.Thread).last.describe())
	case schedule.Resumed:
		r.emit(t.Thread, Resumed, "")
	case schedule.Waiting:
		r.emit(t.Thread, Waited, r.awaitedName(t))
	case schedule.Exited:
		r.emit(t.Thread, Exited, "")
	case "run module":
		r.emit(t.Thread, Began, moduleName(on))
	case "finish module":
		r.emit(t.Thread, Finished, moduleName(on))
	}
}

// moduleName returns the text of what a note or a step is about.
func moduleName(on any) string {
	switch on := on.(type) {
	case string:
		return on
	case *object.Str:
		return on.Text()
	case object.Value:
		if name, ok := object.AsStr(on); ok {
			return name.Text()
		}
	}
	return "?"
}

func (r *run) acquired(t *ceval.Thread, state *threadState, lock any) {
	if _, isPlain := lock.(*ceval.Lock); isPlain && isInConditionWait(t) {
		return
	}
	if _, isPlain := lock.(*ceval.Lock); isPlain {
		r.touchHere(python(t), state, variable{lock: lock}, touch{writes: true})
	}
	taken := hold{lock: lock}
	if r.isTraced {
		taken.at = r.program.usersLine(r.stack(t))
	}
	state.holds = append(state.holds, taken)
	r.emitLock(t, Acquired, lock)
}

// isInConditionWait reports whether t is in threading.Condition.wait, whose private lock is only a signal.
func isInConditionWait(t *ceval.Thread) bool {
	f := vm.PeekFrame(python(t), 0)
	return f != nil && f.Code().QualName().Text() == "Condition.wait" && f.Code().Filename.Text() == threadingFile
}

// emitLock leaves out the import lock, which every import takes several times.
func (r *run) emitLock(t *ceval.Thread, action Action, lock any) {
	if _, isImportLock := lock.(*importlock.ImportLock); r.isTraced && !isImportLock {
		r.emit(t, action, r.lockName(lock))
	}
}

func (r *run) emit(t *ceval.Thread, action Action, about string) {
	if r.isTraced && r.failure == nil {
		r.trace = append(r.trace, Event{r.sched.Steps(), r.state(t).name, action, about, r.program.usersLine(r.stack(t))})
	}
}

func (r *run) lockName(lock any) string {
	switch lock := lock.(type) {
	case *importlock.ModuleLock:
		return fmt.Sprintf("the lock of module '%s'", lock.Name())
	case *ceval.Lock:
		if r.locks[lock] == 0 {
			r.locks[lock] = len(r.locks) + 1
		}
		return fmt.Sprintf("threading lock %d", r.locks[lock])
	}
	return "the import lock"
}

type (
	owned    interface{ Owner() *ceval.Thread }
	joinable interface{ Ident() int64 }
)

// blocker returns the thread that t waits for, or nil if there is no one such.
func (r *run) blocker(t *schedule.Thread) *schedule.Thread {
	switch on := t.Wait.On.(type) {
	case owned:
		if on.Owner() != nil && !isInConditionWait(t.Thread) {
			return r.sched.Thread(on.Owner().ID())
		}
	case joinable:
		return r.sched.Thread(uint64(on.Ident()))
	}
	return nil
}

// awaitedName describes what a parked thread waits for.
func (r *run) awaitedName(t *schedule.Thread) string {
	_, isLock := t.Wait.On.(owned)
	switch other := r.blocker(t); {
	case isLock && isInConditionWait(t.Thread):
		return "a condition or event"
	case isLock:
		return r.lockName(t.Wait.On)
	case other != nil && r.state(other.Thread) != nil:
		return "the end of " + r.state(other.Thread).name
	case t.Wait.What == "join":
		return "the end of the main thread"
	case t.Wait.What == "sleep":
		return "time to pass"
	case t.WaitsOutside():
		return "the outside world"
	}
	return "a " + t.Wait.What
}

// describe returns the present state of a thread.
func (r *run) describe(t *schedule.Thread) Thread {
	state := r.state(t.Thread)
	d := Thread{Name: state.name, Stack: r.stack(t.Thread)}
	d.At = r.program.usersLine(d.Stack)
	for _, h := range state.holds {
		d.Holds = append(d.Holds, Lock{r.lockName(h.lock), d.Name, h.at})
	}
	if t.IsParked() {
		d.Waits = &Lock{Name: r.awaitedName(t), At: d.At}
		if other := r.blocker(t); other != nil && r.state(other.Thread) != nil {
			d.Waits.Holder = r.state(other.Thread).name
		}
	}
	return d
}

func python(t *ceval.Thread) *object.Thread { return t.Handler().(*object.Thread) }

func (r *run) stack(t *ceval.Thread) (calls []Location) {
	for f := vm.PeekFrame(python(t), 0); f != nil; f = vm.PeekFrame(python(t), len(calls)) {
		calls = append(calls, r.locate(f.Code(), f.Line()))
	}
	slices.Reverse(calls)
	return calls
}

func (r *run) locate(code *vm.Code, line int) Location {
	if line == 0 { // a body that is about to begin
		line = 1
	}
	return r.locateLine(code.Filename.Text(), max(line, 0), code.Name().Text())
}

func (r *run) locateLine(file string, line int, function string) Location {
	at := Location{File: file, Line: line, Function: function}
	if _, at.Name = r.program.split(at.File); r.isTraced {
		at.Source = r.program.line(at.File, at.Line)
	}
	return at
}

// usersLine returns the innermost call in the code under test. If there is none,
// the best call is the innermost that is not part of the machinery of threads and imports.
func (p *program) usersLine(stack []Location) Location {
	var best Location
	bestRank := 0
	for _, at := range stack {
		rank := 2
		switch {
		case at.File == threadingFile || strings.HasPrefix(at.File, actor.LibraryDir+"/importlib/") || strings.HasPrefix(at.File, "<"):
			rank = 0
		case !p.isTestedFile(at.File):
			rank = 1
		}
		if rank >= bestRank {
			best, bestRank = at, rank
		}
	}
	return best
}
