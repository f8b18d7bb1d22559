package posix

import (
	"syscall"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
)

//py:function sendfile(out_fd, in_fd, offset, count)
//py:doc Copy up to count bytes of a file to a descriptor, from offset or, if that is None, from the file's position.
func sendfile(t *object.Thread, to, from int32, offset object.Value, count int) (int, error) {
	var start *int64
	if !offset.IsNone() {
		n, err := t.ToInt64(offset)
		if err != nil {
			return 0, err
		}
		start = &n
	}
	collector.FlushDropped(t)
	sent, err := t.Interp.Host.Descriptors.SendFile(t.Sched, int(to), int(from), start, count)
	if _, isErrno := err.(syscall.Errno); isErrno && sent > 0 && err != host.ErrOutputLimit {
		return sent, nil // the next call meets the error
	}
	return sent, t.OSError(err)
}
