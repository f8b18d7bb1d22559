package interp_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/subpy/subpy/interp"
)

type writerWith func([]byte) (int, error)

func (f writerWith) Write(p []byte) (int, error) { return f(p) }

// A transcript records each Write. It has no lock, so that the race detector sees two at once.
type transcript struct{ writes []string }

func (r *transcript) Write(p []byte) (int, error) {
	r.writes = append(r.writes, string(p))
	return len(p), nil
}

func (r *transcript) String() string { return strings.Join(r.writes, "") }

func wantOutput(t *testing.T, got fmt.Stringer, want string) {
	t.Helper()
	if got.String() != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func execIn(ctx context.Context, t *testing.T, in *interp.Interpreter, source string) {
	t.Helper()
	if err := in.Exec(ctx, source); err != nil {
		t.Error(err)
	}
}

func TestEachLineIsWrittenWholeBeforeTheScriptGoesOn(t *testing.T) {
	var out transcript
	start(t, withHost(t, interp.Config{Stdout: &out}, map[string]any{"seen": out.String}), `
import host
print("a", 1)
assert host.seen() == "a 1\n"
print("b", end="", flush=True)
assert host.seen() == "a 1\nb"
print("c", end="")`)
	if want := []string{"a 1\n", "b", "c"}; !slices.Equal(out.writes, want) {
		t.Errorf("got %q, want %q", out.writes, want)
	}
}

const mixedOutput = `
import os, sys
print("a", end="")
sys.stderr.write("b")
sys.stdout.buffer.write(b"c")
os.write(2, b"d")
print("e", end="")
os.write(1, b"f")
print("g", file=sys.stderr, end="")
print("h")`

func TestStreamsKeepTheirOrder(t *testing.T) {
	var one, two, own transcript
	start(t, interp.Config{Stdout: &one, Stderr: &one}, mixedOutput)
	start(t, interp.Config{Stdout: &two, Stderr: writerWith(two.Write)}, mixedOutput)
	execIn(interp.WithOutput(t.Context(), &own, &own), t, start(t, interp.Config{}, ""), mixedOutput)
	file, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	in := start(t, interp.Config{Stdout: file, Stderr: file}, mixedOutput)
	execIn(interp.WithOutput(t.Context(), nil, nil), t, in, mixedOutput)
	written, _ := os.ReadFile(file.Name())
	for _, got := range []*transcript{&one, &two, &own, {[]string{string(written)}}} {
		wantOutput(t, got, "abcdefgh\n")
	}
}

func TestWorkThatACallStartsPrintsToItsWriters(t *testing.T) {
	var fallback transcript
	var in *interp.Interpreter
	back := func(ctx context.Context) error { return in.Exec(ctx, "print('x')") }
	in = start(t, withHost(t, interp.Config{Stdout: &fallback, Subprocesses: true}, map[string]any{"back": back}), spinner+`
import _interpreters, asyncio, concurrent.futures, host, os
pool = concurrent.futures.ThreadPoolExecutor(1)
pool.submit(int).result()
async def say(): print('x')
async def tasks(): await asyncio.gather(say())`)
	for _, source := range []string{
		"in_thread(lambda: print('x'))",
		"pool.submit(print, 'x').result()",
		"asyncio.run(tasks())",
		"_interpreters.exec(_interpreters.create(), 'print(end=\"x\")'); print()",
		"host.back()",
		"print(end='x'); os.system('echo')",
		"fd = os.dup(1); os.write(fd, b'x\\n')",
	} {
		var own transcript
		if execIn(interp.WithOutput(t.Context(), &own, nil), t, in, source); own.String() != "x\n" {
			t.Errorf("%s printed %q", source, &own)
		}
	}
	wantOutput(t, &fallback, "")
}

func TestWorkThatOutlivesItsCallPrintsToNoCallsWriters(t *testing.T) {
	var fallback, first, second transcript
	in := start(t, interp.Config{Stdout: &fallback}, spinner+"import _queue\ngo, done = _queue.SimpleQueue(), _queue.SimpleQueue()")
	execIn(interp.WithOutput(t.Context(), &first, nil), t, in, `
_thread.start_new_thread(lambda: (print(end="early"), done.put(0), go.get(), print(end="late"), done.put(0)), ())
done.get()`)
	execIn(interp.WithOutput(t.Context(), &second, nil), t, in, "print(end='se'); go.put(0); done.get(); print('cond')")
	wantOutput(t, &first, "early")
	wantOutput(t, &second, "second\n")
	wantOutput(t, &fallback, "late")
}

func TestCallsThatShareAContextTakeTurnsAtItsWriter(t *testing.T) {
	var out transcript
	ctx := interp.WithOutput(t.Context(), &out, &out)
	var group sync.WaitGroup
	for range 4 {
		in := start(t, interp.Config{}, "")
		group.Go(func() { execIn(ctx, t, in, "for _ in range(100): print('a', 'b')") })
	}
	group.Wait()
	wantOutput(t, &out, strings.Repeat("a b\n", 400))
}

func TestOutputLimitHoldsForACallsOwnWriters(t *testing.T) {
	var own transcript
	in := start(t, interp.Config{Limits: interp.Limits{Output: 5}}, "")
	wantLimit(t, in.Exec(interp.WithOutput(t.Context(), &own, &own), "try: print('abc', 'def')\nexcept OSError: pass"), "Output")
	wantOutput(t, &own, "abc d")
}

func TestBlockedWriterHoldsNeitherAStoppedCallNorTheNext(t *testing.T) {
	in := start(t, interp.Config{}, spinner)
	for _, source := range []string{"print('a'); print('b')", "print(end='a')", "in_thread(print)"} {
		ctx, cancel := context.WithCancel(t.Context())
		blocked := writerWith(func(p []byte) (int, error) {
			cancel()
			<-t.Context().Done()
			return len(p), nil
		})
		if err := in.Exec(interp.WithOutput(ctx, blocked, blocked), source); source != "print(end='a')" && !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", source, err)
		}
		var next transcript
		execIn(interp.WithOutput(t.Context(), &next, nil), t, in, "print('next')")
		wantOutput(t, &next, "next\n")
	}
}

func TestCloseDeliversAnUnfinishedLine(t *testing.T) {
	var out transcript
	printed := make(chan struct{})
	begin := make(chan struct{})
	members := map[string]any{"begin": func() { <-begin }, "end": func() { close(printed) }}
	in := start(t, withHost(t, interp.Config{Stdout: &out}, members), `
import _thread, host
_thread.start_new_thread(lambda: (host.begin(), print(end="last"), host.end()), ())`)
	close(begin)
	<-printed
	in.Close()
	wantOutput(t, &out, "last")
}

func TestStreamPrintsToItsWriters(t *testing.T) {
	var own transcript
	in := start(t, interp.Config{}, "def rows():\n try: yield print('a')\n finally: print('b')")
	for range interp.Stream[any](interp.WithOutput(t.Context(), &own, nil), in, "rows") {
		wantOutput(t, &own, "a\n")
		break
	}
	wantOutput(t, &own, "a\nb\n")
}
