package descriptor

import (
	"syscall"
	"time"

	"github.com/subpy/subpy/ceval"
)

// NewEpoll fails, since only Linux has epoll.
func (*Table) NewEpoll() (int, error) { return -1, syscall.ENOSYS }

// EpollControl fails, since only Linux has epoll.
func (*Table) EpollControl(int, EpollOp, int, uint32) error { return syscall.ENOSYS }

// EpollWait fails, since only Linux has epoll.
func (*Table) EpollWait(*ceval.Thread, int, int, time.Time) ([]EpollEvent, error) {
	return nil, syscall.ENOSYS
}
