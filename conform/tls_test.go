//go:build conform

package conform

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/algo/pki/pkitest"
)

var (
	chainSeed  = flag.Uint64("chainseed", 1, "the seed for generated chains of certificates")
	chainCount = flag.Int("chains", 3000, "how many chains of certificates to generate")
)

// tryChains returns what the interpreter that a variable names prints for each case.
func tryChains(t *testing.T, variable string, cases []pkitest.Case) []string {
	w := newWorkspace(t, "")
	must(t, os.WriteFile(filepath.Join(w.dir, "cases.json"), []byte(pkitest.JSON(cases)), 0o600))
	lines := strings.Split(strings.TrimSpace(w.run(os.Getenv(variable), "-c", pkitest.Program)), "\n")
	if len(lines) != len(cases) {
		t.Fatalf("%s printed %d lines for %d cases", variable, len(lines), len(cases))
	}
	return lines
}

func TestTableOfChainsHasCPythonsVerdicts(t *testing.T) {
	t.Parallel()
	cases := pkitest.Table()
	want, got := tryChains(t, "CPYTHON", cases), tryChains(t, "SUBPY", cases)
	for i, c := range cases {
		if !strings.HasPrefix(want[i], c.OpenSSL+" ") {
			t.Errorf("%s: the table says %s, and CPython %.100s", c.Name, c.OpenSSL, want[i])
		} else if c.Want == c.OpenSSL && got[i] != want[i] {
			t.Errorf("%s:\n got %s\nwant %s", c.Name, got[i], want[i])
		}
	}
}

func TestGeneratedChainsAreJudgedAsOnCPython(t *testing.T) {
	t.Parallel()
	r, cases := rand.New(rand.NewPCG(*chainSeed, 0)), make([]pkitest.Case, *chainCount)
	for i := range cases {
		cases[i] = pkitest.Mixture(r)
	}
	want, got := tryChains(t, "CPYTHON", cases), tryChains(t, "SUBPY", cases)
	verdicts := map[string]int{}
	for i, c := range cases {
		verdict, _, _ := strings.Cut(want[i], " ")
		verdicts[verdict]++
		// OpenSSL does not even present some certificates, which subpy presents and then refuses.
		if bothRefuse := verdict == "error" && !strings.HasPrefix(got[i], "0 "); got[i] != want[i] && !bothRefuse {
			t.Errorf("%s:\n got %.300s\nwant %.300s", c.Name, got[i], want[i])
		}
	}
	t.Log("CPython's verdicts:", verdicts)
	if accepted := verdicts["0"]; accepted < len(cases)/5 || accepted > len(cases)*4/5 {
		t.Errorf("CPython accepts %d of %d chains, so they test little", accepted, len(cases))
	}
}
