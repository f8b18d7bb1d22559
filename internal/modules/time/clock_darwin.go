package time

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
)

func addSystemClocks(add func(string, object.Value)) {
	add("CLOCK_UPTIME_RAW", object.Int(unix.CLOCK_UPTIME_RAW))
	add("CLOCK_UPTIME_RAW_APPROX", object.Int(unix.CLOCK_UPTIME_RAW_APPROX))
	add("CLOCK_MONOTONIC_RAW_APPROX", object.Int(unix.CLOCK_MONOTONIC_RAW_APPROX))
}
