package runtime

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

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
	if err := checkConfig(c); err != nil {
		return actor.Config{}, fmt.Errorf("configuring the interpreter: %w", err)
	}
	mounts := make([]host.Mount, len(c.Mounts), len(c.Mounts)+1) // the runtime adds the library
	for i, m := range c.Mounts {
		mounts[i] = host.Mount{At: m.At, FS: m.FS, Root: m.Root, Writable: m.Writable}
	}
	options := settings.Embedded()
	options.Path = slices.Clone(c.Path)
	return actor.Config{
		Host: host.Config{
			Mounts: mounts, Dir: c.Dir, Env: slices.Clone(c.Env),
			Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr,
			Network:      host.Network{Dial: c.Network.Dial, Listen: c.Network.Listen, Lookup: c.Network.Lookup},
			Subprocesses: c.Subprocesses,
			MaxFiles:     c.Limits.OpenFiles,
			MaxOutput:    c.Limits.Output,
		},
		Options: options,
		Imports: importlib.Config{Modules: definitions(c.Modules)},
		Quota:   newQuota(c.Limits),
	}, nil
}

func newQuota(l interp.Limits) *limits.Quota {
	q := limits.NewQuota(l.Memory)
	q.Threads.Max = cmp.Or(int64(l.Threads), q.Threads.Max)
	q.Children.Max = cmp.Or(int64(l.Children), q.Children.Max)
	q.Recursion = cmp.Or(l.Recursion, q.Recursion)
	return q
}

// checkConfig leaves the shape of each mount to package host.
func checkConfig(c interp.Config) error {
	if c.Dir != "" && !path.IsAbs(c.Dir) {
		return fmt.Errorf("the directory %q is not absolute", c.Dir)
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
		{"Memory", l.Memory, 1},
		{"Threads", int64(l.Threads), 1},
		{"Children", int64(l.Children), 1},
		{"OpenFiles", int64(l.OpenFiles), standardStreams},
		{"Recursion", int64(l.Recursion), 1},
		{"Output", l.Output, 1},
	} {
		if limit.value != 0 && limit.value < limit.least {
			return fmt.Errorf("the limit %s is %d, and must be zero or at least %d", limit.name, limit.value, limit.least)
		}
	}
	return nil
}

func definitions(modules []*interp.Module) (defs []*object.ModuleDef) {
	for _, m := range modules {
		defs = append(defs, actor.DefinitionOf((*actor.Module)(m)))
	}
	return defs
}
