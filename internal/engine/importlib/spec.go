package importlib

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:function spec.__init__(self, name, loader, *, origin=None, loader_state=None, is_package=None)
func initSpec(t *object.Thread, self, name, specLoader, origin, state object.Value, isPackage bool) error {
	r := begin(t)
	locations := object.None
	if isPackage {
		locations = r.list()
	}
	r.set(self, names.name, name)
	r.set(self, names.loader, specLoader)
	r.set(self, names.origin, origin)
	r.set(self, names.loader_state, state)
	r.set(self, names.submodule_search_locations, locations)
	r.set(self, names._uninitialized_submodules, r.list())
	r.set(self, names._set_fileattr, object.False)
	r.set(self, names._cached, object.None)
	return r.finish()
}

var specKeywords = keywordNames(names.origin, names.is_package)

func (r *run) newSpec(name, specLoader, origin, isPackage object.Value) object.Value {
	return r.callWith(r.classes().spec, specKeywords, name, specLoader, origin, isPackage)
}

//py:function spec.__repr__(self)
func specRepr(t *object.Thread, self object.Value) (object.Value, error) {
	r := begin(t)
	text := r.format("%s(name=%s, loader=%s", self.Type().ShortName(), r.attr(self, names.name), r.attr(self, names.loader))
	if origin := r.attr(self, names.origin); !origin.IsNone() {
		text += r.format(", origin=%s", origin)
	}
	if locations := r.attr(self, names.submodule_search_locations); !locations.IsNone() {
		text += ", submodule_search_locations=" + r.describe(locations)
	}
	return r.end(r.str(text + ")"))
}

//py:function spec.__eq__(self, other)
func specEqual(t *object.Thread, self, other object.Value) (object.Value, error) {
	r := begin(t)
	for _, name := range [...]*object.Str{names.name, names.loader, names.origin, names.submodule_search_locations, names.cached, names.has_location} {
		switch isEqual := r.equal(r.attr(self, name), r.attr(other, name)); {
		case r.catch(object.AttributeError):
			return r.end(object.NotImplemented)
		case !isEqual:
			return r.end(object.False)
		}
	}
	return r.end(object.True)
}

//py:function specGetter.cached(self)
func specCached(t *object.Thread, self object.Value) (object.Value, error) {
	r := begin(t)
	if origin := r.attr(self, names.origin); r.attr(self, names._cached).IsNone() && !origin.IsNone() && r.isTrue(r.attr(self, names._set_fileattr)) {
		r.set(self, names._cached, r.cachedFile(origin))
	}
	return r.end(r.attr(self, names._cached))
}

//py:function specSetter.cached(self, cached)
func setSpecCached(t *object.Thread, self, cached object.Value) error {
	return t.SetAttr(self, names._cached, cached)
}

//py:function specGetter.parent(self)
func specParent(t *object.Thread, self object.Value) (object.Value, error) {
	r := begin(t)
	name := r.attr(self, names.name)
	if r.attr(self, names.submodule_search_locations).IsNone() {
		parent, _ := splitName(r.text(name))
		name = r.str(parent)
	}
	return r.end(name)
}

//py:function specGetter.has_location(self)
func specHasLocation(t *object.Thread, self object.Value) (object.Value, error) {
	return t.GetAttr(self, names._set_fileattr)
}

//py:function specSetter.has_location(self, value)
func setSpecHasLocation(t *object.Thread, self object.Value, has bool) error {
	return t.SetAttr(self, names._set_fileattr, object.Bool(has))
}

//py:function bootstrap.spec_from_loader(name, loader, *, origin=None, is_package=None)
//py:doc Return a spec made from what a loader can tell.
func specFromLoader(t *object.Thread, name, specLoader, origin, isPackage object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.specFromLoader(name, specLoader, origin, isPackage))
}

func (r *run) specFromLoader(name, specLoader, origin, isPackage object.Value) object.Value {
	if origin.IsNone() {
		origin = r.optional(specLoader, names._ORIGIN)
	}
	if !r.isTrue(origin) && r.has(specLoader, names.get_filename) {
		locations := object.None
		if isPackage.IsNone() {
			locations = object.Null
		} else if r.isTrue(isPackage) {
			locations = r.list()
		}
		return r.specFromFile(name, object.None, specLoader, locations)
	}
	if isPackage.IsNone() {
		isPackage = r.ask(specLoader, names.is_package, name)
	}
	return r.newSpec(name, specLoader, origin, isPackage)
}

// ask returns a loader's answer about a module, or None if it lacks the method or raises ImportError.
func (r *run) ask(specLoader object.Value, method *object.Str, name object.Value) object.Value {
	answer := object.None
	if r.has(specLoader, method) {
		r.ignoring(object.ImportError, func() { answer = r.method(specLoader, method, name) })
	}
	return answer
}

//py:function external.spec_from_file_location(name, location=None, *, loader=None, submodule_search_locations=?)
//py:doc Return a spec for the module in a file.
func specFromFileLocation(t *object.Thread, name, location, specLoader, locations object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.specFromFile(name, location, specLoader, locations))
}

// specFromFile asks the loader whether the module is a package if locations is null.
func (r *run) specFromFile(name, location, specLoader, locations object.Value) object.Value {
	if !location.IsNone() {
		location = r.str(r.path(location))
		r.ignoring(object.OSError, func() {
			if absolute := r.absolute(r.text(location)); !r.failed() {
				location = r.str(absolute)
			}
		})
	} else if location = r.ask(specLoader, names.get_filename, name); location.IsNone() {
		location = r.str("<unknown>")
	}
	if specLoader.IsNone() {
		if specLoader = r.loaderFor(name, location); specLoader.IsNone() {
			return object.None
		}
	}
	if locations.IsNull() {
		if locations = object.None; r.isTrue(r.ask(specLoader, names.is_package, name)) {
			locations = r.list()
		}
	}
	if list, ok := object.AsList(locations); ok && len(list.Items) == 0 && r.isTrue(location) {
		dir, _ := splitPath(r.text(location))
		list.Append(r.t, r.str(dir))
	}
	spec := r.newSpec(name, specLoader, location, object.None)
	r.set(spec, names._set_fileattr, object.True)
	r.set(spec, names.submodule_search_locations, locations)
	return spec
}

// loaderFor returns the loader that suits a file's suffix, or None.
func (r *run) loaderFor(name, file object.Value) object.Value {
	for _, pair := range r.fileLoaders() {
		if r.hasSuffix(r.text(file), r.item(pair, object.Int(1))) {
			return r.call(r.item(pair, object.Int(0)), name, file)
		}
	}
	return object.None
}

func (r *run) hasSuffix(file string, suffixes object.Value) bool {
	for suffix := range r.each(suffixes) {
		if strings.HasSuffix(file, r.text(suffix)) {
			return !r.failed()
		}
	}
	return false
}
