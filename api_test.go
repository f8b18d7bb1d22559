package subpy_test

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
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

var record = flag.Bool("record", false, "add the new exported names to "+releasedAPI)

// releasedAPI lists what programs may rely on. A line may be added, but never changed or removed.
const releasedAPI = "testdata/released_api.txt"

// unnamed drops the names of parameters and results, which callers do not depend on.
func unnamed(typ types.Type) types.Type {
	signature, ok := typ.(*types.Signature)
	if !ok {
		return typ
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(token.NoPos, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(signature.Params()), strip(signature.Results()), signature.Variadic())
}

// features describes an exported name, with a line for each thing about it that a program can depend on.
func features(object types.Object) (lines []string) {
	add := func(format string, args ...any) {
		lines = append(lines, object.Pkg().Name()+"."+object.Name()+fmt.Sprintf(format, args...))
	}
	spell := func(typ types.Type) string { return types.TypeString(unnamed(typ), (*types.Package).Name) }
	switch object := object.(type) {
	case *types.Const:
		add(" %s = %s", spell(object.Type()), object.Val().ExactString())
	case *types.TypeName:
		switch underlying := object.Type().Underlying().(type) {
		case *types.Struct:
			add(" struct")
			for i := range underlying.NumFields() {
				if field := underlying.Field(i); field.Exported() {
					add(".%s %s", field.Name(), strings.TrimSpace(spell(field.Type())+" "+underlying.Tag(i)))
				}
			}
		case *types.Interface:
			add(" interface of %d methods", underlying.NumMethods()) // one more would break its implementations
			for method := range underlying.Methods() {
				add(".%s %s", method.Name(), spell(method.Type()))
			}
		default:
			add(" %s", spell(underlying))
		}
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			if method.Obj().Exported() {
				add(".%s %s", method.Obj().Name(), spell(method.Type()))
			}
		}
	default:
		add(" %s", spell(object.Type()))
	}
	return lines
}

func TestReleasedAPIIsKept(t *testing.T) {
	var present []string
	for _, pkg := range publicPackages(t) {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				present = append(present, features(object)...)
			}
		}
	}
	text, err := os.ReadFile(releasedAPI)
	if err != nil {
		t.Fatal(err)
	}
	released := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, line := range released {
		if !slices.Contains(present, line) {
			t.Errorf("released, but now changed or gone: %s", line)
		}
	}
	for _, line := range present {
		if !slices.Contains(released, line) {
			if released = append(released, line); !*record {
				t.Errorf("newly exported; to promise it for good, run with -record: %s", line)
			}
		}
	}
	if slices.Sort(released); *record {
		if err := os.WriteFile(releasedAPI, []byte(strings.Join(released, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
