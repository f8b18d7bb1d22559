package stress

import (
	"os"
	"testing"
)

// A baseline knows a finding by its ID, so this also fails if the way of making IDs changes.
func TestStoredBaselineStillAcceptsItsFindings(t *testing.T) {
	data, err := os.ReadFile("testdata/baseline_v1.json")
	if err != nil {
		t.Fatal(err)
	}
	baseline, err := ParseBaseline(data)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"lazy_import_under_user_lock", "check_then_register"} {
		c := race(t, name)
		c.Baseline = baseline
		if report := explored(t, c); len(report.Findings) > 0 || len(report.Accepted) == 0 {
			t.Errorf("%s: got\n%s", name, report)
		}
	}
}
