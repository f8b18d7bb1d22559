package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	modulePath = "github.com/subpy/subpy"
	objectPath = modulePath + "/internal/engine/object"
)

// A loader parses the module's packages. It does not type-check them, since they do not compile
// without their glue.
type loader struct {
	fset     *token.FileSet
	packages map[string]*goPackage // by folder
}

type goPackage struct {
	name    string
	root    string // the module's folder
	files   []*ast.File
	imports map[string]string // import path by local name
	types   map[string]*ast.TypeSpec
	methods map[string]bool // "Receiver.method"
	// natives holds the type that each py:type struct lays out.
	natives map[string]*pyType
	pyTypes []*pyType
	states  []string
}

func newLoader() *loader {
	return &loader{fset: token.NewFileSet(), packages: map[string]*goPackage{}}
}

func (l *loader) load(dir string) (*goPackage, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if pkg := l.packages[dir]; pkg != nil {
		return pkg, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	pkg := &goPackage{
		root: moduleRoot(dir), imports: map[string]string{}, types: map[string]*ast.TypeSpec{},
		methods: map[string]bool{}, natives: map[string]*pyType{},
	}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || name == outputName {
			continue
		}
		file, err := parser.ParseFile(l.fset, filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if len(file.Comments) > 0 && file.Comments[0].List[0].Text == "//go:build ignore" {
			continue // a generator
		}
		if err := l.addFile(pkg, file); err != nil {
			return nil, err
		}
	}
	l.packages[dir] = pkg
	return pkg, nil
}

func moduleRoot(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// imported returns the package that pkg knows by name, or nil if it lies outside the module.
func (l *loader) imported(pkg *goPackage, name string) (*goPackage, error) {
	relative, inside := strings.CutPrefix(pkg.imports[name], modulePath+"/")
	if !inside {
		return nil, nil
	}
	return l.load(filepath.Join(pkg.root, relative))
}

func (l *loader) addFile(pkg *goPackage, file *ast.File) error {
	pkg.name = file.Name.Name
	pkg.files = append(pkg.files, file)
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		name := path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		pkg.imports[name] = importPath
	}
	structs := map[*ast.CommentGroup]*ast.TypeSpec{}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil {
				pkg.methods[receiverName(decl)+"."+decl.Name.Name] = true
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					pkg.types[spec.Name.Name] = spec
					structs[decl.Doc], structs[spec.Doc] = spec, spec
				}
			}
		}
	}
	for _, group := range file.Comments {
		for _, d := range directives(group) {
			if err := pkg.declare(d, structs[group], docOf(group)); err != nil {
				return l.errorAt(d.pos, err)
			}
		}
	}
	return nil
}

func (l *loader) errorAt(pos token.Pos, err error) error {
	return fmt.Errorf("%s: %w", l.fset.Position(pos), err)
}

func receiverName(decl *ast.FuncDecl) string {
	typ := decl.Recv.List[0].Type
	if star, ok := typ.(*ast.StarExpr); ok {
		typ = star.X
	}
	if ident, ok := typ.(*ast.Ident); ok {
		return ident.Name
	}
	return ""
}

// A directive is one //py:KIND TEXT comment.
type directive struct {
	kind, text string
	pos        token.Pos
}

func directives(group *ast.CommentGroup) []directive {
	if group == nil {
		return nil
	}
	var found []directive
	for _, comment := range group.List {
		if rest, ok := strings.CutPrefix(comment.Text, "//py:"); ok {
			kind, text, _ := strings.Cut(rest, " ")
			found = append(found, directive{kind, strings.TrimSpace(text), comment.Pos()})
		}
	}
	return found
}

func docOf(group *ast.CommentGroup) string {
	var lines []string
	for _, d := range directives(group) {
		if d.kind == "doc" {
			lines = append(lines, d.text)
		}
	}
	return strings.Join(lines, "\n")
}
