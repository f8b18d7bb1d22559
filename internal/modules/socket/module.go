// Package socket is the module _socket, for the IP and Unix families.
package socket

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_socket",
	Doc:       "Sockets and name resolution, which the module socket exports.",
	Functions: functions,
	Types:     []*object.Type{socketType, hostError, addressError},
	Constants: addConstants,
}

//py:exception socket.herror var=hostError base=object.OSError
//py:exception socket.gaierror var=addressError base=object.OSError

// There is no C API, but types.CapsuleType is defined as the class of CAPI.
//
//py:type PyCapsule var=capsuleType

func addConstants(add func(string, object.Value)) {
	add("CAPI", (&object.Instance{Header: object.SharedHeader(capsuleType)}).Value())
	add("SocketType", socketType.Value())
	add("error", object.OSError.Value())
	add("timeout", object.TimeoutError.Value())
	add("has_ipv6", object.True)
	for _, c := range slices.Concat(portableConstants[:], systemConstants[:]) {
		add(c.name, object.Int(c.value))
	}
}

// failure turns an error of package host, which may be nil, into an exception.
func failure(t *object.Thread, err error) error {
	if err == ceval.ErrTimeout {
		return t.Errorf(object.TimeoutError, "timed out")
	}
	return t.OSError(err)
}

// A timeout is how long each operation of a socket may wait. The zero value has no limit.
type timeout struct {
	isSet  bool
	length time.Duration // zero makes the socket non-blocking
}

func toTimeout(t *object.Thread, v object.Value) (timeout, error) {
	if v.IsNone() {
		return timeout{}, nil
	}
	length, err := object.ToSeconds(t, v)
	if err == nil && length < 0 {
		err = t.ValueErrorf("Timeout value out of range")
	}
	return timeout{true, time.Duration(length)}, err
}

func (limit timeout) value() object.Value {
	if !limit.isSet {
		return object.None
	}
	return object.Float(limit.length.Seconds())
}

//py:state
type state struct {
	defaultTimeout timeout
}

var stateKey = object.NewStateKey[state]()

//py:function getdefaulttimeout()
//py:doc Return the time-out that new sockets get, in seconds, or None.
func getDefaultTimeout(t *object.Thread) object.Value { return stateKey.Get(t).defaultTimeout.value() }

//py:function setdefaulttimeout(timeout, /)
//py:doc Set the time-out that new sockets get.
func setDefaultTimeout(t *object.Thread, limit timeout) { stateKey.Get(t).defaultTimeout = limit }

//py:function close(integer, /)
//py:doc Close a socket's descriptor.
func closeDescriptor(t *object.Thread, fd int) error {
	return t.OSError(t.Interp.Host.Descriptors.Close(fd))
}

//py:function dup(integer, /)
//py:doc Duplicate a socket's descriptor.
func dup(t *object.Thread, fd int) (int, error) {
	return collector.NewDescriptor(t, func() (int, error) { return t.Interp.Host.Descriptors.Dup(fd) })
}

//py:function socketpair(family=1, type=1, proto=0, /)
//py:doc Return two sockets that are connected to each other.
func socketPair(t *object.Thread, family, kind, protocol int32) (object.Value, error) {
	var fds [2]int
	_, err := collector.NewDescriptor(t, func() (_ int, err error) {
		fds[0], fds[1], err = t.Interp.Host.Network.SocketPair(int(family), int(kind&^typeFlags), int(protocol))
		return 0, err
	})
	if err != nil {
		return object.Null, err
	}
	pair := t.MakeTuple(len(fds))
	for i, fd := range fds {
		s := newSocket(t, socketType, object.Args{})
		if err := s.adopt(t, fd, family, kind, protocol); err != nil {
			return object.Null, err
		}
		pair.Items[i] = s.Value()
	}
	return pair.Value(), nil
}

func unsigned(t *object.Thread, v object.Value, limit int, cType string) (int, error) {
	n, err := t.ToSize(v, nil)
	switch {
	case err != nil:
	case n < 0:
		err = t.ValueErrorf("Cannot convert negative int")
	case n > limit:
		err = t.Errorf(object.OverflowError, "Python int too large for C %s", cType)
	}
	return n, err
}

//py:function htons(integer, /)
//py:function ntohs(integer, /)
func swap16(t *object.Thread, v object.Value) (int, error) {
	n, err := unsigned(t, v, math.MaxUint16, "uint16_t")
	return int(binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, uint16(n)))), err
}

//py:function htonl(integer, /)
//py:function ntohl(integer, /)
func swap32(t *object.Thread, v object.Value) (uint32, error) {
	n, err := unsigned(t, v, math.MaxUint32, "uint32_t")
	return binary.NativeEndian.Uint32(binary.BigEndian.AppendUint32(nil, uint32(n))), err
}

//py:function CMSG_LEN(length, /)
//py:doc Return the size of an item of ancillary data, without padding.
func controlLength(t *object.Thread, length int) (int, error) {
	return controlSize(t, "CMSG_LEN", length, unix.CmsgLen)
}

//py:function CMSG_SPACE(length, /)
//py:doc Return the size of an item of ancillary data, with padding.
func controlSpace(t *object.Thread, length int) (int, error) {
	return controlSize(t, "CMSG_SPACE", length, unix.CmsgSpace)
}

func controlSize(t *object.Thread, function string, length int, size func(int) int) (int, error) {
	if length < 0 || length > math.MaxInt32 || size(length) > math.MaxInt32 {
		return 0, t.Errorf(object.OverflowError, "%s() argument out of range", function)
	}
	return size(length), nil
}

//py:function gethostname()
//py:doc Return the name of this machine.
func hostName(t *object.Thread) (object.Value, error) {
	if err := t.Audit("socket.gethostname"); err != nil {
		return object.Null, err
	}
	_, node, _, _, _, err := t.Interp.Host.Machine.Uname()
	return t.FSDecode(node), t.OSError(err)
}
