package loader

import (
	"errors"
	"io/fs"
)

// CheckLibrary returns an error unless the root of lib is the standard library
// of Python 3.14. A library does not state its version, so this goes by the
// modules that each version added.
func CheckLibrary(lib fs.FS) error {
	has := func(names ...string) bool {
		for _, name := range names {
			if _, err := fs.Stat(lib, name); err == nil {
				return true
			}
		}
		return false
	}
	switch {
	case !has("os.py", "os.pyc"):
		return errors.New("not a Python standard library: it has no module os")
	case !has("annotationlib.py", "annotationlib.pyc"):
		return errors.New("the standard library is older than Python 3.14, which is required: it has no module annotationlib")
	case has("profiling"):
		return errors.New("the standard library is newer than Python 3.14, which is required: it has the package profiling")
	}
	return nil
}
