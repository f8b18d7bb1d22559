package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/internal/tools/schedule"
)

const (
	defaultSchedules   = 1000
	defaultPreemptions = 2
	// defaultWork is about half a minute of one core.
	defaultWork = 20_000_000
	// fewestSchedules are tried even if the survey has used that up.
	fewestSchedules = 48
	// batchSize is how many schedules run side by side, at most, before their outcomes are read, in order.
	// It does not depend on the number of cores, so neither does the report.
	batchSize = 256
	// filingGrace is how long a search that was told to stop may take to shrink the failures that it has seen.
	filingGrace = 10 * time.Second
)

// A search is a call of Explore in progress.
type search struct {
	*program
	report       Report
	budget       int64          // of work, or zero
	scheduleWork int64          // of the schedules in the report
	abandoned    map[string]int // by reason
	raced        map[string]bool

	instances map[string]*instance // by key
	found     []*instance

	// The survey's results.
	graph            graph
	stage, warmStage *stage
	entries          []string          // of every schedule, unless there is a pool
	pool             []string          // a package and its modules, sorted, from which each schedule takes a few
	unloaded         []string          // those of them that the package does not import
	skipped          map[string]string // why, for the modules that are not in the pool
	triedAlone       map[string]bool
	sweeps           []*recording
	scriptSize       schedule.Estimate
	suspects         suspects
	plan             []suspect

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
	var budget int64
	if c.Schedules == 0 && c.Duration == 0 {
		c.Schedules, budget = defaultSchedules, defaultWork
	}
	c.Preemptions = cmp.Or(c.Preemptions, defaultPreemptions)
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
		program: p, report: Report{Strategy: c.Strategy, Seed: c.Seed, Stubbed: c.Stubs}, budget: budget,
		abandoned: map[string]int{}, raced: map[string]bool{}, instances: map[string]*instance{},
		skipped: map[string]string{}, triedAlone: map[string]bool{},
		suspects: suspects{byKey: map[string]*lead{}, known: map[suspect]bool{}},
	}
	if s.progress.Total = c.Schedules / c.Shard.Count; c.Shard.Index <= c.Schedules%c.Shard.Count {
		s.progress.Total++
	}
	return s, nil
}

var errTimeUp = errors.New("the time is up")

func (s *search) explore(ctx context.Context) (*Report, error) {
	defer s.runtime.Close()
	began, searching := time.Now(), ctx
	if s.config.Duration > 0 {
		var cancel context.CancelFunc
		searching, cancel = context.WithTimeoutCause(ctx, s.config.Duration, errTimeUp)
		defer cancel()
	}
	filing, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(searching, func() { time.AfterFunc(filingGrace, stop) })()
	if s.config.Progress != nil {
		s.config.Progress(s.progress) // the survey of a large package takes a while
	}
	isWorthwhile, err := s.survey(searching)
	switch {
	case err != nil:
	case !isWorthwhile:
		s.note("No schedule was tried, since the program does not get through its imports even one at a time.")
	case s.config.Strategy == Exhaustive:
		err = s.exhaust(searching, filing)
	default:
		err = s.sample(searching, filing)
	}
	if err != nil && searching.Err() == nil {
		return nil, err
	}
	findings, err := s.findings(filing)
	if err != nil && filing.Err() == nil {
		return nil, err
	}
	s.report.Findings, s.report.Accepted = s.config.Baseline.sift(findings)
	s.sumUp(isWorthwhile || searching.Err() != nil)
	s.report.Elapsed = time.Since(began)
	return &s.report, context.Cause(ctx)
}

func (s *search) note(format string, args ...any) {
	s.report.Notes = append(s.report.Notes, fmt.Sprintf(format, args...))
}

func (s *search) abandon(o *outcome) {
	s.report.Abandoned++
	s.abandoned[o.abandoned]++
}

// room returns how many schedules the next batch may have.
func (s *search) room() int {
	if s.abandoned[stoodStill] > 0 || s.budget > 0 && s.work.Load() >= s.budget && s.report.Schedules >= fewestSchedules {
		return 0
	}
	size := 16
	if s.report.Schedules > 0 { // a batch should be a small part of any budget
		size = int(min(max(defaultWork/30*int64(s.report.Schedules)/s.scheduleWork, 16), batchSize))
	}
	if s.config.Schedules > 0 {
		return min(size, s.progress.Total-s.report.Schedules)
	}
	return size
}

// sample tries the suspects and random schedules, whose numbers shards deal out.
func (s *search) sample(ctx, filing context.Context) error {
	s.makePlan()
	for s.room() > 0 {
		batch := make([]trial, s.room())
		for i := range batch {
			batch[i] = s.trialFor((s.report.Schedules+i)*s.config.Shard.Count + s.config.Shard.Index)
		}
		if err := s.runBatch(ctx, filing, batch); err != nil {
			return err
		}
	}
	return nil
}

// exhaust tries every schedule within the bound, for the entries or else for each pair of the pool.
func (s *search) exhaust(ctx, filing context.Context) error {
	f := newFrontier(s.config.Preemptions, cmp.Or(s.progress.Total, 100*defaultSchedules), s.config.Shard, s.stage)
	if s.pool == nil {
		f.add(branch{entries: s.entries})
	}
	for i, first := range s.pool {
		for _, second := range s.pool[i+1:] {
			f.add(branch{entries: []string{first, second}})
		}
	}
	for s.room() > 0 && !f.isEmpty() {
		if err := s.runBatch(ctx, filing, f.take(s.room())); err != nil {
			return err
		}
		f.grow()
	}
	s.report.Exhausted = f.isEmpty() && !f.hasDropped && s.report.Abandoned == 0
	return nil
}

// runBatch runs schedules, and adds them to the report.
func (s *search) runBatch(ctx, filing context.Context, batch []trial) error {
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
	var failed []*outcome
	for _, o := range outcomes {
		s.count(o)
		switch {
		case o.failure != nil:
			failed = append(failed, o)
		case o.abandoned != "":
			s.abandon(o)
		}
	}
	err = s.file(filing, failed)
	return cmp.Or(context.Cause(ctx), err)
}

// tryAll runs trials side by side, and calls each, unless it is nil, as one ends. If one stands
// still, the rest might take as long, so the outcomes end with those that have begun.
func (p *program) tryAll(ctx context.Context, trials []trial, each func()) ([]*outcome, error) {
	outcomes := make([]*outcome, len(trials))
	var hasStoodStill atomic.Bool
	err := p.each(ctx, len(trials), func(ctx context.Context, i int) (err error) {
		if hasStoodStill.Load() {
			return nil
		}
		if outcomes[i], err = p.try(ctx, trials[i]); err != nil {
			return err
		}
		if outcomes[i].abandoned == stoodStill {
			hasStoodStill.Store(true)
		}
		if each != nil {
			each()
		}
		return nil
	})
	return slices.DeleteFunc(outcomes, func(o *outcome) bool { return o == nil }), err
}

// each does count jobs, as many at once as the configuration allows, until one fails.
func (p *program) each(ctx context.Context, count int, job func(context.Context, int) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(p.config.Jobs, count) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				if err := job(ctx, i); err != nil {
					cancel(err)
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}
