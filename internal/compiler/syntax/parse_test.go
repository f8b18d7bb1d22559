package syntax

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestOutcomesMatchCPython runs the cases in testdata, whose results reference.py recorded.
func TestOutcomesMatchCPython(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files: %v", len(files), err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(string(data), "\n")
		for i, line := range lines {
			want, isResult := strings.CutPrefix(line, "\t")
			if !isResult {
				continue
			}
			mode, quoted, _ := strings.Cut(lines[i-1], ` "`)
			var source string
			if err := json.Unmarshal([]byte(`"`+quoted), &source); err != nil {
				t.Fatalf("%s:%d: %v", file, i, err)
			}
			if got := outcome(source, mode); got != want {
				t.Errorf("%s:%d: %s\n got %s\nwant %s", file, i, lines[i-1], got, want)
			}
		}
	}
}

func TestDeepNestingIsAnError(t *testing.T) {
	for _, opener := range []string{"(", "-", "not ", "lambda: ", "x if y else ", "x ** ", "f'{"} {
		if _, err := Parse(strings.Repeat(opener, 100_000)+"x", Options{}); err == nil {
			t.Errorf("%q was parsed at any depth", opener)
		}
	}
}
