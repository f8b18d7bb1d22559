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
	case schedule.Exited:
		r.diagnoseExit(t, state)
		r.emit(t.Thread, Exited, "")
	default:
		if r.isTraced {
			r.traceProgress(t, what, on)
		}
	}
}

func (r *run) traceProgress(t *schedule.Thread, what string, on any) {
	switch what {
	case schedule.Started:
		r.emit(t.Thread, Started, "")
	case schedule.Preempted:
		r.emit(t.Thread, Preempted, "")
	case schedule.Resumed:
		r.emit(t.Thread, Resumed, "")
	case schedule.Waiting:
		r.emit(t.Thread, Waited, r.awaitedName(t))
	case "run module":
		r.emit(t.Thread, Began, moduleName(on))
	case "finish module":
		r.emit(t.Thread, Finished, moduleName(on))
	}
}

func moduleName(on any) string {
	if name, ok := object.AsStr(on.(object.Value)); ok {
		return name.Text()
	}
	return "?"
}

func (r *run) acquired(t *ceval.Thread, state *threadState, lock any) {
	if _, isPlain := lock.(*ceval.Lock); isPlain && isInConditionWait(t) {
		return
	}
	taken := hold{lock: lock}
	if r.isTraced {
		taken.at = usersLine(r.stack(t))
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
		r.trace = append(r.trace, Event{r.sched.Steps(), r.state(t).name, action, about, usersLine(r.stack(t))})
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
	d.At = usersLine(d.Stack)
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
	at := Location{File: code.Filename.Text(), Line: max(line, 0), Function: code.Name().Text()}
	if r.isTraced {
		at.Source = r.program.line(at.File, at.Line)
	}
	return at
}

// usersLine returns the innermost call in the user's code. If there is none, the library is under
// test, and the best call is the innermost that is not part of the machinery of threads and imports.
func usersLine(stack []Location) Location {
	var best Location
	bestRank := 0
	for _, at := range stack {
		rank := 2
		switch {
		case at.File == threadingFile || strings.HasPrefix(at.File, actor.LibraryDir+"/importlib/") || strings.HasPrefix(at.File, "<"):
			rank = 0
		case strings.HasPrefix(at.File, actor.LibraryDir+"/"):
			rank = 1
		}
		if rank >= bestRank {
			best, bestRank = at, rank
		}
	}
	return best
}
