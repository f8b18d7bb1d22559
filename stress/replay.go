package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/subpy/subpy/internal/tools/pth"
	"github.com/subpy/subpy/internal/tools/schedule"
)

// Replay runs one schedule, and reports the finding that it leads to. The schedule names the modules or the
// script. Of c it uses Stdlib, Env and Baseline, and Path, SitePackages and Script if they are set, for a program that has moved.
// If the program no longer takes the recorded steps, the error wraps [ErrDiverged] and says where.
//
// The steps in a schedule of version 1 are an older subpy's, whose library took others. It is therefore enough that its
// switches lead to a failure. If they do not, Replay searches its modules briefly. A note says which of those happened.
func Replay(ctx context.Context, c Config, s *Schedule) (*Report, error) {
	if s == nil {
		return nil, usage("no schedule")
	}
	began, file := time.Now(), s.file
	if len(c.Path) == 0 {
		c.Path = file.Path
	}
	if len(c.SitePackages) == 0 {
		c.SitePackages = file.SitePackages
	}
	if file.Version == 1 { // which had them before the library, and ran no .pth file
		c.Path, c.SitePackages = slices.Concat(c.Path, withPthEntries(c.SitePackages)), nil
	}
	p, err := newProgram(Config{
		Stdlib: c.Stdlib, Env: c.Env, Path: c.Path, Script: cmp.Or(c.Script, file.Script),
		SitePackages: c.SitePackages, UnderTest: file.UnderTest, Stubs: file.Stubs,
		Modules: file.Modules, Seed: file.Seed, MaxSteps: max(file.Steps, defaultMaxSteps),
	})
	if err != nil {
		return nil, err
	}
	defer p.runtime.Close()
	p.isVersion1 = file.Version == 1
	o, where, err := p.replay(ctx, s)
	if err != nil {
		return nil, err
	}
	var notes []string
	switch {
	case where == "":
	case p.isVersion1 && o.failure != nil:
		notes = []string{"The schedule is from an older subpy. Its switches lead to this failure, although " + where + "."}
	default:
		if p.isVersion1 {
			if report, err := p.searchAgain(ctx, c.Baseline); report != nil || err != nil {
				return report, err
			}
		}
		return nil, fmt.Errorf("%w: %s. This run %s. The program or subpy has changed, so search again", ErrDiverged, where, o.ending())
	}
	report := &Report{Seed: file.Seed, Schedules: 1, Steps: int64(o.Steps), Stubbed: file.Stubs, Notes: notes, Elapsed: time.Since(began)}
	if o.failure != nil {
		f := p.finding(o, o.cause(o.graph))
		f.Count, f.Instances = 1, []Instance{o.instance(1)}
		report.Findings, report.Accepted = c.Baseline.sift([]Finding{f})
	}
	return report, nil
}

// searchAgain returns nil if a short search finds nothing.
func (p *program) searchAgain(ctx context.Context, baseline *Baseline) (*Report, error) {
	const schedules = 100
	c := p.config
	c.Schedules, c.NoPreload, c.Baseline = schedules, c.Script == "", baseline
	report, err := Explore(ctx, c)
	if err != nil || len(report.Findings)+len(report.Accepted) == 0 {
		return nil, err
	}
	report.Notes = append(report.Notes, "The schedule is from an older subpy, and its switches no longer lead to a failure. This comes from a new search of the same program.")
	return report, nil
}

// replay also says where the run left the schedule, if it did.
func (p *program) replay(ctx context.Context, s *Schedule) (_ *outcome, where string, _ error) {
	var switches []schedule.Switch
	for _, saved := range s.file.Switches {
		switches = append(switches, schedule.Switch(saved))
	}
	t := trial{entries: s.file.Modules, isSerial: s.file.Serial, isRecorded: true, isTraced: true}
	if !p.isVersion1 {
		var err error
		if t.stage, err = p.exactStage(ctx, s.file.Preload); errors.Is(err, errNoStage) {
			return nil, "", fmt.Errorf("%w: %w", ErrDiverged, err)
		} else if err != nil {
			return nil, "", err
		}
		p.setRoots(t.stage.path)
	}
	o, err := p.try(ctx, t.following(switches))
	switch {
	case err != nil:
		return nil, "", err
	case o.missing != "":
		return nil, "", fmt.Errorf("module %q %w", o.missing, ErrNotFound)
	}
	return o, s.divergence(o, switches), nil
}

// divergence says where a run left the schedule, or returns "".
func (s *Schedule) divergence(o *outcome, switches []schedule.Switch) string {
	for i, want := range switches {
		if i >= len(o.Switches) || o.Switches[i] != want {
			return fmt.Sprintf("switch %d of %d needs %s to reach %q as its step %d, with %s ready to run",
				i+1, len(switches), s.threadName(want.From), want.Before, want.Point, s.threadName(want.To))
		}
	}
	switch {
	case o.Steps != s.file.Steps:
		return fmt.Sprintf("the schedule has %d steps, and the program took %d", s.file.Steps, o.Steps)
	case digest(o) != s.file.Digest:
		return "the program took as many steps as the schedule has, but other ones"
	}
	return ""
}

func (s *Schedule) threadName(id uint64) string {
	switch {
	case id == 1:
		return "the main thread"
	case id-2 < uint64(len(s.file.Modules)) && !s.file.Serial:
		return "the thread that imports " + s.file.Modules[id-2]
	}
	return fmt.Sprintf("thread %d", id)
}

func (o *outcome) ending() string {
	switch {
	case o.failure != nil:
		return fmt.Sprintf("failed (%s)", o.failure.message)
	case o.abandoned != "":
		return "did not end"
	}
	return "did not fail"
}

func withPthEntries(site []string) (path []string) {
	for _, dir := range site {
		path = append(path, dir)
		for _, file := range pth.Files(dir) {
			entries, _ := pth.Read(file)
			path = append(path, entries...)
		}
	}
	return path
}
