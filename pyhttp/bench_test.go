package pyhttp_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

// BenchmarkRequest measures what the handler adds to a request, with no network and next to no application.
func BenchmarkRequest(b *testing.B) {
	for _, c := range []struct{ name, app, path string }{{"WSGI", "site_app:app", "/hello"}, {"ASGI", asyncApp, "/state"}} {
		b.Run(c.name, func(b *testing.B) {
			rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
			defer rt.Close()
			handler := must(pyhttp.New(b.Context(), rt, pyhttp.Config{App: c.app, Pool: runtime.PoolConfig{
				Size: 1, Interpreter: interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: os.DirFS("testdata")}}},
			}}))
			r := httptest.NewRequestWithContext(b.Context(), http.MethodGet, c.path, nil)
			b.ReportAllocs()
			for b.Loop() {
				w := httptest.NewRecorder()
				if handler.ServeHTTP(w, r); w.Code != http.StatusOK {
					b.Fatal(w.Code)
				}
			}
		})
	}
}
