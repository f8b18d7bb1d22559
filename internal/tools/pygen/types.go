package main

import (
	"fmt"
	"go/ast"
	"reflect"
	"strconv"
	"strings"
)

// A pyType is a type being declared. The code in its lists is Go source, with § for "object.".
type pyType struct {
	name      string
	variable  string
	bases     []string
	attrs     string
	doc       string
	signature string
	flags     []string
	unboxed   bool
	layout    *ast.TypeSpec // nil if it is laid out like its base

	slots   []string
	methods []string
	getters []*getter
}

type getter struct {
	name, get, set string
	isField        bool
}

var typeFlags = map[string]string{
	"subclassable": "FlagSubclassable", "dict": "FlagDict", "weakref": "FlagWeakRef",
	"sequence": "FlagSequence", "mapping": "FlagMapping", "matchself": "FlagMatchSelf",
	"method": "FlagMethodDescriptor", "traceback": "FlagTraceback", "relay": "FlagRelay",
}

func (pkg *goPackage) declare(d directive, layout *ast.TypeSpec, doc string) error {
	if d.kind == "state" && layout != nil {
		if pkg.states = append(pkg.states, layout.Name.Name); d.text != "root" {
			pkg.copiedStates = append(pkg.copiedStates, layout.Name.Name)
		}
	}
	if d.kind != "type" && d.kind != "exception" {
		return nil
	}
	words := strings.Fields(d.text)
	if len(words) == 0 {
		return fmt.Errorf("py:%s needs a name", d.kind)
	}
	typ := &pyType{name: words[0], layout: layout, doc: doc}
	if layout != nil {
		typ.variable = layout.Name.Name + "Type"
		pkg.natives[layout.Name.Name] = typ
	}
	if d.kind == "exception" {
		typ.variable, typ.bases, typ.flags = typ.shortName(), []string{"§ExceptionType"}, []string{"§FlagSubclassable"}
	}
	for _, word := range words[1:] {
		if err := typ.setOption(word); err != nil {
			return err
		}
	}
	if typ.variable == "" {
		return fmt.Errorf("type %s has no struct, so it needs var=", typ.name)
	}
	pkg.pyTypes = append(pkg.pyTypes, typ)
	return nil
}

func (typ *pyType) setOption(word string) error {
	switch key, value, _ := strings.Cut(word, "="); {
	case key == "var":
		typ.variable = value
	case key == "base":
		typ.bases = strings.Split(value, ",")
	case key == "attrs":
		typ.attrs = value
	case key == "slots":
		typ.slots = append(typ.slots, value+"(s)")
	case key == "unboxed":
		typ.unboxed = true
	case key == "iterator":
		typ.slots = append(typ.slots, "s.Iter = §IterSelf")
	case key == "generic":
		typ.methods = append(typ.methods,
			`{Name: "__class_getitem__", Signature: "($type, object, /)", Kind: §KindClassMethod, Call: §ClassGetItem}`)
	case typeFlags[key] != "":
		typ.flags = append(typ.flags, "§"+typeFlags[key])
	default:
		return fmt.Errorf("unknown option %q", word)
	}
	return nil
}

func (typ *pyType) shortName() string { return typ.name[strings.LastIndexByte(typ.name, '.')+1:] }

func (typ *pyType) getter(name string) *getter {
	for _, g := range typ.getters {
		if g.name == name {
			return g
		}
	}
	g := &getter{name: name}
	typ.getters = append(typ.getters, g)
	return g
}

// prefixed joins a verb to a Go name, exported if the name is: asDeque, AsList.
func prefixed(verb, name string) string {
	if ast.IsExported(name) {
		verb = strings.ToUpper(verb[:1]) + verb[1:]
	}
	return verb + strings.ToUpper(name[:1]) + name[1:]
}

func fieldTag(field *ast.Field, key string) string {
	if field.Tag == nil {
		return ""
	}
	tag, _ := strconv.Unquote(field.Tag.Value) // the parser has checked it
	return reflect.StructTag(tag).Get(key)
}

// addFields makes attributes of the struct's tagged fields.
func (g *generator) addFields(typ *pyType) {
	body, ok := typ.layout.Type.(*ast.StructType)
	if !ok {
		g.fail(typ.layout.Pos(), "%s is not a struct", typ.layout.Name)
		return
	}
	for _, field := range body.Fields.List {
		name, option, _ := strings.Cut(fieldTag(field, "py"), ",")
		if name == "" {
			continue
		}
		g.pos = field.Pos()
		access := fmt.Sprintf("§Unchecked[%s](self).%s", typ.layout.Name, field.Names[0])
		kind := g.goType(field.Type)
		attr := typ.getter(name)
		attr.isField = true
		result := g.box(kind, "r")
		if kind.is("Value") {
			result = "return r.Or(§None), nil"
		}
		attr.get = g.function(typ.variable+"_get_"+name, unaryWire, "r := "+access+"\n"+result)
		if option != "writable" {
			continue
		}
		body := access + " = value\nreturn nil"
		if !kind.is("Value") {
			body = "if value.IsNull() {\nreturn t.TypeErrorf(\"can't delete numeric/char attribute\")\n}\n" +
				g.unbox(kind, "p", "value", "return ", g.plainMismatch(name)) + access + " = p\nreturn nil"
		}
		attr.set = g.function(typ.variable+"_set_"+name, setterWire, body)
	}
}

func (g *generator) emitType(typ *pyType) {
	g.printf("// %s is the type %s.\nvar %s = &§Type{}\n\n", typ.variable, typ.name, typ.variable)
	layout := ""
	if typ.layout != nil {
		name := typ.layout.Name.Name
		walk := "nil"
		if g.walks.has[name] {
			walk = fmt.Sprintf("func(v §Value, w *§Walker) { §Unchecked[%s](v).Walk(w) }", name)
		}
		relink := "nil"
		if g.relinks.has[name] {
			relink = fmt.Sprintf("func(v §Value, c *§Copier) { §Unchecked[%s](v).Relink(c) }", name)
		}
		layout = fmt.Sprintf("%sSpec.Layout = §LayoutOf[%s](%s, %s)\n", glueName(typ), name, walk, relink)
		if !typ.unboxed {
			g.printf("// %[1]s returns v as an instance of %[4]s or of a subclass.\n"+
				"func %[1]s(v §Value) (*%[2]s, bool) { return §Cast[%[2]s](v, %[3]s) }\n\n",
				prefixed("as", name), name, typ.variable, typ.name)
		}
	}
	g.printf("var %sSpec = §TypeSpec{\nName: %q,\n", glueName(typ), typ.name)
	g.optionalField("Doc", strconv.Quote(typ.doc), typ.doc != "")
	g.optionalField("Signature", strconv.Quote(typ.signature), typ.signature != "")
	g.optionalField("Flags", strings.Join(typ.flags, " | "), len(typ.flags) > 0)
	g.optionalField("Attributes", typ.attrs, typ.attrs != "")
	g.optionalField("Slots", "func(s *§Slots) {\n"+strings.Join(typ.slots, "\n")+"\n}", len(typ.slots) > 0)
	g.optionalField("Methods", "[]§FuncDef{\n"+strings.Join(typ.methods, ",\n")+",\n}", len(typ.methods) > 0)
	if len(typ.getters) > 0 {
		g.printf("Getters: []§GetterDef{\n")
		for _, attr := range typ.getters {
			g.printf("{Name: %q, Get: %s, Set: %s, IsField: %v},\n", attr.name, or(attr.get, "nil"), or(attr.set, "nil"), attr.isField)
		}
		g.printf("},\n")
	}
	g.printf("}\n\n")
	arguments := append([]string{"&" + glueName(typ) + "Spec"}, typ.bases...)
	g.definitions[typ] = layout + fmt.Sprintf("%s.Define(%s)\n", typ.variable, strings.Join(arguments, ", "))
}

func glueName(typ *pyType) string { return "glue_" + typ.variable }

func (g *generator) optionalField(name, value string, present bool) {
	if present {
		g.printf("%s: %s,\n", name, value)
	}
}

// emitDefinitions defines each type after its bases.
func (g *generator) emitDefinitions() {
	byVariable := map[string]*pyType{}
	for _, typ := range g.pkg.pyTypes {
		byVariable[typ.variable] = typ
	}
	var define func(typ *pyType)
	define = func(typ *pyType) {
		code, pending := g.definitions[typ]
		if !pending {
			return
		}
		delete(g.definitions, typ)
		for _, base := range append([]string{"ObjectType"}, typ.bases...) {
			define(byVariable[strings.TrimPrefix(base, "§")])
		}
		g.printf("%s", code)
	}
	g.printf("func init() {\n")
	for _, typ := range g.pkg.pyTypes {
		define(typ)
	}
	g.printf("}\n")
}
