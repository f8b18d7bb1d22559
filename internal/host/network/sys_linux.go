package network

import "golang.org/x/sys/unix"

// closeRightsOnExec keeps descriptors that arrive on a socket from child processes.
const closeRightsOnExec = unix.MSG_CMSG_CLOEXEC

func newSocket(family, kind, protocol int) (int, error) {
	return unix.Socket(family, kind|unix.SOCK_CLOEXEC, protocol)
}

func socketPair(kind, protocol int) ([2]int, error) {
	return unix.Socketpair(unix.AF_UNIX, kind|unix.SOCK_CLOEXEC, protocol)
}

func acceptSocket(fd int) (int, unix.Sockaddr, error) { return unix.Accept4(fd, unix.SOCK_CLOEXEC) }
