//go:build conform

package conform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// stack returns the folder that holds what testdata/stack/packages.txt lists, with its compiled files.
func stack(t *testing.T) string { return installed(t, "STACK", "testdata/stack") }

func TestPackagesWithCompiledCoresPrintWhatTheyDoOnCPython(t *testing.T) {
	runPrograms(t, "testdata/stack/*.py", stack(t), "")
}

// compareWithRealCore runs a script on both interpreters, and shows the first lines that differ, but for panics of the real core.
func compareWithRealCore(t *testing.T, packages, path string, args ...string) {
	const maxShown = 10
	t.Helper()
	script, err := filepath.Abs(path)
	must(t, err)
	lines := func(interpreter string) []string {
		return strings.Split(newWorkspace(t, packages).run(os.Getenv(interpreter), append([]string{script}, args...)...), "\n")
	}
	got, want := lines("SUBPY"), lines("CPYTHON")
	if len(got) != len(want) || len(want) < 100 {
		t.Errorf("%v with %s: got %d lines, and CPython %d", args, packages, len(got), len(want))
	}
	for i, shown := 0, 0; i < min(len(got), len(want)) && shown < maxShown; i++ {
		if got[i] != want[i] && !strings.Contains(want[i], "PanicException") {
			t.Errorf("%v with %s, line %d: got\n%s\nwant\n%s", args, packages, i+1, got[i], want[i])
			shown++
		}
	}
}
