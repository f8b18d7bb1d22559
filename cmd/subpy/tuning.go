package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"runtime/pprof"
)

// The command lets garbage grow to four times a small heap, but to no more than headroom or the heap's own size.
const (
	headroom                   = 32 << 20
	minGCPercent, maxGCPercent = 100, 400
)

// tuneCollector trades some memory for speed, since the process is ours. GOGC overrides it.
func tuneCollector() {
	runtime.MemProfileRate = 0
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(maxGCPercent)
		paceNextCollection(maxGCPercent)
	}
}

func gcPercentFor(live uint64) int {
	const step = 25 // a change stops the world, so small ones are not made
	return int(min(max(100*headroom/max(live, 1)/step*step, minGCPercent), maxGCPercent))
}

// paceNextCollection has the pace adjusted after each collection, which it learns of through an object that is garbage at once.
func paceNextCollection(percent int) {
	runtime.AddCleanup(new(*byte), func(percent int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		wanted := gcPercentFor(live[0].Value.Uint64())
		if wanted != percent {
			debug.SetGCPercent(wanted)
		}
		paceNextCollection(wanted)
	}, percent)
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
