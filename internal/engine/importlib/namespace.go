package importlib

import "github.com/subpy/subpy/internal/engine/object"

//py:function namespacePath.__init__(self, name, path, path_finder)
func initNamespacePath(t *object.Thread, self, name, portions, search object.Value) error {
	r := begin(t)
	r.set(self, names._name, name)
	r.set(self, names._path, portions)
	r.set(self, names._path_finder, search)
	r.markCurrent(self, r.parentPath(self))
	return r.finish()
}

// parentPath returns the entries on which a namespace package's portions are looked for.
func (r *run) parentPath(self object.Value) object.Value {
	parent, _ := splitName(r.text(r.attr(self, names._name)))
	if parent == "" {
		return r.snapshot(r.setting(names.path))
	}
	return r.snapshot(r.attr(r.item(r.modules(), r.str(parent)), names.__path__))
}

func (r *run) markCurrent(self, parentPath object.Value) {
	r.set(self, names._last_parent_path, parentPath)
	r.set(self, names._last_epoch, r.attr(self, names._epoch))
}

// portions returns the list behind a namespace path, after a new search if anything has changed.
func (r *run) portions(self object.Value) object.Value {
	parentPath := r.parentPath(self)
	if !r.equal(parentPath, r.attr(self, names._last_parent_path)) || !r.equal(r.attr(self, names._epoch), r.attr(self, names._last_epoch)) {
		spec := r.method(self, names._path_finder, r.attr(self, names._name), parentPath)
		if !spec.IsNone() && r.attr(spec, names.loader).IsNone() {
			if found := r.attr(spec, names.submodule_search_locations); r.isTrue(found) {
				r.set(self, names._path, found)
			}
		}
		r.markCurrent(self, parentPath)
	}
	return r.attr(self, names._path)
}

func callOnPortions(t *object.Thread, self object.Value, method *object.Str, args ...object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.method(r.portions(self), method, args...))
}

//py:function namespacePath.__iter__(self)
func iteratePortions(t *object.Thread, self object.Value) (object.Value, error) {
	return callOnPortions(t, self, names.__iter__)
}

//py:function namespacePath.__len__(self)
func countPortions(t *object.Thread, self object.Value) (object.Value, error) {
	return callOnPortions(t, self, names.__len__)
}

//py:function namespacePath.__getitem__(self, index)
func portionAt(t *object.Thread, self, index object.Value) (object.Value, error) {
	return callOnPortions(t, self, names.__getitem__, index)
}

//py:function namespacePath.__contains__(self, item)
func hasPortion(t *object.Thread, self, item object.Value) (object.Value, error) {
	return callOnPortions(t, self, names.__contains__, item)
}

//py:function namespacePath.__setitem__(self, index, path)
func setPortion(t *object.Thread, self, index, portion object.Value) error {
	r := begin(t)
	r.store(r.attr(self, names._path), index, portion)
	return r.finish()
}

//py:function namespacePath.append(self, item)
func appendPortion(t *object.Thread, self, portion object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.method(r.attr(self, names._path), names.append, portion))
}

//py:function namespacePath.__repr__(self)
func namespacePathRepr(t *object.Thread, self object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.str(r.format("_NamespacePath(%s)", r.attr(self, names._path))))
}

// supplyNamespaceLoader gives the spec of a namespace package its loader.
func (r *run) supplyNamespaceLoader(spec, module object.Value) {
	locations := r.attr(spec, names.submodule_search_locations)
	if locations.IsNone() || !r.attr(spec, names.loader).IsNone() {
		return
	}
	class := r.classes().namespaceLoader
	specLoader := r.method(class, names.__new__, class)
	r.set(specLoader, names._path, locations)
	r.set(spec, names.loader, specLoader)
	r.set(module, names.__file__, object.None)
}

//py:function namespaceLoader.__init__(self, name, path, path_finder)
func initNamespaceLoader(t *object.Thread, self, name, portions, search object.Value) error {
	r := begin(t)
	r.set(self, names._path, r.call(r.classes().namespacePath, name, portions, search))
	return r.finish()
}

//py:function namespaceLoader.is_package(self, fullname)
func isNamespacePackage(_, _ object.Value) bool { return true }

//py:function namespaceLoader.get_source(self, fullname)
func namespaceSource(_, _ object.Value) string { return "" }

//py:function namespaceLoader.get_code(self, fullname)
func namespaceCode(t *object.Thread, self, _ object.Value) (object.Value, error) {
	return sourceToCode(t, self, t.Text(""), t.Text("<string>"), -1)
}

//py:function namespaceLoader.get_resource_reader(self, module)
func namespaceReader(t *object.Thread, self, _ object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.call(r.imported("importlib.readers", names.NamespaceReader), r.attr(self, names._path)))
}
