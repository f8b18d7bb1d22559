package importlib

import (
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/importlib/snapshot"
	"github.com/subpy/subpy/internal/engine/object"
)

// files returns the file system that modules are found in and loaded from. It needs no turn.
func (r *run) files() snapshot.FS {
	in := r.t.Interp
	if s := r.sys.config.Snapshot; s != nil {
		return s.Over(in.Host.Files.FS(), in.Options.StdlibDir)
	}
	return in.Host.Files.FS()
}

// preferKept takes the outcome of reading a file, and replaces it if the snapshot stands in for that file.
// The read still comes first, so that audit hooks see it.
func (r *run) preferKept(path string, data object.Value) object.Value {
	if text, ok := r.kept(path); ok && (!r.failed() || r.catch(object.OSError)) {
		return r.t.NewBytes(text).Value()
	}
	return data
}

func (r *run) kept(path string) (text string, ok bool) {
	view, hasSnapshot := r.files().(snapshot.View)
	if name, isValid := wtf8.ToOS(path); hasSnapshot && isValid {
		return view.Module(name)
	}
	return "", false
}

// Kept returns the contents that stand in for a module's file, if the interpreter has a snapshot that holds it.
// A [WasmRunner] asks before it reads the file, so that the module is of the same version as the Python around it.
func Kept(t *object.Thread, file *object.Str) (contents string, ok bool) {
	r := begin(t)
	contents, ok = r.kept(file.Text())
	return contents, r.finish() == nil && ok
}
