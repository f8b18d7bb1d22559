// Package sysconfigdata is the module from which sysconfig reads how the interpreter was built.
package sysconfigdata

import (
	"path"
	"runtime"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/zones"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module has the name that sysconfig derives from sys.abiflags and sys.platform.
var Module = &object.ModuleDef{Name: "_sysconfigdata__" + runtime.GOOS + "_", Doc: "How subpy was built.", Init: initModule}

// The variables for C compilers are absent, since subpy loads no C extensions.
var (
	texts = [][2]string{
		{"ABIFLAGS", ""},
		{"EXE", ""},
		{"EXT_SUFFIX", ".subpy-314-" + runtime.GOOS + ".so"},
		{"HOST_GNU_TYPE", runtime.GOARCH + "-unknown-" + runtime.GOOS},
		{"LDVERSION", "3.14"},
		{"MACHDEP", runtime.GOOS},
		{"MULTIARCH", ""},
		{"PLATLIBDIR", "lib"},
		{"SHLIB_SUFFIX", ".so"},
		{"SOABI", "subpy-314-" + runtime.GOOS},
		{"TEST_MODULES", "no"},
		{"TZPATH", zones.MachineFolders + ":" + zones.Mount},
		{"VERSION", "3.14"},
	}
	numbers = []struct {
		name  string
		value int
	}{
		{"Py_DEBUG", 0},
		{"Py_ENABLE_SHARED", 0},
		{"Py_GIL_DISABLED", 0},
		{"PY_SSL_DEFAULT_CIPHERS", 1},
		{"SIZEOF_LONG", 8},
		{"SIZEOF_SIZE_T", 8},
		{"SIZEOF_VOID_P", 8},
		{"SIZEOF_WCHAR_T", 4},
		{"WITH_DOC_STRINGS", 0}, // many native functions have none
		{"WITH_PYMALLOC", 0},
	}
)

func initModule(t *object.Thread, m *object.Module) error {
	variables := t.NewDict()
	for _, entry := range texts {
		variables.SetStr(t, t.InternText(entry[0]), t.Text(entry[1]))
	}
	for _, entry := range numbers {
		variables.SetStr(t, t.InternText(entry.name), object.Int(entry.value))
	}
	variables.SetStr(t, names.BINDIR, t.Text(path.Dir(t.Interp.Options.Executable)))
	variables.SetStr(t, names.LIBDEST, t.Text(t.Interp.Options.StdlibDir))
	m.Set(t, names.build_time_vars, variables.Value())
	return nil
}
