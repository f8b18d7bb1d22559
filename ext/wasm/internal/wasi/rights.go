package wasi

import (
	"syscall"
)

// rights say what may be done with a descriptor. The host decides what a guest can reach, so
// a descriptor has all that its access mode allows, until the guest gives some up.
type rights uint64

const (
	rightDatasync rights = 1 << iota
	rightRead
	rightSeek
	rightSetFlags
	rightSync
	rightTell
	rightWrite
	rightAdvise
	rightAllocate
	rightCreateDirectory
	rightCreateFile
	rightLinkSource
	rightLinkTarget
	rightOpen
	rightReaddir
	rightReadlink
	rightRenameSource
	rightRenameTarget
	rightPathStat
	rightPathSetSize
	rightPathSetTimes
	rightStat
	rightSetSize
	rightSetTimes
	rightSymlink
	rightRemoveDirectory
	rightUnlink
	rightPoll

	allRights = rightPoll<<1 - 1
)

// accessMode returns the mode in which to open a file for the rights that a guest asks for.
func (r rights) accessMode() int {
	switch {
	case r&rightWrite == 0:
		return syscall.O_RDONLY
	case r&rightRead == 0:
		return syscall.O_WRONLY
	}
	return syscall.O_RDWR
}

// rightsOf is the reverse of accessMode.
func rightsOf(flags int) rights {
	switch flags & syscall.O_ACCMODE {
	case syscall.O_RDONLY:
		return allRights &^ (rightWrite | rightAllocate | rightSetSize)
	case syscall.O_WRONLY:
		return allRights &^ (rightRead | rightReaddir)
	}
	return allRights
}

func fdFdstatSetRights(g *Guest, fd uint32, own, below rights) error {
	f, err := g.file(fd, own)
	if err != nil {
		return err
	}
	if f.droppedBelow&below != 0 {
		return errNotCapable
	}
	f.dropped, f.droppedBelow = allRights&^own, allRights&^below
	return nil
}
