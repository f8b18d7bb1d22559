//go:build conform

package conform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGeneratedTextIsParsedAsByTheRealCores(t *testing.T) {
	const seed, maxShown = "1", 10
	count := "30000"
	if testing.Short() {
		count = "2000"
	}
	for _, name := range []string{"documents", "leaves", "urls", "patterns"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script, err := filepath.Abs("testdata/text/" + name + ".py")
			must(t, err)
			lines := func(interpreter string) []string {
				return strings.Split(newWorkspace(t, stack(t)).run(os.Getenv(interpreter), "-B", script, count, seed), "\n")
			}
			got, want, shown := lines("SUBPY"), lines("CPYTHON"), 0
			if len(got) != len(want) || len(want) < 100 {
				t.Fatalf("got %d cases, and CPython %d", len(got), len(want))
			}
			for i := 0; i < len(want) && shown < maxShown; i++ {
				if got[i] != want[i] {
					t.Errorf("got\n%s\nwant\n%s", got[i], want[i])
					shown++
				}
			}
		})
	}
}
