package pyhttp_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func TestAnIsolatedRequestSeesNothingOfAnother(t *testing.T) {
	for _, c := range []struct {
		app    string
		warm   []string
		before string
	}{
		{"wsgi", nil, ""},
		{"wsgi", []string{"/a?q=1", "https://shop.example/b"}, "/a /b "},
		{"asgi", nil, "startup "},
		{"asgi", []string{"/a"}, "startup /a shutdown startup "},
	} {
		s := newSite(t, pyhttp.Config{App: "isolated_app:" + c.app, Isolate: true, Warm: c.warm})
		for range 2 {
			var clients sync.WaitGroup
			for _, path := range []string{"/1", "/2", "/3", "/4"} {
				clients.Go(func() { s.check(s.get(path), 200, c.before+path) })
			}
			clients.Wait()
			if err := s.Reload(t.Context()); err != nil {
				t.Error(err)
			}
		}
		if n := s.Stats().Requests; n != 8 {
			t.Errorf("%+v: %d requests were counted, want 8", c, n)
		}
	}
}

func TestIsolationPreloadsBeforeTheImportAndSetsUpEachCopy(t *testing.T) {
	run := func(source string) func(context.Context, *interp.Interpreter) error {
		return func(ctx context.Context, in *interp.Interpreter) error { return in.Exec(ctx, source) }
	}
	s := newSite(t, pyhttp.Config{App: "isolated_app:wsgi", Isolate: true, Warm: []string{"/warm"}, Pool: runtime.PoolConfig{
		Preload: run("import sys; was_imported = 'isolated_app' in sys.modules"),
		Setup:   run("sys.modules['isolated_app'].seen.append(str(was_imported))"),
	}})
	s.check(s.get("/1"), 200, "/warm False /1")
	s.check(s.get("/once"), 200, "True")
}

func TestIsolationThatCannotWorkFailsAtTheStart(t *testing.T) {
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()
	for want, c := range map[string]pyhttp.Config{
		"cannot make a template":   {Isolate: true, Warm: []string{"/thread"}},
		"the status is 500":        {Isolate: true, Warm: []string{"/broken"}},
		"broken off":               {Isolate: true, Warm: []string{"/half"}},
		"neither a path nor a URL": {Isolate: true, Warm: []string{"items"}},
		"can be warmed":            {Warm: []string{"/"}},
		"cannot be above 1":        {Isolate: true, Concurrency: 2},
	} {
		c.App = "isolated_app:wsgi"
		c.Pool.Interpreter = interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: os.DirFS("testdata")}}}
		_, err := pyhttp.New(t.Context(), rt, c)
		if err == nil || !strings.Contains(err.Error(), want) || errors.As(err, new(*runtime.CopyError)) != strings.Contains(want, "template") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
