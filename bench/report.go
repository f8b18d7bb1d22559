package main

import (
	"fmt"
	"io"
	"math"
	"strings"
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

// libraryPrefix starts the names of the programs that spend their time in the library and in packages.
const libraryPrefix = "lib_"

func (r *report) finish() {
	r.printMean("geometric mean", "")
	r.printMean("geometric mean of "+libraryPrefix+"*", libraryPrefix)
}

// printMean sums up the programs whose names have a prefix, if there are any.
func (r *report) printMean(title, prefix string) {
	var wall, cpu []float64
	for i, name := range r.names {
		if strings.HasPrefix(name, prefix) {
			wall, cpu = append(wall, r.wallRatios[i]), append(cpu, r.cpuRatios[i])
		}
	}
	if len(wall) > 0 {
		fmt.Fprintf(r.out, "%-42s %7.2f %10.2f\n", title, geometricMean(wall), geometricMean(cpu))
	}
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}
