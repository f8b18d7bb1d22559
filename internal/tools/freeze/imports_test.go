package freeze

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/modules"
)

// An archive lacks what Go code imports, unless the tables name it.
func TestTablesNameEveryModuleThatGoCodeImports(t *testing.T) {
	known := slices.Concat(requiredModules, engineImports, slices.Concat(slices.Collect(maps.Values(hiddenImports))...))
	known = append(known, modules.Names()...)
	call := regexp.MustCompile(`\.(?:Import|ImportAttr|CallImported|imported)\("([\w.]+)"`)
	root := os.DirFS("../../..")
	for _, dir := range []string{"internal", "interp"} {
		err := fs.WalkDir(root, dir, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, name)
			for _, match := range call.FindAllStringSubmatch(string(source), -1) {
				if m := match[1]; !slices.Contains(known, m) && !slices.Contains(known, m+".*") && !slices.Contains(madeAtRunTime, m) {
					t.Errorf("%s imports %s: add it to hiddenImports or engineImports", name, m)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
