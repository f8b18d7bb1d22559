package stress

import (
	"fmt"
	"os"
	"runtime"
	"time"
)

// LoadUsage is what the process holds at one moment.
type LoadUsage struct {
	Goroutines  int   `json:"goroutines"`
	Descriptors int   `json:"descriptors"` // zero on a system without /dev/fd
	Heap        int64 `json:"heap_bytes"`
}

// String returns the figures with their units.
func (u LoadUsage) String() string {
	return fmt.Sprintf("%d goroutines, %d descriptors, %.1f MiB of heap", u.Goroutines, u.Descriptors, float64(u.Heap)/(1<<20))
}

func countHandles() LoadUsage {
	descriptors, _ := os.ReadDir("/dev/fd") // see the field
	return LoadUsage{Goroutines: runtime.NumGoroutine(), Descriptors: len(descriptors)}
}

func measureUsage() LoadUsage {
	usage := countHandles() // first, since a collection closes files that were lost
	runtime.GC()
	runtime.GC() // empties each sync.Pool
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	usage.Heap = int64(stats.HeapAlloc)
	return usage
}

// settledUsage gives goroutines that are ending the time to do so.
func settledUsage(before LoadUsage) LoadUsage {
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if now := countHandles(); now.Goroutines <= before.Goroutines && now.Descriptors <= before.Descriptors {
			break
		}
	}
	return measureUsage()
}

// checkLeaks allows the heap some noise, and room for what the code cache has gained.
func (t *loadTally) checkLeaks(before, after LoadUsage, cacheGrowth int64) {
	const noise, heapPerCachedByte = 8 << 20, 16
	if n := after.Goroutines - before.Goroutines; n > 0 {
		t.violate(noLeak, fmt.Sprint(n, " goroutines were left"))
	}
	if n := after.Descriptors - before.Descriptors; n > 0 {
		t.violate(noLeak, fmt.Sprint(n, " descriptors were left open"))
	}
	if n := after.Heap - before.Heap; n > noise+heapPerCachedByte*max(cacheGrowth, 0) {
		t.violate(noLeak, fmt.Sprint("the heap grew by ", n, " bytes"))
	}
}
