package main

import (
	"regexp"
	"strings"
	"testing"
)

// installing adds a distribution to the folder site, which is on the path. Its files are given as names and texts in turn.
func (c call) installing(name, version, requires string, files ...string) call {
	record := ""
	for i := 0; i < len(files); i += 2 {
		c, record = c.with("site/"+files[i], files[i+1]), record+files[i]+",,\n"
	}
	metadata := "Name: " + name + "\nVersion: " + version + "\n"
	if requires != "" {
		metadata += "Requires-Dist: " + requires + "\n"
	}
	info := "site/" + name + "-" + version + ".dist-info/"
	c.env = []string{"PYTHONPATH=site", "PYTHONNOUSERSITE=1"}
	return c.with(info+"METADATA", metadata).with(info+"RECORD", record)
}

func optionally(statement string) string {
	return "try:\n " + statement + "\nexcept ImportError:\n pass\n"
}

func clinic(args ...string) call {
	return subpy(append([]string{"doctor"}, args...)...).
		installing("plain", "1", "", "plain.py", "print('noise')", "tests/__init__.py", "1/0").
		installing("spare", "1", "", "spare/__init__.py", optionally("from . import _c"), "spare/_c.so", "").
		installing("twin", "1", "", "twin/__init__.py", "import twin.fast", "twin/fast.py", "", "twin/fast.so", "").
		installing("gadget", "1.4.2", "", "gadget/__init__.py", "import gadget._core", "gadget/errors.py", "", "gadget/_core.so", "").
		installing("stuck", "1", "", "stuck/__init__.py", "try:\n from . import _c\nexcept ImportError:\n raise OSError", "stuck/_c.so", "").
		installing("user", "1", "stuck", "user.py", "import stuck").
		installing("lazy", "1", "stuck>=1", "lazy.py", "def f():\n import stuck").
		installing("hollow", "1", "", "hollow/__init__.py", "", "hollow/all.py", "from . import _c", "hollow/_c.so", "").
		installing("late", "1", "", "late/__init__.py", optionally("import late._c")+"def f():\n from . import _c", "late/_c.so", "").
		installing("side", "1", "", "side/__init__.py", "", "side/c.so", "").
		installing("deep", "1", "", "ns/deep/__init__.py", "", "ns/deep/api.py", optionally("from . import fast"),
			"ns/deep/fast.py", "from . import _c", "ns/deep/_c.so", "").
		installing("broken", "1", "", "broken.py", "1/0").
		installing("quits", "1", "", "quits.py", "import os; os._exit(3)")
}

func checkReport(t *testing.T, c call, status int, want string) {
	t.Helper()
	got := c.run(t)
	if report := regexp.MustCompile(`  +`).ReplaceAllString(got.stdout, " | "); got.status != status || report != strings.TrimPrefix(want, "\n") {
		t.Errorf("got status %d and\n%s%s\nwant %d and%s", got.status, report, got.stderr, status, want)
	}
}

const gadgetImport = "\nA Go program needs these for the cores:\n\timport _ \"example.com/gadget\"\n"

func TestDoctorJudgesEachDistribution(t *testing.T) {
	checkReport(t, clinic(), 1, `
broken 1 | fails: import broken: ZeroDivisionError: division by zero
deep 1 | runs by a fallback: without ns/deep/_c.so
gadget 1.4.2 | runs on a built-in core: gadget._core
hollow 1 | blocked by hollow/_c.so, which 1 of its 2 public modules need
late 1 | partly blocked: it imports, but f in late needs late/_c.so
lazy 1 | partly blocked: it imports, but requires stuck, which is blocked
plain 1 | runs
quits 1 | fails: import quits: it ended the process with status 3
side 1 | partly blocked: it imports, but has no fallback for side/c.so
spare 1 | runs by a fallback: without spare/_c.so
stuck 1 | blocked by stuck/_c.so
twin 1 | runs by a fallback: without twin/fast.so
user 1 | blocked by stuck/_c.so
`+gadgetImport)
}

func TestDoctorJudgesAModuleAndWhatItLoads(t *testing.T) {
	checkReport(t, clinic("app").with("app.py", "import gadget\n"+optionally("import hollow.all")), 0, `
gadget 1.4.2 | runs on a built-in core: gadget._core
hollow 1 | blocked by hollow/_c.so, which 1 of its 2 public modules need
import app | runs on a built-in core: gadget._core; without hollow/_c.so
`+gadgetImport)
	checkReport(t, clinic("absent"), 1, "\nimport absent | fails: import absent: ModuleNotFoundError: No module named 'absent'\n")
	subpy("doctor", "a", "b").check(t, outcome{status: 2, stderr: "one module"})
}

func TestDoctorNamesTheReleasesThatACoreStandsInFor(t *testing.T) {
	newer := subpy("doctor").installing("gadget", "1.5", "",
		"gadget/__init__.py", "from gadget._core import novelty", "gadget/errors.py", "", "gadget/_core.so", "")
	checkReport(t, newer, 1, "\ngadget 1.5 | blocked by gadget/_core.so: subpy stands in for releases 1.0 to 1.4\n")
	checkReport(t, newer.with("site/gadget/__init__.py", "import gadget._core"), 0, `
gadget 1.5 | runs on a built-in core: gadget._core; this release may need more, since subpy stands in for releases 1.0 to 1.4
`+gadgetImport)
}
