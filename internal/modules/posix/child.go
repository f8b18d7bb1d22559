package posix

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/process"
	"github.com/subpy/subpy/internal/modules/preexec"
)

// The functions of this file stand in for their namesakes in a preexec_fn.

// sameInChild are the functions that need no stand-in.
const sameInChild = "fspath strerror urandom getrandom cpu_count uname sysconf getgrouplist major minor makedev"

var standIns = append(childFunctions, preexec.Queries("os", functions, "stat lstat access readlink listdir")...)

func childFiles(t *object.Thread) *descriptor.Table { return preexec.Child(t).Handover.Files() }

//py:function child.setsid()
func childSetsid(t *object.Thread) error { return t.OSErrorOr(preexec.Child(t).NewSession()) }

//py:function child.setpgid(pid, pgrp, /)
func childSetpgid(t *object.Thread, pid, group int32) error {
	if pid != 0 {
		return preexec.Refuse(t, "os.setpgid for another process")
	}
	return t.OSErrorOr(preexec.Child(t).SetGroup(int(group)))
}

//py:function child.setpgrp()
func childSetpgrp(t *object.Thread) error { return childSetpgid(t, 0, 0) }

//py:function child.login_tty(fd, /)
func childLoginTerminal(t *object.Thread, fd openFile) error {
	child := preexec.Child(t)
	_ = child.NewSession() // a leader has one already
	if err := child.SetTerminal(t.Sched, int(fd)); err != nil {
		return t.OSErrorOr(err)
	}
	return t.OSErrorOr(makeStandard(childFiles(t), int(fd)))
}

//py:function child.umask(mask, /)
func childUmask(t *object.Thread, mask int32) uint32 { return preexec.Child(t).Umask(uint32(mask)) }

//py:function child.chdir(path)
func childChdir(t *object.Thread, v object.Value) error {
	dir, err := byName("chdir").convert(t, v, filesys.CWD)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(dir.given))
	return t.OSErrorOr(preexec.Child(t).Chdir(t.Sched, dir.Name), dir.given)
}

//py:function child.getcwd()
func childGetcwd(t *object.Thread) (object.Value, error) {
	view := &preexec.Child(t).View
	dir, err := filesys.Await(view, t.Sched, view.Getwd)
	return t.FSDecode(dir), t.OSErrorOr(err)
}

//py:function child.putenv(name, value, /)
func childPutenv(t *object.Thread, name, value osString) error {
	return t.OSErrorOr(preexec.Child(t).Vars.Set(string(name), string(value)))
}

//py:function child.unsetenv(name, /)
func childUnsetenv(t *object.Thread, name osString) error {
	return t.OSErrorOr(preexec.Child(t).Vars.Unset(string(name)))
}

//py:function child.open(path, flags, mode=0o777)
func childOpen(t *object.Thread, name osString, flags, mode int32) (int, error) {
	child := preexec.Child(t)
	if process.NamesOwnProcess(string(name)) || child.Identity != t.Interp.Host.Process.Identity() && name != "/dev/null" {
		return 0, preexec.Refuse(t, "opening this file with os.open")
	}
	fd, err := child.Open(t.Sched, string(name), int(flags), uint32(mode))
	return fd, t.OSErrorOr(err, t.FSDecode(string(name)))
}

//py:function child.close(fd)
func childClose(t *object.Thread, fd int32) error { return t.OSErrorOr(childFiles(t).Close(int(fd))) }

//py:function child.closerange(fd_low, fd_high, /)
func childCloseRange(t *object.Thread, low, high int32) {
	childFiles(t).CloseRange(int(low), int(high))
}

//py:function child.dup(fd, /)
func childDup(t *object.Thread, fd int32) (int, error) {
	duplicate, err := childFiles(t).Dup(int(fd))
	return duplicate, t.OSErrorOr(err)
}

//py:function child.dup2(fd, fd2, inheritable=True)
func childDup2(t *object.Thread, fd, target int32, inheritable bool) (int32, error) {
	return target, t.OSErrorOr(childFiles(t).Dup2(int(fd), int(target), inheritable))
}

//py:function child.get_inheritable(fd, /)
func childInheritable(t *object.Thread, fd int32) (bool, error) {
	inheritable, err := childFiles(t).Inheritable(int(fd))
	return inheritable, t.OSErrorOr(err)
}

//py:function child.set_inheritable(fd, inheritable, /)
func childSetInheritable(t *object.Thread, fd int32, inheritable bool) error {
	return t.OSErrorOr(childFiles(t).SetInheritable(int(fd), inheritable))
}

//py:function child.write(fd, data, /)
func childWrite(t *object.Thread, fd int32, data []byte) (int, error) {
	n, err := childFiles(t).Write(t.Sched, int(fd), data)
	return n, t.OSErrorOr(err)
}

//py:function child.getpriority(which, who)
func childGetpriority(t *object.Thread, which, who int32) (int, error) {
	if which != unix.PRIO_PROCESS || who != 0 {
		return 0, preexec.Refuse(t, "the priority of another process")
	}
	if niceness, isSet := preexec.Child(t).Niceness(); isSet {
		return niceness, nil
	}
	niceness, err := readNiceness(unix.PRIO_PROCESS, processOr(which, who))
	return niceness, t.OSErrorOr(err)
}

//py:function child.setpriority(which, who, priority)
func childSetpriority(t *object.Thread, which, who, niceness int32) error {
	_, err := childGetpriority(t, which, who)
	if err == nil {
		preexec.Child(t).SetNiceness(int(niceness))
	}
	return err
}

//py:function child.nice(increment, /)
func childNice(t *object.Thread, increment int32) (int, error) {
	niceness, err := childGetpriority(t, unix.PRIO_PROCESS, 0)
	if err != nil {
		return 0, err
	}
	preexec.Child(t).SetNiceness(niceness + int(increment))
	return childGetpriority(t, unix.PRIO_PROCESS, 0)
}

//py:function child.getppid()
func childGetppid(t *object.Thread) int { return getpid(t) }

//py:function child.getuid()
func childGetuid(t *object.Thread) int { return preexec.Child(t).Identity.UID }

//py:function child.geteuid()
func childGeteuid(t *object.Thread) int { return preexec.Child(t).Identity.EUID }

//py:function child.getgid()
func childGetgid(t *object.Thread) int { return preexec.Child(t).Identity.GID }

//py:function child.getegid()
func childGetegid(t *object.Thread) int { return preexec.Child(t).Identity.EGID }

// realFor returns the real id that setuid(2) and setgid(2) leave, which only a privileged process changes.
func realFor(t *object.Thread, id account) (account, error) {
	switch {
	case id < 0:
		return 0, t.OSError(syscall.EINVAL)
	case preexec.Child(t).Identity.EUID == 0:
		return id, nil
	}
	return -1, nil
}

//py:function child.setuid(uid, /)
func childSetuid(t *object.Thread, id account) error {
	real, err := realFor(t, id)
	if err == nil {
		childSetreuid(t, real, id)
	}
	return err
}

//py:function child.setgid(gid, /)
func childSetgid(t *object.Thread, id account) error {
	real, err := realFor(t, id)
	if err == nil {
		childSetregid(t, real, id)
	}
	return err
}

//py:function child.seteuid(euid, /)
func childSeteuid(t *object.Thread, id account) { childSetreuid(t, -1, id) }

//py:function child.setegid(egid, /)
func childSetegid(t *object.Thread, id account) { childSetregid(t, -1, id) }

//py:function child.setreuid(ruid, euid, /)
func childSetreuid(t *object.Thread, id, effective account) {
	preexec.Child(t).SetUserIDs(int(id), int(effective))
}

//py:function child.setregid(rgid, egid, /)
func childSetregid(t *object.Thread, id, effective account) {
	preexec.Child(t).SetGroupIDs(int(id), int(effective))
}

//py:function child.setgroups(groups, /)
func childSetgroups(t *object.Thread, groups groupList) { preexec.Child(t).SetGroups(groups) }

//py:function child.initgroups(username, gid, /)
func childInitgroups(t *object.Thread, user osString, group account) {
	preexec.Child(t).SetGroups(groupsOf(t, string(user), group))
}
