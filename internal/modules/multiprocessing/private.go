package multiprocessing

import (
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// A semaphore is a memmap.Semaphore or a privateSemaphore.
type semaphore interface {
	FD() int
	Close() error
	Count() (int32, error)
	TryTake() (bool, error)
	Take(t *ceval.Thread, deadline time.Time) (bool, error)
	Give(t *ceval.Thread, limit int32) (bool, error)
}

// canShare reports whether the interpreter could start another Python, and leave a semaphore where that would find it.
func canShare(t *object.Thread) bool {
	h := t.Interp.Host
	if !h.Process.MaySpawn() || !h.Memory.CanShareSemaphores() {
		return false
	}
	// The library starts a program to track each named semaphore, and set_executable can say which.
	executable, _ := t.CallImported("multiprocessing.spawn", names.get_executable) // if that fails, so would the tracker
	if executable.IsAbsent() {
		return false
	}
	name, _ := t.FSEncode(executable)
	return name != ""
}

// A privateSemaphore serves the threads of one interpreter, whose turn guards it. It needs no right.
type privateSemaphore struct {
	count   int32
	waiters ceval.WaitList
}

func (*privateSemaphore) FD() int                 { return -1 }
func (*privateSemaphore) Close() error            { return nil }
func (s *privateSemaphore) Count() (int32, error) { return s.count, nil }

func (s *privateSemaphore) TryTake() (bool, error) {
	if s.count == 0 {
		return false, nil
	}
	s.count--
	return true, nil
}

func (s *privateSemaphore) Take(t *ceval.Thread, deadline time.Time) (bool, error) {
	switch err := s.waiters.Wait(t, ceval.Wait{What: "lock", Deadline: deadline}, func() bool { return s.count > 0 }); err {
	case nil:
		return s.TryTake()
	case ceval.ErrTimeout:
		return false, nil
	default:
		return false, err
	}
}

func (s *privateSemaphore) Give(_ *ceval.Thread, limit int32) (bool, error) {
	if s.count >= limit {
		return false, nil
	}
	s.count++
	s.waiters.WakeAll()
	return true, nil
}
