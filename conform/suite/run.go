package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

//go:embed driver.py
var driver []byte

//go:embed template_setup.py
var templateSetup string

// A record is one line of the driver's results.
type record struct {
	ID      string `json:"id"`
	Outcome string `json:"outcome"`
	Detail  string `json:"detail"`
}

// Outcomes. A test that stays at started took its process with it.
const (
	started  = "started"
	passed   = "passed"
	crashed  = "crashed"
	fixture  = "fixture"
	finished = "finished"
)

// results are the records of one module, by test id.
type results map[string]record

// A python is an interpreter that can run the suite.
type python struct {
	executable string
	tests      string        // the search path, with the folder that holds package test
	patience   time.Duration // how long one test may take
	copyMode   string        // SUBPY_COPY
}

// run runs a module's tests, or those with the given ids, starting again after each that crashes or hangs.
func (p python) run(module string, ids ...string) (results, error) {
	dir, err := os.MkdirTemp("", "suite")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	script, log, work := filepath.Join(dir, "driver.py"), filepath.Join(dir, "results"), filepath.Join(dir, "work")
	for _, err := range []error{os.WriteFile(script, driver, 0o600), os.WriteFile(log, nil, 0o600), os.Mkdir(work, 0o700)} {
		if err != nil {
			return nil, err
		}
	}
	all := results{}
	for seen := 0; ; {
		output := p.runOnce(work, log, append([]string{script, module, log}, ids...))
		records, err := readRecords(log)
		if err != nil {
			return nil, err
		}
		if len(records) == seen {
			all["import"] = record{ID: "import", Outcome: fixture, Detail: output}
			return all, nil
		}
		for _, r := range records[seen:] {
			if r.Outcome == finished {
				return all, nil
			}
			all[r.ID] = r
		}
		if last := records[len(records)-1]; last.Outcome == started {
			all[last.ID] = record{ID: last.ID, Outcome: crashed, Detail: output}
		}
		seen = len(records)
	}
}

// cappedRun limits a command to 4 GB, since a test for 3.13 can send a 3.14 interpreter into a loop that allocates.
const cappedRun = `ulimit -d 4000000; exec "$0" "$@"`

// runOnce runs the driver until it ends or stops adding to log, and returns the end of its output.
func (p python) runOnce(dir, log string, args []string) string {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go p.watch(ctx, cancel, log)
	cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", cappedRun, p.executable}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(cleanEnvironment(), "PYTHONPATH="+p.tests)
	if p.copyMode != "" {
		cmd.Env = append(cmd.Env, "SUBPY_COPY="+p.copyMode, "SUBPY_COPY_SETUP="+templateSetup)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		err = fmt.Errorf("no result after %v", p.patience)
	}
	const kept = 3000
	return fmt.Sprintf("%s\n%v", output[max(0, len(output)-kept):], err)
}

func (p python) watch(ctx context.Context, stop func(), log string) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
			if info, err := os.Stat(log); err != nil || time.Since(info.ModTime()) > p.patience {
				// The next run gets its full time.
				_ = os.Chtimes(log, time.Now(), time.Now())
				stop()
			}
		}
	}
}

func cleanEnvironment() (env []string) {
	for _, entry := range os.Environ() {
		if !strings.HasPrefix(entry, "PYTHON") {
			env = append(env, entry)
		}
	}
	return env
}

func readRecords(path string) (records []record, err error) {
	data, err := os.ReadFile(path)
	for line := range bytes.Lines(data) {
		var r record
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		records = append(records, r)
	}
	return records, err
}
