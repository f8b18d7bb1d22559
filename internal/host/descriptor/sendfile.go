package descriptor

import (
	"io"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
)

const (
	// kernelChunk is how much the kernel copies between two chances to stop.
	kernelChunk = 4 << 20
	copyChunk   = 256 << 10
)

// SendFile copies up to count bytes from one descriptor to another, as Linux's sendfile(2) does. With no offset
// it reads from the source's position, and moves that. As with [Table.Write], an error may come with a count.
func (tb *Table) SendFile(t *ceval.Thread, to, from int, offset *int64, count int) (sent int, err error) {
	err = tb.Use(from, func(source File) error {
		return tb.Use(to, func(target File) (err error) {
			if offset != nil {
				sent, err = tb.sendRange(t, target, source, *offset, count)
				return err
			}
			position, err := source.Seek(t, 0, io.SeekCurrent)
			if err == syscall.ESPIPE {
				return syscall.EINVAL
			} else if err != nil {
				return err
			}
			sent, err = tb.sendRange(t, target, source, position, count)
			if _, seekErr := source.Seek(t, position+int64(sent), io.SeekStart); err == nil {
				err = seekErr
			}
			return err
		})
	})
	return sent, err
}

func (tb *Table) sendRange(t *ceval.Thread, target, source File, offset int64, count int) (sent int, err error) {
	if offset < 0 || count < 0 {
		return 0, syscall.EINVAL
	}
	send := kernelSender(t, target, source)
	if send == nil || tb.streamOf(target) >= 0 {
		send = tb.bufferedSender(t, target, source, min(count, bufferFor(source, offset)))
	}
	for {
		n, err := send(offset+int64(sent), count-sent)
		if sent += n; err == ErrQuota && sent > 0 {
			return sent, nil // the next call meets it
		}
		if err != nil || n == 0 || sent == count || target.State().Nonblocking.Load() {
			return sent, err
		}
		if err := t.Err(); err != nil {
			return sent, err
		}
	}
}

// A rangeSender sends some of a range of its source. Zero bytes and no error mean the end of the source.
type rangeSender func(offset int64, count int) (int, error)

// kernelSender returns nil unless the kernel has both files, and will not wait for a peer.
func kernelSender(t *ceval.Thread, target, source File) rangeSender {
	to, isRealTarget := target.(*OSFile)
	from, isRealSource := source.(*OSFile)
	if runtime.GOOS != "linux" || !isRealTarget || !isRealSource || !from.OnDisk() || !to.OnDisk() && (to.Lent() || !to.Nonblocking.Load()) {
		return nil
	}
	return func(offset int64, count int) (n int, err error) {
		t.Blocking(func() {
			err = from.Control(func(from int) (err error) {
				n, err = to.Call(func(to int) (int, error) { return unix.Sendfile(to, from, &offset, min(count, kernelChunk)) })
				return err
			})
		})
		return n, err
	}
}

// bufferFor spares a small file a large buffer.
func bufferFor(source File, offset int64) int {
	if _, ok := source.(Bounded); ok {
		if st, err := source.Stat(); err == nil {
			return int(min(max(st.Size-offset, 512), copyChunk))
		}
	}
	return copyChunk
}

func (tb *Table) bufferedSender(t *ceval.Thread, target, source File, size int) rangeSender {
	buffer := make([]byte, size)
	return func(offset int64, count int) (n int, err error) {
		n, err = source.ReadAt(t, buffer[:min(count, size)], offset)
		if n == 0 || err != nil {
			return 0, err
		}
		return tb.write(t, target, buffer[:n])
	}
}
