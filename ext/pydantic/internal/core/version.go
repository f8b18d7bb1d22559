package core

import (
	"fmt"
	"strings"

	"github.com/subpy/subpy/ext/internal/distinfo"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/internal/engine/object"
)

// newestVersion is reported where no distribution says otherwise.
const newestVersion = "2.46.5"

// complete gives the module the version of the Python files beside it, which pydantic checks, and its __all__.
func complete(t *object.Thread, m *object.Module) error {
	version, err := distinfo.Version(t, m, "pydantic_core", newestVersion)
	if err != nil {
		return err
	}
	var minor int
	if _, err := fmt.Sscanf(version, "2.%d.", &minor); err != nil || minor < release.Pydantic212 || minor > release.Pydantic213 {
		return t.ImportErrorf(object.ImportError, m.Get(names.__name__), object.None,
			"pydantic-core %s is installed, but subpy has the core of versions 2.%d to 2.%d: install pydantic 2.12 or 2.13",
			version, release.Pydantic212, release.Pydantic213)
	}
	release.Set(t, minor)
	m.Set(t, names.__version__, t.Text(version))
	m.Set(t, names.__all__, t.NewList(exportedNames(t, m)).Value())
	return nil
}

func exportedNames(t *object.Thread, m *object.Module) (all []object.Value) {
	for key := range m.Dict(t).All() {
		if name, ok := object.AsStr(key); ok && !strings.HasPrefix(name.Text(), "__") {
			all = append(all, key)
		}
	}
	return append(all, names.__version__.Value())
}
