package importlib

import "github.com/subpy/subpy/internal/engine/object"

// adjust corrects a library module that has just run, where it assumes what subpy lacks.
func (r *run) adjust(spec, module object.Value) {
	if text, ok := object.AsStr(r.optional(spec, names.name)); ok && !r.failed() && text.Text() == "multiprocessing.context" {
		r.spawnOnly(module)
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
