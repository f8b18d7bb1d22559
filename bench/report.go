package main

import (
	"fmt"
	"io"
	"math"
)

// A report is a table that is printed as the results come in.
type report struct {
	out                   io.Writer
	names                 []string
	wallRatios, cpuRatios []float64
}

func (r *report) add(name string, cpython, subpy timing) {
	if len(r.wallRatios) == 0 {
		fmt.Fprintf(r.out, "%-20s %10s %10s %7s %10s\n", "program", "CPython", "subpy", "ratio", "CPU ratio")
	}
	wall, cpu := subpy.wall.Seconds()/cpython.wall.Seconds(), subpy.cpu.Seconds()/cpython.cpu.Seconds()
	r.names = append(r.names, name)
	r.wallRatios, r.cpuRatios = append(r.wallRatios, wall), append(r.cpuRatios, cpu)
	fmt.Fprintf(r.out, "%-20s %8.3f s %8.3f s %7.2f %10.2f\n", name, cpython.wall.Seconds(), subpy.wall.Seconds(), wall, cpu)
}

func (r *report) finish() {
	fmt.Fprintf(r.out, "%-42s %7.2f %10.2f\n", "geometric mean", geometricMean(r.wallRatios), geometricMean(r.cpuRatios))
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}
