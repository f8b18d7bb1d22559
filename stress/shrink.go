package stress

import (
	"cmp"
	"context"
	"slices"

	"github.com/subpy/subpy/internal/tools/schedule"
)

// shrinkRuns bounds the runs of each stage of shrinking, which are fewer for a large program.
func (o *outcome) shrinkRuns() int {
	return int(min(max(defaultWork/100/work(o.Steps, len(o.begun)), 4), 256))
}

func (o *outcome) failsWith(key string) bool { return o.failure != nil && o.failure.key == key }

// isSimplerThan compares pre-emptions, then threads, and then switches.
func (o *outcome) isSimplerThan(other *outcome) bool {
	return cmp.Or(schedule.Preemptions(o.Switches)-schedule.Preemptions(other.Switches),
		len(o.entries)-len(other.entries), len(o.Switches)-len(other.Switches)) < 0
}

// shrink returns the simplest run that it can find with the failure of o. That is a serial one if possible.
func (p *program) shrink(ctx context.Context, o *outcome) (*outcome, error) {
	if !o.failure.needsThreads {
		if serial, err := p.firstLike(ctx, o, o.stage.serialTrials(orders(o.entries))); serial != nil || err != nil {
			return serial, err
		}
	}
	o, err := p.dropSwitches(ctx, o)
	if err != nil {
		return nil, err
	}
	shrinkRuns := o.shrinkRuns()
	// Dropping cannot find a schedule that takes another route, or does without a thread.
	f := newFrontier(schedule.Preemptions(o.Switches)-1, shrinkRuns, Shard{1, 1}, o.stage)
	if len(o.entries) > 2 {
		f.bound = max(min(f.bound+1, 1), f.bound)
		for i := range o.entries {
			f.add(branch{entries: slices.Delete(slices.Clone(o.entries), i, i+1)})
		}
	}
	f.add(branch{entries: o.entries})
	const batch = 32
	for runs := 0; runs < shrinkRuns && !f.isEmpty(); f.grow() {
		trials := f.take(min(batch, shrinkRuns))
		runs += len(trials)
		switch found, err := p.firstLike(ctx, o, trials); {
		case err != nil:
			return nil, err
		case found != nil && found.isSimplerThan(o):
			return found, nil
		}
	}
	return o, nil
}

// firstLike returns the outcome of the first trial that fails as o did, or nil.
func (p *program) firstLike(ctx context.Context, o *outcome, trials []trial) (*outcome, error) {
	for _, t := range trials {
		if other, err := p.try(ctx, t); err != nil || other.failsWith(o.failure.key) {
			return other, err
		}
	}
	return nil, nil
}

// dropSwitches removes ever shorter stretches of switches, for as long as the failure stays.
func (p *program) dropSwitches(ctx context.Context, o *outcome) (*outcome, error) {
	runs, shrinkRuns := 0, o.shrinkRuns()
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
