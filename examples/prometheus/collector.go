package main

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/subpy/subpy/runtime"
)

// A collector reads a runtime's statistics at each scrape. Pools must have distinct names.
type collector struct{ runtime *runtime.Runtime }

// Describe sends nothing, which tells the registry that the metrics vary: pools come and go.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(metrics chan<- prometheus.Metric) {
	s := c.runtime.Stats()
	e := emitter{metrics: metrics, prefix: "subpy_"}
	e.gauge("interpreters", "Open interpreters.", int64(s.Interpreters))
	e.gauge("busy_interpreters", "Interpreters that are serving a call.", int64(s.Busy))
	e.gauge("waiting_calls", "Calls queued for a busy interpreter.", int64(s.Waiting))
	e.gauge("threads", "Running threads that Python code started.", int64(s.Threads))
	e.gauge("memory_bytes", "Estimated size of Python objects.", s.Memory)
	e.gauge("code_cache_bytes", "Source and bytecode whose compiled code is kept.", s.CodeCache.Size)
	e.counter("interpreters_started_total", "Interpreters started.", s.Started)
	e.counter("calls_total", "Calls served.", s.Calls)
	e.counter("panics_total", "Interpreters retired by an internal panic.", s.Panics)
	e.counter("code_cache_hits_total", "Imports that found compiled code.", s.CodeCache.Hits)
	e.counter("code_cache_misses_total", "Imports that had to compile or unmarshal.", s.CodeCache.Misses)

	for _, p := range s.Pools {
		e := emitter{metrics: metrics, prefix: "subpy_pool_", labels: prometheus.Labels{"pool": p.Name}}
		e.gauge("size", "Configured number of interpreters.", int64(p.Size))
		e.gauge("idle_interpreters", "Interpreters ready for a job.", int64(p.Idle))
		e.gauge("busy_interpreters", "Interpreters lent to a job.", int64(p.Busy))
		e.gauge("waiting_jobs", "Jobs in the queue.", int64(p.Waiting))
		e.gauge("memory_bytes", "Estimated size of Python objects.", p.Memory)
		e.counter("jobs_total", "Jobs that have ended.", p.Jobs)
		e.counter("failed_jobs_total", "Jobs that returned an error or panicked.", p.Failed)
		e.counter("refused_jobs_total", "Jobs refused because the queue was full.", p.Refused)
		e.counter("replacements_total", "Interpreters replaced.", p.Replacements)
		e.counter("failed_replacements_total", "Replacements whose set-up failed.", p.FailedReplacements)
		e.counter("reloads_total", "Successful reloads.", p.Reloads)
	}
}

// An emitter sends metrics that share a prefix and labels.
type emitter struct {
	metrics chan<- prometheus.Metric
	prefix  string
	labels  prometheus.Labels
}

func (e emitter) gauge(name, help string, value int64) {
	e.send(prometheus.GaugeValue, name, help, value)
}

func (e emitter) counter(name, help string, value int64) {
	e.send(prometheus.CounterValue, name, help, value)
}

func (e emitter) send(kind prometheus.ValueType, name, help string, value int64) {
	desc := prometheus.NewDesc(e.prefix+name, help, nil, e.labels)
	metric, err := prometheus.NewConstMetric(desc, kind, float64(value))
	if err != nil {
		metric = prometheus.NewInvalidMetric(desc, err)
	}
	e.metrics <- metric
}
