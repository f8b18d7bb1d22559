package snapshot

import (
	"io/fs"
	"strings"
	"time"
)

// A View is one interpreter's files as its imports see them.
type View struct {
	FS
	snapshot *Snapshot
	library  string
}

// Over returns a view of files through s. library is the folder of the standard library, which does not change, or empty.
func (s *Snapshot) Over(files FS, library string) View { return View{files, s, library} }

// covers reports whether a path is one that can change, and means the same to every interpreter.
func (v View) covers(name string) bool {
	rest, hasPrefix := strings.CutPrefix(name, v.library)
	isInLibrary := v.library != "" && hasPrefix && (rest == "" || rest[0] == '/')
	return strings.HasPrefix(name, "/") && !isInLibrary && v.TreeID(name) == ""
}

// Module returns the text that stands in for a file, if there is one. It does not touch the file system.
func (v View) Module(name string) (text string, ok bool) {
	if !v.covers(name) || !v.snapshot.standsIn(name) {
		return "", false
	}
	return v.snapshot.module(name)
}

// ReadFile implements FS.
func (v View) ReadFile(name string) ([]byte, error) {
	if text, ok := v.Module(name); ok {
		return []byte(text), nil
	}
	data, err := v.FS.ReadFile(name)
	if _, base := split(name); err == nil && isModule(base) && v.covers(name) {
		v.snapshot.keep(name, data)
	}
	return data, err
}

// Stat implements FS.
func (v View) Stat(name string) (fs.FileInfo, error) {
	s := v.snapshot
	if !v.covers(name) || !s.standsIn(name) {
		return v.FS.Stat(name)
	}
	_, base := split(name)
	if text, ok := s.module(name); ok {
		return keptInfo{name: base, size: len(text)}, nil
	}
	if s.hasFolder(name) {
		return v.statFolder(name, base), nil
	}
	if s.isEnforced.Load() && s.isNewCode(name) {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return v.FS.Stat(name)
}

// statFolder gives a time that changes whenever the listing does, since finders go by that.
func (v View) statFolder(name, base string) fs.FileInfo {
	kept := keptInfo{name: base, mode: fs.ModeDir}
	if info, err := v.FS.Stat(name); err == nil {
		kept.modTime = info.ModTime()
	}
	if v.snapshot.isEnforced.Load() {
		kept.modTime = kept.modTime.Add(time.Nanosecond)
	}
	return kept
}

// ReadDir lists the names that are kept as well as those that are there. A finder checks each that it wants with Stat.
func (v View) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := v.FS.ReadDir(name)
	if !v.covers(name) {
		return entries, err
	}
	s := v.snapshot
	if err == nil {
		s.noteSearch(name)
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	f := s.folders[folderKey(name)]
	if f == nil || !s.standsIn(name) {
		return entries, err
	}
	for base := range f.names {
		kept := keptInfo{name: base, mode: fs.ModeDir}
		if isModule(base) {
			kept.mode = 0
		}
		entries = append(entries, fs.FileInfoToDirEntry(kept))
	}
	return entries, err
}

type keptInfo struct {
	name    string
	size    int
	mode    fs.FileMode
	modTime time.Time
}

func (i keptInfo) Name() string       { return i.name }
func (i keptInfo) Size() int64        { return int64(i.size) }
func (i keptInfo) Mode() fs.FileMode  { return i.mode }
func (i keptInfo) ModTime() time.Time { return i.modTime }
func (i keptInfo) IsDir() bool        { return i.mode.IsDir() }
func (i keptInfo) Sys() any           { return nil }
