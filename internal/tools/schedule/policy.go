package schedule

import (
	"math/rand/v2"
	"slices"
)

// A Policy makes the choices of one run.
type Policy interface {
	// Choose returns one of p.Runnable.
	Choose(p *Point) *Thread
}

// Follow makes the given switches where it can, and otherwise the default choice.
type Follow struct {
	Switches []Switch
	// Branch, if set, is called with each other choice that the run has after its last switch.
	Branch func(Switch)

	made int
}

// Choose implements [Policy].
func (f *Follow) Choose(p *Point) *Thread {
	if f.made < len(f.Switches) {
		return f.followed(p)
	}
	for _, t := range p.Runnable {
		if f.Branch != nil && t != p.Default {
			f.Branch(p.SwitchTo(t))
		}
	}
	return p.Default
}

func (f *Follow) followed(p *Point) *Thread {
	for _, s := range f.Switches {
		if s.Point != p.Current.Points || s.From != p.Current.ID() {
			continue
		}
		if i := slices.IndexFunc(p.Runnable, func(t *Thread) bool { return t.ID() == s.To }); i >= 0 {
			f.made++
			return p.Runnable[i]
		}
	}
	return p.Default
}

// An Estimate is a number of points, in all and at the eval breaker.
type Estimate struct{ Steps, Checkpoints int }

// Count adds a point.
func (e *Estimate) Count(p *Point) {
	if e.Steps++; p.IsCheckpoint() {
		e.Checkpoints++
	}
}

// A ranking gives each thread a priority: the highest to its favourites, in order, and random ones to the rest.
type ranking struct {
	random     *rand.Rand
	favourites []uint64
	lowest     int
}

func (r *ranking) demote(t *Thread) {
	r.lowest--
	t.priority = r.lowest
}

func (r *ranking) highest(p *Point) *Thread {
	const span = 1 << 29
	highest := p.Runnable[0]
	for _, t := range p.Runnable {
		if t.priority == 0 {
			t.priority = 1 + r.random.IntN(span)
			if i := slices.Index(r.favourites, t.ID()); i >= 0 {
				t.priority = 2*span - i
			}
		}
		if t.priority > highest.priority {
			highest = t
		}
	}
	return highest
}

// NewPCT returns the policy of Burckhardt and others' probabilistic concurrency testing: the runnable thread with the
// highest priority runs, and at a few random points the running thread's becomes the lowest. Only contested points count.
// Each of stretches gives one such change, no further from the one before than its size.
func NewPCT(random *rand.Rand, favourites []uint64, stretches []Estimate) Policy {
	// In a large program checkpoints far outnumber the steps of imports, so half of the runs leave them out.
	skipsCheckpoints := 2*stretches[0].Checkpoints > stretches[0].Steps && random.IntN(2) == 0
	policy, at := &pct{ranking: ranking{random: random, favourites: favourites}, skipsCheckpoints: skipsCheckpoints}, 0
	for _, size := range stretches {
		if skipsCheckpoints {
			size.Steps -= size.Checkpoints
		}
		at += 1 + random.IntN(max(size.Steps, 1))
		policy.changes = append(policy.changes, at)
	}
	return policy
}

type pct struct {
	ranking
	skipsCheckpoints bool
	changes          []int
	points           int
}

func (c *pct) Choose(p *Point) *Thread {
	isChange := false
	if p.IsContested() && (!c.skipsCheckpoints || !p.IsCheckpoint()) {
		c.points++
		isChange = slices.Contains(c.changes, c.points)
	}
	if isChange || p.IsOverdue {
		c.demote(p.Current)
	}
	return c.highest(p)
}

// NewAimed returns a policy that pre-empts a thread only where isTarget says so, and then lets all the others go first.
func NewAimed(random *rand.Rand, favourites []uint64, isTarget func(*Point) bool) Policy {
	return &aimed{ranking: ranking{random: random, favourites: favourites}, isTarget: isTarget}
}

type aimed struct {
	ranking
	isTarget func(*Point) bool
	quanta   int
}

func (a *aimed) Choose(p *Point) *Thread {
	const patience = 10 // quanta, since the thread that was pre-empted is to wait for long work too
	if p.IsOverdue {
		a.quanta++
	}
	if a.isTarget(p) || p.IsOverdue && a.quanta%patience == 0 {
		a.demote(p.Current)
	} else if slices.Contains(p.Runnable, p.Current) {
		return p.Current
	}
	return a.highest(p)
}

// NewRandom returns a policy that chooses a random thread at random points. How often is itself random,
// since some races need many switches and others a long stretch with none.
func NewRandom(random *rand.Rand, size Estimate) Policy {
	const most = 7 // as a power of two
	return &walk{random, max(size.Steps>>(1+random.IntN(most)), 1)}
}

type walk struct {
	random  *rand.Rand
	stretch int // the mean number of points between choices
}

func (w *walk) Choose(p *Point) *Thread {
	if len(p.Runnable) == 1 || p.Default == p.Current && w.random.IntN(w.stretch) != 0 {
		return p.Default
	}
	return p.Runnable[w.random.IntN(len(p.Runnable))]
}
