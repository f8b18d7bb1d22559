package posix

import (
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/filesys"
)

// A path is an argument that names a file or, for some functions, is a descriptor.
type path struct {
	filesys.Path
	fd    int
	isFD  bool
	given object.Value // for error messages; null if it was None
}

// A parameter describes where a path is passed.
type parameter struct {
	function, name string
	takesFD        bool
	takesNone      bool // which stands for "."
	event          event
}

func (p parameter) convert(t *object.Thread, v object.Value, dir dirFD) (result path, err error) {
	result.Dir = int(dir)
	switch {
	case p.takesNone && v.IsNone():
		result.Name = "."
	case p.takesFD && v.HasIndex():
		if dir != filesys.CWD {
			return result, t.ValueErrorf("%s: can't specify both dir_fd and fd", p.function)
		}
		result.isFD, result.given = true, v
		result.fd, err = convertFD(t, v)
	case !v.IsPathLike():
		err = t.TypeErrorf("%s: %s should be %s, not %s", p.function, p.name, p.alternatives(), v.Type().ShortName())
	default:
		if result.given, err = t.FSPath(v); err != nil {
			return result, err
		}
		if result.Name, err = t.FSEncode(result.given); err != nil && t.Exception(err).Type() == object.ValueError {
			err = t.ValueErrorf("%s: embedded null character in %s", p.function, p.name)
		}
	}
	return result, err
}

func (p parameter) alternatives() string {
	switch {
	case p.takesNone:
		return "string, bytes, os.PathLike, integer or None"
	case p.takesFD:
		return "string, bytes, os.PathLike or integer"
	}
	return "string, bytes or os.PathLike"
}

func byName(function string) parameter { return parameter{function: function, name: "path"} }

func byNameOrFD(function string) parameter {
	return parameter{function: function, name: "path", takesFD: true}
}

// query converts v and runs op as [observe] does.
func query[T any](t *object.Thread, p parameter, v object.Value, dir dirFD, op func(*host.Host, *path) (T, error)) (path, T, error) {
	var none T
	file, err := p.convert(t, v, dir)
	if err != nil {
		return file, none, err
	}
	defer t.Release(t.Hold(file.given))
	if err := p.event.raise(t, file.given.Or(object.None)); err != nil {
		return file, none, err
	}
	result, err := observe(t, func(h *host.Host) (T, error) { return op(h, &file) }, file.given.Or(object.None))
	return file, result, err
}

// do is query for an operation that has no result.
func (p parameter) do(t *object.Thread, v object.Value, dir dirFD, op func(*host.Host, *path) error) error {
	_, _, err := query(t, p, v, dir, func(h *host.Host, file *path) (struct{}, error) { return struct{}{}, op(h, file) })
	return err
}

// withFile is query for an operation on the file that a path or a descriptor stands for.
func withFile[T any](t *object.Thread, p parameter, v object.Value, follow bool, op func(descriptor.File) (T, error)) (result T, err error) {
	if err := p.refuseFD(t, v, follow); err != nil {
		return result, err
	}
	_, result, err = query(t, p, v, filesys.CWD, func(h *host.Host, file *path) (T, error) {
		if file.isFD {
			return descriptor.With(h.Descriptors, file.fd, op)
		}
		return filesys.With(&h.Files, file.Path, follow, op)
	})
	return result, err
}

// refuseFD fails for a descriptor where a link is not to be followed.
func (p parameter) refuseFD(t *object.Thread, v object.Value, follow bool) error {
	if !follow && p.takesFD && v.HasIndex() {
		return t.ValueErrorf("%s: cannot use fd and follow_symlinks together", p.function)
	}
	return nil
}

// observe is await for an operation that could tell whether a dropped object has ended.
func observe[T any](t *object.Thread, op func(*host.Host) (T, error), filenames ...object.Value) (T, error) {
	collector.BeforeObserving(t)
	return await(t, op, filenames...)
}

// await is blocking for an operation on paths. A stop can leave op behind in a stalled mount,
// so it must not write to its caller's variables.
func await[T any](t *object.Thread, op func(*host.Host) (T, error), filenames ...object.Value) (result T, err error) {
	defer t.Release(t.Hold(filenames...))
	h := t.Interp.Host
	err = collector.RetryIfShort(t, func() (err error) {
		result, err = filesys.Await(&h.Files, t.Sched, func() (T, error) { return op(h) })
		return err
	})
	return result, t.OSErrorOr(err, filenames...)
}

// blocking runs op without the turn. A failure becomes an OSError that names the files.
func blocking(t *object.Thread, op func(*host.Host) error, filenames ...object.Value) error {
	defer t.Release(t.Hold(filenames...))
	err := collector.RetryIfShort(t, func() (err error) {
		t.Sched.Blocking(func() { err = op(t.Interp.Host) })
		return err
	})
	return t.OSErrorOr(err, filenames...)
}

func (p *path) isBytes() bool { return !p.given.IsNull() && p.given.IsA(object.BytesType) }

// text returns a name as the same type that the path was given in.
func (p *path) text(t *object.Thread, name string) object.Value {
	if p.isBytes() {
		return t.NewBytes(name).Value()
	}
	return t.FSDecode(name)
}

func convertFD(t *object.Thread, v object.Value) (int, error) {
	if v.IsBool() {
		return t.FileDescriptor(v)
	}
	fd, err := t.ToSize(v, nil)
	switch {
	case err != nil || fd == int(int32(fd)):
		return fd, err
	case fd > 0:
		return 0, t.Errorf(object.OverflowError, "fd is greater than maximum")
	}
	return 0, t.Errorf(object.OverflowError, "fd is less than minimum")
}

// A dirFD is the directory that a relative path starts from.
type dirFD int

func toDirFD(t *object.Thread, v object.Value) (dirFD, error) {
	switch {
	case v.IsAbsent():
		return filesys.CWD, nil
	case !v.HasIndex():
		return 0, t.TypeErrorf("argument should be integer or None, not %s", v.TypeName())
	}
	fd, err := convertFD(t, v)
	return dirFD(fd), err
}

// An openFile is a descriptor that may be given as an object with a method fileno.
type openFile int

func toOpenFile(t *object.Thread, v object.Value) (openFile, error) {
	fd, err := t.FileDescriptor(v)
	return openFile(fd), err
}

// An osString is a str, bytes or path that is passed on as bytes.
type osString string

func toOsString(t *object.Thread, v object.Value) (osString, error) {
	s, err := t.FSEncode(v)
	return osString(s), err
}

//py:function fspath(path)
//py:doc Return the str or bytes that a path stands for.
func fspath(t *object.Thread, v object.Value) (object.Value, error) { return t.FSPath(v) }
