package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/subpy/subpy/stdlib"
)

// A folder is a standard library on disk.
type folder struct {
	fs.FS
	dir string
}

func (f folder) Dir() string { return f.dir }

// A diskLibrary is a standard library that knows its folder.
type diskLibrary interface {
	fs.FS
	Dir() string
}

func (inv *invocation) library() (diskLibrary, error) {
	home, _, _ := strings.Cut(inv.config.Variable("PYTHONHOME"), ":")
	if home == "" {
		return stdlib.Load()
	}
	dir, err := filepath.Abs(filepath.Join(home, "lib", "python3.14"))
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("PYTHONHOME has no standard library of Python 3.14, which is required: %w", err)
	}
	return folder{os.DirFS(dir), dir}, nil
}

func (inv *invocation) readEnvironment() error {
	inv.config.Options.Executable = executable(inv.config.Options.OrigArgv[0])
	return inv.config.ReadEnvironment()
}

// executable returns the path that the command was run by. Links stay, since a virtual environment is one.
func executable(name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		path, _ = os.Executable()
	}
	path, _ = filepath.Abs(path)
	return path
}
