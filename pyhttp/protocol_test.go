package pyhttp_test

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/subpy/subpy/pyhttp"
)

// replyWith returns the target at which an application answers "body" with a status and some headers.
func replyWith(status string, headers ...string) string {
	return "/reply?" + url.PathEscape(strings.Join(append([]string{status}, headers...), "|"))
}

func TestConnectionHeadersDoNotFailAResponse(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{}, func(s *site) {
		answer := func(status int, target string) (http.Header, bool) {
			_, from := s.ask("GET " + target)
			return s.expect(from, status, "body")
		}
		if _, closes := answer(200, replyWith("200", "connection:TE, Close")); !closes {
			s.t.Error("Connection: close was ignored")
		}
		dropped := replyWith("200", "Connection:keep-alive", "Keep-Alive:timeout=5", "Transfer-Encoding:chunked", "Trailer:X")
		if h, closes := answer(200, dropped); closes || len(h) != 2 || h.Get("Content-Length") != "4" {
			s.t.Error(h, closes)
		}
		if h, _ := answer(426, replyWith("426", "upgrade:websocket")); h.Get("Upgrade") != "websocket" || h.Get("Connection") != "upgrade" {
			s.t.Error(h)
		}
		if h, _ := answer(407, replyWith("407", "Proxy-Authenticate:Basic")); h.Get("Proxy-Authenticate") != "Basic" {
			s.t.Error(h)
		}
		s.serveHTTP2()
		if h := s.check(s.get(replyWith("426", "upgrade:h2c", "connection:close")), 426, "body"); h["Upgrade"] != nil || h["Connection"] != nil {
			s.t.Error(h)
		}
	})
}

func TestResponsesWithoutABodyLeaveTheConnectionUsable(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{}, func(s *site) {
		conn, from := s.ask("GET " + replyWith("204"))
		if h, _ := s.expect(from, 204, ""); h["Content-Length"] != nil {
			s.t.Error(h)
		}
		must(io.WriteString(conn, "GET "+replyWith("304", "Content-Length:99")+" HTTP/1.1\r\nHost: a\r\n\r\n"))
		s.expect(from, 304, "")
		must(io.WriteString(conn, "GET "+replyWith("200", "Set-Cookie:a=1", "Set-Cookie:b=2")+" HTTP/1.0\r\n\r\n"))
		if h, _ := s.expect(from, 200, "body"); !slices.Equal(h["Set-Cookie"], []string{"a=1", "b=2"}) {
			s.t.Error(h)
		}
	})
}

func TestExpectContinueIsAnswered(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{}, func(s *site) {
		for target, want := range map[string]string{"/count": "100000", "/eager": "read 100000"} {
			conn, from := s.ask("POST "+target, "Expect: 100-continue", "Content-Length: 100000")
			s.expect(from, http.StatusContinue, "")
			must(conn.Write(make([]byte, 100000)))
			s.expect(from, 200, want)
		}
		_, from := s.ask("POST /eager?401", "Expect: 100-continue", "Content-Length: 100000")
		s.expect(from, 401, "read ")
	})
}

func TestResponseDoesNotWaitForAnUnwantedBody(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{}, func(s *site) {
		for target, want := range map[string]string{replyWith("401"): "body", "/eager?401": "read "} {
			_, from := s.ask("POST "+target, "Content-Length: 100000")
			s.expect(from, 401, want)
		}
	})
}

func TestGeneratorGoesOnAfterItsLastBlockIsSent(t *testing.T) {
	s := newSite(t, pyhttp.Config{})
	conn, from := s.ask("POST /trailing", "Content-Length: 100000")
	s.expect(from, 200, "body")
	must(io.WriteString(conn, "x"))
	s.awaitLog("recorded b'x'")
	s.check(s.get("/hello"), 200, "hello, world")
}

func TestEveryFormOfTargetIsServed(t *testing.T) {
	forEachProtocol(t, pyhttp.Config{}, func(s *site) {
		s.server.Config.DisableGeneralOptionsHandler = true
		const notFound = "Not Found\n"
		for target, want := range map[string]reply{
			"OPTIONS *": {200, "*"}, "GET http://a": {200, "/"}, "GET http://a/count": {200, "0"},
			"GET *": {404, notFound}, "GET mailto:a": {404, notFound},
		} {
			_, from := s.ask(target)
			s.expect(from, want.status, want.body)
		}
	})
}

type reply struct {
	status int
	body   string
}

func TestEncodedPathsKeepTheirSpellingAndTheirSegments(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp, Prefix: "/shop"})
	_, from := s.ask("GET /sh%6Fp/describe/a%2Fb/{x|y}")
	s.expect(from, 200, "GET /shop /shop/describe/a/b/{x|y} b'/sh%6Fp/describe/a%2Fb/{x|y}' b'' None")
	s.check(s.get("/shop%2Fdescribe"), 404, "")
}

func TestBrokenResponseDoesNotLookWholeOnHTTP10(t *testing.T) {
	s := newSite(t, pyhttp.Config{})
	if _, err := io.ReadAll(bufio.NewReader(s.stall("GET /recovered?late HTTP/1.0\r\n\r\n"))); !errors.Is(err, syscall.ECONNRESET) {
		t.Errorf("the response ended with %v", err)
	}
}
