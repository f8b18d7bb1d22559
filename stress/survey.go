package stress

import (
	"context"
	"fmt"
	"slices"

	"github.com/subpy/subpy/internal/tools/schedule"
)

// survey runs the program without races, to learn its entries, their sizes and what fails anyway.
// It reports whether anything is left to search.
func (s *search) survey(ctx context.Context) (isWorthwhile bool, err error) {
	modules := s.config.Modules
	if len(modules) == 0 {
		working, err := s.trySerially(ctx, [][]string{nil})
		return len(working) > 0, err
	}
	alone, err := s.tryAll(ctx, serialTrials(singles(modules)), nil)
	if err != nil {
		return false, err
	}
	for _, o := range alone {
		if o.missing != "" {
			return false, fmt.Errorf("module %q %w", o.missing, ErrNotFound)
		}
		s.measure(o)
	}
	if s.entries = modules; len(modules) == 1 {
		s.entries = []string{modules[0], modules[0]}
		if err := s.fillPool(ctx, alone[0]); err != nil || s.pool != nil {
			return true, err
		}
	}
	working, err := s.trySerially(ctx, orders(s.entries))
	return len(working) > 0, err
}

// fillPool lists the modules of a package that can be imported alone. It leaves no pool unless there are two.
func (s *search) fillPool(ctx context.Context, pkg *outcome) error {
	var members []string
	for _, folder := range pkg.folders {
		members = append(members, s.submodules(pkg.entries[0], folder)...)
	}
	slices.Sort(members)
	working, err := s.trySerially(ctx, singles(slices.Compact(members)))
	if len(working) > 0 {
		s.pool = slices.Concat(pkg.entries, slices.Concat(working...))
	}
	return err
}

// trySerially imports lists of entries in order, files the failures, and returns the lists that may work.
func (s *search) trySerially(ctx context.Context, lists [][]string) (working [][]string, err error) {
	outcomes, err := s.tryAll(ctx, serialTrials(lists), nil)
	if err != nil {
		return nil, err
	}
	for _, o := range outcomes {
		switch {
		case o.failure != nil:
			if err := s.file(ctx, o, true); err != nil {
				return nil, err
			}
		case o.abandoned == stoodStill:
			s.report.Abandoned++
			s.abandoned[o.abandoned]++
		default:
			s.measure(o)
			working = append(working, o.entries)
		}
	}
	return working, nil
}

// measure notes the size of a script or of a lone entry.
func (s *search) measure(o *outcome) {
	size := schedule.Estimate{Steps: o.Steps, Checkpoints: o.Checkpoints}
	if o.abandoned != "" { // it may be waiting for another entry, so its length says nothing
		size = schedule.Estimate{Steps: 200, Checkpoints: 100}
	}
	switch len(o.entries) {
	case 0:
		s.sizes[""] = size
	case 1:
		s.sizes[o.entries[0]] = size
	}
}

func serialTrials(lists [][]string) (trials []trial) {
	for _, entries := range lists {
		trials = append(trials, trial{entries: entries, isSerial: true}.following(nil))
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
