package interp

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/memfs"
)

// A Scratch is a file system in memory, with a quota. Scripts can change it where it is the FS of a
// writable [Mount], and Go reads it as an [fs.FS], whatever permissions they have set.
//
// Any number of interpreters and goroutines may use it at once. It outlives them, and needs no closing.
type Scratch struct{ tree *memfs.Tree }

// NewScratch returns an empty file system that holds up to quota bytes.
//
// Each file, folder and link counts 512 bytes and its whole size, holes included. A file with several
// names counts once for each, and a removed one counts until it is closed. Going past the quota raises
// OSError with ENOSPC, whose cause is a [LimitError] for "Quota". None of it counts towards [Limits.Memory].
func NewScratch(quota int64) *Scratch { return &Scratch{memfs.New(quota)} }

// Open opens a file or folder for reading. The file is also an [io.Seeker] and an [io.ReaderAt].
func (s *Scratch) Open(name string) (fs.File, error) { return s.tree.Open(name) }

// ReadFile returns a copy of a file's contents at one instant.
func (s *Scratch) ReadFile(name string) ([]byte, error) { return s.tree.ReadFile(name) }

// Lstat describes a file, or a symbolic link itself.
func (s *Scratch) Lstat(name string) (fs.FileInfo, error) { return s.tree.Lstat(name) }

// ReadLink returns the target of a symbolic link, which is never absolute and never has "..".
func (s *Scratch) ReadLink(name string) (string, error) { return s.tree.ReadLink(name) }

// WriteFile makes or replaces a file, and makes the folders above it. The name is as for Open, such as "in/data.csv".
// If there is no room, the file stays as it was, and the error wraps both [syscall.ENOSPC] and a [LimitError].
func (s *Scratch) WriteFile(name string, data []byte) error {
	err := s.tree.WriteFile(name, data)
	if errors.Is(err, host.ErrQuota) {
		return &fs.PathError{Op: "write", Path: name, Err: fmt.Errorf("%w: %w", syscall.ENOSPC, &LimitError{"Quota"})}
	}
	return err
}

// RemoveAll removes a file, or a folder and all that is in it, if there is one. The name "." empties the file system.
func (s *Scratch) RemoveAll(name string) error { return s.tree.RemoveAll(name) }

// Used returns how many bytes of the quota are taken.
func (s *Scratch) Used() int64 { return s.tree.Used() }

// treeOf is nil for a Scratch that NewScratch did not make.
func treeOf(scratch any) *memfs.Tree {
	if s := scratch.(*Scratch); s != nil {
		return s.tree
	}
	return nil
}
