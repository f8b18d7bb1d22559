package ceval

import (
	"syscall"
	"time"
)

func osThread() int { return syscall.Gettid() }

// cpuOf reads the clock of another OS thread, whose id is made as in pthread_getcpuclockid(3).
func cpuOf(thread int) (time.Duration, error) {
	const perThread, scheduler = 4, 2
	return readClock(int32(^thread<<3 | perThread | scheduler))
}
