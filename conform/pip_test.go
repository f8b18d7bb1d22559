//go:build conform

package conform

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

const greeting = "hello ada, from greet 1.0 on subpy\n"

// writeWheel makes a wheel of the package greet, which has a console script, and returns its path.
func writeWheel(t *testing.T) string {
	files := fstest.MapFS{}
	record := ""
	for name, text := range map[string]string{
		"greet/__init__.py": `
import sys
from importlib.metadata import version

def main():
    print(f"hello {sys.argv[1]}, from greet {version('greet')} on {sys.implementation.name}")
`,
		"greet-1.0.dist-info/METADATA":         "Metadata-Version: 2.1\nName: greet\nVersion: 1.0\nRequires-Python: >=3.14\n",
		"greet-1.0.dist-info/WHEEL":            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		"greet-1.0.dist-info/entry_points.txt": "[console_scripts]\ngreet = greet:main\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
		record += name + ",,\n"
	}
	files["greet-1.0.dist-info/RECORD"] = &fstest.MapFile{Data: []byte(record + "greet-1.0.dist-info/RECORD,,\n"), Mode: 0o644}
	var wheel bytes.Buffer
	archive := zip.NewWriter(&wheel)
	must(t, errors.Join(archive.AddFS(files), archive.Close()))
	path := filepath.Join(t.TempDir(), "greet-1.0-py3-none-any.whl")
	must(t, os.WriteFile(path, wheel.Bytes(), 0o600))
	return path
}

// pip returns the arguments that run pip with no settings, cache or network.
func pip(args ...string) []string {
	return append([]string{"-m", "pip", "--isolated", "--no-cache-dir", "--disable-pip-version-check"}, args...)
}

func TestPipInstallsAWheelIntoAFolder(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, sitePackages(t))
	w.run(os.Getenv("SUBPY"), pip("install", "--no-index", "--target", "vendor", writeWheel(t))...)
	w.path = filepath.Join(w.dir, "vendor")
	if got := w.run(filepath.Join(w.path, "bin", "greet"), "ada"); got != greeting {
		t.Errorf("the script printed %q, want %q", got, greeting)
	}
}

func TestPipInstallsAWheelIntoAVirtualEnvironment(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, sitePackages(t))
	w.run(os.Getenv("SUBPY"), "-m", "venv", "--without-pip", "env")
	python, script := filepath.Join(w.dir, "env", "bin", "python"), filepath.Join(w.dir, "env", "bin", "greet")
	w.run(python, pip("install", "--no-index", writeWheel(t))...)
	if got := newWorkspace(t, "").run(script, "ada"); got != greeting {
		t.Errorf("the script printed %q, want %q", got, greeting)
	}
	w.run(python, pip("uninstall", "--yes", "greet")...)
	if _, err := os.Stat(script); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the script outlived its package: %v", err)
	}
}
