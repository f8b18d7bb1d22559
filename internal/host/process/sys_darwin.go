package process

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/oscall"
)

const sysDup = syscall.SYS_DUP2

func forkCall() oscall.Raw { return oscall.NewRaw(syscall.SYS_FORK) }

// isChild reads the results of fork. The first is a process id in both processes.
//
//go:nosplit
//go:norace
func isChild(_, second uintptr) bool { return second == 1 }

// processUmask would read the umask, but here only changing it does.
func processUmask() (mask int, isKnown bool) { return 0, false }

// parents maps each process to its parent.
func parents() map[int]int {
	found := map[int]int{}
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // without it there is no way to find them
	for i := range all {
		found[int(all[i].Proc.P_pid)] = int(all[i].Eproc.Ppid)
	}
	return found
}
