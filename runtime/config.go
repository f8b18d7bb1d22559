package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/importlib"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/settings"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/interp"
)

// actorConfig translates the rights and limits of an interpreter for the engine.
func actorConfig(c interp.Config) (actor.Config, error) {
	mounts := make([]host.Mount, len(c.Mounts), len(c.Mounts)+1) // the runtime adds the library
	for i, m := range c.Mounts {
		mounts[i] = host.Mount{At: m.At, FS: m.FS, Root: m.Root, Writable: m.Writable, Quota: m.Quota}
		if scratch, ok := m.FS.(*interp.Scratch); ok {
			mounts[i].FS = actor.Faces.Tree(scratch)
		}
	}
	config := actor.Config{
		Host: host.Config{
			Mounts: mounts, RealFS: c.HostFiles, Dir: c.Dir, Env: slices.Clone(c.Env),
			Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr,
			Network:      host.Network{Direct: c.Network.Direct, Dial: c.Network.Dial, Listen: c.Network.Listen, Lookup: c.Network.Lookup},
			Subprocesses: c.Subprocesses,
			MaxFiles:     c.Limits.OpenFiles,
			MaxOutput:    c.Limits.Output,
		},
		Options: newOptions(c.Options, c.Path),
		Imports: importlib.Config{Modules: definitions(c.Modules)},
		Quota:   newQuota(c.Limits),
	}
	if err := cmp.Or(checkConfig(c), config.ReadEnvironment()); err != nil {
		return actor.Config{}, fmt.Errorf("configuring the interpreter: %w", err)
	}
	return config, nil
}

func newOptions(o interp.Options, searchPath []string) settings.Options {
	options := settings.Default()
	options.Path, options.Argv = slices.Clone(searchPath), slices.Clone(o.Args)
	options.NoSite, options.IgnoreEnvironment, options.Optimize = !o.Site, !o.UseEnv, o.Optimize
	options.WarnOptions, options.XOptions = slices.Clone(o.Warnings), slices.Clone(o.X)
	if options.Executable, options.ScriptDir = o.Executable, o.ScriptDir; o.Executable != "" {
		options.OrigArgv = []string{o.Executable}
	}
	return options
}

func newQuota(l interp.Limits) *limits.Quota {
	q := limits.NewQuota(cmp.Or(l.Memory, limits.DefaultMemory))
	q.Threads.Max = cmp.Or(int64(l.Threads), q.Threads.Max)
	q.Children.Max = cmp.Or(int64(l.Children), q.Children.Max)
	q.Recursion = cmp.Or(l.Recursion, q.Recursion)
	q.Budget.CPU = &ceval.Meter{Limit: l.CPU, Cause: &interp.LimitError{Limit: "CPU"}}
	q.Budget.MaxGoCalls = l.GoCalls
	return q
}

// checkConfig leaves the shape of each mount to package host.
func checkConfig(c interp.Config) error {
	for _, name := range [...]string{c.Dir, c.Options.ScriptDir, c.Options.Executable} {
		if name != "" && !path.IsAbs(name) {
			return fmt.Errorf("the path %q is not absolute", name)
		}
	}
	if n := c.Network; n.Direct && (n.Dial != nil || n.Listen != nil) {
		return errors.New("a network that is Direct would go round its Dial and Listen")
	}
	if level := c.Options.Optimize; level < 0 || level > 2 {
		return fmt.Errorf("the option Optimize is %d, and must be 0, 1 or 2", level)
	}
	for i, entry := range c.Env {
		if strings.IndexByte(entry, '=') < 1 || strings.ContainsRune(entry, 0) {
			return fmt.Errorf("entry %d of Env is not of the form name=value", i) // its text may be a secret
		}
	}
	for _, m := range c.Mounts {
		if strings.HasPrefix(path.Clean(m.At)+"/", actor.LibraryDir+"/") {
			return fmt.Errorf("mount at %q: the path belongs to the standard library", m.At)
		}
	}
	return checkLimits(c.Limits)
}

func checkLimits(l interp.Limits) error {
	const standardStreams = 3
	for _, limit := range [...]struct {
		name         string
		value, least int64
	}{
		{"Threads", int64(l.Threads), 1},
		{"Children", int64(l.Children), 1},
		{"OpenFiles", int64(l.OpenFiles), standardStreams},
		{"Recursion", int64(l.Recursion), 1},
		{"Output", l.Output, 1},
		{"CPU", int64(l.CPU), 1},
		{"GoCalls", l.GoCalls, 1},
	} {
		if limit.value != 0 && limit.value < limit.least {
			return fmt.Errorf("the limit %s is %d, and must be zero or at least %d", limit.name, limit.value, limit.least)
		}
	}
	return nil
}

func definitions(modules []*interp.Module) (defs []*object.ModuleDef) {
	for _, m := range modules {
		defs = append(defs, actor.Faces.Definition(m))
	}
	return defs
}
