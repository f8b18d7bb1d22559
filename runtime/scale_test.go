package runtime_test

import (
	"os"
	"testing"
	"testing/fstest"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/interp"
)

// scaled returns n, or less under the race detector, which make runs with -short.
func scaled(n int) int {
	if testing.Short() {
		return n / 50
	}
	return n
}

func openDescriptors(t *testing.T) int {
	dir, err := os.Open("/dev/fd")
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	return len(names)
}

func TestTenThousandInterpretersLiveAtOnce(t *testing.T) {
	rt := newRuntime(t)
	before := liveBytes()
	all := make([]*interp.Interpreter, scaled(10_000))
	for i := range all {
		all[i] = newInterpreter(t, rt, interp.Config{})
		if _, err := interp.Call[any](t.Context(), all[i], "sys:path.append", i); err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("%d bytes each", (liveBytes()-before)/int64(len(all)))
	for i, in := range all {
		if got, err := interp.Call[int](t.Context(), in, "sys:path.pop"); got != i || err != nil {
			t.Fatalf("got %d, %v; want %d", got, err, i)
		}
	}
}

func TestLifetimesLeaveNothingBehind(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"file": {Data: []byte("text")}}); err != nil {
		t.Fatal(err)
	}
	rt, c := newRuntime(t), interp.Config{Mounts: []interp.Mount{{At: "/data", FS: os.DirFS(dir)}}}
	untidy := []string{
		"class Loop:\n def __del__(self): self.me = None\nloop = Loop(); loop.me = loop",
		"import _thread, time; _thread.start_new_thread(time.sleep, (1e6,))",
		"import posix; file = open('/data/file'); file.read(1); pipe = posix.pipe()",
	}
	live := func(count int) {
		for i := range count {
			in, source := newInterpreter(t, rt, c), "x = 1"
			if i%10 == 0 {
				source = untidy[i/10%len(untidy)]
			}
			if err := in.Exec(t.Context(), source); err != nil {
				t.Fatal(err)
			}
			in.Close()
		}
	}
	live(100)
	goroutines, descriptors, heap := goleak.IgnoreCurrent(), openDescriptors(t), liveBytes()
	live(scaled(100_000))
	goleak.VerifyNone(t, goroutines)
	grown := liveBytes() - heap
	t.Logf("the heap grew by %d bytes", grown)
	if opened := openDescriptors(t) - descriptors; opened > 0 || grown > 1<<20 || len(rt.IDs()) > 0 {
		t.Errorf("left behind: %d descriptors, %d bytes and %d interpreters", opened, grown, len(rt.IDs()))
	}
}
