package process

import (
	"cmp"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/oscall"
	"github.com/subpy/subpy/internal/host/signals"
)

// A step is a system call that a child makes between fork and exec.
type step struct {
	call    oscall.Raw
	stage   Stage
	mayFail bool
}

// A plan is all that a forked child does. Go's runtime does not work there, so the child only makes prepared calls.
type plan struct {
	block, fork, unblock oscall.Raw // for the parent
	steps                []step     // the last is exec
	failure              [2]byte    // the stage and the errno
	report, exit         oscall.Raw
}

// fork starts a child that needs more done to it than package syscall offers.
func (l *launch) fork(path string) (int, error) {
	failures, reporter, err := l.reportPipe()
	if err != nil {
		return 0, During(Setup, oscall.Errno(err))
	}
	defer failures.Close()
	var pid int
	p, err := l.plan(path, reporter)
	if err == nil {
		syscall.ForkLock.Lock()
		pid, err = p.run()
		syscall.ForkLock.Unlock()
	}
	_ = unix.Close(reporter)
	if err != nil {
		return 0, During(Setup, err)
	}
	if _, err := io.ReadFull(failures, p.failure[:]); err != nil {
		return pid, nil // exec has closed the pipe
	}
	awaitExit(pid)
	return 0, StartError{Stage(p.failure[0]), syscall.Errno(p.failure[1])}
}

// reportPipe returns a pipe whose writing end has a number that the child has no other use for.
func (l *launch) reportPipe() (r *os.File, w int, err error) {
	r, original, err := os.Pipe()
	if err != nil {
		return nil, -1, err
	}
	defer original.Close()
	if w, err = duplicateOutside(int(original.Fd()), l.fds); err != nil {
		_ = r.Close()
	}
	return r, w, err
}

// run forks. The child has no other thread, and must neither allocate, grow its stack nor run a signal handler.
//
//go:nosplit
//go:norace
func (p *plan) run() (int, error) {
	_, _, _ = p.block.Do()
	pid, second, errno := p.fork.Do()
	if errno != 0 || !isChild(pid, second) {
		if _, _, _ = p.unblock.Do(); errno != 0 {
			return 0, errno
		}
		return int(pid), nil
	}
	for i := range p.steps {
		s := &p.steps[i]
		if _, _, errno := s.call.Do(); errno != 0 && !s.mayFail {
			p.failure[0], p.failure[1] = byte(s.stage), byte(errno)
			break
		}
	}
	_, _, _ = p.report.Do()
	for {
		_, _, _ = p.exit.Do()
	}
}

func (p *plan) must(stage Stage, trap uintptr, args ...any) {
	p.steps = append(p.steps, step{call: oscall.NewRaw(trap, args...), stage: stage})
}

func (p *plan) try(call oscall.Raw) { p.steps = append(p.steps, step{call: call, mayFail: true}) }

func (l *launch) plan(path string, reporter int) (*plan, error) {
	old := new(signals.Set)
	p := &plan{
		block: signals.MaskCall(signals.SetMask, new(^signals.Set(0)), old), fork: forkCall(),
		unblock: signals.MaskCall(signals.SetMask, old, nil), exit: oscall.NewRaw(unix.SYS_EXIT, 255),
	}
	p.report = oscall.NewRaw(unix.SYS_WRITE, reporter, unsafe.Pointer(&p.failure), len(p.failure))
	for sig := range signals.Changeable.All() {
		p.try(signals.ActionCall(sig, l.Ignored.Has(sig)))
	}
	if l.dir.FD != unix.AT_FDCWD {
		p.must(Directory, unix.SYS_FCHDIR, l.dir.FD)
	}
	if l.umask >= 0 {
		p.must(Setup, unix.SYS_UMASK, l.umask)
	}
	if l.group >= 0 {
		p.must(Setup, unix.SYS_SETPGID, 0, l.group)
	}
	if l.newSession {
		p.must(Setup, unix.SYS_SETSID)
	}
	if l.terminal >= 0 {
		p.must(Preexec, unix.SYS_IOCTL, l.terminal, unix.TIOCSCTTY, 0)
	}
	limit := inheritedFileLimit()
	p.try(oscall.NewRaw(unix.SYS_SETRLIMIT, unix.RLIMIT_NOFILE, unsafe.Pointer(&unix.Rlimit{Cur: limit.Max, Max: limit.Max})))
	l.planDescriptors(p, reporter)
	p.try(oscall.NewRaw(unix.SYS_SETRLIMIT, unix.RLIMIT_NOFILE, unsafe.Pointer(&limit)))
	p.steps = append(p.steps, l.changes...)
	p.try(signals.MaskCall(signals.SetMask, new(l.Blocked), nil))

	program, pathErr := syscall.BytePtrFromString(path)
	args, argsErr := syscall.SlicePtrFromStrings(l.Args)
	env, envErr := syscall.SlicePtrFromStrings(l.env)
	if err := cmp.Or(pathErr, argsErr, envErr); err != nil {
		return nil, err
	}
	p.must(Exec, unix.SYS_EXECVE, unsafe.Pointer(program), unsafe.Pointer(&args[0]), unsafe.Pointer(&env[0]))
	return p, nil
}

// planDescriptors gives each real descriptor its number in the child, and closes the rest.
func (l *launch) planDescriptors(p *plan, reporter int) {
	inUse := map[int]bool{reporter: true}
	for target, source := range l.fds {
		inUse[target], inUse[source] = true, true
	}
	sources, unwanted, spare := maps.Clone(l.fds), slices.Clone(l.strays), 0
	for target, source := range l.fds {
		if replacement, ok := l.fds[source]; ok && replacement != source { // it must be moved out of the way first
			for inUse[spare] {
				spare++
			}
			p.must(Setup, sysDup, source, spare, 0)
			sources[target], inUse[spare], unwanted = spare, true, append(unwanted, spare)
		}
	}
	for target, source := range sources {
		if source == target {
			p.must(Setup, unix.SYS_FCNTL, target, unix.F_SETFD, 0)
		} else {
			p.must(Setup, sysDup, source, target, 0)
		}
	}
	for _, fd := range unwanted {
		if _, isWanted := l.fds[fd]; !isWanted && fd != reporter {
			p.try(oscall.NewRaw(unix.SYS_CLOSE, fd))
		}
	}
}

// inheritedFileLimit returns the limit on descriptors that a child starts with. Go raises the process's to
// one below the hard limit, and puts the old one back in the programs that it starts.
func inheritedFileLimit() (limit unix.Rlimit) {
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // every system has this one
	if limit.Cur == limit.Max-1 {
		limit.Cur = min(limit.Cur, startingFileLimit())
	}
	return limit
}

// startingFileLimit asks a program, since Go tells nobody else.
var startingFileLimit = sync.OnceValue(func() uint64 {
	answer, _ := exec.Command(Shell, "-c", "ulimit -n").Output()
	if limit, err := strconv.ParseUint(strings.TrimSpace(string(answer)), 10, 64); err == nil {
		return limit
	}
	return unix.RLIM_INFINITY
})
