package pyhttp_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/subpy/subpy/pyhttp"
)

// unsized returns a body whose length the client cannot declare.
func unsized(text string) io.Reader { return io.MultiReader(strings.NewReader(text)) }

func TestWSGIGetsTheLengthOfABodyThatDeclaresNone(t *testing.T) {
	s, dir := newSite(t, pyhttp.Config{MaxBody: 1 << 20}), t.TempDir()
	for _, temporary := range []string{dir, dir + "/absent"} {
		t.Setenv("TMPDIR", temporary)
		for _, size := range []int{0, 7, 64 << 10, 64<<10 + 1, 1 << 20} {
			text := strings.Repeat("0123456789", size)[:size]
			s.check(s.request("POST", "/declared", unsized(text)), 200, text)
		}
		s.check(s.request("POST", "/declared", unsized(strings.Repeat("x", 1<<20+1))), 413, "")
		s.serveHTTP2()
	}
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("files are left: %v", left)
	}
}

func TestSlowChunkedBodyHoldsNoInterpreter(t *testing.T) {
	s := newSite(t, pyhttp.Config{})
	conn, from := s.ask("POST /declared", "Transfer-Encoding: chunked")
	must(io.WriteString(conn, "1\r\na\r\n"))
	s.await("the request", func() bool { return s.Stats().Requests == 1 })
	s.check(s.get("/hello"), 200, "hello, world")
	must(io.WriteString(conn, "1\r\nb\r\n0\r\n\r\n"))
	s.expect(from, 200, "ab")
}

func TestCutBodyNeverReachesTheApplicationAsWhole(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{}, func(s *site) {
		for _, framing := range []string{"Transfer-Encoding: chunked", "Content-Length: 100", "Content-Length: 100000"} {
			conn, from := s.ask("POST /count", framing)
			must(io.WriteString(conn, "1\r\na\r\n"))
			_ = conn.CloseWrite()
			s.expect(from, http.StatusBadRequest, "Bad Request\n")
		}
	})
}

func TestASGIGetsTheLengthOfAChunkedForm(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp})
	text := strings.Repeat("x", 100000)
	for kind, want := range map[string]string{"multipart/form-data; boundary=x": "b'100000' 100000", "text/plain": "None 100000"} {
		r := s.request("POST", "/declared", unsized(text))
		r.Header.Set("Content-Type", kind)
		s.check(r, 200, want)
	}
}
