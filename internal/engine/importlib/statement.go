package importlib

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

// An importStep imports a module by its absolute name. Parents and from-list items are imported in
// the manner of what needed them: a statement, importlib.import_module, or a caller's own function.
type importStep func(r *run, name *object.Str) object.Value

// calling returns the step that calls a Python function.
func calling(fn object.Value) importStep {
	return func(r *run, name *object.Str) object.Value { return r.call(fn, name.Value()) }
}

// Import implements object.Importer.
func (s *system) Import(t *object.Thread, name *object.Str, globals, fromList object.Value, level int) (object.Value, error) {
	r := begin(t)
	absolute := r.absoluteName(name, globals, level)
	module := r.importAsStatement(absolute)
	return r.end(r.bound(module, name, absolute, fromList.Or(object.None), (*run).importAsStatement))
}

// ImportModule implements object.Importer.
func (s *system) ImportModule(t *object.Thread, name string) (object.Value, error) {
	r := begin(t)
	return r.end(r.importAsStatement(t.InternText(name)))
}

// importAsStatement differs from importOnce in that it goes on with a partly initialised module
// where waiting for it would deadlock.
func (r *run) importAsStatement(name *object.Str) object.Value {
	modules := r.t.Interp.Modules
	r.t.Hold(name.Value())
	r.t.Sched.Note("import", name)
	module := r.keep(modules.GetStr(name), nil)
	if !module.IsAbsent() && r.isInitializing(module) {
		r.attempt(func() error { return r.sys.locks.Await(r.t.Sched, name.Text()) })
		if modules.GetStr(name) != module { // its import failed, or it put another in its place
			module = object.Null
		}
	}
	if !module.IsAbsent() || r.failed() {
		return module.Or(object.None)
	}
	if len(r.t.Interp.AuditHooks) > 0 {
		path, finders, hooks := r.setting(names.path), r.setting(names.meta_path), r.setting(names.path_hooks)
		r.attempt(func() error { return r.t.Audit("import", name.Value(), object.None, path, finders, hooks) })
	}
	defer r.sys.timer.start(r.t, name)()
	return r.importOnce(name, (*run).importAsStatement)
}

func (r *run) isInitializing(module object.Value) bool {
	var spec object.Value
	if module.Is(object.ModuleType) {
		spec = module.OwnAttr(names.__spec__) // which leaves a deferred one unbuilt
	} else {
		spec = r.lookup(module, names.__spec__)
	}
	return r.test(func() (bool, error) { return r.t.IsInitializing(spec) })
}

// bound returns what an import statement goes on with, once module is imported: the module, with
// the submodules in fromList, or else the package that the first part of name stands for.
func (r *run) bound(module object.Value, name, absolute *object.Str, fromList object.Value, step importStep) object.Value {
	if r.isTrue(fromList) {
		if r.has(module, names.__path__) {
			r.importFromList(module, fromList, step, false)
		}
		return module
	}
	dot := strings.IndexByte(name.Text(), '.')
	if dot < 0 || r.failed() {
		return module
	}
	top := r.t.NewStr(strings.TrimSuffix(absolute.Text(), name.Text()[dot:]))
	if absolute == name {
		return step(r, top)
	}
	if found := r.find(r.modules(), top.Value()); !found.IsNull() {
		return found
	}
	return r.raise(object.KeyError, "%s not in sys.modules as expected", top.Value())
}

// importFromList imports the submodules that a package does not yet have as attributes.
func (r *run) importFromList(module, items object.Value, step importStep, isAll bool) {
	for item := range r.each(items) {
		child, ok := object.AsStr(item)
		switch {
		case !ok && isAll:
			r.raise(object.TypeError, "Item in %s.__all__ must be str, not %s", r.describe(r.attr(module, names.__name__)), item.Type().ShortName())
		case !ok:
			r.raise(object.TypeError, "Item in ``from list'' must be str, not %s", item.Type().ShortName())
		case child.Text() == "*":
			if !isAll && r.has(module, names.__all__) {
				r.importFromList(module, r.attr(module, names.__all__), step, true)
			}
		case !r.has(module, child) && !r.failed():
			r.importIfExists(r.t.NewStr(r.describe(r.attr(module, names.__name__))+"."+child.Text()), step)
		case r.t.Turn.HasScheduler() && module.Is(object.ModuleType): // in another order, it might have been imported here
			if parent, ok := object.AsStr(module.OwnAttr(names.__name__).Or(object.None)); ok {
				r.t.Sched.Note("import", parent.Text()+"."+child.Text())
			}
		}
	}
}

// importIfExists leaves a missing submodule for the statement to report, as a name it cannot import.
// The refusal of an extension passes, since it names the file and the reason.
func (r *run) importIfExists(name *object.Str, step importStep) {
	r.t.Hold(name.Value())
	step(r, name)
	if !object.Matches(r.err, object.ModuleNotFoundError) {
		return
	}
	failure, isMissing := r.t.Exception(r.err).Value(), false
	r.always(func() {
		isMissing = r.equal(r.attr(failure, names.name), name.Value()) && !r.find(r.modules(), name.Value()).IsNone() &&
			!r.namesExtension(failure)
	})
	if isMissing {
		r.err = nil
	}
}

// absoluteName resolves a name that is imported level packages up from the module with some globals.
func (r *run) absoluteName(name *object.Str, globals object.Value, level int) *object.Str {
	switch {
	case level < 0:
		r.raise(object.ValueError, "level must be >= 0")
	case level > 0:
		return r.resolve(name, r.packageOf(globals), level)
	case name.Len() == 0:
		r.raise(object.ValueError, "Empty module name")
	}
	return name
}

func (r *run) resolve(name *object.Str, pkg string, level int) *object.Str {
	if pkg == "" {
		r.raise(object.ImportError, "attempted relative import with no known parent package")
	}
	for ; level > 1 && !r.failed(); level-- {
		if pkg, _ = splitName(pkg); pkg == "" {
			r.raise(object.ImportError, "attempted relative import beyond top-level package")
		}
	}
	if name.Len() > 0 {
		pkg += "." + name.Text()
	}
	resolved := r.t.NewStr(pkg)
	r.t.Hold(resolved.Value())
	return resolved
}

// packageOf returns the name of the package that relative imports start from.
func (r *run) packageOf(globals object.Value) string {
	if globals.IsAbsent() {
		r.raise(object.KeyError, "'__name__' not in globals")
		return ""
	}
	dict, ok := object.AsDict(globals)
	if !ok {
		r.raise(object.TypeError, "globals must be a dict")
		return ""
	}
	pkg, spec := r.keep(dict.GetStr(names.__package__), nil), r.keep(dict.GetStr(names.__spec__), nil)
	switch {
	case !pkg.IsAbsent():
		text := r.requireText(pkg, "package")
		if !spec.IsAbsent() && !r.equal(pkg, r.attr(spec, names.parent)) {
			r.warn(object.DeprecationWarning, "__package__ != __spec__.parent")
		}
		return text
	case !spec.IsAbsent():
		return r.requireText(r.attr(spec, names.parent), "__spec__.parent")
	}
	r.warn(object.ImportWarning, "can't resolve package from __spec__ or __package__, falling back on __name__ and __path__")
	if dict.GetStr(names.__name__).IsNull() {
		return r.packageOf(object.Null)
	}
	name := r.requireText(dict.GetStr(names.__name__), "__name__")
	if dict.GetStr(names.__path__).IsNull() {
		name, _ = splitName(name)
	}
	return name
}

func (r *run) requireText(v object.Value, what string) string {
	if !v.IsA(object.StrType) {
		r.raise(object.TypeError, "%s must be a string", what)
	}
	return r.text(v)
}

// splitName divides a dotted name before its last part.
func splitName(name string) (parent, child string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// importByName is importlib.import_module for an absolute name.
func (r *run) importByName(name *object.Str) object.Value {
	return r.importOnce(name, (*run).importByName)
}

//py:function bootstrap._gcd_import(name, package=None, level=0)
func importModule(t *object.Thread, name, pkg object.Value, level int) (object.Value, error) {
	text, ok := object.AsStr(name)
	if !ok {
		return object.Null, t.TypeErrorf("module name must be str, not %s", name.Type().Value())
	}
	if level > 0 && !pkg.IsA(object.StrType) {
		return object.Null, t.TypeErrorf("__package__ not set to a string")
	}
	r := begin(t)
	if level > 0 {
		return r.end(r.importByName(r.resolve(text, r.text(pkg), level)))
	}
	return r.end(r.importByName(r.absoluteName(text, object.Null, level)))
}

//py:function bootstrap.__import__(name, globals=None, locals=None, fromlist=(), level=0)
//py:doc Import a module, as the import statement does.
func importLikeStatement(t *object.Thread, name *object.Str, globals, _, fromList object.Value, level int) (object.Value, error) {
	r := begin(t)
	absolute := r.absoluteName(name, globals, level)
	return r.end(r.bound(r.importByName(absolute), name, absolute, fromList, (*run).importByName))
}

//py:function bootstrap._resolve_name(name, package, level)
func resolveName(t *object.Thread, name *object.Str, pkg string, level int) (object.Value, error) {
	r := begin(t)
	return r.end(r.resolve(name, pkg, level).Value())
}

//py:function bootstrap._handle_fromlist(module, fromlist, import_, *, recursive=False)
func handleFromList(t *object.Thread, module, items, importer object.Value, isAll bool) (object.Value, error) {
	r := begin(t)
	r.importFromList(module, items, calling(importer), isAll)
	return r.end(module)
}
