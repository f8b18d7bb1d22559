// Package termios is the module termios.
package termios

import (
	"errors"
	"math"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/modules/preexec"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines termios.
var Module = &object.ModuleDef{
	Name:      "termios",
	Doc:       "The settings of terminals.",
	Functions: preexec.Guard("termios", functions, nil, ""),
	Types:     []*object.Type{termiosError},
	Constants: addConstants,
}

//py:exception termios.error var=termiosError

type constant struct {
	name  string
	value int
}

// When a change of mode takes effect.
const (
	now = iota
	afterDrain
	afterFlush
)

func addConstants(add func(string, object.Value)) {
	own := []constant{{"TCSANOW", now}, {"TCSADRAIN", afterDrain}, {"TCSAFLUSH", afterFlush}, {"NCCS", controlCount}, {"FIONREAD", descriptor.UnreadRequest}}
	for _, table := range [][]constant{own, constants, systemConstants} {
		for _, c := range table {
			add(c.name, object.Int(c.value))
		}
	}
}

// raise turns a system error into termios.error.
func raise(t *object.Thread, err error) error {
	if _, raised := err.(*object.Exception); raised {
		return err
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return t.Raise(t.NewException(termiosError, object.Int(int(errno)), t.Text(object.Strerror(errno))))
	}
	return err
}

//py:function tcgetattr(fd, /)
//py:doc Return [iflag, oflag, cflag, lflag, ispeed, ospeed, cc].
func getMode(t *object.Thread, fd object.Descriptor) (*object.List, error) {
	mode, err := t.Interp.Host.Terminals.Mode(int(fd))
	if err != nil {
		return nil, raise(t, err)
	}
	var codes [controlCount]byte
	copy(codes[:], mode.Cc[:])
	controls := t.NewList(nil)
	for i, code := range codes {
		if (i == unix.VMIN || i == unix.VTIME) && mode.Lflag&unix.ICANON == 0 {
			controls.Append(t, object.Int(code))
		} else {
			controls.Append(t, t.AdoptBytes([]byte{code}).Value())
		}
	}
	result := t.NewList(nil)
	input, output := speeds(mode)
	for _, n := range []word{mode.Iflag, mode.Oflag, mode.Cflag, mode.Lflag, input, output} {
		result.Append(t, object.Int(int64(n)))
	}
	result.Append(t, controls.Value())
	return result, nil
}

// listOf returns a copy of the items of v, which must be a list of that length.
func listOf(t *object.Thread, v object.Value, length int, what string) (*object.Tuple, error) {
	if v.IsA(object.ListType) {
		if items, err := t.TupleOf(v); err != nil || len(items.Items) == length {
			return items, err
		}
	}
	return nil, t.TypeErrorf("tcsetattr: %s must be %d element list", what, length)
}

//py:function tcsetattr(fd, when, attributes, /)
//py:doc Set a terminal's mode from a list such as tcgetattr returns.
func setMode(t *object.Thread, fd object.Descriptor, when int32, attributes object.Value) error {
	fields, err := listOf(t, attributes, 7, "attributes")
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(fields.Value()))
	h := t.Interp.Host
	mode, err := h.Terminals.Mode(int(fd))
	if err != nil {
		return raise(t, err)
	}
	var input, output word
	for i, field := range []*word{&mode.Iflag, &mode.Oflag, &mode.Cflag, &mode.Lflag, &input, &output} {
		n, err := t.ToInt64(fields.Items[i])
		if err != nil {
			return err
		}
		*field = word(n)
	}
	if err := setControls(t, mode, fields.Items[6]); err != nil {
		return err
	}
	if !setSpeeds(mode, input, output) || when < now || when > afterFlush {
		return raise(t, syscall.EINVAL)
	}
	if when != now {
		if err := drain(t, fd); err != nil {
			return err
		}
	}
	if when == afterFlush {
		_ = h.Terminals.Flush(int(fd), unix.TCIFLUSH) // some sandboxes cannot, and the mode matters more
	}
	return raise(t, h.Terminals.SetMode(int(fd), mode))
}

func setControls(t *object.Thread, mode *unix.Termios, list object.Value) error {
	controls, err := listOf(t, list, controlCount, "attributes[6]")
	if err != nil {
		return err
	}
	var codes [controlCount]byte
	for i, control := range controls.Items {
		if b, ok := object.AsBytes(control); ok && len(b.Data()) == 1 {
			codes[i] = b.Data()[0]
			continue
		}
		if !control.IsInt() {
			return t.TypeErrorf("tcsetattr: elements of attributes must be characters or integers")
		}
		n, err := t.ToInt64(control)
		if err != nil {
			return err
		}
		codes[i] = byte(n)
	}
	copy(mode.Cc[:], codes[:])
	return nil
}

//py:function tcdrain(fd, /)
//py:doc Wait until all output has been sent.
func drain(t *object.Thread, fd object.Descriptor) error {
	return raise(t, t.Interp.Host.Terminals.Drain(t.Sched, int(fd)))
}

//py:function tcflush(fd, queue, /)
//py:doc Discard queued input, output or both.
func flush(t *object.Thread, fd object.Descriptor, queue int32) error {
	return raise(t, t.Interp.Host.Terminals.Flush(int(fd), int(queue)))
}

//py:function tcflow(fd, action, /)
//py:doc Suspend or resume input or output.
func flow(t *object.Thread, fd object.Descriptor, action int32) error {
	return raise(t, t.Interp.Host.Terminals.SetFlow(int(fd), int(action)))
}

//py:function tcsendbreak(fd, duration, /)
//py:doc Send a break of the system's usual length.
func sendBreak(t *object.Thread, fd object.Descriptor, _ int32) (err error) {
	if err := drain(t, fd); err != nil {
		return err
	}
	t.Sched.Blocking(func() { err = t.Interp.Host.Terminals.SendBreak(int(fd)) })
	return raise(t, err)
}

//py:function tcgetwinsize(fd, /)
//py:doc Return (rows, columns).
func getSize(t *object.Thread, fd object.Descriptor) (object.Value, error) {
	columns, rows, err := t.Interp.Host.Terminals.Size(int(fd))
	return t.Pack(object.Int(rows), object.Int(columns)), raise(t, err)
}

//py:function tcsetwinsize(fd, winsize, /)
//py:doc Set a terminal's size to (rows, columns).
func setSize(t *object.Thread, fd object.Descriptor, pair object.Value) error {
	if n, err := t.Len(pair); !pair.IsSequence() || err != nil || n != 2 {
		return t.TypeErrorf("tcsetwinsize, arg 2: must be a two-item sequence")
	}
	size, err := t.Interp.Host.Terminals.Window(int(fd))
	if err != nil {
		return raise(t, err)
	}
	for i, field := range []*uint16{&size.Row, &size.Col} {
		item, err := t.GetItem(pair, object.Int(i))
		if err != nil {
			return err
		}
		n, err := t.ToInt64(item)
		if err != nil {
			return err
		}
		if n < 0 || n > math.MaxUint16 {
			return t.Errorf(object.OverflowError, "winsize value(s) out of range.")
		}
		*field = uint16(n)
	}
	return raise(t, t.Interp.Host.Terminals.SetWindow(int(fd), size))
}
