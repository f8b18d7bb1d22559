package stress

import (
	"maps"
	"slices"
)

// count adds a schedule to the report's figures.
func (s *search) count(o *outcome) {
	s.report.Schedules++
	s.report.Steps += int64(o.Steps)
	s.scheduleWork += work(o.Steps, len(o.begun))
	c := &s.report.Coverage
	if c.ContestedSteps += int64(o.Contested.Steps); o.targets != nil {
		c.SuspectsTried++
	}
	for _, name := range o.begun {
		if m := s.graph.byName[name]; s.script == "" || m != nil && !m.isEarly {
			s.raced[name] = true
		}
	}
}

// sumUp completes the report. If the search was meant to try schedules, it says when a clean result means little.
func (s *search) sumUp(wasWorthwhile bool) {
	r, c := &s.report, &s.report.Coverage
	for _, m := range s.graph.modules {
		if m.isLoaded && s.isTested(m) && !s.isSkipped(m.name) && (s.script == "" || !m.isEarly) {
			if c.Modules++; s.raced[m.name] {
				c.ModulesRaced++
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.skipped)) {
		if !s.isSkipped(parentOf(name)) {
			r.Skipped = append(r.Skipped, Skip{name, s.skipped[name]})
		}
	}
	for _, why := range slices.Sorted(maps.Keys(s.abandoned)) {
		s.note("%d of the schedules were abandoned, since %s.", s.abandoned[why], why)
	}
	const doubt = "A clean result means little here: "
	switch {
	case len(r.Findings) > 0 || !wasWorthwhile:
	case r.Schedules == 0:
		s.note(doubt + "the search ended before its first schedule.")
	case c.ContestedSteps == 0:
		s.note(doubt + "there was never more than one thread that could run.")
	case 2*r.Abandoned > r.Schedules:
		s.note(doubt + "most schedules gave no verdict.")
	case len(r.Skipped) > c.Modules:
		s.note(doubt + "most of the package's modules were skipped.")
	case 2*c.SuspectsTried < c.Suspects, 2*c.ModulesRaced < c.Modules && s.config.Shard.Count == 1:
		s.note(doubt + "less than half of the suspect orders or of the modules were tried. Allow more schedules or time.")
	}
}
