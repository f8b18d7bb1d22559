package selector

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
)

func addSystemConstants(add func(string, object.Value)) {
	add("epoll", epollType.Value())
	add("EPOLLIN", object.Int(unix.EPOLLIN))
	add("EPOLLOUT", object.Int(unix.EPOLLOUT))
	add("EPOLLPRI", object.Int(unix.EPOLLPRI))
	add("EPOLLERR", object.Int(unix.EPOLLERR))
	add("EPOLLHUP", object.Int(unix.EPOLLHUP))
	add("EPOLLRDHUP", object.Int(unix.EPOLLRDHUP))
	add("EPOLLET", object.Int(unix.EPOLLET))
	add("EPOLLONESHOT", object.Int(unix.EPOLLONESHOT))
	add("EPOLLEXCLUSIVE", object.Int(unix.EPOLLEXCLUSIVE))
	add("EPOLLWAKEUP", object.Int(unix.EPOLLWAKEUP))
	add("EPOLLRDNORM", object.Int(unix.EPOLLRDNORM))
	add("EPOLLRDBAND", object.Int(unix.EPOLLRDBAND))
	add("EPOLLWRNORM", object.Int(unix.EPOLLWRNORM))
	add("EPOLLWRBAND", object.Int(unix.EPOLLWRBAND))
	add("EPOLLMSG", object.Int(unix.EPOLLMSG))
	add("EPOLL_CLOEXEC", object.Int(unix.EPOLL_CLOEXEC))
	// Package unix has these under the names of epoll, whose bits are the same.
	add("POLLRDHUP", object.Int(unix.EPOLLRDHUP))
	add("POLLRDNORM", object.Int(unix.EPOLLRDNORM))
	add("POLLRDBAND", object.Int(unix.EPOLLRDBAND))
	add("POLLWRNORM", object.Int(unix.EPOLLWRNORM))
	add("POLLWRBAND", object.Int(unix.EPOLLWRBAND))
	add("POLLMSG", object.Int(unix.EPOLLMSG))
}
