package descriptor

import (
	"errors"
	"sync/atomic"
	"syscall"
)

// ErrOutputLimit is the error of a write that goes past the limit on output.
const ErrOutputLimit = syscall.EDQUOT

// An outputMeter counts the bytes offered to standard output and standard error.
type outputMeter struct {
	limit   int64 // zero for none
	offered atomic.Int64
	failure atomic.Pointer[error]
	refused [3]atomic.Int64 // how many bytes the last write to each standard descriptor left
}

// noteWrite keeps the failure of a write to a standard stream, unless a buffer is only trying the same bytes again.
func (m *outputMeter) noteWrite(fd, offered, taken int, err error) {
	if fd != syscall.Stdout && fd != syscall.Stderr {
		return
	}
	isRetry := m.refused[fd].Swap(int64(offered-taken)) == int64(offered)
	if isRefusal(err) && !isRetry {
		m.failure.Store(new(err))
	}
}

// CatchOutputFailure calls flush, and returns the error with which a standard stream refused new output meanwhile, if one did.
func (tb *Table) CatchOutputFailure(flush func()) error {
	tb.output.failure.Store(nil)
	flush()
	if failure := tb.output.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// isRefusal tells the failure of a write from whatever interrupted it.
func isRefusal(err error) bool {
	_, ok := errors.AsType[syscall.Errno](err)
	return ok
}

// admit counts some bytes, and returns how many of them are within the limit.
func (m *outputMeter) admit(size int) int {
	if m.limit == 0 {
		return size
	}
	excess := m.offered.Add(int64(size)) - m.limit
	return size - int(min(max(excess, 0), int64(size)))
}

// within writes the part of p that is within the limit.
func (m *outputMeter) within(p []byte, write writerFunc) (int, error) {
	admitted := m.admit(len(p))
	n, err := write(p[:admitted])
	if err == nil && admitted < len(p) {
		return len(p), ErrOutputLimit // the rest is dropped, or a buffer would bring it to the next call
	}
	return n, err
}

// RenewOutput starts the count towards the limit on output afresh, for every interpreter that shares the table.
func (tb *Table) RenewOutput() { tb.output.offered.Store(0) }

// OutputWasCut reports whether any output has been dropped since [Table.RenewOutput].
func (tb *Table) OutputWasCut() bool { return tb.output.offered.Load() > tb.output.limit }
