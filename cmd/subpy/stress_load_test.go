package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/subpy/subpy/stress"
)

func TestLoadPrintsJSON(t *testing.T) {
	got := subpy("stress", "--load", "200ms", "--interpreters", "2", "--json").run(t)
	var report stress.LoadReport
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil || got.status != 0 || report.Imports == 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestLoadFailsOnAViolation(t *testing.T) {
	got := subpy("stress", "--load", "--duration", "200ms", "--interpreters", "1", "--threads", "1", "app").
		with("app.py", "import _imp; _imp.acquire_lock()").run(t)
	if got.status != exitFailure || !strings.Contains(got.stdout, "locks-free") {
		t.Errorf("got %+v", got)
	}
}

func TestLoadRefusesBadUsage(t *testing.T) {
	subpy("stress", "--load", "absent").check(t, outcome{status: exitUsage, stderr: "No module named 'absent'"})
	subpy("stress", "--load", "0s").check(t, outcome{status: exitUsage, stderr: "must be positive"})
	subpy("stress", "--load", "--seed", "1").check(t, outcome{status: exitUsage, stderr: "does not go with --load"})
	subpy("stress", "--threads", "2", "json").check(t, outcome{status: exitUsage, stderr: "add --load"})
}
