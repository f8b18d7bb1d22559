// Package memmap maps files into memory safely, and builds on that the named memory and semaphores that
// processes share.
package memmap

import (
	"cmp"
	"strings"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/environ"
	"github.com/subpy/subpy/internal/host/filesys"
)

// A Mapper maps the files of one interpreter.
type Mapper struct {
	mappings *atomic.Int32
	fds      *descriptor.Table
	files    *filesys.View
	env      *environ.Vars
}

// New returns a mapper for the files in fds. It keeps named memory in files, in a folder that env may choose.
// It counts its open mappings in mappings, so mappers that share the counter share one bound.
func New(mappings *atomic.Int32, fds *descriptor.Table, files *filesys.View, env *environ.Vars) Mapper {
	return Mapper{mappings, fds, files, env}
}

// SharedPath returns the file that stands for a named piece of shared memory.
func (mp *Mapper) SharedPath(name string) (filesys.Path, error) {
	if name = strings.TrimLeft(name, "/"); name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
		return filesys.Path{}, syscall.EINVAL
	}
	dir := "/dev/shm"
	if mp.files.Access(filesys.At(dir), unix.W_OK, 0) != nil {
		temporary, _ := mp.env.Get("TMPDIR")
		dir = cmp.Or(temporary, "/tmp")
	}
	return filesys.At(dir + "/" + name), nil
}
