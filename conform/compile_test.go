//go:build conform

package conform

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

var (
	corpus      = flag.String("corpus", "", "a folder of .py files to compile instead of the standard library")
	maxReported = flag.Int("reported", 5, "how many differing files to describe")
)

// cpython returns a command that runs the reference interpreter.
func cpython(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	path := os.Getenv("CPYTHON")
	if path == "" {
		t.Fatal("CPYTHON must name the python3.14 to compare with")
	}
	cmd := exec.CommandContext(t.Context(), path, append([]string{"-I", "-B"}, args...)...)
	cmd.Stderr = os.Stderr
	return cmd
}

func corpusFiles(t *testing.T) (paths []string) {
	root := *corpus
	if root == "" {
		out, err := cpython(t, "-c", "import sysconfig; print(end=sysconfig.get_path('stdlib'))").Output()
		if err != nil {
			t.Fatal(err)
		}
		root = string(out)
	}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "site-packages" && path != root:
			return fs.SkipDir
		case !entry.IsDir() && strings.HasSuffix(path, ".py"):
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d files in %s: %v", len(paths), root, err)
	}
	return paths
}

func TestCodeEqualsCPythons(t *testing.T) {
	paths := corpusFiles(t)
	for level := range 3 {
		t.Run(fmt.Sprint("optimize", level), func(t *testing.T) {
			compareCompilers(t, paths, compile.Options{Optimize: level})
		})
	}
}

func TestOddCodeEqualsCPythons(t *testing.T) {
	paths := snippetFiles(t)
	for name, opts := range map[string]compile.Options{
		"exec":   {},
		"eval":   {Options: syntax.Options{Mode: syntax.ModeEval}},
		"single": {Options: syntax.Options{Mode: syntax.ModeSingle}},
		"await":  {TopLevelAwait: true},
		"future": {Future: bc.FlagFutureAnnotations, Optimize: 2},
	} {
		t.Run(name, func(t *testing.T) { compareCompilers(t, paths, opts) })
	}
}

// snippetFiles puts each of the compiler's own test programs in a file.
func snippetFiles(t *testing.T) (paths []string) {
	if *corpus != "" {
		return corpusFiles(t)
	}
	text, err := os.ReadFile("../internal/compiler/compile/testdata/programs.txt")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for i, program := range strings.Split(string(text), "\n\n") {
		path := filepath.Join(dir, fmt.Sprintf("program%d.py", i))
		if err := os.WriteFile(path, []byte(program+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	return paths
}

// An outcome is everything that compiling a file gives.
type outcome struct {
	code     *bc.Code
	err      string
	warnings []string
	unparsed bool
}

func compareCompilers(t *testing.T, paths []string, opts compile.Options) {
	const allowTopLevelAwait = 0x2000
	flags := int(opts.Future)
	if opts.TopLevelAwait {
		flags |= allowTopLevelAwait
	}
	mode := [...]string{syntax.ModeExec: "exec", syntax.ModeEval: "eval", syntax.ModeSingle: "single"}[opts.Mode]
	oracle := cpython(t, "testdata/compile_oracle.py", mode, strconv.Itoa(opts.Optimize), strconv.Itoa(flags))
	oracle.Stdin = strings.NewReader(strings.Join(paths, "\n"))
	pipe, err := oracle.StdoutPipe()
	if err = errors.Join(err, oracle.Start()); err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewReader(pipe)
	var total tally
	differing := 0
	for _, path := range paths {
		if difference := total.compare(compileFile(t, path, opts), readOutcome(t, answers)); difference != "" {
			if differing++; differing <= *maxReported {
				t.Errorf("%s: %s", path, difference)
			}
			t.Fail()
		}
	}
	if err := oracle.Wait(); err != nil {
		t.Fatal(err)
	}
	fmt.Printf("%s: %d of %d files and %d of %d code objects equal\n",
		t.Name(), len(paths)-differing, len(paths), total.equal, total.codes)
}

func compileFile(t *testing.T, path string, opts compile.Options) (result outcome) {
	src, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	opts.Filename, opts.Decoder = path, referenceDecoder{t}
	opts.Warn = func(w syntax.Warning) error {
		result.warnings = append(result.warnings, fmt.Sprintf("%d: %s", w.Line, w.Msg))
		return nil
	}
	tree, err := syntax.ParseBytes(src, opts.Options)
	if err != nil {
		return outcome{err: err.Error(), unparsed: true}
	}
	result.code, err = compile.Tree(tree, opts)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		result.err = fmt.Sprintf("%d:%d-%d:%d: %s", e.Line, e.Offset, e.EndLine, e.EndOffset, e.Msg)
	} else if err != nil {
		t.Fatal(err)
	}
	return result
}

// referenceDecoder has CPython decode the few files that are not UTF-8.
type referenceDecoder struct{ t *testing.T }

func (d referenceDecoder) DecodeSource(src []byte, encoding string) (string, error) {
	const script = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read().decode(sys.argv[1]).encode())"
	cmd := cpython(d.t, "-c", script, encoding)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(src), nil
	text, err := cmd.Output()
	return string(text), err
}

func readOutcome(t *testing.T, answers *bufio.Reader) (result outcome) {
	obj, err := bc.ReadObject(answers, true)
	if err != nil {
		t.Fatal(err)
	}
	fields := obj.Const.(bc.Tuple)
	result.code, _ = fields[0].(*bc.Code)
	result.err = string(fields[1].(bc.Str))
	for _, warning := range fields[2].(bc.Tuple) {
		result.warnings = append(result.warnings, string(warning.(bc.Str)))
	}
	return result
}

type tally struct{ codes, equal int }

// compare describes the first difference, if there is one.
func (n *tally) compare(got, want outcome) string {
	switch {
	case got.unparsed && want.code == nil:
		return "" // the wording of the parser's errors is tested with the parser
	case got.err != want.err:
		return fmt.Sprintf("error %q, want %q", got.err, want.err)
	case !slices.Equal(got.warnings, want.warnings):
		return fmt.Sprintf("warnings %q, want %q", got.warnings, want.warnings)
	case want.code == nil:
		return ""
	}
	return n.compareCode(got.code, want.code)
}

func (n *tally) compareCode(got, want *bc.Code) (difference string) {
	n.codes++
	if difference = codeDifference(got, want); difference == "" {
		n.equal++
	} else {
		difference = fmt.Sprintf("%s at line %d: %s", want.QualName, want.FirstLine, difference)
	}
	gotInner, wantInner := innerCode(got), innerCode(want)
	for i := range min(len(gotInner), len(wantInner)) {
		if inner := n.compareCode(gotInner[i], wantInner[i]); difference == "" {
			difference = inner
		}
	}
	return difference
}

func innerCode(code *bc.Code) (inner []*bc.Code) {
	for _, c := range code.Consts {
		if c, ok := c.(*bc.Code); ok {
			inner = append(inner, c)
		}
	}
	return inner
}

// codeDifference compares everything but the contents of inner code objects.
func codeDifference(got, want *bc.Code) string {
	if !bytes.Equal(got.Instructions, want.Instructions) || !bytes.Equal(got.LineTable, want.LineTable) ||
		!bytes.Equal(got.ExceptionTable, want.ExceptionTable) {
		return listingDifference(got, want)
	}
	if a, b := describe(got), describe(want); a != b {
		return fmt.Sprintf("\n got %s\nwant %s", a, b)
	}
	for i, c := range want.Consts {
		_, gotCode := got.Consts[i].(*bc.Code)
		if _, wantCode := c.(*bc.Code); (!gotCode || !wantCode) && !bc.Equal(got.Consts[i], c) {
			return fmt.Sprintf("constant %d is %#v, want %#v", i, got.Consts[i], c)
		}
	}
	return ""
}

func describe(code *bc.Code) string {
	header := *code
	header.Instructions, header.LineTable, header.ExceptionTable, header.Consts = nil, nil, nil, nil
	return fmt.Sprintf("%+v with %d constants", header, len(code.Consts))
}

// listingDifference shows both listings around the first line that differs in more than offsets.
func listingDifference(got, want *bc.Code) string {
	listing := func(code *bc.Code) []string {
		text, err := bc.Disassemble(code)
		if err != nil {
			return []string{err.Error()}
		}
		return strings.Split(text, "\n")
	}
	a, b := listing(got), listing(want)
	firstDifference := func(cutset string) (i int) {
		essence := func(line string) string { return line[:strings.IndexAny(line+"\n", cutset)] }
		for i < min(len(a), len(b)) && essence(a[i]) == essence(b[i]) {
			i++
		}
		return i
	}
	at := firstDifference("@[\n")
	if at == len(a) {
		at = firstDifference("\n")
	}
	around := func(lines []string) string { return strings.Join(lines[max(at-2, 0):min(at+4, len(lines))], "\n") }
	return fmt.Sprintf("got\n%s\nwant\n%s", around(a), around(b))
}
