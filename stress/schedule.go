package stress

import (
	"encoding/json"
	"fmt"
	"slices"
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
