package socket

import "golang.org/x/sys/unix"

// The flags that a socket's type can carry.
const (
	typeFlags       = unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK
	nonblockingType = unix.SOCK_NONBLOCK
)

var systemConstants = [...]constant{
	{"SOCK_CLOEXEC", unix.SOCK_CLOEXEC},
	{"SOCK_NONBLOCK", unix.SOCK_NONBLOCK},
	{"SO_BINDTODEVICE", unix.SO_BINDTODEVICE},
	{"SO_DOMAIN", unix.SO_DOMAIN},
	{"SO_MARK", unix.SO_MARK},
	{"SO_PASSCRED", unix.SO_PASSCRED},
	{"SO_PEERCRED", unix.SO_PEERCRED},
	{"SO_PRIORITY", unix.SO_PRIORITY},
	{"SO_PROTOCOL", unix.SO_PROTOCOL},
	{"MSG_MORE", unix.MSG_MORE},
	{"MSG_NOSIGNAL", unix.MSG_NOSIGNAL},
	{"TCP_CONGESTION", unix.TCP_CONGESTION},
	{"TCP_CORK", unix.TCP_CORK},
	{"TCP_DEFER_ACCEPT", unix.TCP_DEFER_ACCEPT},
	{"TCP_INFO", unix.TCP_INFO},
	{"TCP_KEEPIDLE", unix.TCP_KEEPIDLE},
	{"TCP_QUICKACK", unix.TCP_QUICKACK},
	{"TCP_USER_TIMEOUT", unix.TCP_USER_TIMEOUT},
}
