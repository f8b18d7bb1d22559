package descriptor

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/oscall"
)

// A poller wakes the waiters of real files when their readiness changes.
//
// It has an event queue of its own (epoll or kqueue), because Go's takes only non-blocking
// descriptors. That queue is in turn watched by Go's, so a waiting interpreter ties up no OS thread.
// The zero value has neither queue nor goroutine until a file first has to be waited for.
type poller struct {
	mu      sync.Mutex
	queue   *os.File
	queueFD int
	files   map[int][]*OSFile // by descriptor; a lent one may serve as several streams
	done    chan struct{}

	interests atomic.Int64 // the registrations of all the epolls that scripts have made
}

func (p *poller) watch(f *OSFile) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if f.watched.Load() {
		return nil
	}
	if p.queue == nil {
		if err := p.start(); err != nil {
			return err
		}
	}
	if err := addToQueue(p.queueFD, f.FD); err != nil && err != syscall.EEXIST {
		return err
	}
	p.files[f.FD] = append(p.files[f.FD], f)
	f.watched.Store(true)
	return nil
}

func (p *poller) forget(f *OSFile) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.files[f.FD] = slices.DeleteFunc(p.files[f.FD], func(other *OSFile) bool { return other == f })
	if len(p.files[f.FD]) == 0 && p.queue != nil {
		delete(p.files, f.FD)
		removeFromQueue(p.queueFD, f.FD)
	}
}

func (p *poller) start() error {
	fd, err := newQueue()
	if err != nil {
		return err
	}
	// Go watches a descriptor that is non-blocking. Darwin sets the flag on a kqueue, yet reports an error.
	_ = unix.SetNonblock(fd, true)
	queue := os.NewFile(uintptr(fd), "poller")
	conn, err := queue.SyscallConn()
	if err != nil {
		_ = queue.Close()
		return oscall.Errno(err)
	}
	p.queue, p.queueFD, p.files, p.done = queue, fd, map[int][]*OSFile{}, make(chan struct{})
	go func() {
		defer close(p.done)
		_ = conn.Read(func(uintptr) bool { // it ends when the queue is closed
			drainQueue(fd, p.wake)
			return false
		})
	}()
	return nil
}

func (p *poller) wake(fd int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range p.files[fd] {
		f.Waiters.WakeAll()
	}
}

func (p *poller) close() {
	p.mu.Lock()
	queue := p.queue
	p.queue = nil
	p.mu.Unlock()
	if queue != nil {
		_ = queue.Close()
		<-p.done
	}
}

// A PollFD is one descriptor of a Poll, with the POLL bits it is waited for and those it has.
type PollFD struct {
	FD              int
	Events, Revents int16
}

// Poll waits until some descriptor is ready, as poll(2) does, or until the deadline, if it is not zero.
// It returns how many are ready.
func (tb *Table) Poll(t *ceval.Thread, fds []PollFD, deadline time.Time) (ready int, err error) {
	files := make([]File, len(fds))
	for i := range fds {
		if f, err := tb.Get(fds[i].FD); err == nil {
			files[i] = f
			f.State().Waiters.Add(t)
		}
	}
	defer func() {
		for _, f := range files {
			if f != nil {
				f.State().Waiters.Remove(t)
				_ = Release(f)
			}
		}
	}()
	err = t.Wait(ceval.Wait{What: "poll", Deadline: deadline}, func() bool {
		ready = pollFiles(files, fds)
		return ready > 0
	})
	if err == ceval.ErrTimeout {
		err = nil
	}
	return ready, err
}

// pollFiles fills in Revents, and counts the descriptors that have some.
// It asks the kernel about all watched files at once.
func pollFiles(files []File, fds []PollFD) (ready int) {
	batch := make([]unix.PollFd, len(fds))
	for i, f := range files {
		batch[i] = unix.PollFd{Fd: -1, Events: fds[i].Events}
		if f, ok := f.(*OSFile); ok && f.watched.Load() {
			batch[i].Fd = int32(f.FD)
		}
	}
	failed := pollNow(batch) != nil
	for i, f := range files {
		switch {
		case fds[i].FD < 0:
			fds[i].Revents = 0
		case f == nil:
			fds[i].Revents = unix.POLLNVAL
		case batch[i].Fd < 0 || failed:
			fds[i].Revents = f.Poll(fds[i].Events)
		default:
			fds[i].Revents = batch[i].Revents
		}
		if fds[i].Revents != 0 {
			ready++
		}
	}
	return ready
}
