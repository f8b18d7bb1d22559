package stress

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/subpy/subpy/internal/tools/schedule"
)

// An instance is the failures that have one key.
type instance struct {
	*outcome // the simplest
	cause    string
	count    int
	isFinal  bool // the outcome has been shrunk and traced
}

// fileSerial adds a failure of the survey.
func (s *search) fileSerial(ctx context.Context, o *outcome) error {
	if s.instances[o.failure.key] != nil {
		return nil
	}
	found := &instance{outcome: o}
	err := s.finalize(ctx, found)
	s.add(found)
	return err
}

func (s *search) add(found *instance) {
	found.cause = found.outcome.cause(&s.graph)
	if !slices.ContainsFunc(s.found, func(other *instance) bool { return other.cause == found.cause }) {
		s.progress.Findings++
	}
	s.instances[found.failure.key], s.found = found, append(s.found, found)
}

// file adds the failures of some schedules.
func (s *search) file(ctx context.Context, failed []*outcome) error {
	var fresh []*instance
	isFresh := map[string]bool{}
	for _, o := range failed {
		if key := o.failure.key; s.instances[key] == nil && !isFresh[key] {
			// A module of the pool may fail with no race, which is no finding.
			if s.pool != nil && !o.failure.needsThreads {
				if err := s.tryAlone(ctx, o.entries); err != nil {
					return err
				}
			}
			if !slices.ContainsFunc(o.entries, s.isSkipped) {
				isFresh[key], fresh = true, append(fresh, &instance{outcome: o})
			}
		}
	}
	// Only a trace shows the cause of some. The others are traced at the end, one for each cause.
	err := s.each(ctx, len(fresh), func(ctx context.Context, i int) error {
		if fresh[i].failure.cycle != nil {
			return nil
		}
		return s.finalize(ctx, fresh[i])
	})
	for _, found := range fresh {
		s.add(found)
	}
	for _, o := range failed {
		if found := s.instances[o.failure.key]; found != nil {
			if found.count++; !found.isFinal && o.isSimplerThan(found.outcome) {
				found.outcome = o
			}
		}
	}
	return err
}

// finalize shrinks and traces the outcome of an instance.
func (p *program) finalize(ctx context.Context, found *instance) (err error) {
	o := found.outcome
	if found.isFinal = true; !o.isSerial {
		if o, err = p.shrink(ctx, o); err != nil {
			return err
		}
	}
	again := o.following(o.Switches)
	again.isRecorded, again.isTraced = true, true
	traced, err := p.try(ctx, again)
	if err != nil {
		return err
	}
	if found.outcome = o; traced.failsWith(o.failure.key) {
		found.outcome = traced
	}
	found.recording, found.graph = nil, nil
	return nil
}

// findings returns one for each cause, the likeliest first. If ctx ends, some have no trace.
func (s *search) findings(ctx context.Context) ([]Finding, error) {
	var groups [][]*instance
	for _, found := range s.found {
		if i := slices.IndexFunc(groups, func(group []*instance) bool { return group[0].cause == found.cause }); i >= 0 {
			groups[i] = append(groups[i], found)
		} else {
			groups = append(groups, []*instance{found})
		}
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b *instance) int {
			return cmp.Or(min(schedule.Preemptions(a.Switches), 2)/2-min(schedule.Preemptions(b.Switches), 2)/2, b.count-a.count)
		})
	}
	err := s.each(ctx, len(groups), func(ctx context.Context, i int) error {
		if groups[i][0].isFinal {
			return nil
		}
		return s.finalize(ctx, groups[i][0])
	})
	var findings []Finding
	for _, group := range groups {
		f := s.finding(group[0].outcome, group[0].cause)
		for _, found := range group {
			f.Instances, f.Count = append(f.Instances, found.instance(found.count)), f.Count+found.count
		}
		if !group[0].isTraced && err == nil {
			s.note("Finding %s did not happen again under its schedule, so the program depends on something outside it.", f.ID)
		}
		findings = append(findings, f)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(a.difficulty()-b.difficulty(), b.Count-a.Count) })
	return findings, err
}

// difficulty is lower for what needs less luck.
func (f Finding) difficulty() int {
	if f.Kind == Serial {
		return -1
	}
	return f.Preemptions
}

// kind is Serial only if the program's own threads did not race either, as they can across a sleep or the end of a time slice.
func (o *outcome) kind() Kind {
	wasPreempted := slices.ContainsFunc(o.trace, func(e Event) bool { return e.Action == Preempted })
	if o.isSerial && o.failure.kind != Invariant && !o.failure.isRace && !wasPreempted {
		return Serial
	}
	return o.failure.kind
}

// cause returns that of a failure. The graph lets the variants of one knot of imports have the same.
func (o *outcome) cause(g *graph) string {
	switch f := o.failure; {
	case o.kind() == Serial:
		return f.site + ", with no race"
	case f.cause != "":
		return f.cause
	case f.cycle != nil:
		return fmt.Sprintf("module '%s' is in a cycle of imports", g.knot(f.cycle[0], commonPackage(f.cycle[0], f.cycle[len(f.cycle)-1])))
	default:
		return f.site
	}
}

func (o *outcome) instance(count int) Instance {
	i := Instance{Kind: o.kind(), Message: o.failure.message, Modules: slices.Clone(o.entries), Count: count}
	if len(o.failure.threads) > 0 {
		i.At = o.failure.threads[0].At
	}
	return i
}

// finding has no instances yet.
func (p *program) finding(o *outcome, cause string) Finding {
	sum := sha256.Sum256([]byte(cause))
	f := Finding{
		ID: fmt.Sprintf("%x", sum[:6]), Cause: cause,
		Kind: o.kind(), Message: o.failure.message, Threads: o.failure.threads, Change: o.failure.change, Fix: o.failure.fix,
		Preemptions: schedule.Preemptions(o.Switches), Schedule: p.scheduleOf(o), Trace: o.trace,
	}
	if o.isTraced { // which also counts the ends of time slices
		f.Preemptions, f.staging = 0, p.stagingOf(o)
		for _, e := range o.trace {
			if e.Action == Preempted {
				f.Preemptions++
			}
		}
	}
	if f.Kind == Serial && o.failure.kind != Deadlock {
		f.Fix, f.Change = fixSerial, nil
	}
	return f
}
