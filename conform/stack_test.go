//go:build conform

package conform

import "testing"

// stack returns the folder that holds what testdata/stack/packages.txt lists, with its compiled files.
func stack(t *testing.T) string { return installed(t, "STACK", "testdata/stack") }

func TestPackagesWithCompiledCoresPrintWhatTheyDoOnCPython(t *testing.T) {
	runPrograms(t, "testdata/stack/*.py", stack(t), "")
}
