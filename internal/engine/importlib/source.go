package importlib

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/loader"
)

// overridable are the methods that get_code must call if a script has replaced any of them.
var overridable = []*object.Str{names.get_data, names.path_stats, names.source_to_code, names.set_data, names._cache_bytecode}

var hashCheckNames = []*object.Str{loader.CheckFlagged: names.default_, loader.CheckAlways: names.always, loader.CheckNever: names.never}

//py:function sourceLoader.get_code(self, fullname)
func sourceCode(t *object.Thread, self, name object.Value) (object.Value, error) {
	r := begin(t)
	path := r.method(self, names.get_filename, name)
	if source, ok := r.sharablePath(self, path); ok {
		load := func(ctx context.Context, l *sharedLoader) (*vm.Body, error) {
			if r.ignoresPyc(source) {
				l.Locate, l.Save = nowhere, nil
			}
			return l.LoadSource(ctx, source)
		}
		var body *vm.Body
		var err error
		if t.Interp.Host.Files.FS().TreeID(source) != "" {
			body, err = r.loadLibrary(source, load)
		} else {
			body, err = r.loadShared(vm.Cached, load)
		}
		if err == nil {
			return r.end(vm.NewCode(t, body, object.Unchecked[object.Str](path)).Value())
		}
		r.attempt(t.Sched.Err) // any other failure happens again below, as an exception
	}
	return r.end(r.loadThroughMethods(self, path))
}

// sharablePath returns a path as the operating system spells it, if no script can tell that its code came from the shared cache.
func (r *run) sharablePath(self, path object.Value) (string, bool) {
	text, ok := object.AsStr(path)
	if !ok || !strings.HasPrefix(text.Text(), "/") || len(r.t.Interp.AuditHooks) > 0 || !self.Type().Has(object.FlagDict) {
		return "", false
	}
	for i, name := range overridable {
		if self.Type().Lookup(name) != r.classes().fileMethods[i] || !self.OwnAttr(name).IsNull() {
			return "", false
		}
	}
	if _, isCached := r.layout(); !isCached || r.relocatesPycs() {
		return "", false
	}
	if !isOriginal(r.t.Interp.Builtins, names.compile) || !isOriginal(r.loadedModule(names._io), names.open_code) {
		return "", false
	}
	return wtf8.ToOS(text.Text())
}

// ignoresPyc reports whether Config.PreferSource applies to a source file. It needs no turn.
func (r *run) ignoresPyc(source string) bool {
	in := r.t.Interp
	if !r.sys.config.PreferSource || in.Host.Files.FS().TreeID(source) != "" {
		return false
	}
	return in.Options.StdlibDir == "" || !strings.HasPrefix(source, in.Options.StdlibDir+"/")
}

// nowhere locates the .pyc file of a source file that is to have none.
func nowhere(string) string { return "" }

// relocatesPycs reports whether a script has replaced cache_from_source. Tools that instrument code
// do so to keep it apart from ordinary .pyc files.
func (r *run) relocatesPycs() bool {
	m := r.classes()
	return m.external.Get(names.cache_from_source) != m.cacheFromSource
}

// loadedModule returns a module from sys.modules, or nil.
func (r *run) loadedModule(name *object.Str) *object.Module {
	m, _ := object.AsModule(r.t.Interp.Modules.GetStr(name).Or(object.None))
	return m
}

// isOriginal reports whether a function of a native module, which may not be loaded yet, is still native.
func isOriginal(m *object.Module, name *object.Str) bool {
	if m == nil {
		return true
	}
	fn := m.Get(name)
	return fn.IsNull() || fn.Is(object.BuiltinType)
}

func (r *run) hashCheck() loader.HashCheck {
	if r.sys.imp == nil {
		return r.sys.config.HashCheck
	}
	setting := r.text(r.attr(r.sys.imp.Value(), names.check_hash_based_pycs))
	return loader.HashCheck(max(slices.IndexFunc(hashCheckNames, func(name *object.Str) bool { return name.Text() == setting }), 0))
}

func (r *run) writesBytecode() bool { return !r.isTrue(r.setting(names.dont_write_bytecode)) }

type sharedLoader = loader.Loader[*vm.Body]

// A loadFunc runs without the turn, and perhaps on another goroutine.
type loadFunc func(context.Context, *sharedLoader) (*vm.Body, error)

// loadLibrary is loadShared for code that no script can write. That does not count as the interpreter's memory,
// so an interpreter gets one copy at most, even if the cache drops it. key is a path, or the name of a frozen module.
func (r *run) loadLibrary(key string, load loadFunc) (*vm.Body, error) {
	body, err := r.loadShared(vm.Library, load)
	if err != nil {
		return nil, err
	}
	if r.sys.library == nil {
		r.sys.library = map[string]*vm.Body{}
	}
	r.sys.library[key] = cmp.Or(r.sys.library[key], body)
	return r.sys.library[key], nil
}

// loadShared runs load without the turn, on a loader that uses the runtime's code cache.
func (r *run) loadShared(origin vm.Origin, load loadFunc) (_ *vm.Body, err error) {
	in := r.t.Interp
	l := sharedLoader{
		FS: r.files(), Compiler: sharedCompiler{origin, in.Heap.Limit(), r.t.Sched.Context().Err, in.Turn.Meter()},
		Cache:    r.sys.shared.Code,
		Optimize: in.Options.Optimize, HashCheck: r.hashCheck(),
	}
	l.Layout, _ = r.layout()
	l.Layout.Prefix, _ = wtf8.ToOS(l.Layout.Prefix)
	if r.writesBytecode() {
		l.Save = r.savePyc
	}
	if r.failed() {
		return nil, r.err
	}
	type loaded struct {
		body *vm.Body
		log  []string
	}
	var got loaded
	ctx, verbose := r.t.Sched.Context(), in.Options.Verbose > 0
	collector.FlushDropped(r.t)
	err = collector.RetryIfShort(r.t, func() error {
		r.t.Sched.Pause() // the compiler counts its own time, on whichever goroutine it runs
		defer r.t.Sched.Resume()
		got, err = filesys.Await(&in.Host.Files, r.t.Sched, func() (got loaded, err error) {
			if verbose {
				l.Log = func(message string) { got.log = append(got.log, message) }
			}
			got.body, err = load(ctx, &l)
			return got, err
		})
		return err
	})
	for _, message := range got.log {
		r.verbose(1, "%s", wtf8.FromOS(message))
	}
	return got.body, err
}

func (r *run) savePyc(source, pyc string, data []byte) error {
	inLibrary, ok := strings.CutPrefix(source, r.t.Interp.Options.StdlibDir+"/")
	if !ok || r.sys.config.LibraryOnDisk == "" || !fs.ValidPath(inLibrary) {
		return loader.SaveTo(r.t.Interp.Host.Files.FS())(source, pyc, data)
	}
	// A script can choose the layout, but not where the runtime writes on its behalf.
	standard := sharedLoader{Optimize: r.t.Interp.Options.Optimize}
	if mend := r.sys.config.MendLibrary; pyc != standard.CachePath(source) || mend != nil && mend(inLibrary) != nil {
		return nil
	}
	source = r.sys.config.LibraryOnDisk + "/" + inLibrary
	return loader.SaveTo(finder.OS{})(source, standard.CachePath(source), data)
}

// A sharedCompiler makes code that any interpreter may use. It refuses source that gives a
// warning or needs a codec, since what then happens depends on the interpreter.
type sharedCompiler struct {
	origin      vm.Origin
	memoryLimit int64
	poll        func() error // the cache keeps no failure, so this stops only the importer that it belongs to
	meter       *ceval.Meter
}

var errNeedsInterpreter = errors.New("source must be compiled by its interpreter")

func (c sharedCompiler) Compile(source []byte, path string, optimize int) (body *vm.Body, err error) {
	if int64(len(source)) > c.memoryLimit/frontend.BytesPerSourceByte {
		return nil, errNeedsInterpreter
	}
	options := compile.Options{Optimize: optimize}
	options.Filename, options.Warn = wtf8.FromOS(path), func(syntax.Warning) error { return errNeedsInterpreter }
	options.Poll = c.poll
	err = c.meter.Measure(func() error {
		code, err := compile.Bytes(source, options)
		if err == nil {
			body = vm.NewBody(code, c.origin)
		}
		return err
	})
	return body, err
}

func (sharedCompiler) Marshal(body *vm.Body, path string) ([]byte, error) {
	return bytecode.Marshal(body.Bytecode(wtf8.FromOS(path)))
}

func (c sharedCompiler) Unmarshal(data []byte) (*vm.Body, error) {
	return vm.UnmarshalBody(data, c.origin)
}

// loadThroughMethods loads a source file with the turn held, by calling the methods of its loader.
func (r *run) loadThroughMethods(self, path object.Value) object.Value {
	methods := loaderMethods{r: r, self: self, source: r.path(path), sourceValue: path}
	l := loader.Loader[object.Value]{
		FS: &methods, Compiler: &methods, Optimize: r.t.Interp.Options.Optimize, HashCheck: r.hashCheck(),
		Log: func(message string) { r.verbose(1, "%s", message) },
	}
	if l.Layout, methods.isCached = r.layout(); r.writesBytecode() {
		l.Save = methods.save
	}
	if r.ignoresPyc(methods.source) {
		methods.isCached, l.Save = false, nil
	}
	if methods.isCached && r.relocatesPycs() {
		pyc := r.path(r.method(r.classes().external.Value(), names.cache_from_source, path))
		l.Locate = func(string) string { return pyc }
	}
	if r.failed() {
		return object.None
	}
	code, err := l.LoadSource(r.t.Sched.Context(), methods.source)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return r.keep(code, err)
}
