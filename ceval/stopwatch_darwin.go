package ceval

import (
	"errors"
	"syscall"
	"time"
)

func osThread() int {
	id, _, _ := syscall.RawSyscall(syscall.SYS_THREAD_SELFID, 0, 0, 0) // it cannot fail
	return int(id)
}

// cpuOf fails, since only Mach's calls can read the clock of another OS thread.
func cpuOf(int) (time.Duration, error) { return 0, errors.ErrUnsupported }
