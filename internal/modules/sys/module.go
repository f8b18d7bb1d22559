// Package sys is the module sys. It also reports the exceptions that no Python code catches.
//
// Every interpreter has one, so all that is not a shared constant is built on first use. The import
// system adds its own entries: meta_path, path_hooks, path_importer_cache and builtin_module_names.
package sys

import (
	"path"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines sys. The first one that an interpreter executes becomes its Sys.
var Module = &object.ModuleDef{
	Name:      "sys",
	Doc:       "The interpreter's own state and settings.",
	Functions: functions,
	Constants: addConstants,
	Init:      initModule,
}

var deferredEntries = []struct {
	name  *object.Str
	build object.EntryBuilder
}{
	{names.__stdin__, openStdin},
	{names.__stdout__, openStdout},
	{names.__stderr__, openStderr},
	{names.stdin, originalStdin},
	{names.stdout, originalStdout},
	{names.stderr, originalStderr},
	{names.flags, buildFlags},
	{names.implementation, buildImplementation},
	{names._xoptions, buildXOptions},
	{names.stdlib_module_names, buildStdlibModuleNames},
	{names._jit, buildJIT},
	{names.monitoring, buildMonitoring},
}

func initModule(t *object.Thread, m *object.Module) error {
	in, options := t.Interp, &t.Interp.Options
	if in.Sys == nil {
		in.Sys, in.Reporter = m, reporter{}
	}
	for _, entry := range deferredEntries {
		m.Defer(t, entry.name, entry.build)
	}
	m.Set(t, names.__displayhook__, m.Get(names.displayhook))
	m.Set(t, names.__excepthook__, m.Get(names.excepthook))
	m.Set(t, names.__breakpointhook__, m.Get(names.breakpointhook))
	m.Set(t, names.__unraisablehook__, m.Get(names.unraisablehook))
	m.Set(t, names.modules, in.Modules.Value())
	m.Set(t, names.path, ListOf(t, options.Path))
	m.Set(t, names.orig_argv, ListOf(t, options.OrigArgv))
	m.Set(t, names.warnoptions, ListOf(t, options.WarnOptions))
	m.Set(t, names.dont_write_bytecode, object.Bool(options.DontWriteBytecode))
	argv := options.Argv
	if len(argv) == 0 {
		argv = []string{""}
	}
	m.Set(t, names.argv, ListOf(t, argv))
	setLocations(t, m)
	return nil
}

func setLocations(t *object.Thread, m *object.Module) {
	options := &t.Interp.Options
	executable, prefix := t.FSDecode(options.Executable), t.FSDecode(prefixOf(options.StdlibDir))
	m.Set(t, names.executable, executable)
	m.Set(t, names._base_executable, executable)
	for _, name := range [...]*object.Str{names.prefix, names.base_prefix, names.exec_prefix, names.base_exec_prefix} {
		m.Set(t, name, prefix)
	}
	m.Set(t, names._stdlib_dir, osTextOrNone(t, options.StdlibDir))
	cachePrefix, _ := options.XOption("pycache_prefix")
	m.Set(t, names.pycache_prefix, osTextOrNone(t, cachePrefix))
}

// prefixOf returns the root of the installation that holds a standard library.
func prefixOf(stdlibDir string) string {
	if root, ok := strings.CutSuffix(stdlibDir, "/lib/python3.14"); ok {
		return path.Clean(root + "/")
	}
	return stdlibDir
}

func osTextOrNone(t *object.Thread, text string) object.Value {
	if text == "" {
		return object.None
	}
	return t.FSDecode(text)
}

// ListOf returns a list of text from the operating system.
func ListOf(t *object.Thread, texts []string) object.Value {
	items := make([]object.Value, len(texts))
	for i, text := range texts {
		items[i] = t.FSDecode(text)
	}
	return t.NewList(items).Value()
}

func buildXOptions(t *object.Thread, _ *object.Module) (object.Value, error) {
	options := t.NewDict()
	for _, option := range t.Interp.Options.XOptions {
		name, text, hasValue := strings.Cut(wtf8.FromOS(option), "=")
		value := object.True
		if hasValue {
			value = t.Text(text)
		}
		options.SetStr(t, t.NewStr(name), value)
	}
	return options.Value(), nil
}

var flagsType = sealed(object.NewStructSequence("sys.flags", []string{
	"debug", "inspect", "interactive", "optimize", "dont_write_bytecode", "no_user_site", "no_site",
	"ignore_environment", "verbose", "bytes_warning", "quiet", "hash_randomization", "isolated", "dev_mode",
	"utf8_mode", "warn_default_encoding", "safe_path", "int_max_str_digits",
	"gil", "thread_inherit_context", "context_aware_warnings",
}, 18))

func buildFlags(t *object.Thread, _ *object.Module) (object.Value, error) {
	o := &t.Interp.Options
	bit := func(on bool) object.Value { return object.Int(object.Bool(on).SmallInt()) }
	return t.NewStructSequence(flagsType,
		bit(o.Debug), bit(o.Inspect), bit(o.Interactive), object.Int(o.Optimize), bit(o.DontWriteBytecode), bit(o.NoUserSite), bit(o.NoSite),
		bit(o.IgnoreEnvironment), object.Int(o.Verbose), object.Int(o.BytesWarning), bit(o.Quiet), bit(!o.NoHashRandomization), bit(o.Isolated), object.Bool(o.DevMode),
		bit(true), bit(o.XFlag("warn_default_encoding")), object.Bool(o.SafePath), object.Int(o.IntMaxStrDigits),
		object.Int(1), bit(o.XFlag("thread_inherit_context")), bit(o.XFlag("context_aware_warnings")),
	), nil
}
