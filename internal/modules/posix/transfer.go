package posix

import (
	"cmp"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
)

// buffersOf borrows the memory of each item of a sequence, and reserves room for it all in one piece.
// The caller releases what it holds.
func buffersOf[B ~[]byte](t *object.Thread, sequence object.Value, borrow func(*object.Thread, object.Value) (B, error)) (buffers []B, size int, err error) {
	if !sequence.IsSequence() {
		return nil, 0, t.TypeErrorf("buffers must be a sequence")
	}
	items, err := t.TupleOf(sequence)
	if err != nil {
		return nil, 0, err
	}
	if t.Hold(items.Value()); len(items.Items) > maxBuffers {
		return nil, 0, t.OSError(syscall.EINVAL)
	}
	for _, item := range items.Items {
		buffer, err := borrow(t, item)
		if err != nil {
			return nil, 0, err
		}
		buffers, size = append(buffers, buffer), size+len(buffer)
	}
	return buffers, size, t.ReserveItems(size, 1)
}

const maxBuffers = 1024

// scatter fills a sequence of buffers with what one read gives.
func scatter(t *object.Thread, sequence object.Value, read func(size int) ([]byte, error)) (int, error) {
	defer t.Release(t.Hold())
	buffers, size, err := buffersOf(t, sequence, object.ToWritable)
	if err != nil {
		return 0, err
	}
	data, err := read(size)
	rest := data
	for _, buffer := range buffers {
		rest = rest[copy(buffer, rest):]
	}
	return len(data), err
}

// gather writes a sequence of buffers as one.
func gather(t *object.Thread, sequence object.Value, write func([]byte) (int, error)) (int, error) {
	defer t.Release(t.Hold())
	buffers, _, err := buffersOf(t, sequence, (*object.Thread).ToBytes)
	if err != nil {
		return 0, err
	}
	return write(slices.Concat(buffers...))
}

//py:function readv(fd, buffers, /)
func readv(t *object.Thread, fd int32, sequence object.Value) (int, error) {
	return scatter(t, sequence, func(size int) ([]byte, error) { return read(t, fd, size) })
}

//py:function writev(fd, buffers, /)
func writev(t *object.Thread, fd int32, sequence object.Value) (int, error) {
	return gather(t, sequence, func(data []byte) (int, error) { return write(t, fd, data) })
}

func refuseFlags(t *object.Thread, function string, flags int32) error {
	if flags != 0 {
		return t.Errorf(object.NotImplementedError, "%s: flags unavailable on this platform", function)
	}
	return nil
}

//py:function preadv(fd, buffers, offset, flags=0, /)
func preadv(t *object.Thread, fd int32, sequence object.Value, offset int64, flags int32) (int, error) {
	if err := refuseFlags(t, "preadv2", flags); err != nil {
		return 0, err
	}
	return scatter(t, sequence, func(size int) ([]byte, error) { return pread(t, fd, size, offset) })
}

//py:function pwritev(fd, buffers, offset, flags=0, /)
func pwritev(t *object.Thread, fd int32, sequence object.Value, offset int64, flags int32) (int, error) {
	if err := refuseFlags(t, "pwritev2", flags); err != nil {
		return 0, err
	}
	return gather(t, sequence, func(data []byte) (int, error) { return pwrite(t, fd, data, offset) })
}

//py:function linux.pipe2(flags, /)
func pipe2(t *object.Thread, flags int32) (object.Value, error) {
	if flags&^(unix.O_CLOEXEC|unix.O_NONBLOCK) != 0 {
		return object.Null, t.OSError(syscall.EINVAL)
	}
	var r, w int
	err := creating(t, func(h *host.Host) (err error) {
		if r, w, err = h.Descriptors.Pipe(); err != nil {
			return err
		}
		for _, fd := range []int{r, w} {
			err = cmp.Or(err, h.Descriptors.SetInheritable(fd, flags&unix.O_CLOEXEC == 0), h.Descriptors.SetBlocking(fd, flags&unix.O_NONBLOCK == 0))
		}
		return err
	})
	return t.Pack(object.Int(r), object.Int(w)), err
}

//py:function linux.getrandom(size, flags=0)
func getrandom(t *object.Thread, size int, _ int32) ([]byte, error) {
	if size < 0 {
		return nil, t.OSError(syscall.EINVAL)
	}
	return urandom(t, size)
}

//py:function sync()
func syncAll(t *object.Thread) error {
	return blocking(t, func(h *host.Host) error { return h.Process.AsOwner(syncDisks) })
}

//py:function major(device, /)
func major(device int64) uint32 { return unix.Major(uint64(device)) }

//py:function minor(device, /)
func minor(device int64) uint32 { return unix.Minor(uint64(device)) }

//py:function makedev(major, minor, /)
func makedev(t *object.Thread, major, minor int32) object.Value {
	return t.Uint(unix.Mkdev(uint32(major), uint32(minor)))
}
