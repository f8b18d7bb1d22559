package pyhttp_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
)

type leavingKey struct{}

// newTransferSite serves /transfer, which is half done until the context of its request has ended.
func newTransferSite(t *testing.T) *site {
	var c pyhttp.Config
	c.Pool.Interpreter.Modules = []*interp.Module{must(interp.NewModule("host", map[string]any{
		"await_leaving": func(ctx context.Context) { <-ctx.Value(leavingKey{}).(<-chan struct{}) },
	}))}
	s := newSite(t, c)
	s.serveThrough(func(w http.ResponseWriter, r *http.Request) { s.ServeHTTP(w, withLeaving(r)) })
	return s
}

func withLeaving(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), leavingKey{}, r.Context().Done()))
}

func TestWSGIHandlerFinishesAfterItsClientLeaves(t *testing.T) {
	for name, start := range map[string]func(*site) (leave func()){
		"connection closed": func(s *site) func() {
			conn, _ := s.ask("GET /transfer")
			return func() { _ = conn.Close() }
		},
		"context canceled": func(s *site) func() {
			ctx, cancel := context.WithCancel(t.Context())
			go s.ServeHTTP(httptest.NewRecorder(), withLeaving(httptest.NewRequestWithContext(ctx, "GET", "/transfer", nil)))
			return cancel
		},
	} {
		s := newTransferSite(t)
		leave := start(s)
		s.awaitLog("debited")
		leave()
		s.await(name, func() bool { return s.Stats().Canceled == 1 })
		if stats := s.Stats(); !s.logged("credited") || stats.Pool.Failed > 0 {
			t.Error(name, stats)
		}
	}
}

func TestClientThatHalfClosesGetsItsResponse(t *testing.T) {
	s := newTransferSite(t)
	running, first := s.ask("GET /transfer")
	s.awaitLog("debited")
	queued, second := s.ask("GET /transfer")
	_ = queued.CloseWrite()
	s.await("the queue", func() bool { return s.Stats().Pool.Waiting == 1 })
	_ = running.CloseWrite()
	s.expect(first, 200, "hello, world")
	s.expect(second, 200, "hello, world")
}

func TestASGITaskFinishesForAClientThatHalfCloses(t *testing.T) {
	s, left := newSite(t, pyhttp.Config{App: asyncApp}), make(chan struct{}, 2)
	s.serveThrough(func(w http.ResponseWriter, r *http.Request) {
		context.AfterFunc(r.Context(), func() { left <- struct{}{} })
		s.ServeHTTP(w, r)
	})
	conn, from := s.ask("GET /wait")
	_ = conn.CloseWrite()
	<-left
	s.check(s.get("/release"), 200, "done")
	s.expect(from, 200, "released")
}

func TestIdleASGIStreamIsCancelledWhenItsClientLeaves(t *testing.T) {
	s := newSite(t, pyhttp.Config{App: asyncApp, Timeout: -1})
	silent, _ := s.ask("GET /events")
	greeted, _ := s.ask("GET /events?greet")
	s.serveHTTP2()
	response := must(s.server.Client().Do(s.get("/events?greet")))
	_, _, _ = silent.Close(), greeted.Close(), response.Body.Close()
	s.await("the tasks' end", func() bool { stats := s.Stats(); return stats.Canceled == 3 && stats.Pool.Busy == 0 })
	if stats := s.Stats(); stats.Failed > 0 || stats.Pool.Replacements > 0 || !s.logged("cancelled") {
		t.Error(stats)
	}
}

func TestQueueIsBoundedByDefaultAndDropsClientsThatAreGone(t *testing.T) {
	const bound = 1024
	s := newTransferSite(t)
	conn, _ := s.ask("GET /transfer")
	defer conn.Close()
	s.awaitLog("debited")
	ctx, leave := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	for range bound {
		clients.Go(func() { s.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, "GET", "/fail", nil)) })
	}
	s.await("the queue", func() bool { return s.Stats().Pool.Waiting == bound })
	s.check(s.get("/hello"), 503, "")
	leave()
	clients.Wait()
	if stats := s.Stats(); stats.Canceled != bound || stats.Failed > 0 {
		t.Error(stats)
	}
}
