package memmap

import (
	"cmp"
	"path"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
)

// A Semaphore is a counter that processes share by name. The count is in a mapped file, so it costs no
// system call unless someone waits. Waiters sleep on a FIFO, the bell, since that wait can be cancelled.
type Semaphore struct {
	fds    *descriptor.Table
	memory *Mapping
	shared *semaphoreState
	bell   int
}

type semaphoreState struct{ count, waiters atomic.Int32 }

func (mp *Mapper) semaphorePaths(name string) (counter, bell filesys.Path, err error) {
	counter, err = mp.SharedPath(name + ".count")
	return counter, filesys.At(strings.TrimSuffix(counter.Name, "count") + "bell"), err
}

// CanShareSemaphores reports whether the interpreter has a folder to keep named semaphores in.
func (mp *Mapper) CanShareSemaphores() bool {
	counter, _, err := mp.semaphorePaths("any")
	return err == nil && mp.files.Access(filesys.At(path.Dir(counter.Name)), unix.W_OK, 0) == nil
}

// NewSemaphore makes a semaphore under a name that is not in use.
func (mp *Mapper) NewSemaphore(t *ceval.Thread, name string, count int32) (*Semaphore, error) {
	_, bell, err := mp.semaphorePaths(name)
	if err == nil {
		err = mp.files.Mkfifo(bell.Name, 0o600)
	}
	if err != nil {
		return nil, err
	}
	s, err := mp.openSemaphore(t, name, unix.O_CREAT|unix.O_EXCL)
	if err != nil {
		_ = mp.UnlinkSemaphore(name) // the first error says more
		return nil, err
	}
	return s, Guard(func() { s.shared.count.Store(count) })
}

// OpenSemaphore opens a semaphore that exists.
func (mp *Mapper) OpenSemaphore(t *ceval.Thread, name string) (*Semaphore, error) {
	return mp.openSemaphore(t, name, 0)
}

func (mp *Mapper) openSemaphore(t *ceval.Thread, name string, flags int) (*Semaphore, error) {
	const size = unsafe.Sizeof(semaphoreState{})
	counter, bell, err := mp.semaphorePaths(name)
	if err != nil {
		return nil, err
	}
	fd, err := mp.files.Open(t, counter, flags|unix.O_RDWR|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	defer mp.fds.Close(fd) //nolint:errcheck // Nothing was written.
	if err := mp.fds.Ftruncate(fd, int64(size)); err != nil {
		return nil, err
	}
	memory, err := mp.Map(t, fd, 0, int(size), plainProtection, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	s := &Semaphore{fds: mp.fds, memory: memory, shared: (*semaphoreState)(unsafe.Pointer(&memory.Data[0]))}
	if s.bell, err = mp.files.Open(t, bell, unix.O_RDWR|unix.O_NONBLOCK|unix.O_NOFOLLOW, 0); err != nil {
		memory.Close()
		return nil, err
	}
	return s, nil
}

// UnlinkSemaphore removes a semaphore's name. Those who have it open can go on using it.
func (mp *Mapper) UnlinkSemaphore(name string) error {
	counter, bell, err := mp.semaphorePaths(name)
	if err != nil {
		return err
	}
	return cmp.Or(mp.files.Unlink(counter), mp.files.Unlink(bell))
}

// FD returns the descriptor that the semaphore holds.
func (s *Semaphore) FD() int { return s.bell }

// Close releases the semaphore. Call it once.
func (s *Semaphore) Close() error {
	s.memory.Close()
	return s.fds.Close(s.bell)
}

// Count returns the present count.
func (s *Semaphore) Count() (count int32, err error) {
	err = Guard(func() { count = s.shared.count.Load() })
	return count, err
}

// step adds delta to the count, unless that is at bound.
func (s *Semaphore) step(delta, bound int32) (done bool, err error) {
	err = Guard(func() {
		for count := s.shared.count.Load(); !done && count != bound; count = s.shared.count.Load() {
			done = s.shared.count.CompareAndSwap(count, count+delta)
		}
	})
	return done, err
}

// TryTake lowers the count if it is above zero.
func (s *Semaphore) TryTake() (bool, error) { return s.step(-1, 0) }

// Take waits to lower the count, until the deadline if that is not zero.
func (s *Semaphore) Take(t *ceval.Thread, deadline time.Time) (taken bool, err error) {
	if err := Guard(func() { s.shared.waiters.Add(1) }); err != nil {
		return false, err
	}
	defer Guard(func() { s.shared.waiters.Add(-1) }) //nolint:errcheck // Every later call meets the same fault.
	for {
		if taken, err = s.TryTake(); taken || err != nil {
			return taken, err
		}
		if ready, err := s.fds.Poll(t, []descriptor.PollFD{{FD: s.bell, Events: unix.POLLIN}}, deadline); ready == 0 || err != nil {
			return false, err
		}
		if _, err := s.fds.Read(t, s.bell, make([]byte, 1)); err != nil && err != syscall.EAGAIN {
			return false, err
		}
	}
}

// Give raises the count, unless it is at limit.
func (s *Semaphore) Give(t *ceval.Thread, limit int32) (given bool, err error) {
	awaited := false
	if given, err = s.step(1, limit); given {
		err = Guard(func() { awaited = s.shared.waiters.Load() > 0 })
	}
	if awaited {
		if _, err = s.fds.Write(t, s.bell, []byte{0}); err == syscall.EAGAIN {
			err = nil // a full bell is ringing already
		}
	}
	return given, err
}
