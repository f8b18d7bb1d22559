package wasi

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/clocks"
)

// The values of a clockid.
const (
	clockRealtime = iota
	clockMonotonic
	clockProcess
	clockThread
)

// readClock returns the nanoseconds that the module time reports for a clock.
func (g *Guest) readClock(id uint32) (uint64, error) {
	t := g.Thread
	switch id {
	case clockRealtime:
		return timestamp(clocks.Now(t.Sched)), nil
	case clockMonotonic:
		return uint64(clocks.Monotonic(t.Sched)), nil
	case clockProcess:
		reading, err := clocks.Read(unix.CLOCK_PROCESS_CPUTIME_ID)
		return uint64(reading), err
	case clockThread:
		module, err := t.Import("time") // which keeps the one clock that a thread can have
		if err != nil {
			return 0, err
		}
		reading, err := t.CallMethod(module, names.thread_time_ns)
		if err != nil {
			return 0, err
		}
		nanoseconds, err := t.ToInt64(reading)
		return uint64(nanoseconds), err
	}
	return 0, syscall.EINVAL
}

func clockResGet(g *Guest, id uint32, result pointer) error {
	if id > clockThread {
		return syscall.EINVAL
	}
	return g.put64(result, 1)
}

func clockTimeGet(g *Guest, id uint32, _ uint64, result pointer) error {
	reading, err := g.readClock(id)
	if err != nil {
		return err
	}
	return g.put64(result, reading)
}
