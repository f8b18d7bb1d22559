package manual

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
)

func TestHTTPHandlerServesUntilItIsShutDown(t *testing.T) {
	t.Chdir("testdata/http")
	ctx, rt, mux := t.Context(), newRuntime(t), http.NewServeMux()
	server := &http.Server{Handler: mux}
	get := func() *httptest.ResponseRecorder {
		response := httptest.NewRecorder()
		server.Handler.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, "/items/1", nil))
		return response
	}

	handler, err := pyhttp.New(ctx, rt, pyhttp.Config{
		App: "shop:app",
		Pool: runtime.PoolConfig{Size: 4, Interpreter: interp.Config{
			Path:   []string{"/app"},
			Mounts: []interp.Mount{{At: "/app", FS: os.DirFS("src")}},
			Stderr: os.Stderr,
		}},
	})
	check(t, err)
	mux.Handle("/", handler)
	want(t, get().Body.String(), "You asked for /items/1\n")

	server.RegisterOnShutdown(handler.CloseSockets)
	err = errors.Join(server.Shutdown(ctx), handler.Shutdown(ctx))
	check(t, err)
	want(t, get().Code, http.StatusServiceUnavailable)
}
