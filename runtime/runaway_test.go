package runtime_test

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

//go:embed testdata/runaways.txt
var runawayTable string

//go:embed testdata/runaways_text.txt
var textRunawayTable string

const (
	runawayDeadline = 50 * time.Millisecond
	hangGuard       = 2 * time.Minute
	processMemory   = 1 << 30
)

var runawayLimits = interp.Limits{Memory: 64 << 20, Threads: 16, Children: 16, OpenFiles: 64, Recursion: 5000, Output: 1 << 20}

type runaway struct{ end, name, setUp, source string }

func runaways() (all []runaway) {
	for _, entry := range slices.Concat(strings.Split(runawayTable, "\n== ")[1:], strings.Split(textRunawayTable, "\n== ")[1:]) {
		var r runaway
		heading, source, _ := strings.Cut(entry, "\n")
		r.end, r.name, _ = strings.Cut(heading, ": ")
		if setUp, rest, ok := strings.Cut(source, "\n--\n"); ok {
			r.setUp, source = setUp, rest
		}
		if r.source = source; r.end == "Deadline" {
			r.source = "while True:\n " + strings.ReplaceAll(source, "\n", "\n ")
		}
		all = append(all, r)
	}
	return all
}

// liveBytes returns the heap and the stacks that the process holds after collecting.
func liveBytes() int64 {
	goruntime.GC()
	goruntime.GC() // the first leaves what sync.Pool holds
	var m goruntime.MemStats
	goruntime.ReadMemStats(&m)
	return int64(m.HeapAlloc + m.StackInuse)
}

// run checks how the script ends and what its interpreter then holds, and returns how long it ran.
func (r runaway) run(t testing.TB, rt *runtime.Runtime) time.Duration {
	before := liveBytes()
	limits := runawayLimits
	if r.end == "Recursion" {
		limits.Memory *= 2 // the deepest stack alone is charged 60 MB, and must not be what ends these
	}
	in := newInterpreter(t, rt, interp.Config{Stdout: io.Discard, Stderr: io.Discard, Limits: limits})
	defer in.Close()
	if err := in.Exec(t.Context(), r.setUp); err != nil {
		t.Fatal(err)
	}
	timeout := hangGuard
	if r.end == "Deadline" {
		timeout = runawayDeadline
	}
	start := time.Now()
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	err := in.Exec(ctx, r.source)
	elapsed := time.Since(start)
	if !r.endsWith(err) {
		t.Errorf("%s: got %.200v, want %s", r.name, err, r.end)
	}
	if held := liveBytes() - before; held > limits.Memory*3/2 {
		t.Errorf("%s: holds %d MiB under a limit of %d MiB", r.name, held>>20, limits.Memory>>20)
	}
	return elapsed
}

func (r runaway) endsWith(err error) bool {
	if errors.Is(err, context.DeadlineExceeded) {
		return r.end == "Deadline"
	}
	if limit, ok := errors.AsType[*interp.LimitError](err); ok {
		return limit.Limit == r.end
	}
	exception, ok := errors.AsType[*interp.Error](err)
	return ok && exception.IsInstance(r.end)
}

// inCappedProcess reports whether the test has a process of its own, with capped memory. If not, it runs the test in one.
func inCappedProcess(t *testing.T) bool {
	const marker = "SUBPY_TEST_CAPPED"
	if os.Getenv(marker) == "" {
		pattern := "^" + t.Name() + "$"
		if _, subtests, ok := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); ok {
			pattern += "/" + subtests
		}
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=8m", "-test.run="+pattern)
		cmd.Env = append(os.Environ(), marker+"=1")
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return false
	}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector's own memory does not fit under the cap")
	}
	debug.SetMemoryLimit(processMemory / 2)
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: processMemory, Max: processMemory}); err != nil {
		t.Skip("cannot cap memory: ", err)
	}
	return true
}

func TestRunawayScriptsEndInTypedErrors(t *testing.T) {
	if !inCappedProcess(t) {
		return
	}
	rt := newRuntime(t)
	neighbour := newInterpreter(t, rt, interp.Config{})
	for _, r := range runaways() {
		t.Run(r.end+"/"+r.name, func(t *testing.T) {
			ended, quiet := make(chan struct{}), make(chan struct{})
			defer func() { close(ended); <-quiet }()
			go func() {
				defer close(quiet)
				keepAsking(t, neighbour, ended)
			}()
			t.Log("ran for", r.run(t, rt))
		})
	}
}

func keepAsking(t *testing.T, in *interp.Interpreter, until <-chan struct{}) {
	for {
		if got, err := interp.Eval[int](t.Context(), in, "6 * 7"); got != 42 || err != nil {
			t.Errorf("the neighbour answered %d, %v", got, err)
		}
		select {
		case <-until:
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func TestDeadlineOfOneImporterSparesAnother(t *testing.T) {
	rt := newRuntime(t)
	app := withApp(fstest.MapFS{"long.py": {Data: []byte("x = 0\n" + strings.Repeat("x += 1\n", 50_000))}})
	hasty, patient := newInterpreter(t, rt, app), newInterpreter(t, rt, app)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	ended := make(chan error)
	go func() { ended <- hasty.Exec(ctx, "import long\nwhile True: pass") }()
	<-ctx.Done()
	if got, err := interp.Eval[int](t.Context(), patient, "__import__('long').x"); got != 50_000 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	if err := <-ended; !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
}

// BenchmarkOvershoot reports how long after its deadline a runaway script ends.
func BenchmarkOvershoot(b *testing.B) {
	rt := newRuntime(b)
	var overshoots []time.Duration
	var worst time.Duration
	var culprit string
	for b.Loop() {
		for _, r := range runaways() {
			if r.end != "Deadline" {
				continue
			}
			overshoot := r.run(b, rt) - runawayDeadline
			if overshoots = append(overshoots, overshoot); overshoot > worst {
				worst, culprit = overshoot, r.name
			}
		}
	}
	slices.Sort(overshoots)
	b.ReportMetric(overshoots[len(overshoots)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
	b.Log("the worst is: ", culprit)
}
