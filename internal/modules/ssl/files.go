package ssl

import (
	"cmp"
	"io"
	"os"
	"syscall"

	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/filesys"
)

// maxFileSize bounds a file of certificates, lists or keys, which may be a device that never ends.
const maxFileSize = 256 << 20

func pathArgument(t *object.Thread, v object.Value, role string) (string, error) {
	name, err := t.FSEncode(v)
	if object.Matches(err, object.TypeError) {
		err = t.TypeErrorf("%s should be a valid filesystem path", role)
	}
	return name, err
}

func readArgument(t *object.Thread, v object.Value, role string) ([]byte, error) {
	name, err := pathArgument(t, v, role)
	if err != nil {
		return nil, err
	}
	return readFile(t, name)
}

// useFile opens a file for the length of a call.
func useFile(t *object.Thread, name string, flags int, use func(fd int) error) error {
	collector.FlushDropped(t)
	h := t.Interp.Host
	fd, err := h.Files.Open(t.Sched, filesys.At(name), flags|syscall.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	err = use(fd)
	return cmp.Or(err, h.Descriptors.Close(fd))
}

func readFile(t *object.Thread, name string) (data []byte, err error) {
	const piece = 16 << 10
	err = useFile(t, name, os.O_RDONLY, func(fd int) error {
		for len(data) <= maxFileSize {
			if data, err = object.Grow(t, data, piece); err != nil {
				return err
			}
			n, err := t.Interp.Host.Descriptors.Read(t.Sched, fd, data[len(data):len(data)+piece])
			if err = cmp.Or(err, t.Poll()); err != nil || n == 0 {
				return err
			}
			data = data[:len(data)+n]
		}
		return syscall.EFBIG
	})
	return data, t.OSError(err)
}

// appendToFile writes a heading first if the file is empty.
func appendToFile(t *object.Thread, name object.Value, heading string, data []byte) error {
	path, err := t.FSEncode(name)
	if err != nil {
		return err
	}
	files := t.Interp.Host.Descriptors
	return t.OSError(useFile(t, path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, func(fd int) error {
		if size, err := files.Seek(t.Sched, fd, 0, io.SeekEnd); err == nil && size == 0 {
			data = append([]byte(heading), data...)
		}
		_, err := files.Write(t.Sched, fd, data)
		return err
	}), name)
}

// parsePEM returns pki.ErrMalformed as it is, since each caller has its own words for that.
func parsePEM(t *object.Thread, text []byte, wanted pki.Contents) (pki.Bundle, error) {
	total := 0
	return pki.ParsePEM(text, wanted, t, func(size int) error {
		total += size
		return t.Reserve(total)
	})
}
