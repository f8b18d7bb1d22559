package socket

import "golang.org/x/sys/unix"

// A socket's type carries no flags.
const (
	typeFlags       = 0
	nonblockingType = 0
)

var systemConstants = [...]constant{
	{"TCP_KEEPALIVE", unix.TCP_KEEPALIVE},
}
