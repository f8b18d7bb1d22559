package process

import (
	"maps"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/oscall"
	"github.com/subpy/subpy/internal/host/signals"
)

// A launch is a command in the kernel's terms.
type launch struct {
	*Command
	env    []string
	dir    filesys.RealDir // AT_FDCWD, with no name, for the process's
	fds    map[int]int     // the real descriptor for each of the child's numbers
	strays []int           // the process's inheritable descriptors, which are not the interpreter's to give
	umask  int             // -1 for the process's
	group  int             // as in Command
}

// Spawn starts a program, closes its command and returns its process id. A failure to start it is a [StartError].
func (v *View) Spawn(t *ceval.Thread, c *Command) (pid int, err error) {
	l := &launch{Command: c, env: c.Env, group: c.group}
	if l.env == nil {
		l.env = c.Vars.All()
	}
	if l.dir.FD = unix.AT_FDCWD; !v.Owned() || c.hasMoved {
		dir, err := oscall.Aside(t, c.realDir, (*filesys.RealDir).Close)
		if err != nil {
			return 0, During(Directory, err)
		}
		defer dir.Close()
		l.dir = *dir
	}
	c.Handover.Feeds = c.Handover.Feeds || c.IsAwaited
	if l.fds, err = c.Handover.Arrange(t); err != nil {
		return 0, During(Setup, err)
	}
	if err := t.Err(); err != nil {
		return 0, err
	}
	started := &child{}
	if c.IsAwaited {
		started.work = t.Context()
	}
	t.Blocking(func() { err = v.start(l, started) })
	if err == nil {
		c.Close() // or the program's pipes would never end
	}
	return started.pid, err
}

// Run starts a program and waits for it to end. As in system(3), the owner of the process puts off its
// signal handlers meanwhile, and leaves Ctrl-C to the program. If the wait fails, the program is killed.
func (v *View) Run(t *ceval.Thread, c *Command) (syscall.WaitStatus, error) {
	defer v.signals.Shield()()
	c.IsAwaited = true
	pid, err := v.Spawn(t, c)
	if err != nil {
		return 0, err
	}
	ended, err := v.wait(t, pid, 0, ceval.Wait{What: "child", Uninterruptible: v.Owned()})
	if err != nil {
		t.Blocking(func() { v.children.abandon(pid) })
	}
	return ended.Status, err
}

// realDir returns the directory that the child starts in. One that only the interpreter can see is refused,
// except for the root, which is where an interpreter with no files is.
func (c *Command) realDir() (*filesys.RealDir, error) {
	dir, err := c.View.RealDir(".")
	if err != syscall.ENOTSUP {
		return dir, err
	}
	if name, _ := c.View.Getwd(); name != "/" {
		return nil, err
	}
	machine, err := filesys.New(filesys.Config{RealFS: true, Dir: "/"}, nil)
	if err != nil {
		return nil, err
	}
	defer machine.Close()
	return machine.RealDir("/")
}

func (v *View) start(l *launch, c *child) (err error) {
	l.strays, l.umask = []int{syscall.Stdin, syscall.Stdout, syscall.Stderr}, v.childUmask(l.Command)
	if !v.Owned() {
		l.strays = descriptor.Inheritable()
		// A group holds what the program starts, even orphans. But only the terminal's own group may read from it.
		if !l.newSession && l.group < 0 && !hasTerminal() {
			var release func()
			l.group, release = reserveGroup()
			defer release()
		}
	}
	if c.pid, err = l.startFirst(); err != nil {
		return err
	}
	if c.group = l.group; l.newSession || l.group == 0 {
		c.group = c.pid
	}
	c.ownsGroup = !v.Owned() && c.group > 0 && (l.newSession || l.Command.group <= 0)
	v.children.add(c, l.Handover.Started())
	return nil
}

// childUmask returns the umask for a child, or -1 if the process's is right. Unless the script has
// chosen another, the process's applies as well as the usual one, as it does to the script's files.
func (v *View) childUmask(c *Command) int {
	const usual = 0o022
	wanted := int(c.View.CurrentUmask())
	if c.hasUmask {
		return wanted
	}
	if v.Owned() {
		return -1
	}
	own, isKnown := processUmask()
	if wanted == usual {
		wanted |= own
	}
	if isKnown && wanted == own || !isKnown && wanted == usual {
		return -1
	}
	return wanted
}

// startFirst starts the first path that can be run. Like a shell, it reports the first
// failure that is more than a missing file.
func (l *launch) startFirst() (int, error) {
	start := l.fork
	if l.isPlain() {
		start = l.startPlain
	}
	failure := StartError{Exec, syscall.ENOENT}
	for _, path := range l.Paths {
		err := During(Exec, unix.Faccessat(l.dir.FD, path, unix.F_OK, 0)) // far cheaper than a fork that fails
		if err == nil {
			var pid int
			if pid, err = start(path); err == nil {
				return pid, nil
			}
		}
		reason := err.(StartError)
		if reason.Stage != Exec {
			return 0, reason
		}
		if failure.Errno == syscall.ENOENT || failure.Errno == syscall.ENOTDIR {
			failure = reason
		}
	}
	return 0, failure
}

// isPlain reports whether package syscall can start the child. It does so without copying the
// process's memory map, but has few attributes, and needs free numbers above all that are in use.
func (l *launch) isPlain() bool {
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // every system has this one
	highest := max(l.highestNumber(), slices.Max(append(slices.Collect(maps.Values(l.fds)), 0)))
	return len(l.changes) == 0 && l.umask < 0 && l.terminal < 0 && (!l.newSession || l.group < 0) &&
		uint64(highest+len(l.fds)+4) < limit.Cur &&
		l.Ignored == signals.KernelIgnored() && l.Blocked == signals.KernelMask()
}

// highestNumber returns the highest descriptor that the child must get or close.
func (l *launch) highestNumber() int {
	return slices.Max(slices.AppendSeq(slices.Clone(l.strays), maps.Keys(l.fds)))
}

func (l *launch) startPlain(path string) (int, error) {
	const closed = ^uintptr(0)
	files := slices.Repeat([]uintptr{closed}, l.highestNumber()+1)
	for fd, real := range l.fds {
		files[fd] = uintptr(real)
	}
	pid, err := syscall.ForkExec(path, l.Args, &syscall.ProcAttr{
		Dir: l.dir.Name, Env: l.env, Files: files,
		Sys: &syscall.SysProcAttr{Setsid: l.newSession, Setpgid: l.group >= 0, Pgid: max(l.group, 0)},
	})
	if err == syscall.EPERM { // more likely from setpgid than from exec
		return 0, During(Setup, err)
	}
	return pid, During(Exec, oscall.Errno(err))
}
