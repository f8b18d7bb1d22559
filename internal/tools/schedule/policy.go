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

// An Estimate is how many points a run is likely to have, in all and at the eval breaker.
type Estimate struct{ Steps, Checkpoints int }

// NewPCT returns the policy of Burckhardt and others' probabilistic concurrency testing: the runnable thread with the
// highest priority runs, and at up to changes random points the running thread's becomes the lowest.
func NewPCT(random *rand.Rand, size Estimate, changes int) Policy {
	// In a large program checkpoints far outnumber the steps of imports, so half of the runs leave them out.
	skipsCheckpoints := 2*size.Checkpoints > size.Steps && random.IntN(2) == 0
	policy, points := &pct{random: random, skipsCheckpoints: skipsCheckpoints}, size.Steps
	if policy.skipsCheckpoints {
		points -= size.Checkpoints
	}
	for range 1 + random.IntN(changes) {
		policy.changes = append(policy.changes, 1+random.IntN(max(points, 1)))
	}
	return policy
}

type pct struct {
	random           *rand.Rand
	skipsCheckpoints bool
	changes          []int
	points, lowest   int
}

func (c *pct) Choose(p *Point) *Thread {
	isChange := false
	if !c.skipsCheckpoints || !p.IsCheckpoint() {
		c.points++
		isChange = slices.Contains(c.changes, c.points)
	}
	if isChange || p.IsOverdue {
		c.lowest--
		p.Current.priority = c.lowest
	}
	highest := p.Runnable[0]
	for _, t := range p.Runnable {
		if t.priority == 0 {
			t.priority = 1 + c.random.IntN(1<<30)
		}
		if t.priority > highest.priority {
			highest = t
		}
	}
	return highest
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
