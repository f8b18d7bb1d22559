package core

import (
	"fmt"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/object"
)

// newestVersion is reported where no distribution says otherwise.
const newestVersion = "2.46.5"

// setVersion gives the module the version of the Python files beside it, which pydantic checks.
func setVersion(t *object.Thread, m *object.Module) error {
	version, err := installedVersion(t, m)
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
	return nil
}

// installedVersion reads the name of the distribution's folder of metadata, since no Python file has the version.
func installedVersion(t *object.Thread, m *object.Module) (string, error) {
	folder, err := importlib.PackageFolder(t, m)
	if err != nil || folder == "" {
		return newestVersion, err
	}
	entries, err := t.CallImported("os", names.listdir, t.Text(folder[:strings.LastIndexAny(folder, `/\`)+1]+"."))
	if object.Matches(err, object.OSError) {
		return newestVersion, nil
	} else if err != nil {
		return "", err
	}
	for entry, err := range t.Items(entries) {
		if err != nil {
			return "", err
		}
		if name, ok := object.AsStr(entry); ok {
			rest, isCore := strings.CutPrefix(name.Text(), "pydantic_core-")
			if version, isMetadata := strings.CutSuffix(rest, ".dist-info"); isCore && isMetadata {
				return version, nil
			}
		}
	}
	return newestVersion, nil
}
