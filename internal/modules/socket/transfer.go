package socket

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/network"
)

// maxControl bounds the ancillary data of one message.
const maxControl = 1 << 20

//py:method send(data, flags=0, /)
//py:doc Send some of data, and return how much.
func (s *socket) send(t *object.Thread, data []byte, flags int32) (int, error) {
	return s.sendMessage(t, network.Message{Data: data, Flags: int(flags)})
}

func (s *socket) sendMessage(t *object.Thread, m network.Message) (int, error) {
	n, err := t.Interp.Host.Network.Send(t.Sched, s.fd, m, s.deadline(t))
	return n, failure(t, err)
}

//py:method sendall(data, flags=0, /)
//py:doc Send all of data. The time-out covers the whole of it.
func (s *socket) sendAll(t *object.Thread, data []byte, flags int32) error {
	deadline := s.deadline(t)
	for {
		n, err := t.Interp.Host.Network.Send(t.Sched, s.fd, network.Message{Data: data, Flags: int(flags)}, deadline)
		if err == nil {
			err = t.Poll()
		}
		if data = data[n:]; len(data) == 0 || err != nil {
			return failure(t, err)
		}
	}
}

//py:method sendto(*args)
//py:doc sendto(data[, flags], address) sends data to an address, and returns how much went.
func (s *socket) sendTo(t *object.Thread, args []object.Value) (_ int, err error) {
	if len(args) != 2 && len(args) != 3 {
		return 0, t.TypeErrorf("sendto() takes 2 or 3 arguments (%d given)", len(args))
	}
	var m network.Message
	if m.Data, err = t.ToBytes(args[0]); err != nil {
		return 0, err
	}
	if len(args) == 3 {
		if m.Flags, err = t.ToInt(args[1]); err != nil {
			return 0, err
		}
	}
	if m.Addr, err = s.address(t, "sendto", args[len(args)-1]); err != nil {
		return 0, err
	}
	return s.sendMessage(t, m)
}

//py:method sendmsg(buffers, ancdata=(), flags=0, address=None, /)
//py:doc Send several buffers as one message, with (level, type, data) items of ancillary data.
func (s *socket) sendParts(t *object.Thread, buffers, ancillary object.Value, flags int32, address object.Value) (_ int, err error) {
	m := network.Message{Flags: int(flags)}
	if !address.IsNone() {
		if m.Addr, err = s.address(t, "sendmsg", address); err != nil {
			return 0, err
		}
	}
	if m.Data, err = s.gather(t, buffers); err != nil {
		return 0, err
	}
	for item, err := range t.Items(ancillary) {
		if err == nil {
			m.Control, err = appendControl(t, m.Control, item)
		}
		if err != nil {
			return 0, err
		}
	}
	return s.sendMessage(t, m)
}

// maxGathered is where joining buffers stops on a non-blocking stream. The kernel would take no more,
// and asyncio offers its whole backlog each time.
const maxGathered = 1 << 20

func (s *socket) gather(t *object.Thread, buffers object.Value) (joined []byte, err error) {
	for buffer, err := range t.Items(buffers) {
		var data []byte
		if err == nil {
			data, err = t.ToBytes(buffer)
		}
		if s.limit.isSet && s.kind == unix.SOCK_STREAM {
			data = data[:min(len(data), maxGathered-len(joined))]
		}
		if err == nil {
			joined, err = t.GrowBytes(joined, len(data))
		}
		if err != nil {
			return nil, err
		}
		joined = append(joined, data...)
	}
	return joined, nil
}

func appendControl(t *object.Thread, control []byte, item object.Value) ([]byte, error) {
	fields, ok := item.ExactItems()
	if !ok || len(fields) != 3 {
		return nil, t.TypeErrorf("[sendmsg ancillary data items]() argument must be 3-item sequence, not %s", item.TypeName())
	}
	level, kind, payload := fields[0], fields[1], fields[2]
	var header unix.Cmsghdr
	var err error
	if header.Level, err = t.ToInt32(level); err != nil {
		return nil, err
	}
	if header.Type, err = t.ToInt32(kind); err != nil {
		return nil, err
	}
	data, err := t.ToBytes(payload)
	if err != nil {
		return nil, err
	}
	if len(control)+len(data) > maxControl {
		return nil, t.Errorf(object.OSError, "too much ancillary data")
	}
	header.SetLen(unix.CmsgLen(len(data)))
	encoded := make([]byte, unix.CmsgSpace(len(data)))
	copy(encoded[unix.CmsgLen(0):], data)
	_, err = binary.Encode(encoded, binary.NativeEndian, header)
	return append(control, encoded...), err
}

func (s *socket) receive(t *object.Thread, m *network.Message) (int, error) {
	n, err := t.Interp.Host.Network.Receive(t.Sched, s.fd, m, s.deadline(t))
	return n, failure(t, err)
}

// receiveBytes reads up to size bytes. Callers ask for far more than usually comes, so the
// buffer is the thread's own and only what came is copied.
func (s *socket) receiveBytes(t *object.Thread, function string, size int, m *network.Message) (object.Value, error) {
	if size < 0 {
		return object.Null, t.ValueErrorf("negative buffersize in %s", function)
	}
	scratch := scratchKey.OfThread(t)
	buffer := scratch.buffer
	scratch.buffer = nil // a signal handler may receive too
	if cap(buffer) < size {
		if err := t.ReserveItems(size, 1); err != nil {
			return object.Null, err
		}
		buffer = make([]byte, size)
	}
	m.Data = buffer[:size]
	if _, err := s.receive(t, m); err != nil {
		return object.Null, err
	}
	if cap(buffer) <= maxScratch {
		scratch.buffer = buffer
	}
	return t.NewBytes(object.ViewString(m.Data)).Value(), nil
}

// maxScratch is the largest buffer that a thread keeps, which is what asyncio asks for.
const maxScratch = 256 << 10

//py:state
type scratch struct {
	buffer []byte `copy:"reset"`
}

var scratchKey = object.NewStateKey[scratch]()

//py:method recv(buffersize, flags=0, /)
//py:doc Return up to buffersize bytes. An empty result means that the peer has finished.
func (s *socket) recv(t *object.Thread, size int, flags int32) (object.Value, error) {
	if size == 0 {
		return t.NewBytes("").Value(), nil
	}
	return s.receiveBytes(t, "recv", size, &network.Message{Flags: int(flags)})
}

//py:method recvfrom(buffersize, flags=0, /)
//py:doc Return up to buffersize bytes and the address of their sender.
func (s *socket) recvFrom(t *object.Thread, size int, flags int32) (object.Value, error) {
	m := &network.Message{Flags: int(flags)}
	data, err := s.receiveBytes(t, "recvfrom", size, m)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(data, addressValue(t, m.Addr)), nil
}

//py:method recv_into(buffer, nbytes=0, flags=0)
//py:doc Receive into a buffer, and return how much came.
func (s *socket) recvInto(t *object.Thread, buffer object.Writable, size int, flags int32) (int, error) {
	switch {
	case size < 0:
		return 0, t.ValueErrorf("negative buffersize in recv_into")
	case size > len(buffer):
		return 0, t.ValueErrorf("buffer too small for requested bytes")
	case len(buffer) == 0:
		return 0, nil
	case size > 0:
		buffer = buffer[:size]
	}
	return s.receive(t, &network.Message{Data: buffer, Flags: int(flags)})
}

//py:method recvfrom_into(buffer, nbytes=0, flags=0)
//py:doc Receive into a buffer, and return how much came and the address of its sender.
func (s *socket) recvFromInto(t *object.Thread, buffer object.Writable, size int, flags int32) (object.Value, error) {
	switch {
	case size < 0:
		return object.Null, t.ValueErrorf("negative buffersize in recvfrom_into")
	case size > len(buffer):
		return object.Null, t.ValueErrorf("nbytes is greater than the length of the buffer")
	case size > 0:
		buffer = buffer[:size]
	}
	m := &network.Message{Data: buffer, Flags: int(flags)}
	n, err := s.receive(t, m)
	return t.Pack(object.Int(n), addressValue(t, m.Addr)), err
}

func controlMessage(t *object.Thread, size int, flags int32) (*network.Message, error) {
	if size < 0 || size > maxControl {
		return nil, t.ValueErrorf("invalid ancillary data buffer length")
	}
	return &network.Message{Control: make([]byte, size), Flags: int(flags)}, nil
}

// messageValue returns what recvmsg does.
func messageValue(t *object.Thread, data object.Value, m *network.Message) (object.Value, error) {
	items, err := unix.ParseSocketControlMessage(m.Control)
	ancillary := t.NewList(nil)
	for _, item := range items {
		ancillary.Append(t, t.Pack(object.Int(item.Header.Level), object.Int(item.Header.Type), t.NewBytes(string(item.Data)).Value()))
	}
	return t.Pack(data, ancillary.Value(), object.Int(m.Flags), addressValue(t, m.Addr)), t.OSError(err)
}

//py:method recvmsg(bufsize, ancbufsize=0, flags=0, /)
//py:doc Return a message as (data, ancillary data, flags, address).
func (s *socket) recvMessage(t *object.Thread, size, controlSize int, flags int32) (object.Value, error) {
	m, err := controlMessage(t, controlSize, flags)
	if err != nil {
		return object.Null, err
	}
	data, err := s.receiveBytes(t, "recvmsg()", size, m)
	if err != nil {
		return object.Null, err
	}
	return messageValue(t, data, m)
}

//py:method recvmsg_into(buffers, ancbufsize=0, flags=0, /)
//py:doc Scatter a message over buffers, and return (size, ancillary data, flags, address).
func (s *socket) recvMessageInto(t *object.Thread, buffers object.Value, controlSize int, flags int32) (object.Value, error) {
	m, err := controlMessage(t, controlSize, flags)
	if err != nil {
		return object.Null, err
	}
	var parts []object.Writable
	size := 0
	items, err := t.TupleOf(buffers)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(items.Value()))
	for _, buffer := range items.Items {
		part, err := object.ToWritable(t, buffer)
		if err != nil {
			return object.Null, err
		}
		t.Charge(2 * object.ValueSize)
		parts, size = append(parts, part), size+len(part)
	}
	data, err := s.receiveBytes(t, "recvmsg_into()", size, m)
	if err != nil {
		return object.Null, err
	}
	received := object.Unchecked[object.Bytes](data).Data()
	rest := received
	for _, part := range parts {
		rest = rest[copy(part, rest):]
	}
	return messageValue(t, object.Int(len(received)), m)
}
