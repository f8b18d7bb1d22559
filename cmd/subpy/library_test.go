package main

import (
	"os"
	"testing"
)

func withCache(c call, home, temporary string) call {
	c.env = []string{"HOME=" + home, "XDG_CACHE_HOME=" + home, "TMPDIR=" + temporary}
	return c
}

func TestCommandRunsWithNoWritableFolder(t *testing.T) {
	t.Parallel()
	c := subpy("-S", "-c", "import keyword; print(keyword.__file__)")
	withCache(c, os.DevNull, os.DevNull).check(t, outcome{stdout: "/subpy/lib/python3.14/keyword.py\n"})
	withCache(subpy("explain", "os"), os.DevNull, os.DevNull).check(t, outcome{status: 1, stderr: "Set XDG_CACHE_HOME"})
}

func TestCommandMendsItsLibraryAsItRuns(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	withCache(subpy("-c", `
import os, sys, xml
library = os.path.dirname(os.__file__)
assert library.startswith(os.path.realpath(os.environ["TMPDIR"]))
for folder, _, names in os.walk(library, topdown=False):
    for name in names:
        os.remove(os.path.join(folder, name))
    os.rmdir(folder)
import keyword, xml.parsers, importlib.machinery
print(keyword.iskeyword("if"), os.path.exists(xml.parsers.__file__))
os.remove(os.__file__)
os.truncate(keyword.__file__, 0)
`), os.DevNull, folder).check(t, outcome{stdout: "True True\n"})
	withCache(subpy("-c", "import keyword, os; print(keyword.iskeyword('if'))"), os.DevNull, folder).check(t, outcome{stdout: "True\n"})
}
