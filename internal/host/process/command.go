package process

import (
	"path"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/environ"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/oscall"
	"github.com/subpy/subpy/internal/host/signals"
)

// A Command is a child process that has yet to start. Like a forked child it begins with a copy of
// its parent's state, which the caller changes before it calls [View.Spawn].
type Command struct {
	// Paths are tried in turn, as a search of PATH would.
	Paths []string
	Args  []string
	// Env is the whole environment. Nil means Vars.
	Env  []string
	Vars environ.Vars
	// View has the working directory.
	View     filesys.View
	Handover *descriptor.Handover
	// Ignored and Blocked are the signals that the program starts by ignoring and blocking.
	Ignored, Blocked signals.Set
	// IsAwaited says that the thread does nothing but wait for the program, which therefore ends if the thread is stopped.
	IsAwaited bool
	// Stage is blamed if a change that is asked for from now on fails in the child.
	Stage Stage
	// Identity is the one that the child has so far.
	Identity Identity

	isClosed   bool
	hasMoved   bool
	hasUmask   bool // it was chosen, and not inherited
	newSession bool
	group      int // -1 for the parent's, and 0 for a new one
	terminal   int // the real descriptor of its controlling terminal, or -1
	niceness   *int
	limits     map[int]unix.Rlimit
	changes    []step
}

// A Stage is a part of starting a program.
type Stage uint8

// The stages.
const (
	Setup Stage = iota
	Directory
	Preexec
	Exec
)

// A StartError says in which stage a program failed to start.
type StartError struct {
	Stage Stage
	Errno syscall.Errno
}

func (e StartError) Error() string { return e.Errno.Error() }
func (e StartError) Unwrap() error { return e.Errno }

// During turns a bare errno into a StartError.
func During(stage Stage, err error) error {
	if number, ok := err.(syscall.Errno); ok {
		return StartError{stage, number}
	}
	return err
}

// NewCommand returns a command, which the caller must close, for a thread that blocks mask.
func (v *View) NewCommand(mask signals.Set) (*Command, error) {
	if !v.maySpawn {
		return nil, syscall.EPERM
	}
	return &Command{
		Vars: environ.New(v.env.All()), View: v.files.Child(), Handover: v.fds.Handover(),
		Ignored: v.signals.Ignored(), Blocked: mask, Identity: v.Identity(),
		group: -1, terminal: -1, limits: map[int]unix.Rlimit{},
	}, nil
}

// Close releases what the command holds. A program that has started goes on. Later calls do nothing.
func (c *Command) Close() {
	if c.isClosed {
		return
	}
	c.isClosed = true
	c.Handover.Close()
	c.View.Close()
}

// Search sets Paths to the places where execvp(3) looks for a program.
func (c *Command) Search(name, searchPath string) {
	if name == "" || strings.Contains(name, "/") {
		c.Paths = []string{name}
		return
	}
	for dir := range strings.SplitSeq(searchPath, ":") {
		if dir == "" {
			dir = "."
		}
		c.Paths = append(c.Paths, dir+"/"+name)
	}
}

// Chdir changes the child's working directory.
func (c *Command) Chdir(t *ceval.Thread, name string) error {
	c.hasMoved = true
	_, err := filesys.Await(&c.View, t, func() (struct{}, error) { return struct{}{}, c.View.Chdir(name) })
	return err
}

// HasMoved reports whether the working directory may differ from the parent's.
func (c *Command) HasMoved() bool { return c.hasMoved }

// Open opens a file for the child, as its lowest free descriptor, which is not inheritable.
func (c *Command) Open(t *ceval.Thread, name string, flags int, perm uint32) (int, error) {
	fd, err := c.View.Open(t, filesys.At(name), flags, perm)
	if err != nil {
		return -1, err
	}
	return c.Handover.Adopt(fd)
}

// NamesOwnProcess reports whether what a path leads to depends on the process that opens it.
func NamesOwnProcess(name string) bool {
	name = path.Clean(name) + "/"
	for _, prefix := range []string{"/proc/self/", "/proc/thread-self/", "/dev/fd/", "/dev/std", "/dev/tty/"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// Umask sets the child's umask, and returns the old one.
func (c *Command) Umask(mask uint32) uint32 {
	c.hasUmask = true
	return c.View.Umask(mask)
}

// NewSession makes the child the leader of a session.
func (c *Command) NewSession() error {
	if c.newSession || c.group == 0 {
		return syscall.EPERM // it leads a group
	}
	c.newSession = true
	return nil
}

// SetGroup moves the child to a process group, or with 0 to one of its own.
func (c *Command) SetGroup(group int) error {
	switch {
	case group < 0:
		return syscall.EINVAL
	case c.newSession:
		return syscall.EPERM
	}
	c.group = group
	return nil
}

// SetTerminal makes one of the child's descriptors the controlling terminal of its new session.
func (c *Command) SetTerminal(t *ceval.Thread, fd int) (err error) {
	if !c.newSession {
		return syscall.EPERM
	}
	real, err := c.Handover.Real(t, fd)
	if err == nil {
		_, err = unix.IoctlGetWinsize(real, unix.TIOCGWINSZ)
	}
	if err == nil {
		c.terminal = real
	}
	return err
}

func (c *Command) change(trap uintptr, args ...any) {
	c.changes = append(c.changes, step{call: oscall.NewRaw(trap, args...), stage: c.Stage})
}

// Niceness returns the child's, if it has been set.
func (c *Command) Niceness() (niceness int, isSet bool) {
	if c.niceness == nil {
		return 0, false
	}
	return *c.niceness, true
}

// SetNiceness sets the child's niceness.
func (c *Command) SetNiceness(niceness int) {
	c.niceness = new(max(-20, min(niceness, 19)))
	c.change(unix.SYS_SETPRIORITY, unix.PRIO_PROCESS, 0, *c.niceness)
}

// Limit returns one of the child's resource limits.
func (c *Command) Limit(resource int) (limit unix.Rlimit, err error) {
	limit, isSet := c.limits[resource]
	switch {
	case isSet:
	case resource == unix.RLIMIT_NOFILE:
		limit = inheritedFileLimit()
	default:
		err = unix.Getrlimit(resource, &limit)
	}
	return limit, err
}

// SetLimit sets one of the child's resource limits.
func (c *Command) SetLimit(resource int, limit unix.Rlimit) error {
	old, err := c.Limit(resource)
	switch {
	case err != nil:
		return err
	case limit.Cur > limit.Max:
		return syscall.EINVAL
	case limit.Max > old.Max && c.Identity.EUID != 0:
		return syscall.EPERM
	}
	c.limits[resource] = limit
	c.change(unix.SYS_SETRLIMIT, resource, unsafe.Pointer(&limit))
	return nil
}

// SetGroups sets the child's supplementary groups.
func (c *Command) SetGroups(groups []int) {
	ids := make([]uint32, len(groups))
	for i, group := range groups {
		ids[i] = uint32(group)
	}
	c.change(unix.SYS_SETGROUPS, len(ids), unsafe.Pointer(unsafe.SliceData(ids)))
}

// SetUserIDs is setreuid(2) for the child.
func (c *Command) SetUserIDs(real, effective int) {
	c.change(unix.SYS_SETREUID, real, effective)
	setIDs(&c.Identity.UID, &c.Identity.EUID, real, effective)
}

// SetGroupIDs is setregid(2) for the child.
func (c *Command) SetGroupIDs(real, effective int) {
	c.change(unix.SYS_SETREGID, real, effective)
	setIDs(&c.Identity.GID, &c.Identity.EGID, real, effective)
}

func setIDs(real, effective *int, newReal, newEffective int) {
	if newReal != -1 {
		*real = newReal
	}
	if newEffective != -1 {
		*effective = newEffective
	}
}
