package runtime

import (
	"maps"
	"slices"

	"github.com/subpy/subpy/loader"
)

// Stats describe a [Runtime]. The figures are read one after another, while work goes on.
type Stats struct {
	Interpreters int   // open now, including those of pools and those that Python code made
	Started      int64 // interpreters so far
	Calls        int64 // served so far, by all interpreters
	Panics       int64 // interpreters so far that a bug in subpy has retired

	// These are totals over the open interpreters, as in [interp.Stats].
	Busy, Waiting, Threads int
	Memory                 int64

	Templates      int   // open now
	TemplateMemory int64 // that they hold, in bytes. The Memory of a copy has only what it has touched.
	Copies         int64 // the interpreters so far that were started from a template

	CodeCache loader.CacheStats
	Pools     []PoolStats // of the open pools, oldest first
}

// Stats returns the runtime's statistics. It never waits for an interpreter.
func (rt *Runtime) Stats() Stats {
	t := rt.actors.Totals()
	s := Stats{
		Interpreters: t.Open, Started: t.Started, Calls: t.Calls, Panics: t.Panics,
		Busy: t.Busy, Waiting: t.Waiting, Threads: t.Threads, Memory: t.Memory, CodeCache: t.CodeCache,
		Templates: int(t.Templates), TemplateMemory: t.TemplateBytes, Copies: t.Copies,
	}
	for _, p := range rt.listPools() {
		s.Pools = append(s.Pools, p.Stats())
	}
	return s
}

// PoolStats describe a [Pool] at one moment.
type PoolStats struct {
	Name string

	// Size is as configured. Idle and Busy add up to less while interpreters are being
	// replaced, and to more while jobs that began before a reload go on.
	Size, Idle, Busy int
	Waiting          int   // jobs in the queue
	Memory           int64 // of the idle and busy interpreters, as in [interp.Stats]

	Jobs               int64 // that have ended
	Failed             int64 // jobs that returned an error or panicked
	Refused            int64 // jobs refused with [ErrOverloaded]
	Replacements       int64 // interpreters that have taken another's place, except by a reload
	FailedReplacements int64 // attempts whose set-up failed
	Reloads            int64 // that succeeded
}

// Stats returns the pool's statistics. It never waits for an interpreter.
func (p *Pool) Stats() PoolStats {
	s, members := p.count()
	for _, m := range members { // without the lock, since they may measure their heaps
		s.Memory += m.Stats().Memory
	}
	return s
}

// count returns all the statistics but Memory, and the idle and busy interpreters.
func (p *Pool) count() (s PoolStats, members []*member) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s = p.counts
	s.Name, s.Size, s.Busy, s.Waiting = p.config.Name, p.config.Size, len(p.lent), p.waiters.Len()
	for _, m := range p.idle {
		if m.jobs == 0 {
			s.Idle++
			members = append(members, m)
		}
	}
	return s, slices.AppendSeq(members, maps.Keys(p.lent))
}
