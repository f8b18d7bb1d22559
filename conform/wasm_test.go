//go:build conform

package conform

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	_ "github.com/subpy/subpy/ext/wasm"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
)

const kernelAgrees = `
import random
from concurrent.futures import ThreadPoolExecutor
import editdistance
from editdistance import _fallback, _wrapper

assert editdistance.distance is _wrapper.distance
for distance in _wrapper.distance, _fallback.distance:
    assert [distance(*words) for words in [("kitten", "sitting"), ("", ""), ("abc", ""), ("", "ab")]] == [3, 0, 3, 2]

random.seed(1)
firsts, seconds = (["".join(random.choices("abé😀\ud800", k=random.randrange(60))) for _ in range(200)] for _ in range(2))
with ThreadPoolExecutor(4) as pool:
    assert list(pool.map(_wrapper.distance, firsts, seconds)) == list(map(_fallback.distance, firsts, seconds))
assert _wrapper.distance("b", "a" * 1_000_000 + "b") == 1_000_000  # the memory has to grow
`

func TestWasmExampleAgreesWithItsFallback(t *testing.T) {
	if _, err := exec.LookPath("clang"); err != nil {
		t.Skip("clang is not installed")
	}
	root, err := filepath.Abs("..")
	must(t, err)
	subpy, w := os.Getenv("SUBPY"), newWorkspace(t, "")
	must(t, os.CopyFS(w.dir, os.DirFS(root+"/examples/wasm")))
	const kernel = "editdistance/_kernel.wasm"
	must(t, os.RemoveAll(filepath.Join(w.dir, kernel)))
	expect := func(want string) {
		t.Helper()
		if got := w.run(subpy, "-m", "editdistance", "kitten", "sitting"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect("3 by editdistance._fallback\n")
	w.run("make", "-f", root+"/Makefile", kernel)
	expect("3 by editdistance._wrapper\n")
	w.run(subpy, "-c", kernelAgrees)

	w.run(subpy, "freeze", "-o", "app.zip", "--strict", "editdistance")
	data, err := os.ReadFile(filepath.Join(w.dir, "app.zip"))
	must(t, err)
	archive, err := loader.OpenArchive(data)
	must(t, err)
	rt, err := runtime.New(runtime.Config{Archive: archive})
	must(t, err)
	defer rt.Close()
	in, err := rt.NewInterpreter(t.Context(), interp.Config{})
	must(t, err)
	must(t, in.Exec(t.Context(), kernelAgrees))
}
