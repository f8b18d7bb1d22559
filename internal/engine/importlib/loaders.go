package importlib

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/loader"
)

// These methods accept any self, since importlib.abc borrows them for classes of its own.

//py:function basics.create_module(self, spec)
//py:function namespaceLoader.create_module(self, spec)
//py:function namespaceLoader.exec_module(self, module)
//py:function sourceless.get_source(self, fullname)
//py:function extension.get_source(self, fullname)
//py:function extension.get_code(self, fullname)
func nothing(_, _ object.Value) {}

//py:function basics.is_package(self, fullname)
//py:function extension.is_package(self, fullname)
func isPackageFile(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
	r := begin(t)
	_, file := splitPath(r.path(r.method(self, names.get_filename, name.Value())))
	stem, _, _ := strings.Cut(file, ".")
	_, last := splitName(name.Text())
	return r.end(object.Bool(stem == "__init__" && last != "__init__"))
}

//py:function basics.exec_module(self, module)
func execModule(t *object.Thread, self, module object.Value) error {
	r := begin(t)
	name := r.attr(module, names.__name__)
	code := r.method(self, names.get_code, name)
	if code.IsNone() {
		r.raise(object.ImportError, "cannot load module %s when get_code() returns None", name)
	}
	r.runBody(code, module)
	return r.finish()
}

// runBody runs code in a module's namespace.
func (r *run) runBody(body, module object.Value) {
	namespace := r.attr(module, names.__dict__)
	code, isCode := vm.AsCode(body)
	globals, isDict := object.AsDict(namespace)
	if !isCode || !isDict || !isOriginal(r.t.Interp.Builtins, names.exec) {
		r.call(r.attr(r.t.Interp.Builtins.Value(), names.exec), body, namespace)
		return
	}
	if globals.GetStr(names.__builtins__).IsNull() {
		globals.SetStr(r.t, names.__builtins__, r.t.Interp.Builtins.Dict(r.t).Value())
	}
	r.attempt(func() error { return r.t.Audit("exec", body) })
	r.do(func() (object.Value, error) { return vm.Exec(r.t, code, globals, object.Null, nil) })
}

//py:function fileLoader.__init__(self, fullname, path)
func initFileLoader(t *object.Thread, self, name, path object.Value) error {
	r := begin(t)
	r.set(self, names.name, name)
	r.set(self, names.path, path)
	return r.finish()
}

//py:function fileLoader.__eq__(self, other)
func fileLoaderEqual(t *object.Thread, self, other object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(object.Bool(self.Type() == other.Type() && r.equal(r.attr(self, names.__dict__), r.attr(other, names.__dict__))))
}

//py:function fileLoader.__hash__(self)
func fileLoaderHash(t *object.Thread, self object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.method(t.Pack(r.attr(self, names.name), r.attr(self, names.path)), names.__hash__))
}

// ownName returns the name of a file loader's module, which name must be unless it is None.
func (r *run) ownName(self, name object.Value) object.Value {
	own := r.attr(self, names.name)
	if !name.IsNone() && !r.equal(own, name) {
		r.raiseAbout(object.ImportError, name, object.Null, "loader for %s cannot handle %s", r.describe(own), r.describe(name))
	}
	return own
}

//py:function fileLoader.load_module(self, name=None)
func loadFileModule(t *object.Thread, self, name object.Value) (object.Value, error) {
	r := begin(t)
	name = r.ownName(self, name)
	return r.end(r.do(func() (object.Value, error) { return loadModule(t, self, name) }))
}

//py:function fileLoader.get_filename(self, name=None)
func fileName(t *object.Thread, self, name object.Value) (object.Value, error) {
	r := begin(t)
	r.ownName(self, name)
	return r.end(r.attr(self, names.path))
}

//py:function fileLoader.get_resource_reader(self, name=None)
func fileReader(t *object.Thread, self, name object.Value) (object.Value, error) {
	r := begin(t)
	r.ownName(self, name)
	return r.end(r.call(r.imported("importlib.readers", names.FileReader), self))
}

//py:function fileLoader.get_data(self, path)
func readFile(t *object.Thread, _, path object.Value) (object.Value, error) {
	r := begin(t)
	name := r.describe(path)
	file := r.call(r.imported("_io", names.open_code), r.str(name))
	if r.failed() {
		return r.end(r.preferKept(name, object.None))
	}
	data := r.method(file, names.read)
	r.always(func() { r.method(file, names.close) })
	return r.end(r.preferKept(name, data))
}

//py:function sourceLoader.path_mtime(self, path)
func noModTime(t *object.Thread, _, _ object.Value) error {
	return t.Raise(t.NewException(object.OSError))
}

//py:function sourceLoader.path_stats(self, path)
func statsFromModTime(t *object.Thread, self, path object.Value) (object.Value, error) {
	r := begin(t)
	modTime := r.method(self, names.path_mtime, path)
	stats := t.NewDict()
	stats.SetStr(t, names.mtime, modTime)
	return r.end(stats.Value())
}

//py:function sourceFile.path_stats(self, path)
func fileStats(t *object.Thread, _, path object.Value) (object.Value, error) {
	r := begin(t)
	stat := r.keep(pathStat(t, path))
	modTime, size := r.attr(stat, names.st_mtime), r.attr(stat, names.st_size)
	stats := t.NewDict()
	stats.SetStr(t, names.mtime, modTime)
	stats.SetStr(t, names.size, size)
	return r.end(stats.Value())
}

//py:function sourceLoader._cache_bytecode(self, source_path, cache_path, data)
func cacheThroughSetData(t *object.Thread, self, _, pyc, data object.Value) (object.Value, error) {
	return t.CallMethod(self, names.set_data, pyc, data)
}

//py:function sourceLoader.set_data(self, path, data)
func discardData(_, _, _ object.Value) {}

var modeKeyword = keywordNames(names._mode)

//py:function sourceFile._cache_bytecode(self, source_path, bytecode_path, data)
func cacheInFile(t *object.Thread, self, source, pyc, data object.Value) (object.Value, error) {
	r := begin(t)
	mode := r.keep(cacheMode(t, source))
	return r.end(r.callWith(r.attr(self, names.set_data), modeKeyword, pyc, data, mode))
}

// writeFile ignores a failure of the file system, since a .pyc file is only a cache.
//
//py:function sourceFile.set_data(self, path, data, *, _mode=438)
func writeFile(t *object.Thread, _, path, data object.Value, mode int) error {
	r := begin(t)
	dir, _ := splitPath(r.osPath(path))
	if dir != "" {
		_ = withFiles(t, func(files filesys.FS) error { return files.MkdirAll(dir, 0o777) }) // the write reports it
	}
	if r.attempt(func() error { return writeAtomic(t, path, data, mode) }) {
		r.verbose(1, "created %s", path)
	} else if failure := t.Exception(r.err); r.catch(object.OSError) {
		r.verbose(1, "could not create %s: %s", path, failure.Value())
	}
	return r.finish()
}

//py:function sourceLoader.get_source(self, fullname)
func sourceText(t *object.Thread, self, name object.Value) (object.Value, error) {
	r := begin(t)
	path := r.method(self, names.get_filename, name)
	if r.failed() {
		return r.end(object.None)
	}
	data := r.method(self, names.get_data, path)
	if cause := r.err; r.catch(object.OSError) {
		r.check(t.Chain(t.ImportErrorf(object.ImportError, name, object.Null, "source not available through get_data()"), cause))
	}
	return r.end(r.do(func() (object.Value, error) { return decodeSource(t, data) }))
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

//py:function external.decode_source(source_bytes)
//py:doc Return the text of a source file, honouring its coding cookie, with universal newlines.
func decodeSource(t *object.Thread, data object.Value) (object.Value, error) {
	r := begin(t)
	readLine := r.attr(r.call(r.imported("_io", names.BytesIO), data), names.readline)
	encoding := r.item(r.call(r.imported("tokenize", names.detect_encoding), readLine), object.Int(0))
	return r.end(r.str(newlines.Replace(r.text(r.method(data, names.decode, encoding)))))
}

var compileKeywords = keywordNames(names.dont_inherit, names.optimize)

//py:function sourceLoader.source_to_code(self, data, path, *, _optimize=-1)
func sourceToCode(t *object.Thread, _, source, path object.Value, optimize int) (object.Value, error) {
	r := begin(t)
	compile := r.attr(t.Interp.Builtins.Value(), names.compile)
	return r.end(r.callWith(compile, compileKeywords, source, path, names.exec.Value(), object.True, object.Int(optimize)))
}

//py:function sourceless.get_code(self, fullname)
func sourcelessCode(t *object.Thread, self, name object.Value) (object.Value, error) {
	r := begin(t)
	path := r.method(self, names.get_filename, name)
	data := r.bytes(r.method(self, names.get_data, path))
	if r.header(data, name, path); r.failed() {
		return r.end(object.None)
	}
	// The cache is keyed by these bytes, whatever method gave them. They are copied for use without the turn.
	file := fileContents(bytes.Clone(data))
	body, err := r.loadShared(vm.Cached, func(ctx context.Context, l *sharedLoader) (*vm.Body, error) {
		l.FS = file
		return l.LoadBytecode(ctx, "")
	})
	if err == nil {
		r.verbose(1, "code object from %s", path)
		return r.end(vm.NewCode(t, body, t.NewStr(body.Filename())).Value())
	}
	r.attempt(t.Sched.Err) // any other failure happens again below, as an exception
	return r.end(r.unmarshal(file[loader.HeaderSize:], name, path))
}

// fileContents is a loader.FS for a file that has already been read.
type fileContents []byte

func (f fileContents) ReadFile(string) ([]byte, error) { return f, nil }
func (fileContents) Stat(string) (fs.FileInfo, error)  { return nil, errors.ErrUnsupported }

//py:function extension.create_module(self, spec)
func createExtension(t *object.Thread, _, spec object.Value) (object.Value, error) {
	return createDynamic(t, spec, object.Null)
}

//py:function extension.exec_module(self, module)
func execExtension(t *object.Thread, _, module object.Value) error {
	return execBuiltinModule(t, module)
}
