package ceval

import (
	"runtime"
	"sync"
	"time"

	"github.com/puzpuzpuz/xsync/v3"
	"golang.org/x/sys/unix"
)

const (
	// brief is the longest time that is taken on trust, from the wall clock. A reading of a CPU clock is a system call,
	// which can cost half as much as a whole call from Go.
	brief = 250 * time.Microsecond
	// maxPinned bounds the OS threads that stopwatches hold, since each goroutine that waits for a processor keeps its own.
	maxPinned = 256
)

var (
	origin = time.Now()
	pinned = xsync.NewCounter()
	// readings has the latest of each processor, which is nearly always of the OS thread that now has that processor.
	readings = sync.Pool{New: func() any { return &reading{at: -brief} }}
)

// A reading is of the CPU clock of an OS thread.
type reading struct {
	thread  int // zero if there are too many to pin another
	cpu, at time.Duration
}

func readClock(id int32) (time.Duration, error) {
	var ts unix.Timespec
	err := unix.ClockGettime(id, &ts)
	return time.Duration(ts.Nano()), err
}

func ownCPU() time.Duration {
	cpu, _ := readClock(unix.CLOCK_THREAD_CPUTIME_ID) // every supported system has this clock
	return cpu
}

// A stopwatch measures the CPU time of a goroutine. Go keeps no such clock, so the stopwatch pins the goroutine
// to its OS thread, which then runs nothing else, and uses that thread's.
//
// Go ends the process if a pinned goroutine switches to or from a coroutine of [iter.Pull].
type stopwatch struct {
	base     reading
	began    time.Duration
	isOwn    bool // base is sure to be of this OS thread
	mayBlock bool // so the wall clock says nothing
}

// A care says when a stopwatch may start from a recent reading, in place of a new one.
type care int

const (
	anyReading care = iota
	ownReading      // if it is sure to be of the same OS thread
	newReading
)

// start pins the goroutine.
func (w *stopwatch) start(c care) {
	runtime.LockOSThread()
	now, r := time.Since(origin), readings.Get().(*reading)
	if age := now - r.at; c == newReading || age < 0 || age >= brief || c == ownReading && r.thread != osThread() {
		c, *r = newReading, reading{at: now}
		if pinned.Value() < maxPinned {
			r.thread, r.cpu = osThread(), ownCPU()
		}
	}
	*w = stopwatch{base: *r, began: now, isOwn: c != anyReading}
	if readings.Put(r); w.base.thread == 0 {
		runtime.UnlockOSThread()
	} else {
		pinned.Inc()
	}
}

// stop unpins the goroutine, and returns the time that it has used since start.
func (w *stopwatch) stop() time.Duration {
	used := time.Since(origin) - w.began
	if w.base.thread == 0 {
		return min(used, tickInterval)
	}
	switch {
	case used < brief && !w.mayBlock:
	case w.isOwn || osThread() == w.base.thread:
		used = min(used, w.since(ownCPU()))
	default:
		used = min(used, tickInterval) // whatever it has had beyond that was probably a wait for a processor
	}
	pinned.Dec()
	runtime.UnlockOSThread()
	return used
}

// since returns the time used, given what the clock now reads.
func (w *stopwatch) since(cpu time.Duration) time.Duration {
	return max(cpu-w.base.cpu-(w.began-w.base.at), 0)
}
