package importlib

import "github.com/subpy/subpy/internal/engine/object"

// adjust corrects a library module that has just run, where it assumes what subpy lacks.
func (r *run) adjust(spec, module object.Value) {
	text, ok := object.AsStr(r.optional(spec, names.name))
	if !ok || r.failed() {
		return
	}
	switch text.Text() {
	case "multiprocessing.context":
		r.spawnOnly(module)
	case "platform":
		r.nameImplementation(module)
	}
}

// nameImplementation has platform give the name of sys.implementation. It takes all that it does not know for
// CPython, and packages then expect C extensions.
func (r *run) nameImplementation(module object.Value) {
	cache, ok := object.AsDict(r.optional(module, names._sys_version_cache))
	if !ok {
		return
	}
	r.t.Hold(cache.Value())
	if parsed, ok := object.AsTuple(r.method(module, names._sys_version)); ok && len(parsed.Items) > 0 {
		name := r.attr(r.setting(names.implementation), names.name)
		renamed := r.keep(r.t.Pack(append([]object.Value{name}, parsed.Items[1:]...)...), nil)
		r.store(cache.Value(), r.setting(names.version), renamed)
	}
}

// spawnOnly removes the start methods that need os.fork, one of which is the default.
func (r *run) spawnOnly(module object.Value) {
	contexts, ok := object.AsDict(r.optional(module, names._concrete_contexts))
	if !ok {
		return
	}
	contexts.PopStr(names.fork)
	contexts.PopStr(names.forkserver)
	r.set(r.attr(module, names._default_context), names._default_context, r.item(contexts.Value(), names.spawn.Value()))
}
