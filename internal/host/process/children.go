package process

import (
	"context"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/oscall"
	"github.com/subpy/subpy/internal/host/signals"
)

// children are the processes that one interpreter started.
// It can wait for no others, since they belong to the embedding program or to its neighbours.
type children struct {
	waiters ceval.WaitList
	reapers sync.WaitGroup

	mu     sync.Mutex
	list   []*child     // not yet waited for
	living []*child     // running, or their groups are
	closed oscall.Latch // made with the first child
}

type child struct {
	pid, group int  // the group is -1 if it is the process's
	ownsGroup  bool // the group was made for it, and still has members
	reaped     bool // the id may belong to another process by now
	// news is the last change of state that nobody has been told of.
	news *ChildStatus

	work    context.Context // if set, its end kills the child
	unwatch func() bool
}

// A ChildStatus is what wait4(2) says about a child.
type ChildStatus struct {
	PID    int
	Status syscall.WaitStatus
	Usage  syscall.Rusage
}

func (s *ChildStatus) ended() bool { return s.Status.Exited() || s.Status.Signaled() }

// add follows a child that has started, and calls onEnd before anyone learns of its end.
func (cs *children) add(c *child, onEnd func()) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.closed == nil {
		cs.closed = make(oscall.Latch)
	}
	cs.list, cs.living = append(cs.list, c), append(cs.living, c)
	if c.work != nil {
		c.unwatch = context.AfterFunc(c.work, func() { cs.kill(c) })
	}
	cs.reapers.Go(func() {
		cs.reap(c, onEnd)
		cs.outlive(c)
	})
}

// reap follows a child until it ends.
func (cs *children) reap(c *child, onEnd func()) {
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
			onEnd()
		}
		cs.mu.Lock()
		c.news = news
		cs.mu.Unlock()
		cs.waiters.WakeAll()
	}
}

// outlive forgets the group of a child that has ended, once the group is empty and its number can be reused.
func (cs *children) outlive(c *child) {
	for c.ownsGroup && !cs.closed.IsSet() && syscall.Kill(-c.group, 0) == nil {
		select {
		case <-cs.closed:
		case <-time.After(time.Second):
		}
	}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c.ownsGroup = false
	cs.living = slices.DeleteFunc(cs.living, func(other *child) bool { return other == c })
}

// kill ends children, with their groups and all that they have started.
func (cs *children) kill(doomed ...*child) {
	var roots, groups []int
	cs.mu.Lock()
	for _, c := range doomed {
		if !c.reaped {
			roots = append(roots, c.pid)
		}
		if c.ownsGroup {
			groups = append(groups, c.group)
		}
	}
	cs.mu.Unlock()
	killTrees(roots)
	for _, group := range groups {
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
}

// forget takes a child off the list. The caller holds mu.
func (cs *children) forget(index int) *child {
	c := cs.list[index]
	if cs.list = slices.Delete(cs.list, index, index+1); c.unwatch != nil {
		c.unwatch()
	}
	return c
}

// abandon kills a child that nobody will wait for.
func (cs *children) abandon(pid int) {
	var doomed []*child
	cs.mu.Lock()
	if i := cs.index(pid); i >= 0 {
		doomed = append(doomed, cs.forget(i))
	}
	cs.mu.Unlock()
	cs.kill(doomed...)
}

func (cs *children) index(pid int) int {
	return slices.IndexFunc(cs.list, func(c *child) bool { return c.pid == pid })
}

func (cs *children) has(pid int) bool {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return cs.index(pid) >= 0
}

// isSelected reports whether the first argument of wait4(2) covers c.
func (c *child) isSelected(pid int) bool {
	return pid == -1 || pid == c.pid || pid < -1 && (-pid == c.pid || -pid == c.group) || pid == 0 && (c.group != c.pid)
}

// take returns news of a child that pid selects, or nil if there is none yet.
func (cs *children) take(t *ceval.Thread, pid, options int) (*ChildStatus, error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	var err error = syscall.ECHILD
	for i, c := range cs.list {
		if !c.isSelected(pid) {
			continue
		}
		err = nil
		switch news := c.news; {
		case news == nil:
		case c.work != nil && c.work.Err() != nil && c.work.Done() == t.Context().Done():
			// The thread is about to be stopped, and must not take the killing for the program's result.
		case news.ended():
			cs.forget(i)
			return news, nil
		case news.Status.Stopped() && options&syscall.WUNTRACED != 0,
			news.Status.Continued() && options&syscall.WCONTINUED != 0:
			c.news = nil
			return news, nil
		}
	}
	return nil, err
}

// signal sends a signal to a child or its group, and reports whether pid names one.
func (cs *children) signal(pid int, sig syscall.Signal) (bool, error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if i := cs.index(pid); i >= 0 && cs.list[i].reaped {
		return true, nil // to the script it is a zombie
	}
	if cs.index(max(pid, -pid)) >= 0 || slices.ContainsFunc(cs.living, func(c *child) bool { return c.ownsGroup && c.group == -pid }) {
		return true, syscall.Kill(pid, sig)
	}
	return false, nil
}

// Wait waits for a child to change state, as wait4(2) does. With WNOHANG, a zero PID says that none has.
func (v *View) Wait(t *ceval.Thread, pid, options int) (ChildStatus, error) {
	return v.wait(t, pid, options, ceval.Wait{What: "child"})
}

func (v *View) wait(t *ceval.Thread, pid, options int, w ceval.Wait) (ChildStatus, error) {
	var news *ChildStatus
	var err error
	if waitErr := v.children.waiters.Wait(t, w, func() bool {
		news, err = v.children.take(t, pid, options)
		return news != nil || err != nil || options&syscall.WNOHANG != 0
	}); waitErr != nil {
		return ChildStatus{}, waitErr
	}
	if news == nil {
		return ChildStatus{}, err
	}
	return *news, nil
}

// Kill sends a signal, as kill(2) does. Only the owner of the process can reach more than its own
// children. What any other interpreter sends to the process goes to itself alone.
func (v *View) Kill(pid int, sig syscall.Signal) error {
	if sig < 0 || sig >= signals.Limit {
		return syscall.EINVAL
	}
	if own, err := v.children.signal(pid, sig); own {
		return err
	}
	switch {
	case pid == os.Getpid() && sig != 0 && v.signals.MayRaise(sig):
		v.signals.Raise(sig)
		return nil
	case !v.Owned():
		return syscall.EPERM
	}
	return syscall.Kill(pid, sig)
}

// KillChildren kills the programs that are still running, and those that they started.
// It waits until its own children are gone, but not for long, since one that has changed its user may survive.
func (v *View) KillChildren() {
	const patience = 5 * time.Second
	cs := &v.children
	cs.mu.Lock()
	living := slices.Clone(cs.living)
	for len(cs.list) > 0 {
		cs.forget(len(cs.list) - 1)
	}
	cs.mu.Unlock()
	if cs.closed != nil {
		cs.kill(living...)
		close(cs.closed)
		gone := make(oscall.Latch)
		go func() {
			cs.reapers.Wait()
			close(gone)
		}()
		gone.Await(patience)
	}
}

// HasChildren reports whether the interpreter has started a process that it has not waited for.
func (v *View) HasChildren() bool {
	v.children.mu.Lock()
	defer v.children.mu.Unlock()
	return len(v.children.list) > 0
}
