package main

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/subpy/subpy/runtime"
)

// reportScaling prints how much longer subpy takes for ten times the work.
func (o options) reportScaling(out io.Writer) error {
	script := func(kind string) func(int) sample {
		return func(size int) sample { return printedNumber(o.subpy, "bench/scaling.py", kind, strconv.Itoa(size)) }
	}
	for _, work := range []struct {
		name string
		size int
		at   func(size int) sample
	}{
		{"live interpreters", 2000, liveInterpreters},
		{"imported modules", 1000, script("modules")},
		{"functions in a source", 4000, script("source")},
		{"s += x", 500_000, script("appending")},
		{"non-ASCII s[i]", 200_000, script("indexing")},
		{"s += x, then s[i]", 50_000, script("indexing_while_appending")},
		{"class counter", 200_000, script("class_counter")},
		{"OrderedDict as a stack", 50_000, script("ordered_stack")},
		{"set in a context copy", 10_000, script("context_copies")},
		{"StringIO seeks", 50_000, script("text_jumps")},
		{"StringIO overwrites", 100_000, script("text_overwrites")},
		{"BytesIO.getvalue", 100_000, script("byte_values")},
		{"pickles from one file", 10_000, script("pickles_in_a_row")},
	} {
		small, large, err := o.lowest(work.at(work.size), work.at(10*work.size))
		if err != nil {
			return fmt.Errorf("%s: %w", work.name, err)
		}
		fmt.Fprintf(out, "%-22s %7d: %6.3f s, ten times as many: %6.3f s, %.1f times\n", work.name, work.size, small, large, large/small)
	}
	return nil
}

func liveInterpreters(count int) sample {
	return withRuntime(func(rt *runtime.Runtime) (float64, error) {
		began := time.Now()
		err := bare.startMany(rt, count)
		return time.Since(began).Seconds(), err
	})
}
