package freeze

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/archive"
)

// addDistributions copies the .dist-info folder of each installed distribution that gave a module.
func (f *freezer) addDistributions() error {
	origins := map[string]bool{}
	for _, m := range f.added {
		origins[m.Origin] = true
	}
	for _, folder := range f.Path {
		entries, _ := os.ReadDir(folder) // as for import, an entry of the path need not exist
		for _, entry := range entries {
			info := filepath.Join(folder, entry.Name())
			if filepath.Ext(info) == ".dist-info" && recordsAny(info, origins) {
				if err := f.copyData(info, path.Join(archive.AppDir, entry.Name())); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// recordsAny reports whether a .dist-info folder lists any of the files.
func recordsAny(info string, files map[string]bool) bool {
	record, _ := os.ReadFile(filepath.Join(info, "RECORD")) // without one, it claims nothing
	for line := range strings.Lines(string(record)) {
		if name, _, _ := strings.Cut(line, ","); files[filepath.Join(filepath.Dir(info), name)] {
			return true
		}
	}
	return false
}

func (f *freezer) addLicenses() error {
	for _, name := range f.Licenses {
		to := path.Join(archive.LicenseDir, filepath.Base(name))
		if _, isTaken := f.files[to]; isTaken {
			return fmt.Errorf("two licences are named %s", filepath.Base(name))
		}
		if err := f.copyFile(name, to); err != nil {
			return err
		}
	}
	return nil
}

// licenses lists the archive's files that hold licences.
func (f *freezer) licenses() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.files)), func(name string) bool {
		base := strings.ToUpper(path.Base(name))
		isNamedSo := slices.ContainsFunc([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE"}, func(word string) bool { return strings.HasPrefix(base, word) })
		isFiledSo := strings.HasPrefix(name, archive.LicenseDir+"/") || strings.Contains(name, ".dist-info/licenses/")
		return !isFiledSo && (!isNamedSo || slices.Contains(notData, path.Ext(name)) || strings.HasSuffix(name, "/"))
	})
}
