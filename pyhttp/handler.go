// Package pyhttp serves a Python web application, from a pool of interpreters, as an [http.Handler].
// The application speaks WSGI (PEP 3333) or ASGI 3, which includes WebSocket.
//
// With WSGI, an interpreter serves one request at a time. It is stopped when the request's time runs out.
// With ASGI, each interpreter runs an asyncio loop, on which each request is a task.
// With [Config.Isolate], each request of either kind has a fresh interpreter to itself.
// A client that leaves does not stop the application half way through its work.
//
// Middleware that wraps the ResponseWriter should give it an Unwrap method, as [http.ResponseController] asks:
// without one the interpreter is still freed, but ServeHTTP cannot break off a write, or open a WebSocket.
package pyhttp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp/internal/gateway"
	"github.com/subpy/subpy/runtime"
)

const (
	defaultTimeout     = 30 * time.Second
	defaultMaxBody     = 32 << 20
	defaultConcurrency = 256
	defaultMaxWaiting  = 1024
)

// A Protocol is a way to call an application.
type Protocol string

// The protocols.
const (
	WSGI Protocol = "wsgi"
	ASGI Protocol = "asgi"
)

// Config describes a [Handler].
type Config struct {
	// App names the application, as "module:name". The name may have dots.
	App string

	// Protocol is what the application speaks. If it is empty, an application whose call is an async def speaks ASGI.
	Protocol Protocol

	// Concurrency bounds the requests that each interpreter of an ASGI application has in hand. Zero means 256.
	Concurrency int

	// Isolate gives each request a fresh copy of an interpreter that has imported the application, so no request sees what
	// another left in memory. If the application cannot be copied, the error of New or Reload wraps a [*runtime.CopyError].
	//
	// Pool.Preload runs before the import. Pool.Setup, Pool.Teardown and an ASGI lifespan run in each copy. Pool.Size bounds
	// the requests in hand, and zero means four times GOMAXPROCS. Concurrency and Pool.MaxUses cannot be above 1.
	Isolate bool

	// Warm lists paths or URLs, such as "/items/1?page=2", that get a GET request before the application is frozen. What it
	// builds for them is then in every copy. The host of a path is localhost. A status of 500 or more fails New or Reload.
	// It needs Isolate.
	Warm []string

	// Pool describes the interpreters. Its Setup runs before the application is imported, and its Teardown after
	// the lifespan has ended. Its Concurrency must be nil. The interpreters' sys.stderr is wsgi.errors.
	// A MaxWaiting of zero means 1024.
	Pool runtime.PoolConfig

	// Prefix is the path at which the application is mounted, such as "/shop". It is moved from
	// PATH_INFO to SCRIPT_NAME, and a request outside it gets 404. Do not also use [http.StripPrefix].
	Prefix string

	// Timeout bounds a whole request: reading it, waiting for an interpreter, running it and sending
	// the response. Zero means 30 seconds, and a negative value means no limit.
	// Of a WebSocket it bounds the handshake, and then the time that the task may go on once the socket has closed.
	Timeout time.Duration

	// MaxBody bounds a request's body, in bytes. Zero means 32 MiB, and a negative value means no limit.
	MaxBody int64

	// StreamBodies gives the application a body of unknown length as it arrives. Otherwise a WSGI application gets
	// it once it is all there, with its CONTENT_LENGTH. Without that, Django takes the body for empty.
	StreamBodies bool

	// Sockets describes the WebSockets of an ASGI application. To a WSGI one, a request for a socket is a plain request.
	Sockets SocketConfig

	// Logger is told of each request that fails, with its traceback. Nil means [slog.Default].
	Logger *slog.Logger
}

// A Handler serves one application. Any goroutine may use it.
type Handler struct {
	config   Config
	site     gateway.Site
	runtime  *runtime.Runtime
	pool     *runtime.Pool
	lend     func(context.Context, poolJob) error // the pool's Do, except in a handler that warms
	workers  sync.Map                             // of each *interp.Interpreter that is set up, its *worker
	protocol atomic.Value                         // a Protocol, settled by the first import

	sockets   *switchboard
	edition   atomic.Pointer[edition]
	reloading *semaphore.Weighted // keeps editions in the order of the pool's reloads

	requests, failed, timedOut, refused, canceled atomic.Int64
}

type poolJob = func(context.Context, *interp.Interpreter) error

// Stats counts what a [Handler] has done. A response that the application chose counts only in Requests, whatever its status.
type Stats struct {
	Requests int64 // received
	Failed   int64 // the application raised an exception, or broke the protocol
	TimedOut int64
	Refused  int64 // for overload, shutdown, or a fault in the request
	Canceled int64 // the client left, or closed its side before the response began

	Sockets int64 // WebSockets that are in hand now

	Pool runtime.PoolStats
}

// New starts the interpreters and imports the application in each. The context bounds only this call.
// If the import raises an exception, the error wraps an [*interp.Error].
func New(ctx context.Context, rt *runtime.Runtime, c Config) (*Handler, error) {
	if module, name, _ := strings.Cut(c.App, ":"); module == "" || name == "" {
		return nil, fmt.Errorf("the application %q is not of the form module:name", c.App)
	}
	if c.Prefix = strings.TrimRight(c.Prefix, "/"); c.Prefix != "" && c.Prefix[0] != '/' {
		return nil, fmt.Errorf("the prefix %q does not begin with a slash", c.Prefix)
	}
	if c.Protocol != "" && c.Protocol != WSGI && c.Protocol != ASGI {
		return nil, fmt.Errorf("the protocol %q is neither %s nor %s", c.Protocol, WSGI, ASGI)
	}
	if err := c.settleIsolation(); err != nil {
		return nil, err
	}
	if err := c.settleSockets(); err != nil {
		return nil, err
	}
	if c.Concurrency = cmp.Or(c.Concurrency, defaultConcurrency); c.Concurrency < 0 {
		return nil, fmt.Errorf("the concurrency cannot be %d", c.Concurrency)
	}
	if c.Pool.Concurrency != nil {
		return nil, errors.New("the pool's Concurrency is the handler's to decide: set Config.Concurrency")
	}
	c.Timeout, c.Logger = cmp.Or(c.Timeout, defaultTimeout), cmp.Or(c.Logger, slog.Default())
	if c.MaxBody = cmp.Or(c.MaxBody, defaultMaxBody); c.MaxBody < 0 {
		c.MaxBody = math.MaxInt64
	}
	c.Pool.MaxWaiting = cmp.Or(c.Pool.MaxWaiting, defaultMaxWaiting)
	h := newHandler(c)
	h.runtime, h.sockets, h.reloading = rt, newSwitchboard(c.Sockets.Max), semaphore.NewWeighted(1)
	h.edition.Store(newEdition())
	if c.Isolate {
		c.Pool.Preload = h.preload
	}
	if c.runsOnce() && c.Pool.Preload != nil {
		c.Pool.Preload = h.keepingTemplate(c.Pool.Preload)
	}
	c.Pool.Setup, c.Pool.Teardown, c.Pool.Concurrency = h.setUp, h.tearDown, h.concurrency
	pool, err := rt.NewPool(ctx, c.Pool)
	if err != nil {
		h.abortSockets()
		return nil, fmt.Errorf("loading %s: %w", c.App, err)
	}
	h.pool, h.lend = pool, pool.Do
	return h, nil
}

func newHandler(c Config) *Handler {
	return &Handler{config: c, site: gateway.Site{
		Prefix: c.Prefix, Timeout: c.Timeout, MaxBody: c.MaxBody, StreamsBodies: c.StreamBodies, RunsOnce: c.runsOnce(),
		MaxMessage: c.Sockets.MaxMessage, PingInterval: c.Sockets.PingInterval, Origins: slices.Clone(c.Sockets.Origins),
	}}
}

// runsOnce reports whether an interpreter serves only one request.
func (c *Config) runsOnce() bool { return c.Pool.MaxUses == 1 }

// Reload imports the application afresh in new interpreters, and drops no request. If that fails, the old ones go on serving.
// Otherwise their WebSockets are closed with code 1012.
func (h *Handler) Reload(ctx context.Context) error {
	if h.reloading.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	defer h.reloading.Release(1)
	next := newEdition()
	if err := h.pool.Reload(context.WithValue(ctx, reloadKey{}, next)); err != nil {
		next.close()
		return err
	}
	h.edition.Swap(next).close()
	return nil
}

// Shutdown refuses new requests, lets those in hand finish, closes WebSockets, and has each interpreter end as Python does.
// If ctx ends first, it stops them and returns the cause. Call it after [http.Server.Shutdown].
func (h *Handler) Shutdown(ctx context.Context) error {
	defer h.abortSockets()
	h.CloseSockets()
	if err := h.pool.Shutdown(ctx); err != nil {
		return err
	}
	return h.awaitSockets(ctx)
}

// Close stops the requests in hand, cuts off WebSockets and closes the interpreters. Later requests get 503.
func (h *Handler) Close() error {
	defer h.abortSockets()
	h.sockets.abort() // first, so that their tasks are not taken to have failed
	return h.pool.Close()
}

// Stats returns the counts so far.
func (h *Handler) Stats() Stats {
	return Stats{
		Requests: h.requests.Load(), Failed: h.failed.Load(), TimedOut: h.timedOut.Load(),
		Refused: h.refused.Load(), Canceled: h.canceled.Load(), Sockets: h.sockets.count.Load(), Pool: h.pool.Stats(),
	}
}

// ServeHTTP implements [http.Handler]. If a response fails after it has begun, it panics with
// [http.ErrAbortHandler], so that the client cannot take a part for the whole.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.requests.Add(1)
	x, ctx := h.site.Begin(w, r)
	defer x.End()
	err := h.serve(ctx, r, x)
	if report := x.Report(); err != nil || report.Panic != nil {
		h.fail(ctx, r, x, cmp.Or(report.Panic, err))
	} else if report.WasLeft {
		h.canceled.Add(1)
	}
}

func (h *Handler) serve(ctx context.Context, r *http.Request, x *gateway.Exchange) error {
	if !x.IsMounted() {
		return errNotMounted
	}
	isASGI := h.protocol.Load() == ASGI
	if isASGI && x.WantsSocket() {
		return h.serveSocket(ctx, r, x)
	}
	if err := x.OpenBody(ctx, isASGI); err != nil {
		return err
	}
	if isASGI {
		return x.ServeASGI(ctx, func(task *gateway.Task) error { return h.runTask(ctx, r, x, task) })
	}
	late, err := x.Settle(h.withWorker(ctx, x, func(w *worker) (fault, err error) {
		_, err = interp.Invoke[any](ctx, w.serve, "", x)
		return x.Fault(), err
	}))
	if err != nil {
		return err
	}
	if late != nil {
		h.failed.Add(1)
		h.log(ctx, r, slog.LevelError, "request failed after its response", late, x.Report().Traceback)
	}
	return x.Finish(ctx)
}

// runTask waits for a worker, and keeps its place there until the task ends.
func (h *Handler) runTask(ctx context.Context, r *http.Request, x *gateway.Exchange, task *gateway.Task) error {
	return h.withWorker(ctx, x, func(w *worker) (fault, err error) {
		if err = w.loop.Run(ctx, task); err != nil && err != gateway.ErrClientLeft && task.IsUnheard() {
			h.failed.Add(1)
			h.log(ctx, r, slog.LevelError, "request failed after its response", err, task.Traceback())
		}
		return w.loop.Fault(), err
	})
}

var errNotMounted = errors.New("the path is outside the application's prefix")

// fail tells the log what went wrong, and the client no more than a status.
func (h *Handler) fail(ctx context.Context, r *http.Request, x *gateway.Exchange, err error) {
	status, count, level, message := http.StatusInternalServerError, &h.failed, slog.LevelError, "request failed"
	refuse := func(with int) { status, count, level, message = with, &h.refused, slog.LevelDebug, "request refused" }
	report, isLate := x.Report(), errors.Is(ctx.Err(), context.DeadlineExceeded)
	handshake, isBadHandshake := errors.AsType[*gateway.HandshakeError](err)
	switch _, isTooLarge := errors.AsType[*http.MaxBytesError](err); {
	case report.IsAborted:
		count, level, message = &h.canceled, slog.LevelDebug, "request aborted"
	case report.Panic != nil, report.WriteErr == io.ErrShortWrite: // middleware's fault, not the client's
	case err == errNotMounted:
		refuse(http.StatusNotFound)
	case isBadHandshake:
		if refuse(handshake.Status); status == http.StatusForbidden {
			level = slog.LevelWarn // the origin may be one that Sockets.Origins ought to have
		}
	case err == errTooManySockets, err == gateway.ErrGoingAway:
		refuse(http.StatusServiceUnavailable)
	case isTooLarge:
		refuse(http.StatusRequestEntityTooLarge)
	case isLate && report.ReadErr != nil:
		refuse(http.StatusRequestTimeout)
	case isLate && report.HasRun:
		status, count, message = http.StatusGatewayTimeout, &h.timedOut, "request timed out"
	case !isLate && (ctx.Err() != nil || report.WriteErr != nil || errors.Is(err, gateway.ErrClientLeft)):
		status, count, level, message = http.StatusServiceUnavailable, &h.canceled, slog.LevelDebug, "client left"
	case report.ReadErr != nil:
		refuse(http.StatusBadRequest)
	case isLate, errors.Is(err, runtime.ErrOverloaded), err == gateway.ErrSpoolsFull,
		errors.Is(err, interp.ErrClosed) && !errors.Is(err, interp.ErrInternal):
		refuse(http.StatusServiceUnavailable)
	}
	count.Add(1)
	h.log(ctx, r, level, message, err, report.Traceback)
	x.Abandon(status)
}

func (h *Handler) log(ctx context.Context, r *http.Request, level slog.Level, message string, err error, traceback string) {
	attrs := []slog.Attr{slog.String("method", r.Method), slog.String("path", r.URL.Path), slog.Any("error", err)}
	if traceback != "" {
		attrs = append(attrs, slog.String("traceback", traceback))
	}
	h.config.Logger.LogAttrs(ctx, level, message, attrs...)
}
