package interp_test

import (
	"context"
	"errors"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
)

// startRaising returns an interpreter in which raised(x) gives the class of what fail(x) raises.
func startRaising(t *testing.T, fail func(context.Context, string) error) *interp.Interpreter {
	t.Helper()
	host, err := interp.NewModule("host", map[string]any{"fail": fail})
	if err != nil {
		t.Fatal(err)
	}
	c := mounting(shopFiles)
	c.Modules = []*interp.Module{host}
	return start(t, c, `
import host, sys
def raised(x):
    try: host.fail(x)
    except Exception as e: return f"{type(e).__module__}.{type(e).__qualname__}"`)
}

var shopFiles = fstest.MapFS{
	"shop/__init__.py": {},
	"shop/errors.py":   {Data: []byte("class Refused(KeyError): pass\nclass Cart:\n    class Empty(Exception): pass")},
	"broken.py":        {Data: []byte("1 / 0")},
	"wipe.py":          {Data: []byte("import sys; sys.wiped = True")},
}

func wantRaised(t *testing.T, in *interp.Interpreter, cases map[string]string) {
	t.Helper()
	for argument, want := range cases {
		for range 2 { // before the import, and after it
			if got, err := interp.Call[string](t.Context(), in, "raised", argument); got != want {
				t.Errorf("%s raised %s, %v; want %s", argument, got, err, want)
			}
		}
	}
}

func TestErrorClassFromGoDoesNotDependOnImportOrder(t *testing.T) {
	in := startRaising(t, func(_ context.Context, class string) error { return &interp.Error{Class: class, Message: "no"} })
	wantRaised(t, in, map[string]string{
		"configparser.Error":           "configparser.Error",
		"shop.errors.Cart.Empty":       "shop.errors.Cart.Empty",
		"json.decoder.JSONDecodeError": "builtins.ValueError", // it needs more than a message
		"missing.Error":                "builtins.RuntimeError",
		"broken.Error":                 "builtins.RuntimeError",
		"os.getcwd":                    "builtins.RuntimeError",
		"":                             "builtins.RuntimeError",
		"..":                           "builtins.RuntimeError",
	})
}

func TestExceptionOfAnotherInterpreterImportsOnlyTheModuleThatDeclaresIt(t *testing.T) {
	other := start(t, mounting(shopFiles), "")
	in := startRaising(t, func(ctx context.Context, source string) error { return other.Exec(ctx, source) })
	wantRaised(t, in, map[string]string{
		"import shop.errors; raise shop.errors.Refused":             "shop.errors.Refused",
		"import configparser; raise configparser.Error":             "configparser.Error",
		"import struct; struct.pack('?x?')":                         "struct.error",
		"import decimal; raise decimal.Inexact":                     "decimal.Inexact",
		"raise type('E', (KeyError,), {'__module__': 'wipe'})":      "builtins.KeyError",
		"raise type('E', (KeyError,), {'__module__': 'wipe.more'})": "builtins.KeyError",
	})
	if err := in.Exec(t.Context(), "assert not hasattr(sys, 'wiped')"); err != nil {
		t.Error(err)
	}
	wantIn(t, tracebackOf(t, in.Exec(t.Context(), "host.fail('[' + '][0]')")), "    [][0]\n", "direct cause", "    host.fail(")
}

func TestLimitInChildInterpreterIsLimitError(t *testing.T) {
	const setUp = "from concurrent import futures, interpreters\nchild = interpreters.create()"
	for source, want := range map[string]string{
		`child.exec("bytes(100 << 20)")`:                                                              "Memory",
		`child.call(bytes, 100 << 20)`:                                                                "Memory",
		`child.exec("try: bytes(100 << 20)\nexcept MemoryError: raise KeyError")`:                     "Memory",
		`child.exec("""` + setUp + "\nchild.call(bytes, 100 << 20)" + `""")`:                          "Memory",
		`with futures.InterpreterPoolExecutor(1) as p: p.submit(bytes, 100 << 20).result()`:           "Memory",
		`child.exec("import _thread, time\nwhile True: _thread.start_new_thread(time.sleep, (60,))")`: "Threads",
		`child.exec("import os\nwhile True: os.dup(1)")`:                                              "OpenFiles",
		`child.exec("raise MemoryError")`:                                                             "",
	} {
		in := start(t, interp.Config{Limits: interp.Limits{Memory: 64 << 20, Threads: 4, OpenFiles: 16}}, setUp)
		err := in.Exec(t.Context(), source)
		var got string
		if limit, ok := errors.AsType[*interp.LimitError](err); ok {
			got = limit.Limit
		}
		if err == nil || got != want {
			t.Errorf("%s: got the limit %q in %.200v; want %q", source, got, err, want)
		}
	}
}
