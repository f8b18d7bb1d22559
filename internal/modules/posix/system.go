package posix

import (
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/clocks"
)

//py:function _create_environ()
func createEnviron(t *object.Thread) (*object.Dict, error) {
	environ := t.NewDict()
	defer t.Release(t.Hold(environ.Value()))
	return environ, fillEnviron(t, environ)
}

func fillEnviron(t *object.Thread, environ *object.Dict) error {
	entries := t.Interp.Host.Env.All()
	environ.Expect(t, len(entries))
	for _, entry := range entries {
		if name, value, ok := strings.Cut(entry, "="); ok {
			if _, err := environ.SetDefault(t, t.NewBytes(name).Value(), t.NewBytes(value).Value()); err != nil {
				return err
			}
		}
	}
	return nil
}

//py:function putenv(name, value, /)
func putenv(t *object.Thread, name, value osString) error {
	if strings.Contains(string(name), "=") {
		return t.ValueErrorf("illegal environment variable name")
	}
	if err := t.Audit("os.putenv", name.value(t), value.value(t)); err != nil {
		return err
	}
	return t.OSErrorOr(t.Interp.Host.Env.Set(string(name), string(value)))
}

//py:function unsetenv(name, /)
func unsetenv(t *object.Thread, name osString) error {
	if err := t.Audit("os.unsetenv", name.value(t)); err != nil {
		return err
	}
	return t.OSErrorOr(t.Interp.Host.Env.Unset(string(name)))
}

//py:function strerror(code, /)
func strerror(t *object.Thread, code int32) (object.Value, error) {
	return t.GetAttr(t.Exception(t.OSError(syscall.Errno(code))).Value(), names.strerror)
}

//py:function urandom(size, /)
func urandom(t *object.Thread, size int) ([]byte, error) {
	const chunk = 1 << 20
	if size < 0 {
		return nil, t.ValueErrorf("negative argument not allowed")
	}
	return readBytes(t, size, func(buffer []byte) (n int, err error) {
		for ; n < size && err == nil; n = min(n+chunk, size) {
			if err = t.Interp.Host.Machine.Random(buffer[n:min(n+chunk, size)]); err == nil {
				err = t.Poll()
			}
		}
		return n, err
	})
}

//py:function cpu_count()
func cpuCount(t *object.Thread) int {
	text, _ := t.Interp.Options.XOption("cpu_count")
	if count, err := strconv.Atoi(text); err == nil && count > 0 {
		return count
	}
	return runtime.NumCPU()
}

var unameResultType = object.NewStructSequence("posix.uname_result", []string{"sysname", "nodename", "release", "version", "machine"}, 5)

//py:function uname()
func uname(t *object.Thread) (object.Value, error) {
	system, node, release, version, machine, err := t.Interp.Host.Machine.Uname()
	return t.NewStructSequence(unameResultType,
		t.FSDecode(system), t.FSDecode(node), t.FSDecode(release), t.FSDecode(version), t.FSDecode(machine)), t.OSErrorOr(err)
}

var timesResultType = object.NewStructSequence("posix.times_result", []string{"user", "system", "children_user", "children_system", "elapsed"}, 5)

//py:function times()
func times(t *object.Thread) (object.Value, error) {
	var own, children unix.Rusage
	err := unix.Getrusage(unix.RUSAGE_SELF, &own)
	if err == nil {
		err = unix.Getrusage(unix.RUSAGE_CHILDREN, &children)
	}
	inSeconds := func(tv unix.Timeval) object.Value { return object.Float(float64(tv.Nano()) / 1e9) }
	return t.NewStructSequence(timesResultType,
		inSeconds(own.Utime), inSeconds(own.Stime), inSeconds(children.Utime), inSeconds(children.Stime),
		object.Float(clocks.Monotonic(t.Sched).Seconds())), t.OSErrorOr(err)
}

//py:function getpid()
func getpid(t *object.Thread) int { return t.Interp.Host.Process.PID() }

//py:function getppid()
func getppid(t *object.Thread) int { return t.Interp.Host.Process.Identity().ParentPID }

//py:function getuid()
func getuid(t *object.Thread) int { return t.Interp.Host.Process.Identity().UID }

//py:function geteuid()
func geteuid(t *object.Thread) int { return t.Interp.Host.Process.Identity().EUID }

//py:function getgid()
func getgid(t *object.Thread) int { return t.Interp.Host.Process.Identity().GID }

//py:function getegid()
func getegid(t *object.Thread) int { return t.Interp.Host.Process.Identity().EGID }
