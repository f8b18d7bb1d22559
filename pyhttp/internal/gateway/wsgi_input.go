package gateway

import (
	"bytes"
	"math"

	"github.com/subpy/subpy/internal/engine/object"
)

// An input is wsgi.input. It ends where the body does, even if that is chunked.
//
//py:type pyhttp.Input iterator
type input struct {
	object.Header
	x *Exchange `walk:"shared" copy:"more"`
}

// A limit is a count of bytes, for which None or a negative number means no limit.
type limit int

func toLimit(t *object.Thread, v object.Value) (limit, error) {
	if v.IsAbsent() {
		return math.MaxInt, nil
	}
	n, err := t.ToInt(v)
	if n < 0 {
		n = math.MaxInt
	}
	return limit(n), err
}

// take returns size bytes, or fewer at the end of the body or, if isLine, of a line.
func (in *input) take(t *object.Thread, size limit, isLine bool) (*object.Bytes, error) {
	x := in.x
	if err := x.checkOpen(t); err != nil {
		return nil, err
	}
	if x.reading.isBusy.Load() {
		return nil, t.Errorf(object.RuntimeError, "wsgi.input is in use by another thread, or was interrupted")
	}
	n := 0
	for {
		searched := n
		if n = min(len(x.unread), int(size)); isLine {
			if i := bytes.IndexByte(x.unread[searched:n], '\n'); i >= 0 {
				n = searched + i + 1
				break
			}
		}
		if n == int(size) || x.body == nil {
			break
		}
		if err := x.receive(t); err != nil {
			return nil, err
		}
	}
	data := x.unread[:n]
	x.unread = x.unread[n:]
	return t.CopyBytes(data)
}

//py:method read(size=None, /)
func (in *input) read(t *object.Thread, size limit) (*object.Bytes, error) {
	return in.take(t, size, false)
}

//py:method readline(size=None, /)
func (in *input) readline(t *object.Thread, size limit) (*object.Bytes, error) {
	return in.take(t, size, true)
}

//py:method readlines(hint=None, /)
func (in *input) readlines(t *object.Thread, hint limit) (*object.List, error) {
	lines := t.NewList(nil)
	defer t.Release(t.Hold(lines.Value()))
	total := 0
	for line, err := range t.Items(in.Value()) {
		if err != nil {
			return nil, err
		}
		lines.Append(t, line)
		data, _ := object.AsBytes(line)
		if total += len(data.Data()); hint > 0 && total >= int(hint) {
			break
		}
	}
	return lines, nil
}

//py:slot Next
func (in *input) next(t *object.Thread) (object.Value, error) {
	line, err := in.take(t, math.MaxInt, true)
	if err != nil || line.Data() == "" {
		return object.Null, err
	}
	return line.Value(), nil
}
