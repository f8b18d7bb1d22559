package stress

import (
	"fmt"
	"slices"
	"strings"
)

// A remark says something about the search as a whole.
type remark struct {
	Title, Text string
	Items       []string
}

func (v View) remarks() (all []remark) {
	r := v.Report
	if len(r.Accepted) > 0 {
		accepted := remark{Title: "Accepted", Text: "these are in the baseline."}
		for _, f := range r.Accepted {
			accepted.Items = append(accepted.Items, fmt.Sprintf("%s (id %s)", f.Cause, f.ID))
		}
		all = append(all, accepted)
	}
	if len(r.Skipped) > 0 {
		all = append(all, remark{"Skipped", counted(len(r.Skipped), "module") + " cannot be imported alone.", skipsByReason(r.Skipped)})
	}
	if len(r.Stubbed) > 0 {
		all = append(all, remark{Title: "Stubbed", Text: "a mock stood in for " + strings.Join(r.Stubbed, ", ") + "."})
	}
	if len(r.Preloaded) > 0 {
		all = append(all, remark{Title: "Preloaded", Text: fmt.Sprintf("%s were imported once, and not tested. They are in %s.", counted(len(r.Preloaded), "module"), publicTops(r.Preloaded))})
	}
	if c := r.Coverage; r.Strategy != "" && r.Schedules > 0 {
		text := counted(int(c.ContestedSteps), "step") + " at which another thread could run"
		if c.Suspects > 0 {
			text = fmt.Sprintf("%d of %s, and %s", c.SuspectsTried, counted(c.Suspects, "suspect order"), text)
		}
		if c.Modules > 0 {
			text = fmt.Sprintf("%d of %s under test, %s", c.ModulesRaced, counted(c.Modules, "module"), text)
		}
		all = append(all, remark{Title: "Covered", Text: text + "."})
	}
	for _, note := range r.Notes {
		all = append(all, remark{Title: "Note", Text: note})
	}
	return all
}

func skipsByReason(skipped []Skip) (lines []string) {
	const mostNames, longestReason = 6, 120
	var reasons []string
	modules := map[string][]string{}
	for _, skip := range skipped {
		reason := fmt.Sprintf("%.*s", longestReason, skip.Reason)
		if modules[reason] = append(modules[reason], skip.Module); len(modules[reason]) == 1 {
			reasons = append(reasons, reason)
		}
	}
	for _, reason := range reasons {
		lines = append(lines, listed(modules[reason], mostNames)+": "+reason)
	}
	return lines
}

// publicTops lists the top-level packages of some modules, and only counts the private ones.
func publicTops(modules []string) string {
	const most = 100
	var public, private []string
	for _, name := range modules {
		if strings.HasPrefix(name, "_") {
			private = append(private, topOf(name))
		} else {
			public = append(public, topOf(name))
		}
	}
	public = slices.Compact(public)
	return listed(slices.Concat(public, slices.Compact(private)), min(most, max(len(public), 1)))
}

func listed(names []string, most int) string {
	if len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
