package filesys

import (
	"os"
	"runtime"
	"sync"
	"syscall"
	"weak"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/oscall"
)

// diskNameCost is what a name on a disk counts besides the size of its file: its inode, and the rest of its last block.
const diskNameCost = 4096

// Ledgers lets the views that mount one directory with a quota share its count. The zero value is ready.
type Ledgers struct {
	mu    sync.Mutex
	byDir map[inode.ID]weak.Pointer[ledger]
}

func (ls *Ledgers) of(root *os.Root) (*ledger, error) {
	info, err := root.Stat(".")
	if err != nil {
		return nil, err
	}
	st := inode.FromSyscall(info.Sys().(*syscall.Stat_t))
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l := ls.byDir[st.ID()].Value()
	if l == nil {
		if ls.byDir == nil {
			ls.byDir = map[inode.ID]weak.Pointer[ledger]{}
		}
		l = &ledger{open: map[*descriptor.OSFile]struct{}{}}
		ls.byDir[st.ID()] = weak.Make(l)
		runtime.AddCleanup(l, ls.forget, st.ID())
	}
	return l, nil
}

func (ls *Ledgers) forget(dir inode.ID) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.byDir[dir].Value() == nil {
		delete(ls.byDir, dir)
	}
}

// A ledger knows at most how much a real directory holds. All growth is added to it, and nothing is ever
// taken off: when it shows no room, the directory is counted again. So no way of deleting can mislead it.
type ledger struct {
	mu   sync.Mutex // held throughout a count, and by whatever makes, moves or enlarges a file
	used int64
	open map[*descriptor.OSFile]struct{} // which may have lost their names
}

func (l *ledger) forget(f *descriptor.OSFile) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.open, f)
}

// recount sets used from what is there now. The caller holds mu.
func (l *ledger) recount(root *os.Root) error {
	c := census{seen: map[inode.ID]bool{}}
	if err := c.addTree(root); err != nil {
		return err
	}
	for f := range l.open {
		st, err := f.Stat()
		if err != nil {
			return err
		}
		if !c.seen[st.ID()] {
			c.add(&st)
		}
	}
	l.used = c.total
	return nil
}

// A census adds up files.
type census struct {
	total int64
	seen  map[inode.ID]bool
}

// add counts a name, and its file if that is new, which it reports.
func (c *census) add(st *inode.Stat) (isNew bool) {
	const most = 1 << 61 // a few sparse files must not overflow the sum
	var size int64
	switch isNew = !c.seen[st.ID()]; {
	case isNew && st.IsRegular():
		size = st.Size
	case isNew && st.IsDir():
		size = max(st.Size-diskNameCost, 0) // on some file systems it stays as large as it ever was
	}
	c.seen[st.ID()] = true
	c.total = min(c.total+diskNameCost+min(size, most), most)
	return isNew
}

// addTree counts all below the top of root. A script chooses the depth, so it keeps neither a call nor a descriptor for each level.
func (c *census) addTree(root *os.Root) error {
	top, err := root.Open(".")
	if err != nil {
		return oscall.Errno(err)
	}
	defer top.Close()
	dir := &descriptor.OSFile{}
	if dir.FD, err = descriptor.Duplicate(int(top.Fd())); err != nil {
		return err
	}
	defer func() { _ = dir.Close() }() // nothing was written
	move := func(name string) error {
		fd, err := openAt(dir.FD, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
		if err == nil {
			_ = dir.Close() // nothing was written
			dir = &descriptor.OSFile{FD: fd}
		}
		return err
	}
	first, err := c.addEntries(dir)
	c.total += max(first.size-diskNameCost, 0)
	for way := []level{first}; err == nil; {
		here := &way[len(way)-1]
		switch {
		case len(here.subdirs) > 0:
			name := here.subdirs[0]
			here.subdirs = here.subdirs[1:]
			if err = move(name); err == nil {
				var next level
				next, err = c.addEntries(dir)
				way = append(way, next)
			} else if isOutOfReach(err) {
				err = nil
			}
		case len(way) == 1:
			return nil
		default:
			way = way[:len(way)-1]
			if err = move(".."); err == nil {
				err = way[len(way)-1].check(dir)
			}
		}
	}
	return err
}

// A level is a directory on the way of a census.
type level struct {
	id      inode.ID
	size    int64
	subdirs []string // that have yet to be counted
}

// check fails if ".." has led elsewhere, because another program has moved a directory.
func (l *level) check(dir *descriptor.OSFile) error {
	st, err := dir.Stat()
	if err == nil && st.ID() != l.id {
		return syscall.ESTALE
	}
	return err
}

func (c *census) addEntries(dir *descriptor.OSFile) (level, error) {
	own, err := dir.Stat()
	if err != nil {
		return level{}, err
	}
	c.seen[own.ID()] = true
	here := level{id: own.ID(), size: own.Size}
	entries, err := dir.List()
	for _, entry := range entries {
		switch st, err := (onDisk{}).stat(place{dirfd: dir.FD, name: entry.Name}); {
		case isOutOfReach(err):
		case err != nil:
			return level{}, err
		case c.add(&st) && st.IsDir() && unix.Faccessat(dir.FD, entry.Name, unix.X_OK, 0) == nil: // or there would be no way back
			here.subdirs = append(here.subdirs, entry.Name)
		}
	}
	return here, err
}

// isOutOfReach reports whether an entry has just gone, or was closed to the process by someone other than a script.
func isOutOfReach(err error) bool {
	return err == syscall.ENOENT || err == syscall.ENOTDIR || err == syscall.ELOOP || err == syscall.EACCES
}
