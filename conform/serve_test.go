//go:build conform

package conform

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// A webServer is a process that serves an application of testdata/serve.
type webServer struct {
	*exec.Cmd
	url string
}

var servedURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

func serveFile(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata/serve", name))
	must(t, err)
	return path
}

// startServer returns once the program has logged its URL.
func startServer(t *testing.T, program string, args ...string) webServer {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(os.Environ(), "PYTHONPATH="+serveFile(t, "")+":"+stack(t), "PYTHONDONTWRITEBYTECODE=1")
	log, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the context has killed it
	var logged strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(log, &logged)); lines.Scan(); {
		if url := servedURL.FindString(lines.Text()); url != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return webServer{cmd, url}
		}
	}
	t.Fatalf("%s %q did not start:\n%s", program, args, &logged)
	return webServer{}
}

func startSubpyServe(t *testing.T, module string, options ...string) webServer {
	return startServer(t, os.Getenv("SUBPY"), append([]string{"serve", module + ":app", "--addr", "127.0.0.1:0", "--workers", "1"}, options...)...)
}

func runClient(t *testing.T, script string, args ...string) string {
	return newWorkspace(t, stack(t)).run(os.Getenv("CPYTHON"), append([]string{serveFile(t, script)}, args...)...)
}

// compareWithUvicorn runs an application's client against uvicorn, and against subpy serve with each list of options.
func compareWithUvicorn(t *testing.T, module string, optionLists ...[]string) {
	reference := startServer(t, os.Getenv("CPYTHON"), "-m", "uvicorn", module+":app", "--port", "0", "--ws-max-size", "1048576")
	want := runClient(t, module+"_client.py", reference.url)
	t.Log(want)
	for _, options := range optionLists {
		if got := runClient(t, module+"_client.py", startSubpyServe(t, module, options...).url); got != want {
			t.Errorf("with %q, got\n%s", options, got)
		}
	}
}

func TestStarletteSocketsBehaveAsUnderUvicorn(t *testing.T) {
	t.Parallel()
	compareWithUvicorn(t, "starlette_chat", nil)
}

func TestFastAPIAnswersAsUnderUvicorn(t *testing.T) {
	t.Parallel()
	compareWithUvicorn(t, "fastapi_orders", nil, []string{"--isolate"})
}

func TestSignalsCloseSocketsForARestart(t *testing.T) {
	t.Parallel()
	server := startSubpyServe(t, "starlette_chat", "--ws-origin", "front.test")
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		if got := runClient(t, "witness.py", server.url+"/echo/", strconv.Itoa(server.Process.Pid), strconv.Itoa(int(signal))); got != "1012\n" {
			t.Errorf("after %v, the code is %s", signal, got)
		}
	}
	must(t, server.Wait())
}
