package subpy_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/subpy/subpy/"

// layers lists the module's folders from the top down. A package may import only from lines below its
// own. It belongs to the longest entry that is its folder or holds it, and may also import the
// other packages of that entry.
var layers = [][]string{
	{".", "cmd", "examples", "bench", "conform", "internal/pygen"},
	{"stress"},
	{"pyhttp"},
	{"internal/explain", "internal/freeze"},
	{"stdlib"},
	{"runtime"},
	{"interp"},
	{"internal/actor"},
	{"internal/modules"},
	{"internal/crossinterp", "internal/resumable"},
	{"internal/importlib"},
	{"internal/frontend"},
	{"internal/vm"},
	{"internal/object"},
	{"internal/host"},
	{"finder"},
	{"loader"},
	{"internal/archive"},
	{"importlock", "internal/schedule"},
	{"ceval"},
	{"idcache"},
	{"internal/cjk"},
	{"codec"},
	{"internal/compile"},
	{"internal/syntax"},
	{"internal/bytecode"},

	// Algorithms that need no Python values.
	{"internal/binfmt", "internal/blake2", "internal/expat", "internal/numfmt", "internal/sre", "internal/suggest", "internal/termtext"},
	{"internal/decnum"},
	{"internal/arith", "internal/textops"},
	{"internal/libm", "internal/ucd"},
	{"internal/wtf8"},
}

// layerOf returns the entry that a folder belongs to, and its depth, which is -1 if there is none.
func layerOf(dir string) (entry string, depth int) {
	for entry = dir; ; entry = path.Dir(entry) {
		depth = slices.IndexFunc(layers, func(line []string) bool { return slices.Contains(line, entry) })
		if depth >= 0 || !strings.Contains(entry, "/") {
			return entry, depth
		}
	}
}

// moduleImports returns, for each folder, the folders that it imports on any platform, apart from its tests.
func moduleImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") && name != "."):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		dir := path.Dir(name)
		found := imports[dir]
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			if folder, inside := strings.CutPrefix(imported, module); inside && !slices.Contains(found, folder) {
				found = append(found, folder)
			}
		}
		imports[dir] = found
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

func TestImportsPointDown(t *testing.T) {
	for dir, imported := range moduleImports(t) {
		entry, depth := layerOf(dir)
		if depth < 0 {
			t.Errorf("%s is not listed in layers", dir)
		}
		for _, other := range imported {
			if otherEntry, otherDepth := layerOf(other); otherEntry != entry && otherDepth >= 0 && otherDepth <= depth {
				t.Errorf("%s imports %s, which is not below it", dir, other)
			}
		}
	}
}
