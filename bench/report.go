package main

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// A report is a table that is printed as the results come in.
type report struct {
	out    io.Writer
	names  []string
	ratios [][]float64 // of each program, in the order of columns
}

// The columns are subpy's wall time, CPU time and peak memory over CPython's, and the host's CPU time over subpy's.
var columns = []string{"ratio", "CPU ratio", "memory", "host CPU"}

// add takes the usage of CPython, of subpy and, if it ran the program, of the host.
func (r *report) add(name string, usages ...usage) {
	cpython, subpy := usages[0], usages[1]
	ratios := []float64{ratio(subpy.wall, cpython.wall), ratio(subpy.cpu, cpython.cpu), ratio(subpy.peak, cpython.peak)}
	if len(usages) > 2 {
		ratios = append(ratios, ratio(usages[2].cpu, subpy.cpu))
	}
	if len(r.names) == 0 {
		printRow(r.out, fmt.Sprintf("%-20s %10s %10s", "program", "CPython", "subpy"), " %10s", columns[:len(ratios)])
	}
	r.names, r.ratios = append(r.names, name), append(r.ratios, ratios)
	printRow(r.out, fmt.Sprintf("%-20s %8.3f s %8.3f s", name, cpython.wall.Seconds(), subpy.wall.Seconds()), ratioCell, ratios)
}

func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(b) }

const ratioCell = " %10.2f"

func printRow[T any](out io.Writer, title, format string, cells []T) {
	fmt.Fprintf(out, "%-42s", title)
	for _, cell := range cells {
		fmt.Fprintf(out, format, cell)
	}
	fmt.Fprintln(out)
}

// libraryPrefix starts the names of the programs that spend their time in the library and in packages.
const libraryPrefix = "lib_"

func (r *report) finish() {
	r.printMeans("geometric mean", "")
	r.printMeans("geometric mean of "+libraryPrefix+"*", libraryPrefix)
}

// printMeans sums up the programs whose names have a prefix, if there are any.
func (r *report) printMeans(title, prefix string) {
	var means []float64
	for i := range r.ratios[0] {
		ratios := r.column(i, prefix)
		if len(ratios) == 0 {
			return
		}
		means = append(means, geometricMean(ratios))
	}
	printRow(r.out, title, ratioCell, means)
}

func (r *report) column(index int, prefix string) (ratios []float64) {
	for i, name := range r.names {
		if strings.HasPrefix(name, prefix) {
			ratios = append(ratios, r.ratios[i][index])
		}
	}
	return ratios
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}
