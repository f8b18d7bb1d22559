package posix

import (
	"math"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/filesys"
)

//py:function getcwd()
func getcwd(t *object.Thread) (object.Value, error) {
	dir, err := getcwdb(t)
	return t.FSDecode(string(dir)), err
}

//py:function getcwdb()
func getcwdb(t *object.Thread) ([]byte, error) {
	dir, err := await(t, func(h *host.Host) (string, error) { return h.Files.Getwd() })
	return []byte(dir), err
}

//py:function chdir(path)
func chdir(t *object.Thread, v object.Value) error {
	return byNameOrFD("chdir").audited("os.chdir").do(t, v, filesys.CWD, func(h *host.Host, file *path) error {
		if file.isFD {
			return h.Files.Fchdir(file.fd)
		}
		return h.Files.Chdir(file.Name)
	})
}

//py:function fchdir(fd)
func fchdir(t *object.Thread, fd openFile) error {
	if err := t.Audit("os.chdir", object.Int(int(fd))); err != nil {
		return err
	}
	_, err := await(t, func(h *host.Host) (struct{}, error) { return struct{}{}, h.Files.Fchdir(int(fd)) })
	return err
}

//py:function mkdir(path, mode=511, *, dir_fd=None)
func mkdir(t *object.Thread, v object.Value, mode int32, dir dirFD) error {
	return byName("mkdir").audited("os.mkdir", object.Int(mode), dir.value()).do(t, v, dir, func(h *host.Host, file *path) error { return h.Files.Mkdir(file.Path, uint32(mode)) })
}

//py:function mkfifo(path, mode=438, *, dir_fd=None)
func mkfifo(t *object.Thread, v object.Value, mode int32, dir dirFD) error {
	return byName("mkfifo").do(t, v, dir, func(h *host.Host, file *path) error { return h.Files.Mknod(file.Path, unix.S_IFIFO|uint32(mode), 0) })
}

//py:function mknod(path, mode=384, device=0, *, dir_fd=None)
func mknod(t *object.Thread, v object.Value, mode int32, device int, dir dirFD) error {
	return byName("mknod").do(t, v, dir, func(h *host.Host, file *path) error { return h.Files.Mknod(file.Path, uint32(mode), device) })
}

//py:function rmdir(path, *, dir_fd=None)
func rmdir(t *object.Thread, v object.Value, dir dirFD) error {
	return byName("rmdir").audited("os.rmdir", dir.value()).do(t, v, dir, func(h *host.Host, file *path) error { return h.Files.Rmdir(file.Path) })
}

//py:function unlink(path, *, dir_fd=None)
//py:function remove(path, *, dir_fd=None)
func unlink(t *object.Thread, v object.Value, dir dirFD) error {
	return byName("unlink").audited("os.remove", dir.value()).do(t, v, dir, func(h *host.Host, file *path) error { return h.Files.Unlink(file.Path) })
}

// onPair is parameter.do for the functions that take src and dst.
func onPair(t *object.Thread, e event, src, dst object.Value, srcDir, dstDir dirFD, op func(h *host.Host, from, to filesys.Path) error) error {
	function := strings.TrimPrefix(e.name, "os.")
	from, err := parameter{function: function, name: "src"}.convert(t, src, srcDir)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(from.given))
	to, err := parameter{function: function, name: "dst"}.convert(t, dst, dstDir)
	if err != nil {
		return err
	}
	t.Hold(to.given)
	if err := e.raise(t, from.given, to.given); err != nil {
		return err
	}
	_, err = observe(t, func(h *host.Host) (struct{}, error) { return struct{}{}, op(h, from.Path, to.Path) }, from.given, to.given)
	return err
}

//py:function rename(src, dst, *, src_dir_fd=None, dst_dir_fd=None)
//py:function replace(src, dst, *, src_dir_fd=None, dst_dir_fd=None)
func rename(t *object.Thread, src, dst object.Value, srcDir, dstDir dirFD) error {
	return onPair(t, audit("os.rename", srcDir.value(), dstDir.value()), src, dst, srcDir, dstDir, func(h *host.Host, from, to filesys.Path) error { return h.Files.Rename(from, to) })
}

//py:function link(src, dst, *, src_dir_fd=None, dst_dir_fd=None, follow_symlinks=True)
func link(t *object.Thread, src, dst object.Value, srcDir, dstDir dirFD, follow bool) error {
	return onPair(t, audit("os.link", srcDir.value(), dstDir.value()), src, dst, srcDir, dstDir, func(h *host.Host, from, to filesys.Path) error { return h.Files.Link(from, to, follow) })
}

//py:function symlink(src, dst, target_is_directory=False, *, dir_fd=None)
func symlink(t *object.Thread, src, dst object.Value, _ bool, dir dirFD) error {
	return onPair(t, audit("os.symlink", dir.value()), src, dst, filesys.CWD, dir, func(h *host.Host, target, name filesys.Path) error { return h.Files.Symlink(target.Name, name) })
}

//py:function readlink(path, *, dir_fd=None)
func readlink(t *object.Thread, v object.Value, dir dirFD) (object.Value, error) {
	file, target, err := query(t, byName("readlink"), v, dir, func(h *host.Host, file *path) (string, error) { return h.Files.Readlink(file.Path) })
	return file.text(t, target), err
}

//py:function truncate(path, length)
func truncate(t *object.Thread, v object.Value, length int64) error {
	return byNameOrFD("truncate").audited("os.truncate", object.Int(length)).do(t, v, filesys.CWD, func(h *host.Host, file *path) error {
		if file.isFD {
			return h.Descriptors.Ftruncate(file.fd, length)
		}
		return h.Files.Truncate(file.Name, length)
	})
}

//py:function umask(mask, /)
func umask(t *object.Thread, mask int32) uint32 { return t.Interp.Host.Files.Umask(uint32(mask)) }

//py:function chmod(path, mode, *, dir_fd=None, follow_symlinks=True)
func chmod(t *object.Thread, v object.Value, mode int32, dir dirFD, follow bool) error {
	p := byNameOrFD("chmod").audited("os.chmod", object.Int(mode), dir.value())
	_, unsupported, err := query(t, p, v, dir, func(h *host.Host, file *path) (bool, error) {
		if file.isFD {
			return false, h.Descriptors.Fchmod(file.fd, uint32(mode))
		}
		err := h.Files.Chmod(file.Path, uint32(mode), follow)
		return !follow && (err == unix.ENOTSUP || err == unix.EOPNOTSUPP), err
	})
	if unsupported {
		return t.Errorf(object.NotImplementedError, "chmod: follow_symlinks unavailable on this platform")
	}
	return err
}

//py:function fchmod(fd, mode)
func fchmod(t *object.Thread, fd, mode int32) error {
	if err := t.Audit("os.chmod", object.Int(fd), object.Int(mode), object.Int(-1)); err != nil {
		return err
	}
	return blocking(t, func(h *host.Host) error { return h.Descriptors.Fchmod(int(fd), uint32(mode)) })
}

// An owner is a user or group id, or -1 to leave that unchanged.
type owner int

func toOwner(t *object.Thread, v object.Value) (owner, error) {
	id, err := t.ToSize(v, nil)
	if err == nil && (id < -1 || id >= math.MaxUint32) {
		err = t.Errorf(object.OverflowError, "user or group id is out of range")
	}
	return owner(id), err
}

//py:function chown(path, uid, gid, *, dir_fd=None, follow_symlinks=True)
func chown(t *object.Thread, v object.Value, uid, gid owner, dir dirFD, follow bool) error {
	p := byNameOrFD("chown").audited("os.chown", object.Int(int(uid)), object.Int(int(gid)), dir.value())
	if err := p.refuseFD(t, v, follow); err != nil {
		return err
	}
	return p.do(t, v, dir, func(h *host.Host, file *path) error {
		if file.isFD {
			return h.Descriptors.Fchown(file.fd, int(uid), int(gid))
		}
		return h.Files.Chown(file.Path, int(uid), int(gid), follow)
	})
}

//py:function lchown(path, uid, gid)
func lchown(t *object.Thread, v object.Value, uid, gid owner) error {
	return byName("lchown").audited("os.chown", object.Int(int(uid)), object.Int(int(gid)), object.Int(-1)).do(t, v, filesys.CWD, func(h *host.Host, file *path) error { return h.Files.Chown(file.Path, int(uid), int(gid), false) })
}

//py:function fchown(fd, uid, gid)
func fchown(t *object.Thread, fd int32, uid, gid owner) error {
	if err := t.Audit("os.chown", object.Int(fd), object.Int(int(uid)), object.Int(int(gid)), object.Int(-1)); err != nil {
		return err
	}
	return blocking(t, func(h *host.Host) error { return h.Descriptors.Fchown(int(fd), int(uid), int(gid)) })
}

//py:function utime(path, times=None, *, ns=?, dir_fd=None, follow_symlinks=True)
func utime(t *object.Thread, v, times, ns object.Value, dir dirFD, follow bool) (err error) {
	var specs []unix.Timespec
	switch {
	case !times.IsNone() && !ns.IsNull():
		err = t.ValueErrorf("utime: you may specify either 'times' or 'ns' but not both")
	case !times.IsNone():
		specs, err = timePair(t, times, timespecFromSeconds, "'times' must be either a tuple of two ints or None")
	case !ns.IsNull():
		specs, err = timePair(t, ns, timespecFromNanoseconds, "'ns' must be a tuple of two ints")
	}
	p := byNameOrFD("utime").audited("os.utime", times, ns.Or(object.None), dir.value())
	if err == nil {
		err = p.refuseFD(t, v, follow)
	}
	if err != nil {
		return err
	}
	return p.do(t, v, dir, func(h *host.Host, file *path) error {
		if file.isFD {
			return h.Descriptors.Futimes(file.fd, specs)
		}
		return h.Files.Utimes(file.Path, specs, follow)
	})
}

func timePair(t *object.Thread, v object.Value, convert func(*object.Thread, object.Value) (unix.Timespec, error), complaint string) (specs []unix.Timespec, err error) {
	if !v.Is(object.TupleType) || len(object.Unchecked[object.Tuple](v).Items) != 2 {
		return nil, t.TypeErrorf("utime: %s", complaint)
	}
	specs = make([]unix.Timespec, 2)
	for i, item := range object.Unchecked[object.Tuple](v).Items {
		if specs[i], err = convert(t, item); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

func timespecFromSeconds(t *object.Thread, v object.Value) (unix.Timespec, error) {
	f, isFloat := object.AsFloat(v)
	whole := math.Floor(f)
	switch {
	case !isFloat:
		sec, err := t.ToInt64(v)
		return unix.Timespec{Sec: sec}, err
	case math.IsNaN(f):
		return unix.Timespec{}, t.ValueErrorf("Invalid value NaN (not a number)")
	case math.Abs(whole) >= 1<<63:
		return unix.Timespec{}, t.Errorf(object.OverflowError, "timestamp out of range for platform time_t")
	}
	return unix.Timespec{Sec: int64(whole), Nsec: min(int64((f-whole)*1e9), 1e9-1)}, nil
}

func timespecFromNanoseconds(t *object.Thread, v object.Value) (spec unix.Timespec, err error) {
	if v, err = t.Index(v); err != nil {
		return spec, err
	}
	if v, err = t.Binary(object.OpDivMod, v, object.Int(1_000_000_000)); err != nil {
		return spec, err
	}
	parts := object.Unchecked[object.Tuple](v).Items
	spec.Nsec = parts[1].SmallInt()
	spec.Sec, err = t.ToInt64(parts[0])
	return spec, err
}
