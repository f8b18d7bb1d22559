package host

import (
	"sync/atomic"
	"syscall"
)

// ErrOutputLimit is the error of a write that goes past [Config.MaxOutput].
const ErrOutputLimit = syscall.EDQUOT

// An outputMeter counts the bytes offered to standard output and standard error.
type outputMeter struct {
	limit   int64 // zero for none
	offered atomic.Int64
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

// RenewOutput starts the count towards [Config.MaxOutput] afresh, for h and its children.
func (h *Host) RenewOutput() { h.files.output.offered.Store(0) }

// OutputWasCut reports whether any output has been dropped since [Host.RenewOutput].
func (h *Host) OutputWasCut() bool { return h.files.output.offered.Load() > h.files.output.limit }
