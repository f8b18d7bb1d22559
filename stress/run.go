package stress

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/settings"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/memfs"
	"github.com/subpy/subpy/internal/modules/thread"
	"github.com/subpy/subpy/internal/tools/schedule"
)

const (
	maxMemory  = 2 << 30
	maxThreads = 1000
	// scratchDir is the program's home and its folder for temporary files. /tmp itself may hold the program.
	scratchDir   = "/subpy/scratch"
	scratchQuota = 64 << 20
	// patience is the real time that one step may take. Only native code can go so long without one.
	patience = 20 * time.Second
)

// alwaysLoaded is what CPython has imported by the time that a program can start a thread.
var alwaysLoaded = []string{"encodings", "os", "threading"}

// A trial says how to run a program once.
type trial struct {
	stage    *stage   // or nil, to start from nothing
	setting  *setting // or nil; the run then only makes a stage
	entries  []string // none for a script
	sweep    []string // for the thread of a lone entry to import after it, whether or not they fail
	isSerial bool     // each entry starts when the one before it has ended

	policy  schedule.Policy
	targets []visit // for the policy that aimed returns, which takes the place of the other
	aimed   func(isTarget func(*schedule.Point) bool) schedule.Policy

	isRecorded bool // it notes imports and touches
	isTraced   bool // and also events, with their source
}

// following returns the trial that makes some switches.
func (t trial) following(switches []schedule.Switch) trial {
	t.policy, t.aimed, t.targets = &schedule.Follow{Switches: switches}, nil, nil
	return t
}

// Why a run gave no verdict. Each completes the sentence "N schedules were abandoned, since".
const (
	ranTooLong   = "they reached the bound on steps: a thread may spin or poll for ever"
	waitsOutside = "a thread waited for real input, output or a signal"
	stoodStill   = "one call of native code did not return, which also ended the search"
)

// An outcome is what came of a trial.
type outcome struct {
	trial
	schedule.Record
	failure   *failure // or nil
	abandoned string   // why, or empty
	trace     []Event
	missing   string   // an entry that does not exist
	folders   []string // the __path__ of a lone entry
	begun     []string // the modules whose bodies ran
	turns     []turn

	swept        int               // how many of the sweep's imports have ended
	unimportable map[string]string // why some of those failed

	// A recorded run has these. The recording keeps its interpreter's objects alive.
	graph     *graph
	recording *recording
}

// A run is a trial in progress. Only the holder of the turn uses it.
type run struct {
	outcome
	program *program
	actor   *actor.Actor
	sched   *schedule.Scheduler
	threads map[*ceval.Thread]*threadState
	locks   map[*ceval.Lock]int // numbers them for names
	pending int                 // the entries, or the script, that have not ended
	refusal *refusal            // the latest
	scratch *memfs.Tree

	followed      map[*object.Str]bool // by file name
	hasBegun      map[string]bool      // by module
	hasOwnThreads bool                 // the program has started one
}

// work weighs a run, in steps, so that a budget for a search does not depend on the machine.
func work(steps, modules int) int64 { return int64(steps + 400*modules + 300) }

// try runs a trial in a fresh interpreter. Any goroutine may call it.
func (p *program) try(ctx context.Context, t trial) (*outcome, error) {
	r := &run{
		outcome: outcome{trial: t}, program: p, pending: max(len(t.entries), 1),
		threads: map[*ceval.Thread]*threadState{}, locks: map[*ceval.Lock]int{},
		followed: map[*object.Str]bool{}, hasBegun: map[string]bool{}, scratch: memfs.New(scratchQuota),
	}
	if t.aimed != nil {
		r.policy = t.aimed(r.aim(t.targets))
	}
	policy := r.policy
	if t.isRecorded {
		policy, r.graph, r.recording = r, &graph{}, &recording{histories: map[variable]*history{}, visits: map[spot]int{}}
	}
	r.sched = schedule.New(policy, p.config.MaxSteps, r.observe)
	var err error
	if t.stage == nil {
		r.actor, err = p.runtime.Start(r.interpreter())
	} else {
		r.sched.Skip(24 * time.Hour) // past any time that the stage has seen
		r.actor, err = t.stage.template.Start(ctx, r.interpreter())
	}
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	done := make(chan error, 1)
	go func() {
		err := r.actor.Do(context.Background(), r.main)
		r.actor.Abandon()
		r.actor.Close()
		done <- err
	}()
	isStill, err := r.supervise(ctx, done)
	bug, hasPanicked := errors.AsType[*actor.PanicError](errors.Join(err, r.actor.Fault()))
	switch {
	case hasPanicked:
		return nil, bug
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case isStill:
		r.abandoned = stoodStill
	case err != nil:
		return nil, err
	}
	result := r.outcome // a copy, which does not keep the interpreter alive
	result.Record, result.policy = r.sched.Record(), nil
	p.work.Add(work(result.Steps, len(result.begun)))
	return &result, nil
}

// supervise waits for the run, and cuts it short if ctx ends or it takes no step for too long.
func (r *run) supervise(ctx context.Context, done <-chan error) (isStill bool, err error) {
	ticker := time.NewTicker(patience)
	defer ticker.Stop()
	for steps := -1; !isStill && ctx.Err() == nil; {
		select {
		case err := <-done:
			return false, err
		case <-ticker.C:
			isStill, steps = steps == r.sched.Steps(), r.sched.Steps()
		case <-ctx.Done():
		}
	}
	r.sched.Interrupt()
	r.actor.Abandon()
	return isStill, <-done
}

func (r *run) interpreter() actor.Config {
	p := r.program
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], p.config.Seed)
	random := rand.NewChaCha8(seed)
	options := settings.Embedded()
	options.Argv, options.Path = []string{p.config.Script}, slices.Clone(p.path)
	options.SetSeed, options.DontWriteBytecode = random.Uint64()|1, true
	quota := limits.NewQuota(maxMemory)
	quota.Threads.Max, quota.Children.Max = maxThreads, 0 // another interpreter would run unscheduled
	c := actor.Config{
		Scheduler: r.sched, Quota: quota,
		Host: host.Config{
			Mounts: []host.Mount{{At: "/", FS: machineFiles{}, TreeID: "machine"}},
			Dir:    p.dir, Env: p.config.Env, Random: random,
		},
		Options: options,
		Imports: importlib.Config{Audit: true},
	}
	if !p.isVersion1 {
		c.Host.Mounts = append(c.Host.Mounts, host.Mount{At: scratchDir, FS: r.scratch, Writable: true})
		c.Host.Env = slices.DeleteFunc(slices.Clone(c.Host.Env), func(entry string) bool {
			return strings.HasPrefix(entry, "HOME=") || strings.HasPrefix(entry, "TMPDIR=")
		})
		c.Host.Env = append(c.Host.Env, "HOME="+scratchDir, "TMPDIR="+scratchDir)
	}
	return c
}

// main is the job of the interpreter's main thread.
func (r *run) main(t *object.Thread) error {
	for _, name := range alwaysLoaded {
		if _, err := t.Import(name); err != nil {
			return fmt.Errorf("importing %s: %s", name, err.Error())
		}
	}
	r.sched.Begin(r.actor.Abandon)
	defer r.sched.Stop()
	if r.setting != nil {
		return r.makeStage(t)
	}
	if !r.program.isVersion1 {
		vm.SetSpy(t, r)
	}
	if len(r.entries) == 0 {
		r.threads[t.Sched] = &threadState{name: "main"}
		r.emit(t.Sched, Started, "")
		r.runScript(t)
		return nil
	}
	for i := range r.entries {
		if i == 0 || !r.isSerial {
			r.startEntry(t.Interp, i)
		}
	}
	_ = t.Sched.Wait(ceval.Wait{What: "the end of the run", Uninterruptible: true}, nil) // it ends by failing
	return nil
}

func (r *run) runScript(t *object.Thread) {
	main, _ := object.AsModule(t.Interp.Modules.GetStr(t.InternText("__main__")))
	main.Set(t, t.InternText("__file__"), t.Text(r.program.script))
	source := t.AdoptBytes(slices.Clone(r.program.source)).Value()
	t.Hold(source)
	code, err := frontend.Compile(t, source, frontend.Options(t, r.program.script, syntax.ModeExec))
	if err == nil {
		_, err = vm.Exec(t, code, main.Dict(t), object.Null, nil)
	}
	if err == nil || isSuccessfulExit(t, err) {
		err = thread.Shutdown(t)
	}
	if err != nil && t.Sched.Err() == nil {
		t.Sched.Note("uncaught", t.Exception(err))
	}
}

func isSuccessfulExit(t *object.Thread, err error) bool {
	if !object.Matches(err, object.SystemExit) {
		return false
	}
	code, _ := t.LookupAttr(t.Exception(err).Value(), t.InternText("code"))
	return code.IsNone() || code == object.Int(0)
}

// startEntry starts the thread that imports an entry.
func (r *run) startEntry(in *object.Interp, index int) {
	t, name := in.NewThread(), "import "+r.entries[index]
	if slices.Contains(r.entries[:index], r.entries[index]) {
		name = fmt.Sprintf("%s (%d)", name, index+1)
	}
	r.threads[t.Sched] = &threadState{name: name}
	in.Goroutines.Go(func() {
		t.Attach()
		defer t.Detach()
		defer func() {
			if bug := recover(); bug != nil {
				_ = r.actor.Panicked(bug, debug.Stack()) // try reads it as the actor's fault
			}
		}()
		if t.Sched.Err() == nil {
			r.importEntry(t, index)
		}
	})
}

func (r *run) importEntry(t *object.Thread, index int) {
	entry := r.entries[index]
	module, err := t.Import(entry)
	switch {
	case t.Sched.Err() != nil:
		return
	case err != nil:
		exc := t.Exception(err)
		if isAbout(t, exc, entry) {
			r.missing = entry
		}
		t.Sched.Note("uncaught", exc)
		return
	case len(r.entries) == 1:
		if m, ok := object.AsModule(module); ok {
			r.folders = stringsIn(t, m.Get(t.InternText("__path__")))
		}
		r.importSweep(t)
	case r.isSerial && index+1 < len(r.entries):
		r.startEntry(t.Interp, index+1)
	}
	if r.pending--; r.pending == 0 {
		r.sched.Settle()
	}
}

func (r *run) importSweep(t *object.Thread) {
	r.unimportable = map[string]string{}
	failed := "" // whose submodules would only fail again
	for _, name := range r.sweep {
		if failed == "" || !isWithin(name, failed) {
			mark := t.Hold()
			_, err := t.Import(name)
			if t.Sched.Err() != nil {
				return
			}
			if err != nil {
				failed = name
				r.unimportable[name], _, _ = strings.Cut(exceptionText(t, t.Exception(err)), "\n")
			}
			t.Release(mark)
		}
		r.swept++
	}
}

// isAbout reports whether exc says that there is no such module as entry, or one of its packages.
func isAbout(t *object.Thread, exc *object.Exception, entry string) bool {
	if !object.Matches(exc, object.ModuleNotFoundError) || vm.TracebackOf(exc) != nil {
		return false
	}
	value, _ := t.LookupAttr(exc.Value(), t.InternText("name"))
	name, ok := object.AsStr(value.Or(object.None))
	return ok && strings.HasPrefix(entry+".", name.Text()+".")
}

// stringsIn returns the items of an iterable, which may be null, that are strings.
func stringsIn(t *object.Thread, iterable object.Value) (texts []string) {
	for item, err := range t.Items(iterable.Or(object.EmptyTuple.Value())) {
		if err != nil {
			break
		}
		if text, ok := object.AsStr(item); ok {
			texts = append(texts, text.Text())
		}
	}
	return texts
}
