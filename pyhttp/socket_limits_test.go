package pyhttp_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

// inKernel is more than the buffers of a connection on loopback can hold.
const inKernel = 64 << 20

// forEachHosting runs a test with sockets that share an interpreter, and with sockets that have one each.
func forEachHosting(t *testing.T, c pyhttp.Config, test func(*site)) {
	for name, isolates := range map[string]bool{"shared": false, "isolated": true} {
		t.Run(name, func(t *testing.T) {
			c.Isolate = isolates
			test(newSocketSite(t, c))
		})
	}
}

func (s *site) number(path string) int {
	response := must(s.server.Client().Do(s.get(path)))
	defer response.Body.Close()
	return must(strconv.Atoi(string(must(io.ReadAll(response.Body)))))
}

func TestSendWaitsForTheClient(t *testing.T) {
	const size = 1 << 20
	s := newSocketSite(t, pyhttp.Config{})
	c := s.dial("/flood?" + strconv.Itoa(size))
	for range 200 { // each gives the task a turn
		if sent := s.number("/sent"); sent*size > inKernel {
			t.Fatalf("%d messages were sent, and none read", sent)
		}
	}
	for range inKernel/size + 1 {
		c.read()
	}
	_ = c.CloseNow()
	if s.awaitNoSockets(); s.Stats().Failed != 0 {
		t.Error(s.log.String())
	}
}

func TestClientWaitsForReceive(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{})
	conn, _ := s.dialRaw("/postpone")
	one := frame(0x82, strings.Repeat("x", 100))
	batch, written := []byte(strings.Repeat(one, 1000)), 0
	for err := error(nil); !errors.Is(err, os.ErrDeadlineExceeded); {
		if written > inKernel {
			t.Fatalf("%d bytes were taken, and none received", written)
		}
		_ = conn.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))
		var n int
		n, err = conn.Write(batch)
		written += n
	}
	s.number("/open")
	_ = conn.SetWriteDeadline(time.Time{})
	must(io.WriteString(conn, one[written%len(one):]+frame(0x88, "\x03\xe8")))
	s.awaitLog("received " + strconv.Itoa(100*(written/len(one)+1)) + " 1000")
}

func TestBusySocketLeavesRequestsATurn(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{})
	conn, from := s.dialRaw("/flood?1")
	var reading sync.WaitGroup
	reading.Go(func() { _, _ = io.Copy(io.Discard, from) })
	s.await("messages", func() bool { return s.number("/sent") > 1000 })
	_ = conn.Close()
	reading.Wait()
}

func TestSocketsAndRequestsHaveSeparateLimits(t *testing.T) {
	c := pyhttp.Config{Concurrency: 1, Sockets: pyhttp.SocketConfig{Max: 3}, Pool: runtime.PoolConfig{MaxWaiting: 1}}
	forEachHosting(t, c, func(s *site) {
		first, second := s.dial("/echo"), s.dial("/echo")
		s.ask("GET /hold")
		s.awaitLog("holding")
		s.ask("GET /hold")
		s.await("a full queue", func() bool { return s.Stats().Pool.Waiting == 1 })
		s.check(s.get("/"), http.StatusServiceUnavailable, "")
		for _, c := range []client{first, second, s.dial("/echo")} {
			c.checkEcho(websocket.MessageText, "hi")
		}
		s.check(s.handshake("/echo"), http.StatusServiceUnavailable, "")
		_ = first.CloseNow()
		s.await("a free place", func() bool { return s.Stats().Sockets == 2 })
		s.dial("/echo").checkEcho(websocket.MessageText, "hi")
	})
}

func TestTimeoutSparesAnOpenSocket(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{Timeout: time.Second})
	open, deaf := s.dial("/echo"), s.dial("/linger?accepted")
	s.check(s.handshake("/linger"), http.StatusGatewayTimeout, "")
	s.awaitLog("cancelled")
	open.checkEcho(websocket.MessageText, "still here")
	_ = deaf.CloseNow()
	s.awaitLog("went on too long after its socket had closed")
}

func TestIsolatedSocketSeesNoOther(t *testing.T) {
	for _, c := range []pyhttp.Config{{Isolate: true, Warm: []string{"/"}}, {Pool: runtime.PoolConfig{MaxUses: 1}}} {
		s := newSocketSite(t, c)
		for range 3 {
			s.dial("/count").expect("1")
			s.check(s.get("/sockets"), http.StatusOK, "0")
		}
	}
}

func TestReloadMovesSocketsToTheNewCode(t *testing.T) {
	forEachHosting(t, pyhttp.Config{}, func(s *site) {
		old := s.dial("/identify")
		before := old.read()
		if err := s.Reload(t.Context()); err != nil {
			s.t.Fatal(err)
		}
		old.expectClose(websocket.StatusServiceRestart)
		after := s.dial("/identify").read()
		if s.dial("/identify").expect(after); after == before {
			s.t.Error("a new socket has the old import")
		}
	})
}

func TestShutdownClosesSocketsBeforeTheLifespanEnds(t *testing.T) {
	forEachHosting(t, pyhttp.Config{}, func(s *site) {
		c := s.dial("/echo")
		_, pending := s.ask("GET /hesitate", upgradeHeaders...)
		s.awaitLog("hesitating")
		done := make(chan error)
		go func() { done <- s.Shutdown(t.Context()) }()
		c.expectClose(websocket.StatusServiceRestart)
		s.expect(pending, http.StatusServiceUnavailable, "Service Unavailable\n")
		if err := <-done; err != nil || s.Stats().Sockets != 0 || s.Stats().Failed != 0 {
			s.t.Error(err, s.Stats())
		}
		if _, rest, _ := strings.Cut(s.log.String(), "disconnect 1012"); !strings.Contains(rest, "lifespan.shutdown") {
			s.t.Error(s.log.String())
		}
		s.check(s.handshake("/echo"), http.StatusServiceUnavailable, "")
	})
}

func TestSocketsAreCutOffWhenThereIsNoTime(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, stop := range []func(*site) bool{
		func(s *site) bool { return s.Close() == nil },
		func(s *site) bool { return errors.Is(s.Shutdown(ended), context.Canceled) },
	} {
		forEachHosting(t, pyhttp.Config{}, func(s *site) {
			_, from := s.dialRaw("/linger?accepted")
			if !stop(s) {
				s.t.Error("stopping gave the wrong result")
			}
			must(io.ReadAll(from))
			s.awaitNoSockets()
		})
	}
}

func TestWorkerThatASocketSpoilsIsReplaced(t *testing.T) {
	s := newSocketSite(t, pyhttp.Config{})
	bystander := s.dial("/echo")
	s.dial("/exhaust").expectClose(websocket.StatusInternalError)
	bystander.expectClose(websocket.StatusServiceRestart)
	s.dial("/count").expect("1")
}

func TestSocketsAreSpreadOverTheWorkers(t *testing.T) {
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()
	s := &site{t: t, Handler: must(pyhttp.New(t.Context(), rt, pyhttp.Config{App: "socket_app:app", Pool: runtime.PoolConfig{
		Size: 2, Interpreter: interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: os.DirFS("testdata")}}},
	}}))}
	defer s.Close()
	s.serveThrough(s.ServeHTTP)
	for _, want := range []string{"1", "1", "2", "2"} {
		s.dial("/count").expect(want)
	}
}
