package runtime_test

import (
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

func benchmarkLifetime(b *testing.B, source string) {
	rt := newRuntime(b)
	b.ReportAllocs()
	for b.Loop() {
		in, err := rt.NewInterpreter(b.Context(), interp.Config{})
		if err == nil {
			err = in.Exec(b.Context(), source)
		}
		if err != nil {
			b.Fatal(err)
		}
		in.Close()
	}
}

func BenchmarkCreateRunClose(b *testing.B) { benchmarkLifetime(b, "x = 1") }

func BenchmarkCreateImportClose(b *testing.B) { benchmarkLifetime(b, "import json, re, dataclasses") }

func BenchmarkCall(b *testing.B) { benchmarkCall(b, interp.Limits{}) }

func BenchmarkCallWithCPULimit(b *testing.B) { benchmarkCall(b, interp.Limits{CPU: time.Minute}) }

func benchmarkCall(b *testing.B, limits interp.Limits) {
	in := newInterpreter(b, newRuntime(b), interp.Config{Limits: limits})
	if err := in.Exec(b.Context(), "def same(x): return x"); err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := interp.Call[int](b.Context(), in, "same", 1); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkChargedTime compares what busy interpreters are charged with the process's CPU time, and with what one is charged alone.
func BenchmarkChargedTime(b *testing.B) {
	for _, count := range []int{50, 600} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			rt := newRuntime(b)
			var alone, crowd, process time.Duration
			for b.Loop() {
				for range count {
					alone += chargedTogether(b, rt, 1)
				}
				before := processTime(b)
				crowd += chargedTogether(b, rt, count)
				process += processTime(b) - before
			}
			b.ReportMetric(100*crowd.Seconds()/process.Seconds(), "%-of-process")
			b.ReportMetric(100*crowd.Seconds()/alone.Seconds(), "%-of-alone")
		})
	}
}

// chargedTogether runs the same loop in many interpreters at once, and adds up their times.
func chargedTogether(b *testing.B, rt *runtime.Runtime, count int) time.Duration {
	var total atomic.Int64
	var group sync.WaitGroup
	for range count {
		in := newInterpreter(b, rt, interp.Config{})
		group.Go(func() {
			defer in.Close()
			if err := in.Exec(b.Context(), "for i in range(2_000_000): i * i"); err != nil {
				b.Error(err)
			}
			total.Add(int64(in.Stats().CPU))
		})
	}
	group.Wait()
	return time.Duration(total.Load())
}

func processTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkCPUBound gives each processor an interpreter. Compare -cpu 1,2.
func BenchmarkCPUBound(b *testing.B) {
	rt := newRuntime(b)
	b.RunParallel(func(pb *testing.PB) {
		in := newInterpreter(b, rt, interp.Config{})
		err := in.Exec(b.Context(), "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)")
		for err == nil && pb.Next() {
			_, err = interp.Call[int](b.Context(), in, "fib", 25)
		}
		if err != nil {
			b.Error(err)
		}
	})
}
