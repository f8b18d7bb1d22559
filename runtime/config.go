package runtime

import (
	"slices"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/importlib"
	"github.com/subpy/subpy/internal/object"
	"github.com/subpy/subpy/interp"
)

// actorConfig translates the rights and limits of an interpreter for the engine.
func actorConfig(c interp.Config) actor.Config {
	mounts := make([]host.Mount, len(c.Mounts), len(c.Mounts)+1) // the runtime adds the library
	for i, m := range c.Mounts {
		mounts[i] = host.Mount{At: m.At, FS: m.FS}
	}
	return actor.Config{
		Host: host.Config{Mounts: mounts, Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr},
		Options: object.Options{
			Path:              slices.Clone(c.Path),
			IntMaxStrDigits:   object.DefaultIntMaxStrDigits,
			NoSite:            true,
			IgnoreEnvironment: true,
		},
		Imports: importlib.Config{Modules: definitions(c.Modules)},
		Quota:   object.NewQuota(c.Limits.Memory),
	}
}

func definitions(modules []*interp.Module) (defs []*object.ModuleDef) {
	for _, m := range modules {
		defs = append(defs, actor.DefinitionOf((*actor.Module)(m)))
	}
	return defs
}
