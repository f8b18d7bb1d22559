// Package posixsubprocess is the module _posixsubprocess.
package posixsubprocess

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"syscall"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/host/process"
	"github.com/subpy/subpy/internal/host/signals"
	"github.com/subpy/subpy/internal/modules/preexec"
	"github.com/subpy/subpy/internal/modules/signal"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_posixsubprocess",
	Doc:       "Starting programs, for the module subprocess.",
	Functions: preexec.Guard("_posixsubprocess", functions, nil, ""),
}

// noChild is the id returned when nothing was started. Waiting for it gives ECHILD, which subprocess expects.
const noChild = math.MaxInt32

// forkExec starts a program. As if from a forked child, a failure to execute it is written to errpipe_write.
//
//py:function fork_exec(args, executable_list, close_fds, pass_fds, cwd, env, p2cread, p2cwrite, c2pread, c2pwrite, errread, errwrite, errpipe_read, errpipe_write, restore_signals, call_setsid, pgid_to_set, gid, extra_groups, uid, child_umask, preexec_fn, /)
func forkExec(t *object.Thread, args, paths fsStrings, closeOthers bool, keep *object.Tuple, dir object.Value, env fsStrings,
	stdin, _, _, stdout, _, stderr, _, errorPipe int32, restoreSignals, newSession bool, group int32,
	gid, groups, uid object.Value, umask int32, function object.Value,
) (int, error) {
	r := &request{
		standard: [3]int32{stdin, stdout, stderr}, closeOthers: closeOthers, restoreSignals: restoreSignals,
		newSession: newSession, group: int(group), umask: umask, preexec: function,
	}
	if err := r.parse(t, keep, errorPipe, dir, gid, groups, uid); err != nil {
		return 0, err
	}
	collector.BeforeObserving(t)
	pid, err := r.start(t, paths, args, env)
	var report string
	if failure, ok := err.(process.StartError); err == errPreexec || ok && failure.Stage == process.Preexec {
		report = "SubprocessError:0:Exception occurred in preexec_fn."
	} else if ok {
		stages := [...]string{process.Setup: "noexec", process.Directory: "noexec:chdir", process.Exec: ""}
		report = fmt.Sprintf("OSError:%x:%s", int(failure.Errno), stages[failure.Stage])
	} else {
		return pid, t.OSErrorOr(err)
	}
	_, err = t.Interp.Host.Descriptors.Write(t.Sched, int(errorPipe), []byte(report))
	return noChild, t.OSErrorOr(err)
}

var errPreexec = errors.New("preexec_fn raised an exception")

// A request is what fork_exec asks of a child.
type request struct {
	standard                                [3]int32 // -1 for the parent's
	keep                                    []int    // in order
	dir                                     *string
	closeOthers, restoreSignals, newSession bool
	group, uid, gid                         int // -1 for the parent's
	umask                                   int32
	groups                                  []int // nil for the parent's
	preexec                                 object.Value
}

func (r *request) parse(t *object.Thread, keep *object.Tuple, errorPipe int32, dir, gid, groups, uid object.Value) (err error) {
	switch {
	case r.preexec.IsNone():
	case t.Interp.Finalizing:
		return t.Errorf(object.PythonFinalizationError, "preexec_fn not supported at interpreter shutdown")
	case t.Interp.Options.IsChild:
		return t.Errorf(object.RuntimeError, "preexec_fn not supported within subinterpreters")
	}
	previous := int64(-1)
	for _, v := range keep.Items {
		if !v.IsSmallInt() || v.SmallInt() <= previous || v.SmallInt() > math.MaxInt32 {
			return t.ValueErrorf("bad value(s) in fds_to_keep")
		}
		if previous = v.SmallInt(); previous != int64(errorPipe) {
			r.keep = append(r.keep, int(previous))
		}
	}
	if !dir.IsNone() {
		r.dir = new(string)
		if *r.dir, err = t.FSEncode(dir); err != nil {
			return err
		}
	}
	if r.uid, err = toID(t, "uid", uid); err != nil {
		return err
	}
	if r.gid, err = toID(t, "gid", gid); err != nil {
		return err
	}
	r.groups, err = toGroups(t, groups)
	return err
}

func (r *request) start(t *object.Thread, paths, args, env []string) (pid int, err error) {
	programs := &t.Interp.Host.Process
	c, err := programs.NewCommand(signal.Mask(t))
	if err != nil {
		return 0, err
	}
	defer c.Close()
	c.Paths, c.Args, c.Env, c.IsAwaited = paths, args, env, isAwaited(t)
	if err := r.prepare(t, c); err != nil {
		return 0, err
	}
	if !r.preexec.IsNone() {
		if succeeded, err := preexec.Run(t, r.preexec, c); !succeeded {
			return 0, cmp.Or(err, errPreexec)
		}
	}
	if r.closeOthers {
		c.Handover.Withhold(func(fd int) bool {
			_, isKept := slices.BinarySearch(r.keep, fd)
			return isKept || fd <= syscall.Stderr
		})
	}
	err = collector.RetryIfShort(t, func() (err error) {
		pid, err = programs.Spawn(t.Sched, c)
		return err
	})
	return pid, err
}

// prepare does what comes before preexec_fn.
func (r *request) prepare(t *object.Thread, c *process.Command) (err error) {
	for _, fd := range r.keep {
		err = cmp.Or(err, c.Handover.Files().SetInheritable(fd, true))
	}
	for target, fd := range r.standard {
		if fd >= 0 {
			err = cmp.Or(err, c.Handover.Give(int(fd), target))
		}
	}
	c.Handover.Feeds = r.standard[syscall.Stdin] >= 0
	if r.newSession {
		err = cmp.Or(err, c.NewSession())
	}
	if r.group >= 0 {
		err = cmp.Or(err, c.SetGroup(r.group))
	}
	if err != nil {
		return process.During(process.Setup, err)
	}
	if r.umask >= 0 {
		c.Umask(uint32(r.umask))
	}
	if r.restoreSignals {
		c.Ignored &^= signals.WriteErrors
	}
	if r.groups != nil {
		c.SetGroups(r.groups)
	}
	if r.gid >= 0 {
		c.SetGroupIDs(r.gid, r.gid)
	}
	if r.uid >= 0 {
		c.SetUserIDs(r.uid, r.uid)
	}
	if r.dir == nil {
		return nil
	}
	return process.During(process.Directory, c.Chdir(t.Sched, *r.dir))
}

// isAwaited reports whether subprocess.run or subprocess.call is starting the child. They kill it when any exception
// interrupts them, but a stop does not wait for that code.
func isAwaited(t *object.Thread) bool {
	const deepest = 8 // Popen has two frames, and a subclass or a wrapper may add some
	first := vm.PeekFrame(t, 0)
	for depth := 1; depth < deepest; depth++ {
		f := vm.PeekFrame(t, depth)
		if f == nil {
			break
		}
		if name := f.Code().Name().String(); f.Globals() == first.Globals() && (name == "run" || name == "call") {
			return true
		}
	}
	return false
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

func toGroups(t *object.Thread, v object.Value) ([]int, error) {
	if v.IsNone() {
		return nil, nil
	}
	list, ok := object.AsList(v)
	if !ok {
		return nil, t.TypeErrorf("setgroups argument must be a list")
	}
	groups := []int{}
	for group, err := range t.Items(list.Value()) {
		if err != nil {
			return nil, err
		}
		if !group.IsInt() {
			return nil, t.TypeErrorf("extra_groups must be integers")
		}
		id, err := toID(t, "gid", group)
		if err != nil {
			return nil, t.ValueErrorf("invalid group id")
		}
		groups = append(groups, id)
	}
	return groups, nil
}

// toID gives -1 for None.
func toID(t *object.Thread, kind string, v object.Value) (int, error) {
	if v.IsNone() {
		return -1, nil
	}
	n, err := t.ToSize(v, nil)
	switch {
	case err != nil:
	case n < 0:
		err = t.Errorf(object.OverflowError, "%s is less than minimum", kind)
	case n >= math.MaxUint32:
		err = t.Errorf(object.OverflowError, "%s is greater than maximum", kind)
	}
	return n, err
}
