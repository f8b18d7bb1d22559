package posix

import (
	"cmp"
	"math"
	"strings"
	"syscall"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/process"
	"github.com/subpy/subpy/internal/host/signals"
	"github.com/subpy/subpy/internal/modules/signal"
)

// The file actions of posix_spawn.
const (
	actionOpen = iota
	actionClose
	actionDup2
	actionCloseFrom
)

// The modes of spawnv.
const (
	modeWait = iota
	modeNoWait
)

var spawnConstants = []constant{
	{"POSIX_SPAWN_OPEN", actionOpen}, {"POSIX_SPAWN_CLOSE", actionClose},
	{"POSIX_SPAWN_DUP2", actionDup2}, {"POSIX_SPAWN_CLOSEFROM", actionCloseFrom},
	{"P_WAIT", modeWait}, {"P_NOWAIT", modeNoWait}, {"P_NOWAITO", modeNoWait},
}

// withCommand calls use with the command for a new child of t. An errno becomes an OSError that names the files.
func withCommand(t *object.Thread, use func(*process.Command) (int, error), filenames ...object.Value) (int, error) {
	collector.BeforeObserving(t)
	c, err := t.Interp.Host.Process.NewCommand(signal.Mask(t))
	if err != nil {
		return 0, t.OSErrorOr(err, filenames...)
	}
	defer c.Close()
	result, err := use(c)
	if failure, ok := err.(process.StartError); ok {
		err = failure.Errno
	}
	return result, t.OSErrorOr(err, filenames...)
}

// start starts a program, or runs it to its end.
func start[T any](t *object.Thread, how func(*ceval.Thread, *process.Command) (T, error), c *process.Command) (result T, err error) {
	err = collector.RetryIfShort(t, func() (err error) {
		result, err = how(t.Sched, c)
		return err
	})
	return result, err
}

// searchPath returns the value of PATH in an environment.
func searchPath(env []string) string {
	for _, entry := range env {
		if value, ok := strings.CutPrefix(entry, "PATH="); ok {
			return value
		}
	}
	return "/bin:/usr/bin"
}

//py:function system(command)
func system(t *object.Thread, command osString) (int, error) {
	if err := t.Audit("os.system", command.value(t)); err != nil {
		return 0, err
	}
	return withCommand(t, func(c *process.Command) (int, error) {
		c.Paths, c.Args = []string{process.Shell}, []string{"sh", "-c", "--", string(command)}
		status, err := start(t, t.Interp.Host.Process.Run, c)
		return int(status), err
	})
}

// spawnOptions are the keyword arguments of posix_spawn. Those that were not given are null or None.
type spawnOptions struct {
	actions, group, mask, defaults, scheduler object.Value
	resetIDs, newSession                      bool
}

//py:function posix_spawn(path, argv, env, /, *, file_actions=(), setpgroup=?, resetids=False, setsid=False, setsigmask=?, setsigdef=?, scheduler=?)
//py:doc Start a program, and return its process id.
func posixSpawn(t *object.Thread, program, argv, env, actions, group object.Value, resetIDs, newSession bool, mask, defaults, scheduler object.Value) (int, error) {
	return spawnWith(t, "posix_spawn", program, argv, env, spawnOptions{actions, group, mask, defaults, scheduler, resetIDs, newSession})
}

//py:function posix_spawnp(path, argv, env, /, *, file_actions=(), setpgroup=?, resetids=False, setsid=False, setsigmask=?, setsigdef=?, scheduler=?)
//py:doc Start a program that is found on PATH, and return its process id.
func posixSpawnp(t *object.Thread, program, argv, env, actions, group object.Value, resetIDs, newSession bool, mask, defaults, scheduler object.Value) (int, error) {
	return spawnWith(t, "posix_spawnp", program, argv, env, spawnOptions{actions, group, mask, defaults, scheduler, resetIDs, newSession})
}

func spawnWith(t *object.Thread, function string, program, argv, env object.Value, options spawnOptions) (int, error) {
	file, err := byName(function).convert(t, program, filesys.CWD)
	if err != nil {
		return 0, err
	}
	defer t.Release(t.Hold(file.given))
	args, err := argumentsOf(t, function, argv)
	if err != nil {
		return 0, err
	}
	var entries []string
	if !env.IsNone() {
		if entries, err = environmentOf(t, env); err != nil {
			return 0, err
		}
	}
	if err := t.Audit("os.posix_spawn", file.given, argv, env); err != nil {
		return 0, err
	}
	return withCommand(t, func(c *process.Command) (int, error) {
		if c.Args, c.Env = args, entries; function == "posix_spawnp" {
			c.Search(file.Name, searchPath(c.Vars.All()))
		} else {
			c.Paths = []string{file.Name}
		}
		if err := options.apply(t, c); err != nil {
			return 0, err
		}
		return start(t, t.Interp.Host.Process.Spawn, c)
	}, file.given)
}

func (o *spawnOptions) apply(t *object.Thread, c *process.Command) error {
	if !o.scheduler.IsAbsent() {
		if !o.scheduler.IsA(object.TupleType) {
			return t.TypeErrorf("posix_spawn: scheduler must be a tuple or None")
		}
		return t.Errorf(object.NotImplementedError, "The scheduler option is not supported in this system.")
	}
	if err := o.applySignals(t, c); err != nil {
		return err
	}
	if o.newSession {
		_ = c.NewSession() // it leads no group yet
	}
	if !o.group.IsAbsent() {
		group, err := t.ToInt32(o.group)
		if err == nil {
			err = c.SetGroup(int(group))
		}
		if err != nil {
			return err
		}
	}
	if o.resetIDs {
		c.SetGroupIDs(-1, c.Identity.GID)
		c.SetUserIDs(-1, c.Identity.UID)
	}
	return applyFileActions(t, c, o.actions)
}

func (o *spawnOptions) applySignals(t *object.Thread, c *process.Command) error {
	if !o.mask.IsNull() {
		mask, err := signal.ToSet(t, o.mask)
		if err != nil {
			return err
		}
		c.Blocked = signals.Set(mask)
	}
	if o.defaults.IsNull() {
		return nil
	}
	defaults, err := signal.ToSet(t, o.defaults)
	c.Ignored &^= signals.Set(defaults)
	return err
}

// A fileAction is one of those that posix_spawn takes.
type fileAction struct {
	numbers []int // the kind, and then its arguments but for the path
	path    string
}

// applyFileActions checks every action before it takes any, since opening a file can empty it.
func applyFileActions(t *object.Thread, c *process.Command, list object.Value) error {
	if list.IsAbsent() {
		return nil
	}
	items, err := t.TupleOf(list)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(items.Value()))
	actions := make([]fileAction, len(items.Items))
	for i, item := range items.Items {
		if actions[i], err = parseFileAction(t, item); err != nil {
			return err
		}
	}
	for _, action := range actions {
		if err := cmp.Or(action.apply(t, c), t.Poll()); err != nil {
			return err
		}
	}
	return nil
}

func parseFileAction(t *object.Thread, v object.Value) (action fileAction, err error) {
	tuple, ok := object.AsTuple(v)
	if !ok || len(tuple.Items) == 0 {
		return action, t.TypeErrorf("Each file_actions element must be a non-empty tuple")
	}
	kind, err := t.ToInt(tuple.Items[0])
	if err != nil {
		return action, err
	}
	lengths := [...]int{actionOpen: 5, actionClose: 2, actionDup2: 3, actionCloseFrom: 2}
	if kind < 0 || kind >= len(lengths) {
		return action, t.TypeErrorf("Unknown file_actions identifier")
	}
	if len(tuple.Items) != lengths[kind] {
		return action, t.TypeErrorf("%s file_action tuple must have %d elements",
			[...]string{"An open", "A close", "A dup2", "A closefrom"}[kind], lengths[kind])
	}
	for i, item := range tuple.Items {
		var n int32
		if kind == actionOpen && i == 2 {
			action.path, err = t.FSEncode(item)
		} else if n, err = t.ToInt32(item); err == nil {
			action.numbers = append(action.numbers, int(n))
		}
		if err != nil {
			return action, err
		}
	}
	if action.numbers[1] < 0 {
		return action, t.OSError(syscall.EBADF)
	}
	return action, nil
}

func (a fileAction) apply(t *object.Thread, c *process.Command) error {
	files, fd := c.Handover.Files(), a.numbers[1]
	switch a.numbers[0] {
	case actionClose:
		_ = files.Close(fd) // as in glibc, it need not be open
	case actionCloseFrom:
		files.CloseRange(fd, math.MaxInt)
	case actionDup2:
		c.Handover.Feeds = c.Handover.Feeds || a.numbers[2] == syscall.Stdin
		return files.Dup2(fd, a.numbers[2], true)
	case actionOpen:
		flags := a.numbers[2]
		opened, err := c.Open(t.Sched, a.path, flags, uint32(a.numbers[3]))
		if err != nil {
			return err
		}
		if opened != fd {
			defer files.Close(opened) //nolint:errcheck // Nothing was written.
		}
		return files.Dup2(opened, fd, opened != fd || flags&syscall.O_CLOEXEC == 0)
	}
	return nil
}

// The module os builds the spawn functions on fork where there is one, and otherwise takes them from here.

//py:function spawnv(mode, file, args)
//py:doc Start a program. Return its process id with P_NOWAIT, and with P_WAIT its exit code.
func spawnv(t *object.Thread, mode int32, program osString, argv object.Value) (int, error) {
	return spawnInMode(t, mode, program, argv, object.None, false)
}

//py:function spawnve(mode, file, args, env)
//py:doc Like spawnv, with an environment.
func spawnve(t *object.Thread, mode int32, program osString, argv, env object.Value) (int, error) {
	return spawnInMode(t, mode, program, argv, env, false)
}

//py:function spawnvp(mode, file, args)
//py:doc Like spawnv, for a program that is found on PATH.
func spawnvp(t *object.Thread, mode int32, program osString, argv object.Value) (int, error) {
	return spawnInMode(t, mode, program, argv, object.None, true)
}

//py:function spawnvpe(mode, file, args, env)
//py:doc Like spawnvp, with an environment.
func spawnvpe(t *object.Thread, mode int32, program osString, argv, env object.Value) (int, error) {
	return spawnInMode(t, mode, program, argv, env, true)
}

func spawnInMode(t *object.Thread, mode int32, program osString, argv, env object.Value, searches bool) (int, error) {
	args, err := argumentsOf(t, "spawn", argv)
	if err != nil {
		return 0, err
	}
	entries := t.Interp.Host.Env.All()
	if !env.IsNone() {
		if entries, err = environmentOf(t, env); err != nil {
			return 0, err
		}
	}
	if err := t.Audit("os.spawn", object.Int(mode), program.value(t), argv, env); err != nil {
		return 0, err
	}
	return withCommand(t, func(c *process.Command) (int, error) {
		if c.Args, c.Env, c.IsAwaited = args, entries, mode != modeNoWait; searches {
			c.Search(string(program), searchPath(entries))
		} else {
			c.Paths = []string{string(program)}
		}
		programs := &t.Interp.Host.Process
		pid, err := start(t, programs.Spawn, c)
		if failure, ok := err.(process.StartError); ok && failure.Stage == process.Exec {
			c.Paths, c.Args = []string{process.Shell}, []string{"sh", "-c", "exit 127"} // as a forked child would
			pid, err = start(t, programs.Spawn, c)
		}
		if err != nil || mode == modeNoWait {
			return pid, err
		}
		ended, err := programs.Wait(t.Sched, pid, 0)
		if err != nil {
			return 0, err
		}
		return exitCode(t, int32(ended.Status))
	})
}
