package object

import "github.com/subpy/subpy/internal/engine/limits"

const (
	// maxNativeDepth bounds recursion through Go code, since overflowing the Go stack ends the process.
	maxNativeDepth = 30_000
	// bytesPerLevel estimates the Go stack that one level keeps. Its frames take up to about 1.3 KB,
	// and Go grows a stack by doubling it.
	bytesPerLevel = 2 << 10
	// depthStep is the number of levels that are charged for at once.
	depthStep = 12

	// ThreadSize estimates the memory of a thread that has not recursed.
	ThreadSize = depthStep * bytesPerLevel
)

// Enter counts one level of recursion in Go. Unless it fails, pair it with Leave.
func (t *Thread) Enter() error {
	if t.nativeDepth >= t.paidDepth {
		return t.enterDeeper()
	}
	t.nativeDepth++
	return nil
}

// Leave ends the level that Enter began.
func (t *Thread) Leave() { t.nativeDepth-- }

// Depth returns the number of levels that have been entered.
func (t *Thread) Depth() int { return t.nativeDepth }

// enterDeeper is Enter for a level whose Go stack has yet to be charged for.
//
//go:noinline
func (t *Thread) enterDeeper() error {
	if t.nativeDepth >= maxNativeDepth {
		return t.tooDeep()
	}
	if t.Interp.Heap.audit != nil {
		t.Interp.Collector.Entering(t)
		t.nativeDepth++
		return nil // paidDepth stays 0, so that every level comes here
	}
	if err := t.Reserve(depthStep * bytesPerLevel); err != nil {
		return err
	}
	t.Charge(depthStep * bytesPerLevel)
	t.paidDepth = min(t.nativeDepth+depthStep, maxNativeDepth)
	t.nativeDepth++
	return nil
}

// deepCall is the depth from which calls are checked by admitDeepCall.
const deepCall = 48

// admitDeepCall bounds chains of native wrappers, in which no Python code runs. If each wrapper calls
// the next twice, the time is quadratic or worse. If each adds an argument, the memory is.
func (t *Thread) admitDeepCall(arguments int) error {
	const (
		wide                 = bytesPerLevel / ValueSize // more arguments cost more than the level's stack
		veryDeep, manyValues = 2000, 1 << 21
		outgrownArrays       = 4 // outer levels keep the smaller arrays that held has had
	)
	if t.Turn.Tripped() {
		if err := t.Sched.Poll(); err != nil { // not t.Poll: a signal must not come between a block and its __exit__
			return err
		}
	}
	switch {
	case arguments <= wide:
		return nil
	case t.nativeDepth > veryDeep && len(t.held) > manyValues:
		return t.tooDeep()
	}
	return t.ReserveItems(len(t.held), outgrownArrays*ValueSize)
}

func (t *Thread) tooDeep() error {
	return t.Exceeded(limits.Recursion, RecursionError, "maximum recursion depth exceeded")
}

// size estimates the thread's memory for a walk. Go is slow to shrink a stack, so a thread pays for
// its greatest depth until it ends. The first thread never ends, and pays only for its present depth.
func (t *Thread) size() int {
	if threads := t.Interp.Threads; len(threads) > 0 && threads[0] == t {
		t.paidDepth = min(t.paidDepth, t.nativeDepth+depthStep)
	}
	return t.paidDepth * bytesPerLevel
}
