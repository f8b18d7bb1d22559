package inode

import (
	"io/fs"
	"syscall"
	"time"
)

// Info converts a description to that of package fs. Its Sys is a *Stat.
func Info(name string, st Stat) fs.FileInfo { return &fileInfo{name, st} }

type fileInfo struct {
	name string
	stat Stat
}

func (i *fileInfo) Name() string       { return i.name }
func (i *fileInfo) Size() int64        { return i.stat.Size }
func (i *fileInfo) ModTime() time.Time { return i.stat.Mtime }
func (i *fileInfo) IsDir() bool        { return i.stat.IsDir() }
func (i *fileInfo) Sys() any           { return &i.stat }
func (i *fileInfo) Mode() fs.FileMode {
	return ModeType(i.stat.Type()) | fs.FileMode(i.stat.Mode).Perm()
}

// ModeType converts the S_IFMT bits of a mode.
func ModeType(fileType uint32) fs.FileMode {
	switch fileType {
	case syscall.S_IFREG:
		return 0
	case syscall.S_IFDIR:
		return fs.ModeDir
	case syscall.S_IFLNK:
		return fs.ModeSymlink
	}
	return fs.ModeIrregular
}
