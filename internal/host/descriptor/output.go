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
	if _, isRefusal := errors.AsType[syscall.Errno](err); isRefusal && !isRetry {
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

// admit counts p, and returns the part of it that is within the limit.
func (m *outputMeter) admit(p []byte) []byte {
	if m.limit == 0 {
		return p
	}
	size := int64(len(p))
	excess := m.offered.Add(size) - m.limit
	return p[:size-min(max(excess, 0), size)]
}

// RenewOutput starts the count towards the limit on output afresh, for every interpreter that shares the table.
func (tb *Table) RenewOutput() { tb.output.offered.Store(0) }

// OutputWasCut reports whether any output has been dropped since [Table.RenewOutput].
func (tb *Table) OutputWasCut() bool { return tb.output.offered.Load() > tb.output.limit }
