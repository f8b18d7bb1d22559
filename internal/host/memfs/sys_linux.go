package memfs

import "golang.org/x/sys/unix"

const (
	// pathOnly opens a node only to stand for it.
	pathOnly = unix.O_PATH
	// nameless makes a file that has no name.
	nameless = unix.O_TMPFILE &^ unix.O_DIRECTORY
)
