package memfs

import (
	"math"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxLocks bounds the locks of a tree. They are outside its quota, so that a database on a full tree can still be read.
const maxLocks = 10_000

// A lock covers the bytes from first to last.
type lock struct {
	owner       any
	kind        int16 // F_RDLCK, F_WRLCK or, in a request, F_UNLCK
	first, last int64
}

// wholeFile owns a lock of flock(2). Those neither see nor are seen by the locks of fcntl(2).
type wholeFile struct{ file *File }

func (l lock) overlaps(other lock) bool { return l.first <= other.last && other.first <= l.last }

func (l lock) excludes(other lock) bool {
	_, isWhole := l.owner.(wholeFile)
	_, isOtherWhole := other.owner.(wholeFile)
	return l.owner != other.owner && isWhole == isOtherWhole && l.overlaps(other) && (l.kind == unix.F_WRLCK || other.kind == unix.F_WRLCK)
}

// setLock replaces whatever the owner has in the range.
func (n *Node) setLock(wanted lock) error {
	if wanted.kind != unix.F_UNLCK && slices.ContainsFunc(n.locks, wanted.excludes) {
		return syscall.EAGAIN
	}
	locks := make([]lock, 0, len(n.locks)+2)
	for _, held := range n.locks {
		switch {
		case held.owner == wanted.owner && held.kind == wanted.kind && held.first-1 <= wanted.last && wanted.first-1 <= held.last:
			wanted.first, wanted.last = min(held.first, wanted.first), max(held.last, wanted.last)
		case held.owner == wanted.owner && held.overlaps(wanted):
			if held.first < wanted.first {
				locks = append(locks, lock{held.owner, held.kind, held.first, wanted.first - 1})
			}
			if held.last > wanted.last {
				locks = append(locks, lock{held.owner, held.kind, wanted.last + 1, held.last})
			}
		default:
			locks = append(locks, held)
		}
	}
	if wanted.kind != unix.F_UNLCK {
		locks = append(locks, wanted)
	}
	count := n.tree.lockCount + len(locks) - len(n.locks)
	if count > maxLocks {
		return syscall.ENOLCK
	}
	n.locks, n.tree.lockCount = trimmed(locks), count
	return nil
}

func (n *Node) dropLocks(owner any) {
	before := len(n.locks)
	n.locks = trimmed(slices.DeleteFunc(n.locks, func(held lock) bool { return held.owner == owner }))
	n.tree.lockCount -= before - len(n.locks)
}

func (f *File) DropLocks(owner any) {
	_ = f.use(func() error { // as in the kernel, closing a file that only stands for its node drops nothing
		f.node.dropLocks(owner)
		return nil
	})
}

func (f *File) Flock(how int) error {
	wanted := lock{owner: wholeFile{f}, last: math.MaxInt64}
	switch how &^ unix.LOCK_NB {
	case unix.LOCK_SH:
		wanted.kind = unix.F_RDLCK
	case unix.LOCK_EX:
		wanted.kind = unix.F_WRLCK
	case unix.LOCK_UN:
		wanted.kind = unix.F_UNLCK
	default:
		return syscall.EINVAL
	}
	return f.alter(func() error {
		f.node.dropLocks(wanted.owner) // first, or two readers that both want to write would wait for ever
		return f.node.setLock(wanted)
	})
}

func (f *File) SetLock(owner any, request *unix.Flock_t) error {
	return f.alter(func() error {
		wanted, err := f.lockFor(owner, request)
		switch {
		case err != nil:
			return err
		case wanted.kind == unix.F_RDLCK && !f.allows(unix.O_RDONLY), wanted.kind == unix.F_WRLCK && !f.allows(unix.O_WRONLY):
			return syscall.EBADF
		}
		return f.node.setLock(wanted)
	})
}

func (f *File) TestLock(owner any, request *unix.Flock_t) error {
	return f.use(func() error {
		wanted, err := f.lockFor(owner, request)
		if err != nil || wanted.kind == unix.F_UNLCK {
			return syscall.EINVAL
		}
		i := slices.IndexFunc(f.node.locks, wanted.excludes)
		if i < 0 {
			request.Type = unix.F_UNLCK
			return nil
		}
		held := f.node.locks[i]
		if *request = (unix.Flock_t{Type: held.kind, Start: held.first, Pid: -1}); held.last != math.MaxInt64 {
			request.Len = held.last - held.first + 1
		}
		return nil
	})
}

// lockFor reads a request of fcntl(2), whose length may be zero for "to the end" or negative for "before the start".
func (f *File) lockFor(owner any, request *unix.Flock_t) (lock, error) {
	var base int64
	switch request.Whence {
	case unix.SEEK_SET:
	case unix.SEEK_CUR:
		base = f.position
	case unix.SEEK_END:
		base = f.node.stat().Size
	default:
		return lock{}, syscall.EINVAL
	}
	l := lock{owner, request.Type, base + request.Start, math.MaxInt64}
	switch {
	case request.Start > math.MaxInt64-base, l.first >= 0 && request.Len > 0 && request.Len-1 > math.MaxInt64-l.first:
		return lock{}, syscall.EOVERFLOW
	case l.first < 0, request.Len < 0 && l.first+request.Len < 0, l.kind != unix.F_RDLCK && l.kind != unix.F_WRLCK && l.kind != unix.F_UNLCK:
		return lock{}, syscall.EINVAL
	case request.Len > 0:
		l.last = l.first + request.Len - 1
	case request.Len < 0:
		l.first, l.last = l.first+request.Len, l.first-1
	}
	return l, nil
}
