package freeze

import (
	"maps"
	"slices"
)

// Programs import by computed names, so import statements do not show what they need. This file takes the rest.

// widen adds all that goes with the modules read so far, until nothing more does.
func (f *freezer) widen() error {
	for !f.Trim {
		before := len(f.added) + len(f.taken)
		for _, step := range []func() error{f.addWholePackages, f.addMentioned, f.addWholeDistributions, f.readPending} {
			if err := step(); err != nil {
				return err
			}
		}
		if len(f.added)+len(f.taken) == before {
			break
		}
	}
	return nil
}

func (f *freezer) addWholePackages() error {
	for _, m := range f.applicationModules() {
		if m.Locations != nil && !m.isWhole {
			if err := f.addBelow(m.Name, m.Locations, true); err != nil {
				return err
			}
			m.isWhole = true
		}
	}
	return nil
}

func (f *freezer) addWholeDistributions() error {
	for _, d := range f.distributions {
		if d == f.distributionNamed(d.name) && slices.ContainsFunc(d.pluginGroups(), func(group string) bool { return f.strings[group] }) {
			f.take(d)
		}
	}
	for _, d := range slices.Clone(f.taken) {
		for _, name := range d.requirements() {
			if required := f.distributionNamed(name); required != nil {
				f.take(required)
			}
		}
		if err := f.addPatterns(d.tops); err != nil {
			return err
		}
	}
	return nil
}

func (f *freezer) applicationModules() (found []*module) {
	for _, name := range slices.Sorted(maps.Keys(f.added)) {
		if m := f.added[name]; !m.inLibrary {
			found = append(found, m)
		}
	}
	return found
}
