package posix

import (
	"math"
	"math/big"
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
)

var statResultType = object.NewStructSequence("os.stat_result", []string{
	"st_mode", "st_ino", "st_dev", "st_nlink", "st_uid", "st_gid", "st_size", "", "", "",
	"st_atime", "st_mtime", "st_ctime", "st_atime_ns", "st_mtime_ns", "st_ctime_ns", "st_blksize", "st_blocks", "st_rdev",
}, 10)

func statResult(t *object.Thread, st *inode.Stat) object.Value {
	return t.NewStructSequence(statResultType,
		object.Int(st.Mode), t.Uint(st.Ino), t.Uint(st.Dev), t.Uint(st.Links), object.Int(st.UID), object.Int(st.GID), object.Int(st.Size),
		object.Int(st.Atime.Unix()), object.Int(st.Mtime.Unix()), object.Int(st.Ctime.Unix()),
		seconds(st.Atime), seconds(st.Mtime), seconds(st.Ctime),
		nanoseconds(t, st.Atime), nanoseconds(t, st.Mtime), nanoseconds(t, st.Ctime),
		object.Int(st.BlockSize), object.Int(st.Blocks), t.Uint(st.Rdev))
}

func seconds(when time.Time) object.Value {
	return object.Float(float64(when.Unix()) + float64(1e-9*float64(when.Nanosecond())))
}

func nanoseconds(t *object.Thread, when time.Time) object.Value {
	const limit = math.MaxInt64 / int64(time.Second)
	if s := when.Unix(); -limit < s && s < limit {
		return object.Int(when.UnixNano())
	}
	n := big.NewInt(when.Unix())
	return t.BigInt(n.Add(n.Mul(n, big.NewInt(1e9)), big.NewInt(int64(when.Nanosecond()))))
}

func statPath(t *object.Thread, p parameter, v object.Value, dir dirFD, follow bool) (object.Value, error) {
	if err := p.refuseFD(t, v, follow); err != nil {
		return object.Null, err
	}
	_, st, err := query(t, p, v, dir, func(h *host.Host, file *path) (inode.Stat, error) {
		if file.isFD {
			return h.Descriptors.Fstat(file.fd)
		}
		return h.Files.Stat(file.Path, follow)
	})
	if err != nil {
		return object.Null, err
	}
	return statResult(t, &st), nil
}

//py:function stat(path, *, dir_fd=None, follow_symlinks=True)
func stat(t *object.Thread, v object.Value, dir dirFD, follow bool) (object.Value, error) {
	return statPath(t, byNameOrFD("stat"), v, dir, follow)
}

//py:function lstat(path, *, dir_fd=None)
func lstat(t *object.Thread, v object.Value, dir dirFD) (object.Value, error) {
	return statPath(t, byName("lstat"), v, dir, false)
}

//py:function fstat(fd)
func fstat(t *object.Thread, fd int32) (object.Value, error) {
	var st inode.Stat
	collector.FlushDropped(t)
	if err := blocking(t, func(h *host.Host) (err error) { st, err = h.Descriptors.Fstat(int(fd)); return err }); err != nil {
		return object.Null, err
	}
	return statResult(t, &st), nil
}

//py:function access(path, mode, *, dir_fd=None, effective_ids=False, follow_symlinks=True)
func access(t *object.Thread, v object.Value, mode int32, dir dirFD, effective, follow bool) (allowed bool, err error) {
	flags := 0
	if effective {
		flags |= unix.AT_EACCESS
	}
	if !follow {
		flags |= unix.AT_SYMLINK_NOFOLLOW
	}
	_, allowed, err = query(t, byName("access"), v, dir, func(h *host.Host, file *path) (bool, error) {
		return h.Files.Access(file.Path, uint32(mode), flags) == nil, nil
	})
	return allowed, err
}

var statVFSResultType = object.NewStructSequence("os.statvfs_result", []string{
	"f_bsize", "f_frsize", "f_blocks", "f_bfree", "f_bavail", "f_files", "f_ffree", "f_favail", "f_flag", "f_namemax", "f_fsid",
}, 10)

//py:function statvfs(path)
//py:function fstatvfs(fd, /)
func statVFS(t *object.Thread, v object.Value) (object.Value, error) {
	st, err := withFile(t, byNameOrFD("statvfs"), v, true, descriptor.Statfs)
	if err != nil {
		return object.Null, err
	}
	fragmentSize, flags, nameMax := volumeDetails(&st)
	return t.NewStructSequence(statVFSResultType,
		object.Int(st.Bsize), object.Int(fragmentSize), t.Uint(st.Blocks), t.Uint(st.Bfree), t.Uint(st.Bavail),
		t.Uint(st.Files), t.Uint(st.Ffree), t.Uint(st.Ffree), object.Int(flags), object.Int(nameMax),
		t.Uint(uint64(uint32(st.Fsid.Val[1]))<<32|uint64(uint32(st.Fsid.Val[0])))), nil
}
