// Package symtable is the module _symtable.
package symtable

import (
	"github.com/subpy/subpy/internal/compiler/compile"
	"github.com/subpy/subpy/internal/compiler/compile/symtable"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _symtable.
var Module = &object.ModuleDef{
	Name:      "_symtable",
	Doc:       "The scopes that the compiler finds in a program.",
	Functions: functions,
	Constants: addConstants,
}

// A symbol is an int that has its binding above its flags.
const bindingShift, bindingMask = 12, 15

func addConstants(add func(string, object.Value)) {
	add("USE", object.Int(symtable.Use))
	add("DEF_GLOBAL", object.Int(symtable.DefGlobal))
	add("DEF_NONLOCAL", object.Int(symtable.DefNonlocal))
	add("DEF_LOCAL", object.Int(symtable.DefLocal))
	add("DEF_PARAM", object.Int(symtable.DefParam))
	add("DEF_TYPE_PARAM", object.Int(symtable.DefTypeParam))
	add("DEF_FREE_CLASS", object.Int(symtable.DefFreeClass))
	add("DEF_IMPORT", object.Int(symtable.DefImport))
	add("DEF_BOUND", object.Int(symtable.DefBound))
	add("DEF_ANNOT", object.Int(symtable.DefAnnot))
	add("DEF_COMP_ITER", object.Int(symtable.DefCompIter))
	add("DEF_COMP_CELL", object.Int(symtable.DefCompCell))
	add("TYPE_FUNCTION", object.Int(symtable.Function))
	add("TYPE_CLASS", object.Int(symtable.Class))
	add("TYPE_MODULE", object.Int(symtable.Module))
	add("TYPE_ANNOTATION", object.Int(symtable.Annotation))
	add("TYPE_TYPE_ALIAS", object.Int(symtable.TypeAlias))
	add("TYPE_TYPE_PARAMETERS", object.Int(symtable.TypeParameters))
	add("TYPE_TYPE_VARIABLE", object.Int(symtable.TypeVariable))
	add("LOCAL", object.Int(symtable.Local))
	add("GLOBAL_EXPLICIT", object.Int(symtable.GlobalExplicit))
	add("GLOBAL_IMPLICIT", object.Int(symtable.GlobalImplicit))
	add("FREE", object.Int(symtable.Free))
	add("CELL", object.Int(symtable.Cell))
	add("SCOPE_OFF", object.Int(bindingShift))
	add("SCOPE_MASK", object.Int(bindingMask))
}

//py:type symtable_entry
type entry struct {
	object.Header
	name     object.Value `py:"name"`
	kind     object.Value `py:"type"`
	line     object.Value `py:"lineno"`
	nested   object.Value `py:"nested"`
	symbols  *object.Dict `py:"symbols"`
	params   *object.List `py:"varnames"`
	children *object.List `py:"children"`
}

//py:getter id
func (e *entry) id(t *object.Thread) object.Value { return t.ID(e.Value()) }

//py:slot Repr
func (e *entry) repr(t *object.Thread) (object.Value, error) {
	text, err := t.Sprintf("<symtable entry %s(%s), line %s>", object.Unchecked[object.Str](e.name).Text(), e.id(t), e.line)
	return t.Text(text), err
}

// newEntry recurses no deeper than the parser allows scopes to nest.
func newEntry(t *object.Thread, scope *symtable.Scope) *entry {
	e := object.New[entry](t, entryType)
	e.name, e.kind, e.line = t.Text(scope.Name), object.Int(scope.Kind), object.Int(scope.Pos.Line)
	e.nested = object.Int(object.Bool(scope.Nested).SmallInt())
	e.symbols, e.params, e.children = t.NewDict(), t.NewList(nil), t.NewList(nil)
	for _, symbol := range scope.Symbols {
		e.symbols.SetStr(t, t.NewStr(symbol.Name), object.Int(int(symbol.Flags)|int(symbol.Binding)<<bindingShift))
	}
	for _, name := range scope.Params {
		e.params.Append(t, t.Text(name))
	}
	for _, child := range scope.Children {
		e.children.Append(t, newEntry(t, child).Value())
	}
	return e
}

var modes = map[string]syntax.Mode{"exec": syntax.ModeExec, "eval": syntax.ModeEval, "single": syntax.ModeSingle}

//py:function symtable(source, filename, startstr, /)
//py:doc Return the outermost scope of source.
func findScopes(t *object.Thread, source, filename object.Value, modeName string) (*entry, error) {
	name, err := t.FSPath(filename)
	if err == nil && !name.IsA(object.StrType) {
		name, err = t.Decode(name, "utf-8", "surrogateescape")
	}
	if err != nil {
		return nil, err
	}
	mode, ok := modes[modeName]
	if !ok {
		return nil, t.ValueErrorf("symtable() arg 3 must be 'exec' or 'eval' or 'single'")
	}
	if !source.IsA(object.StrType) && !source.HasBuffer() {
		return nil, t.TypeErrorf("symtable() arg 1 must be a string or bytes object")
	}
	opts := frontend.Options(t, object.Unchecked[object.Str](name).Text(), mode)
	tree, err := frontend.Parse(t, source, opts)
	if err != nil {
		return nil, err
	}
	table, err := compile.Symbols(tree, opts)
	if err != nil {
		return nil, frontend.Error(t, err)
	}
	return newEntry(t, table.Top), nil
}
