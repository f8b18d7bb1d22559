//go:build conform

package conform

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRpdsAgreesWithTheRealCore(t *testing.T) {
	for _, seed := range []string{"1", "2", "3"} {
		compareWithRealCore(t, stack(t), "testdata/differential/rpds_operations.py", seed, "8000")
	}
}

func TestRpdsScriptPassesOnCPython(t *testing.T) { runOnRealCore(t, "rpds/testdata/persistent.py") }

// runOnRealCore runs a script test from below ext.
func runOnRealCore(t *testing.T, script string) {
	root, err := filepath.Abs("..")
	must(t, err)
	newWorkspace(t, stack(t)).run(os.Getenv("CPYTHON"), filepath.Join(root, "testdata/checks.py"), filepath.Join(root, "ext", script))
}
