package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// A goType is the type of a parameter, result or field.
type goType struct {
	text      string // as the glue spells it; the names of package object are marked with §
	qualifier string // "§", "pkg." or ""
	name      string // of a named type, or of the one that a pointer points to
	native    *pyType
}

// is reports whether the type is the one of package object with a name such as "Value" or "*Thread".
func (t goType) is(name string) bool {
	bare := strings.TrimLeft(name, "*[]")
	return t.text == name[:len(name)-len(bare)]+"§"+bare
}

func (g *generator) goType(expr ast.Expr) goType {
	if variadic, ok := expr.(*ast.Ellipsis); ok {
		return goType{text: "..." + g.goType(variadic.Elt).text}
	}
	return g.describe(g.pkg.info.TypeOf(expr))
}

func (g *generator) describe(t types.Type) goType {
	switch t := t.(type) {
	case *types.Pointer:
		described := g.describe(t.Elem())
		described.text = "*" + described.text
		if named, ok := t.Elem().(*types.Named); ok && g.loader.checked[named.Obj().Pkg()] != nil {
			described.native = g.loader.checked[named.Obj().Pkg()].natives[described.name]
		}
		return described
	case *types.Slice:
		return goType{text: "[]" + g.describe(t.Elem()).text}
	case interface{ Obj() *types.TypeName }:
		qualifier, name := g.qualifierOf(t.Obj().Pkg()), t.Obj().Name()
		return goType{text: qualifier + name, qualifier: qualifier, name: name}
	case *types.Basic:
		return goType{text: t.Name(), name: t.Name()}
	}
	return goType{text: t.String()}
}

// qualifierOf returns what the glue writes before a name from pkg, which is nil for a predeclared one.
func (g *generator) qualifierOf(pkg *types.Package) string {
	if pkg == nil {
		return ""
	}
	if pkg.Path() == objectPath {
		return "§"
	}
	for name, path := range g.pkg.imports {
		if path == pkg.Path() {
			return name + "."
		}
	}
	return ""
}

// qualify spells a name from the package that declares t.
func (g *generator) qualify(t goType, name string) string {
	if strings.HasSuffix(t.qualifier, ".") {
		g.imports[strings.TrimSuffix(t.qualifier, ".")] = true
	}
	return t.qualifier + name
}

var basicConverters = map[string]string{
	"int": "t.ToInt", "int32": "t.ToInt32", "int64": "t.ToInt64", "float64": "t.ToFloat", "bool": "t.Truth", "[]byte": "t.ToBytes",
}

func (t goType) isBasic() bool { return basicConverters[t.text] != "" || t.text == "string" }

// A mismatch returns the code of the error for a value that is not a want.
type mismatch func(want, value string) string

func (g *generator) plainMismatch(what string) mismatch {
	return func(want, value string) string {
		return fmt.Sprintf("t.TypeErrorf(%q, %s.TypeName())", what+" must be "+want+", not %s", value)
	}
}

// unbox returns statements that declare target as value converted to t. fail starts a return statement.
func (g *generator) unbox(t goType, target, value, fail string, wrong mismatch) string {
	cast := func(target, function, want string) string {
		return fmt.Sprintf("%s, ok := %s(%s)\nif !ok {\n%s%s\n}\n", target, function, value, fail, wrong(want, value))
	}
	converter := basicConverters[t.text]
	switch {
	case t.is("Value"):
		return fmt.Sprintf("%s := %s\n", target, value)
	case t.text == "string":
		return cast(target+"Str", "§AsStr", "str") + fmt.Sprintf("%s := %[1]sStr.Text()\n", target)
	case t.native != nil:
		return cast(target, g.qualify(t, prefixed("as", t.name)), t.native.name)
	case converter == "" && t.name == "":
		g.fail(g.pos, "cannot convert an argument to %s", t.text)
	case converter == "":
		var release string
		if t.is("Writable") { // converting it holds the object to its size
			release = "defer t.Release(t.Hold())\n"
		}
		return release + fmt.Sprintf("%s, err := %s(t, %s)\nif err != nil {\n%serr\n}\n", target, g.qualify(t, prefixed("to", t.name)), value, fail)
	}
	return fmt.Sprintf("%s, err := %s(%s)\nif err != nil {\n%serr\n}\n", target, converter, value, fail)
}

// box returns statements that return result, of type t, as a Value and a nil error.
func (g *generator) box(t goType, result string) string {
	var value string
	switch {
	case t.is("Value"):
		value = result
	case t.text == "bool":
		value = "§Bool(" + result + ")"
	case t.text == "int" || t.text == "int32" || t.text == "int64" || t.text == "uint32":
		value = "§Int(" + result + ")"
	case t.text == "float64":
		value = "§Float(" + result + ")"
	case t.text == "string":
		value = "t.Text(" + result + ")"
	case t.text == "[]byte":
		value = "t.AdoptBytes(" + result + ").Value()"
	case t.native != nil:
		return fmt.Sprintf("if %s == nil {\nreturn §None, nil\n}\nreturn %[1]s.Value(), nil", result)
	default:
		g.fail(g.pos, "cannot convert a result from %s", t.text)
	}
	return "return " + value + ", nil"
}
