package filesys_test

import (
	"cmp"
	"flag"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
	. "github.com/subpy/subpy/internal/host/hosttest"
	"github.com/subpy/subpy/internal/host/inode"
	"github.com/subpy/subpy/internal/host/memfs"
)

var seeds = flag.Int("seeds", 25, "how many runs of random calls to compare with the kernel")

// A fumbler makes random calls on the mount at /tmp. Two with the same seed make the same calls.
type fumbler struct {
	Guest
	*rand.Rand
	modes []uint32
}

func oneOf[T any](f fumbler, choices ...T) T { return choices[f.IntN(len(choices))] }

func (f fumbler) fd() int { return 3 + f.IntN(5) }

func (f fumbler) name() string {
	name := oneOf(f, "a", "b", "c")
	for f.IntN(3) == 0 {
		name += "/" + oneOf(f, "a", "a", "a", "b", "b", "b", "c", "c", "c", ".", "", strings.Repeat("n", 256))
	}
	return name
}

func (f fumbler) path() filesys.Path {
	switch f.IntN(12) {
	case 0, 1:
		return filesys.Path{Dir: f.fd(), Name: f.name()}
	case 2, 3:
		return filesys.At(f.name())
	case 4:
		return filesys.At(oneOf(f, ".", "/tmp", "/tmp/a/../b"))
	}
	return filesys.At("/tmp/" + f.name())
}

func (f fumbler) size() int64 {
	return oneOf[int64](f, 0, 1, 7, 100, 5000, 1<<16-1, 1<<16, 1<<16+1, 150_000)
}

func (f fumbler) offset() int64 { return f.size() - int64(f.IntN(10)/9) }

func (f fumbler) data() []byte {
	size := int(f.size())
	return []byte(strings.Repeat(fmt.Sprint(f.Uint64()), size/10+1)[:size])
}

func (f fumbler) flags() int {
	flags := oneOf(f, unix.O_RDONLY, unix.O_WRONLY, unix.O_RDWR, unix.O_RDWR)
	for _, more := range []int{unix.O_EXCL, unix.O_TRUNC, unix.O_APPEND, unix.O_NOFOLLOW} {
		flags |= oneOf(f, more, 0, 0, 0, 0)
	}
	return oneOf(f, flags, flags, flags|unix.O_CREAT, flags|unix.O_CREAT, flags|unix.O_CREAT, unix.O_DIRECTORY, unix.O_PATH)
}

func (f fumbler) mode() uint32 { return oneOf(f, f.modes...) }

// describe leaves out what differs between the kernel's file systems.
func describe(st inode.Stat, err error) string {
	switch {
	case err != nil:
		return err.Error()
	case st.IsDir():
		return fmt.Sprintf("%o", st.Mode)
	}
	return fmt.Sprintf("%o %d %d", st.Mode, st.Size, st.Links)
}

func names(entries []inode.DirEntry, err error) string {
	for i := range entries {
		entries[i].Inode = 0
	}
	slices.SortFunc(entries, func(a, b inode.DirEntry) int { return cmp.Compare(a.Name, b.Name) })
	return fmt.Sprint(entries, err)
}

// step makes one call, and returns it with its outcome.
func (f fumbler) step() string {
	files, fds, t := &f.Files, f.Descriptors, f.Thread
	p, q, fd, offset, mode, follow := f.path(), f.path(), f.fd(), f.offset(), f.mode(), f.IntN(2) == 0
	say := func(parts ...any) string { return strings.TrimSpace(fmt.Sprintln(parts...)) }
	st, _ := fds.Fstat(fd)
	switch call := f.IntN(30); {
	case call < 5:
		flags := f.flags()
		_ = fds.Close(fd)
		return say("open", p, fmt.Sprintf("%#o", flags), say(files.Open(t, p, flags, mode|0o600)))
	case call < 7:
		return say("mkdir", p, files.Mkdir(p, 0o777))
	case call < 9:
		return say("rename", p, q, files.Rename(p, q))
	case call == 9:
		return say("unlink", p, files.Unlink(p))
	case call == 10:
		return say("rmdir", p, files.Rmdir(p))
	case call == 11:
		return say("link", p, q, files.Link(p, q, follow))
	case call == 12 && follow:
		target := f.name()
		return say("symlink", target, p, files.Symlink(target, p))
	case call == 12:
		return say("readlink", p, say(files.Readlink(p)))
	case call == 13:
		return say("stat", p, follow, describe(files.Stat(p, follow)), names(files.ReadDir(p)))
	case call == 14:
		return say("chmod", p, mode, files.Chmod(p, mode, true), files.Access(q, mode>>6, 0))
	case call == 15:
		return say("truncate", p, offset, files.Truncate(p.Name, offset))
	case call == 16:
		outcome := files.Chdir(p.Name)
		dir, err := files.Getwd()
		if err != nil {
			dir = ""
		}
		return say("chdir", p, outcome, dir, err)
	case call == 17:
		err := files.Utimes(p, []unix.Timespec{{Sec: 1}, {Sec: 2}}, follow)
		st, _ := files.Stat(p, follow)
		return say("utime", p, follow, err, err == nil && st.Mtime.Unix() == 2)
	case call == 18:
		return say("fstat", fd, describe(fds.Fstat(fd)), names(files.ReadDirFD(fd)))
	case st.IsDir(): // its positions and locks are each file system's own affair
		return say("parent", fd, describe(files.Stat(filesys.Path{Dir: fd, Name: "."}, true)))
	case call < 21:
		return say("write", fd, say(fds.Write(t, fd, f.data())))
	case call == 21:
		return say("pwrite", fd, offset, say(fds.WriteAt(fd, f.data(), offset)))
	case call == 22:
		buffer := make([]byte, f.size())
		n, err := fds.Read(t, fd, buffer)
		return say("read", fd, n, err, crc32.ChecksumIEEE(buffer[:n]))
	case call == 23:
		buffer := make([]byte, 400_000)
		n, err := fds.ReadAt(t, fd, buffer, offset)
		return say("pread", fd, offset, n, err, crc32.ChecksumIEEE(buffer[:n]))
	case call == 24:
		position, err := fds.Seek(t, fd, offset, f.IntN(3))
		return say("seek", fd, offset, max(position, 0), err)
	case call == 25:
		return say("ftruncate", fd, offset, fds.Ftruncate(fd, offset))
	case call == 26:
		return say("flock", fd, fds.Flock(t, fd, oneOf(f, unix.LOCK_SH, unix.LOCK_EX, unix.LOCK_UN)|unix.LOCK_NB))
	case call == 27:
		_ = fds.SetStatusFlags(fd, oneOf(f, 0, unix.O_APPEND)) // the kernel is not asked if nothing changes
		flags, err := fds.StatusFlags(fd)
		return say("append", fd, flags&(unix.O_APPEND|unix.O_ACCMODE), err)
	}
	lock := unix.Flock_t{Type: oneOf[int16](f, unix.F_RDLCK, unix.F_WRLCK, unix.F_UNLCK), Start: f.Int64N(8), Len: f.Int64N(8) - 2}
	probe := unix.Flock_t{Type: unix.F_WRLCK, Start: f.Int64N(12), Len: 1}
	return say("lock", fd, lock, fds.LockRange(t, fd, descriptor.SetOpenFileLock, &lock), fds.TestLock(f.fd(), &probe), probe.Type)
}

func TestMemoryAndQuotasAnswerAsTheKernelDoes(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			tree := memfs.New(1 << 30)
			var fumblers []fumbler
			mounts, modes := []host.Mount{{Root: OpenRoot(t, openTempDir(t))}, {FS: tree}}, []uint32{0o777, 0o755, 0o700, 0o700, 0o500}
			if seed%2 == 0 {
				mounts = append(mounts, host.Mount{Root: OpenRoot(t, openTempDir(t)), Quota: 1 << 30})
			} else {
				modes = append(modes, 0o300, 0o100) // which a quota would not let a directory have
			}
			for _, m := range mounts {
				m.At, m.Writable = "/tmp", true
				g := NewGuest(t, host.Config{Dir: "/tmp", Mounts: []host.Mount{m}})
				Check(t, g.Files.Chmod(filesys.At("/tmp"), 0o755, true))
				fumblers = append(fumblers, fumbler{g, rand.New(rand.NewPCG(uint64(seed), 0)), modes})
			}
			for range 400 {
				want := fumblers[0].step()
				for i, f := range fumblers[1:] {
					if got := f.step(); got != want {
						t.Fatalf("mount %d:\n got %s\nwant %s", i+1, got, want)
					}
				}
			}
			fumblers[1].Close()
			Check(t, tree.RemoveAll("."))
			Want(t, tree.Used(), 0)
		})
	}
}

func TestQuotaHoldsWhileInterpretersRace(t *testing.T) {
	const quota = 300_000
	tree, dir, ledgers := memfs.New(quota), t.TempDir(), new(host.Ledgers)
	for _, m := range []host.Mount{{FS: tree}, {Root: OpenRoot(t, dir), Quota: quota}} {
		m.At, m.Writable = "/tmp", true
		files := cmp.Or(m.FS, os.DirFS(dir))
		var racers sync.WaitGroup
		for seed := range uint64(3) {
			g := NewGuest(t, host.Config{Dir: "/tmp", Mounts: []host.Mount{m}, Ledgers: ledgers})
			f := fumbler{g, rand.New(rand.NewPCG(seed, 1)), []uint32{0o700}}
			racers.Go(func() {
				defer g.Close()
				for range 1000 {
					f.step()
					_, _ = fs.ReadFile(files, f.name()) // for the race detector
				}
			})
		}
		racers.Wait()
		sizes := map[uint64]int64{}
		Check(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				st, _ := NewGuest(t, host.Config{Mounts: []host.Mount{m}}).Files.Stat(filesys.At("/tmp/"+name), false)
				sizes[st.Ino] = st.Size
			}
			return err
		}))
		var total int64
		for _, size := range sizes {
			total += size
		}
		Want(t, min(total, quota), total)
	}
	Check(t, tree.RemoveAll("."))
	Want(t, tree.Used(), 0)
}

// openTempDir is a temporary folder that can be removed whatever permissions are left in it.
func openTempDir(t *testing.T) string {
	dir := t.TempDir()
	t.Cleanup(func() {
		_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
			if entry.IsDir() {
				return syscall.Chmod(name, 0o700)
			}
			return nil
		})
	})
	return dir
}
