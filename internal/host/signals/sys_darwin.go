package signals

import (
	"syscall"
	"unsafe"
)

// Limit is one more than the highest signal number.
const Limit = 32

// restoreDefaultAction takes a signal away from Go's runtime, which package signal cannot do.
func restoreDefaultAction(sig syscall.Signal) {
	var action [4]uint64 // a zero struct sigaction is SIG_DFL
	_, _, _ = syscall.RawSyscall(syscall.SYS_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&action)), 0)
}
