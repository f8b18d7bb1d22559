package pyhttp_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"testing/fstest"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
)

func Example() {
	const source = `
def app(environ, start_response):
    start_response("200 OK", [("Content-Type", "text/plain")])
    return [b"You asked for ", environ["PATH_INFO"].encode("latin-1")]
`
	ctx := context.Background()
	rt, err := runtime.New(runtime.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	handler, err := pyhttp.New(ctx, rt, pyhttp.Config{
		App:     "shop:app",
		Timeout: 5 * time.Second,
		Pool: runtime.PoolConfig{Size: 2, MaxWaiting: 100, Interpreter: interp.Config{
			Path:   []string{"/app"},
			Mounts: []interp.Mount{{At: "/app", FS: fstest.MapFS{"shop.py": {Data: []byte(source)}}}},
		}},
	})
	if err != nil {
		log.Print(err)
		return
	}
	defer handler.Close()

	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequestWithContext(ctx, "GET", "/tea", nil))
	fmt.Println(response.Code, response.Body)
	// Output: 200 You asked for /tea
}

func ExampleConfig_isolate() {
	const source = `
seen = []
def app(environ, start_response):
    seen.append(environ["PATH_INFO"])
    start_response("200 OK", [("Content-Type", "text/plain")])
    return [" ".join(seen).encode()]
`
	ctx := context.Background()
	rt, err := runtime.New(runtime.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	handler, err := pyhttp.New(ctx, rt, pyhttp.Config{
		App: "shop:app", Isolate: true, Warm: []string{"/health"},
		Pool: runtime.PoolConfig{Interpreter: interp.Config{
			Path:   []string{"/app"},
			Mounts: []interp.Mount{{At: "/app", FS: fstest.MapFS{"shop.py": {Data: []byte(source)}}}},
		}},
	})
	if err != nil {
		log.Print(err)
		return
	}
	defer handler.Close()

	for _, path := range []string{"/tea", "/cake"} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequestWithContext(ctx, "GET", path, nil))
		fmt.Println(response.Body)
	}
	// Output:
	// /health /tea
	// /health /cake
}
