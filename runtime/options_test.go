package runtime_test

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
)

func TestHostFilesShowsWhatNoMountHides(t *testing.T) {
	dir, rt := t.TempDir(), newRuntime(t)
	if err := os.WriteFile(filepath.Join(dir, "note"), []byte("real"), 0o600); err != nil {
		t.Fatal(err)
	}
	read := "text = open(" + strconv.Quote(filepath.Join(dir, "note")) + ").read()\n"
	mustRaise(t, newInterpreter(t, rt, interp.Config{}), read, "FileNotFoundError")
	mustExec(t, newInterpreter(t, rt, interp.Config{HostFiles: true}), read+"assert text == 'real'")
	mounts := []interp.Mount{{At: dir, FS: fstest.MapFS{"note": {Data: []byte("mounted")}}}}
	mustExec(t, newInterpreter(t, rt, interp.Config{HostFiles: true, Mounts: mounts}), read+"assert text == 'mounted'")
}

func TestDirectNetworkGrantsTheMachinesSockets(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	rt, port := newRuntime(t), listener.Addr().(*net.TCPAddr).Port
	connect := "import socket; socket.create_connection(('127.0.0.1', " + strconv.Itoa(port) + ")).close()"
	mustRaise(t, newInterpreter(t, rt, interp.Config{}), connect, "PermissionError")
	mustExec(t, newInterpreter(t, rt, interp.Config{Network: interp.Network{Direct: true}}), connect)
}

func TestOptionsActAsPythonsCommandLine(t *testing.T) {
	c := withApp(fstest.MapFS{"sitecustomize.py": {Data: []byte("import sys; path = sys.path[:]")}})
	c.Env, c.Dir = []string{"PYTHONPATH=lib", "PYTHONOPTIMIZE=2"}, "/app"
	const state = `(lambda s: repr((s.argv, s.executable, s.path[:-1], s.flags.optimize, s.flags.dev_mode, s.warnoptions,
		'site' in s.modules, getattr(s.modules.get('sitecustomize'), 'path', [None])[0])))(__import__('sys'))`
	for want, options := range map[string]interp.Options{
		"([''], '', ['/app'], 0, False, [], False, None)":                  {},
		"([''], '', ['/app', '/app/lib'], 2, False, [], False, None)":      {UseEnv: true},
		"(['a', 'b'], '/bin/py', ['/app'], 1, False, [], False, None)":     {Args: []string{"a", "b"}, Executable: "/bin/py", Optimize: 1},
		"([''], '', ['/app'], 0, True, ['default', 'error'], False, None)": {X: []string{"dev"}, Warnings: []string{"error"}},
		"([''], '', ['/main', '/app'], 0, False, [], True, '/app')":        {Site: true, ScriptDir: "/main"},
	} {
		c.Options = options
		if got, err := interp.Eval[string](t.Context(), newInterpreter(t, newRuntime(t), c), state); got != want || err != nil {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}
	c.Options = interp.Options{Warnings: []string{"error"}}
	mustRaise(t, newInterpreter(t, newRuntime(t), c), "import _warnings; _warnings.warn('careful')", "UserWarning: careful")
}

func TestVirtualEnvironmentNeedsHostFiles(t *testing.T) {
	env := t.TempDir()
	packages := filepath.Join(env, "lib/python3.14/site-packages")
	err := errors.Join(os.MkdirAll(packages, 0o700), os.WriteFile(filepath.Join(packages, "installed.py"), nil, 0o600),
		os.WriteFile(filepath.Join(env, "pyvenv.cfg"), nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	rt, c := newRuntime(t), interp.Config{Env: []string{"VIRTUAL_ENV=" + env}, Options: interp.Options{Site: true, UseEnv: true}}
	mustExec(t, newInterpreter(t, rt, c), "import sys; assert sys.prefix != "+strconv.Quote(env))
	c.HostFiles = true
	mustExec(t, newInterpreter(t, rt, c), "import installed")
}

func TestFailedStartLeavesNoInterpreter(t *testing.T) {
	rt, c := newRuntime(t), withApp(fstest.MapFS{"sitecustomize.py": {Data: []byte("raise SystemExit('no')")}})
	c.Options.Site = true
	if _, err := rt.NewInterpreter(t.Context(), c); err == nil || !strings.Contains(err.Error(), "SystemExit") || len(rt.IDs()) > 0 {
		t.Errorf("got %v, and the interpreters %v", err, rt.IDs())
	}
}
