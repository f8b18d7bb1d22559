//go:build conform

package conform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// compareSerializers fails the test unless a program of testdata/pydantic prints the same on both interpreters.
// If PYDANTIC212 names a folder that has pydantic 2.12, it tries that release too.
func compareSerializers(t *testing.T, name string, args ...string) {
	t.Helper()
	program, err := filepath.Abs("testdata/pydantic/" + name)
	must(t, err)
	for _, packages := range []string{stack(t), os.Getenv("PYDANTIC212")} {
		if packages == "" {
			continue
		}
		lines := func(interpreter string) []string {
			return strings.Split(newWorkspace(t, packages).run(os.Getenv(interpreter), append([]string{program}, args...)...), "\n")
		}
		got, want := lines("SUBPY"), lines("CPYTHON")
		for i := range min(len(got), len(want)) {
			if got[i] != want[i] {
				t.Fatalf("with %s, line %d: got\n%s\nwant\n%s", packages, i+1, got[i], want[i])
			}
		}
		if len(got) != len(want) {
			t.Fatalf("with %s: got %d lines, want %d", packages, len(got), len(want))
		}
	}
}

func TestRandomSerializersAgreeWithTheRealCore(t *testing.T) {
	count := "20000"
	if testing.Short() {
		count = "1000"
	}
	compareSerializers(t, "serialization.py", "0", count)
}

func TestModelsAreDumpedAsOnTheRealCore(t *testing.T) { compareSerializers(t, "dumping.py") }

func TestSerializationScriptPassesOnCPython(t *testing.T) {
	runOnRealCore(t, "pydantic/testdata/serialization.py")
}
