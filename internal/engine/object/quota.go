package object

import (
	"math"
	"sync"
	"sync/atomic"
)

// A Quota holds the limits that an interpreter shares with those it creates. Any goroutine may use it.
type Quota struct {
	Threads  Allowance // started by Python code
	Children Allowance
	// Recursion is the highest recursion limit.
	Recursion int

	memory int64

	mu      sync.Mutex
	live    int64 // what the heaps last reported, and what is charged outside them
	granted int64 // what they may allocate before they next report
	heaps   int64
	ceiling int64 // where the reserve for handling MemoryError ends; 0 while live is within the limit
}

// maxErrorReserve bounds what a script may allocate past its limit, in all, to handle the MemoryError.
const maxErrorReserve = 4 << 20

// The limits of a Quota that sets none.
const (
	DefaultMaxThreads  = 10_000
	DefaultMaxChildren = 100_000
)

// A Limit is the Go error inside an exception that a limit raised. It is the name of a field of interp.Limits.
type Limit string

// The limits that the engine enforces. Package host has the others.
const (
	MemoryLimit    Limit = "Memory"
	ThreadLimit    Limit = "Threads"
	ChildLimit     Limit = "Children"
	RecursionLimit Limit = "Recursion"
)

func (l Limit) Error() string { return "the limit " + string(l) + " was reached" }

// Exceeded raises an exception on behalf of a limit.
func (t *Thread) Exceeded(l Limit, class *Type, message string) error {
	return t.Raise(t.NewException(class, t.Text(message)).Wrapping(l))
}

// NewQuota returns a quota of some bytes of memory, where 0 is no limit.
func NewQuota(memory int64) *Quota {
	if memory <= 0 {
		memory = math.MaxInt64
	}
	return &Quota{
		memory: memory, Recursion: math.MaxInt,
		Threads: Allowance{Max: DefaultMaxThreads}, Children: Allowance{Max: DefaultMaxChildren},
	}
}

// Charge counts memory that is in no heap, such as a queued item, unless there is no room for it.
func (q *Quota) Charge(bytes int64) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if bytes > q.memory-q.live {
		return false
	}
	q.live += bytes
	return true
}

// Refund undoes a Charge.
func (q *Quota) Refund(bytes int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.live -= bytes
}

// An Allowance bounds the number of things that exist at once.
type Allowance struct {
	Max  int64
	used atomic.Int64
}

// Take counts one more, unless that is too many.
func (a *Allowance) Take() bool {
	if a.used.Add(1) > a.Max {
		a.Return()
		return false
	}
	return true
}

// Return undoes a Take.
func (a *Allowance) Return() { a.used.Add(-1) }

// Used returns the number taken.
func (a *Allowance) Used() int64 { return a.used.Load() }

func (h *Heap) join(q *Quota) {
	q.mu.Lock()
	q.heaps++
	q.mu.Unlock()
	h.quota = q
	h.renewCredit(0)
}

// Leave gives the heap's share back to its quota, when the interpreter has ended.
func (h *Heap) Leave() {
	q := h.quota
	q.mu.Lock()
	defer q.mu.Unlock()
	h.report(0)
	q.granted -= h.granted
	q.heaps--
}

// report tells the quota, whose lock is held, the heap's size.
func (h *Heap) report(size int64) {
	h.quota.live += size - h.reported
	h.reported = size
}

// renewCredit records the result of a walk, and decides how much may be allocated before the next.
func (h *Heap) renewCredit(live int64) {
	q := h.quota
	q.mu.Lock()
	defer q.mu.Unlock()
	h.report(live)
	q.granted -= h.granted
	h.live, h.granted = live, min(max(live*creditPerLiveByte, minCredit), q.available())
	h.credit = h.granted
	q.granted += h.granted
}

// available returns the most credit that one heap may have. The lock is held.
func (q *Quota) available() int64 {
	slack := q.memory / 8 // without it, a heap that is nearly full would be walked all the time
	if q.live > q.memory {
		if q.ceiling == 0 {
			q.ceiling = q.live + min(slack, maxErrorReserve)
		}
		return max(q.ceiling-q.live, 0) / q.heaps
	}
	q.ceiling = 0
	free := q.memory - q.live - q.granted
	if q.heaps > 1 {
		free /= 2 // leave some for the others
	}
	return max(free, slack/q.heaps)
}

// claim reports whether the quota has room for the heap and bytes more, and if so keeps that room from other heaps.
func (h *Heap) claim(bytes int64) bool {
	q, size := h.quota, h.Estimate()+bytes
	q.mu.Lock()
	defer q.mu.Unlock()
	if size-h.reported > q.memory-q.live {
		return false
	}
	h.report(size)
	return true
}
