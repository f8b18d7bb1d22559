package importlib

import "github.com/subpy/subpy/internal/engine/object"

//py:function bootstrap.module_from_spec(spec)
//py:doc Return a new module for a spec, without running it.
func moduleFromSpec(t *object.Thread, spec object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.moduleFromSpec(spec))
}

func (r *run) moduleFromSpec(spec object.Value) object.Value {
	module, specLoader := object.None, r.attr(spec, names.loader)
	if r.has(specLoader, names.create_module) {
		module = r.method(specLoader, names.create_module, spec)
	} else if r.has(specLoader, names.exec_module) {
		r.raise(object.ImportError, "loaders that define exec_module() must also define create_module()")
	}
	if module.IsNone() {
		module = r.call(object.ModuleType.Value(), r.attr(spec, names.name))
	}
	r.initModule(spec, module, false)
	return module
}

// initModule gives a module the attributes that come from its spec. It keeps those it has, unless told to replace them.
func (r *run) initModule(spec, module object.Value, replace bool) {
	wants := func(attribute *object.Str) bool { return replace || r.optional(module, attribute).IsNone() }
	take := func(attribute, from *object.Str) {
		if !wants(attribute) {
			return
		}
		if value := r.optional(spec, from); !value.IsNone() {
			r.offer(module, attribute, value)
		}
	}
	take(names.__name__, names.name)
	if wants(names.__loader__) {
		r.supplyNamespaceLoader(spec, module)
		r.offer(module, names.__loader__, r.attr(spec, names.loader))
	}
	take(names.__package__, names.parent)
	r.offer(module, names.__spec__, spec)
	take(names.__path__, names.submodule_search_locations)
	if r.isTrue(r.attr(spec, names.has_location)) {
		take(names.__file__, names.origin)
		take(names.__cached__, names.cached)
	}
}

//py:function bootstrap._init_module_attrs(spec, module, *, override=False)
func initModuleAttributes(t *object.Thread, spec, module object.Value, replace bool) (object.Value, error) {
	r := begin(t)
	r.initModule(spec, module, replace)
	return r.end(module)
}

// describeFile gives a namespace the attributes of a module that was loaded from a file.
//
//py:function external._fix_up_module(ns, name, pathname, cpathname=None)
func describeFile(t *object.Thread, namespace, name, path, cached object.Value) error {
	r := begin(t)
	spec, specLoader := r.method(namespace, names.get, names.__spec__.Value()), r.method(namespace, names.get, names.__loader__.Value())
	switch {
	case r.isTrue(specLoader):
	case r.isTrue(spec):
		specLoader = r.attr(spec, names.loader)
	case r.equal(path, cached):
		specLoader = r.call(r.classes().sourcelessLoader, name, path)
	default:
		specLoader = r.call(r.classes().sourceFileLoader, name, path)
	}
	if !r.isTrue(spec) {
		if spec = r.specFromFile(name, path, specLoader, object.Null); r.isTrue(cached) {
			r.set(spec, names.cached, r.str(r.absolute(r.text(cached))))
		}
	}
	r.store(namespace, names.__spec__.Value(), spec)
	r.store(namespace, names.__loader__.Value(), specLoader)
	r.store(namespace, names.__file__.Value(), path)
	r.store(namespace, names.__cached__.Value(), cached)
	return r.finish()
}

// loaderOfGlobals returns the loader of the module with some globals, and warns if its spec disagrees.
//
//py:function external._bless_my_loader(module_globals)
func loaderOfGlobals(t *object.Thread, globals object.Value) (object.Value, error) {
	dict, ok := object.AsDict(globals)
	if !ok {
		return object.None, nil
	}
	const missing = "Module globals is missing a __spec__.loader"
	r := begin(t)
	own, spec := r.keep(dict.GetStr(names.__loader__).Or(object.None), nil), dict.GetStr(names.__spec__)
	switch fromSpec := r.lookup(spec.Or(object.None), names.loader); {
	case own.IsNone() && spec.IsNull():
	case own.IsNone() && fromSpec.IsNull() && !spec.IsNone():
		r.raise(object.AttributeError, missing)
	case own.IsNone() && fromSpec.IsAbsent():
		r.raise(object.ValueError, missing)
	case own.IsNone():
		own = fromSpec
	case fromSpec.IsAbsent():
		r.warn(object.DeprecationWarning, missing)
	case !r.equal(own, fromSpec):
		r.warn(object.DeprecationWarning, "Module globals; __loader__ != __spec__.loader")
	}
	return r.end(own)
}

//py:function bootstrap._module_repr(module)
func moduleRepr(t *object.Thread, module object.Value) (object.Value, error) {
	r := begin(t)
	if spec := r.optional(module, names.__spec__); r.isTrue(spec) {
		return r.end(r.str(r.specSummary(spec)))
	}
	name := r.lookup(module, names.__name__).Or(r.str("?"))
	if file := r.lookup(module, names.__file__); !file.IsNull() {
		return r.end(r.str(r.format("<module %s from %s>", name, file)))
	}
	return r.end(r.str(r.loaderSummary(name, r.optional(module, names.__loader__))))
}

func (r *run) specSummary(spec object.Value) string {
	name, origin, specLoader := r.attr(spec, names.name), r.attr(spec, names.origin), r.attr(spec, names.loader)
	if name.IsNone() {
		name = r.str("?")
	}
	switch {
	case origin.IsNone() && r.test(func() (bool, error) { return r.t.IsInstance(specLoader, r.classes().namespaceLoader) }):
		return r.format("<module %s (namespace) from %s>", name, r.call(object.ListType.Value(), r.attr(specLoader, names._path)))
	case origin.IsNone():
		return r.loaderSummary(name, specLoader)
	case r.isTrue(r.attr(spec, names.has_location)):
		return r.format("<module %s from %s>", name, origin)
	}
	return r.format("<module %s (%s)>", name, r.describe(origin))
}

func (r *run) loaderSummary(name, specLoader object.Value) string {
	if specLoader.IsNone() {
		return r.format("<module %s>", name)
	}
	return r.format("<module %s (%s)>", name, specLoader)
}
