package resource

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
)

const kindCount = 16

var systemFunctions = linuxFunctions

func prlimit(pid, resource int, wanted, old *unix.Rlimit) error {
	return unix.Prlimit(pid, resource, wanted, old)
}

func addSystemConstants(add func(string, object.Value)) {
	add("RLIMIT_MSGQUEUE", object.Int(unix.RLIMIT_MSGQUEUE))
	add("RLIMIT_NICE", object.Int(unix.RLIMIT_NICE))
	add("RLIMIT_OFILE", object.Int(unix.RLIMIT_NOFILE))
	add("RLIMIT_RTPRIO", object.Int(unix.RLIMIT_RTPRIO))
	add("RLIMIT_RTTIME", object.Int(unix.RLIMIT_RTTIME))
	add("RLIMIT_SIGPENDING", object.Int(unix.RLIMIT_SIGPENDING))
}
