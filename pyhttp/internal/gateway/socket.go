package gateway

import (
	"context"
	"errors"
	"net"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket"
)

const (
	// messageOverhead is what a message adds to the backlog besides its data, for the smallest buffer that io.ReadAll makes.
	messageOverhead = 512
	// closeGrace bounds a closing handshake, with whatever is still to be sent ahead of it.
	closeGrace = 10 * time.Second
	// silentGrace does so for a client that has not answered a ping.
	silentGrace = time.Second
)

// ErrGoingAway is the error for a handshake that is cut short because its interpreter, or the server, is ending.
var ErrGoingAway = errors.New("the server is going away")

// A closure says why a socket ended.
type closure struct {
	code   websocket.StatusCode // for the application, and for the client if it can still be told
	reason string
}

func (c closure) Error() string { return "closed with code " + strconv.Itoa(int(c.code)) }

var (
	closedAbnormally = closure{code: websocket.StatusAbnormalClosure}
	closedForRestart = closure{code: websocket.StatusServiceRestart}
	closedForSilence = closure{websocket.StatusInternalError, "keepalive ping timeout"} // to the application, it is abnormal
)

// A Socket is what a [Task] has besides a request, if that is for a WebSocket. Until the application accepts it,
// it is served as any request is. Any goroutine may use it.
type Socket struct {
	task *Task

	life     context.Context // its cause is the first closure
	end      context.CancelCauseFunc
	finished chan struct{} // closed when the loop is done with the task
	room     chan struct{} // signalled as the task takes a message

	// The task's mu guards the rest.
	conn      *websocket.Conn // nil until the handshake is done
	wire      *wire
	inbox     []message
	inboxSize int
	isLate    bool // the handshake ran out of time
}

type message struct {
	kind websocket.MessageType
	data []byte
}

func (m message) size() int { return len(m.data) + messageOverhead }

// NewSocket checks the handshake of a request that [Exchange.WantsSocket].
func (x *Exchange) NewSocket() (*Socket, error) {
	if err := x.checkHandshake(); err != nil {
		return nil, err
	}
	s := &Socket{task: newTask(x), finished: make(chan struct{}), room: make(chan struct{}, 1)}
	s.life, s.end = context.WithCancelCause(context.Background())
	s.task.socket = s
	return s, nil
}

// GoAway begins to close the socket with code 1012, or refuses it if it is not open yet.
func (s *Socket) GoAway() { s.end(closedForRestart) }

// closure reports false while the socket is open, or may yet be.
func (s *Socket) closure() (closure, bool) {
	return errors.AsType[closure](context.Cause(s.life))
}

func (s *Socket) wake() { s.task.change(func() {}) }

// Serve is [Exchange.ServeASGI] for a socket: run is to hand it to [Loop.RunSocket]. It returns once the connection
// is closed, and fails only if the handshake does. The context bounds the handshake, and the end of abort cuts the connection.
func (s *Socket) Serve(ctx, abort context.Context, run func(*Task) error) error {
	defer s.task.redirect(ctx).End(s.life)
	handshake, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	context.AfterFunc(s.life, func() {
		if s.wake(); context.Cause(s.life) == closedForRestart {
			interrupt(ErrGoingAway)
		}
	})
	err := s.task.serve(handshake, run)
	if s.conn == nil {
		s.task.change(func() { s.isLate = errors.Is(err, context.DeadlineExceeded) })
		if s.end(closedAbnormally); err != nil && context.Cause(s.life) == closedForRestart {
			return ErrGoingAway // whatever the task made of that
		}
		return err
	}
	defer context.AfterFunc(abort, func() {
		s.end(closedAbnormally)
		_ = s.wire.Conn.Close() // it may be closed already
	})()
	s.converse()
	return nil
}

func (s *Socket) newWire(conn net.Conn) *wire {
	return &wire{Conn: conn, closed: make(chan struct{}), onRoom: s.wake, onBroken: func() { s.end(closedAbnormally) }}
}

// converse keeps an open socket going until it has a closure, and then closes it.
func (s *Socket) converse() {
	listened := make(chan struct{})
	go func() {
		defer close(listened)
		s.listen()
	}()
	s.keepAlive(s.task.x.site.PingInterval)
	// None of these errors is news: the socket has ended, and the client need not be there to hear why.
	c, _ := s.closure()
	grace := closeGrace
	if c == closedForSilence {
		grace = silentGrace
	}
	if _ = s.wire.SetDeadline(time.Now().Add(grace)); c.code != websocket.StatusAbnormalClosure {
		_ = s.conn.Close(c.code, c.reason)
	} else {
		_ = s.wire.Conn.Close()
	}
	_ = s.wire.Close()
	_ = s.conn.CloseNow()
	<-listened
	<-s.wire.closed
}

// listen reads ahead of the application, since only a read answers a ping or notices a close.
func (s *Socket) listen() {
	for s.life.Err() == nil {
		if s.isInboxFull() {
			select {
			case <-s.room:
				s.wire.isHeard.Store(true) // it had no chance to be
			case <-s.life.Done():
			}
			continue
		}
		kind, data, err := s.conn.Read(context.Background()) // a context that ended would cut the connection
		switch {
		case err != nil:
			s.end(s.explain(err))
		case kind == websocket.MessageText && !utf8.Valid(data):
			s.end(closure{websocket.StatusInvalidFramePayloadData, "the text is not UTF-8"})
		default:
			s.deliver(message{kind, data})
		}
	}
}

func (s *Socket) isInboxFull() bool {
	s.task.mu.Lock()
	defer s.task.mu.Unlock()
	return s.inboxSize >= maxBacklog
}

func (s *Socket) deliver(m message) {
	s.task.change(func() {
		if s.life.Err() == nil {
			s.inbox, s.inboxSize = append(s.inbox, m), s.inboxSize+m.size()
		}
	})
}

// take removes the oldest message of the inbox. It needs the task's mu.
func (s *Socket) take() message {
	m, wasFull := s.inbox[0], s.inboxSize >= maxBacklog
	s.inbox[0] = message{}
	if s.inbox, s.inboxSize = s.inbox[1:], s.inboxSize-m.size(); wasFull {
		select {
		case s.room <- struct{}{}:
		default:
		}
	}
	return m
}

// explain returns the closure for a read that failed.
func (s *Socket) explain(err error) closure {
	if c, ok := errors.AsType[websocket.CloseError](err); ok {
		return closure{c.Code, strings.ToValidUTF8(c.Reason, "\uFFFD")}
	}
	switch {
	case errors.Is(err, websocket.ErrMessageTooBig):
		return closure{websocket.StatusMessageTooBig, "the message is too large"}
	case s.wire.hasEnded.Load(), errors.Is(err, net.ErrClosed), errors.Is(err, context.DeadlineExceeded):
		return closedAbnormally
	}
	return closure{code: websocket.StatusProtocolError}
}

// keepAlive returns when the socket has a closure. It gives it one if the client shows no life for an interval after a ping.
func (s *Socket) keepAlive(interval time.Duration) {
	for {
		var due <-chan time.Time
		if interval > 0 {
			due = time.After(interval)
		}
		select {
		case <-s.life.Done():
			return
		case <-due:
			if !s.isAlive(interval) {
				s.end(closedForSilence)
			}
		}
	}
}

// isAlive pings the client. The pong may be stuck behind messages in either direction, so other signs of life count too.
func (s *Socket) isAlive(patience time.Duration) bool {
	w := s.wire
	w.isHeard.Store(false)
	w.written.Store(0)
	ctx, cancel := context.WithTimeout(context.Background(), patience) // if s.life ended the write, that would cut the connection
	answer := make(chan error, 1)
	go func() {
		defer cancel()
		answer <- s.conn.Ping(ctx)
	}()
	select {
	case <-s.life.Done():
		return true
	case err := <-answer:
		isHeldUp := s.isInboxFull() && w.backlog.Load() == 0
		return !errors.Is(err, context.DeadlineExceeded) || isHeldUp || w.isHeard.Load() || w.written.Load() >= maxBacklog
	}
}
