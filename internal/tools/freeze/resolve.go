package freeze

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/subpy/subpy/finder"
)

// followLinks puts after each folder of the path those that its .pth files name, and notes what their import hooks map.
func (f *freezer) followLinks() {
	var path []string
	for _, folder := range f.Path {
		var l links
		l.readFolder(folder)
		for _, entry := range append([]string{folder}, l.folders...) {
			if !slices.Contains(path, entry) {
				path = append(path, entry)
			}
		}
		f.mapped = append(f.mapped, l.mapped...)
	}
	f.Path = path
}

// resolve finds a module as import would. It returns nil if the module is built in, or there is none.
func (f *freezer) resolve(name string) (*module, error) {
	if m, ok := f.resolved[name]; ok || slices.Contains(f.builtins, topName(name)) {
		return m, nil
	}
	m, err := f.find(name)
	f.resolved[name] = m
	return m, err
}

func (f *freezer) find(name string) (_ *module, err error) {
	search, m := f.Path, &module{}
	if f.frozen.Find(name, true) != nil {
		search = []string{f.Library}
	}
	if parentName(name) != "" {
		parent, err := f.resolve(parentName(name))
		if parent == nil || parent.Locations == nil {
			return nil, err
		}
		search, m.inLibrary = parent.Locations, parent.inLibrary
	}
	if m.Spec, err = f.finder.Find(name, search); err == nil && (m.Spec == nil || m.Kind == finder.Namespace) {
		m.Spec, err = f.findMapped(name, m.Spec)
	}
	if m.Spec == nil || err != nil {
		return nil, err
	}
	inLibrary := filepath.Join(f.Library, name)
	m.inLibrary = m.inLibrary || m.Origin == inLibrary+m.Suffix || slices.Contains(m.Locations, inLibrary)
	if !m.inLibrary {
		m.extendPath(search)
	}
	return m, nil
}

// findMapped finds a module of an editable distribution, or a namespace package above one. Failing that, it returns otherwise.
func (f *freezer) findMapped(name string, otherwise *finder.Spec) (*finder.Spec, error) {
	for _, to := range f.mapped {
		if to.module == name {
			spec, err := f.finder.Find(filepath.Base(to.stem), []string{filepath.Dir(to.stem)})
			if spec != nil {
				spec.Name = name
			}
			return spec, err
		}
		if otherwise == nil && strings.HasPrefix(to.module, name+".") {
			otherwise = &finder.Spec{Name: name, Kind: finder.Namespace, Locations: []string{}}
		}
	}
	return otherwise, nil
}

// extendPath does to a package what pkgutil.extend_path or pkg_resources.declare_namespace would, if it names either.
func (m *module) extendPath(search []string) {
	if m.Locations == nil || m.Origin == "" {
		return
	}
	code, _ := os.ReadFile(m.Origin) // storing it reports a failure
	if !bytes.Contains(code, []byte("extend_path")) && !bytes.Contains(code, []byte("declare_namespace")) {
		return
	}
	for _, entry := range search {
		portion := filepath.Join(entry, lastName(m.Name))
		if info, err := os.Stat(portion); err == nil && info.IsDir() && !slices.Contains(m.Locations, portion) {
			m.Locations = append(m.Locations, portion)
		}
	}
}
