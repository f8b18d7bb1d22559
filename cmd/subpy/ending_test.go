package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// interrupt runs a statement, sends it SIGINT, and returns how the program ended and its stderr.
func interrupt(t *testing.T, statement string) (syscall.WaitStatus, string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	// The handler is set here because a test that runs in the background inherits SIGINT ignored.
	cmd := exec.CommandContext(ctx, command, "-I", "-c", `
import itertools, os, queue, re, signal, sys, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
lock = threading.Lock()
lock.acquire()
print(flush=True)
`+statement)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	_, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil && err != io.EOF {
		t.Error(err)
	}
	time.Sleep(50 * time.Millisecond) // makes it likely that the statement has begun; the outcome is the same if not
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Error(err)
	}
	if err := cmd.Wait(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return cmd.ProcessState.Sys().(syscall.WaitStatus), stderr.String()
}

func TestCtrlCRaisesKeyboardInterruptAndEndsTheProcessBySIGINT(t *testing.T) {
	for name, statement := range map[string]string{
		"loop":        "while True: pass",
		"sleep":       "time.sleep(1000)",
		"lock":        "lock.acquire()",
		"queue":       "queue.SimpleQueue().get()",
		"join":        "t = threading.Thread(target=lock.acquire, daemon=True); t.start(); t.join()",
		"read":        "os.read(0, 1)",
		"input":       "input()",
		"native loop": "sum(itertools.repeat(0))",
		"regex":       "re.match(r'(a*)*\\1b', 'a' * 99)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if status, stderr := interrupt(t, statement); status.Signal() != syscall.SIGINT || !strings.HasSuffix(stderr, "\nKeyboardInterrupt\n") {
				t.Errorf("wait status %#x, stderr:\n%s", status, stderr)
			}
		})
	}
}

func TestDaemonThreadsHaltBeforeFinalizersRun(t *testing.T) {
	subpy("-c", `
import threading, time
count = 0
def spin():
    global count
    while True:
        count += 1
thread = threading.Thread(target=spin, daemon=True)
thread.start()
class Last:
    def __del__(self):
        time.sleep(0.01)
        before = count
        time.sleep(0.01)
        try:
            thread.join()
        except PythonFinalizationError:
            print(count - before)
last = Last()`).check(t, outcome{stdout: "0\n"})
}

func TestDaemonThreadThatIsReadingDoesNotDelayTheEnd(t *testing.T) {
	subpy("-c", `
import os, threading, time
threading.Thread(target=open(os.pipe()[0]).read, daemon=True).start()
time.sleep(0.01)`).check(t, outcome{})
}

func TestOnlyTheOptionMakesTheInterpreterInteractive(t *testing.T) {
	const program = "import sys; print(sys.flags.inspect, sys.flags.interactive)"
	call{args: []string{"-c", program}, env: []string{"PYTHONINSPECT=1"}}.check(t, outcome{stdout: "1 0\n"})
	subpy("-i", "-c", program).check(t, outcome{stdout: "1 1\n"})
}
