// Package distinfo tells a core which release of its Python package is installed.
package distinfo

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/object"
)

// Version returns that of the distribution beside the package of m, or fallback if there is none.
// It reads the name of the folder of metadata, since no Python file has the version.
func Version(t *object.Thread, m *object.Module, distribution, fallback string) (string, error) {
	folder, err := importlib.PackageFolder(t, m)
	if err != nil || folder == "" {
		return fallback, err
	}
	entries, err := t.CallImported("os", names.listdir, t.Text(folder[:strings.LastIndexAny(folder, `/\`)+1]+"."))
	if object.Matches(err, object.OSError) {
		return fallback, nil
	} else if err != nil {
		return "", err
	}
	for entry, err := range t.Items(entries) {
		if err != nil {
			return "", err
		}
		if name, ok := object.AsStr(entry); ok {
			rest, isOurs := strings.CutPrefix(name.Text(), distribution+"-")
			if version, isMetadata := strings.CutSuffix(rest, ".dist-info"); isOurs && isMetadata {
				return version, nil
			}
		}
	}
	return fallback, nil
}
