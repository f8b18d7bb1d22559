package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/archive"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

const (
	emptyGuest = "\x00asm\x01\x00\x00\x00"
	// relayGuest exports g, which returns what the function f of the module host does.
	relayGuest = emptyGuest +
		"\x01\x05\x01\x60\x00\x01\x7f" + // type 0 is () -> i32
		"\x02\x0a\x01\x04host\x01f\x00\x00" + // function 0 is host.f
		"\x03\x02\x01\x00" + // function 1 has type 0
		"\x07\x05\x01\x01g\x00\x01" + // it is exported as g
		"\x0a\x06\x01\x04\x00\x10\x00\x0b" // and calls function 0
	wasmImport = `import _ "github.com/subpy/subpy/ext/wasm"`
)

// evalFrozen evaluates an expression in a runtime that has an archive.
func evalFrozen(t *testing.T, a *loader.Archive, expression string) (string, error) {
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	rt, err := runtime.New(runtime.Config{Archive: a, Stdlib: lib})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	in, err := rt.NewInterpreter(t.Context(), interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return interp.Eval[string](t.Context(), in, expression)
}

// freezeStrictly runs c as the arguments of a freeze that must succeed.
func freezeStrictly(t *testing.T, c call) (a *loader.Archive, stdout string) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "app.zip")
	c.args = append([]string{"freeze", "-o", name, "--strict", "--stdlib=none"}, c.args...)
	got := c.run(t)
	data, _ := os.ReadFile(name)
	a, err := loader.OpenArchive(data)
	if got.status != 0 || err != nil {
		t.Fatalf("got %+v, %v", got, err)
	}
	return a, got.stdout
}

func TestFreezeTakesWasmWithItsImportsAndItsFallback(t *testing.T) {
	for _, stem := range []string{"k", "k/__init__"} {
		a, stdout := freezeStrictly(t, subpy("--trim", "app").with("app.py", "import k").with(stem+".wasm", relayGuest).
			with("host.py", "def f(): return 7").with(stem+".py", "import spare").with("spare.py", ""))
		if !strings.Contains(stdout, "for the WebAssembly of k, the Go program needs: "+wasmImport) {
			t.Errorf("%s: it printed %q", stem, stdout)
		}
		for _, name := range []string{stem + ".pyc", "spare.pyc"} {
			if _, err := fs.Stat(a, "app/"+name); err != nil {
				t.Error(err)
			}
		}
		if got, err := evalFrozen(t, a, "str(__import__('k').g())"); got != "7" {
			t.Errorf("%s: got %q, %v", stem, got, err)
		}
	}
}

func TestFreezeChecksOnlyTheWasmThatIsImported(t *testing.T) {
	site := func(source string, args ...string) call {
		return subpy(args...).with("p/__init__.py", source).with("p/static/relay.wasm", relayGuest).with("p/static/junk.wasm", "junk")
	}
	a, _ := freezeStrictly(t, site("", "p"))
	if files, _ := fs.Glob(a, "app/p/static/*"); len(files) != 2 {
		t.Errorf("the archive has %v", files)
	}
	site("import p.static.relay", "freeze", "-o", "a.zip", "--strict", "--stdlib=none", "p").
		check(t, outcome{status: 1, stderr: "p.static.relay imports host: not found"})
	site("import p.static.junk", "freeze", "-o", "a.zip", "--stdlib=none", "p").check(t, outcome{status: 1, stderr: "junk.wasm"})
}

func TestFreezeLeavesOutWasmThatIsExcludedOrShadowed(t *testing.T) {
	a, _ := freezeStrictly(t, subpy("--tree", "a", "--tree", "b", "--exclude", "out").
		with("a/m.py", "").with("b/m.wasm", emptyGuest).with("b/out.wasm", emptyGuest).with("b/k.wasm", emptyGuest))
	if files, _ := fs.Glob(a, "app/*"); !slices.Equal(files, []string{"app/k.wasm", "app/m.pyc"}) {
		t.Errorf("the archive has %v", files)
	}
}

func TestWasmIsDataInAnArchiveThatListsNone(t *testing.T) {
	data, err := archive.Write(archive.Manifest{Format: 1, Magic: loader.Magic}, map[string][]byte{
		"app/p/x.py": nil, "app/p/x.wasm": []byte(emptyGuest), "app/keyword.wasm": []byte(emptyGuest),
	})
	if err != nil {
		t.Fatal(err)
	}
	a, err := loader.OpenArchive(data)
	if err != nil {
		t.Fatal(err)
	}
	const want = "/subpy/app/p/x.py True"
	if got, err := evalFrozen(t, a, `f"{__import__('p.x').x.__file__} {__import__('keyword').iskeyword('if')}"`); got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestExplainKnowsWasm(t *testing.T) {
	for _, stem := range []string{"m", "m/__init__"} {
		got := subpy("explain", "m").with(stem+".wasm", emptyGuest).with(stem+".py", "").run(t)
		want := regexp.MustCompile(`(?s)^m: WebAssembly .*/ext/wasm\n.*used: \S*` + stem + `.wasm\s+shadowed: \S*` + stem + `.py\n`)
		if got.status != 0 || !want.MatchString(got.stdout) {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestDoctorKnowsWasm(t *testing.T) {
	checkReport(t, subpy("doctor").
		installing("fast", "1", "", "fast/__init__.py", "from . import _k", "fast/_k.wasm", emptyGuest).
		installing("twin", "1", "", "twin.wasm", emptyGuest, "twin.so", ""), 0, `
fast 1 | runs: with fast/_k.wasm
twin 1 | runs by a fallback: with twin.wasm; without twin.so

A Go program needs this for WebAssembly:
	`+wasmImport+"\n")
}
