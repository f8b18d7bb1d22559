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
	fixPartialCycle = "The modules import each other, and when two threads enter the cycle at different ends, one goes on with a module that has not finished. " +
		"Move one of the imports into the function that needs it, or import them before starting threads."
	fixLockOverImport = "Do not import while holding a lock that a module's body also takes. Import first, then take the lock. Import already runs each module once."
	fixWaitAtImport   = "Do not wait for another thread in a module's body, since that thread cannot import the module until the body ends. " +
		"Move the wait into a function that is called after the import."
	fixLockOrder = "Take the locks in the same order in every thread."
	fixLostWake  = "Nothing is left to end this wait. Check that every path releases the lock or sends the signal, and that it cannot be sent before the wait begins."
	fixPartial   = "Get the module with an import statement, which waits for its body, and not from sys.modules. " +
		"If the modules import each other, move the use into a function, or define the name before the import that closes the cycle."
	fixIteration   = "Another thread changed the container during the loop. Loop over a copy of %s, which is made in one step."
	fixSetTooEarly = "%s is set before the work that it stands for is done, so another thread goes on too soon. " +
		"Set it last, and hold one lock over the check and the work."
	fixCheckThenSet = "Two threads can both pass the check of %s before either acts on it. Hold one lock over the check and the act, " +
		"or do both in one step, as dict.setdefault does."
	fixRolledBack = "Removing whatever is new in sys.modules also removes the modules that other threads are importing. " +
		"Remove only those that this code loaded, or try the import in a subprocess."
	fixEditedPath = "sys.path belongs to all threads, so one thread's edit changes another's search. Set it once, before starting threads, " +
		"or load the file with importlib.util.spec_from_file_location."
	fixShared = "Another thread changed shared state between two steps of this one. Guard both steps with one lock, or set the state up before starting threads."
	fixSerial = "This fails without a race. Fix it, or import the modules in an order that works, and search again. " +
		"Under stress a program can write only in its scratch folder, and cannot use the network, or start a process or an interpreter."
	fixHeldLock  = "Release the lock on every path, in a finally clause. If the program never takes it itself, this is a bug in subpy."
	fixInvariant = "If the program does not go round the import system's locks or finders, this is a bug in subpy. Please report it with the schedule."
)

// A failure is how one run went wrong.
type failure struct {
	// key is equal for failures at one place, whichever thread each befell. Unlike site, it has line numbers.
	key, site    string
	cause        string // or empty, if cycle or else site stands for it
	kind         Kind
	message, fix string
	threads      []Thread
	change       *Change

	cycle        []string // the modules, sorted, if it comes from a cycle of their locks
	partial      string   // the module that was used too soon
	isRace       bool     // its trace shows one
	needsThreads bool     // no serial order could fail so
}

// A refusal is a cycle of module locks at the moment that a thread was refused one. The error may yet be swallowed.
type refusal struct {
	modules []string
	pkg     string   // the outermost package that was importing its own submodule in the cycle, or empty
	threads []Thread // the refused one first
}

func (r *run) fail(f failure) {
	if r.failure == nil {
		r.failure = &f
	}
	r.sched.Stop()
}

func shortName(at Location) string { return cmp.Or(at.Name, at.File) }

func position(at Location) string { return fmt.Sprintf("%s:%d", shortName(at), at.Line) }

// routine names a place in a way that most edits do not change.
func routine(at Location) string {
	if at.Function == "<module>" || at.Function == "" {
		return cmp.Or(shortName(at), "the import system")
	}
	return at.Function + "() of " + shortName(at)
}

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
	for _, member := range r.waitCycle(t) {
		for _, running := range r.state(member.Thread).running {
			if (refused.pkg == "" || len(running) < len(refused.pkg)) && refused.hasSubmoduleOf(running) {
				refused.pkg = running
			}
		}
	}
	t.Wait = ceval.Wait{}
	if refused.threads != nil {
		r.refusal, r.state(t.Thread).refusal = refused, refused
	}
}

// hasSubmoduleOf reports whether the cycle has a module of a package, together with a package that is above that module.
func (refused *refusal) hasSubmoduleOf(pkg string) bool {
	return slices.ContainsFunc(refused.modules, func(name string) bool {
		return isWithin(parentOf(name), pkg) && slices.ContainsFunc(refused.modules, func(above string) bool { return isWithin(parentOf(name), above) })
	})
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
	var places, routines, clauses []string
	var onImports, onLocks int
	for _, t := range blocked {
		d := r.describe(t)
		f.threads, places = append(f.threads, d), append(places, position(d.At))
		routines = append(routines, routine(d.At))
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
	slices.Sort(routines)
	f.site = "a wait that never ends in " + strings.Join(slices.Compact(routines), " and ")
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
	raiser.At = r.program.usersLine(raiser.Stack)
	others := r.describeOthers(t)
	raiser.Raised = exceptionText(python(t.Thread), exc)
	if r.isTraced && r.failure == nil {
		r.trace = append(r.trace, Event{r.sched.Steps(), raiser.Name, Raised, raiser.Raised, raiser.At})
	}
	f := failure{
		key:  "raised " + exc.Type().Name + " " + position(raiser.At),
		site: exc.Type().ShortName() + " in " + routine(raiser.At),
		kind: Error, fix: fixShared, threads: append([]Thread{raiser}, others...),
	}
	f.message, _, _ = strings.Cut(raiser.Raised, "\n")
	if innermost == nil {
		f.key, f.site = f.key+" "+f.message, f.message
	}
	state := r.state(t.Thread)
	if f.partial = partialModule(python(t.Thread), exc, innermost); f.partial != "" {
		f.kind, f.fix, f.cause = Partial, fixPartial, fmt.Sprintf("module '%s' is used before its body has ended", f.partial)
	}
	switch refused := cmp.Or(state.refusal, r.refusal); {
	case refused != nil && stemsFrom(exc, isDeadlockError):
		refused.explain(&f)
	case refused != nil && f.kind == Partial: // an import statement went on in place of waiting
		refused.blame(&f, fixPartialCycle)
	}
	if r.isTraced {
		if r.noteTurn(t, state, schedule.Exited); f.kind != Deadlock {
			r.explain(python(t.Thread), &f, state, exc)
		}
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
	refused.blame(f, fixImportCycle)
	f.kind, f.threads, f.needsThreads = Deadlock, append([]Thread{raiser}, cycle...), true
	f.key = "refused " + strings.Join(f.cycle, " ")
}

// blame makes the cycle the cause of a failure. The fix is for a cycle that is not a package's own.
func (refused *refusal) blame(f *failure, fix string) {
	if f.cycle, f.cause, f.fix = slices.Sorted(slices.Values(refused.modules)), "", fix; refused.pkg != "" {
		f.cause, f.fix = fmt.Sprintf("package '%s' imports its own submodules", refused.pkg), fixPackageCycle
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

func (r *run) diagnoseViolation(t *schedule.Thread, v importlib.Violation) {
	threads := append([]Thread{r.describe(t)}, r.describeOthers(t)...)
	r.fail(failure{key: "violated " + v.Invariant, site: "the invariant " + v.Invariant + " is broken", kind: Invariant, message: v.Detail, fix: fixInvariant, threads: threads})
}

// diagnoseExit fails the run if t ends with one of the import system's locks.
func (r *run) diagnoseExit(t *schedule.Thread, state *threadState) {
	for _, h := range state.holds {
		if _, isPlain := h.lock.(*ceval.Lock); !isPlain {
			name := r.lockName(h.lock)
			r.fail(failure{
				key: "left " + name, site: name + " is left held", kind: Invariant, fix: fixHeldLock, threads: []Thread{r.describe(t)},
				message: fmt.Sprintf("%s ended while it held %s", state.name, name),
			})
			return
		}
	}
}
