//go:build conform

package conform

import (
	"testing"
)

func TestGeneratedTextIsParsedAsByTheRealCores(t *testing.T) {
	const seed = "1"
	count := "30000"
	if testing.Short() {
		count = "2000"
	}
	for _, name := range []string{"documents", "leaves", "urls", "patterns"} {
		t.Run(name, func(t *testing.T) {
			printsAsCPython(t, "testdata/text/"+name+".py", count, seed)
		})
	}
}
