//go:build conform

package conform

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
)

func TestFrozenWebApplicationsAnswerWithNoRights(t *testing.T) {
	for _, framework := range []string{"django", "flask", "starlette"} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			folder, err := filepath.Abs(filepath.Join("testdata/frozen", framework))
			must(t, err)
			w := newWorkspace(t, sitePackages(t))
			w.run(os.Getenv("SUBPY"), "freeze", "-o", "app.zip", "--strict", "--path", folder, "site_app")
			data, err := os.ReadFile(filepath.Join(w.dir, "app.zip"))
			must(t, err)
			archive, err := loader.OpenArchive(data)
			must(t, err)
			rt, err := runtime.New(runtime.Config{Archive: archive})
			must(t, err)
			defer rt.Close()
			in, err := rt.NewInterpreter(t.Context(), interp.Config{})
			must(t, err)
			if got, err := interp.Call[string](t.Context(), in, "site_app:check"); got != "hello" {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestFrozenPackagesPrintWhatTheyDoOnCPython(t *testing.T) {
	for _, name := range []string{"flask", "jinja2", "markup", "pygments", "requests", "rich", "six_dateutil"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program, err := filepath.Abs("testdata/packages/pkg_" + name + ".py")
			must(t, err)
			want, err := os.ReadFile(strings.TrimSuffix(program, ".py") + ".out")
			must(t, err)
			subpy, w := os.Getenv("SUBPY"), newWorkspace(t, sitePackages(t))
			sources := "--sources=" + strconv.FormatBool(name == "rich") // that program prints a line of its own
			w.run(subpy, "freeze", "-o", "app.zip", sources, "--stdlib", "none", "--path", filepath.Dir(program), "pkg_"+name)
			w.run(subpy, "-m", "zipfile", "-e", "app.zip", "frozen")
			w.path = filepath.Join(w.dir, "frozen", "app")
			if got := w.run(subpy, "-m", "pkg_"+name); got != string(want) {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}
