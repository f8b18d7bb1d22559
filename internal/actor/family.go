package actor

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
)

// childCost is the memory of a new interpreter that its heap does not account for.
const childCost = 32 << 10

// A Family is an interpreter that Go started, its root, and those that Python code started from it. They
// have the root's rights and share its limits, and see no other interpreters. Any goroutine may use it.
type Family struct {
	root     *Actor
	exchange *crossinterp.Exchange

	mu       sync.Mutex
	children []*Actor // in order of id
	closed   bool
}

func newFamily(root *Actor, isScratch bool) *Family {
	return &Family{root: root, exchange: crossinterp.NewExchange(&root.runtime.lastQueueID, isScratch)}
}

// Exchange implements crossinterp.Family.
func (f *Family) Exchange() *crossinterp.Exchange { return f.exchange }

// Members implements crossinterp.Family.
func (f *Family) Members() []crossinterp.Member {
	members := []crossinterp.Member{f.root}
	for _, child := range f.listChildren() {
		members = append(members, child)
	}
	return members
}

func (f *Family) listChildren() []*Actor {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.children)
}

// Member implements crossinterp.Family.
func (f *Family) Member(id int64) crossinterp.Member {
	if id == 0 {
		return f.root
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if i, ok := f.search(id); ok {
		return f.children[i]
	}
	return nil
}

func (f *Family) search(id int64) (int, bool) {
	return slices.BinarySearchFunc(f.children, id, func(a *Actor, id int64) int { return cmp.Compare(a.ID(), id) })
}

// Start implements crossinterp.Family.
func (f *Family) Start(t *object.Thread, p *crossinterp.Profile) (crossinterp.Member, error) {
	c := Config{Options: t.Interp.Options, Imports: Owning(t).imports, Quota: t.Interp.Heap.Quota(), family: f, profile: p}
	c.Options.IsChild, c.Options.NoDaemonThreads = true, !p.Config.AllowDaemonThreads
	path := searchPath(t)
	if c.Options.NoSite {
		c.Options.Path = path
	}
	if admitChild(t) != nil {
		collector.Collect(t) // some may be garbage
		if err := admitChild(t); err != nil {
			return nil, err
		}
	}
	child, err := f.add(t, c)
	if err != nil {
		dismissChild(c.Quota)
		return nil, &crossinterp.Refusal{Reason: err}
	}
	if !c.Options.NoSite {
		if err := child.importSite(t, path); err != nil {
			t.Sched.Blocking(func() { child.Close() })
			return nil, err
		}
	}
	return child, nil
}

func (f *Family) add(t *object.Thread, c Config) (*Actor, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return nil, ErrClosed
	}
	child, err := f.root.runtime.start(t.Interp.Host.Child(), c)
	if err == nil {
		f.children = append(f.children, child)
	}
	return child, err
}

func admitChild(t *object.Thread) error {
	q := t.Interp.Heap.Quota()
	if !q.Children.Take() {
		return &crossinterp.Refusal{Reason: limits.Children}
	}
	if !q.Charge(childCost) {
		q.Children.Return()
		return t.NoMemory()
	}
	return nil
}

func dismissChild(q *limits.Quota) {
	q.Children.Return()
	q.Refund(childCost)
}

// leave takes an actor that has finished out of the family. The root takes the others with it.
func (f *Family) leave(a *Actor) {
	if a == f.root {
		f.mu.Lock()
		f.closed = true
		f.mu.Unlock()
		a.unfinished = errors.Join(a.unfinished, closeAll(f.listChildren()))
		f.exchange.Close()
		return
	}
	f.exchange.Forget(a.ID())
	f.mu.Lock()
	defer f.mu.Unlock()
	i, _ := f.search(a.ID())
	f.children = slices.Delete(f.children, i, i+1)
	dismissChild(a.main.Interp.Heap.Quota())
}
