// Package loader turns a module's file into code, by CPython's rules: it reads,
// validates and writes .pyc files, and knows the tables of frozen modules.
//
// It runs no Python, and leaves the meaning of code to a [Compiler], so tools
// can use it on its own. Paths are separated by slashes.
package loader

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
)

// FS is the part of a file system that a loader reads. Package finder has
// implementations for the operating system and for any [fs.FS].
//
// A loader does without a .pyc file that fails with an [*fs.PathError], whether
// on reading or on saving. Any other error ends the load.
//
// An FS may have the method TreeID of finder.ImmutableFS. A [Cache] then serves
// the files of its immutable trees without reading them again.
type FS interface {
	Stat(name string) (fs.FileInfo, error)
	ReadFile(name string) ([]byte, error)
}

// A Compiler makes and serializes code of type C. Code that goes in a [Cache]
// must be immutable, and must not depend on path, which is only for messages
// and for the marshalled form.
type Compiler[C any] interface {
	Compile(source []byte, path string, optimize int) (C, error)
	Marshal(code C, path string) ([]byte, error)
	// Unmarshal may keep data, and must not change it.
	Unmarshal(data []byte) (C, error)
}

// HashCheck says which hash-based .pyc files are compared with their source,
// as the option --check-hash-based-pycs does.
type HashCheck int

// The choices of HashCheck.
const (
	CheckFlagged HashCheck = iota // those with the CheckSource flag
	CheckAlways
	CheckNever
)

// A Loader loads code from files. It needs an FS and a Compiler. It has no state
// of its own, so any goroutine may use it if they may use its fields.
type Loader[C any] struct {
	FS       FS
	Compiler Compiler[C]
	Cache    *Cache[C] // nil means none

	Optimize  int // the level of python's -O
	Layout    Layout
	HashCheck HashCheck

	// Locate, if not nil, gives the .pyc file of a source file in place of Layout.
	Locate func(source string) string

	// Save stores a new .pyc file: see [SaveTo]. If nil, none is written.
	Save func(source, pyc string, data []byte) error

	// Log, if not nil, is told where code came from, in the words of python -v.
	Log func(message string)
}

// CachePath returns the path of the .pyc file that l uses for a source file.
func (l *Loader[C]) CachePath(source string) string {
	if l.Locate != nil {
		return l.Locate(source)
	}
	if l.Optimize == 0 {
		return l.Layout.CachePath(source, "")
	}
	return l.Layout.CachePath(source, strconv.Itoa(l.Optimize))
}

// LoadSource returns the code of a source file, from its cached .pyc file if that
// is fresh and whole. Otherwise it compiles the source and saves a new .pyc file.
// The context bounds only the wait for another goroutine making the same code.
func (l *Loader[C]) LoadSource(ctx context.Context, path string) (C, error) {
	tree := l.treeID(path)
	if tree == "" {
		e, err := l.loadThroughPyc(ctx, path)
		return e.code, err
	}
	e, err := l.Cache.get(ctx, key{tree: tree, path: path, optimize: l.Optimize}, func() (entry[C], error) {
		direct := *l
		direct.Cache = nil
		if l.treeID(l.CachePath(path)) != tree {
			// Everyone will get this entry, so it cannot rest on a .pyc file
			// from outside the tree.
			return direct.compileFile(ctx, path)
		}
		return direct.loadThroughPyc(ctx, path)
	})
	return e.code, err
}

// LoadBytecode returns the code of a .pyc file that has no source. A bad header
// gives an error from [ParseHeader].
func (l *Loader[C]) LoadBytecode(ctx context.Context, path string) (C, error) {
	data, err := l.FS.ReadFile(path)
	if err == nil {
		_, err = ParseHeader(data)
	}
	var e entry[C]
	if err == nil {
		e, err = l.unmarshal(ctx, data[HeaderSize:])
	}
	return e.code, err
}

// Check returns nil if the header of a source file's cached .pyc file is fresh.
// Otherwise it says why not: [ErrStale], an error from [ParseHeader], or one
// from the file system.
func (l *Loader[C]) Check(path string) error {
	info, err := l.FS.Stat(path)
	if err != nil {
		return err
	}
	_, _, err = l.readFresh(&sourceFile{fsys: l.FS, path: path, info: info}, l.CachePath(path))
	return err
}

// treeID returns the id under which the cache may know path, or "".
func (l *Loader[C]) treeID(path string) string {
	if trees, ok := l.FS.(interface{ TreeID(string) string }); ok && l.Cache != nil {
		return trees.TreeID(path)
	}
	return ""
}

// A sourceFile is read at most once, and only if its contents are needed.
type sourceFile struct {
	fsys FS
	path string
	info fs.FileInfo
	data []byte
	read bool
}

func (s *sourceFile) contents() (data []byte, err error) {
	if !s.read {
		s.data, err = s.fsys.ReadFile(s.path)
		s.read = err == nil
	}
	return s.data, err
}

func (l *Loader[C]) loadThroughPyc(ctx context.Context, path string) (entry[C], error) {
	// The stat comes before the read, so that an edit between the two leaves a
	// .pyc file that is seen to be stale.
	info, err := l.FS.Stat(path)
	if isFileError(err) {
		return l.compileFile(ctx, path)
	} else if err != nil {
		return entry[C]{}, err
	}
	source := &sourceFile{fsys: l.FS, path: path, info: info}
	pyc := l.CachePath(path)

	flags, body, err := l.readFresh(source, pyc)
	switch {
	case err == nil:
		l.logf("%s matches %s", pyc, path)
		e, err := l.unmarshal(ctx, body)
		if err == nil {
			l.logf("code object from '%s'", pyc)
		}
		if err == nil || ctx.Err() != nil {
			return e, err
		}
		l.logf("damaged code in %s: %v", pyc, err)
	case isHeaderError(err):
		l.logf("%v: %s", err, pyc)
	case !isFileError(err):
		return entry[C]{}, err
	}
	return l.rebuild(ctx, source, pyc, flags)
}

// readFresh returns the body of a .pyc file that matches its source. With
// ErrStale it still returns the flags, which the replacement inherits.
func (l *Loader[C]) readFresh(source *sourceFile, pyc string) (Flags, []byte, error) {
	data, err := l.FS.ReadFile(pyc)
	if err != nil {
		return 0, nil, err
	}
	h, err := ParseHeader(data)
	if err != nil {
		return 0, nil, err
	}
	if h.Flags&HashBased == 0 {
		size := source.info.Size() // negative if the file system does not know it
		if h.ModTime != uint32(source.info.ModTime().Unix()) || size >= 0 && h.Size != uint32(size) {
			return 0, nil, ErrStale
		}
		return 0, data[HeaderSize:], nil
	}
	if l.HashCheck == CheckAlways || l.HashCheck == CheckFlagged && h.Flags&CheckSource != 0 {
		text, err := source.contents()
		if err != nil {
			return 0, nil, err
		}
		if h.Hash != SourceHash(uint64(Magic), text) {
			return h.Flags, nil, ErrStale
		}
	}
	return h.Flags, data[HeaderSize:], nil
}

// rebuild compiles source and saves the code as a .pyc file with the given flags.
func (l *Loader[C]) rebuild(ctx context.Context, source *sourceFile, pyc string, flags Flags) (entry[C], error) {
	text, err := source.contents()
	if err != nil {
		return entry[C]{}, err
	}
	e, err := l.compile(ctx, text, source.path)
	if err != nil || l.Save == nil {
		return e, err
	}
	body, err := l.Compiler.Marshal(e.code, source.path)
	if err != nil {
		return entry[C]{}, err
	}
	modTime := source.info.ModTime()
	if flags&HashBased == 0 && (modTime.IsZero() || modTime.Unix() == 0) {
		flags = HashBased | CheckSource // the file system keeps no times, so an edit would go unseen
	}
	h := Header{Flags: flags, ModTime: uint32(modTime.Unix()), Size: uint32(len(text))}
	if flags&HashBased != 0 {
		h.Hash = SourceHash(uint64(Magic), text)
	}
	data := append(h.Append(make([]byte, 0, HeaderSize+len(body))), body...)
	if err := l.Save(source.path, pyc, data); isFileError(err) {
		l.logf("could not create '%s': %v", pyc, err)
	} else if err != nil {
		return entry[C]{}, err
	}
	return e, nil
}

func (l *Loader[C]) compileFile(ctx context.Context, path string) (entry[C], error) {
	text, err := l.FS.ReadFile(path)
	if err != nil {
		return entry[C]{}, err
	}
	return l.compile(ctx, text, path)
}

func (l *Loader[C]) compile(ctx context.Context, text []byte, path string) (entry[C], error) {
	build := func() (entry[C], error) {
		code, err := l.Compiler.Compile(text, path, l.Optimize)
		if err == nil {
			l.logf("code object from %s", path)
		}
		return entry[C]{code, len(text)}, err
	}
	if l.Cache == nil {
		return build()
	}
	return l.Cache.get(ctx, sourceKey(text, l.Optimize), build)
}

func (l *Loader[C]) unmarshal(ctx context.Context, data []byte) (entry[C], error) {
	build := func() (entry[C], error) {
		code, err := l.Compiler.Unmarshal(data)
		return entry[C]{code, len(data)}, err
	}
	if l.Cache == nil {
		return build()
	}
	return l.Cache.get(ctx, marshalKey(data), build)
}

func (l *Loader[C]) logf(format string, args ...any) {
	if l.Log != nil {
		l.Log(fmt.Sprintf(format, args...))
	}
}

func isFileError(err error) bool {
	_, ok := errors.AsType[*fs.PathError](err)
	return ok
}

func isHeaderError(err error) bool {
	return err == ErrStale || err == ErrMagic || err == ErrTruncated || err == ErrFlags
}
