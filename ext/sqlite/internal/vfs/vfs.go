// Package vfs gives SQLite its files: those of an interpreter's mounts, and files in memory. It follows
// https://sqlite.org/c3ref/vfs.html, and locks the same bytes as SQLite does on Unix, so other programs can share a database.
//
// All of it needs the interpreter's turn. It keeps that while it reads and writes pages, which are nearly always in the
// kernel's cache: getting the turn back from a busy thread would take a switch interval for each page.
package vfs

import (
	"encoding/hex"
	"path"
	"strings"
	"syscall"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/inode"
)

// An Owner is the interpreter for which a connection works.
type Owner interface {
	// Thread returns the thread that is using the connection.
	Thread() *ceval.Thread
	// Allocate counts memory toward the limit, and reports whether there was room.
	Allocate(bytes int) bool
	// FreeLocks ends dropped objects that may hold a lock, and reports whether there were any.
	FreeLocks() bool
	// RetryIfShort runs open, and once more if closing dropped files might give it a descriptor.
	RetryIfShort(open func() error) error
}

// A File is a database, a journal or a temporary file.
type File interface {
	// Read fills p with zeros past the end of the file, and then returns ShortRead.
	Read(p []byte, offset int64) Code
	Write(p []byte, offset int64) Code
	Truncate(size int64) Code
	Sync() Code
	Size() (int64, Code)
	Lock(level Level) Code
	Unlock(level Level) Code
	// IsReserved reports whether any connection has a lock of Reserved or more.
	IsReserved() (bool, Code)
	Close() Code
}

// A Level is a strength of lock on a database. See https://sqlite.org/lockingv3.html.
type Level int32

// The levels.
const (
	Unlocked Level = iota
	Shared
	Reserved
	Pending
	Exclusive
)

// Flags say how to open a file, and what it is for.
type Flags int32

// The flags.
const (
	OpenReadOnly     Flags = 0x1
	OpenReadWrite    Flags = 0x2
	OpenCreate       Flags = 0x4
	OpenExclusive    Flags = 0x10
	OpenURI          Flags = 0x40
	OpenDatabase     Flags = 0x100
	OpenJournal      Flags = 0x800
	OpenSuperJournal Flags = 0x4000
	OpenWAL          Flags = 0x80000
)

// An FS is the files that one connection can reach.
type FS struct {
	Host  *host.Host
	Owner Owner
	// MetQuota is set when the quota of a mount refuses something. SQLite itself passes on only a code.
	MetQuota bool
}

// note returns the error that it is given.
func (fs *FS) note(err error) error {
	fs.MetQuota = fs.MetQuota || err == host.ErrQuota
	return err
}

// Open opens a file by its full name. The flags that it returns say if it could only be opened for reading.
func (fs *FS) Open(name string, flags Flags) (File, Flags, Code) {
	mode := syscall.O_RDONLY
	if flags&OpenReadWrite != 0 {
		mode = syscall.O_RDWR
	}
	if flags&OpenCreate != 0 {
		mode |= syscall.O_CREAT
	}
	if flags&OpenExclusive != 0 {
		mode |= syscall.O_EXCL
	}
	isNewJournal := flags&OpenCreate != 0 && flags&(OpenJournal|OpenSuperJournal|OpenWAL) != 0
	permissions := uint32(0o644)
	if dash := strings.LastIndexByte(name, '-'); isNewJournal && dash >= 0 {
		permissions = fs.permissionsOf(name[:dash])
	}
	f, err := fs.open(name, mode, permissions)
	switch {
	case err == syscall.EACCES && isNewJournal && !fs.exists(name):
		return nil, 0, ReadOnlyDirectory
	case (err == syscall.EACCES || err == syscall.EROFS || err == syscall.EPERM) && flags&OpenReadWrite != 0:
		flags = flags&^(OpenReadWrite|OpenCreate) | OpenReadOnly
		f, err = fs.open(name, syscall.O_RDONLY, 0)
	}
	if err != nil {
		return nil, 0, CantOpen
	}
	if isNewJournal {
		f.isNew = true
		f.adopt(permissions)
	}
	if flags&OpenDatabase != 0 && !f.canLock() {
		return &watchedFile{DiskFile: f}, flags, OK
	}
	return f, flags, OK
}

func (fs *FS) open(name string, mode int, permissions uint32) (*DiskFile, error) {
	f := &DiskFile{fs: fs, name: name}
	return f, fs.note(fs.Owner.RetryIfShort(func() (err error) {
		f.fd, err = fs.Host.Files.Open(fs.Owner.Thread(), filesys.At(name), mode|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, permissions)
		return err
	}))
}

// permissionsOf returns those of a database, since the files beside it have the same data.
func (fs *FS) permissionsOf(database string) uint32 {
	st, err := fs.stat(database)
	if err != nil {
		return 0o600
	}
	return st.Mode & 0o777
}

// Temporary returns a file with no name. It is in memory if no folder for temporary files can be written.
func (fs *FS) Temporary() File {
	var random [12]byte
	if fs.Host.Machine.Random(random[:]) != nil {
		return fs.InMemory()
	}
	own, _ := fs.Host.Env.Get("SQLITE_TMPDIR")
	usual, _ := fs.Host.Env.Get("TMPDIR")
	for _, folder := range [...]string{own, usual, "/var/tmp", "/tmp"} {
		if folder == "" {
			continue
		}
		name := folder + "/etilqs_" + hex.EncodeToString(random[:])
		if f, err := fs.open(name, syscall.O_RDWR|syscall.O_CREAT|syscall.O_EXCL, 0o600); err == nil {
			f.name = ""
			fs.Delete(name, false)
			return f
		}
	}
	return fs.InMemory()
}

// Delete removes a file, and makes that durable if asked.
func (fs *FS) Delete(name string, isDurable bool) Code {
	var err error
	// Not filesys.Await, which may give up: a journal must not vanish after its lock has been released.
	fs.Owner.Thread().Blocking(func() { err = fs.Host.Files.Unlink(filesys.At(name)) })
	switch {
	case err == syscall.ENOENT:
		return IODeleteMissing
	case err != nil:
		return IODelete
	case isDurable:
		fs.syncFolderOf(name)
	}
	return OK
}

// syncFolderOf ignores failure, since some file systems cannot sync a folder.
func (fs *FS) syncFolderOf(name string) {
	if folder, err := fs.open(path.Dir(name), syscall.O_RDONLY, 0); err == nil {
		folder.Sync()
		folder.Close()
	}
}

// Exists reports whether there is a file that is not empty.
func (fs *FS) Exists(name string) (bool, Code) {
	switch st, err := fs.stat(name); err {
	case nil:
		return !st.IsRegular() || st.Size > 0, OK
	case syscall.ENOENT, syscall.ENOTDIR, syscall.ENAMETOOLONG:
		return false, OK
	}
	return false, IOAccess // to say no could skip a journal that must be played back
}

func (fs *FS) exists(name string) bool {
	_, err := fs.stat(name)
	return err == nil
}

func (fs *FS) stat(name string) (inode.Stat, error) {
	files := &fs.Host.Files
	return filesys.Await(files, fs.Owner.Thread(), func() (inode.Stat, error) { return files.Stat(filesys.At(name), true) })
}

// FullName returns an absolute path with no symbolic link, so that all who use a database look for one journal.
func (fs *FS) FullName(name string) (string, Code) {
	files := &fs.Host.Files
	full, err := filesys.Await(files, fs.Owner.Thread(), func() (string, error) { return resolve(files, name) })
	if err != nil {
		return "", CantOpen
	}
	return full, OK
}

func resolve(files *filesys.View, rest string) (full string, err error) {
	const maxLinks = 100
	if full = "/"; !path.IsAbs(rest) {
		if full, err = files.Getwd(); err != nil {
			return "", err
		}
	}
	for links := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(full, part)
		target, err := files.Readlink(filesys.At(next))
		if err != nil { // it is no link, or opening it will fail too
			full = next
			continue
		}
		if links++; links > maxLinks {
			return "", syscall.ELOOP
		}
		if rest = target + "/" + rest; path.IsAbs(target) {
			full = "/"
		}
	}
	return full, nil
}
