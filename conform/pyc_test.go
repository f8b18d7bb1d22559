//go:build conform

package conform

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const cachedModule = `
import dataclasses

@dataclasses.dataclass
class Point[T]:
    x: T

def describe(items):
    for item in items:
        try:
            match item:
                case Point(x) if x in {1, 2}:
                    yield f"{x:03}"
                case _:
                    yield str(1 // item)
        except ZeroDivisionError as error:
            yield f"line {error.__traceback__.tb_lineno}"

print(*describe([Point(1), 0]), 2**70, 1.5j, b"\xff", ascii("é\ud800"))
`

const cachedOutput = `001 line 15 1180591620717411303424 1.5j b'\xff' '\xe9\ud800'` + "\n"

func TestEachInterpreterRunsTheOthersPyc(t *testing.T) {
	writers := map[string][]string{
		"import":         {"-c", "import m"},
		"timestamp":      {"-m", "compileall", "--invalidation-mode=timestamp", "m.py"},
		"checked-hash":   {"-m", "compileall", "--invalidation-mode=checked-hash", "m.py"},
		"unchecked-hash": {"-m", "compileall", "--invalidation-mode=unchecked-hash", "m.py"},
	}
	flags := map[string]byte{"checked-hash": 3, "unchecked-hash": 1}
	for _, pair := range [][2]string{{"CPYTHON", "SUBPY"}, {"SUBPY", "CPYTHON"}} {
		for mode, write := range writers {
			t.Run(pair[0]+" writes/"+mode, func(t *testing.T) {
				dir := t.TempDir()
				source, pyc := filepath.Join(dir, "m.py"), filepath.Join(dir, "__pycache__", "m.cpython-314.pyc")
				must(t, os.WriteFile(source, []byte(cachedModule), 0o666))
				runIn(t, dir, pair[0], write...)
				written, err := os.ReadFile(pyc)
				must(t, err)
				if written[4] != flags[mode] {
					t.Fatalf("flags are %d, want %d", written[4], flags[mode])
				}
				// A reader that took the file for stale would replace it, and so change this time.
				longAgo := time.Unix(1e9, 0)
				must(t, os.Chtimes(pyc, longAgo, longAgo))

				for _, check := range []string{"default", "always"} {
					out, log := runIn(t, dir, pair[1], "-v", "--check-hash-based-pycs", check, "-c", "import m")
					if string(out) != cachedOutput {
						t.Errorf("the module printed %q, want %q", out, cachedOutput)
					}
					info, err := os.Stat(pyc)
					must(t, err)
					if !info.ModTime().Equal(longAgo) || !bytes.Contains(log, []byte("/m.cpython-314.pyc matches ")) {
						t.Errorf("%s did not take the file as fresh, with hash check %s", pair[1], check)
					}
				}
			})
		}
	}
}

// runIn runs the interpreter that an environment variable names, in dir.
func runIn(t *testing.T, dir, variable string, args ...string) (stdout, stderr []byte) {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Fatalf("%s must name an interpreter", variable)
	}
	var log bytes.Buffer
	cmd := exec.CommandContext(t.Context(), os.Getenv(variable), append([]string{"-E"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &log
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", variable, args, err, &log)
	}
	return stdout, log.Bytes()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
