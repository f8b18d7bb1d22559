package limits

import "math"

const (
	// roomToRaise is the credit that no large object may take, so that its MemoryError can be raised and caught.
	roomToRaise = 16 << 10
	// claimedAhead spares a native loop the quota's lock while a walk is due, if the limit is far off.
	claimedAhead = 256 << 10
	// maxAllocation bounds one allocation when there is no limit, since Go cannot survive a failed one.
	maxAllocation = 16 << 30
)

// A Pace says how much may be allocated between walks when the limit is far off: the larger of its two amounts.
type Pace struct {
	Bytes       int64
	PerLiveByte float64
}

// DefaultPace keeps walks of a small heap rare, and their cost a small share of the cost of allocation.
func DefaultPace() Pace { return Pace{Bytes: 32 << 20, PerLiveByte: 8} }

func (p Pace) credit(live int64) int64 {
	return max(p.Bytes, int64(min(float64(live)*p.PerLiveByte, 1<<60)))
}

// An Account is one heap's share of a Quota. Nothing tells it when an object dies, so it knows the heap's size only
// just after a walk. It then gets credit, which allocations spend until the next walk is due.
// Only the holder of the heap's turn may use it.
type Account struct {
	// Cached is the part of the measured size that the runtime's cache has too.
	Cached int64

	credit      int64 // bytes that may be allocated before the next walk
	granted     int64 // the credit just after the last walk
	live        int64 // the size that the last walk found
	earlier     int64 // the bytes allocated before the last walk
	reported    int64 // the size that the quota knows of
	measured    int64 // the size that a walk last found, even if it renewed nothing
	verified    int64 // the bytes that had been spent by then
	isSweepOwed bool
	quota       *Quota
	pace        Pace
}

// Open makes a the account of an empty heap.
func (a *Account) Open(q *Quota) {
	q.mu.Lock()
	q.heaps++
	q.mu.Unlock()
	a.quota, a.pace = q, DefaultPace()
	a.Renew(0)
}

// Close gives the heap's share back to its quota.
func (a *Account) Close() {
	q := a.quota
	q.mu.Lock()
	defer q.mu.Unlock()
	a.report(0)
	q.granted -= a.granted
	q.heaps--
}

// Quota returns the limits that the heap shares with others.
func (a *Account) Quota() *Quota { return a.quota }

// Limit returns the quota's Memory.
func (a *Account) Limit() int64 { return a.quota.memory }

// IsLimited reports whether the quota bounds memory.
func (a *Account) IsLimited() bool { return a.quota.memory != math.MaxInt64 }

// SetPace changes when walks are due. If the new pace is the quicker, it applies to the next walk too.
func (a *Account) SetPace(p Pace) {
	a.quota.mu.Lock()
	defer a.quota.mu.Unlock()
	a.pace = p
	excess := max(a.granted-p.credit(a.live), 0)
	a.credit, a.granted, a.quota.granted = a.credit-excess, a.granted-excess, a.quota.granted-excess
}

// Rounded returns about what Go takes for an allocation: its small sizes go up in steps of 16 bytes.
func Rounded(bytes int) int64 { return int64(bytes+15) &^ 15 }

// Spend records an allocation, and reports whether a walk is now due.
func (a *Account) Spend(bytes int) (isDue bool) {
	a.credit -= Rounded(bytes)
	return a.credit < 0
}

// IsDue reports whether the credit is spent, or a sweep is owed.
func (a *Account) IsDue() bool { return a.IsOverdrawn() || a.isSweepOwed }

// IsOverdrawn reports whether the credit is spent.
func (a *Account) IsOverdrawn() bool { return a.credit < 0 }

// OweSweep says that the last walk ended no object. Go keeps garbage that has a finalizer or a weak reference until one does.
func (a *Account) OweSweep() { a.isSweepOwed = true }

// IsSweepOwed reports whether OweSweep has been called since the last walk.
func (a *Account) IsSweepOwed() bool { return a.isSweepOwed }

// Live returns the size that the last walk found.
func (a *Account) Live() int64 { return a.live }

// Spent returns the bytes allocated since the last walk.
func (a *Account) Spent() int64 { return a.granted - a.credit }

// Allocated returns the bytes allocated since the account was opened.
func (a *Account) Allocated() int64 { return a.earlier + a.Spent() }

// Interval returns how much may be allocated between walks, when the limit is far off.
func (a *Account) Interval() int64 { return a.pace.credit(a.live) }

// Estimate returns an upper bound of the heap's size.
func (a *Account) Estimate() int64 { return a.live + a.Spent() }

// Measured records the result of a walk that leaves the credit as it is.
func (a *Account) Measured(size int64) { a.measured, a.verified = size, a.Spent() }

// Unmeasured returns the bytes allocated since any walk.
func (a *Account) Unmeasured() int64 { return a.Spent() - a.verified }

// IsUncertain reports whether so much has been allocated since any walk that it matters how much of it is garbage.
func (a *Account) IsUncertain() bool { return a.Unmeasured() > (a.measured-a.Cached)/4 }

// Likely returns the best guess at the heap's size, less what is Cached. Of a large amount that was allocated, most is usually garbage.
func (a *Account) Likely() int64 {
	known := max(a.measured-a.Cached, 0)
	if a.IsUncertain() && a.measured > 0 {
		return known
	}
	return known + a.Unmeasured()
}

// CouldFit reports whether an empty heap would have room for one allocation.
func (a *Account) CouldFit(bytes int64) bool {
	return bytes >= 0 && bytes <= min(a.quota.memory, maxAllocation)
}

// Affords reports whether an allocation is known to be allowed. If it is not, a walk may yet find room.
func (a *Account) Affords(bytes int64) bool {
	return bytes <= a.credit-roomToRaise || !a.IsLimited() || a.Estimate()+bytes < a.reported-roomToRaise || a.Claim(bytes)
}

// Claim reports whether the quota has room for the heap and bytes more, and if so keeps that room from other heaps.
func (a *Account) Claim(bytes int64) bool {
	q, size := a.quota, a.Estimate()+bytes
	q.mu.Lock()
	defer q.mu.Unlock()
	switch spare := q.memory - q.live - (size - a.reported); {
	case spare < 0:
		return false
	case spare > 64*claimedAhead:
		size += claimedAhead
	}
	a.report(size)
	return true
}

// Renew records the result of a walk, and decides how much may be allocated before the next.
func (a *Account) Renew(live int64) {
	q := a.quota
	q.mu.Lock()
	defer q.mu.Unlock()
	a.report(live)
	a.earlier += a.Spent()
	q.granted -= a.granted
	a.live, a.granted = live, min(a.pace.credit(live), q.available())
	a.credit, a.measured, a.verified, a.isSweepOwed = a.granted, live, 0, false
	q.granted += a.granted
}

// report tells the quota, whose lock is held, the heap's size.
func (a *Account) report(size int64) {
	a.quota.live += size - a.reported
	a.reported = size
}
