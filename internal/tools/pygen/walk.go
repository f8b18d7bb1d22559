package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"strings"
)

// walks are the Walk methods of one package.
type walks struct {
	loader *loader
	pkg    *goPackage
	has    map[string]bool // whether each struct that was looked at needs one
	open   map[string]bool // the structs being looked at
	code   []string
	errs   []error
}

func (l *loader) walksOf(pkg *goPackage) *walks {
	if pkg.walks != nil {
		return pkg.walks
	}
	w := &walks{loader: l, pkg: pkg, has: map[string]bool{}, open: map[string]bool{}}
	pkg.walks = w
	for _, typ := range pkg.pyTypes {
		if typ.layout != nil {
			w.ensure(w.declared(typ.layout.Name.Name))
		}
	}
	for _, state := range pkg.states {
		if !w.ensure(w.declared(state)) {
			w.code = append(w.code, fmt.Sprintf("// Walk reports nothing, since the state holds no objects.\nfunc (*%s) Walk(*§Walker) {}\n", state))
		}
	}
	return w
}

func (w *walks) declared(name string) *types.Named {
	return w.pkg.types.Scope().Lookup(name).Type().(*types.Named)
}

// ensure gives a struct of the package a Walk method if it needs one, and reports whether it does.
func (w *walks) ensure(t *types.Named) bool {
	name := t.Obj().Name()
	body, isStruct := t.Underlying().(*types.Struct)
	if has, done := w.has[name]; done || !isStruct {
		return has
	}
	if method := ownMethod(t, "Walk"); method != nil {
		w.fail(method, errors.New("it is written by hand, and so not checked: name it walkMore"))
	}
	w.open[name] = true
	var code strings.Builder
	for i := range body.NumFields() {
		statements, err := w.field(body, i, "x", name)
		if code.WriteString(statements); err != nil {
			w.fail(body.Field(i), err)
		}
	}
	if ownMethod(t, "walkMore") != nil {
		code.WriteString("x.walkMore(w)\n")
	}
	delete(w.open, name)
	if w.has[name] = code.Len() > 0; w.has[name] {
		w.code = append(w.code, fmt.Sprintf("// Walk reports what x refers to.\nfunc (x *%s) Walk(w *§Walker) {\n%s}\n", name, &code))
	}
	return w.has[name]
}

func (w *walks) fail(at types.Object, err error) {
	w.errs = append(w.errs, w.loader.errorAt(at.Pos(), fmt.Errorf("cannot walk %s: %w", at.Name(), err)))
}

// field returns the statements that walk the i-th field of x. owner names the struct, if it can have a walkMore.
func (w *walks) field(body *types.Struct, i int, x, owner string) (string, error) {
	field := body.Field(i)
	switch tag := reflect.StructTag(body.Tag(i)).Get("walk"); tag {
	case "":
		code, err := w.value(field.Type(), x+"."+field.Name())
		if code != "" && !field.Exported() && field.Pkg() != w.pkg.types {
			return "", fmt.Errorf("the field %s of package %s is out of reach", field.Name(), field.Pkg().Name())
		}
		return code, err
	case "weak", "shared":
		return "", nil
	case "opaque":
		if reachesObjects(field.Type(), map[types.Type]bool{}) {
			return "", errors.New("it is tagged opaque, but leads to Python objects")
		}
		return "", nil
	case "more":
		if !w.mentions(owner, "walkMore", field.Name(), map[string]bool{}) {
			return "", errors.New("it is tagged more, but no walkMore reads it")
		}
		return "", nil
	default:
		return "", fmt.Errorf("the tag %q is none of more, weak, shared and opaque", tag)
	}
}

// mentions reports whether a method of owner, or another that it calls, selects a field.
func (w *walks) mentions(owner, method, field string, seen map[string]bool) (found bool) {
	decl := w.pkg.methods[owner+"."+method]
	if decl == nil || seen[method] {
		return false
	}
	seen[method] = true
	ast.Inspect(decl, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			found = found || selector.Sel.Name == field || w.mentions(owner, selector.Sel.Name, field, seen)
		}
		return !found
	})
	return found
}

// value returns the statements that walk the variable x. There are none for plain data.
func (w *walks) value(t types.Type, x string) (string, error) {
	element := fmt.Sprint("e", strings.Count(x, "[")+len(x))
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		switch {
		case t.Info()&types.IsString != 0:
			return "w.Charge(len(" + x + "))\n", nil
		case t.Info()&(types.IsBoolean|types.IsNumeric) != 0:
			return "", nil
		}
	case *types.Named:
		return w.named(t, x)
	case *types.Pointer:
		code, err := w.pointer(t.Elem(), x)
		return wrap("if "+x+" != nil", code), err
	case *types.Array:
		code, err := w.value(t.Elem(), x+"["+element+"]")
		return wrap(fmt.Sprintf("for %s := range %s", element, x), code), err
	case *types.Slice:
		code, err := w.value(t.Elem(), x+"["+element+"]")
		return wrap(fmt.Sprintf("for %s := range %s", element, x), code) + "w.Charge(§SliceSize(" + x + "))\n", err
	case *types.Map:
		keys, keyErr := w.value(t.Key(), element)
		values, err := w.value(t.Elem(), element)
		return wrap(fmt.Sprintf("for %s := range %s", element, x), keys) + wrap(fmt.Sprintf("for _, %s := range %s", element, x), values) +
			"w.Charge(§MapSize(" + x + "))\n", cmp.Or(keyErr, err)
	case *types.Struct:
		var code strings.Builder
		for i := range t.NumFields() {
			statements, err := w.field(t, i, x, "")
			if code.WriteString(statements); err != nil {
				return "", err
			}
		}
		return code.String(), nil
	case *types.Interface:
		if hasMethod(t, "Walk") {
			return wrap("if "+x+" != nil", x+".Walk(w)\n"), nil
		}
	}
	return "", fmt.Errorf("nothing is known of a %s", types.TypeString(t, (*types.Package).Name))
}

// pointer is value for an x that is not nil. Anything but an object belongs to the struct that points to it.
func (w *walks) pointer(target types.Type, x string) (string, error) {
	switch {
	case isObject(target):
		return "w.Value(" + x + ".Value())\n", nil
	case isFromObject(target, "Thread"), isFromObject(target, "Interp"):
		return "", nil // they are roots
	}
	variable := x
	if _, isStruct := target.Underlying().(*types.Struct); !isStruct {
		variable = "(*" + x + ")"
	}
	code, err := w.value(target, variable)
	return code + "w.Charge(§SizeOf(" + x + "))\n", err
}

func (w *walks) named(t *types.Named, x string) (string, error) {
	name, owner := t.Obj().Name(), w.loader.checked[t.Obj().Pkg()]
	_, isStruct := t.Underlying().(*types.Struct)
	switch {
	case isFromObject(t, "Value"):
		return "w.Value(" + x + ")\n", nil
	case isFromObject(t, "Header"):
		return "", nil
	case t.String() == "error":
		return "w.Error(" + x + ")\n", nil
	case t.String() == "time.Time":
		return "", nil
	case w.open[t.String()] || owner == w.pkg && w.open[name]:
		return "", fmt.Errorf("a %s leads to another, which could overflow the stack", name)
	case isStruct && owner == w.pkg && t.TypeArgs() == nil:
		if !w.ensure(t) {
			return "", nil
		}
		return x + ".Walk(w)\n", nil
	case isStruct && owner != nil && owner != w.pkg && w.loader.walksOf(owner).has[name]:
		return x + ".Walk(w)\n", nil
	}
	w.open[t.String()] = true
	defer delete(w.open, t.String())
	return w.value(t.Underlying(), x)
}

func wrap(header, body string) string {
	if body == "" {
		return ""
	}
	return header + " {\n" + body + "}\n"
}
