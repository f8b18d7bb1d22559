package stress

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/subpy/subpy/internal/tools/schedule"
)

const (
	scheduleFormat  = "subpy stress schedule"
	scheduleVersion = 1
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
	for _, s := range o.Switches {
		file.Switches = append(file.Switches, savedSwitch(s))
	}
	return &Schedule{file}
}

// ParseSchedule reads a schedule file. Its errors wrap [ErrUsage].
func ParseSchedule(data []byte) (*Schedule, error) {
	var file scheduleFile
	// A field of the wrong type does not stop the decoder, so a later version is recognised as such.
	switch err := json.Unmarshal(data, &file); {
	case file.Format == scheduleFormat && file.Version != scheduleVersion:
		return nil, usage("the schedule has version %d, and this subpy reads version %d", file.Version, scheduleVersion)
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
// script. Of c it uses Stdlib and Env, and Path and Script if they are set, for a program that has moved.
// If the program no longer takes the recorded steps, the error wraps [ErrDiverged] and says where.
func Replay(ctx context.Context, c Config, s *Schedule) (*Report, error) {
	if s == nil {
		return nil, usage("no schedule")
	}
	began, file := time.Now(), s.file
	if len(c.Path) == 0 {
		c.Path = file.Path
	}
	p, err := newProgram(Config{
		Stdlib: c.Stdlib, Env: c.Env, Path: c.Path, Script: cmp.Or(c.Script, file.Script),
		Modules: file.Modules, Seed: file.Seed, MaxSteps: max(file.Steps, defaultMaxSteps),
	})
	if err != nil {
		return nil, err
	}
	defer p.runtime.Close()
	o, err := p.replay(ctx, s)
	if err != nil {
		return nil, err
	}
	report := &Report{Seed: file.Seed, Schedules: 1, Steps: int64(o.Steps), Elapsed: time.Since(began)}
	if o.failure != nil {
		report.Findings = []Finding{p.finding(o)}
		report.Findings[0].Count = 1
	}
	return report, nil
}

func (p *program) replay(ctx context.Context, s *Schedule) (*outcome, error) {
	var switches []schedule.Switch
	for _, saved := range s.file.Switches {
		switches = append(switches, schedule.Switch(saved))
	}
	o, err := p.try(ctx, trial{entries: s.file.Modules, isSerial: s.file.Serial, isTraced: true}.following(switches))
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
