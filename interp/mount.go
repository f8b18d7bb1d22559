package interp

import (
	"io/fs"
	"os"
)

// A Mount shows a tree of files to an interpreter. Exactly one of FS and Root must be set.
type Mount struct {
	// At is the absolute path of the tree's root, as the interpreter sees it.
	At string
	// FS is a tree that scripts can only read, unless it is a [Scratch].
	FS fs.FS
	// Root is a real directory. Close it only after the interpreter.
	Root *os.Root
	// Writable lets scripts change what is under Root, or in a [Scratch].
	Writable bool
	// Quota is how many bytes a writable Root may hold, with what is already in it. Zero means no limit.
	// Each file, folder and link counts 4 KiB and its whole size, and a removed file counts until it is closed.
	// The interpreters of one runtime that mount the same directory with a quota share the count. What anything else
	// adds is noticed when the directory is next counted: as an interpreter first writes, and before any refusal.
	// Going past it raises OSError with ENOSPC, whose cause is a [LimitError] for "Quota".
	Quota int64
}
