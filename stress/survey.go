package stress

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/tools/schedule"
)

// survey runs the program without races, to learn what it imports and touches, and what fails anyway.
// It reports whether anything is left to search.
func (s *search) survey(ctx context.Context) (isWorthwhile bool, err error) {
	if s.stage, err = s.exactStage(ctx, nil); err != nil {
		return false, err
	}
	s.setRoots(s.stage.path)
	modules := s.config.Modules
	lists := [][]string{nil}
	if len(modules) > 0 {
		lists = singles(modules)
	}
	alone, err := s.scout(ctx, lists)
	if err != nil {
		return false, err
	}
	for _, o := range alone {
		if o.missing != "" {
			return false, fmt.Errorf("module %q %w", o.missing, ErrNotFound)
		}
	}
	var members []string
	if s.entries = modules; len(modules) == 1 {
		s.entries = []string{modules[0], modules[0]}
		if members, err = s.sweep(ctx, alone[0]); err != nil {
			return false, err
		}
	}
	if err := s.preload(ctx, alone[0]); err != nil {
		return false, err
	}
	if len(members) > 0 {
		if err := s.fillPool(ctx, members); err != nil || s.pool != nil {
			return true, err
		}
	}
	return s.tryOrders(ctx, alone[0])
}

// scout imports lists of entries in order, and learns from them.
func (s *search) scout(ctx context.Context, lists [][]string) ([]*outcome, error) {
	trials := s.stage.serialTrials(lists)
	for i := range trials {
		trials[i].isRecorded = true
	}
	outcomes, err := s.tryAll(ctx, trials, nil)
	for _, o := range outcomes {
		s.graph.merge(o.graph)
	}
	return outcomes, err
}

// tryOrders files what fails in a serial order, and reports whether any may work.
func (s *search) tryOrders(ctx context.Context, first *outcome) (mayWork bool, err error) {
	outcomes := []*outcome{first}
	if s.script == "" {
		if outcomes, err = s.scout(ctx, orders(s.entries)); err != nil {
			return false, err
		}
	}
	for _, o := range outcomes {
		switch {
		case o.failure != nil:
			err = errors.Join(err, s.fileSerial(ctx, o))
			mayWork = mayWork || s.instances[o.failure.key].kind() != Serial
		case o.abandoned == stoodStill:
			s.abandon(o)
		default:
			mayWork = true
			s.suspectTouches(o.recording)
		}
	}
	if s.scriptSize = first.Contested; first.abandoned != "" {
		s.scriptSize = unknownSize
	}
	return mayWork, err
}

// unknownSize is for a run that did not end. It may have been waiting for another entry, so its length says nothing.
var unknownSize = schedule.Estimate{Steps: 200, Checkpoints: 100}

// preload moves on to a stage with all that is not under test, if the run first goes as well there.
func (s *search) preload(ctx context.Context, first *outcome) error {
	candidates := s.preloadable(&s.graph)
	if s.config.NoPreload || len(candidates) == 0 {
		return nil
	}
	better, err := s.bestStage(ctx, &s.graph, candidates)
	if better == nil {
		if err == nil {
			s.note("Nothing was preloaded, since too much of what the program imports cannot be copied.")
		}
		return err
	}
	switch again, err := s.try(ctx, better.serialTrials([][]string{first.entries})[0]); {
	case err != nil:
		return err
	case again.failure != nil && first.failure == nil:
		s.note("Nothing was preloaded, since the program then fails: %s.", again.failure.message)
		return nil
	}
	s.stage, s.report.Preloaded = better, better.modules
	return nil
}

// maxSweeps bounds the fresh starts after a module has ended a sweep.
const maxSweeps = 10

// sweep imports all the modules of a package in one interpreter, and returns their names. It skips those that fail.
func (s *search) sweep(ctx context.Context, pkg *outcome) (members []string, _ error) {
	for _, folder := range pkg.folders {
		members = append(members, s.submodules(pkg.entries[0], folder)...)
	}
	slices.Sort(members)
	members = slices.DeleteFunc(slices.Compact(members), s.isExcluded)
	for rest, sweeps := members, 0; len(rest) > 0 && sweeps < maxSweeps; sweeps++ {
		o, err := s.try(ctx, trial{stage: s.stage, entries: pkg.entries, sweep: rest, isRecorded: true}.following(nil))
		if err != nil {
			return nil, err
		}
		s.graph.merge(o.graph)
		s.sweeps = append(s.sweeps, o.recording)
		maps.Copy(s.skipped, o.unimportable)
		if rest = rest[o.swept:]; len(rest) > 0 {
			ended := rest[0]
			s.skipped[ended] = o.reason()
			rest = slices.DeleteFunc(slices.Clone(rest), func(name string) bool { return isWithin(name, ended) })
		}
	}
	return members, nil
}

// reason says why a run that should have gone well did not.
func (o *outcome) reason() string {
	if o.failure != nil {
		return o.failure.message
	}
	return "its import does not end"
}

// fillPool lists the modules of a package that can be imported alone. It leaves no pool unless there are two.
func (s *search) fillPool(ctx context.Context, members []string) error {
	pkg := s.entries[0]
	if err := s.warm(ctx, pkg); err != nil {
		return err
	}
	// Those that failed may only have suffered from the sweep. Those that a package imports have been tried with it.
	var doubtful, untried []string
	for _, name := range members {
		switch reason, hasFailed := s.skipped[name]; {
		case s.isSkipped(parentOf(name)), strings.HasPrefix(reason, "ModuleNotFoundError"):
		case hasFailed:
			doubtful = append(doubtful, name)
		case !s.graph.reach(parentOf(name), "")[name]:
			untried = append(untried, name)
		}
	}
	const batch = 16
	began := s.work.Load()
	for names := range slices.Chunk(slices.Concat(doubtful, untried), batch) {
		if s.work.Load()-began > defaultWork/6 { // the rest are tried if a schedule with them fails
			break
		}
		if err := s.tryAlone(ctx, names); err != nil {
			return err
		}
	}
	if members = slices.DeleteFunc(members, s.isSkipped); len(members) > 0 {
		s.pool = slices.Concat([]string{pkg}, members)
	}
	return nil
}

// warm makes a stage on which a large package has been imported. Its submodules cannot begin before that anyway.
func (s *search) warm(ctx context.Context, pkg string) (err error) {
	if s.warmStage = s.stage; s.workOf(s.stage, pkg) < defaultWork/defaultSchedules/4 || s.config.NoPreload {
		return nil
	}
	if s.warmStage, err = s.exactStage(ctx, append(slices.Clip(s.stage.imported), pkg)); errors.Is(err, errNoStage) {
		s.warmStage, err = s.stage, nil
	}
	return err
}

// tryAlone finds out which of some modules of the pool are to be skipped, unless that is known.
func (s *search) tryAlone(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return s.triedAlone[name] })
	outcomes, err := s.tryAll(ctx, s.warmStage.serialTrials(singles(names)), nil)
	for _, o := range outcomes {
		name := o.entries[0]
		s.triedAlone[name] = true
		if delete(s.skipped, name); o.failure != nil || o.abandoned != "" {
			s.skipped[name] = o.reason()
		}
	}
	return err
}

// isSkipped reports whether a module or one of its packages is.
func (s *search) isSkipped(name string) bool {
	for ; name != ""; name = parentOf(name) {
		if _, ok := s.skipped[name]; ok {
			return true
		}
	}
	return false
}

func (st *stage) serialTrials(lists [][]string) (trials []trial) {
	for _, entries := range lists {
		trials = append(trials, trial{stage: st, entries: entries, isSerial: true}.following(nil))
	}
	return trials
}

func singles(modules []string) [][]string { return slices.Collect(slices.Chunk(modules, 1)) }

// orders returns every order of a few entries. For more it returns each rotation, forwards
// and backwards, in which each entry comes first, and each pair comes in both orders.
func orders(entries []string) (all [][]string) {
	const few = 4
	if len(entries) < 2 {
		return [][]string{entries}
	}
	for i, first := range entries {
		rest := slices.Concat(entries[i+1:], entries[:i])
		tails := [][]string{rest, slices.Clone(rest)}
		if slices.Reverse(tails[1]); len(entries) <= few {
			tails = orders(rest)
		}
		for _, tail := range tails {
			all = append(all, append([]string{first}, tail...))
		}
	}
	return all
}
