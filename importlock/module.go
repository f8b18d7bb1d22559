package importlock

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/ceval"
)

// A DeadlockError says that waiting for a module lock would have closed a cycle.
type DeadlockError struct {
	// Cycle starts with the module that was asked for. The holder of each module's
	// lock waits for the next, and the last is held by the thread that asked.
	Cycle []string
}

func (e *DeadlockError) Error() string {
	return "import deadlock: " + strings.Join(e.Cycle, " -> ") + " -> " + e.Cycle[0]
}

// A ModuleLock is held while its module is found, loaded or reloaded.
type ModuleLock struct {
	set   *Set
	name  string
	state ownership
	users int // calls of Set.Acquire that are waiting or not yet released
}

// Name returns the name of the lock's module.
func (l *ModuleLock) Name() string { return l.name }

// Owner returns the thread that holds the lock, or nil.
func (l *ModuleLock) Owner() *ceval.Thread { return l.state.owner }

// Acquire takes the lock. It returns a [*DeadlockError] if the lock's owner is
// waiting, however indirectly, for t. Its other errors are those of [ceval.Thread.Wait].
func (l *ModuleLock) Acquire(t *ceval.Thread) error {
	t.Step("acquire module lock", l)
	if l.state.tryAcquire(t, l) {
		return nil
	}
	defer l.set.markWaiting(t, l)()
	var cycle []string
	err := l.state.waiters.Wait(t, ceval.Wait{What: "module lock", On: l}, func() bool {
		if l.state.tryAcquire(t, l) {
			return true
		}
		cycle = l.set.cycle(t, l)
		return cycle != nil
	})
	if cycle != nil {
		t.Note("refused", l)
		return &DeadlockError{cycle}
	}
	return err
}

// Release undoes one Acquire, or returns [ErrNotHeld].
func (l *ModuleLock) Release(t *ceval.Thread) error {
	t.Step("release module lock", l)
	return l.state.release(t, l)
}

// A Set is the locks of one interpreter. The zero value is ready to use.
type Set struct {
	Import ImportLock

	modules map[string]*ModuleLock // only those in use
	// A thread waits for several locks if a signal handler imports during a wait.
	waiting map[*ceval.Thread][]*ModuleLock
}

// NewLock returns a lock that takes part in s's deadlock detection, but is not
// the one that [Set.Acquire] uses for name.
func (s *Set) NewLock(name string) *ModuleLock { return &ModuleLock{set: s, name: name} }

// Acquire takes the lock of the named module, as [ModuleLock.Acquire] does.
// Like CPython it first passes through the import lock, so a thread that holds
// that lock keeps all others from starting an import.
func (s *Set) Acquire(t *ceval.Thread, name string) error {
	if err := s.Import.Acquire(t); err != nil {
		return err
	}
	l := s.use(name)
	err := s.Import.Release(t)
	if err == nil {
		err = l.Acquire(t)
	}
	if err != nil {
		s.unuse(l)
	}
	return err
}

// Release undoes one Acquire of the named module, or returns [ErrNotHeld].
func (s *Set) Release(t *ceval.Thread, name string) error {
	l := s.modules[name]
	if l == nil {
		return ErrNotHeld
	}
	err := l.Release(t)
	if err == nil {
		s.unuse(l)
	}
	return err
}

// Await waits until no other thread is loading the named module. If that would
// deadlock it returns nil at once, and the caller goes on with a partly
// initialised module, as in a circular import on one thread.
func (s *Set) Await(t *ceval.Thread, name string) error {
	switch err := s.Acquire(t, name); err.(type) {
	case nil:
		return s.Release(t, name)
	case *DeadlockError:
		return nil
	default:
		return err
	}
}

// Held returns the names of the modules whose locks are held, sorted.
func (s *Set) Held() []string {
	var names []string
	for name, l := range s.modules {
		if l.Owner() != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Waiting returns, for each thread that waits for a module lock, the names of the modules it waits for.
func (s *Set) Waiting() map[*ceval.Thread][]string {
	names := make(map[*ceval.Thread][]string, len(s.waiting))
	for t, locks := range s.waiting {
		for _, l := range locks {
			names[t] = append(names[t], l.name)
		}
	}
	return names
}

func (s *Set) use(name string) *ModuleLock {
	l := s.modules[name]
	if l == nil {
		if s.modules == nil {
			s.modules = make(map[string]*ModuleLock)
		}
		l = s.NewLock(name)
		s.modules[name] = l
	}
	l.users++
	return l
}

func (s *Set) unuse(l *ModuleLock) {
	if l.users--; l.users == 0 {
		delete(s.modules, l.name)
	}
}

func (s *Set) markWaiting(t *ceval.Thread, l *ModuleLock) (unmark func()) {
	if s.waiting == nil {
		s.waiting = make(map[*ceval.Thread][]*ModuleLock)
	}
	outer := s.waiting[t]
	s.waiting[t] = append(outer, l)
	return func() {
		if s.waiting[t] = outer; outer == nil {
			delete(s.waiting, t)
		}
	}
}

// cycle returns the shortest chain of waits from wanted to a lock that t holds, or nil.
func (s *Set) cycle(t *ceval.Thread, wanted *ModuleLock) []string {
	reachedFrom := map[*ModuleLock]*ModuleLock{wanted: nil}
	for queue := []*ModuleLock{wanted}; len(queue) > 0; queue = queue[1:] {
		l := queue[0]
		if l.Owner() == t {
			var names []string
			for ; l != nil; l = reachedFrom[l] {
				names = append(names, l.name)
			}
			slices.Reverse(names)
			return names
		}
		for _, next := range s.waiting[l.Owner()] {
			if _, seen := reachedFrom[next]; !seen {
				reachedFrom[next] = l
				queue = append(queue, next)
			}
		}
	}
	return nil
}
