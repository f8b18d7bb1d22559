package main

import (
	"fmt"
	"go/ast"
	"strings"
)

// A target is a Go function that glue calls.
type target struct {
	decl         *ast.FuncDecl
	params       []goType // those not yet given an argument
	results      []goType // without the error
	fails        bool
	callee       string
	arguments    []string
	preparations strings.Builder // statements that come before the call
	wire         wire
}

func (g *generator) newTarget(decl *ast.FuncDecl, wire wire) *target {
	fn := &target{decl: decl, callee: decl.Name.Name, wire: wire, params: g.fieldTypes(decl.Type.Params), results: g.fieldTypes(decl.Type.Results)}
	if n := len(fn.results); n > 0 && fn.results[n-1].text == "error" {
		fn.results, fn.fails = fn.results[:n-1], true
	}
	if len(fn.params) > 0 && fn.params[0].is("*Thread") {
		g.pass(fn, "t")
	}
	return fn
}

func (g *generator) fieldTypes(list *ast.FieldList) []goType {
	var all []goType
	if list != nil {
		for _, field := range list.List {
			for range max(len(field.Names), 1) {
				all = append(all, g.goType(field.Type))
			}
		}
	}
	return all
}

// next returns the type of the first parameter that has no argument yet.
func (g *generator) next(fn *target) goType {
	if len(fn.params) == 0 {
		g.fail(g.pos, "%s has too few parameters", fn.decl.Name)
		return goType{text: "§Value"}
	}
	return fn.params[0]
}

func (g *generator) pass(fn *target, argument string) {
	if g.next(fn); len(fn.params) > 0 {
		fn.params = fn.params[1:]
	}
	fn.arguments = append(fn.arguments, argument)
}

// passValue converts a Value for the next parameter.
func (g *generator) passValue(fn *target, value string, wrong mismatch) {
	t := g.next(fn)
	if t.is("Value") {
		g.pass(fn, value)
		return
	}
	name := fmt.Sprint("p", len(fn.arguments))
	fn.preparations.WriteString(g.unbox(t, name, value, fn.wire.failure(), wrong))
	g.pass(fn, name)
}

// passSelf passes an instance whose class dispatch has checked.
func (g *generator) passSelf(fn *target, self string) {
	if fn.decl.Recv != nil {
		fn.callee = fmt.Sprintf("§Unchecked[%s](%s).%s", receiverName(fn.decl), self, fn.decl.Name)
	} else if t := g.next(fn); t.native != nil {
		g.pass(fn, fmt.Sprintf("§Unchecked[%s](%s)", g.qualify(t, t.name), self))
	} else {
		g.passValue(fn, self, g.plainMismatch("self"))
	}
}

// finish returns the body of the glue function.
func (g *generator) finish(fn *target) string {
	if len(fn.params) > 0 {
		g.fail(g.pos, "%s has too many parameters", fn.decl.Name)
	}
	if len(fn.results) > 1 {
		g.fail(g.pos, "%s has too many results", fn.decl.Name)
	}
	call := fn.callee + "(" + strings.Join(fn.arguments, ", ") + ")"
	check := "\nif err != nil {\n" + fn.wire.failure() + "err\n}\n"
	var tail string
	switch native := len(fn.results) == 1 && fn.results[0].text == fn.wire.result; {
	case fn.fails && (native || fn.wire.result == ""):
		tail = "return " + call
	case native:
		tail = "return " + call + ", nil"
	case fn.wire.result == "":
		tail = call + "\nreturn nil"
	case len(fn.results) == 0 && fn.fails:
		tail = "if err := " + call + "; err != nil {\nreturn §Null, err\n}\nreturn §None, nil"
	case len(fn.results) == 0:
		tail = call + "\nreturn §None, nil"
	case fn.fails:
		tail = "r, err := " + call + check + g.boxResult(fn)
	default:
		tail = "r := " + call + "\n" + g.boxResult(fn)
	}
	return fn.preparations.String() + tail
}

func (g *generator) boxResult(fn *target) string {
	code := g.box(fn.results[0], "r")
	if fn.wire.nilIsNull {
		code = strings.Replace(code, "§None", "§Null", 1)
	}
	return code
}

func (g *generator) addFunction(decl *ast.FuncDecl) {
	for _, d := range directives(decl.Doc) {
		g.pos = d.pos
		switch d.kind {
		case "doc":
		case "slot":
			g.addSlots(decl, strings.Fields(d.text))
		case "getter", "setter":
			g.addAccessor(decl, d)
		case "function", "method", "classmethod", "staticmethod", "new", "init":
			g.addCallable(decl, d)
		default:
			g.fail(d.pos, "unknown directive py:%s", d.kind)
		}
	}
}

// owner splits OWNER.name, and finds the type.
func (g *generator) owner(decl *ast.FuncDecl, qualified string) (*pyType, string) {
	owner, name, explicit := strings.Cut(qualified, ".")
	if !explicit || owner == "" {
		if decl.Recv != nil && g.pkg.natives[receiverName(decl)] != nil {
			return g.pkg.natives[receiverName(decl)], owner
		}
		g.fail(g.pos, "%s has no py:type receiver, so the directive must name its owner", decl.Name)
		return &pyType{}, owner
	}
	for _, typ := range g.pkg.pyTypes {
		if typ.shortName() == owner || typ.variable == owner {
			return typ, name
		}
	}
	g.fail(g.pos, "no type %s in this package", owner)
	return &pyType{}, name
}

func (g *generator) addAccessor(decl *ast.FuncDecl, d directive) {
	typ, name := g.owner(decl, d.text)
	if d.kind == "getter" {
		fn := g.newTarget(decl, unaryWire)
		g.passSelf(fn, "self")
		typ.getter(name).get = g.function(typ.variable+"_get_"+name, fn.wire, g.finish(fn))
		return
	}
	fn := g.newTarget(decl, setterWire)
	g.passSelf(fn, "self")
	if !g.next(fn).is("Value") {
		fmt.Fprintf(&fn.preparations, "if value.IsNull() {\nreturn t.Errorf(§AttributeError, %q)\n}\n", "cannot delete attribute '"+name+"'")
	}
	g.passValue(fn, "value", g.plainMismatch(name))
	typ.getter(name).set = g.function(typ.variable+"_set_"+name, fn.wire, g.finish(fn))
}

func (g *generator) addCallable(decl *ast.FuncDecl, d directive) {
	open := max(strings.IndexByte(d.text, '('), 0)
	qualified := strings.TrimSpace(d.text[:open])
	sig, err := parseSignature(d.text[open:])
	if err != nil {
		g.fail(d.pos, "%v", err)
		return
	}
	entry := func(name, self, kind, glue string) string {
		doc := ""
		if text := docOf(decl.Doc); text != "" {
			doc = fmt.Sprintf("Doc: %q, ", text)
		}
		return fmt.Sprintf("{Name: %q, Signature: %q, %sKind: §%s, Call: %s}", name, sig.textSignature(self), doc, kind, glue)
	}
	fn := g.newTarget(decl, callWire)
	switch d.kind {
	case "function":
		table, name := "functions", qualified
		if prefix, rest, ok := strings.Cut(qualified, "."); ok {
			table, name = prefix+"Functions", rest
		}
		if len(fn.params) > 0 && fn.params[0].is("*Module") && len(fn.params) > sig.arity(fn) {
			g.passSelf(fn, "self")
		}
		g.tables[table] = append(g.tables[table], entry(name, "$module", "KindFunction", g.bind(fn, sig, table+"_"+name, name, "")))
	case "new", "init":
		g.addConstructor(fn, d.kind, qualified, sig)
	default:
		typ, name := g.owner(decl, qualified)
		self, kind := "$self", "KindMethod"
		switch d.kind {
		case "classmethod":
			self, kind = "$type", "KindClassMethod"
			g.passSelf(fn, "self")
		case "staticmethod":
			self, kind = "", "KindStaticMethod"
		default:
			g.passSelf(fn, "self")
		}
		typ.methods = append(typ.methods, entry(name, self, kind, g.bind(fn, sig, typ.variable+"_"+name, name, typ.shortName())))
	}
}

func (g *generator) addConstructor(fn *target, kind, owner string, sig *signature) {
	typ, _ := g.owner(fn.decl, owner+".")
	slot := "New"
	if kind == "new" {
		fn.wire = newWire
		g.pass(fn, "cls")
	} else {
		slot, fn.wire = "Init", initWire
		g.passSelf(fn, "self")
	}
	if typ.signature == "" || len(sig.params) > 0 {
		typ.signature = sig.textSignature("")
	}
	typ.slots = append(typ.slots, "s."+slot+" = "+g.bind(fn, sig, typ.variable+"_"+slot, typ.shortName(), ""))
}
