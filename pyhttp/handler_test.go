package pyhttp_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A site serves testdata/site_app.py on loopback, and collects its log and output.
type site struct {
	*pyhttp.Handler
	t      *testing.T
	server *httptest.Server

	mu  sync.Mutex
	log strings.Builder
}

func (s *site) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(p)
}

func newSite(t *testing.T, c pyhttp.Config) *site {
	s, rt := &site{t: t}, must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	t.Cleanup(func() { _ = rt.Close() })
	if c.App == "" {
		c.App = "site_app:app"
	}
	c.Logger, c.Pool.Size = slog.New(slog.NewTextHandler(s, nil)), 1
	c.Pool.Interpreter = interp.Config{
		Limits: c.Pool.Interpreter.Limits, Modules: c.Pool.Interpreter.Modules, Options: c.Pool.Interpreter.Options,
		Stdout: s, Stderr: s, Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: os.DirFS("testdata")}},
	}
	s.Handler = must(pyhttp.New(t.Context(), rt, c))
	s.server = httptest.NewServer(s)
	t.Cleanup(s.server.Close)
	return s
}

// serveThrough replaces the site's server with one for a handler that wraps it.
func (s *site) serveThrough(handler http.HandlerFunc) {
	s.server = httptest.NewServer(handler)
	s.t.Cleanup(s.server.Close)
}

func (s *site) serveHTTP2() {
	s.server = httptest.NewUnstartedServer(s)
	s.server.EnableHTTP2 = true
	s.server.StartTLS()
	s.t.Cleanup(s.server.Close)
}

// forEachProtocol runs a test on a WSGI and an ASGI site, which have some paths in common.
func forEachProtocol(t *testing.T, c pyhttp.Config, test func(*site)) {
	for _, app := range []string{"site_app:app", asyncApp} {
		t.Run(app, func(t *testing.T) {
			c.App = app
			test(newSite(t, c))
		})
	}
}

func (s *site) request(method, path string, body io.Reader) *http.Request {
	return must(http.NewRequestWithContext(s.t.Context(), method, s.server.URL+path, body))
}

func (s *site) get(path string) *http.Request { return s.request("GET", path, nil) }

func (s *site) post(path, body string) *http.Request {
	return s.request("POST", path, strings.NewReader(body))
}

// check expects a status and, unless that is a failure's, a body.
func (s *site) check(r *http.Request, status int, want string) http.Header {
	s.t.Helper()
	if want == "" && status != http.StatusOK {
		want = http.StatusText(status) + "\n"
	}
	response := must(s.server.Client().Do(r))
	defer response.Body.Close()
	if got, err := io.ReadAll(response.Body); response.StatusCode != status || string(got) != want || err != nil {
		s.t.Errorf("%s: got %d %.80q, %v; want %d %.80q", r.URL, response.StatusCode, got, err, status, want)
	}
	return response.Header
}

// stall sends text, and then neither reads nor writes.
func (s *site) stall(text string) net.Conn {
	conn := must(new(net.Dialer).DialContext(s.t.Context(), "tcp", s.server.Listener.Addr().String()))
	s.t.Cleanup(func() { _ = conn.Close() })
	must(io.WriteString(conn, text))
	return conn
}

// expect reads a whole response from a connection.
func (s *site) expect(from *bufio.Reader, status int, want string) (header http.Header, closes bool) {
	s.t.Helper()
	response := must(http.ReadResponse(from, nil))
	defer response.Body.Close()
	if got, err := io.ReadAll(response.Body); response.StatusCode != status || string(got) != want || err != nil {
		s.t.Errorf("got %d %.80q, %v; want %d %.80q", response.StatusCode, got, err, status, want)
	}
	return response.Header, response.Close
}

// ask sends a request line and headers as they are.
func (s *site) ask(target string, headers ...string) (*net.TCPConn, *bufio.Reader) {
	conn := s.stall(strings.Join(append([]string{target + " HTTP/1.1", "Host: a"}, headers...), "\r\n") + "\r\n\r\n")
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	return conn.(*net.TCPConn), bufio.NewReader(conn)
}

func (s *site) await(what string, done func() bool) {
	s.t.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			s.t.Fatal("gave up waiting for", what)
		}
	}
}

func (s *site) logged(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Contains(s.log.String(), text)
}

func TestValidatorAccepts(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: "site_app:validated"})
	s.check(s.get("/hello"), 200, "hello, world")
	s.check(s.request("HEAD", "/hello", nil), 200, "")
	s.check(s.get("/written"), 200, "ab")
	s.check(s.get("/recovered"), 418, "sorry")
	s.check(s.post("/lines", "abcd\ne\nf\ng"), 200, `[b'a', b'bc', b'd\n', [b'e\n'], [b'f\n', b'g']]`)
	large := strings.Repeat(strings.Repeat("x", 9999)+"\n", 30)
	s.check(s.post("/echo", large), 200, large)
	if err := s.Shutdown(t.Context()); err != nil || s.log.Len() > 0 {
		t.Error(err, s.log.String())
	}
}

func TestEnviron(t *testing.T) {
	s := newSite(t, pyhttp.Config{Prefix: "/shop/"})
	for key, want := range map[string]string{
		"SCRIPT_NAME": "/shop", "PATH_INFO": "/variable/é\xff", "REMOTE_ADDR": "127.0.0.1",
		"HTTP_X_USER": "a,b", "HTTP_X_ROLE": "missing", "HTTP_COOKIE": "a=1; b=2", "CONTENT_LENGTH": "missing",
	} {
		r := s.get("/shop/variable/%C3%A9%FF?" + key)
		r.Header = http.Header{"X-User": {"a", "b"}, "X_User": {"c"}, "X_Role": {"d"}, "Cookie": {"a=1", "b=2"}}
		s.check(r, 200, want)
	}
	s.check(s.get("/shopping"), 404, "")
	if length := s.check(s.request("HEAD", "/shop/hello", nil), 200, "").Get("Content-Length"); length != "12" {
		t.Errorf("Content-Length is %q", length)
	}
}

func TestHeadIsValidated(t *testing.T) {
	s := newSite(t, pyhttp.Config{})
	for _, head := range []string{
		`'OK', 'A', 'b'`, `'101 Up', 'A', 'b'`, `'200 OK\r\nA: b', 'A', 'b'`, `'200 OK', 'A:', 'b'`, `'200 OK', 'A', 'b\nC: d'`,
		`'200 OK', 'A', '\u20ac'`, `'200 OK', 'A', 1`, `'200 OK', 'A'`, `'200 OK', 'transfer-encoding', 'gzip'`,
		`'200 OK', 'Content-Length', '-1'`, `'200 OK', 'Content-Length', '5'`,
	} {
		s.check(s.post("/head", head), 500, "")
	}
	s.check(s.post("/head", `'200 OK', 'Content-Length', '2'`), 200, "bo")
	if h := s.check(s.post("/head", `'200 OK', 'a', '\xe9'`), 200, "body"); h.Get("A") != "\xe9" || h["Content-Type"] != nil {
		t.Error(h)
	}
}

func TestFailureIsLoggedAndNotSent(t *testing.T) {
	s := newSite(t, pyhttp.Config{})
	s.check(s.get("/fail"), 500, "")
	if !s.logged("KeyError: 'secret'") || !s.logged("in fail") || s.Stats().Failed != 1 {
		t.Error(s.Stats(), s.log.String())
	}
	response := must(s.server.Client().Do(s.get("/recovered?late")))
	defer response.Body.Close()
	if _, err := io.ReadAll(response.Body); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a response that failed midway ended with %v", err)
	}
}

func TestBodiesStreamBothWays(t *testing.T) {
	s := newSite(t, pyhttp.Config{StreamBodies: true})
	conn := s.stall("POST /echo HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n2\r\na\n\r\n")
	response := must(http.ReadResponse(bufio.NewReader(conn), nil))
	defer response.Body.Close()
	must(io.ReadFull(response.Body, make([]byte, 2)))
	must(io.WriteString(conn, "1\r\nb\r\n0\r\n\r\n"))
	if rest := must(io.ReadAll(response.Body)); string(rest) != "b" {
		t.Errorf("got %q", rest)
	}
}

func TestBodyIsBounded(t *testing.T) {
	s := newSite(t, pyhttp.Config{MaxBody: 4})
	s.check(s.post("/count", "1234"), 200, "4")
	s.check(s.post("/count", "12345"), 413, "")
	s.check(s.request("POST", "/count", io.MultiReader(strings.NewReader("12345"))), 413, "")
}

func TestOverloadAndLeaving(t *testing.T) {
	s := newSite(t, pyhttp.Config{Timeout: -1, Pool: runtime.PoolConfig{MaxWaiting: -1}})
	conn := s.stall("GET /endless HTTP/1.1\r\nHost: a\r\n\r\n")
	must(conn.Read(make([]byte, 1)))
	s.check(s.get("/hello"), 503, "")
	_ = conn.Close()
	s.await("the iterable to be closed", func() bool { return s.Stats().Canceled == 1 && s.logged("closed") })
}

var stalledRequests = []string{
	"GET /endless HTTP/1.1\r\nHost: a\r\n\r\n",
	"POST /count HTTP/1.1\r\nHost: a\r\nContent-Length: 1000000\r\n\r\n",
}

func TestTimeout(t *testing.T) {
	s := newSite(t, pyhttp.Config{Timeout: 500 * time.Millisecond})
	s.check(s.get("/spin"), 504, "")
	for i, text := range append(stalledRequests, "POST /count HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n") {
		s.stall(text)
		s.await(text, func() bool { stats := s.Stats(); return stats.TimedOut+stats.Refused == int64(i+2) })
	}
}

func TestCloseDoesNotWaitForASlowClient(t *testing.T) {
	for _, text := range stalledRequests {
		s := newSite(t, pyhttp.Config{Timeout: -1})
		s.stall(text)
		time.Sleep(100 * time.Millisecond) // the test holds either way, but means more once the worker is blocked
		_ = s.Close()
		s.await(text, func() bool { stats := s.Stats(); return stats.Refused+stats.Canceled == 1 })
		s.check(s.get("/hello"), 503, "")
	}
}

func TestReloadDropsNothing(t *testing.T) {
	s := newSite(t, pyhttp.Config{})
	reloaded := make(chan error, 1)
	go func() { reloaded <- s.Reload(t.Context()) }()
	for len(reloaded) == 0 {
		s.check(s.get("/hello"), 200, "hello, world")
	}
	if err := <-reloaded; err != nil {
		t.Error(err)
	}
}

func TestUnfitWorkerIsTornDownAndReplaced(t *testing.T) {
	for _, c := range []struct{ app, fatal, next, want string }{
		{"site_app:app", "/exhaust", "/hello", "hello, world"},
		{asyncApp, "/exhaust", "/state", "hello"},
		{asyncApp, "/halt", "/state", "hello"},
	} {
		var teardowns atomic.Int32
		s := newSite(t, pyhttp.Config{App: c.app, Pool: runtime.PoolConfig{Teardown: func(context.Context, *interp.Interpreter) error {
			teardowns.Add(1)
			return nil
		}}})
		s.check(s.get(c.fatal), 500, "")
		s.await(c.fatal, func() bool { return s.Stats().Pool.Replacements == 1 || s.logged("the event loop failed") })
		s.check(s.get(c.next), 200, c.want)
		if n := teardowns.Load(); n != 1 {
			t.Errorf("%s %s: %d teardowns, want one", c.app, c.fatal, n)
		}
	}
}

func TestCutOutputDoesNotFailARequest(t *testing.T) {
	s := newSite(t, pyhttp.Config{Pool: runtime.PoolConfig{Interpreter: interp.Config{Limits: interp.Limits{Output: 100}}}})
	s.check(s.get("/chatter"), 200, "hello, world")
	if stats := s.Stats(); stats.Failed > 0 || stats.Pool.Failed > 0 || !s.logged("xxx") || s.logged(strings.Repeat("x", 101)) {
		t.Error(stats, s.log.String())
	}
}
