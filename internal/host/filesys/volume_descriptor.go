package filesys

import (
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/memfs"
)

// descriptorAhead reports whether the walk is about to reach /dev/fd or the like, which must show the interpreter's
// descriptors and not the process's. The number is empty for the folder itself.
func (w *walk) descriptorAhead() (number, rest string, ok bool) {
	for fd, name := range [...]string{"/dev/stdin", "/dev/stdout", "/dev/stderr"} {
		if rest, ok := w.ahead(name); ok {
			return strconv.Itoa(fd), rest, true
		}
	}
	rest, ok = w.ahead("/dev/fd")
	if _, inProc := w.ahead("/proc"); inProc && w.view.realFS && hasProc {
		for _, self := range [...]string{"self", "thread-self", strconv.Itoa(os.Getpid())} {
			if rest, ok = w.ahead("/proc/" + self + "/fd"); ok {
				break
			}
		}
	}
	number, rest = cutName(rest)
	return number, rest, ok && number != ".."
}

func (w *walk) enterDescriptor(number, rest string) (place, error) {
	v := w.view
	if number == "" {
		return place{volume: descriptorFolder{v.fds}, path: "/dev/fd"}, nil
	}
	fd, err := strconv.Atoi(number)
	if err != nil || strconv.Itoa(fd) != number {
		return place{}, syscall.ENOENT
	}
	f, err := v.fds.Get(fd)
	if err != nil {
		return place{}, syscall.ENOENT
	}
	if rest != "" || w.end == followLink && v.asDirectory(f) != nil {
		return place{}, w.startIn(f, "."+rest)
	}
	w.release()
	w.held = f
	p := place{volume: descriptorVolume{f}, path: "/dev/fd/" + number}
	if real, ok := descriptor.AsOSFile(f); ok && v.realFS && !real.Lent() {
		// The kernel's own link gives the path of a file, and lets any call reach it.
		if kind := real.Kind(); real.Unconfined && kind == syscall.S_IFREG || w.end == keepLink && (real.Unconfined || !real.OnDisk()) {
			p.volume, p.dirfd, p.name, p.follow = realVolume{}, CWD, descriptor.KernelName(real.FD), w.end == followLink
		}
	}
	return p, nil
}

// linkToDescriptor returns the target of a real link to /dev/stdout or the like, as containers have for their logs.
// The kernel would follow it to the process's descriptor.
func linkToDescriptor(p place) (target string, ok bool) {
	if !p.isReal() || !p.follow || strings.HasPrefix(p.path, "/dev/fd/") { // that has been through here
		return "", false
	}
	target, _ = readlinkAt(p.dirfd, p.name) // most files are not links
	if !path.IsAbs(target) {
		return "", false
	}
	probe := walk{view: &View{realFS: true}, path: "/", rest: target}
	number, rest, ok := probe.descriptorAhead()
	return target, ok && number != "" && rest == ""
}

// descriptorVolume is the file of one descriptor.
type descriptorVolume struct{ file descriptor.File }

// open opens a regular file afresh, as Linux does. Anything else is shared, as on other systems, and so is a
// file of the embedding program's, which O_TRUNC must not empty. It grants no more than the script has.
func (v descriptorVolume) open(_ place, flags int, _ uint32) (descriptor.File, error) {
	switch {
	case flags&(syscall.O_CREAT|syscall.O_EXCL) == syscall.O_CREAT|syscall.O_EXCL:
		return nil, syscall.EEXIST
	case flags&syscall.O_DIRECTORY != 0:
		return nil, syscall.ENOTDIR
	}
	if f, ok := v.file.(*fsFile); ok {
		return f.stream.volume.open(place{name: f.stream.name}, flags, 0)
	}
	if f, err := v.reopen(flags); err != syscall.ENOENT {
		return f, err
	}
	if !descriptor.Allows(v.file, flags) {
		return nil, syscall.EACCES
	}
	return v.file, nil
}

// reopen gives ENOENT if the file cannot be opened afresh.
func (v descriptorVolume) reopen(flags int) (descriptor.File, error) {
	switch f := v.file.(type) {
	case *memfs.File:
		again, err := f.Reopen(flags)
		if err != nil {
			return nil, err
		}
		return again, nil
	case *meteredFile:
		return f.reopen(flags)
	}
	real, ok := descriptor.AsOSFile(v.file)
	if ok && real.Kind() == syscall.S_IFREG && !real.Lent() && (real.Mutable || !writes(flags) && descriptor.Allows(real, flags)) {
		return reopen(real, flags)
	}
	return nil, syscall.ENOENT
}

func reopen(real *descriptor.OSFile, flags int) (descriptor.File, error) {
	fd, err := descriptor.Reopen(real.FD, flags&^(syscall.O_CREAT|syscall.O_NOFOLLOW))
	if err != nil {
		return nil, err
	}
	f := &descriptor.OSFile{FD: fd, Unconfined: real.Unconfined, Mutable: real.Mutable}
	f.Nonblocking.Store(flags&syscall.O_NONBLOCK != 0)
	return f, nil
}

func (v descriptorVolume) stat(place) (inode.Stat, error) { return v.file.Stat() }
func (descriptorVolume) readlink(place) (string, error)   { return "", syscall.EINVAL }

// descriptorFolder is the folder /dev/fd.
type descriptorFolder struct{ fds *descriptor.Table }

func (v descriptorFolder) open(p place, flags int, _ uint32) (descriptor.File, error) {
	if writes(flags) {
		return nil, syscall.EISDIR
	}
	return &virtualDir{path: p.path, info: scaffoldStat(p), list: v.list}, nil
}

func (v descriptorFolder) list() (entries []inode.DirEntry, _ error) {
	for _, fd := range v.fds.Numbers() {
		entries = append(entries, inode.DirEntry{Name: strconv.Itoa(fd), Type: syscall.S_IFLNK})
	}
	return entries, nil
}

func (descriptorFolder) stat(p place) (inode.Stat, error) { return scaffoldStat(p), nil }
func (descriptorFolder) readlink(place) (string, error)   { return "", syscall.EINVAL }
