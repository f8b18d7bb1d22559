package ssl

import (
	"errors"
	"io"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/network"
)

// A transfer carries the bytes of one operation. It gives up the turn only to wait for the socket,
// with no bytes in hand, so several threads can use a connection without locks.
type transfer struct {
	*connection
	t           *object.Thread
	operation   string
	fd          int
	nonblocking bool
	deadline    time.Time
}

func (c *connection) begin(t *object.Thread, operation string) (transfer, error) {
	x := transfer{connection: c, t: t, operation: operation}
	if c.socket.IsNull() {
		return x, nil
	}
	timeout, err := t.CallMethod(c.socket, names.gettimeout)
	if err != nil {
		return x, err
	}
	if !timeout.IsNone() {
		length, err := object.ToSeconds(t, timeout)
		if err != nil {
			return x, err
		}
		x.nonblocking, x.deadline = length == 0, t.Sched.Deadline(time.Duration(length))
	}
	fd, err := t.CallMethod(c.socket, names.fileno)
	if err == nil {
		x.fd, err = t.ToInt(fd)
	}
	if err == nil && x.fd < 0 {
		err = condition(t, sslError, codeSSL, "Underlying socket has been closed.")
	}
	return x, err
}

// send passes on as much output as goes without waiting.
func (x *transfer) send() error {
	out := &x.wire.out
	for out.Len() > 0 {
		var n int
		var err error
		if x.outgoing != nil {
			n, err = x.outgoing.write(x.t, out.Bytes())
		} else {
			n, err = x.t.Interp.Host.Network.Send(x.t.Sched, x.fd, network.Message{Data: out.Bytes(), Flags: unix.MSG_DONTWAIT}, time.Time{})
		}
		if err != nil {
			return err
		}
		out.Next(n)
	}
	return nil
}

// flush passes on all output.
func (x *transfer) flush() error {
	for {
		if err := x.send(); err != syscall.EAGAIN {
			return x.t.OSError(err)
		}
		if err := x.wait(unix.POLLOUT); err != nil {
			return err
		}
	}
}

// receive feeds the wire or waits for the chance to, after which the caller tries again.
// It returns io.EOF at the end of the input.
func (x *transfer) receive() error {
	if err := x.t.Poll(); err != nil {
		return err
	}
	room := x.wire.room()
	var n int
	var err error
	if x.incoming == nil {
		n, err = x.t.Interp.Host.Network.Receive(x.t.Sched, x.fd, &network.Message{Data: room, Flags: unix.MSG_DONTWAIT}, time.Time{})
	} else if n = x.incoming.takeInto(room); n == 0 && !x.incoming.ended {
		err = syscall.EAGAIN
	}
	switch {
	case err == syscall.EAGAIN:
		return x.wait(unix.POLLIN)
	case err != nil:
		return x.t.OSError(err)
	case n == 0:
		return io.EOF
	}
	x.wire.fill(room[:n])
	return nil
}

func (x *transfer) wait(event int16) error {
	if x.nonblocking || x.incoming != nil {
		if event == unix.POLLIN {
			return condition(x.t, wantReadError, codeWantRead, "The operation did not complete (read)")
		}
		return condition(x.t, wantWriteError, codeWantWrite, "The operation did not complete (write)")
	}
	ready, err := x.t.Interp.Host.Descriptors.Poll(x.t.Sched, []descriptor.PollFD{{FD: x.fd, Events: event}}, x.deadline)
	if err == ceval.ErrTimeout || err == nil && ready == 0 {
		return x.t.Errorf(object.TimeoutError, "The %s operation timed out", x.operation)
	}
	return x.t.OSError(err)
}

// fail raises an error of crypto/tls, and tries to send the alert that goes with it.
func (x *transfer) fail(err error) error {
	_ = x.send() // the first error is the one to report
	if fault, ok := errors.AsType[pki.Fault](err); ok {
		return verificationFailure(x.t, fault, x.hostname)
	}
	return protocolError(x.t, err)
}
