// Package posixsubprocess is the module _posixsubprocess.
package posixsubprocess

import (
	"errors"
	"fmt"
	"math"
	"syscall"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/process"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_posixsubprocess",
	Doc:       "Starting programs, for the module subprocess.",
	Functions: functions,
}

// noChild is the id returned when nothing was started. Waiting for it gives ECHILD, which subprocess expects.
const noChild = math.MaxInt32

// forkExec starts a program. As if from a forked child, a failure to execute it is written to errpipe_write.
//
//py:function fork_exec(args, executable_list, close_fds, pass_fds, cwd, env, p2cread, p2cwrite, c2pread, c2pwrite, errread, errwrite, errpipe_read, errpipe_write, restore_signals, call_setsid, pgid_to_set, gid, extra_groups, uid, child_umask, preexec_fn, /)
func forkExec(t *object.Thread, args, paths fsStrings, closeOthers bool, keep *object.Tuple, dir object.Value, env fsStrings,
	stdin, _, _, stdout, _, stderr, _, errorPipe int32, _, newSession bool, group int32,
	gid, groups, uid object.Value, umask int32, preexec object.Value,
) (int, error) {
	if !preexec.IsNone() {
		return 0, t.Errorf(object.NotImplementedError, "preexec_fn is not supported: no Python code can run between fork and exec")
	}
	c := &process.Command{Paths: paths, Args: args, Env: env, CloseOthers: closeOthers}
	c.Sys.Setsid, c.Sys.Setpgid, c.Sys.Pgid = newSession, group >= 0, int(max(group, 0))
	if umask >= 0 {
		c.Umask = new(uint32(umask))
	}
	var err error
	if c.Files, err = childFiles(t, keep, errorPipe, stdin, stdout, stderr); err != nil {
		return 0, err
	}
	if c.Sys.Credential, err = credential(t, uid, gid, groups); err != nil {
		return 0, err
	}
	if !dir.IsNone() {
		if c.Dir, err = t.FSEncode(dir); err != nil {
			return 0, err
		}
	}
	collector.BeforeObserving(t)
	var pid int
	err = collector.RetryIfShort(t, func() (err error) {
		pid, err = t.Interp.Host.Process.Spawn(t.Sched, c)
		return err
	})
	number, failed := errors.AsType[syscall.Errno](err)
	if !failed {
		return pid, err
	}
	stage := ""
	if _, ok := err.(process.DirError); ok {
		stage = "noexec:chdir"
	} else if number == syscall.EPERM {
		stage = "noexec"
	}
	_, err = t.Interp.Host.Descriptors.Write(t.Sched, int(errorPipe), fmt.Appendf(nil, "OSError:%x:%s", int(number), stage))
	return noChild, t.OSError(err)
}

// fsStrings is a sequence of paths or arguments. It is nil for None.
type fsStrings []string

func toFsStrings(t *object.Thread, v object.Value) (fsStrings, error) {
	if v.IsNone() {
		return nil, nil
	}
	list := fsStrings{}
	for item, err := range t.Items(v) {
		var text string
		if err == nil {
			text, err = t.FSEncode(item)
		}
		if err != nil {
			return nil, err
		}
		t.Charge(object.ValueSize + len(text))
		list = append(list, text)
	}
	return list, nil
}

func childFiles(t *object.Thread, keep *object.Tuple, errorPipe int32, standard ...int32) (map[int]int, error) {
	files := map[int]int{}
	previous := int64(-1)
	for _, v := range keep.Items {
		if !v.IsSmallInt() || v.SmallInt() <= previous || v.SmallInt() > math.MaxInt32 {
			return nil, t.ValueErrorf("bad value(s) in fds_to_keep")
		}
		if previous = v.SmallInt(); previous != int64(errorPipe) {
			files[int(previous)] = int(previous)
		}
	}
	for target, fd := range standard {
		if fd >= 0 {
			files[target] = int(fd)
		}
	}
	return files, nil
}

// credential returns the identity for the child, or nil to keep the process's.
func credential(t *object.Thread, uid, gid, groups object.Value) (_ *syscall.Credential, err error) {
	if uid.IsNone() && gid.IsNone() && groups.IsNone() {
		return nil, nil
	}
	own := t.Interp.Host.Process.Identity()
	c := &syscall.Credential{NoSetGroups: groups.IsNone()}
	if c.Uid, err = toID(t, "uid", uid, own.EUID); err != nil {
		return nil, err
	}
	if c.Gid, err = toID(t, "gid", gid, own.EGID); err != nil || c.NoSetGroups {
		return c, err
	}
	list, ok := object.AsList(groups)
	if !ok {
		return nil, t.TypeErrorf("setgroups argument must be a list")
	}
	for group, err := range t.Items(list.Value()) {
		if err != nil {
			return nil, err
		}
		if !group.IsInt() {
			return nil, t.TypeErrorf("extra_groups must be integers")
		}
		id, err := toID(t, "gid", group, 0)
		if err != nil {
			return nil, t.ValueErrorf("invalid group id")
		}
		c.Groups = append(c.Groups, id)
	}
	return c, nil
}

func toID(t *object.Thread, kind string, v object.Value, otherwise int) (uint32, error) {
	if v.IsNone() {
		return uint32(otherwise), nil
	}
	n, err := t.ToSize(v, nil)
	switch {
	case err != nil:
	case n < 0:
		err = t.Errorf(object.OverflowError, "%s is less than minimum", kind)
	case n >= math.MaxUint32:
		err = t.Errorf(object.OverflowError, "%s is greater than maximum", kind)
	}
	return uint32(n), err
}
