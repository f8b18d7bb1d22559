package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A score is how subpy did on the tests that CPython passes.
type score struct {
	passed, total int
	surprises     int // new failures and unexpected passes
}

func (s *score) add(other score) {
	s.passed += other.passed
	s.total += other.total
	s.surprises += other.surprises
}

func (s score) String() string {
	return fmt.Sprintf("%5d of %5d  %6.2f%%", s.passed, s.total, 100*float64(s.passed)/float64(max(s.total, 1)))
}

// A judge compares subpy with CPython.
type judge struct {
	subpy, cpython python
	cache          string // a folder for CPython's results, which do not change
	detailLines    int
}

// reference returns the ids of the module's tests that CPython passes.
func (j judge) reference(module string) (ids []string, err error) {
	key := sha256.Sum256(fmt.Append(nil, j.cpython.executable, j.cpython.tests, driver))
	path := filepath.Join(j.cache, fmt.Sprintf("%s-%x.json", module, key[:8]))
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &ids) == nil {
		return ids, nil
	}
	all, err := j.cpython.run(module)
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if all[id].Outcome == passed {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("CPython passes nothing in %s: %s", module, all["import"].Detail)
	}
	data, _ := json.Marshal(ids)
	if err := os.MkdirAll(j.cache, 0o777); err != nil {
		return nil, err
	}
	return ids, os.WriteFile(path, data, 0o666)
}

// score runs one module, and describes its surprises on out.
func (j judge) score(out io.Writer, g group, module string) (s score, err error) {
	wanted, err := j.reference(module)
	if err != nil {
		return s, err
	}
	start := time.Now()
	got, err := j.subpy.run(module)
	if err != nil {
		return s, err
	}
	elapsed := time.Since(start)
	var failures []string
	for _, id := range wanted {
		switch passes, known := got[id].Outcome == passed, g.expectsFailure(id); {
		case passes && known:
			s.surprises++
			fmt.Fprintln(out, "UNEXPECTED PASS", id)
			fallthrough
		case passes:
			s.passed++
		case !known:
			failures = append(failures, id)
		}
	}
	failures, err = j.retry(out, module, failures, got)
	if err != nil {
		return s, err
	}
	j.describe(out, failures, got)
	s.total, s.surprises = len(wanted), s.surprises+len(failures)
	fmt.Fprintf(out, "%-28s %v  %5.1fs\n", module, s, elapsed.Seconds())
	return s, nil
}

// retry gives a few new failures a second run, since tests of timing fail on a busy machine. It returns
// those that fail again. The others are named, and still count against the score.
func (j judge) retry(out io.Writer, module string, failures []string, got results) ([]string, error) {
	const few = 3
	if len(failures) == 0 || len(failures) > few || slices.ContainsFunc(failures, func(id string) bool { return got[id].Outcome == crashed }) {
		return failures, nil
	}
	again, err := j.subpy.run(module, failures...)
	return slices.DeleteFunc(failures, func(id string) bool {
		if again[id].Outcome == passed {
			fmt.Fprintf(out, "FLAKY %s\n%s", id, j.excerpt(got[id].Detail))
		}
		return again[id].Outcome == passed
	}), err
}

func (j judge) describe(out io.Writer, failures []string, got results) {
	var absent []string
	for _, id := range failures {
		if r, ran := got[id]; ran {
			fmt.Fprintf(out, "%s %s\n%s", strings.ToUpper(r.Outcome), id, j.excerpt(r.Detail))
		} else {
			absent = append(absent, id)
		}
	}
	if len(absent) == 0 {
		return
	}
	const named = 20
	fmt.Fprintf(out, "NOT RUN (%d) %s\n", len(absent), strings.Join(absent[:min(len(absent), named)], " "))
	for _, id := range slices.Sorted(maps.Keys(got)) {
		if got[id].Outcome == fixture {
			fmt.Fprintf(out, "  in %s\n%s", id, j.excerpt(got[id].Detail))
		}
	}
}

// excerpt returns the last lines of a traceback, indented and without its carets.
func (j judge) excerpt(detail string) string {
	const width = 240
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(detail, j.subpy.tests+"/", "")) {
		if line = strings.TrimSpace(line); strings.Trim(line, "^~") != "" {
			lines = append(lines, "    "+line[:min(len(line), width)]+"\n")
		}
	}
	return strings.Join(lines[max(0, len(lines)-j.detailLines):], "")
}
