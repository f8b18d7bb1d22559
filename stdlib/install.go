package stdlib

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// workPrefix starts the name of each folder in which a library is being unpacked.
const workPrefix = "unpacking-"

// load returns the library in the folder cache, installing it if it is missing.
func load(cache string, extract func(dir string) error) (*Library, error) {
	dir := filepath.Join(cache, "python-"+release, libDir)
	if exists(dir) {
		return &Library{dir}, nil
	}
	// Losing the race to install is as good as winning it.
	if err := install(cache, dir, extract); err != nil && !exists(dir) {
		return nil, err
	}
	return &Library{dir}, nil
}

func exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "os.py"))
	return err == nil
}

// install prepares the library beside dir and renames it into place, so that no
// process ever sees a part of it.
func install(cache, dir string, extract func(dir string) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	removeAbandoned(cache)
	work, err := os.MkdirTemp(cache, workPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	home := filepath.Join(work, "python")
	if err := extract(home); err != nil {
		return err
	}
	lib := filepath.Join(home, libDir)
	if err := prune(lib); err != nil {
		return err
	}
	return os.Rename(lib, dir)
}

// prune removes CPython's extension modules and what describes its build.
func prune(lib string) error {
	entries, err := os.ReadDir(lib)
	if err != nil {
		return err
	}
	for _, e := range entries {
		for _, prefix := range [...]string{"lib-dynload", "config-", "_sysconfig", "build-details"} {
			if !strings.HasPrefix(e.Name(), prefix) {
				continue
			}
			if err := os.RemoveAll(filepath.Join(lib, e.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeAbandoned deletes what killed processes left half unpacked. It only saves
// space, so it ignores failures.
func removeAbandoned(cache string) {
	entries, _ := os.ReadDir(cache)
	for _, e := range entries {
		info, err := e.Info()
		if err == nil && strings.HasPrefix(e.Name(), workPrefix) && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(filepath.Join(cache, e.Name()))
		}
	}
}
