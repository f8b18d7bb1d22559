package freeze

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A distribution is what an installer left in a folder of the path: a .dist-info or .egg-info, and the files that it lists.
type distribution struct {
	name  string   // normalized
	info  string   // the folder of metadata, or for distutils one file
	files []string // relative to the folder that holds info, and within it
	tops  []string // its outermost modules and packages
	link  links    // where the code is, if the distribution was installed as editable
}

func (d *distribution) folder() string { return filepath.Dir(d.info) }

var separators = regexp.MustCompile(`[-_.]+`)

func normalized(name string) string { return separators.ReplaceAllString(strings.ToLower(name), "_") }

// findDistributions lists those in some folders, in the order in which importlib.metadata would find them.
func findDistributions(folders []string) (found []*distribution) {
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // as for import, an entry of the path need not exist
		for _, entry := range entries {
			if kind := filepath.Ext(entry.Name()); kind == ".dist-info" || kind == ".egg-info" {
				name, _, _ := strings.Cut(strings.TrimSuffix(entry.Name(), kind), "-")
				d := &distribution{name: normalized(name), info: filepath.Join(folder, entry.Name())}
				d.readContents()
				found = append(found, d)
			}
		}
	}
	return found
}

// text returns a file of metadata. Every one of them is optional.
func (d *distribution) text(name string) string {
	data, _ := os.ReadFile(filepath.Join(d.info, name))
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func (d *distribution) readContents() {
	record := csv.NewReader(strings.NewReader(d.text("RECORD")))
	record.FieldsPerRecord, record.LazyQuotes = -1, true
	rows, _ := record.ReadAll() // a damaged one lists nothing
	for _, row := range rows {
		d.files = append(d.files, filepath.Clean(row[0]))
	}
	for line := range strings.Lines(d.text("installed-files.txt")) {
		d.files = append(d.files, filepath.Join(filepath.Base(d.info), strings.TrimSpace(line)))
	}
	d.files = slices.DeleteFunc(d.files, func(name string) bool { return !filepath.IsLocal(name) })

	d.tops = strings.Fields(d.text("top_level.txt"))
	for _, name := range d.files {
		top, _, _ := strings.Cut(name, "/")
		if filepath.Ext(name) == ".pth" && name == top {
			d.link.read(filepath.Join(d.folder(), name))
		} else if (isCode(name) || isWasm(name)) && top != cacheFolder {
			d.tops = append(d.tops, topName(top))
		}
	}
	d.tops = slices.DeleteFunc(d.tops, func(top string) bool { return slices.Contains(d.link.finders, top) })
	for _, to := range d.link.mapped {
		d.tops = append(d.tops, to.module)
	}
	if len(d.tops) == 0 {
		d.tops = []string{d.name}
	}
	slices.Sort(d.tops)
	d.tops = slices.Compact(d.tops)
}

func isCode(name string) bool { return filepath.Ext(name) == ".py" || filepath.Ext(name) == ".pyc" }

func isWithin(folder, name string) bool { return strings.HasPrefix(name+"/", folder+"/") }

// installed reports whether a module's file was copied there for the distribution.
func (d *distribution) installed(m *module) bool {
	name, ok := strings.CutPrefix(m.Origin, d.folder()+"/")
	top, _, _ := strings.Cut(name, "/")
	switch {
	case !ok || !slices.Contains(d.tops, topName(top)):
		return false
	case len(d.files) > 0:
		return slices.Contains(d.files, name)
	}
	return true
}

// owns reports whether a module is the distribution's, be it installed or linked.
func (d *distribution) owns(m *module) bool {
	stem := strings.TrimSuffix(m.Origin, m.Suffix)
	return d.installed(m) ||
		slices.ContainsFunc(d.link.folders, func(folder string) bool { return isWithin(filepath.Join(folder, topName(m.Name)), stem) }) ||
		slices.ContainsFunc(d.link.mapped, func(to mapping) bool { return isWithin(to.stem, stem) })
}

// isCheckout reports whether the metadata was left by a build in a tree of sources, and not by an installer.
func (d *distribution) isCheckout() bool {
	return filepath.Ext(d.info) == ".egg-info" && !strings.Contains(filepath.Base(d.info), "-")
}

var (
	requirement     = regexp.MustCompile(`(?mi)^Requires-Dist:\s*([\w.-]+)(.*)`)
	eggRequirement  = regexp.MustCompile(`(?m)^([\w.-]+)(.*)`)
	entryPointGroup = regexp.MustCompile(`(?m)^\s*\[(.+)\]`)
)

// requirements names the distributions that d may need, apart from those of its extras.
func (d *distribution) requirements() (names []string) {
	headers, _, _ := strings.Cut(d.text("METADATA"), "\n\n")
	unconditional, _, _ := strings.Cut("\n"+d.text("requires.txt"), "\n[")
	for _, match := range slices.Concat(requirement.FindAllStringSubmatch(headers, -1), eggRequirement.FindAllStringSubmatch(unconditional, -1)) {
		if _, marker, _ := strings.Cut(match[2], ";"); !strings.Contains(marker, "extra") {
			names = append(names, normalized(match[1]))
		}
	}
	return names
}

// pluginGroups names the groups of entry points in which d offers something to other code.
func (d *distribution) pluginGroups() (groups []string) {
	for _, match := range entryPointGroup.FindAllStringSubmatch(d.text("entry_points.txt"), -1) {
		if group := strings.TrimSpace(match[1]); group != "console_scripts" && group != "gui_scripts" {
			groups = append(groups, group)
		}
	}
	return groups
}
