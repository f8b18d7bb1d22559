package subpy_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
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
	{".", "cmd", "examples", "bench", "conform", "internal/manual", "internal/tools/pygen"},
	{"ext"},
	{"stress"},
	{"pyhttp"},
	{"internal/tools/explain", "internal/tools/freeze", "internal/tools/schedule"},
	{"internal/tools/pth"},
	{"stdlib"},
	{"runtime"},
	{"interp"},
	{"internal/actor"},
	{"internal/modules"},

	{"internal/engine/traceback"},
	{"internal/engine/crossinterp", "internal/engine/resumable"},
	{"internal/engine/importlib"},
	{"internal/engine/frontend"},
	{"internal/engine/vm"},
	{"internal/engine/collector"},
	{"internal/engine/object"},
	{"internal/engine/limits", "internal/engine/settings"},

	{"internal/host/hosttest"},
	{"internal/host"},
	{"internal/host/accounts", "internal/host/arena", "internal/host/memmap", "internal/host/network", "internal/host/process", "internal/host/terminal"},
	{"internal/host/filesys", "internal/host/signals"},
	{"internal/host/memfs"},
	{"internal/host/descriptor"},
	{"internal/host/clocks", "internal/host/environ", "internal/host/inode", "internal/host/machine", "internal/host/zones"},
	{"internal/host/oscall"},

	{"finder"},
	{"loader"},
	{"internal/archive"},
	{"importlock"},
	{"ceval"},
	{"idcache"},
	{"codec"},

	{"internal/compiler/compile"},
	{"internal/compiler/syntax"},
	{"internal/compiler/bytecode"},

	{
		"internal/algo/binfmt", "internal/algo/blake2", "internal/algo/expat", "internal/algo/inflate",
		"internal/algo/numfmt", "internal/algo/pki", "internal/algo/sre", "internal/algo/suggest", "internal/algo/termtext", "internal/algo/wasmfile",
	},
	{"internal/algo/decnum"},
	{"internal/algo/arith", "internal/algo/textops"},
	{"internal/algo/libm", "internal/algo/ucd"},
	{"internal/algo/pace", "internal/algo/wtf8", "internal/panics"},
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

// extLibraries are the Go modules that only the packages in ext may bring into a program.
var extLibraries = []string{"github.com/ncruces/", "github.com/tetratelabs/", "golang.org/x/net/", "golang.org/x/text/", "github.com/kluctl/go-embed-python/pip"}

func TestProgramWithoutExtLinksNoneOfItsCodeOrLibraries(t *testing.T) {
	public := []string{"list", "-deps", "."}
	for dir := range moduleImports(t) {
		top, _, _ := strings.Cut(dir, "/")
		if !slices.Contains([]string{"ext", "cmd", "examples", "bench", "conform"}, top) && !strings.Contains(dir, "internal") {
			public = append(public, "./"+dir)
		}
	}
	linked, err := exec.CommandContext(t.Context(), "go", public...).Output()
	if err != nil || !strings.Contains(string(linked), module+"pyhttp\n") {
		t.Fatalf("go %v: %v\n%s", public, err, linked)
	}
	for name := range strings.FieldsSeq(string(linked)) {
		if slices.ContainsFunc(append(extLibraries, module+"ext"), func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			t.Errorf("a program that imports nothing from ext links %s", name)
		}
	}
}
