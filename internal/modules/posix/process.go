package posix

import (
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/modules/faulthandler"
	"github.com/subpy/subpy/internal/modules/signal"
)

// endInterpreter is what ending the process comes to for an interpreter that does not own it.
func endInterpreter(t *object.Thread, cause error) error {
	t.Turn.Abort(cause)
	return t.Sched.Err()
}

//py:function _exit(status)
func exit(t *object.Thread, status int32) error {
	collector.BeforeLeaving(t)
	if t.Interp.Host.Process.Owned() {
		syscall.Exit(int(status))
	}
	return endInterpreter(t, fmt.Errorf("os._exit(%d) was called", status))
}

//py:function abort()
func abort(t *object.Thread) error {
	collector.BeforeLeaving(t)
	faulthandler.ReportAbort(t)
	if receiver := t.Interp.Host.Signals; receiver.OwnsProcess() {
		receiver.Die(syscall.SIGABRT)
	}
	return endInterpreter(t, errors.New("os.abort was called"))
}

//py:function kill(pid, signal, /)
func kill(t *object.Thread, pid, signal int32) error {
	if err := t.Audit("os.kill", object.Int(pid), object.Int(signal)); err != nil {
		return err
	}
	return sendSignal(t, pid, signal)
}

func sendSignal(t *object.Thread, pid, sig int32) error {
	collector.BeforeObserving(t)
	if err := t.Interp.Host.Process.Kill(int(pid), syscall.Signal(sig)); err != nil {
		return t.OSErrorOr(err)
	}
	signal.Settle(t)
	return t.Poll()
}

//py:function killpg(pgid, signal, /)
func killpg(t *object.Thread, group, signal int32) error {
	if err := t.Audit("os.killpg", object.Int(group), object.Int(signal)); err != nil {
		return err
	}
	if group < 0 || group == 1 { // which, negated, would name one process or every one
		return t.OSError(syscall.EINVAL)
	}
	return sendSignal(t, -group, signal)
}

//py:function execv(path, argv, /)
func execv(t *object.Thread, program, argv object.Value) error {
	return replaceProcess(t, "execv", program, argv, object.None, t.Interp.Host.Env.All())
}

//py:function execve(path, argv, env)
func execve(t *object.Thread, program, argv, env object.Value) error {
	entries, err := environmentOf(t, env)
	if err != nil {
		return err
	}
	return replaceProcess(t, "execve", program, argv, env, entries)
}

func replaceProcess(t *object.Thread, function string, program, argv, givenEnv object.Value, env []string) error {
	if !crossinterp.AllowsExec(t) {
		return t.Errorf(object.RuntimeError, "exec not supported for isolated subinterpreters")
	}
	args, err := argumentsOf(t, function, argv)
	if err != nil {
		return err
	}
	file, err := byName(function).convert(t, program, filesys.CWD)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(file.given))
	if err := t.Audit("os.exec", file.given, argv, givenEnv); err != nil {
		return err
	}
	collector.BeforeLeaving(t)
	return t.OSErrorOr(t.Interp.Host.Process.Exec(t.Sched, file.Name, args, env, signal.Mask(t)), file.given)
}

func argumentsOf(t *object.Thread, function string, argv object.Value) ([]string, error) {
	if !argv.IsA(object.ListType) && !argv.IsA(object.TupleType) {
		return nil, t.TypeErrorf("%s() arg 2 must be a tuple or list", function)
	}
	var args []string
	for item, err := range t.Items(argv) {
		if err != nil {
			return nil, err
		}
		arg, err := t.FSEncode(item)
		if err != nil {
			return nil, err
		}
		t.Charge(object.ValueSize + len(arg))
		args = append(args, arg)
	}
	switch {
	case len(args) == 0:
		return nil, t.ValueErrorf("%s() arg 2 must not be empty", function)
	case args[0] == "":
		return nil, t.ValueErrorf("%s() arg 2 first element cannot be empty", function)
	}
	return args, nil
}

func environmentOf(t *object.Thread, mapping object.Value) ([]string, error) {
	env := t.NewDict()
	defer t.Release(t.Hold(env.Value()))
	if err := env.Merge(t, mapping); err != nil {
		return nil, err
	}
	entries := make([]string, 0, env.Len())
	for key, item := range env.All() {
		name, err := t.FSEncode(key)
		if err != nil {
			return nil, err
		}
		value, err := t.FSEncode(item)
		if err != nil {
			return nil, err
		}
		if name == "" || strings.Contains(name[1:], "=") {
			return nil, t.ValueErrorf("illegal environment variable name")
		}
		entries = append(entries, name+"="+value)
	}
	return entries, nil
}

//py:function waitpid(pid, options, /)
func waitpid(t *object.Thread, pid, options int32) (object.Value, error) {
	child, err := t.Interp.Host.Process.Wait(t.Sched, int(pid), int(options))
	return t.Pack(object.Int(child.PID), object.Int(child.Status)), t.OSErrorOr(err)
}

//py:function wait()
func wait(t *object.Thread) (object.Value, error) { return waitpid(t, -1, 0) }

//py:function waitstatus_to_exitcode(status)
func exitCode(t *object.Thread, status int32) (int, error) {
	switch s := syscall.WaitStatus(status); {
	case s.Exited():
		return s.ExitStatus(), nil
	case s.Signaled():
		return -int(s.Signal()), nil
	case s.Stopped():
		return 0, t.ValueErrorf("process stopped by delivery of signal %d", int(s.StopSignal()))
	}
	return 0, t.ValueErrorf("unknown wait status: %d", status)
}

//py:function WIFEXITED(status)
func hasExited(status int32) bool { return syscall.WaitStatus(status).Exited() }

//py:function WIFSIGNALED(status)
func wasSignaled(status int32) bool { return syscall.WaitStatus(status).Signaled() }

//py:function WIFSTOPPED(status)
func isStopped(status int32) bool { return syscall.WaitStatus(status).Stopped() }

//py:function WIFCONTINUED(status)
func wasContinued(status int32) bool { return syscall.WaitStatus(status).Continued() }

//py:function WCOREDUMP(status, /)
func dumpedCore(status int32) bool { return syscall.WaitStatus(status).CoreDump() }

//py:function WEXITSTATUS(status)
//py:function WSTOPSIG(status)
func statusByte(status int32) int32 { return status >> 8 & 0xFF }

//py:function WTERMSIG(status)
func terminatingSignal(status int32) int32 { return status & 0x7F }
