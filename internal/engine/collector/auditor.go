package collector

import (
	"math/bits"
	"runtime"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// An auditor is -X walkalways: it sweeps as often as it can, under the heap's audit, to find values that native code did not hold.
//
// It sweeps at every checkpoint until its allowance is spent, which a program that imports a package soon does.
// After that it sweeps where a miss is likeliest: under Go calls that it has seldom seen.
// There it also rehearses a sweep at the first call of a native function or slot, where other input would run Python code.
// It counts work and not time, so a failure repeats.
type auditor struct {
	allowance int64 // bytes of heap that it may yet sweep for no particular reason
	seen      map[situation]uint
	// depths has the native depth of each thread's last sweep. What that missed may come back as a call's result.
	depths map[*object.Thread]int
}

// A situation is the innermost Go calls at a checkpoint.
type situation [14]uintptr

const (
	firstAuditAllowance         = 1 << 30
	auditAllowancePerCheckpoint = 1 << 10
)

func newAuditor(t *object.Thread) *auditor {
	t.StartAudit()
	t.Turn.Trip(ceval.Collect)
	return &auditor{allowance: firstAuditAllowance, seen: map[situation]uint{}, depths: map[*object.Thread]int{}}
}

func (a *auditor) checkpoint(t *object.Thread) {
	const ownCalls = 6 // from here to the evaluation loop
	a.allowance += auditAllowancePerCheckpoint
	if bits.OnesCount(a.count(ownCalls)) > 1 {
		if a.allowance < 0 {
			return
		}
		a.allowance -= t.Interp.Heap.Live()
	}
	a.depths[t] = t.Depth()
	Of(t).endDropped(t)
}

func (a *auditor) entering(t *object.Thread) {
	const ownCalls = 4 // from here to the caller of Enter
	if a.count(ownCalls) == 1 {
		a.depths[t] = t.Depth() + 1
		t.RehearseSweep()
	}
}

// count returns how often the situation, less some innermost calls, has now been seen.
func (a *auditor) count(skip int) uint {
	var now situation
	runtime.Callers(skip+1, now[:])
	a.seen[now]++
	return a.seen[now]
}

func (a *auditor) produced(t *object.Thread, result object.Value) {
	if t.Depth() < a.depths[t] {
		delete(a.depths, t)
		defer t.Release(t.Hold(result))
		t.CheckHolds()
	}
}
