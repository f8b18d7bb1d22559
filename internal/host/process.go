package host

import (
	"os"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// adoptProcess takes over the process's umask, signals and inherited descriptors.
func (h *Host) adoptProcess() {
	mask := syscall.Umask(defaultUmask)
	h.Umask(uint32(mask))
	h.signals = &Signals{host: h, wakeupFD: -1}
	for _, fd := range inheritedDescriptors() {
		f := &osFile{fd: fd, unconfined: true, mutable: true}
		status, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0) // it was open a moment ago
		f.nonblocking.Store(status&unix.O_NONBLOCK != 0)
		h.files.put(fd, f, true)
		if fd > syscall.Stderr {
			unix.CloseOnExec(fd) // from now on the table says what children get
		}
	}
}

// inheritedDescriptors tells them from Go's own, which are all closed on exec.
func inheritedDescriptors() []int {
	fds := []int{syscall.Stdin, syscall.Stdout, syscall.Stderr} // Go opens any that are missing
	entries, _ := os.ReadDir("/dev/fd")                         // without it there are no others to find
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > syscall.Stderr && err == nil && flags&unix.FD_CLOEXEC == 0 {
			fds = append(fds, fd)
		}
	}
	return fds
}

// An Identity says whose process the interpreter runs in.
type Identity struct {
	ParentPID            int
	UID, EUID, GID, EGID int
}

// Identity returns the ids of the process. They grant nothing, and libraries such as logging
// and tempfile need them, so every interpreter may see them.
func (*Host) Identity() Identity {
	return Identity{os.Getppid(), os.Getuid(), os.Geteuid(), os.Getgid(), os.Getegid()}
}

var processID = sync.OnceValue(os.Getpid)

// PID returns the id of the process, which logging asks for with every record.
func (*Host) PID() int { return processID() }

// Uname describes the system. The machine's name is kept from an interpreter that has
// no other way to learn it.
func (h *Host) Uname() (system, node, release, version, machine string, err error) {
	var u unix.Utsname
	err = unix.Uname(&u)
	node = "localhost"
	if h.realFS || h.network.Direct {
		node = unix.ByteSliceToString(u.Nodename[:])
	}
	text := unix.ByteSliceToString
	return text(u.Sysname[:]), node, text(u.Release[:]), text(u.Version[:]), text(u.Machine[:]), err
}
