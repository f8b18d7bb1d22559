package importlib

import (
	"io/fs"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/loader"
)

// Paths here are the text of a str, and keep the spelling that Python code gave them.

func splitPath(path string) (dir, name string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}

func joinPath(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, strings.TrimRight(part, "/"))
		}
	}
	return strings.Join(kept, "/")
}

// path returns the text of a str or a path-like object.
func (r *run) path(v object.Value) string {
	return r.text(r.do(func() (object.Value, error) { return r.t.FSPath(v) }))
}

// osPath returns a path as the operating system spells it.
func (r *run) osPath(v object.Value) (path string) {
	r.attempt(func() (err error) {
		path, err = r.t.FSEncode(v)
		return err
	})
	return path
}

func (r *run) workingDir() string {
	files := &r.t.Interp.Host.Files
	dir, err := filesys.Await(files, r.t.Sched, files.Getwd)
	r.check(r.t.OSError(err))
	return wtf8.FromOS(dir)
}

func (r *run) absolute(path string) string {
	if strings.HasPrefix(path, "/") {
		return path
	}
	return joinPath(r.workingDir(), strings.TrimPrefix(path, "./"))
}

// withFiles is [filesys.Await] for a change that has no result.
func withFiles(t *object.Thread, change func(filesys.FS) error) error {
	files := &t.Interp.Host.Files
	_, err := filesys.Await(files, t.Sched, func() (struct{}, error) { return struct{}{}, change(files.FS()) })
	return err
}

// hasType reports whether a path names a file of some type.
func (r *run) hasType(path object.Value, want fs.FileMode) (has bool) {
	if name := r.osPath(path); !r.failed() {
		files := r.files()
		r.attempt(func() (err error) {
			has, err = filesys.Await(&r.t.Interp.Host.Files, r.t.Sched, func() (bool, error) {
				info, err := files.Stat(name)
				return err == nil && info.Mode().Type() == want, nil
			})
			return err
		})
	}
	return has
}

//py:function external._path_split(path)
func pathSplit(t *object.Thread, path string) object.Value {
	dir, name := splitPath(path)
	return t.Pack(t.Text(dir), t.Text(name))
}

//py:function external._path_join(*path_parts)
func pathJoin(t *object.Thread, parts []object.Value) (object.Value, error) {
	r := begin(t)
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = r.text(part)
	}
	return r.end(r.str(joinPath(texts...)))
}

//py:function external._path_stat(path)
func pathStat(t *object.Thread, path object.Value) (object.Value, error) {
	return t.CallImported("posix", names.stat, path)
}

//py:function external._path_isfile(path)
func pathIsFile(t *object.Thread, path object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(object.Bool(r.hasType(path, 0)))
}

// sourceOfBytecode returns the source file of a .pyc file, or the .pyc file if there is none.
//
//py:function external._get_sourcefile(bytecode_path)
func sourceOfBytecode(t *object.Thread, pyc object.Value) (object.Value, error) {
	r := begin(t)
	path := r.text(pyc)
	if path == "" {
		return r.end(object.None)
	}
	if !strings.HasSuffix(strings.ToLower(path), ".pyc") {
		return r.end(pyc)
	}
	layout, isCached := r.layout()
	source, err := layout.SourcePath(path)
	if !isCached || err != nil {
		source = path[:len(path)-len("c")]
	}
	if file := r.str(source); r.isTrue(r.method(r.classes().external.Value(), names._path_isfile, file)) {
		return r.end(file)
	}
	return r.end(pyc)
}

// layout returns where sys says that .pyc files go. If it says nowhere, ok is false.
func (r *run) layout() (layout loader.Layout, ok bool) {
	tag := r.attr(r.setting(names.implementation), names.cache_tag)
	if tag.IsNone() {
		return layout, false
	}
	layout.Tag = r.text(tag)
	if prefix := r.setting(names.pycache_prefix); !prefix.IsNone() {
		layout.Prefix = r.path(prefix)
	}
	return layout, true
}

func (r *run) requireLayout() loader.Layout {
	layout, ok := r.layout()
	if !ok {
		r.raise(object.NotImplementedError, "sys.implementation.cache_tag is None")
	}
	return layout
}

// cachePath returns the .pyc file of a source file. A level of None is that of the option -O.
func (r *run) cachePath(source string, level object.Value) string {
	layout, optimization := r.requireLayout(), ""
	if !level.IsNone() {
		optimization = r.describe(level)
	} else if n := r.t.Interp.Options.Optimize; n != 0 {
		optimization = strconv.Itoa(n)
	}
	if optimization != "" && !r.isTrue(r.method(r.str(optimization), names.isalnum)) {
		r.raise(object.ValueError, "%s is not alphanumeric", r.str(optimization))
	}
	if layout.Prefix != "" {
		source = r.absolute(source)
	}
	return layout.CachePath(source, optimization)
}

//py:function external.cache_from_source(path, debug_override=None, *, optimization=None)
//py:doc Return the path of the .pyc file for a source file.
func cacheFromSource(t *object.Thread, path, debug, level object.Value) (object.Value, error) {
	r := begin(t)
	if !debug.IsNone() {
		r.warn(object.DeprecationWarning, "the debug_override parameter is deprecated; use 'optimization' instead")
		if !level.IsNone() {
			r.raise(object.TypeError, "debug_override or optimization must be set to None")
		}
		if level = object.Int(1); r.isTrue(debug) {
			level = r.str("")
		}
	}
	return r.end(r.str(r.cachePath(r.path(path), level)))
}

//py:function external.source_from_cache(path)
//py:doc Return the path of the source file for a .pyc file.
func sourceFromCache(t *object.Thread, path object.Value) (object.Value, error) {
	r := begin(t)
	layout, pyc := r.requireLayout(), r.path(path)
	source, err := layout.SourcePath(pyc)
	if err == loader.ErrCacheDir {
		r.raise(object.ValueError, "__pycache__ not bottom-level directory in %s", r.str(pyc))
	} else if err != nil {
		r.raise(object.ValueError, "%s is %v", r.str(pyc), err)
	}
	return r.end(r.str(source))
}

// cachedFile returns the .pyc file that goes with a module's file, or None.
func (r *run) cachedFile(file object.Value) object.Value {
	external := r.classes().external.Value()
	if _, isCached := r.layout(); isCached && r.hasSuffix(r.text(file), r.attr(external, names.SOURCE_SUFFIXES)) {
		return r.method(external, names.cache_from_source, file)
	}
	if r.hasSuffix(r.text(file), r.attr(external, names.BYTECODE_SUFFIXES)) {
		return file
	}
	return object.None
}

//py:function external._get_cached(filename)
func getCached(t *object.Thread, file object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.cachedFile(file))
}
