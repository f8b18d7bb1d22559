package main

import (
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/algo/pki/pkitest"
)

func TestTLSProgramsPrintWhatCPythonDoes(t *testing.T) { eachScript(t, plainly.compareOutput, "tls") }

// The verdicts in the table are checked on CPython by package conform.
func TestChainsAreJudgedAsOnCPython(t *testing.T) {
	t.Parallel()
	cases := pkitest.Table()
	got := subpy("try.py").with("try.py", pkitest.Program).with("cases.json", pkitest.JSON(cases)).run(t)
	lines := strings.Split(strings.TrimSpace(got.stdout), "\n")
	if got.status != 0 || len(lines) != len(cases) {
		t.Fatalf("status %d after %d of %d cases\n%s", got.status, len(lines), len(cases), got.stderr)
	}
	for i, c := range cases {
		if !strings.HasPrefix(lines[i], c.Want+" ") {
			t.Errorf("%s: got %.100s, want %s", c.Name, lines[i], c.Want)
		}
	}
}
