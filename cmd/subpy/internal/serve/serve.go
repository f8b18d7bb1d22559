// Package serve is the tool "subpy serve". It uses only what any Go program has.
package serve

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"net"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/pyhttp"
	"github.com/subpy/subpy/runtime"
)

// Help describes the tool.
const Help = `usage: subpy serve [option] ... MODULE:APP

Serves the WSGI or ASGI application APP of MODULE, as in "subpy serve shop.web:app". The
module is found as "subpy -m" would find it, and is imported once in each worker. A worker
is an interpreter with all the rights of the process. It serves one WSGI request at a time,
or many ASGI requests and WebSockets on one event loop.

  --addr HOST:PORT  where to listen (default: 127.0.0.1:8000; :8000 is every interface)
  --workers N       how many interpreters serve (default: one for each CPU)
  --protocol NAME   wsgi or asgi (default: asgi if calling APP runs an async def)
  --concurrency N   how many ASGI requests each worker has in hand (default: 256)
  --queue N         how many may wait for a worker; more get 503 (default: 1024)
  --timeout TIME    the limit on a whole request, which then gets 504 (default: 30s)
  --memory SIZE     the limit on each worker's objects, such as 256M (default: 0)
  --max-body SIZE   the limit on a request's body; more gets 413 (default: 32M)
  --stream-bodies   do not wait for the end of a chunked body before calling APP
  --max-uses N      replace a worker after N requests (default: 0)
  --isolate         give each request a fresh copy of the loaded application; a worker
                    then has one request at a time (default workers: four for each CPU)
  --warm PATH       with --isolate, GET this path or URL before copying; may be repeated
  --prefix PATH     mount the application at PATH, which becomes SCRIPT_NAME
  --grace TIME      how long a shutdown waits for requests in hand (default: 30s)

  --ws-origin HOST       let pages of another site open WebSockets, as in app.example.com,
                         '*.example.com', localhost:5173 or '*'; may be repeated
  --ws-max N             how many may be open; more get 503 (default: 4096; 256 if isolated)
  --ws-max-message SIZE  the limit on a message; more closes with code 1009 (default: 1M)
  --ws-ping TIME         how often a client is pinged, and how long it has (default: 20s)

For --timeout, --memory, --max-body, --max-uses and the --ws numbers, 0 means no limit.

SIGHUP reloads the code and drops no request; if the new code fails, the old goes on.
SIGINT or SIGTERM shuts down gracefully, and a second one ends the process at once.
A reload or a shutdown closes WebSockets with code 1012; --timeout does not end them.
Failed requests are logged on stderr, with their tracebacks.
`

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	reloadTimeout = 2 * time.Minute

	// maxFiles is far above the usual limit of a process, which then applies.
	maxFiles = 1 << 20
)

// A Command is what the command line asks for.
type Command struct {
	pyhttp.Config
	address string
	grace   time.Duration
	memory  int64
}

// Define declares the flags, and returns the command that they fill in.
func Define(flags *flag.FlagSet) *Command {
	c := &Command{Config: pyhttp.Config{MaxBody: 32 << 20, Logger: slog.Default()}}
	c.Sockets.MaxMessage = 1 << 20
	flags.StringVar(&c.address, "addr", "127.0.0.1:8000", "")
	flags.IntVar(&c.Pool.Size, "workers", 0, "")
	flags.StringVar((*string)(&c.Protocol), "protocol", "", "")
	flags.IntVar(&c.Concurrency, "concurrency", 0, "")
	flags.IntVar(&c.Pool.MaxWaiting, "queue", 1024, "")
	flags.DurationVar(&c.Timeout, "timeout", 30*time.Second, "")
	flags.Func("memory", "", sizeParser(&c.memory))
	flags.Func("max-body", "", sizeParser(&c.MaxBody))
	flags.BoolVar(&c.StreamBodies, "stream-bodies", false, "")
	flags.IntVar(&c.Pool.MaxUses, "max-uses", 0, "")
	flags.BoolVar(&c.Isolate, "isolate", false, "")
	flags.Func("warm", "", appender(&c.Warm))
	flags.StringVar(&c.Prefix, "prefix", "", "")
	flags.DurationVar(&c.grace, "grace", 30*time.Second, "")
	flags.Func("ws-origin", "", appender(&c.Sockets.Origins))
	flags.Func("ws-max", "", func(text string) error {
		n, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return errors.New("expected a count")
		}
		c.Sockets.Max = cmp.Or(int(n), -1)
		return nil
	})
	flags.Func("ws-max-message", "", sizeParser(&c.Sockets.MaxMessage))
	flags.DurationVar(&c.Sockets.PingInterval, "ws-ping", 20*time.Second, "")
	return c
}

func appender(list *[]string) func(string) error {
	return func(text string) error {
		*list = append(*list, text)
		return nil
	}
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

// Configure checks the flags, and translates their zeros for pyhttp.
func (c *Command) Configure(app string) error {
	if min(c.Pool.Size, c.Pool.MaxWaiting, c.Pool.MaxUses, c.Concurrency) < 0 || min(c.Timeout, c.grace, c.Sockets.PingInterval) < 0 {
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
	c.Sockets.MaxMessage, c.Sockets.PingInterval = cmp.Or(c.Sockets.MaxMessage, -1), cmp.Or(c.Sockets.PingInterval, -1)
	c.App, c.Pool.Name = app, app
	return nil
}

// Run serves until a signal ends it. The executable is the absolute path that the command was run by.
func (c *Command) Run(ctx context.Context, library fs.FS, executable string) error {
	c.Pool.Interpreter = c.worker(executable)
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

// worker describes an interpreter that has all that a script has, but the ownership of the process.
func (c *Command) worker(executable string) interp.Config {
	dir, _ := os.Getwd() // with none, nothing is added to the path
	return interp.Config{
		Stdout: os.Stdout, Stderr: os.Stderr,
		HostFiles: true, Network: interp.Network{Direct: true}, Subprocesses: true,
		Env:     slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.IndexByte(entry, '=') < 1 }),
		Limits:  interp.Limits{Memory: cmp.Or(c.memory, -1), OpenFiles: maxFiles},
		Options: interp.Options{Args: []string{c.App}, Executable: executable, ScriptDir: dir, Site: true, UseEnv: true},
	}
}

func printTraceback(err error) {
	if exc, ok := errors.AsType[*interp.Error](err); ok && len(exc.Frames) > 0 {
		fmt.Fprint(os.Stderr, exc.Traceback())
	}
}

func (c *Command) serve(ctx context.Context, listener net.Listener, handler *pyhttp.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout}
	if c.Timeout > 0 { // for what net/http reads and writes after the handler has returned
		server.ReadTimeout, server.WriteTimeout = c.Timeout+2*headerTimeout, c.Timeout+2*headerTimeout
	}
	server.RegisterOnShutdown(handler.CloseSockets)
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

func (c *Command) shutDown(ctx context.Context, server *http.Server, handler *pyhttp.Handler) error {
	c.Logger.Info("shutting down")
	ctx, cancel := context.WithTimeout(ctx, c.grace)
	defer cancel()
	if errors.Join(server.Shutdown(ctx), handler.Shutdown(ctx)) != nil {
		return fmt.Errorf("stopped the requests and threads that were still running after %v", c.grace)
	}
	return nil
}
