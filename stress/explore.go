package stress

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/internal/tools/schedule"
)

const (
	defaultSchedules   = 1000
	defaultPreemptions = 2
	// batchSize is how many schedules run side by side before their outcomes are read, in order.
	// It is fixed so that the report does not depend on the number of cores.
	batchSize = 256
	// filingGrace is how long a search that was told to stop may take to shrink the failures that it has seen.
	filingGrace = 10 * time.Second
)

// A search is a call of Explore in progress.
type search struct {
	*program
	report    Report
	known     map[string]int // the index of the finding for each failure's key
	abandoned map[string]int // by reason

	// The survey's results.
	entries []string                     // of every schedule, unless there is a pool
	pool    []string                     // the modules of a package, from which each schedule takes a few
	sizes   map[string]schedule.Estimate // of each entry alone; "" stands for a script

	mu       sync.Mutex // guards progress while a batch runs
	progress Progress
}

// Explore searches for failures on all cores. Findings are not errors. If ctx ends first, it returns
// what it has found so far together with the cause.
func Explore(ctx context.Context, c Config) (*Report, error) {
	s, err := newSearch(c)
	if err != nil {
		return nil, err
	}
	return s.explore(ctx)
}

func newSearch(c Config) (*search, error) {
	c.Schedules, c.Preemptions = cmp.Or(c.Schedules, defaultSchedules), cmp.Or(c.Preemptions, defaultPreemptions)
	c.Strategy, c.Shard = cmp.Or(c.Strategy, PCT), cmp.Or(c.Shard, Shard{1, 1})
	switch {
	case c.Schedules < 0 || c.Preemptions < 0:
		return nil, usage("the numbers of schedules and pre-emptions cannot be negative")
	case c.Strategy != PCT && c.Strategy != Random && c.Strategy != Exhaustive:
		return nil, usage("the strategy %q is not one of %s, %s and %s", c.Strategy, PCT, Random, Exhaustive)
	case c.Shard.Index < 1 || c.Shard.Index > c.Shard.Count:
		return nil, usage("there is no shard %d of %d", c.Shard.Index, c.Shard.Count)
	}
	p, err := newProgram(c)
	if err != nil {
		return nil, err
	}
	s := &search{
		program: p, report: Report{Strategy: c.Strategy, Seed: c.Seed},
		known: map[string]int{}, abandoned: map[string]int{}, sizes: map[string]schedule.Estimate{},
	}
	if s.progress.Total = c.Schedules / c.Shard.Count; c.Shard.Index <= c.Schedules%c.Shard.Count {
		s.progress.Total++
	}
	return s, nil
}

func (s *search) explore(ctx context.Context) (*Report, error) {
	defer s.runtime.Close()
	began := time.Now()
	if s.config.Progress != nil {
		s.config.Progress(s.progress) // the survey of a large package takes a while
	}
	isWorthwhile, err := s.survey(ctx)
	switch {
	case err != nil:
	case !isWorthwhile:
		s.note("No schedule was tried, since the program does not get through its imports even one at a time.")
	case s.config.Strategy == Exhaustive:
		err = s.exhaust(ctx)
	default:
		err = s.sample(ctx)
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	for _, why := range slices.Sorted(maps.Keys(s.abandoned)) {
		s.note("%d of the schedules were abandoned, since %s.", s.abandoned[why], why)
	}
	s.report.Elapsed = time.Since(began)
	return &s.report, err
}

func (s *search) note(format string, args ...any) {
	s.report.Notes = append(s.report.Notes, fmt.Sprintf(format, args...))
}

// room returns how many schedules the next batch may have.
func (s *search) room() int {
	if s.abandoned[stoodStill] > 0 {
		return 0
	}
	return min(batchSize, s.progress.Total-s.report.Schedules)
}

// sample tries random schedules. Each depends only on the seed and its number, which shards deal out.
func (s *search) sample(ctx context.Context) error {
	for s.room() > 0 {
		batch := make([]trial, s.room())
		for i := range batch {
			number := (s.report.Schedules+i)*s.config.Shard.Count + s.config.Shard.Index
			batch[i] = s.randomTrial(rand.New(rand.NewPCG(s.config.Seed, uint64(number)*0x9E3779B97F4A7C15)))
		}
		if err := s.runBatch(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) randomTrial(random *rand.Rand) trial {
	t := trial{entries: s.entries}
	if s.pool != nil {
		count := 2 + random.IntN(4)/3
		for _, i := range random.Perm(len(s.pool))[:min(count, len(s.pool))] {
			t.entries = append(t.entries, s.pool[i])
		}
	}
	size := s.sizes[""]
	for _, entry := range t.entries {
		size.Steps += s.sizes[entry].Steps
		size.Checkpoints += s.sizes[entry].Checkpoints
	}
	if t.policy = schedule.NewRandom(random, size); s.config.Strategy == PCT {
		t.policy = schedule.NewPCT(random, size, s.config.Preemptions)
	}
	return t
}

// exhaust tries every schedule within the bound, for the entries or else for each pair of the pool.
func (s *search) exhaust(ctx context.Context) error {
	f := newFrontier(s.config.Preemptions, s.progress.Total, s.config.Shard)
	if s.pool == nil {
		f.add(branch{entries: s.entries})
	}
	for i, first := range s.pool {
		for _, second := range s.pool[i+1:] {
			f.add(branch{entries: []string{first, second}})
		}
	}
	for s.room() > 0 && !f.isEmpty() {
		if err := s.runBatch(ctx, f.take(s.room())); err != nil {
			return err
		}
		f.grow()
	}
	s.report.Exhausted = f.isEmpty() && !f.hasDropped && s.report.Abandoned == 0
	return nil
}

// runBatch runs schedules, and adds them to the report.
func (s *search) runBatch(ctx context.Context, batch []trial) error {
	outcomes, err := s.tryAll(ctx, batch, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.progress.Done++; s.config.Progress != nil {
			s.config.Progress(s.progress)
		}
	})
	if err != nil && ctx.Err() == nil {
		return err
	}
	filing, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(filingGrace, stop) })()
	for _, o := range outcomes {
		s.report.Schedules++
		s.report.Steps += int64(o.Steps)
		switch {
		case o.failure != nil:
			if err := s.file(filing, o, false); err != nil {
				return cmp.Or(context.Cause(ctx), err)
			}
			s.report.Findings[s.known[o.failure.key]].Count++
		case o.abandoned != "":
			s.report.Abandoned++
			s.abandoned[o.abandoned]++
		}
	}
	return context.Cause(ctx)
}

// tryAll runs trials on all cores, and calls each, unless it is nil, as one ends. If one stands
// still, the rest might take as long, so the outcomes end with those that have begun.
func (p *program) tryAll(ctx context.Context, trials []trial, each func()) ([]*outcome, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	outcomes := make([]*outcome, len(trials))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(trials)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(trials); i = int(taken.Add(1)) - 1 {
				var err error
				if outcomes[i], err = p.try(ctx, trials[i]); err != nil {
					cancel(err)
					return
				}
				if outcomes[i].abandoned == stoodStill {
					taken.Store(int64(len(trials)))
				}
				if each != nil {
					each()
				}
			}
		})
	}
	workers.Wait()
	return slices.DeleteFunc(outcomes, func(o *outcome) bool { return o == nil }), context.Cause(ctx)
}
