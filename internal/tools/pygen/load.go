package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	modulePath = "github.com/subpy/subpy"
	objectPath = modulePath + "/internal/engine/object"
)

// A loader reads the module's packages.
type loader struct {
	fset     *token.FileSet
	root     string // the module's folder
	compiled types.Importer
	packages map[string]*goPackage // by folder
	checked  map[*types.Package]*goPackage
}

type goPackage struct {
	name    string
	files   []*ast.File
	types   *types.Package
	info    *types.Info
	imports map[string]string        // import path by local name
	methods map[string]*ast.FuncDecl // by "Receiver.method"
	// natives holds the type that each py:type struct lays out.
	natives map[string]*pyType
	pyTypes []*pyType
	states  []string
	// copiedStates are those that a template copies.
	copiedStates []string
	walks        *walks   // nil until needed
	relinks      *relinks // likewise
}

func newLoader() (*loader, error) {
	l := &loader{fset: token.NewFileSet(), packages: map[string]*goPackage{}, checked: map[*types.Package]*goPackage{}}
	return l, l.findModule()
}

func (l *loader) load(dir string) (*goPackage, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if pkg := l.packages[dir]; pkg != nil {
		return pkg, nil
	}
	listed, err := build.ImportDir(dir, 0)
	if err != nil {
		return nil, err
	}
	pkg := &goPackage{name: listed.Name, imports: map[string]string{}, methods: map[string]*ast.FuncDecl{}, natives: map[string]*pyType{}}
	for _, name := range listed.GoFiles {
		if name == outputName {
			continue
		}
		file, err := parser.ParseFile(l.fset, filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if err := l.addFile(pkg, file); err != nil {
			return nil, err
		}
	}
	l.packages[dir] = pkg
	l.check(pkg, modulePath+filepath.ToSlash(strings.TrimPrefix(dir, l.root)))
	return pkg, nil
}

func (l *loader) addFile(pkg *goPackage, file *ast.File) error {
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
				pkg.methods[receiverName(decl)+"."+decl.Name.Name] = decl
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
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
