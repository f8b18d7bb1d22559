//go:build conform

package conform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGeneratedSchemasValidateAsWithTheRealCore(t *testing.T) {
	count := "9000"
	if testing.Short() {
		count = "600"
	}
	printsAsCPython(t, "testdata/pydantic/validation.py", "0", count)
}

func TestPydanticsFeaturesValidateAsWithTheRealCore(t *testing.T) {
	printsAsCPython(t, "testdata/pydantic/features.py")
}

func TestFastAPIServesFromACopyOfATemplate(t *testing.T) {
	for _, mode := range []string{"lazy", "eager"} {
		t.Run(mode, func(t *testing.T) { runPrograms(t, "testdata/stack/fastapi_notes.py", stack(t), mode) })
	}
}

// printsAsCPython runs a script with the packages of the stack, and shows the first lines that differ.
func printsAsCPython(t *testing.T, path string, args ...string) {
	const maxShown = 10
	t.Parallel()
	script, err := filepath.Abs(path)
	must(t, err)
	lines := func(interpreter string) []string {
		return strings.Split(newWorkspace(t, stack(t)).run(os.Getenv(interpreter), append([]string{script}, args...)...), "\n")
	}
	got, want := lines("SUBPY"), lines("CPYTHON")
	if len(got) != len(want) || len(want) < 100 {
		t.Errorf("got %d lines, and CPython %d", len(got), len(want))
	}
	for i, shown := 0, 0; i < min(len(got), len(want)) && shown < maxShown; i++ {
		if got[i] != want[i] {
			t.Errorf("got\n%s\nwant\n%s", got[i], want[i])
			shown++
		}
	}
}
