package main

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// A wire is the Go signature of a slot.
type wire struct {
	first     string   // the parameter after the thread; self if empty
	params    []string // "name type"
	result    string   // besides the error
	nilIsNull bool
}

func (w wire) declaration() string {
	params := strings.Join(append([]string{"t *§Thread", or(w.first, "self §Value")}, w.params...), ", ")
	if w.result == "" {
		return "(" + params + ") error"
	}
	return "(" + params + ") (" + w.result + ", error)"
}

// failure returns the start of a statement that returns an error.
func (w wire) failure() string {
	zero := map[string]string{"§Value": "§Null, ", "bool": "false, ", "int": "0, ", "int64": "0, ", "§Buffer": "§Buffer{}, "}
	return "return " + zero[w.result]
}

var (
	callParams = []string{"args []§Value", "keywords *§Tuple"}
	callWire   = wire{params: callParams, result: "§Value"}
	newWire    = wire{first: "cls *§Type", params: callParams, result: "§Value"}
	initWire   = wire{params: callParams}
	unaryWire  = wire{result: "§Value"}
	binaryWire = wire{params: []string{"other §Value"}, result: "§Value"}
	setterWire = wire{params: []string{"value §Value"}}
	repeatWire = wire{params: []string{"count int"}, result: "§Value"}
	lookupWire = wire{params: []string{"name *§Str"}, result: "§Value"}
)

var slotWires = map[string]wire{
	"Call": callWire, "Finalize": {},
	"GetAttr": lookupWire, "GetAttrFallback": lookupWire,
	"SetAttr":  {params: []string{"name *§Str", "value §Value"}},
	"DescrGet": {params: []string{"instance §Value", "owner *§Type"}, result: "§Value"},
	"DescrSet": {params: []string{"instance §Value", "value §Value"}},
	"Hash":     {result: "int64"}, "Bool": {result: "bool"}, "Len": {result: "int"},
	"Compare":  {params: []string{"other §Value", "op §CompareOp"}, result: "§Value"},
	"GetItem":  binaryWire,
	"SetItem":  {params: []string{"key §Value", "value §Value"}},
	"DelItem":  {params: []string{"key §Value"}},
	"Contains": {params: []string{"item §Value"}, result: "bool"},
	"Buffer":   {params: []string{"writable bool"}, result: "§Buffer"},
	"Next":     {result: "§Value", nilIsNull: true},
	"Repr":     unaryWire, "Str": unaryWire, "Iter": unaryWire, "Await": unaryWire, "AIter": unaryWire, "ANext": unaryWire,
	"Index": unaryWire, "Int": unaryWire, "Float": unaryWire,
	"Neg": unaryWire, "Pos": unaryWire, "Abs": unaryWire, "Invert": unaryWire,
	"PowMod": {params: []string{"exponent §Value", "modulus §Value"}, result: "§Value"},
	"Concat": binaryWire, "InPlaceConcat": binaryWire, "Repeat": repeatWire, "InPlaceRepeat": repeatWire,
}

var operators = strings.Fields("Add And FloorDiv LShift MatMul Mul Mod Or Pow RShift Sub TrueDiv Xor DivMod")

// slotField returns the field of object.Slots that a directive names, and its signature.
func slotField(name string) (string, wire, bool) {
	for prefix, table := range map[string]string{"": "Binary", "R": "Reflected", "I": "InPlace"} {
		if op, ok := strings.CutPrefix(name, prefix); ok && slices.Contains(operators, op) {
			return table + "[§Op" + op + "]", binaryWire, true
		}
	}
	w, ok := slotWires[name]
	return name, w, ok
}

func (g *generator) addSlots(decl *ast.FuncDecl, words []string) {
	symmetric := slices.Contains(words, "symmetric")
	for _, word := range words {
		if word == "symmetric" {
			continue
		}
		typ, name := g.owner(decl, word)
		g.addSlot(decl, typ, name, false)
		if symmetric {
			g.addSlot(decl, typ, "R"+name, true)
		}
	}
}

func (g *generator) addSlot(decl *ast.FuncDecl, typ *pyType, name string, swapped bool) {
	field, w, ok := slotField(name)
	if !ok {
		g.fail(g.pos, "unknown slot %s", name)
		return
	}
	fn := g.newTarget(decl, w)
	switch {
	case swapped && (decl.Recv != nil || !g.next(fn).is("Value")):
		g.fail(g.pos, "a symmetric slot must be a function of two Values")
	case swapped:
		g.pass(fn, "other")
		g.pass(fn, "self")
	case name == "Call":
		g.passSelf(fn, "self")
		g.pass(fn, "§Args{Values: args, Keywords: keywords}")
	default:
		g.passSelf(fn, "self")
		for _, p := range w.params {
			if param, kind, _ := strings.Cut(p, " "); kind == "§Value" {
				g.passValue(fn, param, g.plainMismatch(param))
			} else {
				g.pass(fn, param)
			}
		}
	}
	body := g.finish(fn)
	glue := decl.Name.Name
	if body != "return "+glue+"("+strings.Join(w.names(), ", ")+")" { // otherwise the function fits as it is
		glue = g.function(typ.variable+"_"+name, w, body)
	}
	typ.slots = append(typ.slots, fmt.Sprintf("s.%s = %s", field, glue))
}

func (w wire) names() []string {
	names := []string{"t", "self"}
	for _, p := range w.params {
		names = append(names, strings.Fields(p)[0])
	}
	return names
}
