package signals

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Limit is one more than the highest signal number.
const Limit = 65

// restoreDefaultAction takes a signal away from Go's runtime, which package signal cannot do.
func restoreDefaultAction(sig syscall.Signal) {
	var action [4]uint64 // a zero struct sigaction is SIG_DFL
	const maskSize = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
}
