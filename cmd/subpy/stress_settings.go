package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/subpy/subpy/stress"
)

const projectFile = "pyproject.toml"

// projectSettings are the options that the project's file may give. Those that are true take a list.
var projectSettings = map[string]bool{
	"modules": true, "path": true, "exclude": true, "under-test": true, "stub": true,
	"no-preload": false, "schedules": false, "time": false, "jobs": false, "seed": false, "strategy": false, "preemptions": false,
	"max-steps": false, "baseline": false, "out": false, "html": false, "sarif": false, "repro": false,
}

// readSettings gives each option that the command line lacks its value from the project's file, and returns the arguments.
func (c *stressCommand) readSettings(args []string) ([]string, error) {
	var project struct {
		Tool struct {
			Subpy struct{ Stress map[string]any }
		}
	}
	if _, err := toml.DecodeFile(projectFile, &project); errors.Is(err, fs.ErrNotExist) {
		return args, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", projectFile, err)
	}
	isGiven := map[string]bool{"modules": len(args) > 0}
	c.flags.Visit(func(f *flag.Flag) { isGiven[f.Name] = true })
	table := project.Tool.Subpy.Stress
	for _, key := range slices.Sorted(maps.Keys(table)) {
		takesList, isKnown := projectSettings[key]
		values, isList := table[key].([]any)
		switch {
		case !isKnown:
			return nil, fmt.Errorf("%s: [tool.subpy.stress] has no setting %q", projectFile, key)
		case isList && !takesList:
			return nil, fmt.Errorf("%s: %s takes one value", projectFile, key)
		case isGiven[key], c.replay != "" && key != "path":
			continue
		case !isList:
			values = []any{table[key]}
		}
		for _, value := range values {
			if key == "modules" {
				args = append(args, fmt.Sprint(value))
			} else if err := c.flags.Set(key, fmt.Sprint(value)); err != nil {
				return nil, fmt.Errorf("%s: %s = %v: %w", projectFile, key, value, err)
			}
		}
	}
	return args, nil
}

func (c *stressCommand) readBaseline() error {
	if c.baseline == "" {
		return nil
	}
	data, err := os.ReadFile(c.baseline)
	switch {
	case errors.Is(err, fs.ErrNotExist) && c.writesBaseline:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w; make it with --write-baseline", err)
	case err != nil:
		return err
	}
	if c.Baseline, err = stress.ParseBaseline(data); err != nil {
		return fmt.Errorf("%s: %w", c.baseline, err)
	}
	return nil
}

// writeBaseline accepts the report's findings. It keeps the earlier ones, which this search may only have missed.
func (c *stressCommand) writeBaseline(report *stress.Report) error {
	err := writeWith(c.baseline, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(c.Baseline.With(report.Findings...))
	})
	if err == nil {
		report.Findings, report.Accepted = nil, slices.Concat(report.Findings, report.Accepted)
	}
	return err
}
