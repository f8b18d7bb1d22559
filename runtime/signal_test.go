package runtime_test

import (
	"os/signal"
	"syscall"
	"testing"

	"github.com/subpy/subpy/interp"
)

func TestSignalsOfAnInterpreterAreItsOwn(t *testing.T) {
	rt := newRuntime(t)
	in, neighbour := newInterpreter(t, rt, interp.Config{}), newInterpreter(t, rt, interp.Config{})
	mustExec(t, in, `
import asyncio, os, signal
caught = []
assert signal.signal(signal.SIGTERM, lambda number, frame: caught.append(number)) == signal.SIG_DFL
signal.raise_signal(signal.SIGTERM)
os.kill(os.getpid(), signal.SIGTERM)
assert caught == [signal.SIGTERM] * 2
signal.signal(signal.SIGHUP, signal.SIG_IGN)

async def main():
    arrived = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, arrived.set)
    signal.raise_signal(signal.SIGUSR1)
    await arrived.wait()
asyncio.run(main())

for fatal in signal.SIGQUIT, signal.SIGTSTP:
    signal.pthread_sigmask(signal.SIG_BLOCK, [fatal])
    os.kill(os.getpid(), fatal)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [fatal])
`)
	mustRaise(t, in, "signal.raise_signal(signal.SIGSTOP)", "PermissionError")
	mustRaise(t, neighbour, "import signal; signal.raise_signal(signal.SIGTERM)", "PermissionError")
	if signal.Ignored(syscall.SIGHUP) != ignoredHangUp {
		t.Error("the interpreter changed what the process does with SIGHUP")
	}
}

var ignoredHangUp = signal.Ignored(syscall.SIGHUP)
