package actor

import (
	"encoding/json"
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

// wasmAsData returns where an archive is mounted if its .wasm files are data, and otherwise "".
func wasmAsData(a *loader.Archive) string {
	if a == nil {
		return ""
	}
	var m archive.Manifest
	data, _ := fs.ReadFile(a, archive.ManifestName) // OpenArchive has read it
	_ = json.Unmarshal(data, &m)                    // a field of another type is left empty
	if len(m.Wasm) > 0 {
		return ""
	}
	return archive.AppMount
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
