package signals

import (
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// Limit is one more than the highest signal number.
const Limit = 65

const (
	reserved       Set = 1<<(32-1) | 1<<(33-1) // for the threads of the C library, or of Go
	systemHarmless Set = 0
	systemFaults   Set = 1 << (unix.SIGSTKFLT - 1)
)

// The ways to change a mask.
const (
	Block   = unix.SIG_BLOCK
	Unblock = unix.SIG_UNBLOCK
	SetMask = unix.SIG_SETMASK
)

const (
	sysAction = unix.SYS_RT_SIGACTION
	sysMask   = unix.SYS_RT_SIGPROCMASK
)

// raise sends a signal to the calling OS thread, so that it has acted before the caller goes on.
func raise(sig syscall.Signal) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Tgkill(unix.Getpid(), unix.Gettid(), sig) // a process may always signal itself
}
