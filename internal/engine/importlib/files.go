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
	view, hasSnapshot := r.files().(snapshot.View)
	if name, isValid := wtf8.ToOS(path); hasSnapshot && isValid {
		if text, ok := view.Module(name); ok && (!r.failed() || r.catch(object.OSError)) {
			return r.t.NewBytes(text).Value()
		}
	}
	return data
}
