// Package selector is the module select, whose name is a keyword in Go.
package selector

import (
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/descriptor"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "select",
	Doc:       "Waiting until some of many descriptors are ready.",
	Functions: functions,
	Constants: addConstants,
}

func addConstants(add func(string, object.Value)) {
	add("error", object.OSError.Value())
	add("PIPE_BUF", object.Int(descriptor.PipeBuf))
	add("POLLIN", object.Int(unix.POLLIN))
	add("POLLPRI", object.Int(unix.POLLPRI))
	add("POLLOUT", object.Int(unix.POLLOUT))
	add("POLLERR", object.Int(unix.POLLERR))
	add("POLLHUP", object.Int(unix.POLLHUP))
	add("POLLNVAL", object.Int(unix.POLLNVAL))
	addSystemConstants(add)
}

// selectSets gives, for each of select's three lists, the event to wait for and those that count as ready.
var selectSets = [3]struct{ event, ready int16 }{
	{unix.POLLIN, unix.POLLIN | unix.POLLHUP | unix.POLLERR},
	{unix.POLLOUT, unix.POLLOUT | unix.POLLERR},
	{unix.POLLPRI, unix.POLLPRI},
}

//py:function select(rlist, wlist, xlist, timeout=None, /)
//py:doc Wait until some files can be read, can be written or have urgent data, and return those three lists.
func selectFiles(t *object.Thread, read, write, urgent, timeout object.Value) (object.Value, error) {
	deadline, err := selectDeadline(t, timeout)
	if err != nil {
		return object.Null, err
	}
	files := t.NewList(nil)
	defer t.Release(t.Hold(files.Value()))
	var fds []descriptor.PollFD
	for i, list := range [...]object.Value{read, write, urgent} {
		if !list.IsIterable() {
			return object.Null, t.TypeErrorf("arguments 1-3 must be sequences")
		}
		for file, err := range t.Items(list) {
			var fd int
			if err == nil {
				fd, err = t.FileDescriptor(file)
			}
			if err != nil {
				return object.Null, err
			}
			files.Append(t, file)
			fds = append(fds, descriptor.PollFD{FD: fd, Events: selectSets[i].event})
		}
	}
	for {
		if _, err := t.Interp.Host.Descriptors.Poll(t.Sched, fds, deadline); err != nil {
			return object.Null, t.OSError(err)
		}
		if result, isFinal, err := selected(t, files.Items, fds); isFinal {
			return result, err
		}
	}
}

func selectDeadline(t *object.Thread, timeout object.Value) (time.Time, error) {
	if timeout.IsNone() {
		return time.Time{}, nil
	}
	d, err := object.ToSeconds(t, timeout)
	if object.Matches(err, object.TypeError) {
		err = t.TypeErrorf("timeout must be a float or None")
	} else if err == nil && d < 0 {
		err = t.ValueErrorf("timeout must be non-negative")
	}
	return t.Sched.Deadline(time.Duration(d)), err
}

// selected sorts the ready files into three lists. The result is not final if all that poll reported was
// hang-ups which select does not; those descriptors are then left out of the wait.
func selected(t *object.Thread, files []object.Value, fds []descriptor.PollFD) (_ object.Value, isFinal bool, _ error) {
	lists := [...]*object.List{t.NewList(nil), t.NewList(nil), t.NewList(nil)}
	found, dropped := false, false
	for i, fd := range fds {
		set := slices.IndexFunc(selectSets[:], func(s struct{ event, ready int16 }) bool { return s.event == fd.Events })
		switch {
		case fd.Revents&unix.POLLNVAL != 0:
			return object.Null, true, t.OSError(syscall.EBADF)
		case fd.Revents&selectSets[set].ready != 0:
			lists[set].Append(t, files[i])
			found = true
		case fd.Revents != 0:
			fds[i].FD, dropped = -1, true
		}
	}
	return t.Pack(lists[0].Value(), lists[1].Value(), lists[2].Value()), found || !dropped, nil
}
