package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
)

// tuneCollector trades some memory for speed, since the process is ours. GOGC overrides it.
func tuneCollector() {
	runtime.MemProfileRate = 0
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}

// startProfile writes a CPU profile of subpy itself to the file that SUBPY_CPUPROFILE names, if any, until stop is called.
func startProfile() (stop func()) {
	path := os.Getenv("SUBPY_CPUPROFILE")
	if path == "" {
		return func() {}
	}
	file, err := os.Create(path)
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "subpy: SUBPY_CPUPROFILE:", err)
		os.Exit(exitFailure)
	}
	return pprof.StopCPUProfile
}
