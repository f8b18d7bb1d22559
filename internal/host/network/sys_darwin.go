package network

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// closeRightsOnExec would keep descriptors that arrive on a socket from child processes.
const closeRightsOnExec = 0

func newSocket(family, kind, protocol int) (int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := unix.Socket(family, kind, protocol)
	if err == nil {
		unix.CloseOnExec(fd)
	}
	return fd, err
}

func socketPair(kind, protocol int) ([2]int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := unix.Socketpair(unix.AF_UNIX, kind, protocol)
	if err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	return fds, err
}

func acceptSocket(fd int) (int, unix.Sockaddr, error) {
	conn, addr, err := unix.Accept(fd)
	if err == nil {
		unix.CloseOnExec(conn)
		_ = unix.SetNonblock(conn, false) // it inherits the listener's mode
	}
	return conn, addr, err
}
