package pyhttp_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/subpy/subpy/pyhttp"
)

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// hesitant returns nothing, and no error, at every other read.
func hesitant(r io.Reader) io.Reader {
	isReady := true
	return readerFunc(func(p []byte) (int, error) {
		if isReady = !isReady; !isReady {
			return 0, nil
		}
		return r.Read(p)
	})
}

// record serves a POST whose body middleware has replaced.
func (s *site) record(target string, body io.Reader, declared int) reply {
	r, w := httptest.NewRequestWithContext(s.t.Context(), "POST", target, body), httptest.NewRecorder()
	r.ContentLength = int64(declared)
	s.ServeHTTP(w, r)
	return reply{w.Code, w.Body.String()}
}

func TestBodyMayDoAllThatAReaderMay(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{}, func(s *site) {
		for name, wrap := range map[string]func(io.Reader) io.Reader{
			"halves": iotest.HalfReader, "data with EOF": iotest.DataErrReader, "hesitant": hesitant,
			"bytes": func(r io.Reader) io.Reader { return io.MultiReader(iotest.OneByteReader(io.LimitReader(r, 20)), r) },
		} {
			for _, c := range [][2]int{{10, 10}, {10, -1}, {200000, 200000}, {200000, -1}, {10, 4}, {4, 10}, {200000, 10}} {
				size, declared := c[0], c[1] // they differ if middleware decodes the body
				text := strings.Repeat("x", size)
				if got := s.record("/count", wrap(strings.NewReader(text)), declared); got != (reply{200, strconv.Itoa(size)}) {
					s.t.Errorf("%s, %d bytes declared as %d: got %v", name, size, declared, got)
				}
				failing := io.MultiReader(strings.NewReader(text), iotest.ErrReader(errors.New("bad checksum")))
				if got := s.record("/count", wrap(failing), declared); got.status != 400 {
					s.t.Errorf("%s, failing after %d bytes declared as %d: got %v", name, size, declared, got)
				}
			}
		}
	})
}

func TestTimeoutEndsAReadThatCannotBeInterrupted(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{Timeout: 100 * time.Millisecond}, func(s *site) {
		body, feed := io.Pipe()
		defer feed.Close()
		for _, declared := range []int{10, 200000} {
			if got := s.record("/count", body, declared); got.status != 408 && got.status != 504 && got.status != 503 {
				s.t.Errorf("got %v", got)
			}
		}
	})
}

func TestMiddlewaresDeadlineApplies(t *testing.T) {
	s := newSite(t, pyhttp.Config{Timeout: -1})
	s.serveThrough(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 500*time.Millisecond)
		defer cancel()
		s.ServeHTTP(w, r.WithContext(ctx))
	})
	s.check(s.get("/spin"), 504, "")
}

// A plainWriter has no Flush, no Unwrap and no deadlines.
type plainWriter struct{ http.ResponseWriter }

func TestWriterWithoutUnwrapLosesNoneOfTheRequest(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{StreamBodies: true}, func(s *site) {
		s.serveThrough(func(w http.ResponseWriter, r *http.Request) { s.ServeHTTP(plainWriter{w}, r) })
		large := strings.Repeat(strings.Repeat("x", 9999)+"\n", 60)
		s.check(s.request("POST", "/echo", unsized(large)), 200, large)
		s.check(s.post("/echo", large[:100000]), 200, large[:100000])
	})
}

// A faultyWriter panics in one method, or else writes short.
type faultyWriter struct {
	http.ResponseWriter
	method string
}

func (w faultyWriter) enter(method string) http.ResponseWriter {
	if method == w.method {
		panic("broken " + method)
	}
	return w.ResponseWriter
}

func (w faultyWriter) Header() http.Header         { return w.enter("Header").Header() }
func (w faultyWriter) WriteHeader(status int)      { w.enter("WriteHeader").WriteHeader(status) }
func (w faultyWriter) Unwrap() http.ResponseWriter { return w.enter("Unwrap") }
func (w faultyWriter) Write(p []byte) (int, error) {
	if w.method == "short write" {
		p = p[:1]
	}
	return w.enter("Write").Write(p)
}

// isWhole reports whether a request gets a whole response.
func (s *site) isWhole(r *http.Request) bool {
	response, err := s.server.Client().Do(r)
	if err == nil {
		defer response.Body.Close()
		_, err = io.ReadAll(response.Body)
	}
	return err == nil
}

func TestFaultyWriterEndsOnlyItsRequest(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{}, func(s *site) {
		s.serveThrough(func(w http.ResponseWriter, r *http.Request) { s.ServeHTTP(faultyWriter{w, r.Header.Get("Fault")}, r) })
		for i, method := range []string{"Header", "WriteHeader", "Write", "Unwrap", "short write"} {
			r := s.post("/eager", strings.Repeat("x", 100000))
			if r.Header.Set("Fault", method); s.isWhole(r) {
				s.t.Errorf("%s: the response looked whole", method)
			}
			s.await(method, func() bool { return s.Stats().Failed == int64(i+1) && s.logged(method) })
		}
		s.check(s.post("/eager", "abc"), 200, "read 3")
		if stats := s.Stats(); stats.Pool.Replacements > 0 {
			s.t.Error(stats)
		}
	})
}

func TestPanicInTheBodyEndsOnlyItsRequest(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{}, func(s *site) {
		broken := readerFunc(func([]byte) (int, error) { panic("broken Read") })
		for _, declared := range []int{10, 200000, -1} {
			if got := s.record("/count", broken, declared); got.status != 500 || !s.logged("broken Read") {
				s.t.Errorf("declared as %d: got %v", declared, got)
			}
		}
		s.check(s.post("/count", "abc"), 200, "3")
		s.serveThrough(func(w http.ResponseWriter, r *http.Request) {
			r = r.Clone(r.Context())
			r.Body = io.NopCloser(readerFunc(func([]byte) (int, error) { panic(http.ErrAbortHandler) }))
			s.ServeHTTP(w, r)
		})
		if stats := s.Stats(); s.isWhole(s.request("POST", "/count", unsized("abc"))) || s.Stats().Failed != stats.Failed {
			s.t.Error("ErrAbortHandler did not abort the request quietly")
		}
	})
}

func TestApplicationsHeadersReplaceMiddlewaresDefaults(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{}, func(s *site) {
		shared := []string{"Origin", "untouched"}
		w := httptest.NewRecorder()
		w.Header()["Vary"] = shared[:1]
		for name, value := range map[string]string{"Content-Type": "a/b", "Cache-Control": "no-store", "Set-Cookie": "a=1", "X-Id": "7"} {
			w.Header().Set(name, value)
		}
		target := replyWith("200", "content-type:text/plain", "Cache-Control:public", "Cache-Control:max-age=5", "Set-Cookie:b=2", "Vary:Cookie")
		s.ServeHTTP(w, httptest.NewRequestWithContext(s.t.Context(), "GET", target, nil))
		want := http.Header{
			"Content-Type": {"text/plain"}, "Cache-Control": {"public", "max-age=5"}, "Set-Cookie": {"a=1", "b=2"},
			"Vary": {"Origin", "Cookie"}, "X-Id": {"7"}, "Content-Length": {"4"},
		}
		if !reflect.DeepEqual(w.Header(), want) || shared[1] != "untouched" {
			s.t.Error(w.Header(), shared)
		}
	})
}
