package process

import (
	"os"
	"syscall"

	"github.com/subpy/subpy/internal/host/oscall"
)

// Shell is the program that runs command lines.
const Shell = "/bin/sh"

// hasTerminal reports whether the process has a controlling terminal.
func hasTerminal() bool {
	fd, err := syscall.Open("/dev/tty", syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err == nil {
		_ = syscall.Close(fd)
	}
	return err == nil
}

// reserveGroup makes a process group for a child to join before release is called. A child that led
// its group could not start a session. Where there is no shell it must, and the result is 0.
func reserveGroup() (group int, release func()) {
	r, w, err := os.Pipe()
	if err != nil {
		return 0, func() {}
	}
	defer r.Close()
	leader, err := syscall.ForkExec(Shell, []string{"sh", "-c", "read line"}, &syscall.ProcAttr{
		Files: []uintptr{r.Fd()}, Sys: &syscall.SysProcAttr{Setpgid: true},
	})
	return leader, func() {
		if err == nil {
			_ = syscall.Kill(leader, syscall.SIGKILL)
			awaitExit(leader)
		}
		_ = w.Close()
	}
}

func awaitExit(pid int) {
	_, _ = oscall.Restarting(func() (int, error) { return syscall.Wait4(pid, nil, 0, nil) })
}

// killTrees kills processes and all their descendants. Each is stopped first, so that it starts no more,
// and its children keep it as their parent until they have been found.
func killTrees(roots []int) {
	const deepest = 64 // a bound for processes that cannot be stopped
	doomed := map[int]bool{}
	for round, found := 0, roots; len(found) > 0 && round < deepest; round++ {
		for _, pid := range found {
			doomed[pid] = true
			_ = syscall.Kill(pid, syscall.SIGSTOP)
		}
		found = nil
		for pid, parent := range parents() {
			if doomed[parent] && !doomed[pid] {
				found = append(found, pid)
			}
		}
	}
	for pid := range doomed {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}
