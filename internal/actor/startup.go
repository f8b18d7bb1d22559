package actor

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/sys"
)

// Prepare does what python does before it runs a program: it enters the virtual environment in prefix, if there is
// one, and imports warnings and site, if the options call for them.
func Prepare(t *object.Thread, prefix string) error {
	options := &t.Interp.Options
	if prefix != "" {
		t.Interp.Sys.Set(t, names.prefix, t.FSDecode(prefix))
		t.Interp.Sys.Set(t, names.exec_prefix, t.FSDecode(prefix))
		t.Interp.Sys.Set(t, names._base_executable, t.FSDecode(baseExecutable(prefix, options.Executable)))
	}
	importer, err := t.ImportAttr("_frozen_importlib", names.BuiltinImporter)
	if err != nil {
		return err
	}
	globals, err := crossinterp.MainGlobals(t)
	if err != nil {
		return err
	}
	globals.SetStr(t, names.__loader__, importer)
	if len(options.WarnOptions) > 0 {
		_, err = t.Import("warnings")
	}
	if err == nil && !options.NoSite {
		err = addSitePackages(t, prefix)
	}
	return err
}

// PrepareForCalls is Prepare and LeadPath as a Job, for an interpreter that will serve calls in place of a program.
func PrepareForCalls(t *object.Thread, prefix string) error {
	err := Prepare(t, prefix)
	if stop, ok := t.Sched.Err().(*ceval.StopError); ok {
		return stop.Cause
	}
	if err != nil {
		return errors.New(err.Error()) // no Python object may leave
	}
	if dir := t.Interp.Options.ScriptDir; dir != "" {
		LeadPath(t, dir)
	}
	sys.Flush(t)
	return nil
}

// addSitePackages imports site. That knows only of a virtual environment that holds the
// executable, so while it runs, the active environment's python stands in for that.
func addSitePackages(t *object.Thread, prefix string) error {
	executable := t.Interp.Options.Executable
	if prefix != "" && !strings.HasPrefix(executable, prefix+"/") {
		t.Interp.Sys.Set(t, names.executable, t.FSDecode(filepath.Join(prefix, "bin", "python")))
		defer func() { t.Interp.Sys.Set(t, names.executable, t.FSDecode(executable)) }()
	}
	_, err := t.Import("site")
	return err
}

// LeadPath puts the program's own folder first on sys.path, unless -P forbids it.
func LeadPath(t *object.Thread, dir string) {
	if options := &t.Interp.Options; !options.SafePath {
		options.ScriptDir, _ = filepath.Abs(dir)
		InsertPath(t, dir)
	}
}

// InsertPath puts an entry first on sys.path.
func InsertPath(t *object.Thread, entry string) {
	if path, ok := object.AsList(t.Interp.Sys.Get(names.path).Or(object.None)); ok {
		_ = path.Insert(t, 0, t.FSDecode(entry)) // a list this short grows without asking
	}
}
