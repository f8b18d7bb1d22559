package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// Limit returns a resource limit. Only the owner of the process learns of more than its own bound on descriptors.
func (v *View) Limit(resource int) (limit unix.Rlimit, err error) {
	err = unix.Getrlimit(resource, &limit)
	switch {
	case v.Owned():
	case resource == unix.RLIMIT_NOFILE:
		limit.Cur, limit.Max = uint64(v.fds.MaxFiles()), uint64(v.fds.MaxFiles())
	default:
		limit.Cur, limit.Max = unix.RLIM_INFINITY, unix.RLIM_INFINITY
	}
	return limit, err
}

// Usage is getrusage(2). An interpreter that does not own the process gets only the times, as its clocks tell those.
func (v *View) Usage(who int) (usage syscall.Rusage, err error) {
	err = syscall.Getrusage(who, &usage)
	if !v.Owned() {
		usage = syscall.Rusage{Utime: usage.Utime, Stime: usage.Stime}
	}
	return usage, err
}
