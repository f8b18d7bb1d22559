package runtime_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/subpy/subpy/interp"
)

// secretFolder returns a folder with a file "secret" and a folder "inside", whose links lead to that file.
func secretFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for _, err := range []error{
		os.WriteFile(dir+"/secret", []byte("secret"), 0o600),
		os.Mkdir(dir+"/inside", 0o700),
		os.WriteFile(dir+"/inside/open", []byte("open"), 0o600),
		os.Symlink("../secret", dir+"/inside/relative"),
		os.Symlink(dir+"/secret", dir+"/inside/absolute"),
		os.Symlink("..", dir+"/inside/up"),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() {
		entries, _ := os.ReadDir(dir)
		if text, err := os.ReadFile(dir + "/secret"); string(text) != "secret" || len(entries) != 2 {
			t.Errorf("the secret is now %q, %v, among %v", text, err, entries)
		}
	})
	return dir
}

func openRoot(t *testing.T, dir string) *os.Root {
	t.Helper()
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	return root
}

var (
	reads   = []string{"open(p)", "os.open(p, os.O_RDONLY)", "os.stat(p)", "SourceFileLoader('m', p).get_data(p)"}
	changes = []string{
		"open(p, 'w')", "open(p, 'a')", "os.open(p, os.O_RDONLY | os.O_TRUNC)", "os.truncate(p, 0)", "os.chmod(p, 0o777)", "os.utime(p)",
	}
	nameChanges = []string{
		"os.remove(p)", "os.rename(p, p + '2')", "os.link(p, p + '2')", "os.symlink('x', p + '2')", "os.mkdir(p + '2')", "open(p + '2', 'x')",
	}
)

func wantRefused(t *testing.T, in *interp.Interpreter, path string, groups ...[]string) {
	t.Helper()
	mustExec(t, in, fmt.Sprintf("import os\nfrom importlib.machinery import SourceFileLoader\np = %q", path))
	for _, group := range groups {
		for _, source := range group {
			if err := in.Exec(t.Context(), source); !(runaway{end: "OSError"}).endsWith(err) {
				t.Errorf("%s, where p is %s: got %v, want OSError", source, path, err)
			}
		}
	}
}

func TestZeroConfigGrantsNothing(t *testing.T) {
	t.Setenv("SUBPY_SECRET", "secret")
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer server.Close()
	dir := secretFolder(t)
	in := newParent(t, newRuntime(t), interp.Config{}, fmt.Sprintf(`
import os, socket, subprocess
address = '127.0.0.1', %d
assert not os.environ
os.environ['SUBPY_SECRET'] = 'changed'
`, server.Listener.Addr().(*net.TCPAddr).Port))
	wantRefused(t, in, dir+"/secret", reads, changes, nameChanges, []string{
		"os.listdir(os.path.dirname(p))", "os.chdir(os.path.dirname(p))", "os.fstat(3)",
		"socket.create_connection(address)", "socket.create_server(('127.0.0.1', 0))",
		"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', address)",
		"socket.socket(socket.AF_UNIX).bind(p + '2')",
		"socket.socketpair(type=socket.SOCK_DGRAM)[0].bind(p + '2')",
		"subprocess.run(['/bin/sh', '-c', ': > ' + p])", "os.execv('/bin/sh', ['sh', '-c', 'exit 1'])", "os.kill(os.getpid(), 0)",
	})
	mustRaise(t, in, fmt.Sprintf("from concurrent import interpreters\ninterpreters.create().exec('open(%q)')", dir+"/secret"), "FileNotFoundError")
	if got := os.Getenv("SUBPY_SECRET"); got != "secret" {
		t.Errorf("the variable is now %q", got)
	}
}

func TestStandardLibraryIsReadOnly(t *testing.T) {
	mounts := []interp.Mount{{At: "/", Root: openRoot(t, t.TempDir()), Writable: true}}
	in := newParent(t, newRuntime(t), interp.Config{Mounts: mounts}, "import os")
	library, err := interp.Eval[string](t.Context(), in, "os.path.dirname(os.__file__)")
	if err != nil {
		t.Fatal(err)
	}
	// These would do no harm to the installed library if they were let through.
	wantRefused(t, in, filepath.Join(library, "os.py"), []string{"open(p, 'a')", "open(p, 'r+')", "os.utime(p)", "open(p + '2', 'x')"})
}

func TestPathsDoNotLeaveAMount(t *testing.T) {
	rt, inside := newRuntime(t), secretFolder(t)+"/inside"
	for name, m := range map[string]interp.Mount{
		"DirFS":     {At: "/data", FS: os.DirFS(inside)},
		"read-only": {At: "/data", Root: openRoot(t, inside)},
		"writable":  {At: "/data", Root: openRoot(t, inside), Writable: true},
	} {
		t.Run(name, func(t *testing.T) {
			in := newParent(t, rt, interp.Config{Mounts: []interp.Mount{m}, Dir: "/data"}, "assert open('open').read() == 'open'")
			wantRefused(t, in, "relative", reads, changes)
			wantRefused(t, in, "absolute", reads, changes)
			for _, path := range []string{"../secret", "/data/../secret", "up/secret"} {
				wantRefused(t, in, path, reads, changes, nameChanges, []string{"os.open(p, os.O_RDONLY, dir_fd=os.open('.', os.O_RDONLY))"})
			}
			if !m.Writable {
				wantRefused(t, in, "open", changes, nameChanges)
			}
		})
	}
}

func TestGrantedFilesEnvironmentAndSubprocessesWork(t *testing.T) {
	dir := t.TempDir()
	newParent(t, newRuntime(t), interp.Config{
		Mounts: []interp.Mount{{At: "/data", Root: openRoot(t, dir), Writable: true}}, Dir: "/data", Env: []string{"WORD=hello"},
	}, "import os\nwith open('made', 'w') as f: f.write(os.environ['WORD'])")
	if text, err := os.ReadFile(dir + "/made"); string(text) != "hello" {
		t.Errorf("got %q, %v", text, err)
	}
	newParent(t, newRuntime(t), interp.Config{Subprocesses: true, Env: []string{"WORD=hello"}},
		"import subprocess\nassert subprocess.check_output(['/bin/sh', '-c', 'echo $WORD']) == b'hello\\n'")
}

func TestNetworkGoesThroughTheHostsFunctions(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") }))
	defer server.Close()
	allow := func(allowed string) func(context.Context, string, string) (net.Conn, error) {
		return func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != allowed {
				return nil, os.ErrPermission
			}
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		}
	}
	lookup := func(context.Context, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	rt := newRuntime(t)
	for _, network := range []interp.Network{{Dial: allow("shop.test:80")}, {Dial: allow("127.0.0.1:80"), Lookup: lookup}} {
		in := newParent(t, rt, interp.Config{Network: network}, `
import socket
with socket.create_connection(('shop.test', 80)) as s:
    s.sendall(b'GET / HTTP/1.0\r\n\r\n')
    assert s.makefile().read().endswith('hello')`)
		mustRaise(t, in, "socket.create_connection(('shop.test', 81))", "PermissionError")
		mustRaise(t, in, "socket.create_server(('127.0.0.1', 0))", "PermissionError")
	}
	newParent(t, rt, interp.Config{Network: interp.Network{Dial: new(net.Dialer).DialContext, Listen: new(net.ListenConfig).Listen}}, `
import socket
server = socket.create_server(('127.0.0.1', 0))
client = socket.create_connection(server.getsockname())
client.sendall(b'x')
assert server.accept()[0].recv(1) == b'x'`)
}

func TestOutputLimitIsForEachCall(t *testing.T) {
	var out strings.Builder
	in := newParent(t, newRuntime(t), interp.Config{Stdout: &out, Limits: interp.Limits{Output: 4}}, "print('one')")
	if err := in.Exec(t.Context(), "print('too long')"); !(runaway{end: "Output"}).endsWith(err) {
		t.Errorf("got %v", err)
	}
	if mustExec(t, in, "print('two')"); out.String() != "one\ntoo two\n" {
		t.Errorf("got %q", &out)
	}
}

func TestBadConfigIsRefused(t *testing.T) {
	rt := newRuntime(t)
	for want, c := range map[string]interp.Config{
		"not absolute":         {Dir: "data"},
		"\"bin/subpy\" is not": {Options: interp.Options{Executable: "bin/subpy"}},
		"Optimize is 3":        {Options: interp.Options{Optimize: 3}},
		"-X cpu_count":         {Options: interp.Options{X: []string{"cpu_count=0"}}},
		"go round":             {Network: interp.Network{Direct: true, Dial: new(net.Dialer).DialContext}},
		"name=value":           {Env: []string{"NAME"}},
		"Threads is -1":        {Limits: interp.Limits{Threads: -1}},
		"OpenFiles is 2":       {Limits: interp.Limits{OpenFiles: 2}},
		"exactly one":          {Mounts: []interp.Mount{{At: "/data"}}},
		"be writable":          {Mounts: []interp.Mount{{At: "/data", FS: os.DirFS(t.TempDir()), Writable: true}}},
	} {
		if _, err := rt.NewInterpreter(t.Context(), c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
