// Package time is the module time.
package time

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is time.
var Module = &object.ModuleDef{
	Name:      "time",
	Doc:       "Clocks, and conversions between timestamps, calendar times and text.",
	Functions: functions,
	Types:     []*object.Type{structTime},
	Constants: addConstants,
	Init:      initModule,
}

func addConstants(add func(string, object.Value)) {
	add("_STRUCT_TM_ITEMS", object.Int(11))
	add("CLOCK_REALTIME", object.Int(unix.CLOCK_REALTIME))
	add("CLOCK_MONOTONIC", object.Int(unix.CLOCK_MONOTONIC))
	add("CLOCK_MONOTONIC_RAW", object.Int(unix.CLOCK_MONOTONIC_RAW))
	add("CLOCK_PROCESS_CPUTIME_ID", object.Int(unix.CLOCK_PROCESS_CPUTIME_ID))
	add("CLOCK_THREAD_CPUTIME_ID", object.Int(unix.CLOCK_THREAD_CPUTIME_ID))
	addSystemClocks(add)
}

func initModule(t *object.Thread, m *object.Module) error {
	publishZone(t, m)
	return nil
}
