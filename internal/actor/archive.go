package actor

import (
	"io/fs"
	"slices"

	"github.com/subpy/subpy/internal/archive"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/loader"
)

// archiveFolder returns a folder of an archive, or nil if either is missing.
func archiveFolder(a *loader.Archive, name string) fs.FS {
	if a == nil {
		return nil
	}
	if _, err := fs.Stat(a, name); err != nil {
		return nil
	}
	folder, _ := fs.Sub(a, name) // it fails only for a name that Stat refuses
	return folder
}

// addApp lets the interpreter that c describes import the frozen application.
func (rt *Runtime) addApp(c *Config) {
	if rt.app != nil {
		c.Host.Mounts = append(slices.Clip(c.Host.Mounts), host.Mount{At: archive.AppMount, FS: rt.app, TreeID: "app"})
	}
	if rt.app != nil && c.image == nil {
		c.Options.Path = append(slices.Clip(c.Options.Path), archive.AppMount)
	}
}
