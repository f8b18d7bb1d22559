package stress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/importlock"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/tools/schedule"
)

const (
	fixPackageCycle = "A thread that imports a submodule takes its lock before it waits for the package, while the package imports that submodule. " +
		"Import the package before starting threads, or have its __init__.py load the submodule on first use."
	fixImportCycle = "The modules import each other. Move one of the imports into the function that needs it, or import them before starting threads. " +
		"Unlike importlib.import_module, an import statement tolerates a cycle between modules that have begun to run."
	fixLockOverImport = "Do not import while holding a lock that a module's body also takes. Import first, then take the lock. Import already runs each module once."
	fixWaitAtImport   = "Do not wait for another thread in a module's body, since that thread cannot import the module until the body ends. " +
		"Move the wait into a function that is called after the import."
	fixLockOrder = "Take the locks in the same order in every thread."
	fixLostWake  = "Nothing is left to end this wait. Check that every path releases the lock or sends the signal, and that it cannot be sent before the wait begins."
	fixPartial   = "Get the module with an import statement, which waits for its body, and not from sys.modules. " +
		"If the modules import each other, move the use into a function, or define the name before the import that closes the cycle."
	fixIteration = "Another thread changed the container during the loop. Loop over a copy, such as sys.modules.copy()."
	fixShared    = "Another thread changed shared state between two steps of this one. Guard both steps with one lock, or set the state up before starting threads."
	fixSerial    = "This fails without a race. Fix it, or import the modules in an order that works, and search again. " +
		"Under stress a program cannot write files, use the network, or start a process or an interpreter."
	fixHeldLock  = "Release the lock on every path, in a finally clause. If the program never takes it itself, this is a bug in subpy."
	fixInvariant = "If the program does not go round the import system's locks or finders, this is a bug in subpy. Please report it with the schedule."
)

// A failure is how one run went wrong.
type failure struct {
	// key is equal for failures with one cause, whichever thread each befell.
	key          string
	kind         Kind
	message, fix string
	threads      []Thread
}

// A refusal is a cycle of module locks at the moment that a thread was refused one. The error may yet be swallowed.
type refusal struct {
	modules []string
	threads []Thread // the refused one first
}

func (r *run) fail(f failure) {
	if r.failure == nil {
		r.failure = &f
	}
	r.sched.Stop()
}

func position(at Location) string { return fmt.Sprintf("%s:%d", at.File, at.Line) }

// waitCycle returns the threads that wait for one another, with no time-out, starting at first. It may be nil.
func (r *run) waitCycle(first *schedule.Thread) (cycle []*schedule.Thread) {
	for t := first; t != nil && t.Wait.Deadline.IsZero() && !slices.Contains(cycle, t); {
		cycle = append(cycle, t)
		if t = r.blocker(t); t == first {
			return cycle
		}
	}
	return nil
}

func (r *run) noteRefusal(t *schedule.Thread, lock *importlock.ModuleLock) {
	t.Wait = ceval.Wait{What: "module lock", On: lock} // as it would have been
	refused := new(refusal)
	for _, member := range r.waitCycle(t) {
		refused.threads = append(refused.threads, r.describe(member))
		if wanted, ok := member.Wait.On.(*importlock.ModuleLock); ok {
			refused.modules = append(refused.modules, wanted.Name())
		}
	}
	t.Wait = ceval.Wait{}
	if refused.threads != nil {
		r.refusal, r.state(t.Thread).refusal = refused, refused
	}
}

// diagnoseCycle fails the run if two or more threads wait for one another, and reports whether they do.
// A thread that waits for a lock which it took itself may be using it as a signal.
func (r *run) diagnoseCycle() bool {
	for _, t := range r.sched.Threads() {
		if cycle := r.waitCycle(t); len(cycle) > 1 {
			r.failBlocked(cycle)
			return true
		}
	}
	return false
}

// diagnoseStuck is called when no thread can run. Idle background threads are no fault once the entries have ended.
func (r *run) diagnoseStuck() {
	threads := slices.Clone(r.sched.Threads())
	switch {
	case r.diagnoseCycle() || r.pending == 0:
	case slices.ContainsFunc(threads, (*schedule.Thread).WaitsOutside):
		r.abandoned = waitsOutside
	default:
		r.failBlocked(slices.DeleteFunc(threads, func(t *schedule.Thread) bool { return r.state(t.Thread) == nil }))
	}
}

func (r *run) failBlocked(blocked []*schedule.Thread) {
	f := failure{kind: Deadlock}
	var places, clauses []string
	var onImports, onLocks int
	for _, t := range blocked {
		d := r.describe(t)
		f.threads, places = append(f.threads, d), append(places, position(d.At))
		clauses = append(clauses, d.Name+" waits for "+d.Waits.Name)
		switch t.Wait.On.(type) {
		case *importlock.ModuleLock, *importlock.ImportLock:
			onImports++
		case *ceval.Lock:
			if r.blocker(t) != nil {
				onLocks++
			}
		}
	}
	switch {
	case onImports > 0 && onImports+onLocks == len(blocked):
		f.fix = fixLockOverImport
	case onImports > 0:
		f.fix = fixWaitAtImport
	case onLocks > 1:
		f.fix = fixLockOrder
	default:
		f.fix = fixLostWake
	}
	slices.Sort(places)
	f.key = "blocked " + strings.Join(slices.Compact(places), " ")
	f.message = "no thread can go on: " + strings.Join(clauses, ", and ")
	r.fail(f)
}

// diagnoseException is called on a thread that exc is about to end.
func (r *run) diagnoseException(t *schedule.Thread, exc *object.Exception) {
	raiser := r.describe(t)
	raiser.Stack = nil
	var innermost *vm.Frame
	for tb := vm.TracebackOf(exc); tb != nil; tb = tb.Next {
		raiser.Stack, innermost = append(raiser.Stack, r.locate(tb.Frame.Code(), tb.Line())), tb.Frame
	}
	raiser.At = usersLine(raiser.Stack)
	others := r.describeOthers(t)
	raiser.Raised = exceptionText(python(t.Thread), exc)
	if r.isTraced && r.failure == nil {
		r.trace = append(r.trace, Event{r.sched.Steps(), raiser.Name, Raised, raiser.Raised, raiser.At})
	}
	f := failure{
		key:  "raised " + exc.Type().Name + " " + position(raiser.At),
		kind: Error, fix: fixShared, threads: append([]Thread{raiser}, others...),
	}
	f.message, _, _ = strings.Cut(raiser.Raised, "\n")
	if innermost == nil {
		f.key += " " + f.message
	}
	switch refused := cmp.Or(r.state(t.Thread).refusal, r.refusal); {
	case refused != nil && stemsFrom(exc, isDeadlockError):
		refused.explain(&f)
	case stemsFrom(exc, isAboutPartialModule) || isEarlyUseOfGlobal(python(t.Thread), exc, innermost):
		f.kind, f.fix = Partial, fixPartial
	case strings.Contains(f.message, "during iteration"):
		f.fix = fixIteration
	}
	r.fail(f)
}

// describeOthers describes the threads besides t that are in the middle of something.
func (r *run) describeOthers(t *schedule.Thread) (others []Thread) {
	for _, other := range r.sched.Threads() {
		if other == t || r.state(other.Thread) == nil {
			continue
		}
		if d := r.describe(other); d.Stack != nil || d.Holds != nil || d.Waits != nil {
			others = append(others, d)
		}
	}
	return others
}

// explain turns the failure for a _DeadlockError into one that shows the cycle behind it.
func (refused *refusal) explain(f *failure) {
	raiser, cycle := f.threads[0], slices.Clone(refused.threads)
	if i := slices.IndexFunc(cycle, func(t Thread) bool { return t.Name == raiser.Name }); i >= 0 {
		raiser.Holds, raiser.Waits = cycle[i].Holds, cycle[i].Waits
		cycle = slices.Delete(cycle, i, i+1)
	}
	modules := slices.Sorted(slices.Values(refused.modules))
	f.kind, f.fix, f.threads = Deadlock, fixImportCycle, append([]Thread{raiser}, cycle...)
	f.key = "refused " + strings.Join(modules, " ")
	for i := 1; i < len(modules); i++ {
		if strings.HasPrefix(modules[i], modules[i-1]+".") {
			f.fix = fixPackageCycle
		}
	}
}

func exceptionText(t *object.Thread, exc *object.Exception) string {
	defer t.Release(t.Hold(exc.Value()))
	message, err := t.StrText(exc.Value())
	if err != nil || message == "" {
		return exc.Type().ShortName()
	}
	return exc.Type().ShortName() + ": " + strings.ToValidUTF8(message, "\uFFFD")
}

// stemsFrom reports whether exc, or one that led to it, passes a test.
func stemsFrom(exc *object.Exception, test func(*object.Exception) bool) bool {
	const maxChain = 100 // a chain can loop
	for i := 0; exc != nil && i < maxChain; i++ {
		if test(exc) {
			return true
		}
		exc = cmp.Or(exc.Cause, exc.Context)
	}
	return false
}

func isDeadlockError(exc *object.Exception) bool { return exc.Type().ShortName() == "_DeadlockError" }

// isAboutPartialModule goes by the hint that Python adds when it raises, since the body may have ended since.
func isAboutPartialModule(exc *object.Exception) bool {
	return strings.Contains(exc.Error(), "(most likely due to a circular import)")
}

// isEarlyUseOfGlobal reports whether a function missed a global of a module whose body is still running.
func isEarlyUseOfGlobal(t *object.Thread, exc *object.Exception, in *vm.Frame) bool {
	if in == nil || exc.Type() != object.NameError {
		return false
	}
	isInitializing, _ := t.IsInitializing(in.Globals().GetStr(t.InternText("__spec__")))
	return isInitializing
}

func (r *run) diagnoseViolation(t *schedule.Thread, v importlib.Violation) {
	threads := append([]Thread{r.describe(t)}, r.describeOthers(t)...)
	r.fail(failure{key: "violated " + v.Invariant, kind: Invariant, message: v.Detail, fix: fixInvariant, threads: threads})
}

// diagnoseExit fails the run if t ends with one of the import system's locks.
func (r *run) diagnoseExit(t *schedule.Thread, state *threadState) {
	for _, h := range state.holds {
		if _, isPlain := h.lock.(*ceval.Lock); !isPlain {
			name := r.lockName(h.lock)
			r.fail(failure{
				key: "left " + name, kind: Invariant, fix: fixHeldLock, threads: []Thread{r.describe(t)},
				message: fmt.Sprintf("%s ended while it held %s", state.name, name),
			})
			return
		}
	}
}
