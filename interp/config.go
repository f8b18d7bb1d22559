package interp

import (
	"io"
	"io/fs"
)

// Config says what an interpreter may use. With the zero value it can compute and import the
// standard library, and has no files, environment, network, subprocesses or standard streams.
type Config struct {
	// Stdin, Stdout and Stderr stand behind the standard streams, and are never closed. Nil acts as
	// the null device. Output is flushed at the end of each call.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Path lists the folders, as the interpreter sees them, that come before the standard library on sys.path.
	Path []string

	// Mounts are the only files that the interpreter can see, besides the standard library.
	Mounts []Mount

	// Modules can be imported besides the runtime's, and hide any of the same name.
	Modules []*Module

	Limits Limits
}

// A Mount shows a tree of files to an interpreter.
type Mount struct {
	// At is the absolute path of the tree's root, as the interpreter sees it.
	At string
	// FS is the tree, which is read-only.
	FS fs.FS
}

// Limits bound what an interpreter may use. A zero field means no limit.
type Limits struct {
	// Memory is the size of its objects, in bytes. Going past it raises MemoryError.
	Memory int64
}
