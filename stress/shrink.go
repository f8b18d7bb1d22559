package stress

import (
	"context"
	"slices"

	"github.com/subpy/subpy/internal/tools/schedule"
)

// shrinkRuns bounds the runs of each stage of shrinking.
const shrinkRuns = 256

// file adds a finding for the failure of o, unless there is one.
func (s *search) file(ctx context.Context, o *outcome, isSerial bool) (err error) {
	key := o.failure.key
	if _, ok := s.known[key]; ok {
		return nil
	}
	if !isSerial {
		if o, err = s.shrink(ctx, o); err != nil {
			return err
		}
	}
	again := o.following(o.Switches)
	again.isTraced = true
	traced, err := s.try(ctx, again)
	if err != nil {
		return err
	}
	if traced.failsWith(key) {
		o = traced
	} else {
		s.note("Finding %d did not happen again under its schedule, so the program depends on something outside it.", len(s.known)+1)
	}
	s.known[key] = len(s.report.Findings)
	s.report.Findings = append(s.report.Findings, s.finding(o))
	s.progress.Findings++
	return nil
}

func (p *program) finding(o *outcome) Finding {
	f := Finding{
		Kind: o.failure.kind, Message: o.failure.message, Threads: o.failure.threads, Fix: o.failure.fix,
		Preemptions: schedule.Preemptions(o.Switches), Schedule: p.scheduleOf(o), Trace: o.trace,
	}
	if o.isSerial && f.Kind != Invariant {
		if f.Kind = Serial; o.failure.kind != Deadlock {
			f.Fix = fixSerial
		}
	}
	return f
}

func (o *outcome) failsWith(key string) bool { return o.failure != nil && o.failure.key == key }

// isSimplerThan compares pre-emptions, and then switches.
func (o *outcome) isSimplerThan(other *outcome) bool {
	a, b := schedule.Preemptions(o.Switches), schedule.Preemptions(other.Switches)
	return a < b || a == b && len(o.Switches) < len(other.Switches)
}

// shrink returns the simplest run that it can find with the failure of o. That is a serial one if possible.
func (p *program) shrink(ctx context.Context, o *outcome) (*outcome, error) {
	if serial, err := p.firstLike(ctx, o, serialTrials(orders(o.entries))); serial != nil || err != nil {
		return serial, err
	}
	o, err := p.dropSwitches(ctx, o)
	if err != nil {
		return nil, err
	}
	// Dropping cannot find a schedule that takes another route, or does without a thread.
	f := newFrontier(schedule.Preemptions(o.Switches)-1, shrinkRuns, Shard{1, 1})
	if len(o.entries) > 2 {
		f.bound = max(min(f.bound+1, 1), f.bound)
		for i := range o.entries {
			f.add(branch{entries: slices.Delete(slices.Clone(o.entries), i, i+1)})
		}
	}
	f.add(branch{entries: o.entries})
	const batch = 32
	for runs := 0; runs < shrinkRuns && !f.isEmpty(); f.grow() {
		trials := f.take(batch)
		runs += len(trials)
		switch found, err := p.firstLike(ctx, o, trials); {
		case err != nil:
			return nil, err
		case found != nil && (found.isSimplerThan(o) || len(found.entries) < len(o.entries) && !o.isSimplerThan(found)):
			return found, nil
		}
	}
	return o, nil
}

// firstLike returns the outcome of the first trial that fails as o did, or nil.
func (p *program) firstLike(ctx context.Context, o *outcome, trials []trial) (*outcome, error) {
	outcomes, err := p.tryAll(ctx, trials, nil)
	if i := slices.IndexFunc(outcomes, func(other *outcome) bool { return other.failsWith(o.failure.key) }); i >= 0 && err == nil {
		return outcomes[i], nil
	}
	return nil, err
}

// dropSwitches removes ever shorter stretches of switches, for as long as the failure stays.
func (p *program) dropSwitches(ctx context.Context, o *outcome) (*outcome, error) {
	runs := 0
	for length := len(o.Switches); length > 0; {
		before := o
		// A switch away and the switch back often go only together, so pairs are tried at every place.
		for start := 0; start < len(o.Switches) && runs < shrinkRuns; runs++ {
			fewer := slices.Delete(slices.Clone(o.Switches), start, min(start+length, len(o.Switches)))
			switch other, err := p.try(ctx, o.following(fewer)); {
			case err != nil:
				return nil, err
			case other.failsWith(o.failure.key) && other.isSimplerThan(o):
				o = other
			case length == 2:
				start++
			default:
				start += length
			}
		}
		switch {
		case length > 2:
			length = max(length/2, 2)
		case length == 1 && o != before:
			length = 2
		default:
			length--
		}
	}
	return o, nil
}
