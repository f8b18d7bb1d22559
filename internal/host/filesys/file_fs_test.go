package filesys_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"time"

	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/filesys"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

// An openFS has only the method Open.
type openFS func(name string) (fs.File, error)

func (open openFS) Open(name string) (fs.File, error) { return open(name) }

// A plainFile has only the methods of fs.File, and any of them can be replaced.
type plainFile struct {
	fs.File
	reader io.Reader
	info   func(fs.FileInfo) fs.FileInfo
	close  func() error
}

func (f plainFile) Read(p []byte) (int, error) { return f.reader.Read(p) }

func (f plainFile) Stat() (fs.FileInfo, error) {
	info, err := f.File.Stat()
	if f.info != nil {
		info = f.info(info)
	}
	return info, err
}

func (f plainFile) Close() error {
	if f.close != nil {
		return f.close()
	}
	return nil
}

type oddInfo struct {
	fs.FileInfo
	size    int64
	modTime time.Time
}

func (i oddInfo) Size() int64        { return i.size }
func (i oddInfo) ModTime() time.Time { return i.modTime }

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

type seekerFunc func(int64, int) (int64, error)

func (f seekerFunc) Seek(offset int64, whence int) (int64, error) { return f(offset, whence) }

// A wrapper turns an open file into a double.
type wrapper func(fs.File) fs.File

func reading(wrap func(io.Reader) io.Reader) wrapper {
	return func(f fs.File) fs.File { return plainFile{File: f, reader: wrap(f)} }
}

func claiming(size int64) wrapper {
	return func(f fs.File) fs.File {
		return plainFile{File: f, reader: f, info: func(i fs.FileInfo) fs.FileInfo { return oddInfo{FileInfo: i, size: size} }}
	}
}

// mountDouble shows data as /app/file, through wrap.
func mountDouble(t *testing.T, data []byte, wrap wrapper) (Guest, fstest.MapFS) {
	files := fstest.MapFS{"file": {Data: data}}
	return mountFS(t, openFS(func(name string) (fs.File, error) {
		f, err := files.Open(name)
		if err == nil && name == "file" {
			f = wrap(f)
		}
		return f, err
	})), files
}

func mountFS(t *testing.T, fsys fs.FS) Guest {
	return NewGuest(t, host.Config{Mounts: []host.Mount{{At: "/app", FS: fsys}}})
}

var soundDoubles = map[string]wrapper{
	"everything":    func(f fs.File) fs.File { return f },
	"only Read":     reading(func(r io.Reader) io.Reader { return r }),
	"one byte":      reading(iotest.OneByteReader),
	"half":          reading(iotest.HalfReader),
	"data with EOF": reading(iotest.DataErrReader),
	"empty reads": reading(func(r io.Reader) io.Reader {
		calls := 0
		return readerFunc(func(p []byte) (int, error) {
			if calls++; calls%150 != 0 {
				return 0, nil
			}
			return r.Read(p[:min(len(p), 100)])
		})
	}),
	"scribbling": reading(func(r io.Reader) io.Reader {
		return readerFunc(func(p []byte) (int, error) {
			clear(p)
			return r.Read(p[:(len(p)+1)/2])
		})
	}),
	"ReadAt": func(f fs.File) fs.File {
		return struct {
			fs.File
			io.ReaderAt
		}{f, f.(io.ReaderAt)}
	},
	"Seek": func(f fs.File) fs.File {
		return struct {
			fs.File
			io.Seeker
		}{f, f.(io.Seeker)}
	},
	"failing Seek": func(f fs.File) fs.File {
		return struct {
			fs.File
			io.Seeker
		}{f, seekerFunc(func(int64, int) (int64, error) { return 0, errors.ErrUnsupported })}
	},
	"no size": claiming(0), "unknown size": claiming(-1), "small size": claiming(7), "huge size": claiming(1 << 50),
	"present time": func(f fs.File) fs.File {
		return plainFile{File: f, reader: f, info: func(i fs.FileInfo) fs.FileInfo { return oddInfo{i, i.Size(), time.Unix(rand.Int64N(1<<40), 0)} }}
	},
}

func TestAnyFileOfAnFSReadsAndSeeksLikeARealOne(t *testing.T) {
	data := make([]byte, 1000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for name, wrap := range soundDoubles {
		t.Run(name, func(t *testing.T) {
			g, _ := mountDouble(t, data, wrap)
			Want(t, g.Contents("/app/file"), string(data))
			fd, model, r := g.Open("/app/file", os.O_RDONLY), bytes.NewReader(data), rand.New(rand.NewPCG(1, 1))
			for range 200 {
				got, want := make([]byte, r.IntN(300)), make([]byte, 300)
				offset, whence := r.Int64N(2400)-1200, r.IntN(3)
				switch r.IntN(3) {
				case 0:
					position, err := g.Descriptors.Seek(g.Thread, fd, offset, whence)
					wantPosition, wantErr := model.Seek(offset, whence)
					Want(t, position, wantPosition)
					Want(t, err == nil, wantErr == nil)
				case 1:
					n, _ := model.Read(want[:len(got)])
					Want(t, g.Read(fd, len(got)), string(want[:n]))
				case 2:
					n, err := g.Descriptors.ReadAt(g.Thread, fd, got, offset)
					wantN, _ := model.ReadAt(want[:len(got)], offset)
					Want(t, string(got[:n]), string(want[:wantN]))
					Want(t, err != nil, offset < 0)
				}
			}
		})
	}
}

func TestLongReadOfAnFSIsWhole(t *testing.T) {
	data := bytes.Repeat([]byte("0123456"), 100_000)
	g, _ := mountDouble(t, data, reading(iotest.HalfReader))
	Want(t, g.Read(g.Open("/app/file", os.O_RDONLY), 1<<20) == string(data), true)
}

// failingOnce returns five bytes together with an error, and then says that the file has ended.
func failingOnce(failure error) wrapper {
	return reading(func(r io.Reader) io.Reader {
		r = io.LimitReader(r, 5)
		return readerFunc(func(p []byte) (int, error) {
			n, err := r.Read(p)
			if n > 0 {
				err = failure
			}
			return n, err
		})
	})
}

func TestFailureOfAnFSIsNeverTheEndOfTheFile(t *testing.T) {
	then := func(next io.Reader) wrapper {
		return reading(func(r io.Reader) io.Reader { return io.MultiReader(io.LimitReader(r, 5), next) })
	}
	for name, wrap := range map[string]wrapper{
		"with data":   failingOnce(io.ErrUnexpectedEOF),
		"wrapped EOF": failingOnce(&fs.PathError{Op: "read", Err: io.EOF}),
		"EAGAIN":      failingOnce(syscall.EAGAIN),
		"after data":  then(iotest.ErrReader(errors.New("lost"))),
		"time-out":    reading(func(r io.Reader) io.Reader { return iotest.TimeoutReader(io.LimitReader(r, 5)) }),
		"wrong count": reading(func(r io.Reader) io.Reader {
			return readerFunc(func(p []byte) (int, error) {
				if n, _ := r.Read(p[:5]); p[0] == '0' {
					return n, nil
				}
				return -1, nil
			})
		}),
	} {
		t.Run(name, func(t *testing.T) {
			g, _ := mountDouble(t, []byte("0123456789"), wrap)
			WantErr(t, ErrorOf(g.Files.FS().ReadFile("/app/file")), syscall.EIO)
			fd := g.Open("/app/file", os.O_RDONLY)
			Want(t, g.Read(fd, 99), "01234")
			for range 2 {
				WantErr(t, ErrorOf(g.Descriptors.Read(g.Thread, fd, make([]byte, 99))), syscall.EIO)
			}
			WantErr(t, ErrorOf(g.Descriptors.Seek(g.Thread, fd, 0, io.SeekEnd)), syscall.EIO)
		})
	}
}

func TestReaderThatNeverGivesAnythingFails(t *testing.T) {
	t.Parallel()
	g, _ := mountDouble(t, nil, reading(func(io.Reader) io.Reader { return readerFunc(func([]byte) (int, error) { return 0, nil }) }))
	WantErr(t, ErrorOf(g.Files.FS().ReadFile("/app/file")), syscall.EIO)
}

func TestSeekingBackNeverJoinsTwoVersionsOfAFile(t *testing.T) {
	g, files := mountDouble(t, []byte("old text"), soundDoubles["only Read"])
	fd := g.Open("/app/file", os.O_RDONLY)
	Want(t, g.Read(fd, 4), "old ")
	files["file"] = &fstest.MapFile{Data: []byte("new text"), ModTime: time.Unix(9, 0)}
	WantErr(t, ErrorOf(g.Descriptors.ReadAt(g.Thread, fd, make([]byte, 3), 0)), syscall.ESTALE)
}

func TestEveryFileOfAnFSIsClosedEvenIfThatFails(t *testing.T) {
	var open atomic.Int32
	g, _ := mountDouble(t, []byte("text"), func(f fs.File) fs.File {
		open.Add(1)
		return plainFile{File: f, reader: f, close: func() error { open.Add(-1); return errors.New("lost") }}
	})
	Want(t, g.Contents("/app/file"), "text")
	fd := g.Open("/app/file", os.O_RDONLY)
	Want(t, g.ReadAll(fd), "text")
	Check(t, ErrorOf(g.Descriptors.ReadAt(g.Thread, fd, make([]byte, 1), 0)))
	if err := g.Descriptors.Close(fd); err != nil { // it is not waited for if it is slow
		WantErr(t, err, syscall.EIO)
	}
	WantErr(t, g.Descriptors.Close(fd), syscall.EBADF)
	for open.Load() > 0 {
		time.Sleep(time.Millisecond)
	}
	Want(t, open.Load(), 0)
}

func TestStopLeavesAStalledReadBehindAndLosesNoData(t *testing.T) {
	resume := make(chan struct{})
	g, _ := mountDouble(t, []byte("0123456789"), reading(func(r io.Reader) io.Reader {
		return readerFunc(func(p []byte) (int, error) { <-resume; return r.Read(p) })
	}))
	fd, buffer := g.Open("/app/file", os.O_RDONLY), []byte("...")
	g.CancelWhenWaiting()
	WantErr(t, ErrorOf(g.Descriptors.Read(g.Thread, fd, buffer)), context.Canceled)
	g.Thread.SetContext(context.Background())
	close(resume)
	Want(t, g.ReadAll(fd), "0123456789")
	Want(t, string(buffer), "...")
}

func TestFileThatOpensAfterAStopIsClosed(t *testing.T) {
	resume, closed := make(chan struct{}), make(chan struct{})
	g := mountFS(t, stalledOpen{Tree("file"), resume, closed})
	g.CancelWhenWaiting()
	WantErr(t, g.OpenError("/app/file", os.O_RDONLY), context.Canceled)
	close(resume)
	<-closed
	Want(t, g.Descriptors.Count(), 3)
}

func TestFilesWhoseCloseStallsCountAgainstTheLimit(t *testing.T) {
	const limit = 8
	g := NewGuest(t, host.Config{MaxFiles: limit, Mounts: []host.Mount{{At: "/app", FS: stalledClose{Tree("file"), t.Context()}}}})
	for range limit {
		Check(t, g.Descriptors.Close(g.Open("/app/file", os.O_RDONLY)))
	}
	g.CancelWhenWaiting()
	WantErr(t, g.OpenError("/app/file", os.O_RDONLY), context.Canceled)
}

type stalledClose struct {
	fstest.MapFS
	until context.Context
}

func (s stalledClose) Open(name string) (fs.File, error) {
	f, err := s.MapFS.Open(name)
	return plainFile{File: f, reader: f, close: func() error { <-s.until.Done(); return nil }}, err
}

type stalledOpen struct {
	fstest.MapFS
	resume, closed chan struct{}
}

func (s stalledOpen) Open(name string) (fs.File, error) {
	<-s.resume
	f, err := s.MapFS.Open(name)
	return plainFile{File: f, reader: f, close: func() error { close(s.closed); return nil }}, err
}

type listedFile struct {
	fs.File
	entries []fs.DirEntry
	err     error
}

func (f listedFile) ReadDir(int) ([]fs.DirEntry, error) { return f.entries, f.err }

func TestListingOfAnFSIsWholeOrAnError(t *testing.T) {
	files := Tree("b", "a")
	entries, err := files.ReadDir(".")
	Check(t, err)
	top, err := files.Stat(".")
	Check(t, err)
	listing := func(wrap wrapper) Guest {
		return mountFS(t, openFS(func(name string) (fs.File, error) {
			f, err := files.Open(name)
			return wrap(f), err
		}))
	}
	listing(func(f fs.File) fs.File {
		return listedFile{f, []fs.DirEntry{entries[1], fs.FileInfoToDirEntry(top), entries[0]}, nil}
	}).WantListing("/app", "a", "b")

	partial := listing(func(f fs.File) fs.File { return listedFile{f, entries[:1], errors.New("lost")} })
	WantErr(t, ErrorOf(partial.Files.ReadDir(filesys.At("/app"))), syscall.EIO)

	unlisted := listing(soundDoubles["only Read"])
	WantErr(t, ErrorOf(unlisted.Files.ReadDir(filesys.At("/app"))), syscall.ENOTSUP)
	Want(t, unlisted.Contents("/app/a"), "a")
}

func TestFSWithoutLinksStillChecksWhatDotDotLeaves(t *testing.T) {
	g := mountFS(t, openFS(Tree("file", "sub/file").Open))
	Want(t, g.Contents("/app/sub/../file"), "file")
	WantErr(t, g.OpenError("/app/missing/../file", os.O_RDONLY), syscall.ENOENT)
	WantErr(t, g.OpenError("/app/file/../file", os.O_RDONLY), syscall.ENOTDIR)
	WantErr(t, g.OpenError("/app/file/", os.O_RDONLY), syscall.ENOTDIR)
}

func TestLinksOfAnFSStayInIt(t *testing.T) {
	files := Tree("releases/7/file", "releases/notes", "notes")
	for link, target := range map[string]string{"current": "releases/7", "out": "../app/notes", "absolute": "/app/notes", "empty": ""} {
		files[link] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	g := mountFS(t, files)
	Want(t, g.Contents("/app/current/../notes"), "releases/notes")
	WantErr(t, g.OpenError("/app/out", os.O_RDONLY), syscall.EACCES)
	WantErr(t, g.OpenError("/app/absolute", os.O_RDONLY), syscall.EACCES)
	WantErr(t, g.OpenError("/app/empty", os.O_RDONLY), syscall.EIO)
	Check(t, g.Files.Chdir("/app/current"))
	wantWorkingDir(g, "/app/releases/7")
}
