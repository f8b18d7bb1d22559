package descriptor

import (
	"encoding/binary"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/oscall"
)

// interestsPerFile, times the limit on files, bounds a table's registrations. The kernel has one allowance of them for
// the whole process, and Go's own networking draws on it.
const interestsPerFile = 8

// An epollFile is an epoll of the kernel's. Files that the kernel knows are registered there. The others are
// queued when they announce that they are ready, and an eventfd, the bell, is readable while the queue has any.
type epollFile struct {
	OSFile
	table *Table

	mu        sync.Mutex
	interests map[interestKey]*interest
	byRealFD  map[int32]*interest
	queue     []*interest
	bell      int // -1 until it is needed
	isRinging bool
	buffer    []unix.EpollEvent
}

// An interestKey has both parts, since a registration lasts as long as its file, even if the number is closed and reused.
type interestKey struct {
	fd   int
	file File
}

// An interest is one registration. It does not keep its file open.
type interest struct {
	interestKey
	epoll    *epollFile
	events   uint32
	real     *OSFile // what the kernel watches for it, if anything
	uncount  func()  // set if real is a duplicate, which the interest owns
	isQueued bool
	isSpent  bool // it is removed, or has had its one shot
}

// NewEpoll returns the descriptor of a new epoll. It is not inheritable.
func (tb *Table) NewEpoll() (int, error) {
	fd, err := newQueue()
	if err != nil {
		return -1, err
	}
	e := &epollFile{OSFile: OSFile{FD: fd, poller: &tb.poller}, table: tb, bell: -1}
	e.interests, e.byRealFD = map[interestKey]*interest{}, map[int32]*interest{}
	if err := tb.poller.watch(&e.OSFile); err != nil {
		_ = e.Close()
		return -1, err
	}
	return tb.Add(e)
}

func (tb *Table) useEpoll(fd int, call func(*epollFile) error) error {
	return tb.Use(fd, func(f File) error {
		if e, ok := f.(*epollFile); ok {
			return call(e)
		}
		return syscall.EINVAL
	})
}

// EpollControl is epoll_ctl(2).
func (tb *Table) EpollControl(epoll int, op EpollOp, fd int, events uint32) error {
	events &^= unix.EPOLLWAKEUP // it would keep the machine awake
	return tb.useEpoll(epoll, func(e *epollFile) error {
		return tb.Use(fd, func(f File) error {
			if isAlwaysReady(f) {
				return syscall.EPERM
			}
			e.mu.Lock()
			defer e.mu.Unlock()
			switch in := e.interests[interestKey{fd, f}]; {
			case op == EpollAdd && in == nil:
				return e.add(&interest{interestKey: interestKey{fd, f}, epoll: e, events: events})
			case op == EpollAdd:
				return syscall.EEXIST
			case in == nil:
				return syscall.ENOENT
			case op == EpollModify:
				return e.modify(in, events)
			default:
				e.remove(in)
				return nil
			}
		})
	})
}

// isAlwaysReady reports whether f stands for a kind of file that the kernel would refuse to watch.
func isAlwaysReady(f File) bool {
	switch f.(type) {
	case *readerFile, *writerFile:
		return false
	}
	_, isReal := AsOSFile(f)
	return !isReal
}

// watchable returns the file that the kernel can watch in place of f, or nil.
func watchable(f File) *OSFile {
	if proxy, ok := f.(Proxy); ok && !proxy.IsTransparent() {
		return nil
	}
	real, _ := AsOSFile(f)
	return real
}

func (e *epollFile) add(in *interest) (err error) {
	if before := e.table.poller.interests.Add(1) - 1; before/interestsPerFile >= int64(e.table.limit) {
		e.table.poller.interests.Add(-1)
		return syscall.ENOSPC
	}
	e.interests[in.interestKey] = in
	in.file.State().observers.add(in)
	if real := watchable(in.file); real != nil {
		err = e.handToKernel(in, real)
	} else if err = e.makeBell(); err == nil {
		e.review(in)
	}
	if err != nil {
		e.remove(in)
	}
	return err
}

func (e *epollFile) tellKernel(op int, real *OSFile, events uint32) error {
	return real.Control(func(fd int) error {
		return unix.EpollCtl(e.FD, op, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)})
	})
}

func (e *epollFile) handToKernel(in *interest, real *OSFile) error {
	// Duplicates in the table share one real descriptor, which the kernel takes only once.
	if e.byRealFD[int32(real.FD)] != nil {
		uncount, err := e.table.CountUnnumbered()
		if err != nil {
			return err
		}
		fd, err := real.Call(Duplicate)
		if err != nil {
			uncount()
			return err
		}
		real, in.uncount = &OSFile{FD: fd}, uncount
	}
	in.real, e.byRealFD[int32(real.FD)] = real, in
	err := e.tellKernel(unix.EPOLL_CTL_ADD, real, in.events)
	if err != nil {
		e.takeFromKernel(in)
	}
	return err
}

func (e *epollFile) takeFromKernel(in *interest) {
	_ = e.tellKernel(unix.EPOLL_CTL_DEL, in.real, 0) // the owner of a lent file may have closed it
	delete(e.byRealFD, int32(in.real.FD))
	if in.uncount != nil {
		_ = in.real.Close()
		in.uncount()
	}
	in.real, in.uncount = nil, nil
}

func (e *epollFile) modify(in *interest, events uint32) error {
	in.events, in.isSpent = events, false
	if in.real != nil {
		return e.tellKernel(unix.EPOLL_CTL_MOD, in.real, events)
	}
	e.review(in)
	return nil
}

func (e *epollFile) remove(in *interest) {
	if e.interests[in.interestKey] != in {
		return
	}
	delete(e.interests, in.interestKey)
	in.file.State().observers.remove(in)
	if in.real != nil {
		e.takeFromKernel(in)
	}
	in.isSpent = true
	e.setQueued(in, false)
	e.table.poller.interests.Add(-1)
}

func (in *interest) fileChanged() {
	in.epoll.mu.Lock()
	defer in.epoll.mu.Unlock()
	in.epoll.review(in)
}

func (in *interest) fileClosing() {
	in.epoll.mu.Lock()
	defer in.epoll.mu.Unlock()
	in.epoll.remove(in)
}

// review queues an interest that the kernel does not watch, if its file is ready. It returns the file's events.
func (e *epollFile) review(in *interest) (events uint32) {
	if in.real != nil || in.isSpent {
		return 0
	}
	if real := watchable(in.file); real == nil {
		events = uint32(uint16(in.file.Poll(int16(in.events)))) // the low bits are those of poll(2)
	} else if e.handToKernel(in, real) != nil {
		events = unix.EPOLLERR // or the script would never hear of the file again
	}
	e.setQueued(in, events != 0)
	return events
}

func (e *epollFile) makeBell() error {
	if e.bell >= 0 {
		return nil
	}
	bell, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		return err
	}
	if err := e.tellKernel(unix.EPOLL_CTL_ADD, &OSFile{FD: bell}, unix.EPOLLIN); err != nil {
		_ = unix.Close(bell)
		return err
	}
	e.bell = bell
	return nil
}

func (e *epollFile) setQueued(in *interest, isQueued bool) {
	if in.isQueued == isQueued {
		return
	}
	if in.isQueued = isQueued; isQueued {
		e.queue = append(e.queue, in)
	} else {
		e.queue = slices.DeleteFunc(e.queue, func(other *interest) bool { return other == in })
	}
	if e.isRinging == (len(e.queue) > 0) {
		return
	}
	// Neither call can fail, since the count is only ever 0 or 1.
	count := binary.NativeEndian.AppendUint64(nil, 1)
	if e.isRinging = !e.isRinging; e.isRinging {
		_, _ = unix.Write(e.bell, count)
	} else {
		_, _ = unix.Read(e.bell, count)
	}
}

// EpollWait waits until an epoll has events, or until the deadline if that is not zero. It returns no more than most.
func (tb *Table) EpollWait(t *ceval.Thread, epoll, most int, deadline time.Time) (ready []EpollEvent, err error) {
	err = tb.useEpoll(epoll, func(e *epollFile) (failure error) {
		if ready, failure = e.harvest(most); len(ready) > 0 || failure != nil {
			return failure
		}
		if !deadline.IsZero() && !t.Turn().Now().Before(deadline) {
			return nil
		}
		if err := e.Waiters.Wait(t, ceval.Wait{What: "poll", Deadline: deadline}, func() bool {
			ready, failure = e.harvest(most)
			return len(ready) > 0 || failure != nil
		}); err != nil && err != ceval.ErrTimeout {
			return err
		}
		return failure
	})
	return ready, err
}

// harvest takes the events that are there now.
func (e *epollFile) harvest(most int) (ready []EpollEvent, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	size := min(most, len(e.interests)+1)
	e.buffer = slices.Grow(e.buffer[:0], size)[:size]
	n, err := oscall.Restarting(func() (int, error) { return unix.EpollWait(e.FD, e.buffer, 0) })
	if n <= 0 {
		return nil, err
	}
	ready, hasRung := make([]EpollEvent, 0, n), false
	for _, event := range e.buffer[:n] {
		if in := e.byRealFD[event.Fd]; in != nil {
			ready = append(ready, EpollEvent{in.fd, event.Events})
		}
		hasRung = hasRung || int(event.Fd) == e.bell
	}
	if hasRung {
		ready = e.harvestQueue(ready, most)
	}
	return ready, nil
}

// harvestQueue adds the events of queued interests. Those that stay ready go to the back, so that each has its turn.
func (e *epollFile) harvestQueue(ready []EpollEvent, most int) []EpollEvent {
	for _, in := range slices.Clone(e.queue) {
		if len(ready) == most {
			break
		}
		if events := e.review(in); events != 0 {
			ready = append(ready, EpollEvent{in.fd, events})
			if in.isSpent = in.events&unix.EPOLLONESHOT != 0; in.isSpent || in.events&unix.EPOLLET != 0 {
				e.setQueued(in, false)
			} else {
				e.queue = append(e.queue[1:], in)
			}
		}
	}
	return ready
}

func (e *epollFile) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, in := range e.interests {
		e.remove(in)
	}
	if e.bell >= 0 {
		_ = unix.Close(e.bell)
	}
	return e.OSFile.Close()
}
