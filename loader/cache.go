package loader

import (
	"context"
	"math"
	"sync"
	"unsafe"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A Cache holds compiled code for any number of loaders, which must all have
// equivalent compilers. An entry is keyed by what it was made from, so loaders
// that see different files at one path never get each other's code.
//
// Any goroutine may use a Cache. Those that want the same entry at once make it once.
type Cache[C any] struct {
	limit int64

	mu      sync.Mutex // guards the rest; never held while code is made
	entries *simplelru.LRU[key, weighed[C]]
	frozen  map[key]entry[C]      // never dropped, since a table is only as large as its host made it
	making  map[key]chan struct{} // closed when the attempt ends
	stats   CacheStats
}

// CacheStats describe a [Cache] at one moment.
type CacheStats struct {
	Hits, Misses int64
	Entries      int
	Size         int64 // what counts against the limit, in bytes
}

// A key says what code was made from. It has the input itself, a place in an immutable
// tree, or a frozen module.
type key struct {
	input      string // hashing it into a digest would take a twentieth of an import
	tree, path string
	frozen     *Frozen
	optimize   int
	marshalled bool // the input is marshal data, not source
}

func sourceKey(source []byte, optimize int) key {
	return key{input: string(source), optimize: optimize}
}

// marshalKey shares the memory of data, as the code may, so nothing must change that again.
func marshalKey(data []byte) key {
	return key{input: unsafe.String(unsafe.SliceData(data), len(data)), marshalled: true}
}

func frozenKey(f *Frozen, optimize int) key {
	if f.Code != nil {
		return key{frozen: f, marshalled: true}
	}
	return key{frozen: f, optimize: optimize}
}

// An entry is code and the number of bytes it was made from.
type entry[C any] struct {
	code C
	size int
}

// A Weigher is code that knows how much memory it takes.
type Weigher interface {
	// Weigh calls report with the size of the code in bytes, and again with the increase whenever that grows.
	// report returns whether the cache has the code. A [Cache] calls Weigh once, before any other goroutine has the code.
	Weigh(report func(bytes int) (isCached bool))
}

// A weighed entry is one that counts against the limit.
type weighed[C any] struct {
	entry[C]
	*weight
}

// A weight is apart from its entry, so that code which outlives the entry does not keep the key. The cache's lock guards it.
type weight struct {
	bytes     int64
	isCounted bool
}

// entryOverhead is added to each entry's size, to bound the number of tiny ones.
const entryOverhead = 512

// NewCache returns a cache that drops the least recently used code once it holds more than limit bytes.
// Code that is not a [Weigher] is taken to be as large as the source or bytecode that it was made from.
// The code of a host's frozen modules does not count, and is never dropped.
func NewCache[C any](limit int64) *Cache[C] {
	entries, _ := simplelru.NewLRU[key, weighed[C]](math.MaxInt, nil) // fails only for a size below 1
	return &Cache[C]{limit: limit, entries: entries, frozen: make(map[key]entry[C]), making: make(map[key]chan struct{})}
}

// Stats returns the cache's counters.
func (c *Cache[C]) Stats() CacheStats {
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := c.stats
	stats.Entries = c.entries.Len() + len(c.frozen)
	return stats
}

// get returns the entry for k, calling build if there is none. A failure is not
// shared, since it may name the caller's file or come from its cancellation: the
// next waiter tries for itself.
func (c *Cache[C]) get(ctx context.Context, k key, build func() (entry[C], error)) (entry[C], error) {
	for {
		e, ok, busy := c.lookupOrClaim(k)
		if ok {
			return e, nil
		}
		if busy == nil {
			return c.fill(k, build)
		}
		select {
		case <-busy:
		case <-ctx.Done():
			return entry[C]{}, context.Cause(ctx)
		}
	}
}

// lookupOrClaim returns the entry for k, or else a channel to wait on while
// another goroutine makes it. With neither, the caller must call fill.
func (c *Cache[C]) lookupOrClaim(k key) (e entry[C], ok bool, busy <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if k.frozen != nil {
		e, ok = c.frozen[k]
	} else {
		var found weighed[C]
		found, ok = c.entries.Get(k)
		e = found.entry
	}
	if ok {
		c.stats.Hits++
	} else if busy = c.making[k]; busy == nil {
		c.stats.Misses++
		c.making[k] = make(chan struct{})
	}
	return e, ok, busy
}

func (c *Cache[C]) fill(k key, build func() (entry[C], error)) (entry[C], error) {
	defer c.unclaim(k) // even if build panics
	e, err := build()
	if err == nil {
		c.add(k, e)
	}
	return e, err
}

func (c *Cache[C]) unclaim(k key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.making[k])
	delete(c.making, k)
}

func (c *Cache[C]) add(k key, e entry[C]) {
	w := &weight{bytes: entryOverhead + int64(e.size)}
	if code, ok := any(e.code).(Weigher); ok && k.frozen == nil {
		w.bytes = entryOverhead + int64(len(k.input))
		code.Weigh(func(bytes int) bool { return c.grow(w, int64(bytes)) })
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case k.frozen != nil:
		c.frozen[k] = e
	case w.bytes <= c.limit:
		c.entries.Add(k, weighed[C]{e, w})
		w.isCounted = true
		c.count(w.bytes)
	}
}

func (c *Cache[C]) grow(w *weight, bytes int64) (isCached bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if w.bytes += bytes; w.isCounted {
		c.count(bytes)
	}
	return w.isCounted
}

// count adds to the size, and drops entries until that is within the limit. The lock is held.
func (c *Cache[C]) count(bytes int64) {
	for c.stats.Size += bytes; c.stats.Size > c.limit; {
		_, oldest, _ := c.entries.RemoveOldest()
		c.stats.Size -= oldest.bytes
		oldest.isCounted = false
	}
}
