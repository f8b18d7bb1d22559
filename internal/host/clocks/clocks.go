// Package clocks tells the time. Every interpreter may read it.
package clocks

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
)

// Now returns the time of day, which is virtual under a scheduler.
func Now(t *ceval.Thread) time.Time { return t.Turn().Now() }

// monotonicOrigin is the moment at which the system's monotonic clock read zero.
var monotonicOrigin = sync.OnceValue(func() time.Time {
	uptime, _ := Read(unix.CLOCK_MONOTONIC) // every supported system has this clock
	return time.Now().Add(-uptime)
})

// Monotonic reads a clock that never goes back and is the same in every interpreter.
func Monotonic(t *ceval.Thread) time.Duration {
	now := Now(t)
	if now == now.Round(0) { //nolint:staticcheck // Equal ignores the monotonic reading, which virtual time lacks.
		return time.Duration(now.UnixNano())
	}
	return now.Sub(monotonicOrigin())
}

// Read reads one of the system's clocks.
func Read(id int32) (time.Duration, error) {
	var ts unix.Timespec
	err := unix.ClockGettime(id, &ts)
	return time.Duration(ts.Nano()), err
}
