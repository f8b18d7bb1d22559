package runtime_test

import (
	"testing"

	"github.com/subpy/subpy/interp"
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

func BenchmarkCall(b *testing.B) {
	in := newInterpreter(b, newRuntime(b), interp.Config{})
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
