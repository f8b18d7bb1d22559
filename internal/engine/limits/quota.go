// Package limits counts what interpreters use against what they may: memory, threads, children and the budget of each call.
package limits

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
	Budget    Budget

	memory int64

	mu      sync.Mutex
	live    int64 // what the heaps last reported, and what is charged outside them
	granted int64 // what they may allocate before they next report
	heaps   int64
	ceiling int64 // where the reserve for handling MemoryError ends; 0 while live is within the limit
}

// maxErrorReserve bounds what a script may allocate past its limit, in all, to handle the MemoryError.
const maxErrorReserve = 4 << 20

// DefaultMemory is the limit of an embedded interpreter that sets none.
const DefaultMemory = 1 << 30

// The limits of a Quota that sets none.
const (
	DefaultMaxThreads  = 10_000
	DefaultMaxChildren = 100_000
)

// A Limit is the Go error inside an exception that a limit raised. It is the name of a field of interp.Limits.
type Limit string

// The limits that the engine enforces. Package host has the others.
const (
	Memory    Limit = "Memory"
	Threads   Limit = "Threads"
	Children  Limit = "Children"
	Recursion Limit = "Recursion"
	GoCalls   Limit = "GoCalls"
)

func (l Limit) Error() string { return "the limit " + string(l) + " was reached" }

// NewQuota returns a quota of some bytes of memory, where 0 or less is no limit.
func NewQuota(memory int64) *Quota {
	if memory <= 0 {
		memory = math.MaxInt64
	}
	return &Quota{
		memory: memory, Recursion: math.MaxInt,
		Threads: Allowance{Max: DefaultMaxThreads}, Children: Allowance{Max: DefaultMaxChildren},
	}
}

// Memory returns the most bytes that the interpreters may hold, which is the largest int64 if there is no limit.
func (q *Quota) Memory() int64 { return q.memory }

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
	// Half of what is free stays for the other heaps, and for the few objects that are charged less than they take.
	return max((q.memory-q.live-q.granted)/2, slack/q.heaps)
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
