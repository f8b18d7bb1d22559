package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A usage is what one run took.
type usage struct {
	wall, cpu time.Duration
	peak      int64 // resident bytes
}

func best(a, b usage) usage {
	return usage{min(a.wall, b.wall), min(a.cpu, b.cpu), min(a.peak, b.peak)}
}

// compare returns the best usage of a program on each of pythons, of which the first is CPython.
// They take turns, so that a change in the machine's load affects all.
func (o options) compare(program string, pythons []string) ([]usage, error) {
	usages := make([]usage, len(pythons))
	var want string
	for repeat := range o.repeats {
		for i, python := range pythons {
			got, used, err := o.measure(python, program)
			if err != nil {
				return nil, err
			}
			if i == 0 {
				want = got
			} else if got != want {
				return nil, fmt.Errorf("the outputs differ\nCPython:\n%s\n%s:\n%s", want, python, got)
			}
			if repeat > 0 {
				used = best(used, usages[i])
			}
			usages[i] = used
		}
	}
	return usages, nil
}

// measure runs a program under the meter, which adds a line to its output.
func (o options) measure(python, program string) (printed string, used usage, err error) {
	if printed, err = output(o.meter[0], slices.Concat(o.meter[1:], []string{python, program})...); err != nil {
		return "", used, err
	}
	end := max(strings.LastIndexByte(printed, '\n'), 0)
	_, err = fmt.Sscan(printed[end:], &used.wall, &used.cpu, &used.peak)
	return printed[:end], used, err
}

func output(program string, args ...string) (string, error) {
	var stderr strings.Builder
	command := exec.Command(program, args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, &stderr)
	}
	return string(stdout), nil
}
