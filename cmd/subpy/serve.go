package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
)

const serveHelp = `usage: subpy serve [option] ... MODULE:APP

Serves the WSGI or ASGI application APP of MODULE, as in "subpy serve shop.web:app". The
module is found as "subpy -m" would find it, and is imported once in each worker. A worker
is an interpreter with all the rights of the process. It serves one WSGI request at a time,
or many ASGI requests on one event loop. WebSocket is not implemented.

  --addr HOST:PORT  where to listen (default: 127.0.0.1:8000; :8000 is every interface)
  --workers N       how many interpreters serve (default: one for each CPU)
  --protocol NAME   wsgi or asgi (default: asgi if calling APP runs an async def)
  --concurrency N   how many ASGI requests each worker has in hand (default: 256)
  --queue N         how many may wait for a worker; more get 503 (default: 1024)
  --timeout TIME    the limit on a whole request, which then gets 504 (default: 30s)
  --memory SIZE     the limit on each worker's objects, such as 256M (default: 0)
  --max-body SIZE   the limit on a request's body; more gets 413 (default: 32M)
  --max-uses N      replace a worker after N requests (default: 0)
  --prefix PATH     mount the application at PATH, which becomes SCRIPT_NAME
  --grace TIME      how long a shutdown waits for requests in hand (default: 30s)

For --timeout, --memory, --max-body and --max-uses, 0 means no limit.

SIGHUP reloads the code and drops no request; if the new code fails, the old goes on.
SIGINT or SIGTERM shuts down gracefully, and a second one ends the process at once.
Failed requests are logged on stderr, with their tracebacks.
`

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	reloadTimeout = 2 * time.Minute
)

type serveCommand struct {
	pyhttp.Config
	address string
	grace   time.Duration
}

func defineServe(flags *flag.FlagSet) func([]string) error {
	c := &serveCommand{Config: pyhttp.Config{MaxBody: 32 << 20, Logger: slog.Default()}}
	flags.StringVar(&c.address, "addr", "127.0.0.1:8000", "")
	flags.IntVar(&c.Pool.Size, "workers", 0, "")
	flags.StringVar((*string)(&c.Protocol), "protocol", "", "")
	flags.IntVar(&c.Concurrency, "concurrency", 0, "")
	flags.IntVar(&c.Pool.MaxWaiting, "queue", 1024, "")
	flags.DurationVar(&c.Timeout, "timeout", 30*time.Second, "")
	flags.Func("memory", "", sizeParser(&c.Pool.Interpreter.Limits.Memory))
	flags.Func("max-body", "", sizeParser(&c.MaxBody))
	flags.IntVar(&c.Pool.MaxUses, "max-uses", 0, "")
	flags.StringVar(&c.Prefix, "prefix", "", "")
	flags.DurationVar(&c.grace, "grace", 30*time.Second, "")
	return c.run
}

// sizeParser reads a number of bytes, with an optional K, M or G.
func sizeParser(into *int64) func(string) error {
	return func(text string) error {
		text, shift := strings.ToUpper(text), 0
		for i, unit := range []string{"K", "M", "G"} {
			if digits, ok := strings.CutSuffix(text, unit); ok {
				text, shift = digits, 10*(i+1)
				break
			}
		}
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil || n < 0 || n > math.MaxInt64>>shift {
			return errors.New("expected a size such as 4096, 64K, 256M or 2G")
		}
		*into = n << shift
		return nil
	}
}

// configure checks the command line, and translates its zeros for pyhttp.
func (c *serveCommand) configure(args []string) error {
	if len(args) == 1 {
		c.App = args[0]
	}
	if module, name, _ := strings.Cut(c.App, ":"); !isModuleName(module) || name == "" {
		return errors.New("expected one MODULE:APP, such as shop.web:app")
	}
	if min(c.Pool.Size, c.Pool.MaxWaiting, c.Pool.MaxUses, c.Concurrency) < 0 || min(c.Timeout, c.grace) < 0 {
		return errors.New("a count or a time cannot be negative")
	}
	if c.Pool.MaxWaiting == 0 {
		c.Pool.MaxWaiting = -1
	}
	if c.Timeout == 0 {
		c.Timeout = -1
	}
	if c.MaxBody == 0 {
		c.MaxBody = -1
	}
	c.Pool.Name = c.App
	return nil
}

func (c *serveCommand) run(args []string) error {
	if err := c.configure(args); err != nil {
		return usageError{err}
	}
	inv, err := parseInvocation(os.Args[:1])
	if err != nil {
		return err
	}
	library, err := inv.library()
	if err = errors.Join(err, inv.readEnvironment()); err != nil {
		return err
	}
	inv.config.Options.Argv, c.Pool.Setup = []string{c.App}, inv.prepareWorker
	ctx := actor.WithOverride(context.Background(), inv.configureWorker)

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.address)
	if err != nil {
		return fmt.Errorf("%w (choose another address with --addr HOST:PORT)", err)
	}
	defer listener.Close()
	rt, err := runtime.New(runtime.Config{Stdlib: library, Logger: c.Logger})
	if err != nil {
		return err
	}
	defer rt.Close()
	handler, err := pyhttp.New(ctx, rt, c.Config)
	if err != nil {
		printTraceback(err)
		return err
	}
	return c.serve(ctx, listener, handler)
}

// configureWorker gives a worker all that a script has, but the ownership of the process.
func (inv *invocation) configureWorker(c *actor.Config) {
	c.Host, c.Options = inv.config.Host, inv.config.Options
	c.Host.Process, c.Host.Stdout, c.Host.Stderr = false, os.Stdout, os.Stderr
}

func (inv *invocation) prepareWorker(ctx context.Context, in *interp.Interpreter) error {
	return actor.Of((*actor.Handle)(in)).Do(ctx, func(t *object.Thread) error {
		p := &program{invocation: inv, t: t}
		if err := p.prepare(); err != nil {
			return errors.New(err.Error()) // no Python object may leave
		}
		if dir, err := os.Getwd(); err == nil {
			p.leadPath(dir)
		}
		return nil
	})
}

func printTraceback(err error) {
	if exc, ok := errors.AsType[*interp.Error](err); ok && len(exc.Frames) > 0 {
		fmt.Fprint(os.Stderr, exc.Traceback())
	}
}

func (c *serveCommand) serve(ctx context.Context, listener net.Listener, handler *pyhttp.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout}
	if c.Timeout > 0 { // for what net/http reads and writes after the handler has returned
		server.ReadTimeout, server.WriteTimeout = c.Timeout+2*headerTimeout, c.Timeout+2*headerTimeout
	}
	running, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	c.Logger.Info("serving", "app", c.App, "url", "http://"+listener.Addr().String())
	for {
		select {
		case err := <-failed:
			return err
		case <-hangups:
			reloading, cancel := context.WithTimeout(running, reloadTimeout)
			printTraceback(handler.Reload(reloading)) // the pool logs the outcome
			cancel()
		case <-running.Done():
			stop() // so that a second signal ends the process
			return c.shutDown(ctx, server, handler)
		}
	}
}

func (c *serveCommand) shutDown(ctx context.Context, server *http.Server, handler *pyhttp.Handler) error {
	c.Logger.Info("shutting down")
	ctx, cancel := context.WithTimeout(ctx, c.grace)
	defer cancel()
	if errors.Join(server.Shutdown(ctx), handler.Shutdown(ctx)) != nil {
		return fmt.Errorf("stopped the requests and threads that were still running after %v", c.grace)
	}
	return nil
}
