package pyhttp_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

const meetingApp = `
import asyncio, host
both = asyncio.Barrier(2)
async def app(scope, receive, send):
    if scope['type'] != 'http': return
    print(scope['path'], end=' ')
    await both.wait()
    host.tool()
    print('met', end='')
    await send({'type': 'http.response.start', 'status': 200})
    await send({'type': 'http.response.body'})
`

func TestConcurrentRequestsHaveWritersAndBudgetsOfTheirOwn(t *testing.T) {
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()
	handler := must(pyhttp.New(t.Context(), rt, pyhttp.Config{App: "meeting:app", Pool: runtime.PoolConfig{Size: 1, Interpreter: interp.Config{
		Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: fstest.MapFS{"meeting.py": {Data: []byte(meetingApp)}}}},
		Modules: []*interp.Module{must(interp.NewModule("host", map[string]any{"tool": func() {}}))},
		Limits:  interp.Limits{GoCalls: 1, CPU: time.Hour},
	}}}))
	for range 2 {
		var group sync.WaitGroup
		for _, path := range []string{"/a", "/b"} {
			group.Go(func() {
				output, response := new(strings.Builder), httptest.NewRecorder()
				handler.ServeHTTP(response, httptest.NewRequestWithContext(interp.WithOutput(t.Context(), output, output), "GET", path, nil))
				if response.Code != http.StatusOK || output.String() != path+" met" {
					t.Errorf("%s: got %d and the output %q", path, response.Code, output)
				}
			})
		}
		group.Wait()
	}
}
