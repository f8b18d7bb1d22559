package subpy_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// publicPackages returns the type information of the packages that other modules can import.
func publicPackages(t *testing.T) []*types.Package {
	args := []string{"list", "-e", "-export", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`}
	for dir := range moduleImports(t) {
		if !strings.HasPrefix(dir, "internal/") {
			args = append(args, "./"+dir)
		}
	}
	command := exec.Command("go", args...)
	command.Stderr = os.Stderr
	listing, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var packages []*types.Package
	for line := range strings.Lines(string(listing)) {
		path, export, built := strings.Cut(strings.TrimSpace(line), " ")
		if !built {
			continue // build tags exclude all its files
		}
		open := func(string) (io.ReadCloser, error) { return os.Open(export) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	return packages
}

// A surface is the set of types that a caller can reach from some exported name.
type surface map[types.Type]bool

func (s surface) add(typ types.Type) {
	if s[typ] {
		return
	}
	s[typ] = true
	switch typ := typ.(type) {
	case *types.Alias:
		s.add(typ.Rhs())
	case *types.Named:
		s.addNamed(typ)
	case *types.TypeParam:
		s.add(typ.Constraint())
	case *types.Signature:
		s.add(typ.Params())
		s.add(typ.Results())
	case *types.Tuple:
		for v := range typ.Variables() {
			s.add(v.Type())
		}
	case *types.Struct:
		for field := range typ.Fields() {
			if field.Exported() || field.Embedded() {
				s.add(field.Type())
			}
		}
	case *types.Interface:
		for method := range typ.Methods() {
			s.addExported(method)
		}
	case *types.Map:
		s.add(typ.Key())
		s.add(typ.Elem())
	case interface{ Elem() types.Type }:
		s.add(typ.Elem())
	}
}

func (s surface) addNamed(typ *types.Named) {
	for argument := range typ.TypeArgs().Types() {
		s.add(argument)
	}
	if pkg := typ.Obj().Pkg(); pkg == nil || !strings.HasPrefix(pkg.Path(), module) || isInternal(typ) {
		return
	}
	s.add(typ.Underlying())
	for method := range typ.Methods() {
		s.addExported(method)
	}
}

func (s surface) addExported(object types.Object) {
	if object.Exported() {
		s.add(object.Type())
	}
}

func isInternal(typ types.Type) bool {
	named, ok := typ.(*types.Named)
	return ok && named.Obj().Pkg() != nil && strings.HasPrefix(named.Obj().Pkg().Path(), module+"internal/")
}

func TestPublicSignaturesMentionNoInternalType(t *testing.T) {
	packages := publicPackages(t)
	if len(packages) == 0 {
		t.Fatal("found no public package")
	}
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			reached := surface{}
			reached.addExported(pkg.Scope().Lookup(name))
			for typ := range reached {
				if isInternal(typ) {
					t.Errorf("%s.%s exposes %s", pkg.Name(), name, typ)
				}
			}
		}
	}
}
