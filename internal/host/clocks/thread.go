package clocks

import (
	"time"

	"golang.org/x/sys/unix"
)

// A ThreadClock counts the CPU time of a Python thread. A goroutine has no such clock, and pinning it to an OS thread
// would be fatal to the coroutines that it resumes. So for each stretch in which the thread runs, the clock
// adds the CPU time of the process, but no more than the length of the stretch.
type ThreadClock struct {
	total         time.Duration
	isRunning     bool
	real, process time.Duration // the readings when the stretch began
}

// SetRunning ends the stretch in hand, and begins another if the thread is now running.
func (c *ThreadClock) SetRunning(isRunning bool) {
	if !c.isRunning && !isRunning {
		return
	}
	real := time.Since(monotonicOrigin())
	process, _ := Read(unix.CLOCK_PROCESS_CPUTIME_ID) // every supported system has this clock
	if c.isRunning {
		c.total += max(min(real-c.real, process-c.process), 0)
	}
	c.isRunning, c.real, c.process = isRunning, real, process
}

// Read returns the time so far. The thread must be running.
func (c *ThreadClock) Read() time.Duration {
	c.SetRunning(true)
	return c.total
}
