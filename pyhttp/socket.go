package pyhttp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"path"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/subpy/subpy/pyhttp/internal/gateway"
)

const (
	defaultMaxSockets         = 4096
	defaultMaxIsolatedSockets = 256
	defaultMaxMessage         = 1 << 20
	defaultPingInterval       = 20 * time.Second

	// abortGrace bounds the wait for sockets that have been cut off. Middleware can keep one from ending.
	abortGrace = 5 * time.Second
)

var errTooManySockets = errors.New("too many sockets are open")

// SocketConfig describes the WebSockets of an ASGI application.
//
// A socket takes no place in the pool or its queue, and [Config.Timeout] does not end it. It is closed with code 1012 when its
// interpreter is to end, as at a reload. With [Config.Isolate], each has an interpreter to itself, besides those of the pool.
type SocketConfig struct {
	// Origins lists the other sites whose pages may open a socket. A browser sends its user's cookies whichever page asks,
	// so by default a request gets 403 if its Origin header names a host other than its Host header does.
	//
	// Each is a pattern of [path.Match] for a host with its port, such as "*.example.com" or "localhost:5173",
	// or for a whole origin, such as "https://example.com". The pattern "*" allows all.
	Origins []string

	// Max bounds the sockets in hand, and more get 503. Zero means 4,096, or 256 if each has an interpreter
	// to itself. A negative value means no limit.
	Max int

	// MaxMessage bounds a message from a client, in bytes. A larger one closes the socket with code 1009.
	// Zero means 1 MiB, and a negative value means no limit.
	MaxMessage int64

	// PingInterval is the time between pings, and the time that a client then has to show that it is alive.
	// Zero means 20 seconds, and a negative value means no pings.
	PingInterval time.Duration
}

// settleSockets checks Sockets, and fills in its defaults.
func (c *Config) settleSockets() error {
	s := &c.Sockets
	for _, pattern := range s.Origins {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return fmt.Errorf("the origin %q is not a valid pattern", pattern)
		}
	}
	if c.runsOnce() {
		s.Max = cmp.Or(s.Max, defaultMaxIsolatedSockets)
	}
	if s.Max = cmp.Or(s.Max, defaultMaxSockets); s.Max < 0 {
		s.Max = math.MaxInt
	}
	s.MaxMessage, s.PingInterval = cmp.Or(s.MaxMessage, defaultMaxMessage), cmp.Or(s.PingInterval, defaultPingInterval)
	return nil
}

// A switchboard keeps track of the sockets of a handler.
type switchboard struct {
	places *semaphore.Weighted // each socket has one until both its connection and its task have ended
	count  atomic.Int64

	open, life     context.Context // their ends close the sockets, and cut them off
	dismiss, abort context.CancelFunc
}

func newSwitchboard(places int) *switchboard {
	b := &switchboard{places: semaphore.NewWeighted(int64(places))}
	b.life, b.abort = context.WithCancel(context.Background())
	b.open, b.dismiss = context.WithCancel(b.life)
	return b
}

// enter takes a place, which is free again once leave has been called twice.
func (b *switchboard) enter() (leave func(), err error) {
	if !b.places.TryAcquire(1) {
		return nil, errTooManySockets
	}
	if b.open.Err() != nil {
		b.places.Release(1)
		return nil, gateway.ErrGoingAway
	}
	b.count.Add(1)
	var isHalfDone atomic.Bool
	return func() {
		if isHalfDone.Swap(true) {
			b.count.Add(-1)
			b.places.Release(1)
		}
	}, nil
}

// CloseSockets begins to close each WebSocket with code 1012, and refuses new ones. [Handler.Shutdown] does so too.
// Give it to [http.Server.RegisterOnShutdown], so that sockets need not wait for the last plain request.
func (h *Handler) CloseSockets() { h.sockets.dismiss() }

func (h *Handler) awaitSockets(ctx context.Context) error {
	all := int64(h.config.Sockets.Max)
	if h.sockets.places.TryAcquire(all) || h.sockets.places.Acquire(ctx, all) == nil {
		h.sockets.places.Release(all)
		return nil
	}
	return context.Cause(ctx)
}

// abortSockets cuts off the sockets that are left, and releases what was kept for new ones.
func (h *Handler) abortSockets() {
	h.sockets.abort()
	ctx, cancel := context.WithTimeout(context.Background(), abortGrace)
	defer cancel()
	_ = h.awaitSockets(ctx) // what is left then holds no interpreter
	h.edition.Load().close()
}

// serveSocket returns when the connection has ended. The task may go on.
func (h *Handler) serveSocket(ctx context.Context, r *http.Request, x *gateway.Exchange) error {
	socket, err := x.NewSocket()
	if err != nil {
		return err
	}
	leave, err := h.sockets.enter()
	if err != nil {
		return err
	}
	defer leave()
	defer context.AfterFunc(h.sockets.open, socket.GoAway)()
	return socket.Serve(ctx, h.sockets.life, func(task *gateway.Task) error {
		defer leave()
		host := h.hostSocket
		if h.config.runsOnce() {
			host = h.hostSocketAlone
		}
		return host(ctx, socket, func(loop *gateway.Loop) error {
			err := loop.RunSocket(ctx, socket)
			if err != nil && err != gateway.ErrClientLeft && task.IsUnheard() && h.sockets.life.Err() == nil {
				h.failed.Add(1)
				h.log(ctx, r, slog.LevelError, "socket failed", err, task.Traceback())
			}
			return err
		})
	})
}
