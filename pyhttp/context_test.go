package pyhttp_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

// Each request waits for the other, and then asks who it is: itself, in a task and in a thread.
const identityApp = `
import asyncio, host
meeting = asyncio.Barrier(2)
async def user(): return host.user()
async def app(scope, receive, send):
    if scope["type"] == "http":
        await meeting.wait()
        names = host.user(), await asyncio.create_task(user()), await asyncio.to_thread(host.user)
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": " ".join(names).encode()})
`

func TestASGIRequestsOnOneLoopKeepTheirOwnContexts(t *testing.T) {
	type userKey struct{}
	host := must(interp.NewModule("host", map[string]any{"user": func(ctx context.Context) any { return ctx.Value(userKey{}) }}))
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load()), Modules: []*interp.Module{host}}))
	defer rt.Close()
	files := fstest.MapFS{"identity.py": {Data: []byte(identityApp)}}
	handler := must(pyhttp.New(t.Context(), rt, pyhttp.Config{App: "identity:app", Pool: runtime.PoolConfig{
		Size: 1, Interpreter: interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: files}}},
	}}))
	defer handler.Close()
	var requests sync.WaitGroup
	for _, user := range []string{"ada", "bob"} {
		requests.Go(func() {
			w := httptest.NewRecorder()
			handler.ServeHTTP(w, httptest.NewRequestWithContext(context.WithValue(t.Context(), userKey{}, user), http.MethodGet, "/", nil))
			if got, want := w.Body.String(), user+" "+user+" "+user; got != want {
				t.Errorf("got %q; want %q", got, want)
			}
		})
	}
	requests.Wait()
}
