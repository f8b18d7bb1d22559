package finder

import (
	"iter"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// A Cache holds one finder for each path entry, however many goroutines ask for
// it at once. The zero value is empty and ready to use.
type Cache[F any] struct {
	mu    sync.Mutex // guards slots; never held while a finder is made
	slots map[string]*slot[F]
}

type slot[F any] struct {
	createMu sync.Mutex
	finder   atomic.Pointer[F]
}

// Get returns the finder for entry, calling create if there is none. Concurrent
// callers for one entry wait for that call, so create must not ask for the same
// entry. An error is not cached.
func (c *Cache[F]) Get(entry string, create func(entry string) (F, error)) (F, error) {
	s := c.slot(entry)
	s.createMu.Lock()
	defer s.createMu.Unlock()
	if f := s.finder.Load(); f != nil {
		return *f, nil
	}
	f, err := create(entry)
	if err == nil {
		s.finder.Store(&f)
	}
	return f, err
}

func (c *Cache[F]) slot(entry string) *slot[F] {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.slots[entry]
	if s == nil {
		if c.slots == nil {
			c.slots = make(map[string]*slot[F])
		}
		s = new(slot[F])
		c.slots[entry] = s
	}
	return s
}

// Delete forgets the finder for entry. It does not wait for one being made.
func (c *Cache[F]) Delete(entry string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.slots, entry)
}

// All yields each entry and its finder, sorted by entry. The loop may use c.
func (c *Cache[F]) All() iter.Seq2[string, F] {
	return func(yield func(string, F) bool) {
		c.mu.Lock()
		slots := maps.Clone(c.slots)
		c.mu.Unlock()
		for _, entry := range slices.Sorted(maps.Keys(slots)) {
			if f := slots[entry].finder.Load(); f != nil && !yield(entry, *f) {
				return
			}
		}
	}
}

// Peek returns the finder for entry, if one has been made.
func (c *Cache[F]) Peek(entry string) (finder F, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.slots[entry]; s != nil && s.finder.Load() != nil {
		return *s.finder.Load(), true
	}
	return finder, false
}

// Len returns the number of entries that have been asked for and not deleted.
func (c *Cache[F]) Len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.slots)
}
