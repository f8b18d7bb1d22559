package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"runtime/pprof"
)

// The command lets garbage grow to four times a small heap, but to no more than headroom or a share of a large heap.
const (
	headroom     = 32 << 20
	maxGCPercent = 400
)

// A pace is the garbage that a large heap may have, as a percentage of it.
type pace uint64

const (
	programPace pace = 100
	serverPace  pace = 50 // a server holds its memory for good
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
	percent := 100 * headroom / max(live, 1)
	if percent < 100 {
		percent += step - 1 // rounding down would take up to a third of the headroom
	}
	return int(min(max(percent/step*step, uint64(p)), maxGCPercent))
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
