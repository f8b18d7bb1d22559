//go:build conform

package conform

import "testing"

func TestGreenletScriptPassesOnCPython(t *testing.T) {
	runOnRealCore(t, "greenlet/testdata/greenlets.py")
}
