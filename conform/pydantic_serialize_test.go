//go:build conform

package conform

import (
	"os"
	"testing"
)

// compareSerializers fails the test unless a program of testdata/pydantic prints the same on both interpreters.
// If PYDANTIC212 names a folder that has pydantic 2.12, it tries that release too.
func compareSerializers(t *testing.T, name string, args ...string) {
	t.Helper()
	for _, packages := range []string{stack(t), os.Getenv("PYDANTIC212")} {
		if packages != "" {
			compareWithRealCore(t, packages, "testdata/pydantic/"+name, args...)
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
