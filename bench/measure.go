package main

import (
	"fmt"
	"math"
	"os/exec"
	"strings"
	"time"
)

// A timing is what one run took.
type timing struct{ wall, cpu time.Duration }

var unmeasured = timing{math.MaxInt64, math.MaxInt64}

func best(a, b timing) timing { return timing{min(a.wall, b.wall), min(a.cpu, b.cpu)} }

// compare returns the best timings of a program. The two take turns, so that a change
// in the machine's load affects both.
func (o options) compare(program string) (cpython, subpy timing, err error) {
	cpython, subpy = unmeasured, unmeasured
	for range o.repeats {
		want, reference, err := measure(o.cpython, program)
		if err != nil {
			return cpython, subpy, err
		}
		got, took, err := measure(o.subpy, program)
		if err != nil {
			return cpython, subpy, err
		}
		if got != want {
			return cpython, subpy, fmt.Errorf("the outputs differ\nCPython:\n%s\nsubpy:\n%s", want, got)
		}
		cpython, subpy = best(cpython, reference), best(subpy, took)
	}
	return cpython, subpy, nil
}

func measure(python string, args ...string) (output string, took timing, err error) {
	var stderr strings.Builder
	command := exec.Command(python, args...)
	command.Stderr = &stderr
	start := time.Now()
	stdout, err := command.Output()
	if err != nil {
		return "", timing{}, fmt.Errorf("%s: %w\n%s", python, err, &stderr)
	}
	state := command.ProcessState
	return string(stdout), timing{time.Since(start), state.UserTime() + state.SystemTime()}, nil
}
