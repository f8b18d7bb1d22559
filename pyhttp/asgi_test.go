package pyhttp_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

const asyncApp = "async_app:app"

func (s *site) awaitLog(text string) {
	s.t.Helper()
	s.await(text, func() bool { return s.logged(text) })
}

// hold starts a request, which lasts until finish is called.
func (s *site) hold() (finish func()) {
	body, feed := io.Pipe()
	response := must(s.server.Client().Do(s.request("POST", "/hold", body)))
	return func() {
		defer response.Body.Close()
		must(io.WriteString(feed, "abc"))
		_ = feed.Close()
		if got, err := io.ReadAll(response.Body); string(got) != "held 3" || err != nil {
			s.t.Errorf("the held request got %q, %v", got, err)
		}
	}
}

func TestASGIDescribesTheRequest(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp, Prefix: "/shop"})
	r := s.get("/shop/describe/%C3%A9?a=%20")
	r.Header.Set("X-Probe", "1")
	s.check(r, http.StatusOK, "GET /shop /shop/describe/é b'/shop/describe/%C3%A9' b'a=%20' b'1'")
	s.check(s.request("HEAD", "/shop/describe", nil), http.StatusOK, "")
	for range 2 { // each has its own copy
		s.check(s.get("/shop/state"), http.StatusOK, "hello")
	}
}

func TestASGIIsRecognisedOrNamed(t *testing.T) {
	for _, c := range []pyhttp.Config{{App: "async_app:without_lifespan"}, {App: "async_app:disguised", Protocol: pyhttp.ASGI}} {
		s := newSite(t, c)
		s.check(s.post("/count", "abc"), http.StatusOK, "3")
	}
}

func TestASGIRequestsShareALoop(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp})
	var clients sync.WaitGroup
	for range 20 {
		clients.Go(func() { s.check(s.get("/wait"), http.StatusOK, "released") })
	}
	s.await("all the requests", func() bool { return s.Stats().Requests == 20 && s.logged("waiting") })
	s.check(s.get("/release"), http.StatusOK, "done")
	clients.Wait()
}

func TestASGIUsesTheLoopsTaskFactory(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp})
	s.check(s.get("/factory"), http.StatusOK, "False")
	s.check(s.get("/factory"), http.StatusOK, "True")
}

func TestASGIStreamsBothWays(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp, MaxBody: 4 << 20})
	large := strings.Repeat("0123456789", 300_000)
	s.check(s.post("/echo", large), http.StatusOK, large)
	s.hold()()
	s.check(s.request("POST", "/count", io.MultiReader(strings.NewReader(large), strings.NewReader(large))), http.StatusRequestEntityTooLarge, "")
}

func TestASGILearnsThatTheClientLeft(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp})
	for path, logs := range map[string][2]string{"/watch": {"watching", "http.disconnect"}, "/flood": {"flooding", "the flood was stopped"}} {
		conn := s.stall("GET " + path + " HTTP/1.1\r\nHost: x\r\n\r\n")
		s.awaitLog(logs[0])
		s.check(s.get("/state"), http.StatusOK, "hello")
		_ = conn.Close()
		s.awaitLog(logs[1])
	}
}

func TestASGIMistakesGet500(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp})
	for _, mistake := range strings.Fields("silent header text status order twice short long") {
		s.check(s.get("/misbehave?"+mistake), http.StatusInternalServerError, "")
	}
	s.check(s.get("/leave"), http.StatusInternalServerError, "")
	s.awaitLog("in leave")
	response := must(s.server.Client().Do(s.get("/misbehave?cut")))
	defer response.Body.Close()
	if _, err := io.ReadAll(response.Body); err == nil {
		t.Error("an unfinished response looked complete")
	}
}

func TestASGITaskOutlastsItsResponse(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp})
	s.check(s.get("/background"), http.StatusOK, "early")
	s.check(s.get("/release"), http.StatusOK, "done")
	s.awaitLog("LookupError: afterwards")
}

func TestASGITimeoutCancelsTheTaskOrReplacesTheWorker(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp, Timeout: 500 * time.Millisecond})
	s.check(s.get("/wait"), http.StatusGatewayTimeout, "")
	s.awaitLog("cancelled")
	s.await("the task's end", func() bool { return s.Stats().Pool.Busy == 0 })
	for _, path := range []string{"/spin", "/stubborn"} {
		before := s.Stats().Pool.Replacements
		s.check(s.get(path), http.StatusGatewayTimeout, "")
		s.await("a replacement", func() bool { return s.Stats().Pool.Replacements > before })
		s.check(s.get("/state"), http.StatusOK, "hello")
	}
}

func TestASGIRefusesOverload(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp, Concurrency: 2, Pool: runtime.PoolConfig{MaxWaiting: -1}})
	defer s.hold()()
	defer s.hold()()
	s.check(s.get("/state"), http.StatusServiceUnavailable, "")
}

func TestASGIWorkerIsReplacedAfterMaxUses(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp, Pool: runtime.PoolConfig{MaxUses: 2}})
	for range 3 {
		s.check(s.get("/state"), http.StatusOK, "hello")
	}
	if n := s.Stats().Pool.Replacements; n != 1 || !s.logged("lifespan.shutdown") {
		t.Errorf("%d replacements, want one, after the end of a lifespan", n)
	}
}

func TestASGIReloadDropsNoRequest(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp})
	finish := s.hold()
	if err := s.Reload(t.Context()); err != nil || s.logged("lifespan.shutdown") {
		t.Errorf("the reload failed, or ended a lifespan early: %v", err)
	}
	s.check(s.get("/state"), http.StatusOK, "hello")
	finish()
	s.awaitLog("lifespan.shutdown")
}

func TestASGIShutdownWaitsForRequests(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: "async_app:bad_end"})
	finish, done := s.hold(), make(chan error)
	go func() { done <- s.Shutdown(t.Context()) }()
	finish()
	if err := <-done; err != nil || !s.logged("lifespan.shutdown failed: no database") {
		t.Errorf("the shutdown failed, or did not report the lifespan's failure: %v", err)
	}
	s.check(s.get("/state"), http.StatusServiceUnavailable, "")
}

func TestASGICloseStopsRequests(t *testing.T) {
	for path, state := range map[string]string{"/wait": "waiting", "/spin": "spinning"} {
		s := newSite(t, pyhttp.Config{App: asyncApp})
		var client sync.WaitGroup
		client.Go(func() { s.check(s.get(path), http.StatusServiceUnavailable, "") })
		s.awaitLog(state)
		_ = s.Close()
		client.Wait()
	}
}

func TestASGIStartupFailureIsReturned(t *testing.T) {
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()
	_, err := pyhttp.New(t.Context(), rt, pyhttp.Config{App: "async_app:bad_start", Pool: runtime.PoolConfig{
		Size: 1, Interpreter: interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: os.DirFS("testdata")}}},
	}})
	if err == nil || !strings.Contains(err.Error(), "lifespan.startup failed: no database") {
		t.Errorf("got %v", err)
	}
}
