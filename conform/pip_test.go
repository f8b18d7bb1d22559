//go:build conform

package conform

import (
	"archive/zip"
	"bytes"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

const greeting = "hello ada, from greet 1.0 on subpy\n"

// writeWheel makes a wheel in a folder, and returns its path. The name of the file gives its
// distribution, version and tags. It holds a module of the distribution's name, whose wheel is the file's name.
func writeWheel(t *testing.T, folder, file string, requires ...string) string {
	parts := strings.SplitN(strings.TrimSuffix(file, ".whl"), "-", 3)
	name, version, tag := parts[0], parts[1], parts[2]
	info := name + "-" + version + ".dist-info/"
	metadata := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\nRequires-Python: >=3.14\n", name, version)
	for _, requirement := range requires {
		metadata += "Requires-Dist: " + requirement + "\n"
	}
	files, record := fstest.MapFS{}, ""
	for path, text := range map[string]string{
		name + "/__init__.py":     fmt.Sprintf("wheel = %q\n%s", file, greeter),
		info + "METADATA":         metadata,
		info + "WHEEL":            fmt.Sprintf("Wheel-Version: 1.0\nRoot-Is-Purelib: %t\nTag: %s\n", strings.HasSuffix(tag, "-any"), tag),
		info + "entry_points.txt": fmt.Sprintf("[console_scripts]\n%s = %[1]s:main\n", name),
	} {
		files[path] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
		record += path + ",,\n"
	}
	files[info+"RECORD"] = &fstest.MapFile{Data: []byte(record + info + "RECORD,,\n"), Mode: 0o644}
	var wheel bytes.Buffer
	archive := zip.NewWriter(&wheel)
	must(t, errors.Join(archive.AddFS(files), archive.Close()))
	path := filepath.Join(folder, file)
	must(t, os.WriteFile(path, wheel.Bytes(), 0o600))
	return path
}

const greeter = `
import sys
from importlib.metadata import version

def main():
    print(f"hello {sys.argv[1]}, from {__name__} {version(__name__)} on {sys.implementation.name}")
`

func greetWheel(t *testing.T) string { return writeWheel(t, t.TempDir(), "greet-1.0-py3-none-any.whl") }

// pip returns the arguments that run pip with no settings, cache or network.
func pip(args ...string) []string {
	return append([]string{"-m", "pip", "--isolated", "--no-cache-dir", "--disable-pip-version-check"}, args...)
}

func TestPipInstallsAWheelIntoAFolder(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, sitePackages(t))
	w.run(os.Getenv("SUBPY"), pip("install", "--no-index", "--target", "vendor", greetWheel(t))...)
	w.path = filepath.Join(w.dir, "vendor")
	if got := w.run(filepath.Join(w.path, "bin", "greet"), "ada"); got != greeting {
		t.Errorf("the script printed %q, want %q", got, greeting)
	}
}

func TestPipInstallsAWheelIntoAVirtualEnvironment(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "")
	w.run(os.Getenv("SUBPY"), "-m", "venv", "env")
	python, script := filepath.Join(w.dir, "env", "bin", "python"), filepath.Join(w.dir, "env", "bin", "greet")
	// An index over HTTPS on loopback takes the paths in pip that a public one does.
	index := httptest.NewTLSServer(http.FileServer(http.Dir(filepath.Dir(greetWheel(t)))))
	defer index.Close()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: index.Certificate().Raw})
	must(t, os.WriteFile(filepath.Join(w.dir, "index.pem"), authority, 0o600))
	w.run(python, pip("install", "--cert", "index.pem", "--no-index", "--find-links", index.URL, "greet")...)
	if got := w.run(script, "ada"); got != greeting {
		t.Errorf("the script printed %q, want %q", got, greeting)
	}
	w.run(python, pip("uninstall", "--yes", "greet")...)
	if _, err := os.Stat(script); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the script outlived its package: %v", err)
	}
}

// platformTags returns those that wheels for this machine have on PyPI, from the oldest C library and from a recent one.
func platformTags() (old, recent string) {
	if runtime.GOOS == "darwin" {
		machine := map[string]string{"amd64": "x86_64", "arm64": "arm64"}[runtime.GOARCH]
		return "macosx_11_0_" + machine, "macosx_12_0_" + machine
	}
	machine := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]
	return "manylinux_2_17_" + machine + ".manylinux2014_" + machine, "manylinux_2_28_" + machine
}

func TestPipChoosesTheWheelsThatWork(t *testing.T) {
	t.Parallel()
	w, wheels := newWorkspace(t, ""), t.TempDir()
	old, recent := platformTags()
	wanted := map[string][]string{
		"fastapi-0.136.3-py3-none-any.whl":                 {"pydantic>=2.9", "websockets", "markupsafe", "jiter", "rpds-py", "greenlet"},
		"pydantic-2.13.5-py3-none-any.whl":                 {"pydantic-core==2.46.5"},
		"pydantic_core-2.46.5-cp314-cp314-" + old + ".whl": nil,
		"jiter-0.13.0-cp314-cp314-" + old + ".whl":         nil,
		"rpds_py-0.30.0-cp314-cp314-" + old + ".whl":       nil,
		"greenlet-3.5.6-cp314-cp314-" + recent + ".whl":    nil,
		"websockets-16.0-py3-none-any.whl":                 nil,
		"markupsafe-3.0.4-cp314-cp314-" + old + ".whl":     nil, // it has no pure wheel, but a fallback
	}
	others := map[string][]string{
		"pydantic-2.99.0-py3-none-any.whl":                  {"pydantic-core==2.99.0"},
		"pydantic_core-2.99.0-cp314-cp314-" + old + ".whl":  nil,
		"pydantic_core-2.46.5-cp313-cp313-" + old + ".whl":  nil,
		"pydantic_core-2.46.5-cp314-cp314t-" + old + ".whl": nil,
		"pydantic_core-2.46.5-cp314-cp314-win_amd64.whl":    nil,
		"websockets-16.0-cp314-cp314-" + old + ".whl":       nil,
		"websockets-16.0-cp39-abi3-" + old + ".whl":         nil,
	}
	for _, files := range []map[string][]string{wanted, others} {
		for file, requires := range files {
			writeWheel(t, wheels, file, requires...)
		}
	}
	// These are no archives, so pip fails if it opens one.
	for _, sources := range []string{"pydantic_core-2.46.5", "pydantic_core-2.99.0", "jiter-0.13.1", "greenlet-3.5.7", "rpds_py-0.31.0", "markupsafe-3.0.4"} {
		must(t, os.WriteFile(filepath.Join(wheels, sources+".tar.gz"), nil, 0o600))
	}

	w.run(os.Getenv("SUBPY"), "-m", "venv", "env")
	python := filepath.Join(w.dir, "env", "bin", "python")
	w.run(filepath.Join(w.dir, "env", "bin", "pip"), pip("install", "--no-index", "--find-links", wheels, "fastapi")[2:]...)
	for file := range wanted {
		name, _, _ := strings.Cut(file, "-")
		if got := w.run(python, "-c", "import "+name+" as m; print(m.wheel, end='')"); got != file {
			t.Errorf("pip chose %s, want %s", got, file)
		}
	}
	w.run(python, pip("check")...)

	refusal, err := exec.CommandContext(t.Context(), python, pip("install", "--no-index", "--find-links", wheels, "pydantic-core>2.46.5")...).CombinedOutput()
	if want := "2.99.0 (subpy stands in for releases 2.41 to 2.46)"; err == nil || !strings.Contains(string(refusal), want) {
		t.Errorf("got %v and %s, want a failure that says %q", err, refusal, want)
	}
}

func TestEnvironmentThatCPythonMadeWorksAsItIs(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, sitePackages(t))
	w.run(os.Getenv("CPYTHON"), "-m", "venv", "--without-pip", "env")
	w.run("env/bin/python", pip("install", "--no-index", greetWheel(t))...)
	w.path = ""
	if got := w.run("env", "VIRTUAL_ENV="+filepath.Join(w.dir, "env"), os.Getenv("SUBPY"), "env/bin/greet", "ada"); got != greeting {
		t.Errorf("the script printed %q, want %q", got, greeting)
	}
}
