package importlib

import (
	"path"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

// mendModule has the files of a module put back, if an entry of the path is in the standard library and has lost them.
func (r *run) mendModule(entry, module string) {
	folder, inLibrary := strings.CutPrefix(entry+"/", r.t.Interp.Options.StdlibDir+"/")
	if inLibrary {
		stem := path.Join(folder, module[strings.LastIndexByte(module, '.')+1:])
		r.mendLibrary(stem+".py", stem)
	}
}

// mendLibrary readies files of a library that scripts read from its real folder. A mounted one sees to that itself.
func (r *run) mendLibrary(files ...string) {
	config := &r.sys.config
	if config.MendLibrary == nil || config.LibraryOnDisk != "" || r.failed() {
		return
	}
	var err error
	r.t.Sched.Blocking(func() {
		for _, name := range files {
			if err == nil && name != "." {
				err = config.MendLibrary(name)
			}
		}
	})
	if err != nil {
		r.raise(object.ImportError, "%s", err.Error())
	}
}
