// Package posixshmem is the module _posixshmem. A piece of shared memory is a file that the host chooses.
package posixshmem

import (
	"syscall"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines _posixshmem.
var Module = &object.ModuleDef{Name: "_posixshmem", Doc: "Memory that processes share by name.", Functions: functions}

//py:function shm_open(path, flags, mode=511)
//py:doc Open shared memory, and return its descriptor.
func open(t *object.Thread, name *object.Str, flags, mode int32) (int, error) {
	return collector.NewDescriptor(t, func() (int, error) {
		file, err := t.Interp.Host.Memory.SharedPath(name.Text())
		if err != nil {
			return -1, err
		}
		return t.Interp.Host.Files.Open(t.Sched, file, int(flags)|syscall.O_NOFOLLOW, uint32(mode))
	}, name.Value())
}

//py:function shm_unlink(path, /)
//py:doc Remove the name of shared memory.
func unlink(t *object.Thread, name *object.Str) error {
	file, err := t.Interp.Host.Memory.SharedPath(name.Text())
	if err == nil {
		t.Sched.Blocking(func() { err = t.Interp.Host.Files.Unlink(file) })
	}
	return t.OSError(err, name.Value())
}
