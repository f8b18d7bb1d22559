package stress

import (
	"slices"

	"github.com/subpy/subpy/internal/tools/schedule"
)

// A branch is a schedule that has yet to be tried. Its children each have one more switch, after its last.
type branch struct {
	entries  []string
	switches []schedule.Switch
}

// A frontier lists schedules for an exhaustive search, those with fewest pre-emptions first.
type frontier struct {
	bound      int
	capacity   int // of each level: no more than this can ever be tried
	shard      Shard
	stage      *stage
	levels     [][]branch // by pre-emptions
	taken      []*sprout
	hasDropped bool
}

// A sprout is a branch that is being tried, with the switches that would make its children.
type sprout struct {
	branch
	choices []schedule.Switch
}

func newFrontier(bound, capacity int, shard Shard, st *stage) *frontier {
	return &frontier{bound: bound, capacity: capacity, shard: shard, stage: st}
}

func (f *frontier) isEmpty() bool {
	return !slices.ContainsFunc(f.levels, func(level []branch) bool { return len(level) > 0 })
}

func (f *frontier) add(b branch) {
	level := schedule.Preemptions(b.switches)
	for len(f.levels) <= level {
		f.levels = append(f.levels, nil)
	}
	if len(f.levels[level]) >= f.capacity {
		f.hasDropped = true
		return
	}
	f.levels[level] = append(f.levels[level], b)
}

// take returns up to n trials from the lowest level, which must exist. Call grow when they have run.
func (f *frontier) take(n int) (trials []trial) {
	level := slices.IndexFunc(f.levels, func(level []branch) bool { return len(level) > 0 })
	n = min(n, len(f.levels[level]))
	for _, b := range f.levels[level][:n] {
		s := &sprout{branch: b}
		f.taken = append(f.taken, s)
		trials = append(trials, trial{stage: f.stage, entries: b.entries, policy: &schedule.Follow{
			Switches: b.switches,
			Branch: func(choice schedule.Switch) {
				// Children go to two levels, so this many overflow one of them.
				if len(s.choices) <= 2*f.capacity && f.admits(level, choice) {
					s.choices = append(s.choices, choice)
				}
			},
		}})
	}
	f.levels[level] = f.levels[level][n:]
	return trials
}

// admits reports whether this search has the child that makes a choice. Shards deal out the
// first pre-emptions, so each tries the few schedules that have none.
func (f *frontier) admits(level int, choice schedule.Switch) bool {
	if !choice.Preempts {
		return true
	}
	return level < f.bound && (level > 0 || choice.Point%f.shard.Count == f.shard.Index-1)
}

func (f *frontier) grow() {
	for _, s := range f.taken {
		for _, choice := range s.choices {
			f.add(branch{s.entries, append(slices.Clip(s.switches), choice)})
		}
	}
	f.taken = nil
}
