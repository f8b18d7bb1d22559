package stress

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

//go:embed load_driver.py
var loadDriver string

const (
	loadPatience  = time.Minute // a round that takes longer has hung
	maxLoadRounds = 8           // in one interpreter
)

// A loadWorker uses one interpreter after another.
type loadWorker struct {
	*load
	id        int
	lastRound time.Duration
}

// A loadRound is the result of load_round in the driver.
type loadRound struct {
	Nanoseconds []int64          // of each import that succeeded
	Errors      []string         // of the others
	Edits       map[string]int64 // the edit that ran, by file
	FoundNew    bool
	IsQuiet     bool // the modules left no thread running
}

// An auditLog, as the argument of any call, takes the violations that the interpreter has found.
type auditLog []importlib.Violation

// NativeObject gives the call None.
func (l *auditLog) NativeObject(t *object.Thread) (object.Value, error) {
	*l = importlib.Violations(t)
	return object.None, nil
}

// startLoadInterpreter returns an audited interpreter that has run the driver.
func startLoadInterpreter(ctx context.Context, rt *runtime.Runtime, tree *loadTree) (*interp.Interpreter, error) {
	in, err := rt.NewInterpreter(ctx, interp.Config{
		Path:    tree.path,
		Mounts:  []interp.Mount{{At: loadMount, Root: tree.root, Writable: true}},
		Options: interp.Options{X: []string{"auditimports"}},
	})
	if err != nil {
		return nil, err
	}
	if err := in.Exec(ctx, loadDriver); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return in, nil
}

func surveySources(ctx context.Context, rt *runtime.Runtime, tree *loadTree) ([]string, error) {
	in, err := startLoadInterpreter(ctx, rt, tree)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return interp.Call[[]string](ctx, in, "survey", loadMount, tree.modules)
}

// work returns an error only if the test itself cannot go on.
func (w *loadWorker) work(ctx context.Context) error {
	for {
		if err := w.useInterpreter(ctx); err != nil || ctx.Err() != nil {
			return err
		}
	}
}

// useInterpreter takes an interpreter through some rounds, and then ends it in one of three ways.
func (w *loadWorker) useInterpreter(running context.Context) error {
	// The round in hand outlasts the load, or a hang would look like the end of the test.
	ctx := context.WithoutCancel(running)
	in, err := startLoadInterpreter(ctx, w.rt, w.tree)
	if err != nil {
		w.tally.violate(noFailure, "starting an interpreter: "+err.Error())
		return nil
	}
	defer in.Close()
	for range 1 + rand.N(maxLoadRounds) {
		if isSound, err := w.round(ctx, in); !isSound || running.Err() != nil {
			return err
		}
	}
	switch rand.N(3) {
	case 0:
		closer := time.AfterFunc(rand.N(w.lastRound+1), func() { _ = in.Close() }) // it never fails
		defer closer.Stop()
		_, err = w.round(ctx, in)
	case 1:
		ctx, cancel := context.WithTimeout(ctx, loadPatience)
		defer cancel()
		if err := in.Shutdown(ctx); err != nil {
			w.fail("shutting down: " + err.Error())
		}
	}
	return err
}

// round has all threads import the modules afresh, checks the outcome, and reports whether in is fit for another.
func (w *loadWorker) round(ctx context.Context, in *interp.Interpreter) (isSound bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, loadPatience)
	defer cancel()
	folder, module, err := w.tree.addModule(w.id)
	if err != nil {
		return false, err
	}
	least, start := w.tree.edits(), time.Now()
	round, err := interp.Call[loadRound](ctx, in, "load_round", loadMount, w.plans(), folder, module)
	var violations auditLog
	if err == nil && round.IsQuiet {
		_, err = interp.Call[bool](ctx, in, "builtins:bool", &violations)
	}
	switch {
	case errors.Is(err, interp.ErrClosed): // the runtime counts panics
		w.tally.update(func(r *LoadReport) { r.ClosedWhileBusy++ })
	case errors.Is(err, context.DeadlineExceeded):
		w.fail(fmt.Sprint("a round of imports did not end in ", loadPatience))
	case err != nil:
		w.fail(err.Error())
	default:
		w.lastRound = time.Since(start)
		w.record(round, append(violations, round.staleCode(least)...))
	}
	return err == nil && len(violations) == 0 && round.IsQuiet, nil
}

// plans returns the modules for each thread to import, each in an order of its own.
func (w *loadWorker) plans() [][]string {
	plans := make([][]string, w.Threads)
	for i := range plans {
		for _, j := range rand.Perm(len(w.tree.modules)) {
			plans[i] = append(plans[i], w.tree.modules[j])
		}
	}
	return plans
}

// staleCode compares what ran with the edits that were complete before the round.
func (r loadRound) staleCode(least map[string]int64) (found []importlib.Violation) {
	for file, edit := range r.Edits {
		if edit < least[file] {
			found = append(found, importlib.Violation{Invariant: freshCode, Detail: file + " ran as it was before an edit"})
		}
	}
	if !r.FoundNew {
		found = append(found, importlib.Violation{Invariant: freshCode, Detail: "a new module was not found after invalidate_caches"})
	}
	return found
}

func (w *loadWorker) record(round loadRound, violations []importlib.Violation) {
	w.tally.addRound(round.Nanoseconds)
	for _, v := range violations {
		w.tally.violate(v.Invariant, v.Detail)
	}
	for _, message := range round.Errors {
		w.fail(message)
	}
}

// fail blames subpy only for the generated tree: a user's modules may have races of their own.
func (w *loadWorker) fail(message string) {
	if w.tree.isGenerated {
		w.tally.violate(noFailure, message)
	} else {
		w.tally.update(func(r *LoadReport) { r.Errors = countProblem(r.Errors, "error", message) })
	}
}
