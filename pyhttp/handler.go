// Package pyhttp serves a Python web application, from a pool of interpreters, as an [http.Handler].
// The application speaks WSGI (PEP 3333) or ASGI 3. Of ASGI, WebSocket is not implemented.
//
// With WSGI, an interpreter serves one request at a time. It is stopped when the request's time runs out or its client leaves.
// With ASGI, each interpreter runs an asyncio loop, on which each request is a task.
//
// Middleware that wraps the ResponseWriter should give it an Unwrap method, as [http.ResponseController] asks:
// without one the interpreter is still freed, but ServeHTTP cannot break off a read or a write.
package pyhttp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

const (
	defaultTimeout     = 30 * time.Second
	defaultMaxBody     = 32 << 20
	defaultConcurrency = 256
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

	// Pool describes the interpreters. Its Setup runs before the application is imported.
	// Their sys.stderr is wsgi.errors.
	Pool runtime.PoolConfig

	// Prefix is the path at which the application is mounted, such as "/shop". It is moved from
	// PATH_INFO to SCRIPT_NAME, and a request outside it gets 404. Do not also use [http.StripPrefix].
	Prefix string

	// Timeout bounds a whole request: reading it, waiting for an interpreter, running it and sending
	// the response. Zero means 30 seconds, and a negative value means no limit.
	Timeout time.Duration

	// MaxBody bounds a request's body, in bytes. Zero means 32 MiB, and a negative value means no limit.
	MaxBody int64

	// Logger is told of each request that fails, with its traceback. Nil means [slog.Default].
	Logger *slog.Logger
}

// A Handler serves one application. Any goroutine may use it.
type Handler struct {
	config   Config
	pool     *runtime.Pool
	protocol atomic.Value // a Protocol, settled by the first import

	requests, failed, timedOut, refused, canceled atomic.Int64
}

// Stats counts what a [Handler] has done. A response that the application chose counts only in Requests, whatever its status.
type Stats struct {
	Requests int64 // received
	Failed   int64 // the application raised an exception, or broke the protocol
	TimedOut int64
	Refused  int64 // for overload, shutdown, or a fault in the request
	Canceled int64 // the client left

	Pool runtime.PoolStats
}

// New starts the interpreters and imports the application in each. The context bounds only this call.
// If the import raises an exception, the error wraps an [*interp.Error].
func New(ctx context.Context, rt *runtime.Runtime, c Config) (*Handler, error) {
	module, name, _ := strings.Cut(c.App, ":")
	if module == "" || name == "" {
		return nil, fmt.Errorf("the application %q is not of the form module:name", c.App)
	}
	if c.Prefix = strings.TrimRight(c.Prefix, "/"); c.Prefix != "" && c.Prefix[0] != '/' {
		return nil, fmt.Errorf("the prefix %q does not begin with a slash", c.Prefix)
	}
	if c.Protocol != "" && c.Protocol != WSGI && c.Protocol != ASGI {
		return nil, fmt.Errorf("the protocol %q is neither %s nor %s", c.Protocol, WSGI, ASGI)
	}
	if c.Concurrency = cmp.Or(c.Concurrency, defaultConcurrency); c.Concurrency < 0 {
		return nil, fmt.Errorf("the concurrency cannot be %d", c.Concurrency)
	}
	c.Timeout, c.Logger = cmp.Or(c.Timeout, defaultTimeout), cmp.Or(c.Logger, slog.Default())
	if c.MaxBody = cmp.Or(c.MaxBody, defaultMaxBody); c.MaxBody < 0 {
		c.MaxBody = math.MaxInt64
	}
	h, setup := &Handler{config: c}, c.Pool.Setup
	c.Pool.Setup = func(ctx context.Context, in *interp.Interpreter) error {
		if setup != nil {
			if err := setup(ctx, in); err != nil {
				return err
			}
		}
		return h.prepare(ctx, in, module, name)
	}
	pool, err := rt.NewPool(ctx, c.Pool)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", c.App, err)
	}
	h.pool = pool
	return h, nil
}

// prepare makes an interpreter ready for requests.
func (h *Handler) prepare(ctx context.Context, in *interp.Interpreter, module, name string) error {
	found, err := loadApp(ctx, in, module, name)
	if err != nil {
		return err
	}
	protocol := cmp.Or(h.config.Protocol, found)
	if h.protocol.CompareAndSwap(nil, protocol); h.protocol.Load() != protocol {
		return fmt.Errorf("the application has changed from %s to %s, which needs a restart", h.protocol.Load(), protocol)
	}
	if protocol == ASGI {
		return startWorker(ctx, actorOf(in), &h.config)
	}
	return nil
}

// Reload imports the application afresh in new interpreters, and drops no request. If that fails, the old ones go on serving.
func (h *Handler) Reload(ctx context.Context) error { return h.pool.Reload(ctx) }

// Shutdown refuses new requests, lets those in hand finish, and has each interpreter end as Python does.
// If ctx ends first, it stops them and returns the cause. Call it after [http.Server.Shutdown].
func (h *Handler) Shutdown(ctx context.Context) error { return h.pool.Shutdown(ctx) }

// Close stops the requests in hand and closes the interpreters. Later requests get 503.
func (h *Handler) Close() error { return h.pool.Close() }

// Stats returns the counts so far.
func (h *Handler) Stats() Stats {
	return Stats{
		Requests: h.requests.Load(), Failed: h.failed.Load(), TimedOut: h.timedOut.Load(),
		Refused: h.refused.Load(), Canceled: h.canceled.Load(), Pool: h.pool.Stats(),
	}
}

// ServeHTTP implements [http.Handler]. If a response fails after it has begun, it panics with
// [http.ErrAbortHandler], so that the client cannot take a part for the whole.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.requests.Add(1)
	ctx := r.Context()
	if h.config.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, h.config.Timeout)
		defer cancel()
	}
	x := &exchange{w: w, r: r, prefix: h.config.Prefix, response: response{length: unknownLength}}
	if err := h.serve(ctx, x); err != nil {
		h.fail(ctx, x, err)
	}
}

func (h *Handler) serve(ctx context.Context, x *exchange) error {
	if rest, ok := strings.CutPrefix(x.r.URL.Path, x.prefix); !ok || rest != "" && rest[0] != '/' {
		return errNotMounted
	}
	if err := x.openBody(ctx, h.config.MaxBody); err != nil {
		return err
	}
	if h.protocol.Load() == ASGI {
		return h.serveASGI(ctx, x)
	}
	err := h.pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) error {
		x.hasRun = true
		return actorOf(in).Do(ctx, func(t *object.Thread) error { return runJob(t, x, serveWSGI) })
	})
	x.settle()
	// A framework turns a failed read into a response of its own, which is usually a misleading 500.
	if x.readErr != nil && !x.isCommitted {
		return x.readErr
	}
	if err = cmp.Or(x.failure, err); err != nil && !x.isComplete {
		return err
	}
	if err != nil {
		h.failed.Add(1)
		h.log(ctx, x, slog.LevelError, "closing the response failed", err)
	}
	return x.finish(ctx)
}

var errNotMounted = errors.New("the path is outside the application's prefix")

// fail tells the log what went wrong, and the client no more than a status.
func (h *Handler) fail(ctx context.Context, x *exchange, err error) {
	status, count, level, message := http.StatusInternalServerError, &h.failed, slog.LevelError, "request failed"
	refuse := func(with int) { status, count, level, message = with, &h.refused, slog.LevelDebug, "request refused" }
	isLate := errors.Is(ctx.Err(), context.DeadlineExceeded)
	switch _, isTooLarge := errors.AsType[*http.MaxBytesError](err); {
	case err == errNotMounted:
		refuse(http.StatusNotFound)
	case isTooLarge:
		refuse(http.StatusRequestEntityTooLarge)
	case isLate && x.readErr != nil:
		refuse(http.StatusRequestTimeout)
	case isLate && x.hasRun:
		status, count, message = http.StatusGatewayTimeout, &h.timedOut, "request timed out"
	case x.readErr != nil:
		refuse(http.StatusBadRequest)
	case !isLate && (ctx.Err() != nil || x.writeErr != nil):
		status, count, level, message = http.StatusServiceUnavailable, &h.canceled, slog.LevelDebug, "client left"
	case isLate, errors.Is(err, runtime.ErrOverloaded), errors.Is(err, interp.ErrClosed) && !errors.As(err, new(*actor.PanicError)):
		refuse(http.StatusServiceUnavailable)
	}
	count.Add(1)
	h.log(ctx, x, level, message, err)
	x.abandon(status)
}

func (h *Handler) log(ctx context.Context, x *exchange, level slog.Level, message string, err error) {
	attrs := []slog.Attr{slog.String("method", x.r.Method), slog.String("path", x.r.URL.Path), slog.Any("error", err)}
	if x.traceback != "" {
		attrs = append(attrs, slog.String("traceback", x.traceback))
	}
	h.config.Logger.LogAttrs(ctx, level, message, attrs...)
}
