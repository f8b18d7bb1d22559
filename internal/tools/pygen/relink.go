package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"strings"
)

// relinks are the Relink methods of one package.
type relinks struct {
	*walks
	has  map[string]bool // whether each struct that was looked at needs one
	code []string
}

func (l *loader) relinksOf(pkg *goPackage) *relinks {
	if pkg.relinks != nil {
		return pkg.relinks
	}
	r := &relinks{walks: l.walksOf(pkg), has: map[string]bool{}}
	if pkg.relinks = r; len(r.errs) > 0 {
		return r // it relies on the walk to refuse recursive types
	}
	for _, typ := range pkg.pyTypes {
		if typ.layout != nil {
			r.ensure(r.declared(typ.layout.Name.Name))
		}
	}
	for _, state := range pkg.copiedStates {
		if !r.ensure(r.declared(state)) {
			r.code = append(r.code, fmt.Sprintf("// Relink does nothing, since the state is plain data.\nfunc (*%s) Relink(*§Copier) {}\n", state))
		}
	}
	return r
}

// ensure gives a struct of the package a Relink method if it needs one, and reports whether it does.
func (r *relinks) ensure(t *types.Named) bool {
	name := t.Obj().Name()
	body, isStruct := t.Underlying().(*types.Struct)
	if has, done := r.has[name]; done || !isStruct {
		return has
	}
	if method := ownMethod(t, "Relink"); method != nil {
		r.fail(method, errors.New("it is written by hand, and so not checked: name it relinkMore"))
	}
	if r.open[name] {
		r.fail(t.Obj(), errors.New("it leads to another of its kind, which could overflow the stack"))
		return false
	}
	r.open[name] = true
	defer delete(r.open, name)
	var code strings.Builder
	for i := range body.NumFields() {
		statements, err := r.field(body, i, "x", name)
		if code.WriteString(statements); err != nil {
			r.fail(body.Field(i), err)
		}
	}
	if ownMethod(t, "relinkMore") != nil {
		code.WriteString("x.relinkMore(c)\n")
	}
	if r.has[name] = code.Len() > 0; r.has[name] {
		r.code = append(r.code, fmt.Sprintf("// Relink makes a shallow copy stand by itself.\nfunc (x *%s) Relink(c *§Copier) {\n%s}\n", name, &code))
	}
	return r.has[name]
}

func (r *relinks) fail(at types.Object, err error) {
	r.errs = append(r.errs, r.loader.errorAt(at.Pos(), fmt.Errorf("cannot copy %s: %w", at.Name(), err)))
}

// field returns the statements that relink the i-th field of x. owner names the struct, if it can have a relinkMore.
func (r *relinks) field(body *types.Struct, i int, x, owner string) (code string, err error) {
	field, tags := body.Field(i), reflect.StructTag(body.Tag(i))
	variable := x + "." + field.Name()
	switch tag := tags.Get("copy"); {
	case tag == "" && tags.Get("walk") != "":
		return "", errors.New("it has a walk tag, and so needs a copy tag")
	case tag == "" || tag == "deep":
		code, err = r.value(field.Type(), variable)
	case tag == "shared":
	case tag == "reset":
		code = "§Reset(&" + variable + ")\n"
	case tag == "refused":
		code = fmt.Sprintf("if %s != nil {\nc.Refuse(\"in use, with native state that cannot be copied\")\n}\n", variable)
	case tag != "more":
		return "", fmt.Errorf("the tag %q is none of deep, shared, reset, refused and more", tag)
	case !r.mentions(owner, "relinkMore", field.Name(), map[string]bool{}):
		return "", errors.New("it is tagged more, but no relinkMore reads it")
	}
	if code != "" && !field.Exported() && field.Pkg() != r.pkg.types {
		return "", fmt.Errorf("the field %s of package %s is out of reach", field.Name(), field.Pkg().Name())
	}
	return code, err
}

// value returns the statements that relink the variable x. There are none for plain data.
func (r *relinks) value(t types.Type, x string) (string, error) {
	element := fmt.Sprint("e", strings.Count(x, "[")+len(x))
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Info()&(types.IsBoolean|types.IsNumeric|types.IsString) != 0 {
			return "", nil
		}
	case *types.Named:
		return r.named(t, x)
	case *types.Pointer:
		return r.pointer(t.Elem(), x)
	case *types.Array:
		code, err := r.value(t.Elem(), x+"["+element+"]")
		return wrap(fmt.Sprintf("for %s := range %s", element, x), code), err
	case *types.Slice:
		if types.Identical(t.Elem(), types.Typ[types.Byte]) {
			return x + " = c.Bytes(" + x + ")\n", nil
		}
		code, err := r.value(t.Elem(), x+"["+element+"]")
		return x + " = §CloneSlice(c, " + x + ")\n" + wrap(fmt.Sprintf("for %s := range %s", element, x), code), err
	case *types.Map:
		key, entries := "k"+element, "m"+element
		keys, keyErr := r.value(t.Key(), key)
		values, err := r.value(t.Elem(), element)
		return fmt.Sprintf("{\n%[1]s := §EmptyLike(c, %[2]s)\nfor %[3]s, %[4]s := range %[2]s {\n%[5]s%[1]s[%[3]s] = %[4]s\n}\n%[2]s = %[1]s\n}\n",
			entries, x, key, element, keys+values), cmp.Or(keyErr, err)
	case *types.Struct:
		var code strings.Builder
		for i := range t.NumFields() {
			statements, err := r.field(t, i, x, "")
			if code.WriteString(statements); err != nil {
				return "", err
			}
		}
		return code.String(), nil
	}
	return "", fmt.Errorf("nothing is known of a %s", types.TypeString(t, (*types.Package).Name))
}

// pointer gives the copy its own of anything but an object.
func (r *relinks) pointer(target types.Type, x string) (string, error) {
	switch {
	case isObject(target):
		return x + " = §Counterpart(c, " + x + ")\n", nil
	case isFromObject(target, "Thread"):
		return wrap("if "+x+" != nil", x+" = c.Thread()\n"), nil
	case isFromObject(target, "Interp"):
		return wrap("if "+x+" != nil", x+" = c.Thread().Interp\n"), nil
	}
	variable := x
	if _, isStruct := target.Underlying().(*types.Struct); !isStruct {
		variable = "(*" + x + ")"
	}
	code, err := r.value(target, variable)
	return wrap("if "+x+" != nil", x+" = §Clone(c, "+x+")\n"+code), err
}

func (r *relinks) named(t *types.Named, x string) (string, error) {
	name, owner := t.Obj().Name(), r.loader.checked[t.Obj().Pkg()]
	_, isStruct := t.Underlying().(*types.Struct)
	switch {
	case isFromObject(t, "Value"):
		return x + " = c.Value(" + x + ")\n", nil
	case isFromObject(t, "Header"), t.String() == "time.Time":
		return "", nil
	case t.String() == "error":
		return x + " = c.Error(" + x + ")\n", nil
	case isStruct && owner == r.pkg && t.TypeArgs() == nil:
		if !r.ensure(t) {
			return "", nil
		}
		return x + ".Relink(c)\n", nil
	case isStruct && owner != nil && owner != r.pkg && r.loader.relinksOf(owner).has[name]:
		return x + ".Relink(c)\n", nil
	case r.open[t.String()]:
		return "", fmt.Errorf("a %s leads to another, which could overflow the stack", name)
	}
	r.open[t.String()] = true
	defer delete(r.open, t.String())
	return r.value(t.Underlying(), x)
}
