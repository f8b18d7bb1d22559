package collector

import (
	"errors"
	"syscall"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
)

// NewDescriptor runs an operation that needs new descriptors, after ending dropped files if they have piled up.
// It is retried as by RetryIfShort. Its error is as from Thread.OSError.
func NewDescriptor(t *object.Thread, open func() (int, error), filenames ...object.Value) (fd int, err error) {
	defer t.Release(t.Hold(filenames...))
	Of(t).limitDropped(t, len(filenames) == 0)
	err = RetryIfShort(t, func() (err error) {
		fd, err = open()
		return err
	})
	return fd, t.OSError(err, filenames...)
}

// RetryIfShort runs an operation. If there are too many descriptors for it, it collects the forgotten files, and tries once more.
// It is retried as by RetryIfFull too.
func RetryIfShort(t *object.Thread, operation func() error) error {
	err := RetryIfFull(t, operation)
	if err != nil && (errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)) {
		Collect(t)
		err = operation()
	}
	return err
}

// RetryIfFull runs an operation. If a mount's quota refuses it, it ends the dropped objects, among which may be
// temporary files, and tries once more.
func RetryIfFull(t *object.Thread, operation func() error) error {
	err := operation()
	if err == host.ErrQuota && Of(t).free(t, everyConcern...) {
		err = operation()
	}
	return err
}

// limitDropped sweeps once open descriptors have piled up, since other interpreters need the process's too. A larger heap,
// whose sweep costs more, may have more of them. Sockets and pipes need low numbers, which are all that select takes.
func (c *Collector) limitDropped(t *object.Thread, needsLowNumber bool) {
	const fewest, objectsEach = 32, 48
	most := 4096
	if needsLowNumber {
		most = 768
	}
	table := t.Interp.Host.Descriptors
	open := table.Count()
	c.openAfterSweep = min(c.openAfterSweep, open)
	if open > 2*c.openAfterSweep+min(max(c.heapSize/objectsEach, fewest), most) && c.sweeper == nil {
		c.endDropped(t)
		c.openAfterSweep = table.Count()
	}
}

// RetryIfBusy runs an operation that takes an address or a file's lock. If that is in use, it ends the dropped objects, and tries once more.
func RetryIfBusy(t *object.Thread, operation func() error) error {
	err := operation()
	if (errors.Is(err, syscall.EADDRINUSE) || err == syscall.EWOULDBLOCK) && Of(t).free(t, everyConcern...) {
		err = operation()
	}
	return err
}
