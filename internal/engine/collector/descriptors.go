package collector

import (
	"syscall"

	"github.com/subpy/subpy/internal/engine/object"
)

// NewDescriptor runs an operation that needs new descriptors. If there are too many, forgotten
// files are collected, which closes them, and it is tried once more. Its error is as from Thread.OSError.
func NewDescriptor(t *object.Thread, open func() (int, error), filenames ...object.Value) (int, error) {
	fd, err := open()
	if err == syscall.EMFILE {
		defer t.Release(t.Hold(filenames...))
		Collect(t)
		fd, err = open()
	}
	return fd, t.OSError(err, filenames...)
}
