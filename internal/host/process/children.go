package process

import (
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/oscall"
	"github.com/subpy/subpy/internal/host/signals"
)

// children are the processes that one interpreter started and has not yet waited for.
// It can wait for no others, since they belong to the embedding program or to its neighbours.
type children struct {
	waiters ceval.WaitList
	reapers sync.WaitGroup

	mu   sync.Mutex
	list []*child
}

type child struct {
	pid    int
	reaped bool // the id may belong to another process by now
	// news is the last change of state that nobody has been told of.
	news *ChildStatus
}

// A ChildStatus is what wait4(2) says about a child.
type ChildStatus struct {
	PID    int
	Status syscall.WaitStatus
	Usage  syscall.Rusage
}

func (s *ChildStatus) ended() bool { return s.Status.Exited() || s.Status.Signaled() }

func (cs *children) add(pid int, handover *descriptor.Handover) {
	c := &child{pid: pid}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.list = append(cs.list, c)
	cs.reapers.Go(func() { cs.reap(c, handover) })
}

// reap follows a child until it ends.
func (cs *children) reap(c *child, handover *descriptor.Handover) {
	for ended := false; !ended; {
		news := &ChildStatus{PID: c.pid}
		// If something else in the process has waited for the child, it counts as a success.
		_, _ = oscall.Restarting(func() (int, error) {
			return syscall.Wait4(c.pid, &news.Status, syscall.WUNTRACED|syscall.WCONTINUED, &news.Usage)
		})
		if ended = news.ended(); ended {
			cs.mu.Lock()
			c.reaped = true
			cs.mu.Unlock()
			handover.AwaitOutput()
		}
		cs.mu.Lock()
		c.news = news
		cs.mu.Unlock()
		cs.waiters.WakeAll()
	}
}

// take returns news of a child that pid selects, or nil if there is none yet.
func (cs *children) take(pid, options int) (*ChildStatus, error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	var err error = syscall.ECHILD
	for i, c := range cs.list {
		if pid > 0 && pid != c.pid || pid < -1 && -pid != c.pid {
			continue
		}
		err = nil
		switch news := c.news; {
		case news == nil:
		case news.ended():
			cs.list = slices.Delete(cs.list, i, i+1)
			return news, nil
		case news.Status.Stopped() && options&syscall.WUNTRACED != 0,
			news.Status.Continued() && options&syscall.WCONTINUED != 0:
			c.news = nil
			return news, nil
		}
	}
	return nil, err
}

// signal sends a signal to a child or the group it leads, and reports whether pid names one.
func (cs *children) signal(pid int, sig syscall.Signal) (bool, error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for _, c := range cs.list {
		if c.pid == pid && c.reaped {
			return true, nil // to the script it is a zombie
		}
		if c.pid == pid || c.pid == -pid {
			return true, syscall.Kill(pid, sig)
		}
	}
	return false, nil
}

// Wait waits for a child to change state, as wait4(2) does. With WNOHANG, a zero PID says that none has.
// A process group stands for its leader.
func (v *View) Wait(t *ceval.Thread, pid, options int) (ChildStatus, error) {
	var news *ChildStatus
	var err error
	if waitErr := v.children.waiters.Wait(t, ceval.Wait{What: "child"}, func() bool {
		news, err = v.children.take(pid, options)
		return news != nil || err != nil || options&syscall.WNOHANG != 0
	}); waitErr != nil {
		return ChildStatus{}, waitErr
	}
	if news == nil {
		return ChildStatus{}, err
	}
	return *news, nil
}

// Kill sends a signal, as kill(2) does. Only the owner of the process can reach more than its own children.
func (v *View) Kill(pid int, sig syscall.Signal) error {
	if sig < 0 || sig >= signals.Limit {
		return syscall.EINVAL
	}
	if own, err := v.children.signal(pid, sig); own {
		return err
	}
	switch {
	case !v.Owned():
		return syscall.EPERM
	case pid == os.Getpid() && sig != 0:
		v.signals.Raise(sig)
		return nil
	}
	return syscall.Kill(pid, sig)
}

// KillChildren kills the programs that are still running, and waits until they are gone.
func (v *View) KillChildren() {
	cs := &v.children
	cs.mu.Lock()
	for _, c := range cs.list {
		if !c.reaped {
			_ = syscall.Kill(c.pid, syscall.SIGKILL)
		}
	}
	cs.mu.Unlock()
	cs.reapers.Wait()
}
