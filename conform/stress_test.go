//go:build conform

package conform

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Each race is found by subpy stress, and then forced on CPython: the import of first stops before a line
// of a file, until the import of second has ended or waits. A race with no tree is in the standard library.
func TestStressFindingsHappenOnCPython(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for CPython to lose a race by chance")
	}
	for _, race := range []struct{ kind, tree, first, file, line, second, raised string }{
		{"deadlock", "package_and_submodule", "atlas", "atlas/__init__.py", "from atlas.regions import lookup", "atlas.regions",
			"_DeadlockError: deadlock detected by _ModuleLock('atlas"},
		{"deadlock", "", "xml.sax", "xml/sax/__init__.py", "from .xmlreader import InputSource", "xml.sax.handler",
			"_DeadlockError: deadlock detected by _ModuleLock('xml.sax"},
		{"partial", "sys_modules_shortcut", "provider", "provider.py", "import transport", "patcher",
			"AttributeError: partially initialized module 'provider'"},
		{"error", "iterating_sys_modules", "scanner", "scanner.py", "if is_plugin(name):", "feature",
			"RuntimeError: dictionary changed size during iteration"},
	} {
		t.Run(race.kind+"/"+race.first, func(t *testing.T) {
			tree := filepath.Join("..", "stress", "testdata", "races", race.tree)
			search := exec.CommandContext(t.Context(), os.Getenv("SUBPY"), "stress", "--json", "--out", t.TempDir(), "--path", tree, race.first, race.second)
			out, status := search.Output()
			var report struct {
				Findings []struct {
					Kind    string
					Threads []struct{ Raised string }
				}
			}
			if err := json.Unmarshal(out, &report); err != nil || len(report.Findings) == 0 {
				t.Fatalf("subpy stress printed %q: %v, %v", out, status, err)
			}
			if f := report.Findings[0]; f.Kind != race.kind || !strings.Contains(f.Threads[0].Raised, race.raised) {
				t.Errorf("subpy stress found %+v, want %q", f, race.raised)
			}
			forced, _ := runIn(t, ".", "CPYTHON", "-S", "testdata/force_order.py", tree, race.first, race.file, race.line, race.second)
			if !strings.HasPrefix(string(forced), race.raised) {
				t.Errorf("CPython raised %q, want %q", forced, race.raised)
			}
		})
	}
}
