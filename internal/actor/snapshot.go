package actor

import (
	"context"
	"path"
	"slices"
)

// CompleteSnapshot adds, to the snapshot of an interpreter that has one, the modules that it may yet import.
// It reports whether they have all fitted. It does not wait for the interpreter.
func (a *Actor) CompleteSnapshot(ctx context.Context) (hasFitted bool) {
	in := a.main.Interp
	var folders []string
	for _, entry := range slices.Concat([]string{in.Options.ScriptDir}, in.Options.Path) {
		if path.IsAbs(entry) {
			folders = append(folders, entry)
		} else if dir, err := in.Host.Files.Getwd(); err == nil && entry != "" {
			folders = append(folders, path.Join(dir, entry))
		}
	}
	return a.imports.Snapshot.Over(in.Host.Files.FS(), in.Options.StdlibDir).Complete(ctx, folders)
}
