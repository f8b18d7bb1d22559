package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"runtime/pprof"
)

// The command lets garbage grow to four times a small heap, but to no more than its pace allows.
const maxGCPercent = 400

// A pace allows garbage of headroom bytes, or a percentage of the heap if that is more.
type pace struct{ headroom, percent uint64 }

var (
	programPace = pace{32 << 20, 100}
	// A server holds its memory for good, but has no idle core on which to collect. With half this headroom FastAPI took a third longer.
	serverPace = pace{64 << 20, 50}
)

// tuneCollector trades some memory for speed, since the process is ours. GOGC overrides it.
func tuneCollector(args []string) {
	runtime.MemProfileRate = 0
	if os.Getenv("GOGC") != "" {
		return
	}
	p := programPace
	if len(args) > 1 && args[1] == "serve" {
		p = serverPace
	}
	debug.SetGCPercent(maxGCPercent)
	p.adjustAfterCollection(maxGCPercent)
}

func (p pace) gcPercentFor(live uint64) int {
	const step = 25 // a change stops the world, so small ones are not made
	percent := 100 * p.headroom / max(live, 1)
	if percent < 100 {
		percent += step - 1 // rounding down would take up to a third of the headroom
	}
	return int(min(max(percent/step*step, p.percent), maxGCPercent))
}

// adjustAfterCollection sets the percentage after each collection, which it learns of through an object that is garbage at once.
func (p pace) adjustAfterCollection(percent int) {
	runtime.AddCleanup(new(*byte), func(percent int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		wanted := p.gcPercentFor(live[0].Value.Uint64())
		if wanted != percent {
			debug.SetGCPercent(wanted)
		}
		p.adjustAfterCollection(wanted)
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
