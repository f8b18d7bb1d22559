package time

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
)

func addSystemClocks(add func(string, object.Value)) {
	add("CLOCK_BOOTTIME", object.Int(unix.CLOCK_BOOTTIME))
	add("CLOCK_TAI", object.Int(unix.CLOCK_TAI))
}
