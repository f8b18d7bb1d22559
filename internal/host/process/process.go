// Package process starts programs for an interpreter and waits for them. It also guards the state of the
// process itself, such as its limits and session, which only the interpreter that owns it may change.
package process

import (
	"os"
	"sync"
	"syscall"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/environ"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/signals"
)

// A View is what one interpreter sees of the process and of the programs that it has started.
type View struct {
	maySpawn bool
	signals  *signals.Receiver
	fds      *descriptor.Table
	files    *filesys.View
	env      *environ.Vars
	children children
}

// New returns a view that, with maySpawn, can start programs. They get their descriptors, working
// directory and environment from fds, files and env. The receiver says whether it owns the process.
func New(maySpawn bool, receiver *signals.Receiver, fds *descriptor.Table, files *filesys.View, env *environ.Vars) View {
	return View{maySpawn: maySpawn, signals: receiver, fds: fds, files: files, env: env}
}

// Owned reports whether the interpreter was given the process, so that it may end or replace it.
func (v *View) Owned() bool { return v.signals.OwnsProcess() }

// MaySpawn reports whether the interpreter may start programs.
func (v *View) MaySpawn() bool { return v.maySpawn }

// AsOwner makes a system call that reads or changes the state of the whole process, if the
// interpreter owns it. The call may take no path or descriptor, since those are not the kernel's.
func (v *View) AsOwner(call func() error) error {
	if !v.Owned() {
		return syscall.EPERM
	}
	return call()
}

// An Identity says whose process the interpreter runs in.
type Identity struct {
	ParentPID            int
	UID, EUID, GID, EGID int
}

// Identity returns the ids of the process. They grant nothing, and libraries such as logging
// and tempfile need them, so every interpreter may see them.
func (*View) Identity() Identity {
	return Identity{os.Getppid(), os.Getuid(), os.Geteuid(), os.Getgid(), os.Getegid()}
}

var processID = sync.OnceValue(os.Getpid)

// PID returns the id of the process, which logging asks for with every record.
func (*View) PID() int { return processID() }
