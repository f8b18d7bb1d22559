package pyhttp

import (
	"cmp"
	"context"
	"crypto/tls"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	goruntime "runtime"
	"strings"
	"sync"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp/internal/gateway"
	"github.com/subpy/subpy/runtime"
)

// copiesPerCPU leaves some copies ready while others are being closed and made.
const copiesPerCPU = 4

//go:embed prepare_template.py
var prepareTemplate string

// settleIsolation checks the fields that bear on Isolate, and fills in those that it decides.
func (c *Config) settleIsolation() error {
	switch {
	case !c.Isolate && len(c.Warm) > 0:
		return errors.New("only an application that is isolated can be warmed")
	case !c.Isolate:
		return nil
	case c.Concurrency > 1 || c.Pool.MaxUses > 1:
		return errors.New("an isolated interpreter serves one request, so its concurrency and its uses cannot be above 1")
	}
	c.Concurrency, c.Pool.MaxUses = cmp.Or(c.Concurrency, 1), cmp.Or(c.Pool.MaxUses, 1)
	c.Pool.Size = cmp.Or(c.Pool.Size, copiesPerCPU*goruntime.GOMAXPROCS(0))
	return nil
}

// preload is the pool's Preload.
func (h *Handler) preload(ctx context.Context, in *interp.Interpreter) error {
	if preload := h.config.Pool.Preload; preload != nil {
		if err := preload(ctx, in); err != nil {
			return err
		}
	}
	if _, err := h.load(ctx, in); err != nil {
		return err
	}
	if h.protocol.Load() == ASGI {
		if _, err := interp.Call[bool](ctx, in, "builtins:bool", gateway.Driver{}); err != nil {
			return err
		}
	}
	if err := h.warm(ctx, in); err != nil {
		return err
	}
	_, err := interp.Call[any](ctx, in, "builtins:exec", prepareTemplate, map[string]any{"__name__": "pyhttp"})
	return err
}

// warm makes the requests of Config.Warm, through a handler of their own that has only this interpreter.
func (h *Handler) warm(ctx context.Context, in *interp.Interpreter) (err error) {
	if len(h.config.Warm) == 0 {
		return nil
	}
	c := h.config
	c.Pool = runtime.PoolConfig{Interpreter: c.Pool.Interpreter}
	warmer := newHandler(c)
	var jobs sync.WaitGroup // an ASGI task may outlast its response
	warmer.lend = func(ctx context.Context, job poolJob) error {
		jobs.Add(1)
		defer jobs.Done()
		return job(ctx, in)
	}
	if err := warmer.setUp(ctx, in); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, warmer.tearDown(ctx, in)) }()
	for _, target := range c.Warm {
		err := warmer.get(ctx, target)
		if jobs.Wait(); err != nil {
			return fmt.Errorf("warming with %s: %w", target, err)
		}
	}
	return nil
}

// get serves a request that no client made, and drops the response.
func (h *Handler) get(ctx context.Context, target string) (err error) {
	if strings.HasPrefix(target, "/") {
		target = "http://localhost" + target
	}
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, target, http.NoBody)
	if err != nil {
		return err
	}
	if r.Host == "" {
		return errors.New("it is neither a path nor a URL")
	}
	if r.RemoteAddr = "127.0.0.1:0"; r.URL.Scheme == "https" {
		r.TLS = new(tls.ConnectionState)
	}
	w := &statusRecorder{header: http.Header{}}
	defer func() {
		if value := recover(); value != nil { // as for any response that fails after it has begun
			err = fmt.Errorf("the response was broken off: %v", value)
		}
	}()
	switch h.ServeHTTP(w, r); {
	case w.status >= http.StatusInternalServerError:
		return fmt.Errorf("the status is %d", w.status)
	case w.status >= http.StatusBadRequest:
		h.config.Logger.WarnContext(ctx, "a warming request was turned down", "url", target, "status", w.status)
	}
	return nil
}

// A statusRecorder keeps only the status of a response.
type statusRecorder struct {
	header http.Header
	status int
}

func (w *statusRecorder) Header() http.Header         { return w.header }
func (w *statusRecorder) WriteHeader(status int)      { w.status = status }
func (w *statusRecorder) Write(p []byte) (int, error) { return len(p), nil }
