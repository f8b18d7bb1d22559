package runtime_test

import (
	"context"
	"errors"
	"net"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

type callerKey struct{}

func asCaller(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, callerKey{}, name)
}

func callerName(ctx context.Context) string {
	name, _ := ctx.Value(callerKey{}).(string)
	return name
}

// startWithHost returns an interpreter that has run source, in which the module host has some members.
func startWithHost(t *testing.T, members map[string]any, source string) *interp.Interpreter {
	t.Helper()
	module, err := interp.NewModule("host", members)
	if err != nil {
		t.Fatal(err)
	}
	in := newInterpreter(t, newRuntime(t), interp.Config{Modules: []*interp.Module{module}})
	if err := in.Exec(t.Context(), "import asyncio, contextlib, contextvars, host, queue, threading\n"+source); err != nil {
		t.Fatal(err)
	}
	return in
}

func TestWorkHasTheContextOfTheCallThatStartedIt(t *testing.T) {
	for name, source := range map[string]string{
		"thread of a thread": `
def in_thread(f):
    seen = []
    thread = threading.Thread(target=lambda: seen.append(f()))
    thread.start(); thread.join()
    return seen[0]
def ask(): return in_thread(lambda: in_thread(host.user))`,
		"lasting executor": `
from concurrent.futures import ThreadPoolExecutor
executor = ThreadPoolExecutor(1)
def ask(): return executor.submit(host.user).result()`,
		"worker that is sent a context": `
jobs, answers = queue.Queue(), queue.Queue()
def work():
    while True: answers.put(jobs.get().run(host.user))
threading.Thread(target=work, daemon=True).start()
def ask():
    jobs.put(contextvars.copy_context())
    return answers.get()`,
		"lasting thread pool": `
from multiprocessing.pool import ThreadPool
pool = ThreadPool(2)
def ask(): return pool.map(lambda _: host.user(), range(4))[3]`,
		"to_thread": `
async def ask(): return await asyncio.to_thread(host.user)`,
		"timer": `
async def ask():
    loop = asyncio.get_running_loop()
    answer = loop.create_future()
    loop.call_later(0, lambda: answer.set_result(host.user()))
    return await answer`,
		"task in an empty context": `
async def user(): return host.user()
async def ask(): return await asyncio.create_task(user(), context=contextvars.Context())`,
		"lasting runner": `
runner = asyncio.Runner()
async def user(): return host.user()
def ask(): return runner.run(user())`,
		"after a loop": `
def ask():
    asyncio.run(asyncio.sleep(0))
    return host.user()`,
		"stored context": `
stored = contextvars.copy_context()
def ask(): return stored.run(host.user)`,
		"item that another call queued": `
connections = queue.SimpleQueue(); connections.put(1)
def ask():
    connections.put(connections.get())
    return host.user()`,
		"child interpreter": `
from concurrent.futures import InterpreterPoolExecutor
executor = InterpreterPoolExecutor(1)
def ask(): return executor.submit(eval, "__import__('host').user()").result()`,
	} {
		t.Run(name, func(t *testing.T) {
			in := startWithHost(t, map[string]any{"user": callerName}, source)
			for _, user := range []string{"ada", "bob"} {
				if got, err := interp.Call[string](asCaller(t.Context(), user), in, "ask"); got != user {
					t.Errorf("the work of %s ran as %q, %v", user, got, err)
				}
			}
		})
	}
}

func TestWorkThatOutlivesItsCallRunsAsNobody(t *testing.T) {
	for name, leave := range map[string]string{
		"task":                         `global task; task = asyncio.create_task(wait_and_report())`,
		"callback":                     `go.add_done_callback(lambda _: report())`,
		"callback in an empty context": `go.add_done_callback(lambda _: report(), context=contextvars.Context())`,
		"thread":                       `threading.Thread(target=lambda: (gate.wait(), loop.call_soon_threadsafe(seen.set_result, host.user()))).start()`,
	} {
		t.Run(name, func(t *testing.T) {
			in := startWithHost(t, map[string]any{"user": callerName}, `
gate = threading.Event()
def report(): seen.set_result(host.user())
async def wait_and_report():
    await go
    report()
async def first():
    global go, seen, loop
    loop = asyncio.get_running_loop()
    go, seen = loop.create_future(), loop.create_future()
    `+leave+`
async def second():
    go.set_result(None); gate.set()
    return await seen`)
			if _, err := interp.Call[any](asCaller(t.Context(), "ada"), in, "first"); err != nil {
				t.Fatal(err)
			}
			if got, err := interp.Call[string](asCaller(t.Context(), "bob"), in, "second"); got != "" || err != nil {
				t.Errorf("what ada left ran as %q, %v", got, err)
			}
		})
	}
}

func TestGoFunctionInThreadEndsWithItsCallOnlyIfThatIsStopped(t *testing.T) {
	began := make(chan context.Context)
	finish := make(chan struct{})
	defer close(finish)
	wait := func(ctx context.Context) {
		began <- ctx
		<-finish
	}
	in := startWithHost(t, map[string]any{"wait": wait}, "gate = threading.Lock(); gate.acquire()")
	start := func(ctx context.Context) (context.Context, chan error) {
		done := make(chan error)
		go func() { done <- in.Exec(ctx, "threading.Thread(target=host.wait).start(); gate.acquire()") }()
		return <-began, done
	}

	deadline := time.Now().Add(time.Hour)
	ctx, cancel := context.WithDeadline(t.Context(), deadline)
	seen, done := start(ctx)
	if got, _ := seen.Deadline(); !got.Equal(deadline) {
		t.Errorf("the function's deadline is %v; want %v", got, deadline)
	}
	if _, err := interp.CallPending[any](t.Context(), in, "gate.release"); err != nil || <-done != nil {
		t.Fatal("the call failed", err)
	}
	cancel()
	outliving := seen

	reason := errors.New("the client left")
	ctx, stop := context.WithCancelCause(t.Context())
	seen, done = start(ctx)
	stop(reason)
	<-done
	if <-seen.Done(); context.Cause(seen) != reason {
		t.Errorf("the function's context ended with %v; want %v", context.Cause(seen), reason)
	}
	if err := outliving.Err(); err != nil {
		t.Errorf("cancelling a call that had ended reached its thread: %v", err)
	}
}

func TestDialGetsTheContextOfTheCallInAnyThread(t *testing.T) {
	refusals := map[string]error{"ada": errors.New("ada may not dial"), "": errors.New("nobody may not dial")}
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) { return nil, refusals[callerName(ctx)] }
	in := newInterpreter(t, newRuntime(t), interp.Config{Network: interp.Network{Dial: dial}})
	err := in.Exec(asCaller(t.Context(), "ada"), `
import socket, concurrent.futures
concurrent.futures.ThreadPoolExecutor().submit(socket.create_connection, ("localhost", 80)).result()`)
	if !errors.Is(err, refusals["ada"]) {
		t.Errorf("got %v; want a refusal of ada", err)
	}
}
