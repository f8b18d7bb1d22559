package runtime_test

import (
	"bytes"
	"compress/flate"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func runtimeWith(t *testing.T, c runtime.Config) *runtime.Runtime {
	t.Helper()
	rt, err := runtime.New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rt.Close() })
	return rt
}

func withFrozen(t *testing.T, modules ...loader.Frozen) *interp.Interpreter {
	t.Helper()
	return newInterpreter(t, runtimeWith(t, runtime.Config{Frozen: modules}), interp.Config{})
}

func mustPass(t *testing.T, in *interp.Interpreter, source string) {
	t.Helper()
	if err := in.Exec(t.Context(), source); err != nil {
		t.Errorf("%s\n%v", source, err)
	}
}

func marshalled(t *testing.T, source string) []byte {
	t.Helper()
	code, err := interp.Eval[[]byte](t.Context(), withFrozen(t), "__import__('marshal').dumps(compile('''"+source+"''', '/build/m.py', 'exec'))")
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func deflated(data []byte) []byte {
	var out bytes.Buffer
	w, _ := flate.NewWriter(&out, flate.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func TestFrozenModuleComesFromSourceOrCodeAndHasTracebacks(t *testing.T) {
	const source = "def fail():\n    raise KeyError(__name__)"
	code := marshalled(t, source)
	pyc, err := loader.FrozenFile("pyc.pyc", append(loader.Header{}.Append(nil), code...))
	if err != nil {
		t.Fatal(err)
	}
	modules := []loader.Frozen{{Name: "text", Source: source}, {Name: "code", Code: code}, {Name: "small", Code: deflated(code), Deflated: true}, pyc}
	in := withFrozen(t, modules...)
	for _, f := range modules {
		_, err := interp.Call[any](t.Context(), in, f.Name+":fail")
		want := []interp.Frame{{File: "<frozen " + f.Name + ">", Line: 2, Function: "fail"}}
		if e, ok := errors.AsType[*interp.Error](err); !ok || e.Message != "'"+f.Name+"'" || !slices.Equal(e.Frames, want) {
			t.Errorf("%s: got %#v", f.Name, err)
		}
	}
}

func TestFrozenPackageHasSubmodules(t *testing.T) {
	modules, err := loader.FrozenTree(fstest.MapFS{
		"shop/__init__.py":       {Data: []byte("from . import cart")},
		"shop/cart.py":           {Data: []byte("from .parts import wheel")},
		"shop/parts/__init__.py": {},
		"shop/parts/wheel.py":    {},
	})
	if err != nil {
		t.Fatal(err)
	}
	mustPass(t, withFrozen(t, append(modules, loader.Frozen{Name: "shop.empty", Package: true})...), `
import shop.empty
wheel = shop.cart.wheel
assert (wheel.__name__, wheel.__package__, wheel.__spec__.origin) == ("shop.parts.wheel", "shop.parts", "frozen")
assert shop.__path__ == shop.empty.__path__ == [] and not hasattr(wheel, "__path__") and not hasattr(wheel, "__file__")`)
}

func TestFrozenModuleComesBeforeThePathTheArchiveAndTheLibrary(t *testing.T) {
	lib, libErr := stdlib.Load()
	archive, archiveErr := loader.OpenArchive(format1)
	if err := errors.Join(libErr, archiveErr); err != nil {
		t.Fatal(err)
	}
	config := runtime.Config{Stdlib: lib, Archive: archive}
	for _, name := range []string{"mine", "pkg.patched", "greet", "this", "runpy"} {
		config.Frozen = append(config.Frozen, loader.Frozen{Name: name, Source: "host = True"})
	}
	files := fstest.MapFS{"mine.py": {}, "pkg/__init__.py": {}, "pkg/patched.py": {}}
	mustPass(t, newInterpreter(t, runtimeWith(t, config), withApp(files)), `
import mine, pkg.patched, greet, this, runpy
assert mine.host and pkg.patched.host and greet.host and this.host and runpy.host`)
}

func TestFrozenModuleIsDecodedOnceAndOnlyWhenImported(t *testing.T) {
	rt := runtimeWith(t, runtime.Config{CodeCache: 1, Frozen: []loader.Frozen{
		{Name: "text", Source: "seen = []"},
		{Name: "code", Code: deflated(marshalled(t, "seen = []")), Deflated: true},
		{Name: "unused", Source: "def"},
	}})
	if got := rt.Stats().CodeCache.Misses; got != 0 {
		t.Errorf("%d modules were decoded before any import", got)
	}
	var wg sync.WaitGroup
	for range 8 {
		in := newInterpreter(t, rt, interp.Config{})
		wg.Go(func() { mustPass(t, in, "import text, code\nassert text.seen == code.seen == []\ntext.seen.append(1)") })
	}
	wg.Wait()
	if got := rt.Stats().CodeCache; got.Misses != 2 || got.Hits != 14 {
		t.Errorf("got %+v, want 2 misses and 14 hits", got)
	}
}

func TestFrozenTableIsCopied(t *testing.T) {
	modules := []loader.Frozen{{Name: "m", Code: marshalled(t, "x = 7")}}
	in := withFrozen(t, modules...)
	clear(modules[0].Code)
	modules[0] = loader.Frozen{Name: "m", Source: "x = 8"}
	mustPass(t, in, "import m\nassert m.x == 7")
}

func TestFrozenSourceGivesItsWarningsInEachInterpreter(t *testing.T) {
	rt := runtimeWith(t, runtime.Config{Frozen: []loader.Frozen{{Name: "m", Source: `x = "\d"`}}})
	for range 2 {
		var stderr strings.Builder
		mustPass(t, newInterpreter(t, rt, interp.Config{Stderr: &stderr}), "import m\nassert len(m.x) == 2")
		if !strings.Contains(stderr.String(), "<frozen m>:1: SyntaxWarning") {
			t.Errorf("got %q", stderr.String())
		}
	}
}

func TestDamagedFrozenModuleFailsItsOwnImport(t *testing.T) {
	code := marshalled(t, "x = 7")
	const invalid = "ImportError: Frozen object named 'm' is invalid: "
	for want, f := range map[string]loader.Frozen{
		"SyntaxError: invalid syntax (<frozen m>, line 2)": {Source: "\ndef f(:"},
		"ImportError: Excluded frozen object named 'm'":    {},
		invalid + "EOF read":                               {Code: []byte{}},
		invalid + "marshal data too short":                 {Code: code[:3]},
		invalid + "unexpected EOF":                         {Code: deflated(code)[:9], Deflated: true},
	} {
		f.Name = "m"
		in := withFrozen(t, f, loader.Frozen{Name: "sound", Code: code})
		if err := in.Exec(t.Context(), "import m"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		mustPass(t, in, "import sys, sound\nassert 'm' not in sys.modules")
	}
}

func TestMalformedFrozenTableIsRefused(t *testing.T) {
	for want, modules := range map[string][]loader.Frozen{
		`"": that is not the name`:           {{Source: "1"}},
		`"a/b.py": that is not the name`:     {{Name: "a/b.py"}},
		`"m" is given twice`:                 {{Name: "m"}, {Name: "m"}},
		`"m.x": m is not a package`:          {{Name: "m.x"}, {Name: "m"}},
		`"math": a native module`:            {{Name: "math"}},
		`"zipimport": import itself needs`:   {{Name: "zipimport"}},
		`"m": it has more than one`:          {{Name: "m", Source: "1", Code: []byte{1}}},
		`"m": it is Deflated, but`:           {{Name: "m", Source: "1", Deflated: true}},
		`"m": its File is not`:               {{Name: "m", File: "../m.py"}},
		`"m": its Code starts with a .pyc h`: {{Name: "m", Code: loader.Header{}.Append(nil)}},
	} {
		if _, err := runtime.New(runtime.Config{Frozen: modules}); err == nil || !strings.Contains(err.Error(), "frozen module "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
