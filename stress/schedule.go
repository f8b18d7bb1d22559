package stress

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/subpy/subpy/internal/tools/pth"
	"github.com/subpy/subpy/internal/tools/schedule"
)

const (
	scheduleFormat  = "subpy stress schedule"
	scheduleVersion = 2
)

// A Schedule is a program's entry points and every switch of one run. Its file format is JSON with a version
// number: write it with [encoding/json.Marshal], and read it with [ParseSchedule].
type Schedule struct{ file scheduleFile }

type scheduleFile struct {
	Format  string `json:"format"`
	Version int    `json:"version"`

	// Path and Script are as the user gave them, so that relative ones work in another checkout.
	Path    []string `json:"path,omitempty"`
	Modules []string `json:"modules,omitempty"`
	Script  string   `json:"script,omitempty"`
	Serial  bool     `json:"serial,omitempty"`
	Seed    uint64   `json:"seed,string"`

	// Version 1 has none of these.
	SitePackages []string `json:"site_packages,omitempty"`
	UnderTest    []string `json:"under_test,omitempty"`
	Stubs        []string `json:"stubs,omitempty"`
	Preload      []string `json:"preload,omitempty"`

	Switches []savedSwitch `json:"switches"`
	// Steps and Digest show whether a replay did the same.
	Steps  int    `json:"steps"`
	Digest string `json:"digest"`
}

// A savedSwitch is a schedule.Switch. Threads count from 1, the main thread, in the order they were made.
type savedSwitch struct {
	From     uint64 `json:"from"`
	Point    int    `json:"point"`
	Before   string `json:"before"`
	To       uint64 `json:"to"`
	Preempts bool   `json:"preempts,omitempty"`
}

func digest(o *outcome) string { return fmt.Sprintf("%016x", o.Digest) }

func (p *program) scheduleOf(o *outcome) *Schedule {
	file := scheduleFile{
		Format: scheduleFormat, Version: scheduleVersion,
		Path: slices.Clone(p.config.Path), Modules: slices.Clone(o.entries), Script: p.config.Script,
		Serial: o.isSerial, Seed: p.config.Seed, Switches: []savedSwitch{}, Steps: o.Steps, Digest: digest(o),
	}
	if p.isVersion1 {
		file.Version = 1
	} else {
		file.SitePackages, file.UnderTest, file.Stubs, file.Preload = slices.Clone(p.config.SitePackages), p.underTest, slices.Clone(p.config.Stubs), o.stage.imported
	}
	for _, s := range o.Switches {
		file.Switches = append(file.Switches, savedSwitch(s))
	}
	return &Schedule{file}
}

// ParseSchedule reads a schedule file. Its errors wrap [ErrUsage].
func ParseSchedule(data []byte) (*Schedule, error) {
	var file scheduleFile
	// A field of the wrong type does not stop the decoder, so a later version is recognised as such.
	switch err := json.Unmarshal(withoutBOM(data), &file); {
	case file.Format == scheduleFormat && (file.Version < 1 || file.Version > scheduleVersion):
		return nil, usage("the schedule has version %d, and this subpy reads up to version %d", file.Version, scheduleVersion)
	case err != nil:
		return nil, usage("not a schedule: %v", err)
	case file.Format != scheduleFormat:
		return nil, usage("not a schedule: its format is not %q", scheduleFormat)
	case (len(file.Modules) == 0) == (file.Script == "") || file.Steps < 0:
		return nil, usage("the schedule is damaged")
	}
	return &Schedule{file}, nil
}

// MarshalJSON returns the schedule's file.
func (s *Schedule) MarshalJSON() ([]byte, error) { return json.Marshal(s.file) }

// UnmarshalJSON is [ParseSchedule] for a schedule inside other JSON.
func (s *Schedule) UnmarshalJSON(data []byte) error {
	parsed, err := ParseSchedule(data)
	if err == nil {
		*s = *parsed
	}
	return err
}

// Replay runs one schedule, and reports the finding that it leads to. The schedule names the modules or the
// script. Of c it uses Stdlib, Env and Baseline, and Path, SitePackages and Script if they are set, for a program that has moved.
// If the program no longer takes the recorded steps, the error wraps [ErrDiverged] and says where.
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
	o, err := p.replay(ctx, s)
	if err != nil {
		return nil, err
	}
	report := &Report{Seed: file.Seed, Schedules: 1, Steps: int64(o.Steps), Stubbed: file.Stubs, Elapsed: time.Since(began)}
	if o.failure != nil {
		f := p.finding(o, o.cause(o.graph))
		f.Count, f.Instances = 1, []Instance{o.instance(1)}
		report.Findings, report.Accepted = c.Baseline.sift([]Finding{f})
	}
	return report, nil
}

func (p *program) replay(ctx context.Context, s *Schedule) (*outcome, error) {
	var switches []schedule.Switch
	for _, saved := range s.file.Switches {
		switches = append(switches, schedule.Switch(saved))
	}
	t := trial{entries: s.file.Modules, isSerial: s.file.Serial, isRecorded: true, isTraced: true}
	if !p.isVersion1 {
		var err error
		if t.stage, err = p.exactStage(ctx, s.file.Preload); errors.Is(err, errNoStage) {
			return nil, fmt.Errorf("%w: %w", ErrDiverged, err)
		} else if err != nil {
			return nil, err
		}
		p.setRoots(t.stage.path)
	}
	o, err := p.try(ctx, t.following(switches))
	switch {
	case err != nil:
		return nil, err
	case o.missing != "":
		return nil, fmt.Errorf("module %q %w", o.missing, ErrNotFound)
	}
	if where := s.divergence(o, switches); where != "" {
		return nil, fmt.Errorf("%w: %s. This run %s. The program or subpy has changed, so search again", ErrDiverged, where, o.ending())
	}
	return o, nil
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
