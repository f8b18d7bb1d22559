package importlib

import (
	"io/fs"
	"strings"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:function pathFinder.find_spec(cls, fullname, path=None, target=None)
func findOnPath(t *object.Thread, cls, name, path, target object.Value) (object.Value, error) {
	r := begin(t)
	if path.IsNone() {
		path = r.setting(names.path)
	}
	spec := r.method(cls, names._get_spec, name, path, target)
	if spec.IsNone() || !r.attr(spec, names.loader).IsNone() {
		return r.end(spec)
	}
	portions := r.attr(spec, names.submodule_search_locations)
	if !r.isTrue(portions) {
		return r.end(object.None)
	}
	r.set(spec, names.origin, object.None)
	r.set(spec, names.submodule_search_locations, r.call(r.classes().namespacePath, name, portions, r.attr(cls, names._get_spec)))
	return r.end(spec)
}

// searchPath returns the first spec that has a loader, or else one with none and all the portions found.
//
//py:function pathFinder._get_spec(cls, fullname, path, target=None)
func searchPath(t *object.Thread, cls, name, path, target object.Value) (object.Value, error) {
	r := begin(t)
	entries := func(yield func(string) bool) {
		for entry := range r.each(path) {
			if text, ok := object.AsStr(entry); ok && !yield(text.Text()) {
				return
			}
		}
	}
	// Scripts can edit the hooks and the cache, so each entry's finder comes from those.
	spec := object.None
	search := finder.PathFinder{
		FindIn: func(entry, module string) (*finder.Spec, error) {
			r.mendModule(entry, module)
			entryFinder := r.method(cls, names._path_importer_cache, r.str(entry))
			if entryFinder.IsNone() {
				return nil, r.err
			}
			spec = r.method(entryFinder, names.find_spec, name, target)
			return r.outline(spec), r.err
		},
		IsNative: func(name string) bool { return r.replacesExtension(name, path) },
	}
	switch found, _ := search.FindSeq(r.text(name), entries); { // r has the error
	case found == nil || found.Kind == finder.Namespace:
		return r.end(r.portionsSpec(name, found))
	case found.Kind == finder.Native:
		return r.end(r.specFromLoader(name, r.classes().builtinImporter, object.None, object.False))
	}
	return r.end(spec)
}

// outline returns what the search needs to know about a spec, which may be None. One with a loader
// counts as source, since that loader decides what becomes of it, even for an extension.
func (r *run) outline(spec object.Value) *finder.Spec {
	if spec.IsNone() {
		return nil
	}
	if !r.attr(spec, names.loader).IsNone() {
		return &finder.Spec{Kind: finder.Source}
	}
	portions, outline := r.attr(spec, names.submodule_search_locations), &finder.Spec{Kind: finder.Namespace}
	if portions.IsNone() {
		r.raise(object.ImportError, "spec missing loader")
	}
	for portion := range r.each(portions) {
		outline.Locations = append(outline.Locations, r.path(portion))
	}
	return outline
}

// portionsSpec returns a spec with no loader and the locations of found, which may be nil.
func (r *run) portionsSpec(name object.Value, found *finder.Spec) object.Value {
	var portions []object.Value
	if found != nil {
		for _, location := range found.Locations {
			portions = append(portions, r.str(location))
		}
	}
	spec := r.newSpec(name, object.None, object.None, object.None)
	r.set(spec, names.submodule_search_locations, r.list(portions...))
	return spec
}

//py:function pathFinder._path_importer_cache(cls, path)
func finderForEntry(t *object.Thread, cls, entry object.Value) (object.Value, error) {
	r := begin(t)
	if r.equal(entry, r.str("")) {
		if entry = r.str(r.workingDir()); r.catch(object.FileNotFoundError) || r.catch(object.PermissionError) {
			return r.end(object.None)
		}
	}
	r.forgetForeignMisses()
	entryFinder := r.find(r.setting(names.path_importer_cache), entry)
	if entryFinder.IsNull() {
		entryFinder = r.method(cls, names._path_hooks, entry)
		r.auditFinder(entry, entryFinder)
		r.store(r.setting(names.path_importer_cache), entry, entryFinder)
		r.classes().directoryHook.noteListed(r.text(entry), entryFinder)
	}
	return r.end(entryFinder)
}

//py:function pathFinder._path_hooks(path)
func runPathHooks(t *object.Thread, entry object.Value) (object.Value, error) {
	r := begin(t)
	// Until a script looks at sys.path_hooks, a directory need not be offered to zipimport, which stays unloaded.
	if t.Interp.Sys.Get(names.path_hooks).IsNull() && r.hasType(entry, fs.ModeDir) {
		return r.end(r.classes().directoryHook.finderFor(r, entry))
	}
	hooks := r.setting(names.path_hooks)
	if !hooks.IsNone() && !r.isTrue(hooks) {
		r.warn(object.ImportWarning, "sys.path_hooks is empty")
	}
	for hook := range r.each(hooks) {
		if entryFinder := r.call(hook, entry); !r.catch(object.ImportError) {
			return r.end(entryFinder)
		}
	}
	return r.end(object.None)
}

func buildPathHooks(t *object.Thread, sys *object.Module) (object.Value, error) {
	r := begin(t)
	hooks := t.NewList([]object.Value{r.classes().directoryHook.Value()})
	sys.Set(t, names.path_hooks, hooks.Value()) // for the import below
	r.ignoring(object.ImportError, func() {
		if zipHook := r.imported("zipimport", names.zipimporter); !r.failed() {
			r.check(hooks.Insert(t, 0, zipHook))
		}
	})
	return r.end(hooks.Value())
}

// installPathImport appends the standard directory hook and PathFinder to the lists in sys.
//
//py:function external._install(_bootstrap_module)
func installPathImport(t *object.Thread, _ object.Value) error {
	r := begin(t)
	r.method(r.setting(names.path_hooks), names.append, r.classes().directoryHook.Value())
	r.method(r.setting(names.meta_path), names.append, r.classes().pathFinder)
	return r.finish()
}

//py:function pathFinder.invalidate_caches()
func invalidatePathCaches(t *object.Thread) error {
	r := begin(t)
	cache := r.setting(names.path_importer_cache)
	for entry := range r.each(r.snapshot(cache)) {
		switch entryFinder := r.find(cache, entry); {
		case entryFinder.IsNull():
		case entryFinder.IsNone() || !strings.HasPrefix(r.text(entry), "/"):
			r.remove(cache, entry)
		case r.has(entryFinder, names.invalidate_caches):
			r.method(entryFinder, names.invalidate_caches)
		}
	}
	class := r.classes().namespacePath
	r.set(class, names._epoch, r.method(r.attr(class, names._epoch), names.__add__, object.Int(1)))
	// A module that was never imported has no cache to invalidate.
	if metadata := r.find(r.modules(), r.str("importlib.metadata")); !metadata.IsAbsent() && r.has(metadata, names.MetadataPathFinder) {
		r.method(r.attr(metadata, names.MetadataPathFinder), names.invalidate_caches)
	}
	return r.finish()
}

//py:function pathFinder.find_distributions(*args, **kwargs)
func findDistributions(t *object.Thread, args object.Args) (object.Value, error) {
	r := begin(t)
	find := r.attr(r.imported("importlib.metadata", names.MetadataPathFinder), names.find_distributions)
	return r.end(r.callWith(find, args.Keywords, args.Values...))
}

//py:function registryFinder.find_spec(cls, fullname, path=None, target=None)
func findInRegistry(t *object.Thread, _, _, _, _ object.Value) error {
	return t.Errorf(object.NotImplementedError, "subpy has no Windows registry")
}
