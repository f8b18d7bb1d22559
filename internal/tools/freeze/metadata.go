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

// takeOwner takes the distribution that a module belongs to, and works out whether the module is the application's own.
func (f *freezer) takeOwner(m *module) {
	if m.inLibrary || m.Origin == "" {
		return
	}
	m.isOwn = true
	for _, d := range f.distributions {
		if d.owns(m) {
			f.take(d)
			m.isOwn = m.isOwn && (d.isCheckout() || !d.installed(m))
		}
	}
	if slices.ContainsFunc(f.Entries, func(entry string) bool { return strings.TrimSuffix(entry, ".*") == m.Name }) {
		m.isOwn = true
	}
}

// take adds a distribution, unless another of its name is there already.
func (f *freezer) take(d *distribution) {
	isExcluded := !slices.ContainsFunc(d.tops, func(top string) bool { return !f.isExcluded(top) })
	if !isExcluded && !slices.ContainsFunc(f.taken, func(other *distribution) bool { return other.name == d.name }) {
		f.taken = append(f.taken, d)
	}
}

func (f *freezer) distributionNamed(name string) *distribution {
	if i := slices.IndexFunc(f.distributions, func(d *distribution) bool { return d.name == name }); i >= 0 {
		return f.distributions[i]
	}
	return nil
}

func (f *freezer) copyMetadata() error {
	for _, d := range f.taken {
		to := path.Join(archive.AppDir, filepath.Base(d.info))
		info, err := os.Stat(d.info)
		switch {
		case err != nil:
		case info.IsDir():
			err = f.copyData(d.info, to, false)
		default:
			err = f.copyFile(d.info, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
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
