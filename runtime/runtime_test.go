package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newRuntime(t testing.TB) *runtime.Runtime {
	t.Helper()
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rt.Close() })
	return rt
}

func newInterpreter(t testing.TB, rt *runtime.Runtime, c interp.Config) *interp.Interpreter {
	t.Helper()
	in, err := rt.NewInterpreter(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func withApp(files fstest.MapFS) interp.Config {
	return interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: files}}}
}

func TestInterpretersImportInParallelAndKeepTheirOwnState(t *testing.T) {
	rt := newRuntime(t)
	app := fstest.MapFS{
		"shop/__init__.py": {Data: []byte("from .cart import add")},
		"shop/cart.py":     {Data: []byte("import json, re\nitems = []\ndef add(x):\n items.append(re.sub('a', 'o', x))\n return json.dumps(items)")},
	}
	var group sync.WaitGroup
	for i := range 8 {
		in := newInterpreter(t, rt, withApp(app))
		group.Go(func() {
			got, err := interp.Call[string](t.Context(), in, "shop:add", fmt.Sprint("cat", i))
			if want := fmt.Sprintf(`["cot%d"]`, i); got != want || err != nil {
				t.Errorf("got %s, %v; want %s", got, err, want)
			}
		})
	}
	group.Wait()
}

func TestSamePathWithOtherContentsGivesOtherCode(t *testing.T) {
	rt := newRuntime(t)
	for want := range 3 {
		in := newInterpreter(t, rt, withApp(fstest.MapFS{"tenant.py": {Data: fmt.Appendf(nil, "def number(): return %d", want)}}))
		if got, err := interp.Call[int](t.Context(), in, "tenant:number"); got != want || err != nil {
			t.Errorf("got %d, %v; want %d", got, err, want)
		}
	}
}

func TestWithoutALibraryOnlyNativeModulesImport(t *testing.T) {
	rt, err := runtime.New(runtime.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	in := newInterpreter(t, rt, interp.Config{})
	if got, err := interp.Call[int](t.Context(), in, "_operator:add", 2, 3); got != 5 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	for _, module := range []string{"json", "os"} {
		if err := in.Exec(t.Context(), "import "+module); err == nil || !strings.HasPrefix(err.Error(), "ModuleNotFoundError") {
			t.Errorf("importing %s gave %v", module, err)
		}
	}
}

func TestLibraryOfAnotherVersionIsRefused(t *testing.T) {
	_, err := runtime.New(runtime.Config{Stdlib: fstest.MapFS{"os.py": {}}})
	if err == nil || !strings.Contains(err.Error(), "3.14") {
		t.Errorf("got %v", err)
	}
}

func TestCloseStopsEveryInterpreterAndRefusesNewOnes(t *testing.T) {
	rt := newRuntime(t)
	busy, idle := newInterpreter(t, rt, interp.Config{}), newInterpreter(t, rt, interp.Config{})
	stopped := make(chan error)
	go func() { stopped <- busy.Exec(context.Background(), "while True: pass") }()
	rt.Close()
	_, refusal := rt.NewInterpreter(t.Context(), interp.Config{})
	for _, err := range []error{<-stopped, idle.Exec(t.Context(), "pass"), refusal} {
		if !errors.Is(err, interp.ErrClosed) {
			t.Errorf("got %v, want ErrClosed", err)
		}
	}
}
