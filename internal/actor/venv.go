package actor

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var venvHome = regexp.MustCompile(`(?im)^\s*home\s*=\s*(.*\S)`)

// baseExecutable returns the program, outside the virtual environment in prefix, that an executable is a link
// to or a copy of. An environment that is made from this one uses that program, and so outlives it.
func baseExecutable(prefix, executable string) string {
	base, err := filepath.EvalSymlinks(executable)
	if err != nil || executable == "" {
		return executable
	}
	config, _ := os.ReadFile(filepath.Join(prefix, "pyvenv.cfg")) // without it, there is no home to look in
	home := venvHome.FindSubmatch(config)
	realPrefix, err := filepath.EvalSymlinks(prefix)
	if home == nil || err != nil || !strings.HasPrefix(base, realPrefix+"/") {
		return base
	}
	// venv copies the program under its own name too. In home, a name such as python may well be CPython's.
	found := base
	for _, name := range copiesOf(base) {
		original := filepath.Join(string(home[1]), name)
		if _, err := os.Stat(original); err == nil && (found == base || !strings.HasPrefix(name, "python")) {
			found = original
		}
	}
	return found
}

// copiesOf names the files in a program's folder that have its size.
func copiesOf(program string) (names []string) {
	want, err := os.Stat(program)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Dir(program))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Size() == want.Size() {
			names = append(names, entry.Name())
		}
	}
	return names
}
