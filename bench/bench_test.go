package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestReportEndsWithTheGeometricMean(t *testing.T) {
	var out strings.Builder
	table := report{out: &out}
	table.add("fast", usage{4 * time.Second, time.Second, 10}, usage{time.Second, time.Second, 20}, usage{cpu: 4 * time.Second})
	table.add("even", usage{time.Second, time.Second, 10}, usage{time.Second, 9 * time.Second, 80}, usage{cpu: 9 * time.Second})
	table.finish()
	const want = `program                 CPython      subpy      ratio  CPU ratio     memory   host CPU
fast                    4.000 s    1.000 s       0.25       1.00       2.00       4.00
even                    1.000 s    1.000 s       1.00       9.00       8.00       1.00
geometric mean                                   0.50       3.00       4.00       2.00
`
	if out.String() != want {
		t.Errorf("got:\n%swant:\n%s", &out, want)
	}
}

func TestLibraryProgramsHaveAMeanOfTheirOwn(t *testing.T) {
	var out strings.Builder
	table := report{out: &out, names: []string{"loop", "lib_a", "lib_b"}, ratios: [][]float64{{0.125, 2}, {1, 1}, {1, 4}}}
	table.finish()
	const want = `geometric mean                                   0.50       2.00
geometric mean of lib_*                          1.00       2.00
`
	if out.String() != want {
		t.Errorf("got:\n%swant:\n%s", &out, want)
	}
}

func TestOnlyAgreeingProgramsAreReported(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "sample.py"), []byte("text"), 0o666); err != nil {
		t.Fatal(err)
	}
	// cat stands in for CPython.
	for _, c := range []struct{ subpy, run, want string }{
		{"cat", "sample", "geometric mean"},
		{"cat", "other", "no benchmark matches"},
		{"echo", "sample", "sample: the outputs differ"},
		{"false", "sample", "sample.py: exit status 1"},
	} {
		var out strings.Builder
		o := options{cpython: "cat", subpy: c.subpy, suite: dir + "/*.py", packages: dir + "/*.py", selected: regexp.MustCompile(c.run), repeats: 2}
		o.host, o.meter = "cat", []string{"sh", "-c", `"$@" && printf '\n1 1 1'`, "meter"}
		if err := o.run(&out); err != nil {
			out.WriteString(err.Error())
		}
		if !strings.Contains(out.String(), c.want) {
			t.Errorf("%+v: got %s", c, &out)
		}
	}
}

func TestChartHasEscapedBarsFromFastestToSlowest(t *testing.T) {
	table := report{names: []string{"slow", "a<b"}, ratios: [][]float64{{1.5}, {0.5}}}
	var chart struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(table.chart(), &chart); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(chart.Texts, " "); !strings.HasSuffix(got, "a<b 0.50 slow 1.50") {
		t.Errorf("the chart says %q", got)
	}
}
