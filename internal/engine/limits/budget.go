package limits

import (
	"sync/atomic"

	"github.com/subpy/subpy/ceval"
)

// A Budget is what each call from Go may use afresh. Work that outlives a call goes on with what is left, until the next.
type Budget struct {
	// CPU is nil for an interpreter that is the whole process.
	CPU *ceval.Meter
	// MaxGoCalls is zero for no limit.
	MaxGoCalls int64

	goCallsLeft atomic.Int64
}

// Refill makes the budget that of a number of calls, which run side by side.
func (b *Budget) Refill(calls int) {
	if b.MaxGoCalls > 0 {
		const plenty = 1 << 40 // so that the product fits
		b.goCallsLeft.Store(min(b.MaxGoCalls, plenty) * int64(calls))
	}
	if b.CPU != nil {
		b.CPU.Refill(calls)
	}
}

// TakeGoCall counts a call of a Go function, and reports whether it may be made.
func (b *Budget) TakeGoCall() bool { return b.MaxGoCalls == 0 || b.goCallsLeft.Add(-1) >= 0 }

// HasRefusedGoCall reports whether TakeGoCall has failed since the last Refill.
func (b *Budget) HasRefusedGoCall() bool { return b.goCallsLeft.Load() < 0 }
