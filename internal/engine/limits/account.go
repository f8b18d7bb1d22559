package limits

import "math"

const (
	// minCredit keeps walks of a small heap rare.
	minCredit = 32 << 20
	// creditPerLiveByte keeps the cost of walks a small share of the cost of allocation.
	creditPerLiveByte = 8
	// roomToRaise is the credit that no large object may take, so that its MemoryError can be raised and caught.
	roomToRaise = 16 << 10
	// maxAllocation bounds one allocation when there is no limit, since Go cannot survive a failed one.
	maxAllocation = 16 << 30
)

// An Account is one heap's share of a Quota. Nothing tells it when an object dies, so it knows the heap's size only
// just after a walk. It then gets credit, which allocations spend until the next walk is due.
// Only the holder of the heap's turn may use it.
type Account struct {
	credit   int64 // bytes that may be allocated before the next walk
	granted  int64 // the credit just after the last walk
	live     int64 // the size that the last walk found
	reported int64 // the size that the quota knows of
	quota    *Quota
}

// Open makes a the account of an empty heap.
func (a *Account) Open(q *Quota) {
	q.mu.Lock()
	q.heaps++
	q.mu.Unlock()
	a.quota = q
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

// Spend records an allocation, and reports whether a walk is now due.
func (a *Account) Spend(bytes int) (isDue bool) {
	a.credit -= int64(bytes)
	return a.credit < 0
}

// IsDue reports whether the credit is spent.
func (a *Account) IsDue() bool { return a.credit < 0 }

// Live returns the size that the last walk found.
func (a *Account) Live() int64 { return a.live }

// Spent returns the bytes allocated since the last walk.
func (a *Account) Spent() int64 { return a.granted - a.credit }

// Estimate returns an upper bound of the heap's size.
func (a *Account) Estimate() int64 { return a.live + a.Spent() }

// CouldFit reports whether an empty heap would have room for one allocation.
func (a *Account) CouldFit(bytes int64) bool {
	return bytes >= 0 && bytes <= min(a.quota.memory, maxAllocation)
}

// Affords reports whether an allocation is known to be allowed. If it is not, a walk may yet find room.
func (a *Account) Affords(bytes int64) bool {
	return bytes <= a.credit-roomToRaise || !a.IsLimited() || a.Claim(bytes)
}

// Claim reports whether the quota has room for the heap and bytes more, and if so keeps that room from other heaps.
func (a *Account) Claim(bytes int64) bool {
	q, size := a.quota, a.Estimate()+bytes
	q.mu.Lock()
	defer q.mu.Unlock()
	if size-a.reported > q.memory-q.live {
		return false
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
	q.granted -= a.granted
	a.live, a.granted = live, min(max(live*creditPerLiveByte, minCredit), q.available())
	a.credit = a.granted
	q.granted += a.granted
}

// report tells the quota, whose lock is held, the heap's size.
func (a *Account) report(size int64) {
	a.quota.live += size - a.reported
	a.reported = size
}
