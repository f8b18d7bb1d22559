package host

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// AsOwner makes a system call that reads or changes the state of the whole process, if the
// interpreter owns it. The call may take no path or descriptor, since those are not the kernel's.
func (h *Host) AsOwner(call func() error) error {
	if !h.process {
		return syscall.EPERM
	}
	return call()
}

// Limit returns a resource limit. Only the owner of the process learns of more than its own bound on descriptors.
func (h *Host) Limit(resource int) (limit unix.Rlimit, err error) {
	err = unix.Getrlimit(resource, &limit)
	switch {
	case h.process:
	case resource == unix.RLIMIT_NOFILE:
		limit.Cur, limit.Max = uint64(h.files.limit), uint64(h.files.limit)
	default:
		limit.Cur, limit.Max = unix.RLIM_INFINITY, unix.RLIM_INFINITY
	}
	return limit, err
}

// Usage is getrusage(2). An interpreter that does not own the process gets only the times, as its clocks tell those.
func (h *Host) Usage(who int) (usage syscall.Rusage, err error) {
	err = syscall.Getrusage(who, &usage)
	if !h.process {
		usage = syscall.Rusage{Utime: usage.Utime, Stime: usage.Stime}
	}
	return usage, err
}
