//go:build conform

package conform

import (
	"flag"
	"os"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the list of known gaps, keeping its reasons")

const (
	namesScript = "testdata/names.py"
	gapsFile    = "testdata/gaps.txt"
	unexplained = "# No reason has been given yet."
	lineWidth   = 130
)

func subpy(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	program := os.Getenv("SUBPY")
	if program == "" {
		t.Fatal("SUBPY must name the subpy to test")
	}
	cmd := exec.CommandContext(t.Context(), program, append([]string{"-I", "-B"}, args...)...)
	cmd.Stderr = os.Stderr
	return cmd
}

// list runs one mode of the script, which gives sorted names.
func list(t *testing.T, python func(*testing.T, ...string) *exec.Cmd, mode string, modules ...string) []string {
	t.Helper()
	cmd := python(t, namesScript, mode)
	cmd.Stdin = strings.NewReader(strings.Join(modules, "\n"))
	out, err := cmd.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("%s: %d bytes, %v", cmd, len(out), err)
	}
	return strings.Fields(string(out))
}

// compare returns what only CPython has. It leaves out the members of what is itself missing.
func compare(t *testing.T, what, mode string, modules []string) (gaps []string) {
	want, got := list(t, cpython, mode, modules...), list(t, subpy, mode, modules...)
	missing := map[string]bool{}
	for _, name := range want {
		if _, found := slices.BinarySearch(got, name); !found {
			if !missing[strings.TrimSuffix(name, path.Ext(name))] {
				gaps = append(gaps, name)
			}
			missing[name] = true
		}
	}
	t.Logf("%s: %d of %d", what, len(want)-len(missing), len(want))
	return gaps
}

// A section is a paragraph of the gaps file: comments that give a reason, then patterns for [path.Match].
type section struct{ reason, patterns []string }

func readGaps(t *testing.T) (sections []section) {
	text, err := os.ReadFile(gapsFile)
	if err != nil {
		t.Fatal(err)
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		var s section
		for line := range strings.Lines(paragraph) {
			if strings.HasPrefix(line, "#") {
				s.reason = append(s.reason, strings.TrimSpace(line))
			} else {
				s.patterns = append(s.patterns, strings.Fields(line)...)
			}
		}
		sections = append(sections, s)
	}
	return sections
}

func (s section) String() string {
	lines := append(slices.Clone(s.reason), "")
	for _, pattern := range s.patterns {
		if last := &lines[len(lines)-1]; len(*last)+len(pattern) < lineWidth {
			*last = strings.TrimSpace(*last + " " + pattern)
		} else {
			lines = append(lines, pattern)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// reconcile returns the sections without their stale patterns, those patterns, and the gaps that none matches.
func reconcile(sections []section, gaps []string) (kept []section, stale, unlisted []string) {
	unlisted = slices.Clone(gaps)
	for _, s := range sections {
		if len(s.reason) == 0 || s.reason[0] == unexplained {
			continue
		}
		s.patterns = slices.DeleteFunc(s.patterns, func(pattern string) bool {
			before := len(unlisted)
			unlisted = slices.DeleteFunc(unlisted, func(gap string) bool {
				matches, _ := path.Match(pattern, gap) // a malformed pattern is stale
				return matches
			})
			if len(unlisted) == before {
				stale = append(stale, pattern)
			}
			return len(unlisted) == before
		})
		if len(s.patterns) > 0 {
			kept = append(kept, s)
		}
	}
	return kept, stale, unlisted
}

func TestMissingNamesAreKnown(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the known gaps are those on Linux")
	}
	gaps := slices.Concat(
		compare(t, "names in native modules and built-in types", "names", list(t, cpython, "modules")),
		compare(t, "native modules that import", "import", list(t, cpython, "modules")),
		compare(t, "library modules that import", "import", list(t, cpython, "library")),
	)
	slices.Sort(gaps)
	kept, stale, unlisted := reconcile(readGaps(t), slices.Compact(gaps))
	if len(unlisted) > 0 {
		t.Errorf("these are missing, and need a reason in %s: %s", gapsFile, unlisted)
		kept = append(kept, section{[]string{unexplained}, unlisted})
	}
	if !*update {
		if len(stale) > 0 {
			t.Errorf("these are no longer missing, so run with -update: %s", stale)
		}
		return
	}
	var paragraphs []string
	for _, s := range kept {
		paragraphs = append(paragraphs, s.String())
	}
	if err := os.WriteFile(gapsFile, []byte(strings.Join(paragraphs, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
}
