package object

import "strings"

// Placeholders that let the package compile. Their owner replaces them and deletes this file.

func addSlotWrappers(*Type, *Slots, func(string, Value)) {}
func addStandardAttributes(*Type, *Dict)                 {}
func newStaticMethodDescriptor(typ *Type, def *FuncDef) Value {
	return (&MethodDescriptor{SharedHeader(MethodDescriptorType), typ, def}).Value()
}

// ShortName returns __name__.
func (typ *Type) ShortName() string { return typ.Name[strings.LastIndexByte(typ.Name, '.')+1:] }

// FullName returns the qualified name, after the module unless that is builtins or __main__.
func (typ *Type) FullName() string { return typ.Name }

func (m *Module) noAttribute(t *Thread, name *Str) error { panic("pending") }
