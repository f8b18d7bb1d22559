package importlib

import (
	"cmp"
	"context"
	"strings"

	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/loader"
)

// useOptionalFrozen reports whether the frozen modules that import can do without are used.
func (s *system) useOptionalFrozen(t *object.Thread) bool {
	if s.frozenOverride != 0 {
		return s.frozenOverride > 0
	}
	setting, _ := t.Interp.Options.XOption("frozen_modules")
	return setting != "off"
}

// frozenModule returns the frozen module with a name, or nil.
func frozenModule(t *object.Thread, name string) *loader.Frozen {
	s := systemKey.Get(t)
	return s.shared.frozen.Find(name, s.useOptionalFrozen(t))
}

func requireFrozen(t *object.Thread, name *object.Str) (*loader.Frozen, error) {
	if f := frozenModule(t, name.Text()); f != nil {
		return f, nil
	}
	return nil, t.ImportErrorf(object.ImportError, name.Value(), object.Null, "No such frozen object named %s", name.Value())
}

//py:function imp._override_frozen_modules_for_tests(override, /)
func overrideFrozen(t *object.Thread, override int) { systemKey.Get(t).frozenOverride = override }

//py:function imp._frozen_module_names()
func frozenNames(t *object.Thread) *object.List {
	s, list := systemKey.Get(t), t.NewList(nil)
	for name := range s.shared.frozen.Names(s.useOptionalFrozen(t)) {
		list.Append(t, t.Text(name))
	}
	return list
}

//py:function imp.is_frozen(name, /)
func isFrozen(t *object.Thread, name string) bool { return frozenModule(t, name) != nil }

//py:function imp.is_frozen_package(name, /)
func isFrozenPackage(t *object.Thread, name *object.Str) (bool, error) {
	f, err := requireFrozen(t, name)
	return err == nil && f.Package, err
}

//py:function imp.find_frozen(name, /, *, withdata=False)
func findFrozen(t *object.Thread, name *object.Str, withData bool) (object.Value, error) {
	f := frozenModule(t, name.Text())
	if f == nil {
		return object.None, nil
	}
	r, data := begin(t), object.None
	if withData {
		data = r.call(object.MemoryViewType.Value(), r.call(r.imported("marshal", names.dumps), r.frozenCode(name)))
	}
	return r.end(t.Pack(data, object.Bool(f.Package), r.textOrNone(f.OriginalName())))
}

func (r *run) textOrNone(text string) object.Value {
	if text == "" {
		return object.None
	}
	return r.str(text)
}

//py:function imp.get_frozen_object(name, data=None, /)
func frozenObject(t *object.Thread, name *object.Str, data object.Value) (object.Value, error) {
	r := begin(t)
	if data.IsNone() {
		return r.end(r.frozenCode(name))
	}
	code := r.call(r.imported("marshal", names.loads), data)
	if r.catch(object.ValueError) || r.catch(object.EOFError) {
		r.raiseAbout(object.ImportError, name.Value(), object.Null, "Frozen object named %s is invalid", name.Value())
	} else if !code.Is(vm.CodeType) {
		r.raise(object.TypeError, "frozen object %s is not a code object", name.Value())
	}
	return r.end(code)
}

func (r *run) frozenCode(name *object.Str) object.Value {
	f, err := requireFrozen(r.t, name)
	if !r.check(err) {
		return object.None
	}
	if r.mendLibrary(f.File); r.failed() {
		return object.None
	}
	body, err := r.loadLibrary(f.Name, func(ctx context.Context, l *sharedLoader) (*vm.Body, error) {
		return l.LoadFrozen(ctx, f, r.t.Interp.Options.StdlibDir)
	})
	file := "<frozen " + cmp.Or(strings.TrimPrefix(f.OriginalName(), "<"), f.Name) + ">"
	switch {
	case err == nil:
		return r.keep(vm.NewCode(r.t, body, r.t.NewStr(file)).Value(), nil)
	case !r.attempt(r.t.Sched.Err):
		return object.None
	case err == loader.ErrExcluded:
		return r.raiseAbout(object.ImportError, name.Value(), object.Null, "Excluded frozen object named %s", name.Value())
	case f.File != "":
		return r.raiseAbout(object.ModuleNotFoundError, name.Value(), object.Null,
			"No module named %s: cannot load it from the standard library: %v", name.Value(), err)
	case f.Source != "":
		return r.compileUnshared(f.Source, file)
	}
	return r.raiseAbout(object.ImportError, name.Value(), object.Null, "Frozen object named %s is invalid: %v", name.Value(), err)
}

// compileUnshared compiles source that a sharedCompiler refused, and so gives its warnings and errors.
func (r *run) compileUnshared(source, file string) object.Value {
	data := r.keep(r.t.NewBytes(source).Value(), nil)
	code, err := frontend.Compile(r.t, data, frontend.Options(r.t, file, syntax.ModeExec))
	if !r.check(err) {
		return object.None
	}
	return r.keep(code.Value(), nil)
}

//py:function imp.init_frozen(name, /)
func initFrozen(t *object.Thread, name *object.Str) (object.Value, error) {
	r := begin(t)
	if spec := r.frozenSpec(r.classes().frozenImporter, name.Value()); !spec.IsNone() {
		return r.end(r.loadOrReload(spec, name.Value()))
	}
	return r.end(object.None)
}

//py:function frozenImporter.find_spec(cls, fullname, path=None, target=None)
func findFrozenSpec(t *object.Thread, cls, name, _, _ object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.frozenSpec(cls, name))
}

func (r *run) frozenSpec(importer, name object.Value) object.Value {
	f := frozenModule(r.t, r.text(name))
	if f == nil {
		return object.None
	}
	spec := r.specFromLoader(name, importer, object.None, object.Bool(f.Package))
	file, dir := r.frozenLocation(f)
	state := r.keep(r.t.NewNamespace().Value(), nil)
	r.set(state, names.filename, r.textOrNone(file))
	r.set(state, names.origname, r.textOrNone(f.OriginalName()))
	r.set(spec, names.loader_state, state)
	if dir != "" {
		r.set(spec, names.submodule_search_locations, r.list(r.str(dir)))
	}
	return spec
}

// frozenLocation returns the library's file that f was made from and, for a package, its folder.
func (r *run) frozenLocation(f *loader.Frozen) (file, dir string) {
	library, ok := object.AsStr(r.optional(r.t.Interp.Sys.Value(), names._stdlib_dir))
	if !ok || library.Len() == 0 || f.File == "" {
		return "", ""
	}
	file = library.Text() + "/" + f.File
	if dir, isInit := strings.CutSuffix(file, "/__init__.py"); isInit && f.Package {
		return file, dir
	}
	return file, ""
}

//py:function frozenImporter.create_module(spec)
func createFrozenModule(t *object.Thread, spec object.Value) (object.Value, error) {
	r := begin(t)
	module := r.call(object.ModuleType.Value(), r.attr(spec, names.name))
	if file := r.optional(r.optional(spec, names.loader_state), names.filename); r.isTrue(file) {
		r.set(module, names.__file__, file)
	}
	return r.end(module)
}

//py:function frozenImporter.exec_module(module)
func execFrozenModule(t *object.Thread, module object.Value) error {
	r := begin(t)
	name := r.t.NewStr(r.text(r.attr(r.attr(module, names.__spec__), names.name)))
	r.runBody(r.frozenCode(name), module)
	return r.finish()
}

//py:function frozenImporter.load_module(cls, fullname)
func loadFrozenModule(t *object.Thread, cls object.Value, name *object.Str) (object.Value, error) {
	if err := checkFrozen(t, cls, name); err != nil {
		return object.Null, err
	}
	r := begin(t)
	r.warn(object.DeprecationWarning, loadModuleIsDeprecated)
	return r.end(r.loadOrReload(r.frozenSpec(cls, name.Value()), name.Value()))
}

//py:function frozenImporter.get_source(cls, fullname)
func checkFrozen(t *object.Thread, _ object.Value, name *object.Str) error {
	if isFrozen(t, name.Text()) {
		return nil
	}
	return t.ImportErrorf(object.ImportError, name.Value(), object.Null, "%s is not a frozen module", name.Value())
}

//py:function frozenImporter.get_code(cls, fullname)
func frozenImporterCode(t *object.Thread, cls object.Value, name *object.Str) (object.Value, error) {
	if err := checkFrozen(t, cls, name); err != nil {
		return object.Null, err
	}
	return frozenObject(t, name, object.None)
}

//py:function frozenImporter.is_package(cls, fullname)
func frozenImporterIsPackage(t *object.Thread, cls object.Value, name *object.Str) (bool, error) {
	if err := checkFrozen(t, cls, name); err != nil {
		return false, err
	}
	return isFrozenPackage(t, name)
}
