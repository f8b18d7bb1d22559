package memfs

import "golang.org/x/sys/unix"

const (
	// pathOnly opens a node only to stand for it.
	pathOnly = unix.O_EVTONLY
	// nameless is a flag that only Linux has.
	nameless = 0
)
