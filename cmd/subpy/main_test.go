package main

import (
	"bytes"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// command is a link to the test binary, which acts as subpy when it is run by that name, or as a python.
var command string

func TestMain(m *testing.M) {
	if name := filepath.Base(os.Args[0]); name == "subpy" || name == "python" {
		main()
	}
	dir, dirErr := os.MkdirTemp("", "subpy-test")
	self, selfErr := os.Executable()
	command = filepath.Join(dir, "subpy")
	if err := errors.Join(dirErr, selfErr, os.Symlink(self, command)); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

// A call is one run of the command, in a new folder.
type call struct {
	files map[string]string
	env   []string
	stdin string
	args  []string
}

type outcome struct {
	stdout, stderr string
	status         int
}

func (c call) run(t *testing.T) outcome {
	t.Helper()
	dir := t.TempDir()
	for name, text := range c.files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), command, c.args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "PYTHON") || strings.HasPrefix(entry, "VIRTUAL_ENV=")
	}), c.env...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(c.stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// check runs the command. Its stdout must equal want's, and its stderr must contain want's.
func (c call) check(t *testing.T, want outcome) {
	t.Helper()
	if got := c.run(t); got.status != want.status || got.stdout != want.stdout || !strings.Contains(got.stderr, want.stderr) {
		t.Errorf("subpy %q\ngot status %d, stdout:\n%s\nstderr:\n%s\nwant %+v", c.args, got.status, got.stdout, got.stderr, want)
	}
}

func subpy(args ...string) call { return call{args: args} }

func (c call) with(name, text string) call {
	if c.files == nil {
		c.files = map[string]string{}
	}
	c.files[name] = text
	return c
}

func TestProgramComesFromAFileTextModuleFolderOrStdin(t *testing.T) {
	const program = "import sys; print(__name__, sys.argv[1:])"
	want := outcome{stdout: "__main__ ['-x', 'y']\n"}
	subpy("a b.py", "-x", "y").with("a b.py", "\uFEFF"+program+"\r\n").check(t, want)
	subpy("-c", "  "+program, "-x", "y").check(t, want)
	subpy("-m", "tool", "-x", "y").with("tool.py", program).check(t, want)
	subpy("app", "-x", "y").with("app/__main__.py", program).check(t, want)
	call{args: []string{"-", "-x", "y"}, stdin: program}.check(t, want)
}

func TestExitStatusIsPythons(t *testing.T) {
	subpy("-c", "raise SystemExit(7)").check(t, outcome{status: 7})
	subpy("-c", "import sys; sys.exit('why')").check(t, outcome{status: 1, stderr: "why\n"})
	subpy("-c", "1/0").check(t, outcome{status: 1, stderr: "    1/0\n    ~^~\nZeroDivisionError: division by zero\n"})
	subpy("-c", "def f(:").check(t, outcome{status: 1, stderr: "SyntaxError: invalid syntax"})
	subpy("-c", "import os; print(1); os.close(1)").check(t, outcome{status: 120, stderr: "Bad file descriptor"})
	subpy("missing.py").check(t, outcome{status: 2, stderr: "missing.py': [Errno 2] No such file or directory"})
	subpy("-Z").check(t, outcome{status: 2, stderr: "Unknown option: -Z"})
}

func TestProgramEndsAfterItsThreadsAndExitHandlers(t *testing.T) {
	subpy("-c", `
import atexit, threading
atexit.register(print, "handler")
threading.Timer(0.01, print, ["thread"]).start()
threading.Thread(target=threading.Event().wait, daemon=True).start()`).check(t, outcome{stdout: "thread\nhandler\n"})
}

func TestUnittestReportsFailures(t *testing.T) {
	subpy("-m", "unittest", "test_sums.py").with("test_sums.py", `
import unittest
class Sums(unittest.TestCase):
    def test_right(self): self.assertEqual(1 + 1, 2)
    def test_wrong(self): self.assertEqual(1 + 1, 3)
`).check(t, outcome{status: 1, stderr: "AssertionError: 2 != 3"})
}

func TestPromptRunsStatementsAndSurvivesErrors(t *testing.T) {
	session := call{args: []string{"-iq"}, env: []string{"PYTHONSTARTUP=start.py"}}.with("start.py", "n = 2")
	session.stdin = "for i in range(n):\n    i\n\n1/0\n)\n'on'\nraise SystemExit(3)\n"
	session.check(t, outcome{status: 3, stdout: "0\n1\n'on'\n", stderr: ">>> ... ... >>> Traceback (most recent call last):\n  File \"<stdin>\", line 1, in <module>\n    1/0\n"})
	call{args: []string{"-i", "-c", "x = 5"}, stdin: "x"}.check(t, outcome{stdout: "5\n"})
}

func TestVirtualEnvironmentOutlivesTheOneThatMadeIt(t *testing.T) {
	subpy("-c", `
import shutil, subprocess, venv
venv.create("first", symlinks=True)
subprocess.run(["first/bin/python", "-m", "venv", "--without-pip", "second"], check=True)
shutil.rmtree("first")
subprocess.run(["second/bin/python", "-c", "import sys; print(sys.prefix.endswith('second'))"], check=True)
`).check(t, outcome{stdout: "True\n"})
}

func TestActiveVirtualEnvironmentHidesTheUsersPackages(t *testing.T) {
	c := subpy("-c", "import sys, m; print(m.where, sys.executable.endswith('subpy'))").
		with("env/pyvenv.cfg", "include-system-site-packages = false\n").
		with("env/"+sitePackages+"/more.pth", "more\n").
		with("env/"+sitePackages+"/more/m.py", "where = 'env'").
		with("user/"+sitePackages+"/m.py", "where = 'user'")
	c.env = []string{"VIRTUAL_ENV=env", "PYTHONUSERBASE=user"}
	c.check(t, outcome{stdout: "env True\n"})
}

func TestVirtualEnvironmentMayBeNamedByARelativePath(t *testing.T) {
	c := subpy("-W", "error", "-c", "import os, sys; print(sys.prefix == os.path.abspath('env'))").with("env/pyvenv.cfg", "")
	c.env = []string{"VIRTUAL_ENV=env/"}
	if got := c.run(t); got != (outcome{stdout: "True\n"}) {
		t.Errorf("got %+v", got)
	}
}
