package interp

import (
	"io/fs"
	"os"
)

// A Mount shows a tree of files to an interpreter. Exactly one of FS and Root must be set.
type Mount struct {
	// At is the absolute path of the tree's root, as the interpreter sees it.
	At string
	// FS is a read-only tree.
	FS fs.FS
	// Root is a real directory. Close it only after the interpreter.
	Root *os.Root
	// Writable lets scripts change what is under Root.
	Writable bool
}
