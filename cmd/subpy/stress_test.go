package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/subpy/subpy/stress"
)

// cycle is a run on two modules that deadlock if each has begun before the other ends.
func cycle(args ...string) call {
	return subpy(append([]string{"stress"}, args...)...).
		with("src/a.py", "import importlib\nimportlib.import_module('b')\n").
		with("src/b.py", "import importlib\nimportlib.import_module('a')\n")
}

type stressJSON struct {
	Findings []struct {
		Kind, Message, Replay string
		File                  string `json:"schedule_file"`
	}
	Schedules int
}

func (o outcome) report(t *testing.T, wantStatus int) (report stressJSON) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &report); err != nil || o.status != wantStatus || o.stderr != "" {
		t.Fatalf("got %+v, want status %d: %v", o, wantStatus, err)
	}
	if report.Findings == nil || (len(report.Findings) > 0) != (wantStatus == 1) {
		t.Fatalf("status %d with the report %s", o.status, o.stdout)
	}
	return report
}

func TestStressPrintsOnlyJSONForCleanCode(t *testing.T) {
	got := subpy("stress", "a", "b", "--json", "--schedules", "20").with("a.py", "print('noise')").with("b.py", "import a").run(t)
	if report := got.report(t, 0); report.Schedules != 20 {
		t.Errorf("ran %d schedules", report.Schedules)
	}
}

func TestStressSavesAScheduleThatReplaysElsewhere(t *testing.T) {
	out := filepath.Join(t.TempDir(), "it's here")
	found := cycle("--path", "src", "a", "b", "--schedules", "200", "--json", "--out", out).run(t).report(t, 1).Findings[0]
	if want := "subpy stress --replay '" + strings.ReplaceAll(found.File, "'", `'\''`) + "' --path src"; found.Kind != "deadlock" || found.Replay != want {
		t.Errorf("got %+v, want a deadlock and the command %s", found, want)
	}
	again := cycle("--replay", found.File, "--path", "src", "--json").run(t).report(t, 1).Findings[0]
	if again != found {
		t.Errorf("the replay found %+v, want %+v", again, found)
	}
}

func TestStressReportsEvenIfItCannotSave(t *testing.T) {
	got := cycle("--path", "src", "a", "b", "--schedules", "200", "--out", "src/a.py").run(t)
	if got.status != 1 || !strings.HasPrefix(got.stdout, "deadlock: ") || !strings.Contains(got.stdout, " a.py:2") ||
		strings.Contains(got.stdout, "Replay:") || !strings.Contains(got.stderr, "was not saved") {
		t.Errorf("got %+v", got)
	}
}

func TestStressShowsAScriptsMessageAsText(t *testing.T) {
	html := filepath.Join(t.TempDir(), "report.html")
	got := subpy("stress", "main.py", "--schedules", "5", "--html", html).with("main.py", `raise ValueError("<i>\x1b[2J")`).run(t)
	if got.status != 1 || !strings.Contains(got.stdout, `ValueError: <i>\x1b[2J`) || strings.Contains(got.stdout, "\x1b") {
		t.Errorf("got %+v", got)
	}
	if page, err := os.ReadFile(html); err != nil || !bytes.Contains(page, []byte(`ValueError: &lt;i&gt;\x1b[2J`)) {
		t.Errorf("got the page %s, %v", page, err)
	}
}

func TestStressRejectsBadUsage(t *testing.T) {
	for args, message := range map[string]string{
		"":                         "name the modules",
		"missing":                  "missing",
		"src/missing.py":           "missing.py",
		"src/a.py b":               "not the name of a module",
		"--path nowhere a":         "nowhere",
		"--schedules 0 a":          "1 or more",
		"--strategy luck a":        "pct, random or exhaustive",
		"--shard 3/2 a":            "from 1 to N",
		"--replay nothing.json":    "nothing.json",
		"--replay src/a.py":        "src/a.py",
		"--time soon a":            "expected a duration",
		"--exclude [ a":            "not a pattern",
		"--write-baseline a":       "needs --baseline",
		"--baseline none.json a":   "make it with --write-baseline",
		"--replay x.json a":        "takes no modules",
		"--replay x.json --seed 1": "--seed does not go with --replay",
	} {
		cycle(strings.Fields(args)...).check(t, outcome{status: 2, stderr: message})
	}
}

func TestStressTakesItsSettingsFromTheProjectAndAcceptsABaseline(t *testing.T) {
	dir := t.TempDir()
	settings := fmt.Sprintf("\uFEFF[project]\r\nname = 'x'\r\n[tool.subpy.stress]\r\nmodules = ['a', 'b']\r\npath = ['src']\r\nschedules = 30\r\nbaseline = '%s/accepted.json'\r\n", dir)
	run := func(args ...string) outcome { return cycle(args...).with("pyproject.toml", settings).run(t) }
	if report := run("--write-baseline", "--json").report(t, 0); report.Schedules != 30 {
		t.Errorf("it ran %d schedules", report.Schedules)
	}
	got := run("--schedules", "20", "--seed", "5", "--jobs", "1", "--sarif", dir+"/out.sarif", "--repro", dir+"/repro.py")
	if got.status != 0 || !strings.Contains(got.stdout, "No findings, besides 1 in the baseline. Ran 20 schedules") {
		t.Errorf("got %+v", got)
	}
	for file, want := range map[string]string{"out.sarif": `"uri": "src/`, "repro.py": `ImportStep("`, "accepted.json": "in a cycle of imports"} {
		if text, err := os.ReadFile(filepath.Join(dir, file)); err != nil || !bytes.Contains(text, []byte(want)) {
			t.Errorf("%s has %s, %v", file, text, err)
		}
	}
	for text, message := range map[string]string{
		"[tool.subpy.stress]\nschedule = 3":   `has no setting "schedule"`,
		"[tool.subpy.stress]\njobs = 0":       "pyproject.toml: jobs = 0",
		"[tool.subpy.stress]\nseed = [1, 2]":  "seed takes one value",
		"[tool.subpy.stress]\nmodules = ['a'": "pyproject.toml: toml: line 2",
	} {
		cycle("a").with("pyproject.toml", text).check(t, outcome{status: 2, stderr: message})
	}
}

func TestStressReportsWhenItsContextEnds(t *testing.T) {
	t.Chdir(t.TempDir())
	c := &stressCommand{html: "report.html"}
	c.Modules = []string{"json", "csv"}
	if err := c.locate(); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c.Progress = func(stress.Progress) { interrupt() }
	if err := c.searchAndPresent(ctx, "json csv"); !errors.Is(err, exitError(exitInterrupted)) {
		t.Errorf("got %v", err)
	}
	if page, err := os.ReadFile(c.html); err != nil || !bytes.Contains(page, []byte("was interrupted")) {
		t.Errorf("got the page %s, %v", page, err)
	}
}

func TestStressKeepsTheFindingsOfAnInterruptedSearch(t *testing.T) {
	c := &stressCommand{dirs: []string{"../../stress/testdata/races/import_module_cycle"}, outDir: t.TempDir()}
	c.Modules = []string{"models", "signals"}
	if err := c.locate(); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c.Progress = func(p stress.Progress) {
		if p.Done == 100 {
			interrupt()
		}
	}
	if err := c.searchAndPresent(ctx, ""); !errors.Is(err, exitError(exitFailure)) {
		t.Errorf("got %v", err)
	}
}
