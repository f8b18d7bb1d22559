package signals

import "syscall"

// Limit is one more than the highest signal number.
const Limit = 32

const (
	reserved       Set = 0
	systemHarmless Set = 1<<(syscall.SIGIO-1) | 1<<(syscall.SIGINFO-1)
	systemFaults   Set = 1 << (syscall.SIGEMT - 1)
)

// The ways to change a mask.
const (
	Block   = 1
	Unblock = 2
	SetMask = 3
)

const (
	sysAction = syscall.SYS_SIGACTION
	sysMask   = syscall.SYS___PTHREAD_SIGMASK
)

// raise sends a signal to the process, which may always signal itself.
func raise(sig syscall.Signal) { _ = syscall.Kill(syscall.Getpid(), sig) }
