//go:build conform

package conform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRpdsAgreesWithTheRealCore(t *testing.T) {
	program, err := filepath.Abs("testdata/differential/rpds_operations.py")
	must(t, err)
	for _, seed := range []string{"1", "2", "3"} {
		outcomes := func(interpreter string) []string {
			return strings.Split(newWorkspace(t, stack(t)).run(os.Getenv(interpreter), program, seed, "8000"), "\n")
		}
		got, want := outcomes("SUBPY"), outcomes("CPYTHON")
		if len(got) != len(want) {
			t.Fatalf("seed %s: got %d outcomes, want %d", seed, len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("seed %s: got\n%s\nwant\n%s", seed, got[i], want[i])
			}
		}
	}
}

func TestRpdsScriptPassesOnCPython(t *testing.T) { runOnRealCore(t, "rpds/testdata/persistent.py") }

// runOnRealCore runs a script test from below ext.
func runOnRealCore(t *testing.T, script string) {
	root, err := filepath.Abs("..")
	must(t, err)
	newWorkspace(t, stack(t)).run(os.Getenv("CPYTHON"), filepath.Join(root, "testdata/checks.py"), filepath.Join(root, "ext", script))
}
