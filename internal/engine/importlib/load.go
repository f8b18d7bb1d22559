package importlib

import "github.com/subpy/subpy/internal/engine/object"

// replacement returns what a script has put in the place of a function of importlib._bootstrap, or null.
// Profilers of imports wrap these.
func (r *run) replacement(name *object.Str) object.Value {
	bootstrap := r.classes().bootstrap
	current := bootstrap.Get(name)
	if native, ok := object.AsBuiltin(current.Or(object.None)); ok && native.Self == bootstrap.Value() {
		return object.Null
	}
	return current
}

// callWithImporter calls a replacement that takes a name and the function that imports parents.
func (r *run) callWithImporter(replacement object.Value, name *object.Str) object.Value {
	return r.call(replacement, name.Value(), r.attr(r.classes().bootstrap.Value(), names._gcd_import))
}

// importOnce returns a module from sys.modules, or else finds and loads it under its lock.
func (r *run) importOnce(name *object.Str, step importStep) object.Value {
	if replacement := r.replacement(names._find_and_load); !replacement.IsNull() {
		return r.callWithImporter(replacement, name)
	}
	return r.lockAndLoad(name, step)
}

func (r *run) lockAndLoad(name *object.Str, step importStep) object.Value {
	if !r.attempt(r.t.Enter) {
		return object.None
	}
	defer r.t.Leave()
	r.classes()
	r.t.Hold(name.Value())
	r.t.Sched.Note("import", name)
	module := r.find(r.modules(), name.Value())
	if module.IsNull() || r.isInitializing(module) {
		r.withModuleLock(name.Text(), func() {
			if module = r.find(r.modules(), name.Value()); !module.IsNull() {
				return
			}
			if replacement := r.replacement(names._find_and_load_unlocked); !replacement.IsNull() {
				module = r.callWithImporter(replacement, name)
			} else {
				module = r.findAndLoad(name, step)
			}
		})
	}
	if module.IsNone() {
		r.raiseAbout(object.ModuleNotFoundError, name.Value(), object.Null, "import of %s halted; None in sys.modules", name)
	}
	return module.Or(object.None)
}

//py:function bootstrap._find_and_load(name, import_)
func findAndLoad(t *object.Thread, name *object.Str, importer object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.lockAndLoad(name, calling(importer)))
}

//py:function bootstrap._find_and_load_unlocked(name, import_)
func findAndLoadUnlocked(t *object.Thread, name *object.Str, importer object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.findAndLoad(name, calling(importer)))
}

func (r *run) findAndLoad(name *object.Str, step importStep) object.Value {
	parent, child := splitName(name.Text())
	if parent == "" {
		return r.loadFound(r.requireSpec(name, object.None))
	}
	parentName := r.t.NewStr(parent)
	r.t.Hold(parentName.Value())
	if r.find(r.modules(), parentName.Value()).IsNull() {
		step(r, parentName)
	}
	if module := r.find(r.modules(), name.Value()); !module.IsAbsent() { // the parent imported it
		return module
	}
	pkg := r.item(r.modules(), parentName.Value())
	path := r.lookup(pkg, names.__path__)
	if path.IsNull() {
		return r.raiseAbout(object.ModuleNotFoundError, name.Value(), object.Null,
			"No module named %s; %s is not a package", name.Value(), parentName.Value())
	}
	if r.isInitializing(pkg) {
		step(r, parentName) // waits, if another thread is running it
		if module := r.find(r.modules(), name.Value()); !module.IsAbsent() {
			return module
		}
	}
	return r.loadSubmodule(r.requireSpec(name, path), pkg, parentName, r.t.InternText(child))
}

// loadSubmodule loads a module and makes it an attribute of its package.
func (r *run) loadSubmodule(spec, pkg object.Value, parent, child *object.Str) object.Value {
	r.t.Hold(child.Value())
	loading, isListed := object.AsList(r.optional(r.optional(pkg, names.__spec__), names._uninitialized_submodules))
	if isListed {
		loading.Append(r.t, child.Value())
	}
	module := r.loadFound(spec)
	if isListed {
		_, _ = loading.Pop(r.t, -1) // it is empty only if a script emptied it
	}
	if r.failed() {
		return object.None
	}
	r.t.Sched.Step("bind submodule", child)
	if r.set(r.item(r.modules(), parent.Value()), child, module); r.catch(object.AttributeError) {
		r.warn(object.ImportWarning, "Cannot set an attribute on %s for child module %s", parent.Value(), child.Value())
	}
	return module
}

func (r *run) loadFound(spec object.Value) object.Value {
	if replacement := r.replacement(names._load_unlocked); !replacement.IsNull() {
		return r.call(replacement, spec)
	}
	return r.load(spec)
}

func (r *run) requireSpec(name *object.Str, path object.Value) (spec object.Value) {
	if replacement := r.replacement(names._find_spec); !replacement.IsNull() {
		spec = r.call(replacement, name.Value(), path)
	} else {
		spec = r.findSpec(name.Value(), path, object.None)
	}
	if spec.IsNone() {
		r.raiseAbout(object.ModuleNotFoundError, name.Value(), object.Null, "No module named %s", name.Value())
	}
	return spec
}

// findSpec asks each finder of sys.meta_path in turn.
func (r *run) findSpec(name, path, target object.Value) object.Value {
	finders := r.setting(names.meta_path)
	if finders.IsNone() {
		return r.raise(object.ImportError, "sys.meta_path is None, Python is likely shutting down")
	}
	if finders = r.snapshot(finders); !r.isTrue(finders) {
		r.warn(object.ImportWarning, "sys.meta_path is empty")
	}
	isReload := !r.find(r.modules(), name).IsNull()
	for metaFinder := range r.each(finders) {
		spec := object.None
		r.withImportLock(func() {
			if find := r.lookup(metaFinder, names.find_spec); !find.IsNull() {
				spec = r.call(find, name, path, target)
			}
		})
		if spec.IsNone() {
			continue
		}
		if module := r.find(r.modules(), name); !isReload && !module.IsNull() { // the finder imported it
			if own := r.optional(module, names.__spec__); !own.IsNone() {
				return own
			}
		}
		return spec
	}
	return object.None
}

//py:function bootstrap._find_spec(name, path, target=None)
func findSpec(t *object.Thread, name, path, target object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.findSpec(name, path, target))
}

// load makes the module of a spec, lists it in sys.modules and runs it. The caller holds its lock.
func (r *run) load(spec object.Value) object.Value {
	name, specLoader := r.attr(spec, names.name), r.attr(spec, names.loader)
	if r.isLegacy(specLoader) {
		return r.loadLegacy(spec, name, specLoader)
	}
	module := r.moduleFromSpec(spec)
	if r.set(spec, names._initializing, object.True); r.failed() {
		return object.None
	}
	r.t.Sched.Step("list module", name)
	body := r.auditBodyStart(name)
	r.store(r.modules(), name, module)
	r.t.Sched.Step("run module", name)
	r.execute(spec, module)
	r.auditBodyEnd(body)
	r.t.Sched.Step("finish module", name)
	if r.failed() {
		r.always(func() { r.ignoring(object.KeyError, func() { r.remove(r.modules(), name) }) })
	}
	if module = r.relist(name); !r.failed() && r.t.Turn.HasScheduler() {
		r.t.Sched.Note("loaded module", name)
	}
	r.verbose(1, "import %s # %s", name, r.attr(spec, names.loader))
	r.always(func() { r.set(spec, names._initializing, object.False) })
	return module
}

func (r *run) execute(spec, module object.Value) {
	if specLoader := r.attr(spec, names.loader); !specLoader.IsNone() {
		r.method(specLoader, names.exec_module, module)
		r.adjust(spec, module)
	} else if r.attr(spec, names.submodule_search_locations).IsNone() {
		r.raiseAbout(object.ImportError, r.attr(spec, names.name), object.Null, "missing loader")
	}
}

// relist returns what sys.modules now has under name, and moves that to the end, after all it imported.
func (r *run) relist(name object.Value) object.Value {
	modules := r.modules()
	module := r.item(modules, name)
	r.remove(modules, name)
	r.store(modules, name, module)
	return module
}

// isLegacy reports, with a warning, whether a loader has only the method load_module.
func (r *run) isLegacy(specLoader object.Value) bool {
	if specLoader.IsNone() || r.has(specLoader, names.exec_module) {
		return false
	}
	label := r.lookup(specLoader, names.__qualname__).Or(r.str(specLoader.Type().QualName()))
	r.warn(object.ImportWarning, "%s.exec_module() not found; falling back to load_module()", r.describe(label))
	return !r.failed()
}

func (r *run) loadLegacy(spec, name, specLoader object.Value) object.Value {
	r.method(specLoader, names.load_module, name)
	module := r.relist(name)
	if r.optional(module, names.__loader__).IsNone() {
		r.offer(module, names.__loader__, specLoader)
	}
	if r.optional(module, names.__package__).IsNone() {
		pkg := r.optional(module, names.__name__)
		if !r.has(module, names.__path__) {
			parent, _ := splitName(r.text(name))
			pkg = r.str(parent)
		}
		r.offer(module, names.__package__, pkg)
	}
	if r.optional(module, names.__spec__).IsNone() {
		r.offer(module, names.__spec__, spec)
	}
	return module
}

//py:function bootstrap._load_unlocked(spec)
func loadUnlocked(t *object.Thread, spec object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.load(spec))
}

//py:function bootstrap._load(spec)
func loadLocked(t *object.Thread, spec object.Value) (object.Value, error) {
	r := begin(t)
	module := object.None
	r.withModuleLock(r.text(r.attr(spec, names.name)), func() { module = r.load(spec) })
	return r.end(module)
}

// reload runs a module again, in the namespace that it has.
//
//py:function bootstrap._exec(spec, module)
func reload(t *object.Thread, spec, module object.Value) (object.Value, error) {
	r := begin(t)
	name := r.attr(spec, names.name)
	r.withModuleLock(r.text(name), func() {
		if r.find(r.modules(), name) != module {
			r.raiseAbout(object.ImportError, name, object.Null, "module %s not in sys.modules", name)
			return
		}
		r.initModule(spec, module, true)
		if specLoader := r.attr(spec, names.loader); r.isLegacy(specLoader) {
			r.method(specLoader, names.load_module, name)
		} else {
			r.execute(spec, module)
		}
		r.always(func() { module = r.relist(name) })
	})
	return r.end(module)
}

const loadModuleIsDeprecated = "the load_module() method is deprecated and slated for removal in Python 3.15; use exec_module() instead"

//py:function bootstrap._load_module_shim(self, fullname)
//py:function basics.load_module(self, fullname)
//py:function namespaceLoader.load_module(self, fullname)
//py:function builtinImporter.load_module(cls, fullname)
func loadModule(t *object.Thread, self, name object.Value) (object.Value, error) {
	r := begin(t)
	r.warn(object.DeprecationWarning, loadModuleIsDeprecated)
	return r.end(r.loadOrReload(r.specFromLoader(name, self, object.None, object.None), name))
}

func (r *run) loadOrReload(spec, name object.Value) object.Value {
	if module := r.find(r.modules(), name); !module.IsNull() {
		return r.do(func() (object.Value, error) { return reload(r.t, spec, module) })
	}
	return r.do(func() (object.Value, error) { return loadLocked(r.t, spec) })
}
