package object

import (
	"path"
	"strings"
)

//py:init (name, doc=None)
func (m *Module) init(t *Thread, name *Str, doc Value) {
	m.Set(t, names.__name__, name.Value())
	for _, key := range moduleAttributes {
		m.Set(t, key, None)
	}
	m.Set(t, names.__doc__, doc)
}

//py:slot Repr
func (m *Module) repr(t *Thread) (Value, error) {
	return t.CallImported("_frozen_importlib", names._module_repr, m.Value())
}

// visibleDict returns m.__dict__, which a subclass may override.
func (m *Module) visibleDict(t *Thread) (*Dict, error) {
	v, err := t.GetAttr(m.Value(), names.__dict__)
	if err != nil {
		return nil, err
	}
	namespace, ok := AsDict(v)
	if !ok {
		return nil, t.TypeErrorf("<module>.__dict__ is not a dictionary")
	}
	return namespace, nil
}

// missingAttr builds a deferred entry, or else asks the module's own __getattr__ (PEP 562).
//
//py:slot GetAttrFallback
func (m *Module) missingAttr(t *Thread, name *Str) (Value, error) {
	if v, err := m.Lookup(t, name); !v.IsNull() || err != nil {
		return v, err
	}
	if hook := m.Get(names.__getattr__); !hook.IsNull() {
		return t.Call(hook, name.Value())
	}
	return Null, nil
}

// IsInitializing reports whether the module with a spec, which may be null, is still being imported.
func (t *Thread) IsInitializing(spec Value) (bool, error) {
	return t.isAttrTrue(spec, names._initializing)
}

func (t *Thread) isAttrTrue(v Value, name *Str) (bool, error) {
	if v.IsAbsent() {
		return false, nil
	}
	attr, err := t.LookupAttr(v, name)
	return t.truthOf(attr.Or(False), err)
}

// ModuleOrigin is what the spec of a module says about why it may lack an attribute.
type ModuleOrigin struct {
	File           string // empty if the module has no location
	IsInitializing bool
	MayShadow      bool // the file is beside the main script, so it is found before any library
	ShadowsStdlib  bool // and the standard library has a module of its name
}

// OriginOf examines the spec, which may be null, of the module with some name.
func (t *Thread) OriginOf(spec Value, name *Str) (origin ModuleOrigin, err error) {
	defer t.Release(t.Hold(spec))
	if origin.IsInitializing, err = t.IsInitializing(spec); err != nil {
		return origin, err
	}
	if hasLocation, err := t.isAttrTrue(spec, names.has_location); !hasLocation {
		return origin, err
	}
	location, err := t.LookupAttr(spec, names.origin)
	file, ok := AsStr(location.Or(None))
	if !ok {
		return origin, err
	}
	origin.File = file.text
	if origin.MayShadow = t.isBesideScript(file.text); !origin.MayShadow {
		return origin, nil
	}
	known, err := t.LookupAttr(t.Interp.Sys.Value(), names.stdlib_module_names)
	if !known.IsNull() && known.Type().Slots.Contains != nil {
		origin.ShadowsStdlib, err = t.Contains(known, name.Value())
	}
	return origin, err
}

func (t *Thread) isBesideScript(file string) bool {
	options := &t.Interp.Options
	return options.ScriptDir != "" && !options.SafePath &&
		path.Dir(strings.TrimSuffix(file, "/__init__.py")) == path.Clean(options.ScriptDir)
}

// noAttribute words the AttributeError, with a hint if shadowing or a circular import is the likely cause.
func (m *Module) noAttribute(t *Thread, name *Str) error {
	module, ok := AsStr(m.Get(names.__name__).Or(None))
	if !ok {
		return t.AttributeErrorf(m.Value(), name, "module has no attribute '%s'", name)
	}
	fail := func(format string, args ...any) error {
		return t.AttributeErrorf(m.Value(), name, format, append([]any{module, name}, args...)...)
	}
	const (
		missing  = "module '%s' has no attribute '%s'"
		circular = " (most likely due to a circular import)"
	)
	spec := m.Get(names.__spec__)
	switch origin, err := t.OriginOf(spec, module); {
	case err != nil:
		return err
	case origin.ShadowsStdlib:
		return fail(missing+" (consider renaming '%s' since it has the same name as the standard library module "+
			"named '%[1]s' and prevents importing that standard library module)", origin.File)
	case origin.IsInitializing && origin.MayShadow:
		return fail(missing+" (consider renaming '%s' if it has the same name as a library you intended to import)", origin.File)
	case origin.IsInitializing && origin.File != "":
		return fail("partially initialized module '%[1]s' from '%[3]s' has no attribute '%[2]s'"+circular, origin.File)
	case origin.IsInitializing:
		return fail("partially initialized " + missing + circular)
	}
	switch isLoading, err := t.isLoadingSubmodule(spec, name); {
	case err != nil:
		return err
	case isLoading:
		return fail("cannot access submodule '%[2]s' of module '%[1]s'" + circular)
	}
	return fail(missing)
}

func (t *Thread) isLoadingSubmodule(spec Value, name *Str) (bool, error) {
	if spec.IsAbsent() {
		return false, nil
	}
	loading, err := t.LookupAttr(spec, names._uninitialized_submodules)
	if loading.IsNull() {
		return false, err
	}
	return t.Contains(loading, name.Value())
}
