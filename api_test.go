package subpy_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func isInternal(dir string) bool { return slices.Contains(strings.Split(dir, "/"), "internal") }

// walkFiles calls visit with the name and text of each file that has one of the suffixes, outside test data and internal folders.
func walkFiles(t *testing.T, tree fs.FS, suffixes []string, visit func(name, text string)) {
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name() == "internal" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains(suffixes, path.Ext(name)):
			return nil
		}
		text, err := fs.ReadFile(tree, name)
		visit(name, string(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// publicPackages returns, by name, the files of the packages that other modules can import.
// They are only parsed, since checking their types would compile the whole engine.
func publicPackages(t *testing.T, tree fs.FS) map[string][]*ast.File {
	packages := map[string][]*ast.File{}
	walkFiles(t, tree, []string{".go"}, func(name, text string) {
		if strings.HasSuffix(name, "_test.go") {
			return
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		if pkg := file.Name.Name; pkg != "main" {
			packages[pkg] = append(packages[pkg], file)
		}
	})
	if len(packages) == 0 {
		t.Fatal("found no public package")
	}
	return packages
}

// A declaration is a name of a package, or a method as "Type.Method".
type declaration struct {
	name string
	node ast.Node // an *ast.FuncType, *ast.TypeSpec or *ast.ValueSpec
	file *ast.File
}

func (d declaration) isExported() bool {
	owner, method, _ := strings.Cut(d.name, ".")
	return token.IsExported(owner) && (method == "" || token.IsExported(method))
}

func declarations(files []*ast.File) (all []declaration) {
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				name := node.Name.Name
				if node.Recv != nil {
					name = baseName(node.Recv.List[0].Type) + "." + name
				}
				all = append(all, declaration{name, node.Type, file})
			case *ast.TypeSpec:
				all = append(all, declaration{node.Name.Name, node, file})
			case *ast.ValueSpec:
				for _, name := range node.Names {
					all = append(all, declaration{name.Name, node, file})
				}
			default:
				return true
			}
			return false
		})
	}
	return all
}

// baseName returns T for *T, T[K] or pkg.T.
func baseName(typ ast.Expr) (name string) {
	for node := range ast.Preorder(typ) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			return node.Sel.Name
		case *ast.Ident:
			return node.Name
		}
	}
	return ""
}

// internalImport returns the path of the internal package that a file knows by a name, or "".
func internalImport(file *ast.File, name string) string {
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if isInternal(imported) && (spec.Name == nil && path.Base(imported) == name || spec.Name != nil && spec.Name.Name == name) {
			return imported
		}
	}
	return ""
}

// A leakFinder follows what a caller can see of a package's declarations, even through names that are not exported.
type leakFinder struct {
	all   []declaration
	seen  map[string]bool
	leaks []string
}

func (f *leakFinder) follow(name string) {
	if f.seen[name] {
		return
	}
	f.seen[name] = true
	for _, d := range f.all {
		if owner, method, _ := strings.Cut(d.name, "."); owner == name && (method == "" || token.IsExported(method)) {
			f.inspect(d, d.node)
		}
	}
}

func (f *leakFinder) inspect(d declaration, root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if pkg, ok := node.X.(*ast.Ident); ok && internalImport(d.file, pkg.Name) != "" {
				f.leaks = append(f.leaks, d.name+" shows "+pkg.Name+"."+node.Sel.Name)
			}
			f.inspect(d, node.X)
		case *ast.StructType:
			for _, field := range node.Fields.List {
				if len(field.Names) == 0 || slices.ContainsFunc(field.Names, (*ast.Ident).IsExported) {
					f.inspect(d, field.Type)
				}
			}
		case *ast.Field:
			f.inspect(d, node.Type)
		case *ast.FuncLit:
			f.inspect(d, node.Type)
		case *ast.Ident:
			f.follow(node.Name)
		default:
			return true
		}
		return false
	})
}

func findLeaks(files []*ast.File) []string {
	f := &leakFinder{all: declarations(files), seen: map[string]bool{}}
	for _, d := range f.all {
		if d.isExported() {
			f.follow(d.name)
		}
	}
	return f.leaks
}

func TestExportedDeclarationsMentionNothingInternal(t *testing.T) {
	for name, files := range publicPackages(t, os.DirFS(".")) {
		for _, leak := range findLeaks(files) {
			t.Errorf("%s.%s", name, leak)
		}
	}
}

func TestLeaksOfInternalNamesAreFound(t *testing.T) {
	for source, isLeak := range map[string]bool{
		"type T actor.Handle":           true,
		"type T = actor.Handle":         true,
		"type T struct{ *actor.Actor }": true,
		"type T struct{ inner }; type inner struct{ A []actor.Config }": true,
		"type T struct{}; func (T) M(func(*actor.Actor))":               true,
		"func F() t; type t int; func (t) M() actor.Job":                true,
		"var Err = actor.ErrClosed":                                     true,
		"type T struct{ a *actor.Actor }; func (T) m() actor.Job":       false,
		"var Err = e(); func e() error { return actor.ErrClosed }":      false,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", `package p; import "m/internal/actor"; `+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		if leaks := findLeaks([]*ast.File{file}); len(leaks) > 0 != isLeak {
			t.Errorf("%s: found %q", source, leaks)
		}
	}
}

// What these needed of the engine, a user's program would need too.
func TestServersUseThePublicAPI(t *testing.T) {
	const gateway = "pyhttp/internal/gateway"
	imports := moduleImports(t)
	for dir, isAllowed := range map[string]func(imported string) bool{
		"pyhttp":                   func(imported string) bool { return !isInternal(imported) || imported == gateway },
		"cmd/subpy/internal/serve": func(imported string) bool { return !isInternal(imported) },
		gateway: func(imported string) bool { // it makes Python objects, and reaches no interpreter but its caller
			return !slices.Contains([]string{"internal/actor", "internal/engine/crossinterp", "interp", "runtime"}, imported)
		},
	} {
		if len(imports[dir]) == 0 {
			t.Errorf("found no imports of %s", dir)
		}
		for _, imported := range imports[dir] {
			if !isAllowed(imported) {
				t.Errorf("%s imports %s", dir, imported)
			}
		}
	}
}
