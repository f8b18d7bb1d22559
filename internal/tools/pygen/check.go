package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/importer"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// check gives pkg its types. It is checked without its glue, which may be stale, so errors are expected
// and ignored. A field whose type is among them is invalid, and the walk refuses it.
func (l *loader) check(pkg *goPackage, importPath string) {
	pkg.info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	config := types.Config{Importer: l, IgnoreFuncBodies: true, Error: func(error) {}}
	pkg.types, _ = config.Check(importPath, l.fset, pkg.files, pkg.info)
	l.checked[pkg.types] = pkg
}

// Import implements types.Importer. It reads the module's packages from source, and others as compiled.
func (l *loader) Import(path string) (*types.Package, error) {
	relative, inside := strings.CutPrefix(path, modulePath+"/")
	if !inside {
		return l.compiled.Import(path)
	}
	pkg, err := l.load(filepath.Join(l.root, relative))
	if err != nil {
		return nil, err
	}
	return pkg.types, nil
}

// findModule locates the module around the working directory, and has what it depends on compiled.
func (l *loader) findModule() error {
	root, err := goList("-m", "-f={{.Dir}}", modulePath)
	if err != nil {
		return err
	}
	l.root = root[0]
	foreign, err := goList("-e", "-deps", "-f={{if not (and .Module .Module.Main)}}{{.ImportPath}}{{end}}", modulePath+"/...")
	if err != nil {
		return err
	}
	lines, err := goList(append([]string{"-export", "-f={{.ImportPath}} {{.Export}}"}, foreign...)...)
	exports := map[string]string{}
	for _, line := range lines {
		path, file, _ := strings.Cut(line, " ")
		exports[path] = file
	}
	l.compiled = importer.ForCompiler(l.fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	return err
}

func goList(args ...string) ([]string, error) {
	var log bytes.Buffer
	cmd := exec.Command("go", append([]string{"list", "-pgo=off"}, args...)...)
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, &log)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' }), nil
}

// isFromObject reports whether t is the type that package object declares under a name.
func isFromObject(t types.Type, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == objectPath
}

// isObject reports whether t is a struct that starts with an object.Header.
func isObject(t types.Type) bool {
	body, ok := t.Underlying().(*types.Struct)
	return isFromObject(t, "Header") || ok && body.NumFields() > 0 && body.Field(0).Embedded() && isObject(body.Field(0).Type())
}

// ownMethod returns a method that t declares itself, or nil.
func ownMethod(t *types.Named, name string) *types.Func {
	for method := range t.Methods() {
		if method.Name() == name {
			return method
		}
	}
	return nil
}

// hasMethod reports whether a variable of type t has an exported method.
func hasMethod(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, ok := found.(*types.Func)
	return ok
}

// reachesObjects reports whether a t can be seen to lead to a Python object. Functions and interfaces cannot be seen into.
func reachesObjects(t types.Type, seen map[types.Type]bool) bool {
	if isFromObject(t, "Header") {
		return true
	}
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Map:
		return reachesObjects(t.Key(), seen) || reachesObjects(t.Elem(), seen)
	case interface{ Elem() types.Type }:
		return reachesObjects(t.Elem(), seen)
	case *types.Struct:
		for field := range t.Fields() {
			if reachesObjects(field.Type(), seen) {
				return true
			}
		}
	}
	return false
}
