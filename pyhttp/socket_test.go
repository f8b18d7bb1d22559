package pyhttp_test

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/subpy/subpy/pyhttp"
)

func newSocketSite(t *testing.T, c pyhttp.Config) *site {
	c.App = "socket_app:app"
	s := newSite(t, c)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// A client is one end of a socket.
type client struct {
	*websocket.Conn
	t      *testing.T
	header http.Header // of the answer to its handshake
}

func (s *site) dial(path string, subprotocols ...string) client {
	s.t.Helper()
	options := &websocket.DialOptions{HTTPClient: s.server.Client(), Subprotocols: subprotocols}
	conn, response, err := websocket.Dial(s.t.Context(), s.server.URL+path, options) //nolint:bodyclose // Dial has taken it
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	return client{conn, s.t, response.Header}
}

func (c client) read() string {
	c.t.Helper()
	_, data, err := c.Read(c.t.Context())
	if err != nil {
		c.t.Fatal(err)
	}
	return string(data)
}

func (c client) expect(want string) {
	c.t.Helper()
	if got := c.read(); got != want {
		c.t.Errorf("got %q, want %q", got, want)
	}
}

func (c client) write(kind websocket.MessageType, data string) {
	c.t.Helper()
	if err := c.Write(c.t.Context(), kind, []byte(data)); err != nil {
		c.t.Fatal(err)
	}
}

func (c client) checkEcho(kind websocket.MessageType, data string) {
	c.t.Helper()
	c.write(kind, data)
	if gotKind, got, err := c.Read(c.t.Context()); gotKind != kind || string(got) != data || err != nil {
		c.t.Errorf("got %v %.40q, %v; want %v %.40q", gotKind, got, err, kind, data)
	}
}

func (c client) expectClose(code websocket.StatusCode) (reason string) {
	c.t.Helper()
	_, data, err := c.Read(c.t.Context())
	got, _ := errors.AsType[websocket.CloseError](err)
	if got.Code != code {
		c.t.Errorf("got %.40q, %v; want code %d", data, err, code)
	}
	return got.Reason
}

var upgradeHeaders = []string{
	"Connection: keep-alive, Upgrade", "Upgrade: WebSocket", "Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==",
}

// handshake returns a request for a socket, with the given names and values among its headers.
func (s *site) handshake(path string, headers ...string) *http.Request {
	r := s.get(path)
	for _, line := range upgradeHeaders {
		name, value, _ := strings.Cut(line, ": ")
		r.Header.Set(name, value)
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func (s *site) statusOf(r *http.Request) int {
	response := must(s.server.Client().Do(r))
	defer response.Body.Close()
	return response.StatusCode
}

// dialRaw opens a socket whose frames the test makes itself.
func (s *site) dialRaw(path string) (*net.TCPConn, *bufio.Reader) {
	s.t.Helper()
	conn, from := s.ask("GET "+path, upgradeHeaders...)
	if header, _ := s.expect(from, http.StatusSwitchingProtocols, ""); header.Get("Sec-WebSocket-Accept") != "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=" {
		s.t.Errorf("the answer has %v", header)
	}
	return conn, from
}

// frame returns a short frame from a client, whose mask changes nothing.
func frame(head byte, payload string) string {
	return string([]byte{head, 0x80 | byte(len(payload)), 0, 0, 0, 0}) + payload
}

func readFrame(from *bufio.Reader) (head byte, payload string) {
	head = must(from.ReadByte())
	data := make([]byte, must(from.ReadByte()))
	must(io.ReadFull(from, data))
	return head, string(data)
}

func (s *site) awaitNoSockets() {
	s.t.Helper()
	s.await("the sockets to end", func() bool { return s.Stats().Sockets == 0 })
}

func TestSocketHasItsScopeSubprotocolAndHeaders(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{Prefix: "/shop"})
	for _, scheme := range []string{"ws", "wss"} {
		c := s.dial("/shop/describe/%C3%A9?a=%20", "one", "two")
		c.expect("websocket " + scheme + " 1.1 /shop /shop/describe/é b'/shop/describe/%C3%A9' b'a=%20' ['one', 'two'] " +
			"{'websocket.http.response': {}} {'greeting': 'hello'} False")
		if c.Subprotocol() != "two" || c.header.Get("Set-Cookie") != "a=1" || c.header.Get("X-App") != "yes" {
			t.Errorf("the answer has %v", c.header)
		}
		c.expectClose(websocket.StatusNormalClosure)
		s.server = httptest.NewTLSServer(s)
		t.Cleanup(s.server.Close)
	}
}

func TestSocketCarriesTextAndBytesUpToTheLimit(t *testing.T) {
	const limit = 1 << 20
	s := newSocketSite(t, pyhttp.Config{})
	c := s.dial("/echo")
	for _, data := range []string{"", "é😀\x00", strings.Repeat("x", limit)} {
		c.checkEcho(websocket.MessageText, data)
		c.checkEcho(websocket.MessageBinary, data)
	}
	c.write(websocket.MessageBinary, strings.Repeat("x", limit+1))
	c.expectClose(websocket.StatusMessageTooBig)
	s.awaitLog("disconnect 1009")

	s = newSocketSite(t, pyhttp.Config{Sockets: pyhttp.SocketConfig{MaxMessage: -1}})
	s.dial("/echo").checkEcho(websocket.MessageBinary, strings.Repeat("\xff", 3*limit))
}

func TestSocketEndsAsItsClientEndsIt(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{})
	for name, c := range map[string]struct{ sent, answer, told string }{
		"a code and a reason":     {frame(0x88, "\x0f\xa0bye"), "\x88\x05\x0f\xa0bye", "4000 'bye'"},
		"no code":                 {frame(0x88, ""), "\x88\x00", "1005 ''"},
		"no frame":                {"", "", "1006 ''"},
		"only a frame's header":   {frame(0x81, "lost")[:6], "", "1006 ''"},
		"only the first fragment": {frame(0x01, "half"), "", "1006 ''"},
		"text that is not UTF-8":  {frame(0x81, "\xff"), "\x03\xef", "1007 'the text is not UTF-8'"},
		"a reserved code":         {frame(0x88, "\x03\xee"), "\x03\xea", "1002 ''"},
		"an unknown opcode":       {frame(0x83, ""), "\x03\xea", "1002 ''"},
		"no mask":                 {"\x81\x00", "\x03\xea", "1002 ''"},
	} {
		conn, from := s.dialRaw("/echo")
		must(io.WriteString(conn, c.sent))
		_ = conn.CloseWrite()
		got := string(must(io.ReadAll(from)))
		s.awaitNoSockets()
		if got != c.answer && (len(got) < 4 || got[0] != 0x88 || got[2:4] != c.answer) {
			t.Errorf("%s: the client got %q, want %q", name, got, c.answer)
		}
		if want := "disconnect " + c.told + ", then ConnectionError\n"; !strings.HasSuffix(s.log.String(), want) {
			t.Errorf("%s: want %q at the end of %s", name, want, &s.log)
		}
	}
}

func TestSocketJoinsFragmentsAndAnswersPingsBetweenThem(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{})
	conn, from := s.dialRaw("/echo")
	must(io.WriteString(conn, frame(0x01, "\xc3")+frame(0x89, "there?")+frame(0x80, "\xa9")))
	want := []byte("\x8a\x06there?\x81\x02é")
	got := make([]byte, len(want))
	if must(io.ReadFull(from, got)); !bytes.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSocketEndsAsItsApplicationEndsIt(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{})
	c := s.dial("/close")
	c.expect("last")
	if reason := c.expectClose(4001); reason != strings.Repeat("é", 61) {
		t.Errorf("the reason is %q", reason)
	}
	s.awaitLog("closed 4001 RuntimeError")
	s.dial("/leave").expectClose(websocket.StatusNormalClosure)
	s.dial("/fail").expectClose(websocket.StatusInternalError)
	s.awaitNoSockets()
	if stats := s.Stats(); stats.Failed != 1 || !s.logged("KeyError: 'after accepting'") || !s.logged("Traceback") {
		t.Error(stats, s.log.String())
	}
}

func TestSocketRejectsWrongMessages(t *testing.T) {
	newSocketSite(t, pyhttp.Config{}).dial("/misuse", "asked").expect("RuntimeError ValueError ValueError " +
		"RuntimeError RuntimeError RuntimeError ValueError TypeError TypeError UnicodeEncodeError ValueError ValueError")
}

func TestSocketLosesNoValueToAWalk(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes half a minute under the race detector")
	}
	var c pyhttp.Config
	c.Pool.Interpreter.Options.X = []string{"walkalways"}
	s := newSocketSite(t, c)
	s.dial("/echo").checkEcho(websocket.MessageText, "é")
	for _, path := range []string{"/describe", "/misuse", "/close"} {
		s.dial(path, "asked").read()
	}
	s.check(s.handshake("/deny"), http.StatusUnauthorized, "who are you?")
}

func TestSocketIsRefusedByItsApplication(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{})
	if status := s.statusOf(s.handshake("/refuse")); status != http.StatusForbidden {
		t.Error(status)
	}
	s.awaitLog("refused 1006 RuntimeError")
	if header := s.check(s.handshake("/deny"), http.StatusUnauthorized, "who are you?"); header.Get("WWW-Authenticate") != "Bearer" {
		t.Error(header)
	}
	s.check(s.handshake("/ignore"), http.StatusInternalServerError, "")
	s.check(s.handshake("/crash"), http.StatusInternalServerError, "")
	s.awaitNoSockets()
	if stats := s.Stats(); stats.Failed != 2 || !s.logged("KeyError: 'before accepting'") {
		t.Error(stats, s.log.String())
	}
}

func TestFaultyHandshakeDoesNotReachTheApplication(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{})
	s.check(s.handshake("/echo", "Sec-WebSocket-Key", "short"), http.StatusBadRequest, "")
	if header := s.check(s.handshake("/echo", "Sec-WebSocket-Version", "8"), 400, ""); header.Get("Sec-WebSocket-Version") != "13" {
		t.Error(header)
	}
	s.check(s.handshake("/echo", "Origin", "https://elsewhere.test"), http.StatusForbidden, "")
	s.check(s.handshake("/sockets", "Upgrade", "other"), http.StatusOK, "0")
}

func TestOtherOriginsMustBeListed(t *testing.T) {
	for allowed, want := range map[string][4]int{
		"":                      {101, 403, 403, 403},
		"*.shop.test":           {101, 101, 101, 403},
		"https://www.shop.test": {101, 101, 403, 403},
		"*":                     {101, 101, 101, 101},
	} {
		s := newSocketSite(t, pyhttp.Config{Sockets: pyhttp.SocketConfig{Origins: strings.Fields(allowed)}})
		for i, origin := range []string{s.server.URL, "https://www.shop.test", "http://www.shop.test", "null"} {
			if got := s.statusOf(s.handshake("/leave", "Origin", origin)); got != want[i] {
				t.Errorf("with %q allowed, %s got %d", allowed, origin, got)
			}
		}
	}
	_, err := pyhttp.New(t.Context(), nil, pyhttp.Config{App: "a:b", Sockets: pyhttp.SocketConfig{Origins: []string{"["}}})
	if err == nil || !strings.Contains(err.Error(), "not a valid pattern") {
		t.Error(err)
	}
}

func TestWSGITakesAHandshakeForAPlainRequest(t *testing.T) {
	s := newSite(t, pyhttp.Config{})
	s.check(s.handshake("/hello", "Origin", "https://elsewhere.test"), http.StatusOK, "hello, world")
}

func TestSocketLearnsThatItsClientLeftDuringTheHandshake(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{})
	conn, _ := s.ask("GET /hesitate", upgradeHeaders...)
	s.awaitLog("hesitating")
	_ = conn.Close()
	s.awaitLog("gave up 1006")
	if s.awaitNoSockets(); s.Stats().Failed != 0 {
		t.Error(s.log.String())
	}
}

func TestSilentClientIsDropped(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{Sockets: pyhttp.SocketConfig{PingInterval: 200 * time.Millisecond}})
	_, from := s.dialRaw("/echo")
	s.dialRaw("/flood?65536") // which does not even read
	if head, _ := readFrame(from); head != 0x89 {
		t.Errorf("got frame %x, want a ping", head)
	}
	if head, payload := readFrame(from); head != 0x88 || payload != "\x03\xf3keepalive ping timeout" {
		t.Errorf("got frame %x %q, want code 1011", head, payload)
	}
	s.awaitLog("disconnect 1006")
	if s.awaitNoSockets(); s.Stats().Failed != 0 {
		t.Error(s.log.String())
	}
}

// A holdingWriter keeps the status back until there is a body, as middleware that compresses does.
type holdingWriter struct{ http.ResponseWriter }

func (w holdingWriter) WriteHeader(int)             {}
func (w holdingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

type panickyHijacker struct{ http.ResponseWriter }

func (panickyHijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) { panic("no hijacking") }

func TestSocketOpensBehindMiddleware(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{})
	s.serveThrough(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Middleware", "yes")
		s.ServeHTTP(holdingWriter{w}, r)
	})
	c := s.dial("/echo")
	if c.checkEcho(websocket.MessageText, "hi"); c.header.Get("X-Middleware") != "yes" {
		t.Error(c.header)
	}

	s.serveThrough(func(w http.ResponseWriter, r *http.Request) { s.ServeHTTP(struct{ http.ResponseWriter }{w}, r) })
	s.check(s.handshake("/echo"), http.StatusInternalServerError, "")
	s.awaitLog("a Hijack or an Unwrap method")

	s.serveThrough(func(w http.ResponseWriter, r *http.Request) { s.ServeHTTP(panickyHijacker{w}, r) })
	s.check(s.handshake("/echo"), http.StatusInternalServerError, "")
	s.awaitLog("no hijacking")
	s.awaitLog("disconnect 1006")
}
