package interpreters

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
)

func namedConfig(t *object.Thread, name string) (crossinterp.Config, error) {
	switch name {
	case "", "default", "isolated":
		return crossinterp.Config{AllowThreads: true, CheckExtensions: true, GIL: "own"}, nil
	case "legacy":
		return legacyConfig("shared"), nil
	case "empty":
		return crossinterp.Config{GIL: "default"}, nil
	}
	return crossinterp.Config{}, t.ValueErrorf("unsupported config name '%s'", name)
}

func legacyConfig(gil string) crossinterp.Config {
	return crossinterp.Config{UseMainObmalloc: true, AllowFork: true, AllowExec: true, AllowThreads: true, AllowDaemonThreads: true, GIL: gil}
}

type flag struct {
	name  *object.Str
	value *bool
}

func flagsOf(c *crossinterp.Config) []flag {
	return []flag{
		{names.use_main_obmalloc, &c.UseMainObmalloc},
		{names.allow_fork, &c.AllowFork},
		{names.allow_exec, &c.AllowExec},
		{names.allow_threads, &c.AllowThreads},
		{names.allow_daemon_threads, &c.AllowDaemonThreads},
		{names.check_multi_interp_extensions, &c.CheckExtensions},
	}
}

func describeConfig(t *object.Thread, c crossinterp.Config) object.Value {
	ns := t.NewNamespace()
	for _, f := range flagsOf(&c) {
		ns.Dict(t).SetStr(t, f.name, object.Bool(*f.value))
	}
	ns.Dict(t).SetStr(t, names.gil, t.Text(c.GIL))
	return ns.Value()
}

// override changes c as settings say. If complete, they must name every field.
func override(t *object.Thread, c *crossinterp.Config, settings *object.Dict, complete bool) error {
	rest := settings.Copy(t)
	for _, f := range flagsOf(c) {
		switch v := rest.PopStr(f.name); {
		case v.IsNull() && complete:
			return t.ValueErrorf("missing config key: '%s'", f.name.Text())
		case v.IsNull():
		case !v.IsBool():
			return t.TypeErrorf("invalid config type: %s", f.name.Text())
		default:
			*f.value = v == object.True
		}
	}
	if v := rest.PopStr(names.gil); !v.IsNull() {
		gil, ok := object.AsStr(v)
		if !ok {
			return t.TypeErrorf("invalid config type: gil")
		}
		if c.GIL = gil.Text(); !slices.Contains([]string{"default", "shared", "own"}, c.GIL) {
			return t.ValueErrorf("unsupported interpreter config .gil value '%s'", c.GIL)
		}
	} else if complete {
		return t.ValueErrorf("missing config key: 'gil'")
	}
	if rest.Len() > 0 {
		return t.ValueErrorf("config dict has %d extra items (%s)", rest.Len(), rest.Value())
	}
	return nil
}

// parseConfig converts None, a name, or an object with the attributes of a config.
func parseConfig(t *object.Thread, v object.Value) (c crossinterp.Config, err error) {
	if v.IsNone() {
		return namedConfig(t, "")
	}
	if name, ok := object.AsStr(v); ok {
		return namedConfig(t, name.Text())
	}
	attrs, err := t.LookupAttr(v, names.__dict__)
	if err != nil {
		return c, err
	}
	settings, ok := object.AsDict(attrs.Or(object.None))
	if !ok {
		return c, t.TypeErrorf("bad config %s", v)
	}
	err = override(t, &c, settings, true)
	return c, err
}

//py:function new_config(name="isolated", /, **overrides)
//py:doc Return the settings with a name, for create.
func newConfig(t *object.Thread, name string, overrides *object.Dict) (object.Value, error) {
	c, err := namedConfig(t, name)
	if err == nil && overrides != nil {
		err = override(t, &c, overrides, false)
	}
	return describeConfig(t, c), err
}

//py:function get_config(id, *, restrict=False)
//py:doc Return the settings of an interpreter, or of this one for None.
func getConfig(t *object.Thread, id object.Value, restrict bool) (_ object.Value, err error) {
	m := member{crossinterp.Self(t)}
	if !id.IsNone() {
		if m, err = toMember(t, id); err != nil {
			return object.Null, err
		}
	}
	if m.isMain() {
		return describeConfig(t, legacyConfig("own")), m.permit(t, restrict, "get the config of")
	}
	return describeConfig(t, m.Profile().Config), nil
}
