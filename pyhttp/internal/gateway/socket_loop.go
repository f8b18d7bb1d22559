package gateway

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/coder/websocket"
)

var errOverdue = errors.New("the task was cancelled, since it went on too long after its socket had closed")

// IsFit reports whether the loop is running and has no fault.
func (l *Loop) IsFit() bool {
	select {
	case <-l.ended:
		return false
	default:
		return l.Fault() == nil
	}
}

// Sockets returns how many sockets the loop has, and whether it would take another.
func (l *Loop) Sockets() (count int, hasRoom bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.sockets), l.sockets != nil && l.IsFit()
}

// Attach has [Loop.Finish] close the socket and wait for its task. Unless it reports false, [Loop.RunSocket] must follow.
func (l *Loop) Attach(s *Socket) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sockets != nil {
		l.sockets[s] = struct{}{}
	}
	return l.sockets != nil
}

// RunSocket runs the task of a socket to its end, and closes the socket if that has not. Of the context, only the values count.
func (l *Loop) RunSocket(ctx context.Context, s *Socket) error {
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.sockets, s)
		close(s.finished)
	}()
	work, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	task := s.task
	l.start(work, task)
	defer task.caller.End()
	var overdue <-chan time.Time
	for closed := s.life.Done(); ; {
		select {
		case <-task.ended:
			if task.failure != nil {
				s.end(closure{code: websocket.StatusInternalError})
			}
			s.end(closure{code: websocket.StatusNormalClosure})
			return task.failure
		case <-l.ended:
			s.end(closure{code: websocket.StatusInternalError})
			return l.endedError()
		case <-closed:
			closed, overdue = nil, s.overdue()
		case <-overdue:
			stop()
			l.cancel(task)
			return errOverdue
		}
	}
}

// overdue says when to cancel the task of a socket that has just closed.
func (s *Socket) overdue() <-chan time.Time {
	s.task.mu.Lock()
	defer s.task.mu.Unlock()
	switch timeout := s.task.x.site.Timeout; {
	case s.isLate:
		return time.After(0)
	case timeout > 0:
		return time.After(timeout)
	}
	return nil
}

// dismissSockets closes the loop's sockets, and waits a while for their tasks.
func (l *Loop) dismissSockets(ctx context.Context, limit time.Duration) {
	l.mu.Lock()
	sockets := slices.Collect(maps.Keys(l.sockets))
	l.sockets = nil
	l.mu.Unlock()
	for _, s := range sockets {
		s.GoAway()
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for _, s := range sockets {
		select {
		case <-s.finished:
		case <-ctx.Done():
		}
	}
}
