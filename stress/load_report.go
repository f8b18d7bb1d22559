package stress

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
)

// The invariants that only a load checks. Package importlib has the others.
const (
	freshCode = "fresh-code"
	noFailure = "no-failure"
	noPanic   = "no-panic"
	noLeak    = "no-leak"
)

// A LoadReport is the outcome of [Load]. It can be marshalled as JSON.
type LoadReport struct {
	// Violations are bugs in subpy. The test passed if there is none.
	Violations []LoadProblem `json:"violations"`
	// Errors are what the caller's modules raised, perhaps through races of their own.
	Errors []LoadProblem `json:"errors"`

	Seconds          float64 `json:"seconds"`
	Interpreters     int64   `json:"interpreters"`      // started
	ClosedWhileBusy  int64   `json:"closed_while_busy"` // of those
	Rounds           int64   `json:"rounds"`            // each follows an invalidation of caches
	Imports          int64   `json:"imports"`           // of a named module by one thread, with all that it imports
	ImportsPerSecond float64 `json:"imports_per_second"`
	Edits            int64   `json:"edits"`
	DamagedPycs      int64   `json:"damaged_pycs"`

	// Latency is that of the imports, rounded up by at most 5%.
	Latency struct {
		P50  time.Duration `json:"p50"`
		P90  time.Duration `json:"p90"`
		P99  time.Duration `json:"p99"`
		P999 time.Duration `json:"p999"`
		Max  time.Duration `json:"max"`
	} `json:"latency_ns"`

	// Before and After are taken with no interpreter open. Before's heap is that after a fifth of the time.
	Before LoadUsage `json:"before"`
	After  LoadUsage `json:"after"`
}

// A LoadProblem is something that went wrong, once or many times.
type LoadProblem struct {
	// Kind is body-once, one-finder, locks-free, fresh-code, no-failure, no-panic or no-leak for a violation, and otherwise error.
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
	Count  int64  `json:"count"`
}

// String returns the report as lines of text.
func (r *LoadReport) String() string {
	var b strings.Builder
	brief := func(d time.Duration) string { return fmt.Sprintf("%.3f ms", d.Seconds()*1e3) }
	fmt.Fprintf(&b, "imports       %d in %.1f s (%.0f a second), in %d rounds\n", r.Imports, r.Seconds, r.ImportsPerSecond, r.Rounds)
	fmt.Fprintf(&b, "latency       p50 %s, p90 %s, p99 %s, p99.9 %s, max %s\n",
		brief(r.Latency.P50), brief(r.Latency.P90), brief(r.Latency.P99), brief(r.Latency.P999), brief(r.Latency.Max))
	fmt.Fprintf(&b, "interpreters  %d, of which %d were closed while busy\n", r.Interpreters, r.ClosedWhileBusy)
	fmt.Fprintf(&b, "files         %d edits, %d .pyc files damaged\n", r.Edits, r.DamagedPycs)
	fmt.Fprintf(&b, "before        %v\nafter         %v\n\n", r.Before, r.After)
	for _, p := range slices.Concat(r.Errors, r.Violations) {
		fmt.Fprintf(&b, "%s: %s (count %d)\n", p.Kind, p.Detail, p.Count)
	}
	if len(r.Errors) > 0 {
		b.WriteString("The errors may be races in the modules: look for those with subpy stress, without --load.\n")
	}
	if len(r.Violations) > 0 {
		b.WriteString("FAILED: an invariant was violated.\n")
	} else {
		b.WriteString("No violation and no leak.\n")
	}
	return b.String()
}

// countProblem bounds the list, since a detail may differ each time.
func countProblem(list []LoadProblem, kind, detail string) []LoadProblem {
	const maxDetails = 50
	find := func() int {
		return slices.IndexFunc(list, func(p LoadProblem) bool { return p.Kind == kind && p.Detail == detail })
	}
	if find() < 0 && len(list) >= maxDetails {
		detail = "others"
	}
	if i := find(); i >= 0 {
		list[i].Count++
		return list
	}
	return append(list, LoadProblem{kind, detail, 1})
}

// A loadTally gathers a report from many goroutines, in constant space.
type loadTally struct {
	mu        sync.Mutex
	report    LoadReport
	latencies [1024]int64 // at i, the count of those up to latencyRatio**i nanoseconds
}

const latencyRatio = 1.05

func (t *loadTally) update(change func(*LoadReport)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.report)
}

func (t *loadTally) violate(invariant, detail string) {
	t.update(func(r *LoadReport) { r.Violations = countProblem(r.Violations, invariant, detail) })
}

func (t *loadTally) addRound(nanoseconds []int64) {
	t.update(func(r *LoadReport) {
		r.Rounds++
		for _, n := range nanoseconds {
			r.Imports++
			r.Latency.Max = max(r.Latency.Max, time.Duration(n))
			t.latencies[int(math.Ceil(math.Log(float64(max(n, 1)))/math.Log(latencyRatio)))]++
		}
	})
}

func (t *loadTally) percentile(p float64) time.Duration {
	rank := int64(math.Ceil(p / 100 * float64(t.report.Imports)))
	for i, count := range t.latencies {
		if rank -= count; rank <= 0 {
			return min(time.Duration(math.Pow(latencyRatio, float64(i))), t.report.Latency.Max)
		}
	}
	return t.report.Latency.Max
}

// finish is called when the other goroutines have ended.
func (t *loadTally) finish(before, after LoadUsage, interpreters int64) *LoadReport {
	r := t.report
	r.Before, r.After, r.Interpreters = before, after, interpreters
	r.ImportsPerSecond = float64(r.Imports) / r.Seconds
	r.Latency.P50, r.Latency.P90, r.Latency.P99, r.Latency.P999 = t.percentile(50), t.percentile(90), t.percentile(99), t.percentile(99.9)
	r.Violations, r.Errors = append([]LoadProblem{}, r.Violations...), append([]LoadProblem{}, r.Errors...) // not null, in JSON
	return &r
}
