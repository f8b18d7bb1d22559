package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// ensureWalk gives a struct of the package a Walk method if it needs one, and reports whether it has one.
func (g *generator) ensureWalk(name string) bool {
	if has, seen := g.walks[name]; seen || g.pkg.methods[name+".Walk"] {
		return has || !seen
	}
	g.walks[name] = false
	body := g.walkStruct(g.pkg, g.pkg.types[name], []*ast.TypeSpec{})
	if body != "" {
		g.walks[name] = true
		g.walkCode = append(g.walkCode, fmt.Sprintf("// Walk reports what x refers to.\nfunc (x *%s) Walk(w *§Walker) {\n%s}\n", name, body))
	}
	return g.walks[name]
}

// walkStruct returns the statements that walk x. inside lists the structs that contain this one.
func (g *generator) walkStruct(pkg *goPackage, spec *ast.TypeSpec, inside []*ast.TypeSpec) string {
	code := g.walkExpr(pkg, spec.Type, "x", append(inside, spec))
	if pkg.methods[spec.Name.Name+".walkMore"] {
		code += "x.walkMore(w)\n"
	}
	return code
}

// walkExpr returns the statements that walk x, of a type that pkg spells as expr.
func (g *generator) walkExpr(pkg *goPackage, expr ast.Expr, x string, inside []*ast.TypeSpec) string {
	element := fmt.Sprint("e", strings.Count(x, "[")+len(x))
	switch expr := expr.(type) {
	case *ast.StructType:
		return g.walkFields(pkg, expr, x, inside)
	case *ast.StarExpr:
		code := ""
		if owner, spec := g.resolve(pkg, expr.X); spec != nil && g.isObject(owner, spec) {
			code = "w.Value(" + x + ".Value())\n"
		} else if spec != nil && isStruct(spec) {
			code = g.walkExpr(pkg, expr.X, x, inside)
		} else {
			code = g.walkExpr(pkg, expr.X, "(*"+x+")", inside)
		}
		return wrap("if "+x+" != nil", code)
	case *ast.ArrayType:
		code := wrap(fmt.Sprintf("for %s := range %s", element, x), g.walkExpr(pkg, expr.Elt, x+"["+element+"]", inside))
		if expr.Len == nil {
			code += "w.Charge(§SliceSize(" + x + "))\n"
		}
		return code
	case *ast.MapType:
		return wrap(fmt.Sprintf("for %s := range %s", element, x), g.walkExpr(pkg, expr.Key, element, inside)) +
			wrap(fmt.Sprintf("for _, %s := range %s", element, x), g.walkExpr(pkg, expr.Value, element, inside))
	case *ast.Ident, *ast.SelectorExpr:
		return g.walkNamed(pkg, expr, x, inside)
	}
	return g.opaque(pkg, expr)
}

func wrap(header, body string) string {
	if body == "" {
		return ""
	}
	return header + " {\n" + body + "}\n"
}

func (g *generator) opaque(pkg *goPackage, expr ast.Expr) string {
	if pkg == g.pkg {
		g.fail(expr.Pos(), "cannot walk a %s: tag the field `walk:\"-\"`, and report its objects from walkMore", types.ExprString(expr))
	}
	return ""
}

func (g *generator) walkFields(pkg *goPackage, body *ast.StructType, x string, inside []*ast.TypeSpec) string {
	var code strings.Builder
	for _, field := range body.Fields.List {
		if fieldTag(field, "walk") == "-" {
			continue
		}
		names := field.Names
		if len(names) == 0 {
			embedded := types.ExprString(field.Type)
			names = []*ast.Ident{{Name: embedded[strings.LastIndexAny(embedded, ".*")+1:]}}
		}
		for _, name := range names {
			code.WriteString(g.walkExpr(pkg, field.Type, x+"."+name.Name, inside))
		}
	}
	return code.String()
}

func (g *generator) walkNamed(pkg *goPackage, expr ast.Expr, x string, inside []*ast.TypeSpec) string {
	owner, spec := g.resolve(pkg, expr)
	if spec == nil {
		switch types.ExprString(expr) {
		case "string":
			return "w.Charge(len(" + x + "))\n"
		case "error":
			return "w.Error(" + x + ")\n"
		case "any":
			return g.opaque(pkg, expr)
		}
		return ""
	}
	name := spec.Name.Name
	switch {
	case owner.name != "object" && owner.imports["object"] != objectPath:
		return "" // a package that cannot name a Python object
	case owner.name == "object" && name == "Value":
		return "w.Value(" + x + ")\n"
	case owner.name == "object" && (name == "Header" || name == "Thread" || name == "Interp"):
		return ""
	case owner.methods[name+".Walk"]:
		return x + ".Walk(w)\n"
	case hasWalkMethod(spec):
		return wrap("if "+x+" != nil", x+".Walk(w)\n")
	case !isStruct(spec):
		return g.walkExpr(owner, spec.Type, x, inside)
	}
	for _, outer := range inside {
		if outer == spec {
			return g.opaque(pkg, expr) // recursion could overflow the stack, or loop
		}
	}
	if g.walkStruct(owner, spec, inside) == "" {
		return ""
	}
	if owner == g.pkg {
		g.ensureWalk(name)
	}
	return x + ".Walk(w)\n"
}

func isStruct(spec *ast.TypeSpec) bool {
	_, ok := spec.Type.(*ast.StructType)
	return ok
}

// hasWalkMethod reports whether spec is an interface that includes object.Walkable.
func hasWalkMethod(spec *ast.TypeSpec) bool {
	if body, ok := spec.Type.(*ast.InterfaceType); ok {
		for _, method := range body.Methods.List {
			if strings.HasSuffix(types.ExprString(method.Type), "Walkable") || len(method.Names) > 0 && method.Names[0].Name == "Walk" {
				return true
			}
		}
	}
	return false
}

// isObject reports whether a struct starts with an object.Header.
func (g *generator) isObject(pkg *goPackage, spec *ast.TypeSpec) bool {
	if pkg.name == "object" && spec.Name.Name == "Header" {
		return true
	}
	body, ok := spec.Type.(*ast.StructType)
	if !ok || len(body.Fields.List) == 0 || len(body.Fields.List[0].Names) > 0 {
		return false
	}
	owner, first := g.resolve(pkg, body.Fields.List[0].Type)
	return first != nil && g.isObject(owner, first)
}
