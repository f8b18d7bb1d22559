package network

import (
	"bytes"
	"encoding/binary"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/descriptor"
)

// A Message is what a socket sends or receives in one call.
type Message struct {
	Data []byte
	// Control is ancillary data. The descriptors of an SCM_RIGHTS item are the interpreter's.
	Control []byte
	// Addr is the other party, or nil on a connected socket.
	Addr  unix.Sockaddr
	Flags int
}

// Send sends a message, and returns how much of its data went.
func (st *Stack) Send(t *ceval.Thread, fd int, m Message, deadline time.Time) (int, error) {
	return withSocket(st, fd, func(s socket) (int, error) {
		f, err := s.stream()
		if err == nil && m.Addr != nil {
			m.Addr, err = st.reach(m.Addr)
		}
		if err != nil {
			return 0, err
		}
		var passed []descriptor.File
		defer func() {
			for _, f := range passed {
				_ = descriptor.Release(f)
			}
		}()
		m.Control = bytes.Clone(m.Control)
		if err := translateRights(m.Control, func(fd int) (int, error) {
			return descriptor.With(st.fds, fd, func(f descriptor.File) (int, error) {
				if f, ok := f.(*descriptor.OSFile); ok && !f.Lent() {
					passed = append(passed, descriptor.Retain(f))
					return f.FD, nil
				}
				return -1, syscall.EBADF
			})
		}); err != nil {
			return 0, err
		}
		send := func(fd int, p []byte) (int, error) {
			n, err := unix.SendmsgN(fd, p, m.Control, m.Addr, m.Flags|unix.MSG_DONTWAIT)
			if err == nil {
				m.Control = nil // it goes with the first part only
			}
			return n, err
		}
		n, err := f.Call(func(fd int) (int, error) { return send(fd, m.Data) })
		partial := err == nil && n < len(m.Data) && !f.Nonblocking.Load()
		if m.Flags&unix.MSG_DONTWAIT != 0 || !partial && err != syscall.EAGAIN {
			return n, s.sendFailure(err)
		}
		rest, err := f.WriteFully(t, m.Data[n:], deadline, send)
		return n + rest, s.sendFailure(err)
	})
}

// Receive fills m.Data and m.Control, as m.Flags says, and updates m to describe what came.
// It returns the length of the message, which with MSG_TRUNC can exceed that of the buffer.
func (st *Stack) Receive(t *ceval.Thread, fd int, m *Message, deadline time.Time) (int, error) {
	return withSocket(st, fd, func(s socket) (int, error) {
		f, err := s.stream()
		if err != nil {
			return 0, err
		}
		buffer, control, flags := m.Data, m.Control, m.Flags
		total := 0
		receive := func(fd int) (n int, err error) {
			var controlLen int
			n, controlLen, m.Flags, m.Addr, err = unix.Recvmsg(fd, buffer[total:], control, flags|unix.MSG_DONTWAIT|closeRightsOnExec)
			if err == nil && control != nil {
				m.Control, control = control[:controlLen], nil
			}
			return n, err
		}
		for {
			n, err := f.Call(receive)
			if err == syscall.EAGAIN && flags&unix.MSG_DONTWAIT == 0 {
				n, err = f.WhenReady(t, unix.POLLIN, deadline, receive)
			}
			if n == 0 && err == nil && total == 0 && len(buffer) > 0 {
				err = s.endOfStream()
			}
			if err != nil && total == 0 {
				return 0, err
			}
			total += n
			if n == 0 || total >= len(buffer) || !wantsAll(f, flags) {
				break
			}
		}
		m.Data, m.Flags = buffer[:min(total, len(buffer))], m.Flags&^closeRightsOnExec
		if _, ok := s.(*proxySocket); ok {
			m.Addr = nil
		}
		return total, translateRights(m.Control, func(fd int) (int, error) {
			// As in the kernel, a descriptor that does not fit is dropped.
			fd, _ = st.fds.Add(&descriptor.OSFile{FD: fd})
			return fd, nil
		})
	})
}

// wantsAll reports whether flags ask a receive to go on until its buffer is full.
func wantsAll(f *descriptor.OSFile, flags int) bool {
	if flags&(unix.MSG_WAITALL|unix.MSG_PEEK|unix.MSG_DONTWAIT) != unix.MSG_WAITALL || f.Nonblocking.Load() {
		return false
	}
	kind, _ := f.Call(func(fd int) (int, error) { return unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE) })
	return kind == unix.SOCK_STREAM
}

// translateRights replaces, in place, each descriptor in ancillary data.
func translateRights(control []byte, translate func(fd int) (int, error)) error {
	items, err := unix.ParseSocketControlMessage(control)
	if err != nil {
		return syscall.EINVAL
	}
	for _, item := range items {
		if item.Header.Level != unix.SOL_SOCKET || item.Header.Type != unix.SCM_RIGHTS {
			continue
		}
		for data := item.Data; len(data) >= 4; data = data[4:] {
			fd, err := translate(int(int32(binary.NativeEndian.Uint32(data))))
			if err != nil {
				return err
			}
			binary.NativeEndian.PutUint32(data, uint32(fd))
		}
	}
	return nil
}
