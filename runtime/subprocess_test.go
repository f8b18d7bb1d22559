package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/subpy/subpy/interp"
)

// withPrograms returns an interpreter that may start programs, and in which sh returns a script's output.
func withPrograms(t *testing.T, c interp.Config) *interp.Interpreter {
	t.Helper()
	c.Subprocesses = true
	in := newInterpreter(t, newRuntime(t), c)
	mustExec(t, in, `
import os, signal, subprocess
def sh(script, **options):
    return subprocess.check_output(["/bin/sh", "-c", script], text=True, **options).strip()
`)
	return in
}

func wantText(t *testing.T, in *interp.Interpreter, expression, want string) {
	t.Helper()
	if got, err := interp.Eval[string](t.Context(), in, expression); got != want || err != nil {
		t.Errorf("%s is %q, %v; want %q", expression, got, err, want)
	}
}

func TestProgramStartsInTheInterpretersDirectory(t *testing.T) {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	in := withPrograms(t, interp.Config{Mounts: []interp.Mount{
		{At: "/data", Root: openRoot(t, dir), Writable: true}, {At: "/app", FS: fstest.MapFS{"file": {}}},
	}})
	wantText(t, in, `sh("pwd -P")`, "/")
	wantText(t, in, `sh("pwd -P", cwd="/data")`, dir)
	mustExec(t, in, `os.chdir("/data"); os.mkdir("old"); os.chdir("old"); os.rename("/data/old", "/data/new")`)
	wantText(t, in, `sh("pwd -P")`, dir+"/new")
	wantText(t, in, `sh("pwd -P", umask=0)`, dir+"/new")
	mustRaise(t, in, `os.chdir("/app"); sh("pwd")`, "not supported")
}

func TestProgramGetsTheInterpretersUmask(t *testing.T) {
	in := withPrograms(t, interp.Config{})
	mustExec(t, in, "os.umask(0o057)")
	wantText(t, in, `sh("umask")[-3:]`, "057")
	wantText(t, in, `sh("umask", umask=0o002)[-3:]`, "002")
	wantText(t, in, `oct(os.umask(0))`, "0o57")
}

func TestProgramReadsAMountedFile(t *testing.T) {
	in := withPrograms(t, withApp(fstest.MapFS{"rows": {Data: []byte("head rest")}}))
	mustExec(t, in, `rows = open("/app/rows", "rb", buffering=0); rows.read(5)`)
	wantText(t, in, `sh("/bin/cat", stdin=rows)`, "rest")
}

func TestProgramTakesOnlyTheInputThatItReads(t *testing.T) {
	in := withPrograms(t, interp.Config{Stdin: strings.NewReader("one\ntwo\nthree\n")})
	wantText(t, in, `sh("true") + sh("read line; echo $line")`, "one")
	wantText(t, in, `os.read(0, 4).decode()`, "two\n")
	wantText(t, in, `sh("/bin/cat")`, "three")
}

func TestProgramGetsNoDescriptorOfTheHosts(t *testing.T) {
	fd := must(syscall.Open(filepath.Join(t.TempDir(), "log"), syscall.O_WRONLY|syscall.O_CREAT, 0o600))
	defer syscall.Close(fd)
	in := withPrograms(t, interp.Config{})
	for _, options := range []string{"", "close_fds=False", "umask=0"} {
		wantText(t, in, fmt.Sprintf(`sh("[ -f /dev/fd/%d ] || echo closed", %s)`, fd, options), "closed")
	}
}

func TestProgramCanStartASessionAndBeKilledByGroup(t *testing.T) {
	in := withPrograms(t, interp.Config{})
	mustExec(t, in, `
with subprocess.Popen(["/bin/cat"], stdin=subprocess.PIPE) as child:
    assert os.getpgid(child.pid) != child.pid
child = subprocess.Popen(["/bin/cat"], stdin=subprocess.PIPE, preexec_fn=os.setsid)
os.killpg(os.getpgid(child.pid), signal.SIGTERM)
assert child.wait() == -signal.SIGTERM
`)
}

func TestPreexecRefusesWhatWouldActOnTheParent(t *testing.T) {
	in := withPrograms(t, interp.Config{HostFiles: true, Dir: t.TempDir()})
	mustExec(t, in, `
import contextlib, threading
def ignoring_errors():
    with contextlib.suppress(Exception):
        os.getpid()
`)
	for _, function := range []string{
		"ignoring_errors", "lambda: os._exit(1)", "lambda: signal.alarm(1)", "lambda: sh('true')", "lambda: open(1, 'w')",
		"lambda: open('/proc/self/oom_score_adj', 'w')", "lambda: (os.chdir('/'), open('name', 'w'))", "threading.Thread().start",
	} {
		mustRaise(t, in, fmt.Sprintf(`sh(": >started", preexec_fn=%s)`, function), "is not supported in preexec_fn")
	}
	wantText(t, in, `str(os.listdir())`, "[]")
}

// A lifeline is a pipe that is the standard error of some programs, and so ends when they have.
type lifeline struct{ r, w *os.File }

func newLifeline(t *testing.T) lifeline {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close(); w.Close() })
	return lifeline{r, w}
}

func (l lifeline) awaitByte() { _, _ = l.r.Read(make([]byte, 1)) }

func (l lifeline) wantEnded(t *testing.T) {
	t.Helper()
	l.w.Close()
	_ = l.r.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(l.r); err != nil {
		t.Errorf("a program is still running: %v", err)
	}
}

const endlessPipeline = `'(echo >&2; /bin/sleep 100) | /bin/cat'`

func TestStopEndsTheProgramThatIsAwaited(t *testing.T) {
	for _, call := range []string{
		"subprocess.run(%s, shell=True)", "subprocess.run(%s, shell=True, timeout=200)", "subprocess.check_call(%s, shell=True)",
		"sh(%s)", "os.system(%s)", "os.spawnl(os.P_WAIT, '/bin/sh', 'sh', '-c', %s)",
	} {
		t.Run(call, func(t *testing.T) {
			line := newLifeline(t)
			in := withPrograms(t, interp.Config{Stderr: line.w})
			ctx, cancel := context.WithCancel(t.Context())
			go func() { line.awaitByte(); cancel() }()
			err := in.Exec(ctx, `server = subprocess.Popen("/bin/cat", stdin=-1, stdout=-1, stderr=-1); `+fmt.Sprintf(call, endlessPipeline))
			if !errors.Is(err, context.Canceled) {
				t.Errorf("the call gave %v", err)
			}
			line.wantEnded(t)
			wantText(t, in, `server.communicate(b"alive")[0].decode()`, "alive")
		})
	}
}

func TestCloseEndsWhatProgramsHaveStarted(t *testing.T) {
	starts := []string{"p = subprocess.Popen(%s, shell=True)", "p = subprocess.Popen(%s, shell=True, start_new_session=True)"}
	if terminal, err := os.Open("/dev/tty"); err == nil {
		terminal.Close()
	} else {
		starts = append(starts, "os.system(%s + ' &')")
	}
	for _, start := range starts {
		t.Run(start, func(t *testing.T) {
			line := newLifeline(t)
			in := withPrograms(t, interp.Config{Stderr: line.w})
			mustExec(t, in, fmt.Sprintf(start, endlessPipeline))
			line.awaitByte()
			in.Close()
			line.wantEnded(t)
		})
	}
}
